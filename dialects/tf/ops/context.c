/* What rules and kernels call. */
#include "dialects/tf/ops/context.h"

bool ctx_fail(OpContext *ctx, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&ctx->complaint->text, format, arguments);
    va_end(arguments);
    return false;
}

bool ctx_reject(OpContext *ctx, const char *format, ...) {
    enum { MOST_LISTED = 8 };
    Buf *text = &ctx->complaint->text;
    buf_puts(text, "cannot take (");
    for (uint32_t i = 0; i < MIN(ctx->in_count, MOST_LISTED); i++) {
        buf_puts(text, i ? ", " : "");
        tensor_print_type(text, ctx->given[i]);
    }
    buf_puts(text, ctx->in_count > MOST_LISTED ? ", …): " : "): ");
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(text, format, arguments);
    va_end(arguments);
    return false;
}

/* Attributes. */

/* A memo knows a name by its address. */
static const Attr *find_attr(const OpContext *ctx, const char *name,
                             const Attr *(*look_up)(const Op *op, const char *name)) {
    for (size_t i = 0; ctx->memo && i < MEMO_ATTRS; i++) {
        if (!ctx->memo->attrs[i].name) {
            ctx->memo->attrs[i].name = name;
            ctx->memo->attrs[i].value = look_up(ctx->op, name);
        }
        if (ctx->memo->attrs[i].name == name)
            return ctx->memo->attrs[i].value;
    }
    return look_up(ctx->op, name);
}

int64_t ctx_int(const OpContext *ctx, const char *name) {
    return attr_to_int(find_attr(ctx, name, tf_attr), 0);
}

double ctx_float(const OpContext *ctx, const char *name) {
    return attr_to_double(find_attr(ctx, name, tf_attr), 0);
}

bool ctx_bool(const OpContext *ctx, const char *name) {
    return attr_is_true(find_attr(ctx, name, tf_attr));
}

Str ctx_string(const OpContext *ctx, const char *name) {
    return attr_to_str(find_attr(ctx, name, tf_attr));
}

Integers ctx_ints(const OpContext *ctx, const char *name) {
    return attr_integers(find_attr(ctx, name, tf_attr));
}

/* MLIR leaves out an attribute that the types imply. */
static const Attr *stated_or_derived(const Op *op, const char *name) {
    const TfAttr *known = op_attr(op, name) ? NULL : tf_attr_named(tf_signature(op), str_of(name));
    const Attr *derived = known ? tf_derive_attr(op, tf_signature(op), known) : NULL;
    return derived ? derived : tf_attr(op, name);
}

Dtype ctx_dtype(const OpContext *ctx, const char *name) {
    const Attr *attr = find_attr(ctx, name, stated_or_derived);
    return attr_is(attr, ATTR_TYPE) ? dtype_of(attr->type) : DTYPE_NONE;
}

Shape ctx_shape_attr(const OpContext *ctx, const char *name) {
    return shape_of_attr(find_attr(ctx, name, stated_or_derived));
}

Shape shape_of_attr(const Attr *attr) {
    return attr_is_shape(attr) && attr->integers.items
               ? shape_of_dims((int64_t)attr->integers.count, attr->integers.items)
               : SHAPE_UNRANKED;
}

/* Inputs. */

/* As the signature calls it, where that is evident. */
static const char *input_name(const OpContext *ctx, uint32_t input) {
    const TfOp *signature = tf_signature(ctx->op);
    for (size_t i = 0; signature && i < signature->inputs.count; i++) {
        const TfArg *arg = &signature->inputs.items[i];
        uint32_t size = tf_arg_size(tf_operands(ctx->op, signature), arg);
        if (input < size)
            return arg->name;
        input -= size;
    }
    return "input";
}

bool ctx_need_rank(OpContext *ctx, uint32_t input, int least, int most) {
    int rank = ctx_shape(ctx, input)->rank;
    if (rank == UNRANKED || (rank >= least && rank <= most))
        return true;
    return ctx_reject(ctx, "its %s must have %s%d dimension%s", input_name(ctx, input),
                      least == most  ? ""
                      : rank < least ? "at least "
                                     : "at most ",
                      rank < least ? least : most, plural((size_t)(rank < least ? least : most)));
}

bool ctx_shape_of_rank(OpContext *ctx, uint32_t input, int rank, Shape *shape) {
    *shape = ctx_shape(ctx, input)->rank == rank ? *ctx_shape(ctx, input) : shape_of_rank(rank);
    return ctx_need_rank(ctx, input, rank, rank);
}

int64_t ctx_size(const OpContext *ctx, uint32_t input, size_t index) {
    const Tensor *tensor = ctx->in[input];
    if (index >= tensor->count || !dtype_is_integer(tensor->dtype))
        return SIZE_UNKNOWN;
    return tensor->kind == TENSOR_SIZES ? ((const int64_t *)tensor->data)[index]
                                        : MAX(tensor_integer(tensor, index), SIZE_UNKNOWN + 1);
}

bool ctx_count(OpContext *ctx, uint32_t input, int64_t *count) {
    *count = ctx_size(ctx, input, 0);
    if (size_is_known(*count) && *count < 0)
        return ctx_reject(ctx, "its %s is negative", input_name(ctx, input));
    return ctx_need_rank(ctx, input, 0, 0);
}

Shape ctx_sizes(const OpContext *ctx, uint32_t input) {
    Shape sizes = shape_of_rank(shape_count(ctx_shape(ctx, input)));
    for (int i = 0; i < sizes.rank; i++)
        sizes.dims[i] = ctx_size(ctx, input, (size_t)i);
    return sizes;
}

bool ctx_sizes_as_shape(OpContext *ctx, uint32_t input, Shape *shape) {
    *shape = ctx_sizes(ctx, input);
    for (int i = 0; i < shape->rank; i++)
        if (size_is_known(shape->dims[i]) && shape->dims[i] < 0)
            return ctx_reject(ctx, "its %s has the negative size %lld", input_name(ctx, input),
                              (long long)shape->dims[i]);
    /* Some kernels take a scalar, but TensorFlow loads no graph that is known to give them one. */
    return ctx_need_rank(ctx, input, ctx->infers, 1);
}

/* Checks. */

bool ctx_axis(OpContext *ctx, int64_t given, int rank, int *axis) {
    *axis = -1;
    if (!size_is_known(given) || rank == UNRANKED)
        return true;
    if (given < -rank || given >= rank)
        return ctx_reject(ctx, "there is no axis %lld among %d", (long long)given, rank);
    *axis = (int)(given < 0 ? given + rank : given);
    return true;
}

static bool clash(OpContext *ctx, int64_t a, int64_t b, const char *what, const char *verb) {
    *ctx->complaint = (Complaint){ctx->complaint->text, true, {a, b}};
    return ctx_reject(ctx, "%s %s, %lld and %lld", what, verb, (long long)a, (long long)b);
}

bool ctx_merge_size(OpContext *ctx, int64_t *size, int64_t other, const char *what) {
    return size_merge(size, other) || clash(ctx, *size, other, what, "differ");
}

bool ctx_merge_shape(OpContext *ctx, Shape *shape, const Shape *other, const char *what) {
    if (shape_merge(shape, other))
        return true;
    for (int i = 0; shape->rank == other->rank && i < shape->rank; i++)
        if (size_differs(shape->dims[i], other->dims[i]))
            return clash(ctx, shape->dims[i], other->dims[i], what, "differ in a size");
    return ctx_reject(ctx, "%s differ in rank, %d and %d", what, shape->rank, other->rank);
}

bool ctx_broadcast(OpContext *ctx, Shape *shape, const Shape *other) {
    if (shape_broadcast(shape, other))
        return true;
    int axis = -1;
    while (size_broadcast(&(int64_t){shape_dim(shape, axis)}, shape_dim(other, axis)))
        axis--;
    return clash(ctx, shape_dim(shape, axis), shape_dim(other, axis), "two sizes",
                 "do not broadcast");
}

/* A rule's results. */

bool ctx_give_shape(OpContext *ctx, uint32_t result, Shape shape) {
    ctx->shapes[result] = shape;
    return true;
}

bool ctx_give_sizes(OpContext *ctx, uint32_t result, Shape shape, const int64_t *sizes) {
    if (ctx->infers)
        tensor_store(&ctx->out[result], tensor_of_sizes(ctx->dtypes[result], &shape, sizes));
    return ctx_give_shape(ctx, result, shape);
}

bool ctx_give_contents(OpContext *ctx, uint32_t result, Shape shape, const Contents *contents) {
    if (ctx->infers && contents) {
        tensor_store(&ctx->out[result], tensor_abstract(ctx->dtypes[result], &shape));
        tensor_set_contents(ctx->out[result], &(Contents){contents->dtype, contents->element,
                                                          contents->length, contents->is_unwritten,
                                                          .fixed_axes = contents->fixed_axes});
    }
    return ctx_give_shape(ctx, result, shape);
}

bool rule_like_input(OpContext *ctx) {
    for (uint32_t i = 0; i < ctx->op->result_count; i++)
        ctx->shapes[i] = *ctx_shape(ctx, 0);
    return true;
}

bool rule_broadcast(OpContext *ctx) {
    ctx->shapes[0] = *ctx_shape(ctx, 0);
    for (uint32_t i = 1; i < ctx->in_count; i++)
        if (!ctx_broadcast(ctx, ctx->shapes, ctx_shape(ctx, i)))
            return false;
    return true;
}

bool rule_scalar(OpContext *ctx) {
    for (uint32_t i = 0; i < ctx->op->result_count; i++)
        ctx->shapes[i].rank = 0;
    return true;
}

/* A kernel's results. */

bool ctx_give(OpContext *ctx, uint32_t result, Tensor *owned) {
    tensor_store(&ctx->out[result], owned);
    return owned || ctx_fail(ctx, "would make a tensor of more than %lld elements or %d dimensions",
                             (long long)LARGEST_TENSOR, MOST_DIMENSIONS);
}

Tensor *ctx_output_shaped(OpContext *ctx, uint32_t result, const Shape *shape) {
    /* Failing without a complaint leaves the results unknown. */
    if (ctx->most_elements && (uint64_t)shape_count(shape) > (uint64_t)ctx->most_elements)
        return NULL;
    Dtype dtype = ctx->dtypes[result];
    ctx_give(ctx, result,
             tensor_allocate(ctx->pool,
                             ctx->row->flags & TFOP_WIDENS ? dtype_widened(dtype) : dtype, shape));
    return ctx->out[result];
}

Tensor *ctx_output(OpContext *ctx, uint32_t result) {
    return ctx_output_shaped(ctx, result, &ctx->shapes[result]);
}

Tensor *ctx_output_zeros(OpContext *ctx, uint32_t result) {
    Tensor *tensor = ctx_output(ctx, result);
    if (tensor)
        memset(tensor->data, 0, tensor->count * dtypes[tensor->dtype].size);
    return tensor;
}

Tensor *ctx_output_in_place(OpContext *ctx) {
    for (uint32_t i = 0; ctx->may_overwrite && i < ctx->in_count; i++) {
        Tensor *input = ctx->in[i];
        if (input->owned && input->references == 1 && input->dtype == ctx->dtypes[0] &&
            shape_equal(&input->shape, ctx->shapes))
            return ctx->out[0] = tensor_share(input);
    }
    return ctx_output(ctx, 0);
}

Shape listed_shape(const Op *op, const char *name, uint32_t index) {
    const Attr *list = op ? op_attr(op, name) : NULL;
    return attr_is(list, ATTR_ARRAY) && index < list->count
               ? shape_of_attr(list->entries[index].value)
               : SHAPE_UNRANKED;
}
