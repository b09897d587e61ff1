#include "rewrite/driver.h"

#include "ir/tryout.h"

static void begin(Rewriter *rewriter) {
    if (rewriter->pass->begin)
        rewriter->pass->begin(rewriter);
}

static void end(Rewriter *rewriter) {
    if (rewriter->pass->end)
        rewriter->pass->end(rewriter);
}

static bool may_match(const Pass *pass, const Op *op) {
    return !pass->may_match || pass->may_match(op);
}

bool rewriter_covers(const Rewriter *rewriter, const Op *op) {
    return !rewriter->only || op_outer(op) == op_outer(rewriter->only);
}

void rewriter_warn(const Rewriter *rewriter, Op *op, const char *message) {
    Diagnostics *d = rewriter->hazards;
    d->check = rewriter->pass->command;
    as_warning(d, report(d, op, "%s, as in TensorFlow; `%s` would keep the behaviour", message,
                         rewriter->pass->command));
}

static const Pattern *first_matching(Rewriter *rewriter, const Op *op) {
    if (!may_match(rewriter->pass, op))
        return NULL;
    if (!rewriter->pass->confines_itself && !rewriter_covers(rewriter, op))
        return NULL;
    if (rewriter->pass->find)
        return rewriter->pass->find(rewriter, op);
    for (const Pattern *pattern = rewriter->pass->patterns; pattern->name; pattern++)
        if (pattern->matches(rewriter, op))
            return pattern;
    return NULL;
}

static Rewriter for_part(Rewriter rewriter, const Pass *part) {
    rewriter.pass = part;
    return rewriter;
}

void rewriter_note_applied(const Rewriter *rewriter, const Pattern *pattern) {
    if (!rewriter->inexact || !pattern->is_inexact)
        return;
    vec_each (known, rewriter->inexact)
        if (*known == pattern)
            return;
    vec_push(rewriter->inexact, pattern);
}

static void apply(Rewriter *rewriter, const Pattern *pattern, Op *op) {
    rewriter_note_applied(rewriter, pattern);
    (rewriter->pass->apply ? rewriter->pass->apply : pattern->apply)(rewriter, op);
}

static void add_matches(Rewriter rewriter, MatchList *matches) {
    for (const Pass *const *part = rewriter.pass->parts; part && *part; part++)
        add_matches(for_part(rewriter, *part), matches);
    if (rewriter.pass->parts)
        return;
    begin(&rewriter);
    each_nested_paced (op, rewriter.module->root, rewriter.pace) {
        const Pattern *pattern = first_matching(&rewriter, op);
        if (pattern)
            vec_push(matches, (Match){pattern, op, rewriter.pass});
    }
    end(&rewriter);
}

void pass_find_matches(Rewriter rewriter, MatchList *matches) {
    matches->count = 0;
    add_matches(rewriter, matches);
}

void pass_apply_match(Rewriter rewriter, Match match) {
    rewriter.pass = match.owner;
    begin(&rewriter);
    apply(&rewriter, match.pattern, match.op);
    end(&rewriter);
}

static void revisit(OpList *worklist, Op *op) {
    if (op && op->block && op_is_live(op) && (!worklist->count || vec_last(worklist) != op))
        vec_push(worklist, op);
}

void rewriter_revisit(Rewriter *rewriter, Op *op) {
    if (rewriter->worklist)
        revisit(rewriter->worklist, op);
}

/* A change can enable a pattern on the op, on what holds it, and on what has lost a user. */
static void revisit_around(OpList *worklist, const Change *change) {
    Op *op = change->op;
    if (change->kind == CHANGE_OPERAND || change->kind == CHANGE_OPERAND_RESTORE)
        revisit(worklist, value_op(change->other.use.value));
    if (change->kind == CHANGE_PLACE && change->other.place.block)
        revisit(worklist, block_op(change->other.place.block));
    if (!op->block)
        for (const Op *gone = op; gone; gone = op_walk(gone, op))
            each_operand (use, gone)
                revisit(worklist, value_op(use->value));
    if (op_has(op, TRAIT_TERMINATOR))
        revisit(worklist, op_parent(op));
    /* What is inside a new op has not been looked at. */
    if (change->kind == CHANGE_PLACE && !change->other.place.block && op->block)
        each_nested (inner, op)
            revisit(worklist, op_has(inner, TRAIT_TERMINATOR) ? NULL : inner);
    revisit(worklist, op);
}

/* The worklist is a stack, so the op that is to come first goes last. */
static void list_ops(OpList *worklist, const Module *module, const Pass *pass) {
    each_nested (op, module->root)
        if (may_match(pass, op))
            vec_push(worklist, op);
    if (pass->visits == VISITS_ONCE_BACKWARDS)
        return;
    for (size_t i = 0, j = worklist->count; i + 1 < j; i++, j--) {
        Op *held = worklist->items[i];
        worklist->items[i] = worklist->items[j - 1];
        worklist->items[j - 1] = held;
    }
}

static bool is_stopped(const Rewriter *rewriter) {
    return rewriter->stop && *rewriter->stop;
}

static size_t run_patterns(Rewriter rewriter, size_t limit, Match *last) {
    const Journal *journal = &rewriter.module->journal;
    OpList worklist = {0};
    rewriter.runs_to_end = limit == SIZE_MAX;
    if (rewriter.runs_to_end)
        journal_expect(&rewriter.module->journal, 2 * (size_t)rewriter.module->op_count);
    list_ops(&worklist, rewriter.module, rewriter.pass);
    if (!worklist.count)
        return 0;
    rewriter.worklist = &worklist;
    begin(&rewriter);
    size_t applied = 0;
    while (worklist.count && applied < limit && !is_stopped(&rewriter)) {
        Op *op = vec_pop(&worklist);
        op_prefetch_ahead(op);
        const Pattern *pattern = op_is_live(op) ? first_matching(&rewriter, op) : NULL;
        if (!pattern)
            continue;
        size_t mark = journal_mark(journal);
        apply(&rewriter, pattern, op);
        *last = (Match){pattern, op, rewriter.pass};
        applied++;
        if (rewriter.pass->visits != VISITS_UNTIL_SETTLED)
            continue;
        for (size_t i = journal->changes.count; i > mark; i--)
            revisit_around(&worklist, &journal->changes.items[i - 1]);
    }
    end(&rewriter);
    vec_free(&worklist);
    return applied;
}

size_t pass_run(Rewriter rewriter, size_t limit, Match *last) {
    const Pass *const *parts = rewriter.pass->parts;
    if (!parts)
        return run_patterns(rewriter, limit, last);
    size_t part_count = 0, applied = 0;
    while (parts[part_count])
        part_count++;
    for (size_t turn = 0, idle = 0; idle < part_count && applied < limit && !is_stopped(&rewriter);
         turn++) {
        const Pass *part = parts[turn % part_count];
        size_t count =
            pass_run(for_part(rewriter, part), limit == SIZE_MAX ? limit : limit - applied, last);
        applied += count;
        /* One with parts of its own has ended on an idle round. */
        idle = count ? part->parts != NULL : idle + 1;
    }
    return applied;
}

static bool may_have_left_over(const Rewriter *rewriter) {
    each_nested (op, rewriter->module->root)
        if (!rewriter->pass->is_left_over || rewriter->pass->is_left_over(op))
            return true;
    return false;
}

void pass_explain(Rewriter rewriter, Diagnostics *d) {
    if (!rewriter.pass->explain || !may_have_left_over(&rewriter))
        return;
    d->check = rewriter.pass->command;
    rewriter.only_explains = true;
    begin(&rewriter);
    rewriter.pass->explain(&rewriter, d);
    end(&rewriter);
}
