/* Judging candidates, and bisecting a list of parts. */
#include "rewrite/reduce/search.h"

#include "dialects/analysis/lookup.h"
#include "dialects/checks/checks.h"
#include "ir/order.h"
#include "rewrite/edits/edits.h"

size_t reduction_size(const Module *module) {
    const Op *main = main_function(module);
    size_t size = main ? op_body(main)->head->arg_count : 0;
    each_nested (op, module->root)
        size += op->next && op_function(op) && op_function(op) != op && !op_wrapped(op) &&
                executor_op(op) != EXEC_GRAPH && executor_op(op) != EXEC_SOURCE;
    return size;
}

typedef Vec(uint32_t) Numbers;

/* By their ancestors. Those of `load` do not count, so that a table may lose its initializer. */
static Numbers ops_with_errors(Module *module) {
    Diagnostics problems = {0};
    Flow flow = {0};
    Numbers ancestors = {0};
    checks_run(&problems, module, &flow, DEFAULT_CHECKS);
    for (size_t i = 0; i < problems.errors; i++)
        if (strcmp(problems.list.items[i]->check, "load") != 0)
            vec_push(&ancestors, op_ancestor_id(op_inner(problems.list.items[i]->op)));
    flow_free(&flow);
    diagnostics_free(&problems);
    return ancestors;
}

void search_start(Search *search, Reduction *reduction) {
    *search = (Search){reduction, reduction->module};
    Numbers faulty = ops_with_errors(search->module);
    vec_each (id, &faulty)
        *vec_reach(&search->had_error, *id) = true;
    vec_free(&faulty);
    reduction->best_size = reduction_size(search->module);
}

static bool is_valid(Search *search, size_t mark) {
    Buf ignored = {0};
    bool ok = changes_can_be_written(search->module, mark, &ignored);
    Numbers faulty = ops_with_errors(search->module);
    vec_each (id, &faulty)
        ok &= *vec_reach(&search->had_error, *id);
    vec_free(&faulty);
    buf_free(&ignored);
    search->invalid_count += !ok;
    return ok;
}

bool search_still_fails(Search *search, Tryout tryout, bool makes_bare) {
    Reduction *reduction = search->reduction;
    order_sort_changed_blocks(search->module, tryout.mark);
    if (reduction->was_stopped || !is_valid(search, tryout.mark))
        return false;
    bool was_bare = reduction->is_bare;
    reduction->is_bare |= makes_bare;
    Judgement judgement = reduction->judge(reduction);
    reduction->was_stopped = judgement == JUDGED_STOP;
    if (judgement == JUDGED_SAME)
        reduction->best_size = reduction_size(search->module);
    else
        reduction->is_bare = was_bare;
    return judgement == JUDGED_SAME;
}

bool search_settle(Search *search, Tryout tryout, bool makes_bare) {
    bool fails = journal_mark(&search->module->journal) > tryout.mark &&
                 search_still_fails(search, tryout, makes_bare);
    if (!fails)
        tryout_take_back(search->module, tryout);
    return fails;
}

/* Choices. */

Choice choice_create(Module *module, bool (*apply)(Choice *, Table *)) {
    Choice choice = {.module = module, .apply = apply};
    choice.inference = inference_with(module, (InferenceOptions){.takes_every_branch = true});
    flow_update(&choice.flow, module);
    return choice;
}

void choice_add_part(Choice *choice, Op *op) {
    vec_push(&choice->parts, (OpList){0});
    vec_push(&vec_last(&choice->parts), op);
}

void choice_free(Choice *choice) {
    vec_each (part, &choice->parts)
        vec_free(part);
    vec_free(&choice->parts);
    inference_free(&choice->inference);
    flow_free(&choice->flow);
}

static bool apply(Choice *choice, const OpList *ops) {
    Table kept = {0};
    vec_each (op, ops)
        set_add(&kept, *op);
    bool ok = choice->apply(choice, &kept);
    table_free(&kept);
    return ok;
}

static void list_part(OpList *ops, const OpList *part) {
    vec_each (op, part)
        vec_push(ops, *op);
}

bool search_try(Search *search, Choice *choice, const OpList *ops) {
    OpList all = {0};
    vec_each (part, &choice->parts)
        list_part(&all, part);
    Tryout tryout = tryout_begin(search->module);
    if (search->reduction->was_stopped || !apply(choice, ops ? ops : &all))
        tryout_take_back(search->module, tryout);
    vec_free(&all);
    return search_settle(search, tryout, choice->makes_bare);
}

/* Bisection. */

typedef struct Bisection {
    Search *search;
    Choice *choice;
    OpList needed; /* the ops of the parts that the failure is known to need */
    Parts open;    /* with these it fails; the lists are the choice's */
    OpList best;
    bool has_best;
} Bisection;

/* Whether it fails with what is needed and the first so many of these parts. */
static bool fails_with(Bisection *b, const Parts *parts, size_t count) {
    if (b->search->reduction->was_stopped)
        return false;
    OpList ops = {0};
    list_part(&ops, &b->needed);
    for (size_t i = 0; i < count; i++)
        list_part(&ops, &parts->items[i]);
    Tryout tryout = tryout_begin(b->search->module);
    bool fails =
        apply(b->choice, &ops) && search_still_fails(b->search, tryout, b->choice->makes_bare);
    tryout_take_back(b->search->module, tryout);
    if (fails) {
        b->has_best = true;
        b->best.count = 0;
        list_part(&b->best, &ops);
    }
    vec_free(&ops);
    return fails;
}

/* A fault that takes several ops mostly takes neighbours. */
static void narrow_to_producers(Bisection *b) {
    Table producers = {0};
    UseList inputs = {0};
    Parts near = {0};
    vec_each (op, &b->needed) {
        node_inputs(*op, &inputs);
        vec_each (use, &inputs)
            if (value_op((*use)->value))
                set_add(&producers, value_op((*use)->value));
    }
    vec_each (part, &b->open) {
        bool is_near = false;
        vec_each (op, part)
            is_near |= set_has(&producers, *op);
        if (is_near)
            vec_push(&near, *part);
    }
    if (near.count && near.count < b->open.count && fails_with(b, &near, near.count)) {
        b->open.count = 0;
        vec_each (part, &near)
            vec_push(&b->open, *part);
    }
    vec_free(&near);
    vec_free(&inputs);
    table_free(&producers);
}

/* The shortest run of open parts that fails ends with one that is needed. */
static void find_last_needed(Bisection *b) {
    size_t too_few = 0, enough = b->open.count;
    while (enough - too_few > 1) {
        size_t middle = too_few + (enough - too_few) / 2;
        if (fails_with(b, &b->open, middle))
            enough = middle;
        else
            too_few = middle;
    }
    list_part(&b->needed, &b->open.items[enough - 1]);
    b->open.count = enough - 1;
}

void search_minimize(Search *search, Choice *choice) {
    Bisection b = {search, choice};
    vec_each (part, &choice->parts)
        vec_push(&b.open, *part);
    while (b.open.count && !search->reduction->was_stopped && !fails_with(&b, &b.open, 0)) {
        narrow_to_producers(&b);
        find_last_needed(&b);
    }
    size_t mark = journal_mark(&search->module->journal);
    if (b.has_best && apply(choice, &b.best))
        order_sort_changed_blocks(search->module, mark);
    vec_free(&b.needed);
    vec_free(&b.open);
    vec_free(&b.best);
}
