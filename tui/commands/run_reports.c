/* Commands that tell about a run. */
#include "dialects/runtime/explain.h"
#include "dialects/runtime/stepping.h"
#include "ir/symbols.h"
#include "tui/commands/handlers.h"

enum { TIMELINE_COLUMNS = 56, MOST_CAUSES = 200 };

Run *existing_run(Session *s) {
    if (!session_bare_run(s))
        fail(&s->error, "nothing has been run since the last change");
    return session_bare_run(s);
}

static void list_label(Listing *out, const Run *run, const Node *node) {
    Buf label = {0};
    node_label(&label, run, node);
    if (op_function(node->op) != run->spec.function)
        buf_printf(&label, "@%.*s", STR_ARG(op_symbol(op_function(node->op))));
    styled(&out->draft, STYLE_PLAIN, buf_str(&label));
    buf_free(&label);
}

bool cmd_counts(Session *s, Args args) {
    const Run *run = existing_run(s);
    if (!run)
        return false;
    each_nested (op, session_module(s)->root) {
        const Node *node = run->node_of_op[op->id];
        if (!node || !node->live_count || node->which == EXEC_GRAPH)
            continue;
        list_label(&s->results, run, node);
        listing_add(&s->results, STYLE_STRONG, " %llu", (unsigned long long)node->live_count)
            ->node = node_ref(node);
    }
    if (run->overlap)
        session_remark(s, "Up to %llu iterations of a loop were under way at once.",
                       (unsigned long long)run->overlap);
    return true;
}

bool cmd_ready(Session *s, Args args) {
    const Run *run = require_run(s);
    for (size_t i = 0; run && i < run_ready_count(run); i++) {
        const Task *task = run_ready_task(run, i);
        list_label(&s->results, run, task->node);
        if (task_tag(task).frame)
            styledf(&s->results.draft, STYLE_FAINT, "  iteration %llu",
                    (unsigned long long)task_tag(task).iteration);
        listing_add(&s->results, STYLE_CONTROL, task->is_dead ? "  dead" : "")->command =
            arena_printf(
                &s->results.arena, "%s; close",
                command_line(&s->results.arena, "pick", running_name(s, node_ref(task->node))))
                .ptr;
    }
    if (run && !run_ready_count(run))
        session_remark(s, "No op is ready.");
    return run != NULL;
}

static bool same_iteration(Tag a, Tag b) {
    return a.entry == b.entry && a.iteration == b.iteration;
}

/* A row of the timeline, from an iteration's first firing on. A column holds `scale` firings. */
static void list_iteration(Listing *out, const Run *run, const Firing *first, size_t scale) {
    const FiringList *history = run_history(run);
    const Firing *all = history->items, *last = first;
    for (const Firing *firing = first; firing < all + history->count; firing++)
        last = same_iteration(firing->tag, first->tag) ? firing : last;
    for (size_t from = 0; from < TIMELINE_COLUMNS * scale; from += scale) {
        bool live = false, dead = false;
        for (size_t i = from; i < MIN(from + scale, history->count); i++)
            if (same_iteration(all[i].tag, first->tag))
                *(all[i].is_dead ? &dead : &live) = true;
        bool is_open = from > (size_t)(first - all) && from < (size_t)(last - all);
        styled(&out->draft,
               live   ? STYLE_ADDED
               : dead ? STYLE_CONTROL
                      : STYLE_FAINT,
               str_of(live      ? "●"
                      : dead    ? "†"
                      : is_open ? "·"
                                : " "));
    }
    buf_puts(&out->draft, first->tag.frame ? " " : "");
    write_run_tag(&out->draft, STYLE_STRUCTURE, first->tag);
    Buf moment = {0};
    write_run_moment(&moment, run, first->moment);
    listing_add(out, STYLE_PLAIN, " %.*s",
                STR_ARG(first->tag.frame ? attr_to_str(first->tag.frame) : STR("outside")))
        ->command = arena_printf(&out->arena, "moment %s; close", buf_cstr(&moment)).ptr;
    buf_free(&moment);
}

bool cmd_timeline(Session *s, Args args) {
    const Run *run = existing_run(s) ? session_run(s) : NULL;
    const FiringList *history = run ? run_history(run) : NULL;
    if (!run || !history->count)
        return run && fail(&s->error, "nothing has fired yet");
    size_t scale = (history->count - 1) / TIMELINE_COLUMNS + 1;
    if (run_open_call(run)) {
        Buf stack = {0};
        write_call_stack(&stack, run, true);
        listing_add(&s->results, STYLE_STRUCTURE, "In %s", buf_cstr(&stack));
        buf_free(&stack);
    }
    listing_add(&s->results, STYLE_FAINT, "Firings %llu to %llu, %zu to a column: ● live, † dead",
                (unsigned long long)history->items[0].moment,
                (unsigned long long)vec_last(history).moment, scale);
    vec_each (firing, history) {
        const Firing *first = history->items;
        while (!same_iteration(first->tag, firing->tag))
            first++;
        if (first == firing)
            list_iteration(&s->results, run, first, scale);
    }
    return true;
}

void list_causes(Listing *out, const Run *run, NodeRef ref) {
    const Node *node = run_node(run, ref);
    if (!node)
        listing_add(out, STYLE_PLAIN, "This run does not need it.");
    Table seen = {0};
    Buf sentence = {0};
    for (; node && seen.count < MOST_CAUSES && set_add(&seen, node); sentence.len = 0) {
        const Node *cause = explain_state(&sentence, run, node);
        listing_add(out, STYLE_PLAIN, "%s", buf_cstr(&sentence))->node = node_ref(node);
        node = cause;
    }
    buf_free(&sentence);
    table_free(&seen);
}
