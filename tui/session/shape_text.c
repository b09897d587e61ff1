#include "tui/session/shape_text.h"

#include "dialects/tf_executor/executor.h"
#include "tui/drawing/canvas.h"

enum { WIDEST_SIZE = 18, MOST_ELEMENTS = 6, WIDEST_ELEMENTS = 44 };

static bool has_name(const Inference *inference, int64_t size) {
    return inference_names_a_size(inference, &SHAPE(size));
}

static void styled_size(Buf *out, Style style, const Inference *inference, int64_t size) {
    Buf text = {0}, whole = {0};
    inference_print_size(&text, inference, size);
    styled(&whole, style, buf_str(&text));
    styled_shortened(out, buf_str(&whole), size_is_known(size) ? (int)text.len : WIDEST_SIZE);
    buf_free(&text);
    buf_free(&whole);
}

/* An x that touched a name would read as one of its letters. */
static void separate(Buf *out, const Inference *inference, const Shape *shape, int axis) {
    bool is_beside_name = has_name(inference, shape_dim(shape, axis - 1)) ||
                          has_name(inference, shape_dim(shape, axis));
    styled(out, STYLE_FAINT, is_beside_name ? STR(" x ") : STR("x"));
}

void styled_shape(Buf *out, const Inference *inference, const Shape *shape) {
    if (shape->rank == UNRANKED)
        styled(out, STYLE_TYPE, STR("*"));
    for (int axis = 0; axis < shape->rank; axis++) {
        if (axis)
            separate(out, inference, shape, axis);
        styled_size(out, STYLE_TYPE, inference, shape->dims[axis]);
    }
}

/* All of a type that comes before its element type. */
static void styled_sizes(Buf *out, const Inference *inference, const Shape *shape) {
    styled_shape(out, inference, shape);
    if (shape->rank)
        separate(out, inference, shape, MAX(shape->rank, 1));
}

static void styled_dtype(Buf *out, Dtype dtype) {
    styled_element_type(out, dtypes[dtype].name);
}

static void styled_contents(Buf *out, const Inference *inference, const Tensor *tensor) {
    const Contents *contents = tensor->contents;
    styled_dtype(out, tensor->dtype);
    styled(out, STYLE_FAINT, STR("<"));
    if (tensor->dtype == DTYPE_VARIANT &&
        (size_is_known(contents->length) || has_name(inference, contents->length))) {
        styled_size(out, STYLE_TYPE, inference, contents->length);
        styled(out, STYLE_FAINT, STR(" of "));
    }
    styled_sizes(out, inference, &contents->element);
    styled_dtype(out, contents->dtype);
    styled(out, STYLE_FAINT, STR(">"));
}

void styled_inferred_type(Buf *out, const Inference *inference, const Value *value) {
    const Type *type = value->type;
    if (type->kind != TYPE_TENSOR || type->rank > MOST_DIMENSIONS) {
        styled_type(out, type);
        return;
    }
    const Tensor *tensor = inferred_tensor(inference, value);
    Shape shape = inferred_shape(inference, value);
    styled_sizes(out, inference, &shape);
    if (tensor && tensor->contents && tensor->contents->dtype &&
        dtypes[tensor->dtype].class == CLASS_OPAQUE)
        styled_contents(out, inference, tensor);
    else
        styled_element_type(out, type->element->text);
}

static void styled_size_list(Buf *out, const Inference *inference, const Tensor *sizes) {
    styled(out, STYLE_PLAIN, str_of(sizes->shape.rank ? "[" : ""));
    for (size_t i = 0; i < sizes->count; i++) {
        buf_puts(out, i ? ", " : "");
        styled_size(out, STYLE_PLAIN, inference, ((const int64_t *)sizes->data)[i]);
    }
    buf_puts(out, sizes->shape.rank ? "]" : "");
}

static bool tells_a_size(const Inference *inference, const Tensor *sizes) {
    for (size_t i = 0; i < sizes->count; i++) {
        int64_t size = ((const int64_t *)sizes->data)[i];
        if (size_is_known(size) || has_name(inference, size))
            return true;
    }
    return false;
}

bool styled_known_elements(Buf *out, const Inference *inference, const Value *value) {
    const Tensor *tensor = inferred_tensor(inference, value);
    if (!tensor || tensor->count > MOST_ELEMENTS)
        return false;
    Buf text = {0}, whole = {0};
    if (tensor_is_dense(tensor)) {
        tensor_print(&text, tensor, MOST_ELEMENTS);
        styled(&whole, STYLE_PLAIN, buf_str(&text));
    } else if (tensor->kind == TENSOR_SIZES && tensor->shape.rank <= 1 &&
               tells_a_size(inference, tensor)) {
        styled_size_list(&whole, inference, tensor);
    }
    bool is_known = whole.len > 0;
    if (is_known)
        styled_shortened(out, buf_str(&whole), WIDEST_ELEMENTS);
    buf_free(&text);
    buf_free(&whole);
    return is_known;
}

void styled_kind_and_type(Buf *out, const Inference *inference, NodeRef node) {
    styled(out, STYLE_KIND,
           node_is_argument(node) ? STR("argument") : op_inner(node.op)->kind->short_name);
    if (node.value && !type_is_control(node.value->type)) {
        buf_puts(out, "  ");
        styled_inferred_type(out, inference, node.value);
    }
}
