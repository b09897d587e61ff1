/* One op at work: what its shape rule and its kernel read, and where they put their results. */
#ifndef DIALECTS_TF_OPS_CONTEXT_H
#define DIALECTS_TF_OPS_CONTEXT_H

#include "dialects/tensor/tensor.h"
#include "dialects/tf/ops/row.h"

#include <signal.h>

/* Why an op cannot take its inputs. All zeroes is none. */
typedef struct Complaint {
    Buf text;         /* continues a sentence whose subject is the op */
    bool is_clash;    /* two sizes had to be equal */
    int64_t sizes[2]; /* those */
} Complaint;

enum { MEMO_INPUTS = 3, MEMO_RESULTS = 6, MEMO_ATTRS = 8 };

/* Spares an op that is computed again and again the work that comes out the same. It starts as all
 * zeroes, and is good until the op changes. */
typedef struct OpMemo {
    uint64_t checked; /* the dtypes of the last inputs that fitted the signature, or 0 */
    Dtype results[MEMO_RESULTS];
    /* On inputs of these dtypes and shapes its kernel alone does all, and gives that shape. */
    bool is_settled;
    uint64_t forms[MEMO_INPUTS];
    Shape shape;
    const struct Formula *formula; /* if they are scalars, and the kernel only applies this */
    struct {
        const char *name;
        const Attr *value;
    } attrs[MEMO_ATTRS];
} OpMemo;

struct OpContext {
    /* The caller sets these. */
    const Op *op;
    const OpRow *row;  /* may be NULL */
    Tensor *const *in; /* borrowed */
    uint32_t in_count;
    Tensor **out; /* one for each result, all NULL */
    Complaint *complaint;
    struct Store *store;   /* needed only for rows that have state */
    TensorPool *pool;      /* may be NULL */
    int64_t most_elements; /* of a result; with more it is unknown. 0 for no such limit. */
    bool may_overwrite;    /* an input to which there is no other reference */
    const volatile sig_atomic_t *stop; /* may be NULL */

    /* For each result. A shape starts unranked. */
    Shape *shapes;
    Dtype *dtypes;
    Tensor *const *given;  /* the inputs before they were widened */
    bool infers;           /* no kernel will follow the rule */
    int64_t multiply_adds; /* a size, which the rule of a product or a convolution sets */
    bool was_stopped;      /* in a product, so that the kernel's results are void */
    Arena scratch;         /* until the kernel has returned; a result's strings may lie here */
    OpMemo *memo;          /* the caller's, or NULL */
};

/* The list has the inputs, and gains a place for each result. */
OpContext ctx_on_list(const Op *op, TensorList *tensors, Complaint *complaint);

/* For callers. Unless they fail, both fill every output. */

/* Runs the rule and the kernel. Results that it cannot compute are unknown. */
bool op_compute(OpContext *ctx);
/* The same for the counters and tests of a loop, whose memo has a formula of x and y. NULL if they
 * are not what the memo was made for. */
Tensor *op_compute_scalar(const OpMemo *memo, const Tensor *x, const Tensor *y, TensorPool *pool);
/* Runs the rule alone, on inputs of any kind. */
bool op_infer(OpContext *ctx);
/* What the op costs on operands of these shapes, as a size. 0 unless it is built on products. */
int64_t op_multiply_adds(const Op *op, const Shape *operands);
/* Whether an attribute that a row could read is still a placeholder, such as $alpha. */
bool op_has_placeholders(const Op *op);

/* For rules and kernels. The op has the inputs and results of its signature, and they have its
 * dtypes. Attributes and the inputs' shapes and values may be anything. Functions that return a
 * bool have complained if it is false. */

bool ctx_fail(OpContext *ctx, const char *format, ...) PRINTF_LIKE(2);
/* Fails with "cannot take (2xf32, 3xf32): " and the reason. */
bool ctx_reject(OpContext *ctx, const char *format, ...) PRINTF_LIKE(2);

/* Attributes, or else their defaults, or else zero or empty. The names are constant strings. */
int64_t ctx_int(const OpContext *ctx, const char *name);
double ctx_float(const OpContext *ctx, const char *name);
bool ctx_bool(const OpContext *ctx, const char *name);
Str ctx_string(const OpContext *ctx, const char *name);
Integers ctx_ints(const OpContext *ctx, const char *name);
Dtype ctx_dtype(const OpContext *ctx, const char *name);
Shape ctx_shape_attr(const OpContext *ctx, const char *name);
Shape shape_of_attr(const Attr *attr);
/* An item of an attribute that lists shapes. Unranked if there is none, or the op is NULL. */
Shape listed_shape(const Op *op, const char *name, uint32_t index);

/* Inputs. */

static inline const Shape *ctx_shape(const OpContext *ctx, uint32_t input) {
    return &ctx->in[input]->shape;
}

/* The input's shape, which must have this rank. An unranked one gets unknown sizes. */
bool ctx_shape_of_rank(OpContext *ctx, uint32_t input, int rank, Shape *shape);
/* These pass an unranked one. */
bool ctx_need_rank(OpContext *ctx, uint32_t input, int least, int most);
/* An element of an integer input, as a size; SIZE_UNKNOWN if it is not known, or not there. */
int64_t ctx_size(const OpContext *ctx, uint32_t input, size_t index);
/* The same for a scalar that says how many there are of something, so that it is not negative. */
bool ctx_count(OpContext *ctx, uint32_t input, int64_t *count);
/* All of its elements, whatever its own shape. Unranked if their number is unknown, or too high. */
Shape ctx_sizes(const OpContext *ctx, uint32_t input);
/* The same for a vector or a scalar that gives a shape, so that none may be negative. */
bool ctx_sizes_as_shape(OpContext *ctx, uint32_t input, Shape *shape);

/* Checks. */

/* Makes an axis from -rank up to rank positive. It is -1 if the axis or the rank is unknown. */
bool ctx_axis(OpContext *ctx, int64_t given, int rank, int *axis);
/* size_merge, shape_merge and shape_broadcast. `what` is plural: "the inner sizes". */
bool ctx_merge_size(OpContext *ctx, int64_t *size, int64_t other, const char *what);
bool ctx_merge_shape(OpContext *ctx, Shape *shape, const Shape *other, const char *what);
bool ctx_broadcast(OpContext *ctx, Shape *shape, const Shape *other);

/* A rule's results. It sets `shapes`, or calls these, which return true. */

bool ctx_give_shape(OpContext *ctx, uint32_t result, Shape shape);
/* Also tells inference the elements of an integer result of that shape. */
bool ctx_give_sizes(OpContext *ctx, uint32_t result, Shape shape, const int64_t *sizes);
/* Also tells inference what a list, a handle or a flow holds. */
bool ctx_give_contents(OpContext *ctx, uint32_t result, Shape shape, const Contents *contents);

/* Rules that many ops share. */
bool rule_like_input(OpContext *ctx); /* every result has the shape of the first input */
bool rule_broadcast(OpContext *ctx);  /* of all the inputs together */
bool rule_scalar(OpContext *ctx);

/* A kernel's results. One that it leaves NULL is unknown. */

/* Makes a result, not initialised, with the shape that the rule gave or with this one. They return
 * NULL, and the kernel then false, if it cannot be made. */
Tensor *ctx_output(OpContext *ctx, uint32_t result);
Tensor *ctx_output_shaped(OpContext *ctx, uint32_t result, const Shape *shape);
/* The first of those, filled with zeros. */
Tensor *ctx_output_zeros(OpContext *ctx, uint32_t result);
/* The first result, for a kernel that reads each place of its inputs only before it writes that
 * place. It may be one of them. */
Tensor *ctx_output_in_place(OpContext *ctx);
/* Takes over a tensor as a result; or fails, if it is NULL for being too large. */
bool ctx_give(OpContext *ctx, uint32_t result, Tensor *owned);
/* The one result of another kind of op, such as "tf.Add", on these inputs, with this op's
 * attributes and the dtype of the first input. It may be unknown, and is NULL after a complaint.
 * Rules may call it too. */
Tensor *ctx_delegate(const OpContext *ctx, const char *kind, Tensor *const *in, uint32_t count);

/* Has GCC compile a function's loops for wider vectors too, and choose when the program starts.
 * No operations are fused or reordered, so the results are the same on every processor. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

#endif
