/* `verify flow`: cycles, and edges that enter or leave a loop the wrong way. The flow analysis has
 * already put each node where the rest of the graph says it belongs, so a mistake shows at one
 * edge.
 */
#include "dialects/checks/flow.h"
#include "dialects/tf/ops/row.h"

const Fault fault_missing_enter = {"an edge goes into a loop with no Enter"};
const Fault fault_missing_exit = {"an edge leaves a loop with no Exit"};
const Fault fault_frame_name = {"an Enter names the wrong frame"};

/* Cycles. */

typedef struct Visit {
    const Op *node;
    size_t first_input; /* on the stack of inputs that are still to be followed */
} Visit;

enum { UNSEEN, ON_PATH, DONE };

static void report_cycle(Diagnostics *d, const Visit *path, size_t length, const Use *closing) {
    Diagnostic *cycle =
        report_use(d, closing,
                   "waits for %s, which waits for it in turn; only NextIteration may close a cycle",
                   label_of_use(d, closing));
    for (size_t i = length - 1, notes = 0;
         i > 0 && path[i].node != value_op(closing->value) && notes < MOST_NOTES; i--, notes++)
        add_note(d, cycle, (Op *)path[i - 1].node, "%s waits for %s", label_of(d, path[i - 1].node),
                 label_of(d, path[i].node));
}

static void find_cycles(Diagnostics *d, const Op *graph, uint8_t *state) {
    Vec(Visit) path = {0};
    UseList pending = {0}, inputs = {0};
    for (const Op *next = op_body(graph)->first, *start = next; start && pace_step(d->pace);
         next = path.count ? next : (start = start->next)) {
        if (next && state[next->id] == UNSEEN) {
            state[next->id] = ON_PATH;
            vec_push(&path, (Visit){next, pending.count});
            node_inputs(next, &inputs);
            vec_each (use, &inputs)
                vec_push(&pending, *use);
        }
        next = NULL;
        if (path.count && (!pending.count || pending.count == vec_last(&path).first_input)) {
            state[vec_pop(&path).node->id] = DONE;
        } else if (path.count) {
            const Use *use = vec_pop(&pending);
            next = value_op(use->value) && value_op(use->value)->block == op_body(graph)
                       ? value_op(use->value)
                       : NULL;
            if (next && state[next->id] == ON_PATH)
                report_cycle(d, path.items, path.count, use);
        }
    }
    vec_free(&path);
    vec_free(&pending);
    vec_free(&inputs);
}

bool verify_edges(Diagnostics *d, const Context *graph, uint8_t *marks) {
    if (graph->is_unsound)
        find_cycles(d, graph->opener, marks);
    return !graph->is_unsound;
}

/* Frames. */

typedef struct Checker {
    Diagnostics *d;
    const Flow *flow;
    const Op *graph;
    Table reported; /* of Mistake */
    Arena arena;
    UseList inputs;
    OpList entries; /* the Enters that open a frame, and loops' Merges that are in none */
} Checker;

/* One mistake may show at many edges. */
typedef struct Mistake {
    const void *cause;
    const Context *frame;
    Diagnostic *diagnostic;
    size_t count;
} Mistake;

static bool same_mistake(const void *item, const void *key) {
    const Mistake *a = item, *b = key;
    return a->cause == b->cause && a->frame == b->frame;
}

/* Returns NULL, after adding a note, if the mistake has been reported. */
static Mistake *record_mistake(Checker *c, const void *cause, const Context *frame, Op *affected) {
    Mistake key = {cause, frame};
    Slot *slot =
        table_find(&c->reported, hash_mix(frame->id, (uintptr_t)cause), same_mistake, &key);
    Mistake *mistake = slot->item;
    if (mistake && mistake->count++ < MOST_NOTES && affected && affected != mistake->diagnostic->op)
        add_note(c->d, mistake->diagnostic, affected, "%s is affected too",
                 label_of(c->d, affected));
    if (mistake)
        return NULL;
    table_put(&c->reported, slot, arena_copy(&c->arena, &key, sizeof key));
    return slot->item;
}

static const char *frame_phrase(Checker *c, const Context *frame) {
    if (frame->kind == CONTEXT_GRAPH)
        return "outside every loop";
    return frame->name.len ? arena_printf(&c->arena, "in the loop %.*s", STR_ARG(frame->name)).ptr
                           : "in a loop";
}

static bool frame_within(const Context *inner, const Context *outer) {
    while (inner != outer && inner->parent)
        inner = inner->parent->frame;
    return inner == outer;
}

static void report_frame_name(Checker *c, Op *enter, Op *user, const Context *frame) {
    const Attr *name = op_attr(enter, "frame_name");
    Mistake *mistake = record_mistake(c, name, frame, enter);
    if (!mistake)
        return;
    Diagnostic *diagnostic = mistake->diagnostic =
        report(c->d, enter, "names the frame \"%.*s\", but %s, which reads it, runs %s",
               STR_ARG(attr_to_str(name)), label_of(c->d, user), frame_phrase(c, frame));
    if (!frame->enter)
        return;
    diagnostic->fault = &fault_frame_name;
    diagnostic->related = frame->enter;
    add_note(c->d, diagnostic, frame->enter, "%s enters that loop", label_of(c->d, frame->enter));
}

static void report_crossing(Checker *c, Op *node, const Use *use, const Context *from,
                            const Context *to) {
    Op *producer = value_op(use->value);
    bool from_stray_frame =
        from->kind == CONTEXT_FRAME && !from->is_loop && to->is_loop && from->parent->frame != to;
    if (from_stray_frame || (executor_op(producer) == EXEC_ENTER && to->is_loop &&
                             !frame_within(to, from) && !frame_within(from, to))) {
        report_frame_name(c, executor_op(producer) == EXEC_ENTER ? producer : from->opener, node,
                          to);
        return;
    }
    Mistake *mistake = record_mistake(c, use->value, to, use->user);
    if (!mistake)
        return;
    const char *verb = type_is_control(use->type) ? "waits for" : "reads",
               *what = label_of_use(c->d, use);
    if (frame_within(to, from)) {
        mistake->diagnostic =
            report_use(c->d, use, "%s %s from outside the loop %.*s, with no Enter", verb, what,
                       STR_ARG(to->name));
        mistake->diagnostic->fault = to->enter ? &fault_missing_enter : NULL;
        mistake->diagnostic->related = to->enter;
    } else {
        mistake->diagnostic =
            report_use(c->d, use,
                       "runs %s, but %s %s, which is %s; a value leaves a loop only "
                       "as one of its variables, through Exit",
                       frame_phrase(c, to), verb, what, frame_phrase(c, from));
    }
    if (producer)
        add_note(c->d, mistake->diagnostic, producer, "%s runs %s", label_of(c->d, producer),
                 frame_phrase(c, from));
}

static void report_missing_exit(Checker *c, const Use *use, const Context *frame) {
    Mistake *mistake = record_mistake(c, use->value, frame, use->user);
    if (!mistake)
        return;
    mistake->diagnostic =
        report_use(c->d, use, "reads the final value of %s after the loop %.*s, with no Exit",
                   label_of_use(c->d, use), STR_ARG(frame->name));
    mistake->diagnostic->fault = &fault_missing_exit;
}

/* The frame in which all of a node's inputs must arrive. */
static const Context *input_frame(const Checker *c, const Op *node) {
    const FlowNode *info = flow_node(c->flow, node);
    const Op *source = executor_op(node) == EXEC_SINK ? next_iteration_partner(node) : NULL;
    if (source && source->block == node->block && loop_variable_of(source))
        return flow_node(c->flow, source)->context->frame;
    if (executor_op(node) == EXEC_ENTER && info->construct &&
        !frame_within(info->context->frame, info->construct))
        return info->construct->parent->frame;
    return info->context->frame;
}

/* Such a node has no frame to speak of, and verify_back_edge reports it. */
static bool misreads_back_edge(const Op *node) {
    if (!node || executor_op(node) == EXEC_MERGE || executor_op(node) == EXEC_SINK)
        return false;
    each_operand (use, op_inner(node))
        if (executor_op(value_op(use->value)) == EXEC_SOURCE && use->value->index == 0)
            return true;
    return false;
}

static void verify_inputs(Checker *c, Op *node) {
    const Context *frame = input_frame(c, node);
    node_inputs(node, &c->inputs);
    vec_each (item, &c->inputs) {
        const Use *use = *item;
        const Context *context = flow_value_context(c->flow, c->graph, use->value);
        if (context->frame == frame || executor_op(value_op(use->value)) == EXEC_SOURCE ||
            misreads_back_edge(value_op(use->value)))
            continue;
        if (context_is_loop_exit(context))
            report_missing_exit(c, use, context->frame);
        else
            report_crossing(c, node, use, context->frame, frame);
    }
}

static void verify_enter(Checker *c, Op *enter, const FlowNode *info) {
    Op *merge = loop_variable_of(enter);
    if (!str_eq(attr_to_str(op_attr(enter, "frame_name")), info->construct->name))
        report_frame_name(c, enter, merge, info->construct);
    else if (frame_within(info->context->frame, info->construct))
        report(c->d, enter,
               "enters the frame \"%.*s\" from inside it; a loop in a loop needs a name of its own",
               STR_ARG(info->construct->name));
    else if (merge && attr_is_true(op_attr(enter, "is_constant")))
        report(
            c->d, enter,
            "is constant, so its Merge %s would get two values in every iteration after the first",
            label_of(c->d, merge));
}

static void verify_back_edge(Checker *c, Op *source) {
    if (!source->results->uses)
        report(c->d, source, "is a back edge that reaches no Merge");
    each_use (use, source->results)
        if (executor_op(use->user) != EXEC_MERGE)
            report_use(c->d, use,
                       "reads the back edge %s, which only a Merge can, since it is missing in the "
                       "first iteration",
                       label_of(c->d, source));
}

static void verify_node(Checker *c, Op *node) {
    const FlowNode *info = flow_node(c->flow, node);
    const Context *frame = info->context->frame;
    ExecutorOp which = executor_op(node);
    size_t errors = c->d->errors;
    if (which == EXEC_ENTER ? info->construct->opener == node
                            : frame->kind == CONTEXT_GRAPH && is_loop_merge(node))
        vec_push(&c->entries, node);
    verify_inputs(c, node);
    if (c->d->errors != errors)
        return;
    if (which == EXEC_ENTER)
        verify_enter(c, node, info);
    else if (which == EXEC_SOURCE)
        verify_back_edge(c, node);
    else if (which == EXEC_EXIT && frame->kind == CONTEXT_GRAPH)
        report(c->d, node, "is an Exit, but its input %s is in no loop",
               label_of_use(c->d, node->operands));
    else if (which == EXEC_EXIT && !info->construct)
        report(c->d, node,
               "is an Exit, but its input %s is not the false output of one of the loop's Switches",
               label_of_use(c->d, node->operands));
    else if (which == EXEC_LOOP_COND && frame->kind == CONTEXT_FRAME && frame->loop_cond != node)
        add_note(
            c->d,
            report(c->d, node,
                   "is a second LoopCond in the frame \"%.*s\"; each loop needs a name of its own",
                   STR_ARG(frame->name)),
            frame->loop_cond, "%s is the first", label_of(c->d, frame->loop_cond));
}

/* In one part of a partitioned graph, a loop may get its predicate from the part that has the
 * LoopCond. */
static void find_remote_tests(const Checker *c, Table *frames) {
    each_op (node, op_body(c->graph))
        if (is_sound_switch(node) && value_op(op_operand(node, 1)) &&
            row_has(op_row(op_inner(value_op(op_operand(node, 1)))), TFOP_RECEIVES))
            set_add(frames, flow_node(c->flow, node)->context->frame);
}

static bool has_test(const Checker *c, const Context *frame, Table *remote) {
    if (!frame->loop_cond && !remote->capacity)
        find_remote_tests(c, remote);
    return frame->loop_cond || set_slot(remote, frame)->item;
}

/* A frame whose name was found to be a mistake is not reported again. */
static void verify_loops_have_tests(Checker *c) {
    Table remote = {0};
    for (size_t i = 0; i < c->entries.count && pace_step(c->d->pace); i++) {
        Op *node = c->entries.items[i];
        const Context *frame = flow_node(c->flow, node)->construct;
        if (executor_op(node) == EXEC_MERGE)
            report(
                c->d, node,
                "has a back edge, but is in no frame: its other input must come through an Enter");
        else if (!has_test(c, frame, &remote))
            report(c->d, node, "enters the frame \"%.*s\", which has no LoopCond to make it a loop",
                   STR_ARG(frame->name));
    }
    table_free(&remote);
}

void verify_frames(Diagnostics *d, const Flow *flow, const Op *graph) {
    Checker checker = {d, flow, graph};
    size_t errors = d->errors;
    each_op_paced (node, op_body(graph), d->pace)
        verify_node(&checker, node);
    if (d->errors == errors)
        verify_loops_have_tests(&checker);
    table_free(&checker.reported);
    arena_free(&checker.arena);
    vec_free(&checker.inputs);
    vec_free(&checker.entries);
}
