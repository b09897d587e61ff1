/* How a run looks in the tree. */
#include "dialects/runtime/explain.h"
#include "dialects/runtime/stepping.h"
#include "tui/session/session.h"

static const struct {
    const char *sign, *word;
    Style style;
} looks[] = {
    [NOT_NEEDED] = {" ", "", STYLE_FAINT},   [WAITING] = {"○", "waiting", STYLE_FAINT},
    [READY] = {"►", "ready", STYLE_WARNING}, [FIRED] = {"●", "", STYLE_ADDED},
    [DEAD] = {"†", "dead", STYLE_CONTROL},
};

/* Whether one of the loops of `tag` has gone on to a later iteration, or been entered anew. */
static bool supersedes(const Tag *later, const Tag *tag) {
    for (; later; later = later->outer)
        for (const Tag *each = tag; each; each = each->outer)
            if (later->frame == each->frame &&
                (later->entry == each->entry ? later->iteration > each->iteration
                                             : later->entry > each->entry))
                return true;
    return false;
}

NodeState shown_state(const Run *run, const Node *node) {
    NodeState state = run_state(run, node);
    if ((state != FIRED && state != DEAD) || !node->last.tag.frame)
        return state;
    const FiringList *history = run_history(run);
    for (size_t i = history->count; i-- && history->items[i].node != node;)
        if (supersedes(&history->items[i].tag, &node->last.tag))
            return WAITING;
    return state;
}

void write_run_tag(Buf *out, Style style, Tag tag) {
    if (tag.outer)
        write_run_tag(out, style, *tag.outer);
    if (tag.frame)
        styledf(out, style, "%c%llu", tag.outer ? '.' : '#', (unsigned long long)tag.iteration);
}

void write_run_sign(Buf *out, const Session *s, NodeRef node) {
    NodeState state = shown_state(session_run(s), run_node(session_run(s), node));
    styled(out, looks[state].style, str_of(looks[state].sign));
}

void write_run_moment(Buf *out, const Run *run, uint64_t moment) {
    RunPosition position = run_position(run);
    vec_last(&position) = moment;
    vec_each (count, &position)
        buf_printf(out, "%s%llu", count == position.items ? "" : ".", (unsigned long long)*count);
    vec_free(&position);
}

void write_run_progress(Buf *out, const Run *run) {
    RunPosition position = run_position(run);
    styled(out, STYLE_STRONG, STR(" moment "));
    write_run_moment(out, run, vec_last(&position));
    buf_printf(out, " · %zu ready ·", run_ready_count(run));
    vec_free(&position);
}

void write_run_stack(Buf *out, const Run *run, int width) {
    Buf stack = {0};
    write_call_stack(&stack, run, true);
    if ((int)text_width(buf_str(&stack)) > width) {
        stack.len = 0;
        write_call_stack(&stack, run, false);
    }
    Str shown = buf_str(&stack);
    int excess = (int)text_width(shown) - width;
    if (excess > 0) {
        shown = str_skip(shown, MIN((size_t)excess + 1, shown.len));
        while (shown.len && ((shown.ptr[0] & 0xC0) == 0x80 || (int)text_width(shown) >= width))
            shown = str_skip(shown, 1);
        styled(out, STYLE_PLAIN, STR("…"));
    }
    styled(out, STYLE_PLAIN, shown);
    buf_free(&stack);
}

/* The first elements of a large tensor say less than its shape. */
static void write_glance(Buf *out, const Tensor *token) {
    static const char *const faults[] = {
        [ALL_FINITE] = "", [HAS_INFINITY] = "inf ", [HAS_NAN] = "NaN "};
    if (!token || !tensor_is_dense(token) || token->count <= ELEMENTS_AT_A_GLANCE) {
        token_print(out, token);
        return;
    }
    buf_puts(out, faults[tensor_finiteness(token)]);
    tensor_print_type(out, token);
}

void write_run_value(Buf *out, const Run *run, NodeRef ref) {
    const Node *node = run_node(run, ref);
    NodeState state = run_state(run, node);
    Buf text = {0};
    buf_puts(&text, looks[state].word);
    for (uint32_t i = 0; state == FIRED && i < MAX(node->output_count - 1, 1); i++) {
        buf_puts(&text, i ? " | " : "");
        write_glance(&text, node->outputs[i]);
        if (node->which == EXEC_MERGE)
            break;
    }
    if ((state == FIRED || state == DEAD) && node->last.tag.frame) {
        write_run_tag(out, STYLE_FAINT, node->last.tag);
        buf_char(out, ' ');
    }
    state = shown_state(run, node);
    styled(out, state == FIRED ? STYLE_STRONG : looks[state].style, buf_str(&text));
    buf_free(&text);
}

void write_run_output(Buf *out, const Run *run, Str name, NodeRef node, size_t most) {
    Tensor *value = run_value(run, node);
    buf_printf(out, "%.*s = ", STR_ARG(name));
    if (value && tensor_is_dense(value) && most == SIZE_MAX) {
        buf_puts(out, "dense<");
        tensor_print(out, value, most);
        buf_puts(out, "> : tensor<");
        tensor_print_type(out, value);
        buf_char(out, '>');
    } else if (value) {
        tensor_print(out, value, most);
    } else {
        buf_puts(out, "stuck");
    }
    tensor_release(value);
}
