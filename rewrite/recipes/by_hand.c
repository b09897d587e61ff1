/* Applies a replacement where the user says, and asks no target. */
#include "rewrite/recipes/book.h"

#include "ir/naming.h"
#include "ir/support/suggest.h"
#include "rewrite/guard.h"
#include "rewrite/passes/optimize/optimize.h"

typedef struct Replacing {
    Rewriter rewriter;
    ReplaceRequest *request;
    ReplacementList candidates;
    Flow flow;
    Inference inference;
} Replacing;

static bool find_candidates(Replacing *r, Buf *error) {
    ReplacementList all = {0};
    Suggestion suggestion = {.typed = r->request->name};
    book_list(r->rewriter.recipes, (Str){0}, &all);
    vec_each (each, &all) {
        if (str_is(suggestion.typed, (*each)->pattern.name) ||
            str_is(suggestion.typed, (*each)->kind))
            vec_push(&r->candidates, *each);
        suggestion_consider(&suggestion, str_of((*each)->kind));
        suggestion_consider(&suggestion, str_of((*each)->pattern.name));
    }
    vec_free(&all);
    if (r->candidates.count)
        return true;
    fail(error, "there is no recipe for or called %.*s", STR_ARG(suggestion.typed));
    suggestion_offer(&suggestion, error);
    return false;
}

static bool is_for(const Replacement *replacement, const Op *node) {
    return str_is(op_inner(node)->kind->short_name, replacement->kind);
}

static bool has_candidate(const Replacing *r, const Op *node) {
    vec_each (each, &r->candidates)
        if (is_for(*each, node))
            return true;
    return false;
}

/* In the order of the text. */
static void list_nodes(const Replacing *r, const Module *module, OpList *nodes) {
    Table chosen = {0};
    vec_each (node, &r->request->nodes)
        set_add(&chosen, *node);
    each_nested (op, module->root)
        if (is_replaceable(op) && (!r->request->nodes.count || set_slot(&chosen, op)->item) &&
            has_candidate(r, op))
            vec_push(nodes, op);
    table_free(&chosen);
}

static bool try_candidate(Replacing *r, const Replacement *replacement, Op *node, Buf *why) {
    Journal *journal = &op_module(node)->journal;
    size_t mark = journal_mark(journal);
    Emitter e = emitter_for(node, &r->flow, &r->inference);
    buf_printf(why, "%s%s ", why->len ? "; " : "", replacement->pattern.name);
    size_t length = why->len;
    bool ok = (recipe_of(replacement) ? recipe_emit(&e, recipe_of(replacement), why)
                                      : replacement->build(&e, replacement)) &&
              emitter_finish(&e);
    emitter_free(&e);
    if (ok)
        rewriter_note_applied(&r->rewriter, &replacement->pattern);
    else
        journal_rollback(journal, mark);
    if (why->len == length)
        buf_puts(why, "does not fit its shapes, dtypes or attributes");
    return ok;
}

static void replace_node(Replacing *r, Op *node) {
    ReplaceRequest *request = r->request;
    Buf why = {0};
    bool ok = false;
    vec_each (each, &r->candidates)
        ok = ok || (is_for(*each, node) && try_candidate(r, *each, node, &why));
    request->replaced += ok;
    request->skipped += !ok;
    if (!ok) {
        request->obstacle.len = 0;
        op_label(&request->obstacle, node);
        buf_printf(&request->obstacle, " stays, since %s", buf_cstr(&why));
    }
    buf_free(&why);
}

/* Backwards, the inputs of each node are still those that the analyses know. */
static bool replace_nodes(Replacing *r, const OpList *nodes, Buf *error) {
    Rewriter rewriter = r->rewriter;
    size_t mark = journal_mark(&rewriter.module->journal);
    flow_update(&r->flow, rewriter.module);
    r->inference = infer_from_inputs(rewriter.module);
    for (size_t i = nodes->count; i-- && !(rewriter.stop && *rewriter.stop);)
        replace_node(r, nodes->items[i]);
    inference_free(&r->inference);
    flow_free(&r->flow);
    if (!r->request->replaced && r->request->skipped)
        return fail(error, "%s", buf_cstr(&r->request->obstacle));
    return guard_check_changes(rewriter.module, mark, error);
}

bool replace_by_hand(Rewriter rewriter, ReplaceRequest *request, Buf *error) {
    Replacing r = {rewriter, request};
    if (!find_candidates(&r, error))
        return false;
    OpList nodes = {0};
    list_nodes(&r, rewriter.module, &nodes);
    bool ok = nodes.count ? replace_nodes(&r, &nodes, error)
                          : fail(error, "there is no %s %s", r.candidates.items[0]->kind,
                                 request->nodes.count ? "among those nodes" : "in the module");
    vec_free(&nodes);
    vec_free(&r.candidates);
    return ok;
}
