/* Einsum, as a batch of matrix products between rearranged operands. */
#include "dialects/tf/ops/einsum.h"

#include "dialects/tf/ops/numerics.h"
#include "dialects/tf/verifiers/verifiers.h"

/* A label is a character, or for an axis under the ellipsis, this plus its place from the right. */
enum { ELLIPSIS = 256, LABEL_COUNT = ELLIPSIS + MOST_DIMENSIONS };
enum { LEFT, RIGHT, RESULT, TERM_COUNT };

typedef struct Term {
    Str before, after; /* the labels around its ellipsis */
    bool has_ellipsis;
    Shape labels; /* one for each axis; unranked if their number is not known */
} Term;

typedef struct Equation {
    Term terms[TERM_COUNT];
    int64_t sizes[LABEL_COUNT];
    unsigned users[LABEL_COUNT]; /* a bit for each term that has the label */
    Shape broadcast;             /* of what the operands' ellipses stand for */
} Equation;

/* Shapes. */

static Term read_term(Str text) {
    const char *dots = str_find(text, STR("..."));
    return dots ? (Term){str_between(text.ptr, dots), str_between(dots + 3, str_end(text)), true}
                : (Term){text};
}

static bool parse_equation(OpContext *ctx, Equation *equation) {
    Str text = ctx_string(ctx, "equation");
    const char *arrow = str_find(text, STR("->"));
    Str operands = arrow ? str_between(text.ptr, arrow) : STR("");
    if (!arrow || ctx->in_count != (str_find(operands, STR(",")) ? 2 : 1))
        return ctx_reject(ctx, "its equation needs a term for each input, an arrow and a result");
    equation->terms[LEFT] = read_term(str_cut(&operands, ','));
    equation->terms[RIGHT] = read_term(operands);
    equation->terms[RESULT] = read_term(str_between(arrow + 2, str_end(text)));
    return true;
}

static void list_labels(Term *term, int covered) {
    term->labels.rank = covered == UNRANKED ? UNRANKED : 0;
    for (size_t i = 0; i < term->before.len; i++)
        shape_append(&term->labels, (unsigned char)term->before.ptr[i]);
    for (int place = covered - 1; place >= 0; place--)
        shape_append(&term->labels, ELLIPSIS + place);
    for (size_t i = 0; i < term->after.len; i++)
        shape_append(&term->labels, (unsigned char)term->after.ptr[i]);
}

static void note_users(Equation *equation, Str labels, unsigned term) {
    for (size_t i = 0; i < labels.len; i++)
        equation->users[(unsigned char)labels.ptr[i]] |= 1U << term;
}

static bool bind_operand(OpContext *ctx, Equation *equation, uint32_t input) {
    Term *term = &equation->terms[input];
    const Shape *shape = ctx_shape(ctx, input);
    int named = (int)MIN(term->before.len + term->after.len, INT16_MAX);
    if (!ctx_need_rank(ctx, input, named, term->has_ellipsis ? INT16_MAX : named))
        return false;
    int covered = !term->has_ellipsis       ? 0
                  : shape->rank == UNRANKED ? UNRANKED
                                            : shape->rank - named;
    list_labels(term, covered);
    note_users(equation, term->before, input);
    note_users(equation, term->after, input);
    Shape own = {covered == UNRANKED ? UNRANKED : 0};
    for (int axis = 0; axis < term->labels.rank; axis++) {
        int64_t label = term->labels.dims[axis], size = shape_dim(shape, axis);
        if (label >= ELLIPSIS)
            shape_append(&own, size);
        else if (!ctx_merge_size(ctx, &equation->sizes[label], size, "the sizes under one label"))
            return false;
    }
    return ctx_broadcast(ctx, &equation->broadcast, &own);
}

static bool bind_result(OpContext *ctx, Equation *equation) {
    Term *term = &equation->terms[RESULT];
    int covered = equation->broadcast.rank;
    if (covered > 0 && !term->has_ellipsis)
        return ctx_reject(ctx, "the result in its equation needs an ellipsis");
    list_labels(term, term->has_ellipsis ? covered : 0);
    for (int place = 0; place < covered; place++) {
        equation->sizes[ELLIPSIS + place] = shape_dim(&equation->broadcast, -1 - place);
        equation->users[ELLIPSIS + place] = (1U << ctx->in_count) - 1;
    }
    for (int axis = 0; axis < term->labels.rank; axis++) {
        unsigned *users = &equation->users[term->labels.dims[axis]];
        if (!*users)
            return ctx_reject(ctx, "the result in its equation has a label that no input has");
        *users |= 1U << RESULT;
    }
    return true;
}

static bool read_equation(OpContext *ctx, Equation *equation) {
    *equation = (Equation){0};
    for (size_t label = 0; label < LABEL_COUNT; label++)
        equation->sizes[label] = SIZE_UNKNOWN;
    return parse_equation(ctx, equation) && bind_operand(ctx, equation, LEFT) &&
           (ctx->in_count == 1 || bind_operand(ctx, equation, RIGHT)) && bind_result(ctx, equation);
}

bool einsum_read_labels(OpContext *ctx, Shape labels[3]) {
    Equation equation;
    bool ok = read_equation(ctx, &equation);
    for (size_t i = 0; i < TERM_COUNT; i++)
        labels[i] = equation.terms[i].labels;
    return ok;
}

static Shape sizes_of(const Equation *equation, Shape labels) {
    for (int axis = 0; axis < labels.rank; axis++)
        labels.dims[axis] = equation->sizes[labels.dims[axis]];
    return labels;
}

/* The parts that labels play, by the terms that have them. */
typedef enum LabelRole {
    LABEL_LEFT_SUM = 1 << LEFT,
    LABEL_RIGHT_SUM = 1 << RIGHT,
    LABEL_INNER = 1 << LEFT | 1 << RIGHT,
    LABEL_ROW = 1 << LEFT | 1 << RESULT,
    LABEL_COLUMN = 1 << RIGHT | 1 << RESULT,
    LABEL_BATCH = LABEL_INNER | 1 << RESULT,
} LabelRole;

/* Those of each role in turn, up to a 0. */
static Shape labels_of(const Equation *equation, const LabelRole *roles) {
    Shape labels = {0};
    for (; *roles; roles++)
        for (int64_t label = 0; label < LABEL_COUNT; label++)
            if (equation->users[label] == *roles)
                shape_append(&labels, label);
    return labels;
}

static int64_t size_of_role(const Equation *equation, LabelRole role) {
    Shape sizes = sizes_of(equation, labels_of(equation, (LabelRole[]){role, 0}));
    return shape_count(&sizes);
}

static bool einsum_rule(OpContext *ctx) {
    Equation equation;
    if (!read_equation(ctx, &equation))
        return false;
    ctx->shapes[0] = sizes_of(&equation, equation.terms[RESULT].labels);
    if (ctx->in_count > 1)
        ctx->multiply_adds =
            size_multiply(shape_count(ctx->shapes), size_of_role(&equation, LABEL_INNER));
    return true;
}

/* The kernel. */

/* How a term's tensor is walked along these labels. A repeated one takes a diagonal. */
static Layout layout_along(const Term *term, const Shape *shape, const Shape *labels) {
    Layout packed = layout_of(shape), layout = {0};
    for (int axis = 0; axis < shape->rank; axis++)
        for (int i = 0; i < labels->rank; i++)
            if (labels->dims[i] == term->labels.dims[axis] && shape->dims[axis] != 1)
                layout.strides[i] += packed.strides[axis];
    return layout;
}

/* Over its last elements, as a product with ones. It takes over the tensor. */
static Tensor *summed(OpContext *ctx, Tensor *tensor, int64_t count) {
    if (!tensor || count == 1)
        return tensor;
    int64_t rows = (int64_t)tensor->count / count;
    Tensor *ones = tensor_allocate(NULL, tensor->dtype, &SHAPE(count));
    Tensor *sums = tensor_allocate(NULL, tensor->dtype, &SHAPE(rows));
    for (size_t i = 0; i < ones->count; i++)
        tensor_set_integer(ones, i, 1);
    matrix_multiply(ctx, matrix_at(sums, 0, rows, 1), matrix_at(tensor, 0, rows, count),
                    matrix_at(ones, 0, count, 1));
    tensor_release(ones);
    tensor_release(tensor);
    return sums;
}

/* The operand as a batch of matrices, or NULL if that is too large. */
static Tensor *arranged(OpContext *ctx, const Equation *equation, uint32_t input) {
    static const LabelRole roles[][5] = {{LABEL_BATCH, LABEL_ROW, LABEL_INNER, LABEL_LEFT_SUM},
                                         {LABEL_BATCH, LABEL_INNER, LABEL_COLUMN, LABEL_RIGHT_SUM}};
    Shape labels = labels_of(equation, roles[input]), sizes = sizes_of(equation, labels);
    Layout layout = layout_along(&equation->terms[input], ctx_shape(ctx, input), &labels);
    return summed(ctx, tensor_gather(ctx->in[input], &layout, &sizes),
                  size_of_role(equation, roles[input][3]));
}

/* It takes over the operands. */
static Tensor *contracted(OpContext *ctx, const Equation *equation, Tensor *left, Tensor *right) {
    int64_t batch = size_of_role(equation, LABEL_BATCH),
            inner = size_of_role(equation, LABEL_INNER);
    int64_t rows = size_of_role(equation, LABEL_ROW),
            columns = size_of_role(equation, LABEL_COLUMN);
    Tensor *product = left && right
                          ? tensor_allocate(left->pool, left->dtype, &SHAPE(batch, rows, columns))
                          : NULL;
    for (int64_t i = 0; product && i < batch; i++)
        matrix_multiply(ctx, matrix_at(product, i * rows * columns, rows, columns),
                        matrix_at(left, i * rows * inner, rows, inner),
                        matrix_at(right, i * inner * columns, inner, columns));
    tensor_release(left);
    tensor_release(right);
    return product;
}

static bool einsum(OpContext *ctx) {
    Equation equation;
    if (!dtype_is_number(ctx->dtypes[0]) || ctx->dtypes[0] == DTYPE_BOOL || !blas_load(ctx) ||
        !read_equation(ctx, &equation) || !ctx_output_zeros(ctx, 0))
        return false;
    if (!ctx->in[LEFT]->count || !ctx->in[ctx->in_count - 1]->count)
        return true;
    Tensor *product = arranged(ctx, &equation, LEFT), *result = ctx->out[0];
    if (ctx->in_count > 1)
        product = contracted(ctx, &equation, product, arranged(ctx, &equation, RIGHT));
    if (!product)
        return false;
    Shape labels = labels_of(&equation, (LabelRole[]){LABEL_BATCH, LABEL_ROW, LABEL_COLUMN, 0});
    Shape sizes = sizes_of(&equation, labels);
    Layout from = layout_of(&sizes);
    Layout to = layout_along(&equation.terms[RESULT], &result->shape, &labels);
    tensor_copy_block(result, &to, product, &from, &sizes);
    tensor_release(product);
    return true;
}

const OpRow einsum_rows[] = {
    {"Einsum", einsum_rule, einsum, TFOP_WIDENS, .verify = verify_einsum},
    {0},
};
