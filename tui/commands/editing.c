/* Applies an edit to many nodes, skipping those that it does not fit. */
#include "tui/commands/editing.h"

#include "tui/session/targets.h"

typedef struct Reason {
    Str text, example; /* a node's label */
    size_t count;
} Reason;

typedef struct Skipped {
    bool *by_target;
    size_t count;
    Vec(Reason *) reasons;
    Table by_text;
    Str first_error;
    Arena arena;
} Skipped;

/* Takes the session's error. Those that differ only in the node are one reason. */
static void skip(Session *s, Skipped *skipped, const NodeRefs *targets, size_t index) {
    Buf label = {0};
    refuse(&label, targets->items[index], "%s", "");
    Str text = buf_str(&s->error);
    if (!skipped->count++)
        skipped->first_error = arena_str(&skipped->arena, text);
    text = str_skip(text, str_starts(text, buf_str(&label)) ? label.len : 0);
    Reason *reason = map_value(&skipped->by_text, text);
    if (!reason) {
        reason = arena_new(&skipped->arena, Reason);
        *reason = (Reason){arena_str(&skipped->arena, text),
                           arena_str(&skipped->arena, str_trim(buf_str(&label)))};
        map_pair(&skipped->by_text, &skipped->arena, reason->text)->value = reason;
        vec_push(&skipped->reasons, reason);
    }
    reason->count++;
    skipped->by_target[index] = true;
    s->error.len = 0;
    buf_free(&label);
}

static void tell_skipped(Session *s, const Skipped *skipped) {
    enum { MOST_REASONS = 3 };
    Buf text = {0};
    size_t told = 0;
    for (size_t i = 0; i < MIN(skipped->reasons.count, (size_t)MOST_REASONS); i++) {
        const Reason *reason = skipped->reasons.items[i];
        buf_printf(&text, "%s%s", i ? ", " : "", reason->example.ptr);
        if (reason->count > 1)
            buf_printf(&text, " and %zu more", reason->count - 1);
        buf_printf(&text, " (%s)", reason->text.ptr);
        told += reason->count;
    }
    if (told < skipped->count)
        buf_printf(&text, ", and %zu for other reasons", skipped->count - told);
    session_remark(s, "Skipped %zu: %s.", skipped->count, buf_cstr(&text));
    s->remark_matters = true;
    buf_free(&text);
}

/* Returns false if a node that is now skipped has left its mark on the batch, or on the types of
 * others, so that all must be done again without it. */
static bool edit_round(Editing *e, const NodeRefs *targets, NodeEdit *edit, Skipped *skipped) {
    Module *module = session_module(e->s);
    size_t start = journal_mark(&module->journal);
    bool is_clean = true;
    for (size_t i = 0; i < targets->count && !interrupted; i++) {
        size_t mark = journal_mark(&module->journal);
        if (skipped->by_target[i] || !op_is_live(targets->items[i].op) ||
            edit(e, targets->items[i]))
            continue;
        skip(e->s, skipped, targets, i);
        is_clean &= mark == journal_mark(&module->journal);
    }
    if (!is_clean)
        return false;
    revise_stale_types(&e->batch, module, start);
    for (size_t i = 0; e->has_retyped && i < targets->count && !interrupted; i++) {
        if (!skipped->by_target[i] && !check_element_type(targets->items[i], &e->s->error)) {
            skip(e->s, skipped, targets, i);
            is_clean = false;
        }
    }
    return is_clean;
}

/* Returns false if it has taken everything back. */
static bool try_round(Session *s, Args args, const NodeRefs *targets, NodeEdit *edit,
                      Skipped *skipped) {
    bool has_first = args.count > 0;
    Editing e = {s,
                 has_first ? args.words[0] : STR("."),
                 {args.command, args.words + has_first, args.count - has_first, args.after_first}};
    Journal *journal = &session_module(s)->journal;
    size_t mark = journal_mark(journal), remarked = s->remark.len;
    NodeRef cursor = s->cursor;
    bool ok = edit_round(&e, targets, edit, skipped) && skipped->count < targets->count;
    batch_finish(&e.batch);
    operand_cache_free(&e.operands);
    if (!ok) {
        journal_rollback(journal, mark);
        s->remark.len = remarked;
        s->cursor = cursor;
    } else if (s->screen && targets->count == 1 && !e.has_moved_cursor) {
        s->cursor = e.successor.op ? e.successor : targets->items[0];
    }
    return ok;
}

bool edit_nodes(Session *s, Args args, const NodeRefs *targets, NodeEdit *edit) {
    /* Down a chain, each round of `type` may lose only one node. */
    enum { MOST_ROUNDS = 8 };
    Skipped skipped = {mem_zeroed(targets->count, sizeof(bool))};
    bool ok = false;
    for (int round = 0; !ok && round < MOST_ROUNDS && skipped.count < targets->count; round++)
        ok = try_round(s, args, targets, edit, &skipped);
    size_t edited = targets->count - skipped.count;
    if (!ok && targets->count > 1)
        fail(&s->error, "none of the %zu nodes was edited: ", targets->count);
    if (!ok)
        fail(&s->error, "%s", skipped.first_error.ptr);
    if (ok && targets->count > 1)
        session_remark(s, "Edited %zu node%s.", edited, plural(edited));
    if (ok && skipped.count)
        tell_skipped(s, &skipped);
    free(skipped.by_target);
    vec_free(&skipped.reasons);
    table_free(&skipped.by_text);
    arena_free(&skipped.arena);
    return ok;
}

bool edit_each(Session *s, Args args, NodeEdit *edit) {
    NodeRefs targets = {0};
    bool ok = session_find_targets(s, args.count ? args.words[0] : STR("."), &targets) &&
              edit_nodes(s, args, &targets, edit);
    vec_free(&targets);
    return ok;
}
