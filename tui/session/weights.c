#include "tui/session/weights.h"

#include "dialects/runtime/explain.h"
#include "dialects/tf/saved_resources.h"
#include "dialects/tf/variables.h"
#include "tui/session/summary_text.h"

/* The first reading also follows the restore ops through the graph. */
enum { MOST_OPS = 100000 };

static Op *variable_behind(const Inference *inference, const Value *value) {
    const Tensor *tensor = value ? inferred_tensor(inference, value) : NULL;
    Op *op = tensor && tensor->kind == TENSOR_UNKNOWN ? value_op(tensor->about.cause) : NULL;
    return op && is_variable(op_inner(op)) ? op_inner(op) : NULL;
}

Op *variable_of_node(const Inference *inference, NodeRef node) {
    Op *op = op_inner(node.op);
    if (node_is_argument(node))
        return variable_behind(inference, node.value);
    if (is_variable(op))
        return op;
    return op_is(op, "tf.ReadVariableOp") ? variable_behind(inference, op_operand(op, 0)) : NULL;
}

const Tensor *saved_value(const Op *variable, Buf *error) {
    SavedResources *saved = op_module(variable)->saved_resources;
    SavedValues values = {0};
    if (!saved || !saved->prefix)
        fail(error, "no checkpoint was found with this file");
    else if (saved->read(saved, variable, &values, error) && !values.count)
        fail(error, "the checkpoint has no value for this variable");
    return values.count ? values.items[0] : NULL;
}

static bool has_at_most(const Shape *shape, int64_t most) {
    return size_is_known(shape_count(shape)) && shape_count(shape) <= most;
}

static bool saved_value_is_quick(const Inference *inference, const Op *variable) {
    const Tensor *tensor =
        variable->result_count ? inferred_tensor(inference, variable->results) : NULL;
    return tensor && op_module(variable)->op_count <= MOST_OPS &&
           has_at_most(tensor->contents ? &tensor->contents->element : &tensor->shape,
                       SUMMED_UP_AT_ONCE);
}

static void list_numbers(Listing *out, const Tensor *tensor) {
    if (!tensor || tensor->count <= ELEMENTS_AT_A_GLANCE)
        return;
    Summary summary = numbers_summarize(numbers_of_tensor(tensor), NULL);
    list_summary_lines(out, &summary);
}

static void list_saved(Listing *out, const Op *variable) {
    enum { LONGEST_TEXT = 400 };
    Buf text = {0};
    const Tensor *value = saved_value(variable, &text);
    if (value)
        tensor_print(&text, value, ELEMENTS_AT_A_GLANCE);
    styled(&out->draft, value ? STYLE_PLAIN : STYLE_FAINT,
           (Str){text.data, MIN(text.len, LONGEST_TEXT)});
    listing_add(out, STYLE_PLAIN, "%s", text.len > LONGEST_TEXT ? "…" : "");
    list_numbers(out, value);
    buf_free(&text);
}

static void list_variable(Listing *out, const Inference *inference, NodeRef node, Op *variable,
                          bool may_wait) {
    if (variable != op_inner(node.op)) {
        styled_op(&out->draft, STYLE_PLAIN, op_outer(variable));
        listing_end_line(out)->node = node_of_op(op_outer(variable));
    }
    if (may_wait || saved_value_is_quick(inference, variable))
        list_saved(out, variable);
    else
        listing_add(out, STYLE_FAINT, "not read yet; v shows it");
}

void list_weights(Listing *out, const Inference *inference, NodeRef node, bool may_wait) {
    const SavedResources *saved = op_module(node.op)->saved_resources;
    Op *variable = saved && saved->prefix ? variable_of_node(inference, node) : NULL;
    if (variable)
        list_variable(out, inference, node, variable, may_wait);
}
