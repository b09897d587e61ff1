/* The numbers at a node: of a constant, a checkpoint or a run. */
#include "dialects/runtime/explain.h"
#include "tui/session/summary_text.h"
#include "tui/session/weights.h"
#include "tui/tree/detail_parts.h"

/* No key waits for `show`, which asks for all edges. */
void describe_weights(Detail *detail, NodeRef node) {
    Listing weights = {0};
    const Inference *inference = &detail->session->inference;
    detail->heading = "saved";
    list_weights(&weights, inference, node, detail->most_edges == SIZE_MAX);
    vec_each (line, &weights.lines) {
        buf_add(detail_line(detail), line->text);
        detail_end(detail, line->node);
    }
    listing_free(&weights);
}

void describe_run(Detail *detail, Op *op) {
    const Run *run = session_run(detail->session);
    const Node *node = run ? run_node(run, node_of_op(op)) : NULL;
    if (!node)
        return;
    Buf sentence = {0};
    explain_state(&sentence, run, node);
    styled(detail_section(detail, "now"), STYLE_PLAIN, buf_str(&sentence));
    detail_end(detail, (NodeRef){0});
    styledf(detail_section(detail, "fired"), STYLE_PLAIN, "%llu live, %llu dead",
            (unsigned long long)node->live_count, (unsigned long long)node->dead_count);
    detail_end(detail, (NodeRef){0});
    buf_free(&sentence);
}

/* Small ones are shown whole elsewhere, and `value` sums up those that would hold up the cursor. */
static bool is_worth_summary(int64_t count) {
    enum { MOST_SUMMED_UP = 1 << 23 };
    return count > ELEMENTS_AT_A_GLANCE && count <= MOST_SUMMED_UP;
}

static bool may_wait(const Detail *detail) {
    return detail->pace || detail->most_edges == SIZE_MAX;
}

static void put_off(Detail *detail) {
    detail->put_off_at = detail->out->lines.count;
    styled(detail_line(detail), STYLE_FAINT, STR("summing up…"));
    detail_end(detail, (NodeRef){0});
}

static void describe_numbers(Detail *detail, const Tensor *tensor) {
    if (!tensor || !tensor_is_numeric(tensor) || !is_worth_summary((int64_t)tensor->count))
        return;
    bool begins = tensor->count <= SUMMED_UP_AT_ONCE || may_wait(detail);
    Summary summary =
        begins ? numbers_summarize(numbers_of_tensor(tensor), detail->pace) : (Summary){0};
    if (!begins || pace_is_stopped(detail->pace)) {
        put_off(detail);
        return;
    }
    Buf type = {0}, lines[SUMMARY_LINES] = {0};
    tensor_print_type(&type, tensor);
    detail_cut(detail_line(detail), STYLE_TYPE, &type);
    detail_end(detail, (NodeRef){0});
    write_summary(lines, &summary);
    for (size_t i = 0; i < SUMMARY_LINES; buf_free(&lines[i++])) {
        if (lines[i].len) {
            buf_add(detail_line(detail), buf_str(&lines[i]));
            detail_end(detail, (NodeRef){0});
        }
    }
}

static void describe_constant(Detail *detail, const Attr *value) {
    enum { PARSED_AT_ONCE = 1 << 14 };
    int64_t count = attr_is(value, ATTR_DENSE) ? type_element_count(value->type) : 0;
    if (!is_worth_summary(count))
        return;
    if (count > (value->is_raw ? SUMMED_UP_AT_ONCE : PARSED_AT_ONCE) && !may_wait(detail)) {
        put_off(detail);
        return;
    }
    Tensor *tensor = tensor_from_attr(value);
    describe_numbers(detail, tensor);
    tensor_release(tensor);
}

/* Of a run, or else of a constant. */
void describe_values(Detail *detail, NodeRef node) {
    enum { MOST_RESULTS = 4 };
    const Run *run = session_run(detail->session);
    detail->heading = "values";
    bool is_argument = node_is_argument(node);
    const Op *inner = op_inner(node.op);
    const Attr *constant =
        !is_argument && op_has(inner, TRAIT_CONSTANT) ? op_attr(inner, "value") : NULL;
    for (uint32_t i = 0; i < (is_argument ? 1 : MIN(node.op->result_count, MOST_RESULTS)); i++) {
        NodeRef result = is_argument ? node : (NodeRef){node.op, &node.op->results[i]};
        Tensor *tensor = run ? run_value(run, result) : NULL;
        if (!tensor && !i)
            describe_constant(detail, constant);
        describe_numbers(detail, tensor);
        tensor_release(tensor);
    }
}

/* Slices. */

enum { BEGIN, END, STRIDE, SLICE_PARTS };

static bool has_mask_bit(const Op *op, const char *mask, size_t index) {
    return (uint64_t)attr_to_int(op_attr(op, mask), 0) >> index & 1;
}

static void write_slice_entry(Buf *out, const Op *op, const Tensor *const *parts, size_t index) {
    if (has_mask_bit(op, "ellipsis_mask", index)) {
        buf_puts(out, "...");
    } else if (has_mask_bit(op, "new_axis_mask", index)) {
        buf_puts(out, "None");
    } else if (has_mask_bit(op, "shrink_axis_mask", index)) {
        buf_int(out, tensor_integer(parts[BEGIN], index));
    } else {
        if (!has_mask_bit(op, "begin_mask", index))
            buf_int(out, tensor_integer(parts[BEGIN], index));
        buf_char(out, ':');
        if (!has_mask_bit(op, "end_mask", index))
            buf_int(out, tensor_integer(parts[END], index));
        if (tensor_integer(parts[STRIDE], index) != 1)
            buf_printf(out, ":%lld", (long long)tensor_integer(parts[STRIDE], index));
    }
}

void describe_slice(Detail *detail, const Op *op) {
    enum { MOST_ENTRIES = 32 };
    const Tensor *parts[SLICE_PARTS];
    if (!op_is(op, "tf.StridedSlice") || op->operand_count != 1 + SLICE_PARTS)
        return;
    for (uint32_t i = 0; i < SLICE_PARTS; i++) {
        parts[i] = inferred_tensor(&detail->session->inference, op_operand(op, 1 + i));
        if (!parts[i] || !tensor_is_dense(parts[i]) || !dtype_is_integer(parts[i]->dtype) ||
            parts[i]->count != parts[BEGIN]->count || parts[i]->count > MOST_ENTRIES)
            return;
    }
    Buf *line = detail_section(detail, "means");
    styled(line, STYLE_PLAIN, STR("input["));
    for (size_t i = 0; i < parts[BEGIN]->count; i++) {
        buf_puts(line, i ? ", " : "");
        write_slice_entry(line, op, parts, i);
    }
    buf_char(line, ']');
    detail_end(detail, (NodeRef){0});
}
