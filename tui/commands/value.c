/* Shows all of one tensor. */
#include "dialects/runtime/explain.h"
#include "dialects/tensor/types.h"
#include "ir/dense.h"
#include "tui/commands/handlers.h"
#include "tui/session/summary_text.h"
#include "tui/session/weights.h"

static void list_summary(Listing *out, const Dense *dense) {
    Summary summary = numbers_summarize(
        (Numbers){dense->number, dense->bytes.ptr, dense->stored * dense->width}, NULL);
    if (summary.finite)
        styledf(&out->draft, STYLE_PLAIN, "min %.9g  max %.9g  ", summary.least, summary.most);
    listing_add(out, summary.nans ? STYLE_WARNING : STYLE_PLAIN, "NaN %zu",
                summary.nans * (dense->stored == 1 ? dense->count : 1));
    if (dense->stored > ELEMENTS_AT_A_GLANCE)
        list_summary_lines(out, &summary);
}

/* A line holds part of one innermost row, after the index of its first element. */
static void list_elements(Listing *out, const Dense *dense) {
    enum { PER_LINE = 8 };
    const Type *type = dense->type;
    size_t row = type->rank > 0 ? (size_t)type->dims[type->rank - 1] : 1;
    Buf text = {0};
    for (size_t i = 0; i < dense->stored && !interrupted; text.len = 0) {
        size_t stride = dense->count;
        for (int d = 0; d < type->rank && dense->stored > 1; d++) {
            stride /= (size_t)type->dims[d];
            buf_printf(&text, "%s%zu%s", d ? "," : "[", i / stride % (size_t)type->dims[d],
                       d + 1 == type->rank ? "] " : "");
        }
        styled(&out->draft, STYLE_FAINT,
               dense->stored < dense->count ? STR("all ") : buf_str(&text));
        text.len = 0;
        do {
            buf_char(&text, ' ');
            dense_print_element(&text, dense, i++);
        } while (i < dense->stored && i % row % PER_LINE);
        styled(&out->draft, STYLE_PLAIN, buf_str(&text));
        listing_end_line(out);
    }
    buf_free(&text);
}

static void list_dense(Listing *out, NodeRef node, const Dense *dense) {
    if (node_is_argument(node))
        styled_value(&out->draft, STYLE_STRONG, op_module(node.op), node.value);
    else
        styled_op(&out->draft, STYLE_STRONG, node.op);
    listing_add(out, STYLE_TYPE, "  %s  %zu element%s", dense->type->text.ptr, dense->count,
                plural(dense->count));
    if (dense->number)
        list_summary(out, dense);
    list_elements(out, dense);
}

static void list_tensor(Session *s, NodeRef node, const Tensor *tensor) {
    Module *module = session_module(s);
    Numbers numbers = numbers_of_tensor(tensor);
    Dense dense = {
        .type = shape_to_type(module, &tensor->shape, dtype_to_type(module, (int)tensor->dtype)),
        .number = tensor_is_numeric(tensor) ? numbers.type : NULL,
        .width = dtype_is_complex(tensor->dtype) ? 2 : 1,
        .count = tensor->count,
        .stored = tensor->count,
        .bytes = {tensor->data, tensor->count * dtypes[tensor->dtype].size},
        .strings = {tensor->data, tensor->count}};
    list_dense(&s->results, node, &dense);
}

static bool list_constant(Session *s, NodeRef node, const Attr *attr) {
    if (!attr_is(attr, ATTR_DENSE))
        return fail(&s->error,
                    attr ? "this constant's values are elided, or of a kind that islet cannot read"
                         : "that is not a constant or a variable, and no run has a value for it");
    Dense dense;
    Buf cause = {0};
    bool ok = dense_decode(attr, SIZE_MAX, &dense, &cause) ||
              fail(&s->error, "this constant %s", buf_cstr(&cause));
    if (ok)
        list_dense(&s->results, node, &dense);
    dense_free(&dense);
    buf_free(&cause);
    return ok;
}

static bool list_saved(Session *s, NodeRef node, const Op *variable) {
    const Tensor *saved = saved_value(variable, &s->error);
    if (saved)
        list_tensor(s, node, saved);
    return saved != NULL;
}

bool cmd_value(Session *s, Args args) {
    NodeRef node;
    if (!session_find_node(s, args.count ? args.words[0] : STR("."), &node))
        return false;
    const Attr *attr = op_attr(op_inner(node.op), "value");
    Tensor *tensor = session_run(s) && !attr ? run_value(session_run(s), node) : NULL;
    bool has_run = tensor && tensor_is_dense(tensor);
    if (has_run)
        list_tensor(s, node, tensor);
    tensor_release(tensor);
    const Op *variable = has_run || attr ? NULL : variable_of_node(session_shapes(s), node);
    return has_run || (variable ? list_saved(s, node, variable) : list_constant(s, node, attr));
}
