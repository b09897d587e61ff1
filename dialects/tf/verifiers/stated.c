#include "dialects/tf/verifiers/stated.h"

#include "dialects/tf/ops/context.h"

/* Many ops may share a constant, and each decodes it anew. */
enum { MOST_CONSTANT_ELEMENTS = 4096 };

/* So that no sum of two overflows, and none reads as an unknown size. */
#define LARGEST_VALUE (INT64_C(1) << 60)

/* The dense attribute that an operand comes straight from, or NULL. */
static const Attr *constant_value(const Op *op, uint32_t operand) {
    const Op *definer = value_op(op_operand(op, operand));
    const Attr *value = op_has(definer, TRAIT_CONSTANT) ? op_attr(definer, "value") : NULL;
    if (!value || value->kind != ATTR_DENSE)
        return NULL;
    return value->type && type_is_shaped(value->type) ? value : NULL;
}

/* A Const may state a shape to which its value only broadcasts. Verifiers differ on which counts.
 */
static bool is_in_doubt(const Op *op, uint32_t operand) {
    const Attr *value = constant_value(op, operand);
    const Type *type = op->operands[operand].type;
    return value && type_is_shaped(type) && !shapes_compatible(value->type, type);
}

Shape stated_operand(const Op *op, uint32_t index) {
    bool is_known = index < op->operand_count && !is_in_doubt(op, index);
    return is_known ? shape_of_type(op->operands[index].type) : SHAPE_UNRANKED;
}

Shape constant_or_stated(const Op *op, uint32_t operand) {
    const Attr *value = constant_value(op, operand);
    return value ? shape_of_type(value->type) : stated_operand(op, operand);
}

Shape stated_result(const Op *op, uint32_t index) {
    return index < op->result_count ? shape_of_type(op->results[index].type) : SHAPE_UNRANKED;
}

Tensor *stated_constant(const Op *op, uint32_t operand) {
    const Attr *value = constant_value(op, operand);
    bool suits = value && dtype_is_integer(dtype_of(value->type)) &&
                 type_element_count(value->type) <= MOST_CONSTANT_ELEMENTS;
    return suits ? tensor_from_attr(value) : NULL;
}

static int64_t clamped(int64_t value) {
    return MAX(MIN(value, LARGEST_VALUE), -LARGEST_VALUE);
}

Shape stated_integers(const Op *op, uint32_t operand) {
    Tensor *constant = stated_constant(op, operand);
    Shape list = shape_of_rank(constant ? (int64_t)constant->count : UNRANKED);
    for (int i = 0; i < list.rank; i++)
        list.dims[i] = clamped(tensor_integer(constant, (size_t)i));
    tensor_release(constant);
    return list;
}

int64_t stated_integer(const Op *op, uint32_t operand) {
    Shape list = stated_integers(op, operand);
    return list.rank == 1 ? list.dims[0] : SIZE_UNKNOWN;
}

int64_t stated_int(const Op *op, const char *name) {
    const Attr *attr = tf_attr(op, name);
    return attr_is(attr, ATTR_INTEGER) ? clamped(attr_to_int(attr, 0)) : SIZE_UNKNOWN;
}

Integers stated_ints(const Op *op, const char *name) {
    return attr_integers(tf_attr(op, name));
}

/* Ranks. */

static const char *argument_name(TfSide side, uint32_t index) {
    vec_each (arg, side.args) {
        if (index < tf_arg_size(side, arg))
            return arg->name;
        index -= tf_arg_size(side, arg);
    }
    return side.is_results ? "result" : "operand";
}

static const char *operand_name(const Op *op, uint32_t index) {
    return argument_name(tf_operands(op, tf_signature(op)), index);
}

static void describe_ranks(Buf *out, unsigned refused) {
    unsigned allowed = ~refused & ((2U << HIGHEST_RANK) - 1);
    for (int rank = 0; allowed >> rank; rank++) {
        bool is_open = !(refused >> rank & ((2U << (HIGHEST_RANK - rank)) - 1));
        if (allowed >> rank & 1)
            buf_printf(out, "%s%d%s", out->len ? " or " : "", rank, is_open ? " or more" : "");
        if (is_open)
            return;
    }
}

bool need_rank_outside(Diagnostics *d, TfSide side, uint32_t index, unsigned refused) {
    const Type *type = index < side.count ? tf_side_type(side, index) : NULL;
    if (!type || !type_is_shaped(type) || type->rank == UNRANKED ||
        !(refused >> MIN(type->rank, HIGHEST_RANK) & 1) ||
        (!side.is_results && is_in_doubt(side.op, index)))
        return true;
    Buf ranks = {0};
    describe_ranks(&ranks, refused);
    if (side.is_results)
        report(d, (Op *)side.op, "must give a tensor of rank %s as its %s, not %s",
               buf_cstr(&ranks), argument_name(side, index), type->text.ptr);
    else
        report_use(d, &side.op->operands[index],
                   "needs a tensor of rank %s as its %s, but %s is %s", buf_cstr(&ranks),
                   argument_name(side, index), label_of_use(d, &side.op->operands[index]),
                   type->text.ptr);
    buf_free(&ranks);
    return false;
}

bool need_rank(Diagnostics *d, Op *op, uint32_t operand, int rank) {
    return need_rank_outside(d, tf_operands(op, tf_signature(op)), operand, ~(1U << rank));
}

bool need_least_rank(Diagnostics *d, Op *op, uint32_t operand, int least) {
    return need_rank_outside(d, tf_operands(op, tf_signature(op)), operand,
                             (1U << MIN(least, HIGHEST_RANK)) - 1);
}

/* Numbers. */

bool need_size(Diagnostics *d, Op *op, const char *what, int64_t size, int64_t wanted) {
    return !size_differs(size, wanted) ||
           refuse(d, op, "needs %s to be %lld, not %lld", what, (long long)wanted, (long long)size);
}

bool need_between(Diagnostics *d, Op *op, const char *what, int64_t value, int64_t least,
                  int64_t most) {
    return !size_is_known(value) || !size_is_known(most) || (value >= least && value <= most) ||
           refuse(d, op, "needs %s to be from %lld to %lld, not %lld", what, (long long)least,
                  (long long)most, (long long)value);
}

bool need_at_least(Diagnostics *d, Op *op, const char *what, int64_t value, int64_t least) {
    return !size_is_known(value) || value >= least ||
           refuse(d, op, "needs %s to be at least %lld, not %lld", what, (long long)least,
                  (long long)value);
}

bool need_multiple(Diagnostics *d, Op *op, const char *what, int64_t size, int64_t divisor) {
    return !size_is_known(size) || divisor <= 0 || size % divisor == 0 ||
           refuse(d, op, "needs %s to be a multiple of %lld, not %lld", what, (long long)divisor,
                  (long long)size);
}

bool need_axis(Diagnostics *d, Op *op, const char *what, int64_t axis, int rank) {
    if (rank == 0 && size_is_known(axis))
        return refuse(d, op, "has %lld as %s, but a scalar has no axes", (long long)axis, what);
    return rank == UNRANKED || need_between(d, op, what, axis, -rank, rank - 1);
}

/* Lists. */

bool need_length(Diagnostics *d, Op *op, const char *name, size_t length) {
    const Attr *list = tf_attr(op, name);
    return !attr_is(list, ATTR_ARRAY) || list->count == length ||
           refuse(d, op, "needs a list of %zu for its attribute %s, not of %u", length, name,
                  list->count);
}

bool need_list(Diagnostics *d, Op *op, const char *name, size_t length, int64_t least) {
    Integers list = stated_ints(op, name);
    vec_each (number, &list)
        if (*number < least)
            return refuse(d, op, "has %lld in its attribute %s, where the least is %lld",
                          (long long)*number, name, (long long)least);
    return need_length(d, op, name, length);
}

/* Shapes. */

static const char *shape_text(Diagnostics *d, const Shape *shape) {
    Buf text = {0};
    shape_print(&text, shape);
    const char *kept = arena_str(&d->arena, buf_str(&text)).ptr;
    buf_free(&text);
    return kept;
}

bool need_like(Diagnostics *d, Op *op, uint32_t operand, Shape *shape) {
    Shape stated = stated_operand(op, operand);
    if (shape_merge(shape, &stated))
        return true;
    const Use *use = &op->operands[operand];
    report_use(d, use, "needs the shape %s for its %s, but %s is %s", shape_text(d, shape),
               operand_name(op, operand), label_of_use(d, use), use->type->text.ptr);
    return false;
}

bool need_prefix(Diagnostics *d, Op *op, uint32_t operand, uint32_t prefix) {
    Shape whole = stated_operand(op, operand), wanted = stated_operand(op, prefix);
    if (whole.rank == UNRANKED || wanted.rank == UNRANKED)
        return true;
    whole.rank = MIN(whole.rank, wanted.rank);
    return shape_merge(&whole, &wanted) ||
           refuse(d, op, "needs the shape of its %s, %s, to start with that of its %s, %s",
                  operand_name(op, operand), op->operands[operand].type->text.ptr,
                  operand_name(op, prefix), op->operands[prefix].type->text.ptr);
}

bool need_result(Diagnostics *d, Op *op, uint32_t result, Shape wanted) {
    Shape stated = stated_result(op, result);
    return shape_merge(&stated, &wanted) ||
           refuse(d, op, "gives %s, but its operands call for the shape %s",
                  op->results[result].type->text.ptr, shape_text(d, &wanted));
}

static Tensor *as_stated(const Op *op, uint32_t operand) {
    Shape shape = stated_operand(op, operand);
    Tensor *constant = stated_constant(op, operand);
    return constant ? constant : tensor_abstract(dtype_of(op->operands[operand].type), &shape);
}

bool need_inferred_result(Diagnostics *d, Op *op, bool strict) {
    if (stated_result(op, 0).rank == UNRANKED && !strict)
        return true;
    TensorList tensors = {0};
    for (uint32_t i = 0; i < op->operand_count; i++)
        vec_push(&tensors, as_stated(op, i));
    Complaint complaint = {0};
    OpContext ctx = ctx_on_list(op, &tensors, &complaint);
    bool fits = op_infer(&ctx) ? need_result(d, op, 0, ctx.out[0]->shape)
                               : !strict || refuse(d, op, "%s", buf_cstr(&complaint.text));
    buf_free(&complaint.text);
    tensor_list_free(&tensors);
    return fits;
}
