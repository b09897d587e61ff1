#include "dialects/runtime/explain.h"

#include "dialects/runtime/engine.h"
#include "dialects/runtime/stepping.h"
#include "dialects/tf/calls.h"
#include "ir/naming.h"
#include "ir/symbols.h"

NodeRef node_ref(const Node *node) {
    return node->op ? node_of_op(node->op) : node_of_value(node->given);
}

void node_label(Buf *out, const Run *run, const Node *node) {
    if (!node->op)
        value_label(out, op_module(run->spec.function), node->given);
    else if (node->which == EXEC_SINK && next_iteration_partner(node->op))
        op_label(out, next_iteration_partner(node->op));
    else
        op_label(out, node->op);
}

void token_print(Buf *out, const Tensor *token) {
    Tensor *value = token->kind == TENSOR_REF ? resource_read(token->about.resource) : NULL;
    tensor_print(out, value ? value : token, ELEMENTS_AT_A_GLANCE);
    tensor_release(value);
}

static void way_name(Buf *out, const Node *node, uint32_t way) {
    if (node->which == EXEC_SWITCH)
        buf_puts(out, way ? "true" : "false");
    else
        buf_int(out, way);
}

/* In a sentence: %n the node, %v its value, %i the input that it went by, %w its way, %f the frame
 * that it enters, %k the next iteration. */
static void say(Buf *out, const Run *run, const Node *node, const char *sentence) {
    uint32_t way = node->last.way;
    bool switches = node->which == EXEC_SWITCH || node->which == EXEC_SWITCH_N;
    for (const char *at = sentence; *at; at++) {
        char field = *at == '%' ? *++at : '\0';
        if (field == 'n')
            node_label(out, run, node);
        else if (field == 'v')
            token_print(out, node->outputs[switches ? way : 0]);
        else if (field == 'i')
            node_label(out, run, node->inputs[way].from);
        else if (field == 'w')
            way_name(out, node, way);
        else if (field == 'f')
            buf_add(out, attr_to_str(node->frame));
        else if (field == 'k')
            buf_int(out, (int64_t)node->last.tag.iteration + 1);
        else
            buf_char(out, *at);
    }
}

static const char *const live_sentences[NOT_EXECUTOR + 1] = {
    [EXEC_SWITCH] = "%n sends %v to its %w output, and a dead token to the other.",
    [EXEC_SWITCH_N] = "%n sends %v to output %w, and dead tokens to the rest.",
    [EXEC_MERGE] = "%n passes on %v from %i, its first live input.",
    [EXEC_ENTER] = "%n carries %v into the first iteration of %f.",
    [EXEC_SINK] = "%n carries %v over to iteration %k.",
    [EXEC_EXIT] = "%n carries %v out of the loop.",
    [EXEC_CONTROL_TRIGGER] =
        "%n fires: its inputs have come, and it does not mind if they are dead.",
    [EXEC_LOOP_COND] = "%n tells the loop's Switches: %v.",
};

static const char *const dead_sentences[NOT_EXECUTOR + 1] = {
    [EXEC_MERGE] = "%n is dead, because all that can reach it is dead, such as %i.",
    [EXEC_SINK] = "%n gets a dead token from %i and drops it, so no iteration follows.",
    [EXEC_EXIT] = "%n gets a dead token from %i, which leaves only if the whole loop is dead.",
};

static const char *sentence_for(const Node *node) {
    if (node->last.is_dead)
        return dead_sentences[node->which] ? dead_sentences[node->which]
               : node->last.way < node->data_count
                   ? "%n does not compute: its input from %i is dead, so it is dead too."
                   : "%n does not compute: %i, which it waits for, is dead.";
    if (node->which == EXEC_ENTER && node->is_constant)
        return "%n hands %v to every iteration of %f.";
    if (live_sentences[node->which])
        return live_sentences[node->which];
    if (node->output_count == 1)
        return "%n runs, and frees the ops that wait for it.";
    if (node->outputs[0]->kind == TENSOR_UNKNOWN)
        return "%n fires, but its value is not known.";
    return node->input_count ? "%n has all its inputs, and gives %v."
                             : "%n needs no input, and gives %v.";
}

static void say_when(Buf *out, Tag tag) {
    if (!tag.frame)
        return;
    for (const Tag *each = &tag; each; each = each->outer)
        buf_printf(out, "%s %llu of %.*s", each == &tag ? "Iteration" : ", in iteration",
                   (unsigned long long)each->iteration, STR_ARG(attr_to_str(each->frame)));
    buf_puts(out, ": ");
}

static void say_what_runs(Buf *out, const Run *run, const Call *call) {
    node_label(out, run, call->task->node);
    if (!call->activation)
        buf_puts(out, " has its results, and fires next.");
    else if (call->caller.op)
        buf_printf(out, " is running @%.*s.",
                   STR_ARG(callee_name(call->caller.op, call->caller.which)));
    else
        buf_puts(out, " is running its ops.");
}

static const Call *open_call_of(const Run *run, const Node *node) {
    for (size_t i = run->calls.count; i--;)
        if (run->calls.items[i]->task->node == node)
            return run->calls.items[i];
    return NULL;
}

void explain_firing(Buf *out, const Run *run) {
    if (!run_history(run)->count) {
        if (run_open_call(run))
            say_what_runs(out, run, open_call_of(run, run_open_call(run)->node));
        else
            buf_puts(out, "Nothing has fired yet.");
        return;
    }
    const Node *node = vec_last(run_history(run)).node;
    say_when(out, node->last.tag);
    say(out, run, node, sentence_for(node));
}

static Str last_scope(Str name) {
    const char *slash = name.len ? memrchr(name.ptr, '/', name.len) : NULL;
    return slash ? str_between(slash + 1, str_end(name)) : name;
}

void write_call_stack(Buf *out, const Run *run, bool has_scopes) {
    Buf label = {0};
    vec_each (each, &run->calls) {
        const Call *call = *each;
        if (call->is_hidden)
            continue;
        buf_puts(out, each == run->calls.items ? "" : " › ");
        label.len = 0;
        node_label(&label, run, call->task->node);
        buf_add(out, has_scopes ? buf_str(&label) : last_scope(buf_str(&label)));
        if (call->task->node->loop_name)
            buf_printf(out, " #%llu", (unsigned long long)call->tag.iteration);
    }
    buf_free(&label);
}

/* The frame that a node's tokens arrive in, where that is certain. */
static bool sends_into(const Node *node, const Attr *frame) {
    if (node->which == EXEC_EXIT)
        return true;
    return frame == (node->which == EXEC_ENTER ? node->frame : node->last.tag.frame);
}

static const Node *explain_starvation(Buf *out, const Run *run) {
    const Firing *starved = &run->starved;
    buf_printf(out, ": in iteration %llu, ", (unsigned long long)starved->tag.iteration);
    node_label(out, run, starved->node);
    buf_puts(out, " got no token from ");
    node_label(out, run, starved->node->inputs[starved->way].from);
    buf_char(out, '.');
    return starved->node->inputs[starved->way].from;
}

static const Node *explain_waiting(Buf *out, const Run *run, const Node *node) {
    const Node *silent = NULL, *stranger = NULL;
    for (uint32_t i = node->input_count; i--;) {
        const Node *from = node->inputs[i].from, *first = node->inputs[0].from;
        if (run_state(run, from) == WAITING || (from->which == EXEC_SINK && !from->live_count))
            silent = from;
        else if (first->which != EXEC_EXIT &&
                 !sends_into(from,
                             first->which == EXEC_ENTER ? first->frame : first->last.tag.frame))
            stranger = from;
    }
    say(out, run, node, run_ready_count(run) ? "%n is waiting" : "%n is stuck");
    if (silent || stranger)
        buf_puts(out, silent ? ": nothing has come from "
                             : ": its inputs are in different frames; see ");
    else if (run->starved.node)
        return explain_starvation(out, run);
    else
        buf_puts(out, ": its inputs have not met in one iteration");
    if (silent || stranger)
        node_label(out, run, silent ? silent : stranger);
    buf_char(out, '.');
    return silent;
}

/* What an open call passes to this argument of its function, unless a While's body made it. */
static const Node *passed_to(const Run *run, const Value *argument) {
    for (size_t i = run->calls.count; argument->definer == FROM_BLOCK && i--;) {
        const Call *call = run->calls.items[i];
        if (!call->caller.op ||
            callee_of(call->caller.op, call->caller.which) != value_owner(argument))
            continue;
        const Node *node = call->task->node;
        uint32_t input = first_call_argument(node->inner) + argument->index;
        bool is_carried = node->loop_name && call->tag.iteration;
        return input < node->data_count && !is_carried ? node->inputs[input].from : NULL;
    }
    return NULL;
}

const Node *explain_state(Buf *out, const Run *run, const Node *node) {
    NodeState state = run_state(run, node);
    if (!node->op) {
        say(out, run, node, "%n is given: %v.");
        if (passed_to(run, node->given))
            return passed_to(run, node->given);
    } else if (state == READY && open_call_of(run, node)) {
        say_what_runs(out, run, open_call_of(run, node));
    } else if (state == READY) {
        say(out, run, node, "%n is ready to fire.");
    } else if (state == WAITING) {
        return explain_waiting(out, run, node);
    } else {
        say_when(out, node->last.tag);
        say(out, run, node, sentence_for(node));
    }
    if (state == DEAD)
        return node->inputs[node->last.way].from;
    if (node->which == EXEC_SWITCH || node->which == EXEC_SWITCH_N)
        return state == FIRED ? node->inputs[1].from : NULL;
    const Tensor *value = state == FIRED && node->output_count > 1 ? node->outputs[0] : NULL;
    const Node *cause = value && value->kind == TENSOR_UNKNOWN
                            ? run_node(run, node_of_value(value->about.cause))
                            : NULL;
    if (cause == node && node->op)
        buf_puts(out, !node->data_count ? " Feed it to go further."
                      : node->row && node->row->kernel
                          ? " Its kernel does not cover this case, or the work is past its limit."
                            " Feed it to go further."
                          : " islet has no kernel for its kind of op.");
    return cause == node ? NULL : cause;
}

void write_value_name(Buf *out, const Value *value) {
    const Op *owner = value->definer == FROM_BLOCK ? value_owner(value) : value_op(value);
    if (!owner) {
        buf_puts(out, "an undefined value");
        return;
    }
    value_label(out, op_module(owner), value);
    const Op *function = op_function(owner);
    if (function && function != main_function(op_module(owner)))
        buf_printf(out, "@%.*s", STR_ARG(op_symbol(function)));
}
