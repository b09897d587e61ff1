/* Einsum as sums, transposes and one batch of matrix products. */
#include "dialects/tf/ops/einsum.h"
#include "rewrite/graph/emit_axes.h"
#include "rewrite/passes/adapt/adapt.h"

typedef struct Term {
    Value *value;
    Shape labels;
} Term;

static bool has_label(const Shape *labels, int64_t label) {
    return shape_find(labels, label) < labels->rank;
}

static bool has_distinct_labels(const Shape *labels) {
    for (int axis = 0; axis < labels->rank; axis++)
        if (shape_find(labels, labels->dims[axis]) != axis)
            return false;
    return labels->rank != UNRANKED;
}

static bool read_labels(Emitter *e, Shape *labels) {
    Tensor *in[2] = {0};
    for (uint32_t i = 0; i < 2; i++) {
        Shape shape = emit_shape(e, emit_input(e, i));
        in[i] = tensor_abstract(emit_dtype(emit_input(e, i)), &shape);
    }
    Complaint complaint = {0};
    OpContext ctx = {e->op, NULL, in, e->op->operand_count, .complaint = &complaint, .given = in};
    bool ok = e->op->operand_count <= 2 && einsum_read_labels(&ctx, labels);
    for (size_t i = 0; ok && i < 3; i++)
        ok = has_distinct_labels(&labels[i]);
    buf_free(&complaint.text);
    tensor_release(in[0]);
    tensor_release(in[1]);
    return ok;
}

static Term sum_own_labels(Emitter *e, Term term, const Shape *other, const Shape *result) {
    for (int axis = term.labels.rank - 1; axis >= 0; axis--)
        if (!has_label(other, term.labels.dims[axis]) &&
            !has_label(result, term.labels.dims[axis])) {
            term.value = emit_reduce(e, "Sum", term.value, axis);
            shape_remove(&term.labels, axis);
        }
    return term;
}

/* Those of the labels that are, or are not, in another list. */
static Shape filtered(const Shape *labels, const Shape *other, bool is_in_other) {
    Shape kept = {0};
    for (int axis = 0; axis < labels->rank; axis++)
        if (has_label(other, labels->dims[axis]) == is_in_other)
            shape_append(&kept, labels->dims[axis]);
    return kept;
}

static Shape joined(Shape a, Shape b, Shape c) {
    shape_extend(&a, &b, 0, b.rank);
    shape_extend(&a, &c, 0, c.rank);
    return a;
}

static Shape sizes_of(Emitter *e, const Term *term, Shape labels) {
    Shape shape = emit_shape(e, term->value);
    for (int axis = 0; axis < labels.rank; axis++)
        labels.dims[axis] = shape_dim(&shape, shape_find(&term->labels, labels.dims[axis]));
    return labels;
}

static Value *arranged(Emitter *e, const Term *term, Shape labels) {
    for (int axis = 0; axis < labels.rank; axis++)
        labels.dims[axis] = shape_find(&term->labels, labels.dims[axis]);
    return emit_transpose(e, term->value, labels);
}

static int64_t count_along(Emitter *e, const Term *term, Shape labels) {
    Shape sizes = sizes_of(e, term, labels);
    return shape_count(&sizes);
}

/* The batch keeps its axes only if they may have to broadcast. */
static Value *as_matrices(Emitter *e, const Term *term, const Term *other, Shape batch, Shape rows,
                          Shape columns) {
    Shape own = sizes_of(e, term, batch), others = sizes_of(e, other, batch);
    if (own.rank > 1 && shape_equal(&own, &others) && shape_find(&own, SIZE_UNKNOWN) == own.rank)
        own = SHAPE(shape_count(&own));
    return emit_reshape(
        e, arranged(e, term, joined(batch, rows, columns)),
        joined(own, SHAPE(count_along(e, term, rows)), SHAPE(count_along(e, term, columns))));
}

static Term contract(Emitter *e, const Term *left, const Term *right, const Term *result) {
    Shape shared = filtered(&left->labels, &right->labels, true);
    Shape batch = filtered(&shared, &result->labels, true),
          inner = filtered(&shared, &result->labels, false);
    Shape rows = filtered(&left->labels, &shared, false),
          columns = filtered(&right->labels, &shared, false);
    Value *matrices = as_matrices(e, left, right, batch, rows, inner);
    Value *product =
        EMIT(e, "BatchMatMulV2", matrices, as_matrices(e, right, left, batch, inner, columns));
    Shape labels = joined(batch, rows, columns);
    return (Term){emit_reshape(e, product, sizes_of(e, result, labels)), labels};
}

static bool expand_einsum(Emitter *e, const Replacement *self) {
    Shape labels[3];
    if (!read_labels(e, labels))
        return false;
    Term result = {e->node->results, labels[2]};
    Term term = sum_own_labels(e, (Term){emit_input(e, 0), labels[0]}, &labels[1], &result.labels);
    if (emit_input(e, 1)) {
        Term right =
            sum_own_labels(e, (Term){emit_input(e, 1), labels[1]}, &labels[0], &result.labels);
        term = contract(e, &term, &right, &result);
    }
    return emit_last_result(e, arranged(e, &term, result.labels));
}

const Replacement einsum_replacements[] = {
    {"Einsum",
     {"Einsum as products", "With its labels in order, it is a batch of matrix products."},
     expand_einsum},
    {0},
};
