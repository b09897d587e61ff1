/* Shapes, of which the rank or any size may be unknown. */
#ifndef DIALECTS_TENSOR_SHAPE_H
#define DIALECTS_TENSOR_SHAPE_H

#include "ir/type.h"

enum { MOST_DIMENSIONS = 16 };

/* A size is an integer that may be unknown. It is negative if it is an axis or the -1 of a Reshape,
 * so never test for unknown by its sign. Below SIZE_UNKNOWN lie the unknown sizes that have an
 * identity: a positive multiple of a symbol. Two that are equal as integers are equal in any run.
 */
#define SIZE_UNKNOWN (-(INT64_C(1) << 62))

static inline bool size_is_known(int64_t size) {
    return size > SIZE_UNKNOWN;
}

/* Whether it is known to be other than `wanted`. */
static inline bool size_differs(int64_t size, int64_t wanted) {
    return size_is_known(size) && size_is_known(wanted) && size != wanted;
}

/* Symbols count from 1. */
int64_t size_of_symbol(uint32_t symbol, int64_t factor);
/* 0 for a size that has none. */
uint32_t size_symbol(int64_t size);
int64_t size_factor(int64_t size);

/* These give SIZE_UNKNOWN where nothing better can be said, as on overflow. */
int64_t size_add(int64_t a, int64_t b);
int64_t size_subtract(int64_t a, int64_t b);
int64_t size_multiply(int64_t a, int64_t b);
/* Rounds down. */
int64_t size_divide(int64_t a, int64_t b);
/* Of two sizes that must be equal, keeps what is known best. False if they differ. */
bool size_merge(int64_t *size, int64_t other);
/* The same, but either may be 1. */
bool size_broadcast(int64_t *size, int64_t other);

/* Also serves for any short list of integers. A rank above MOST_DIMENSIONS counts as unknown. */
typedef struct Shape {
    int rank; /* or UNRANKED */
    int64_t dims[MOST_DIMENSIONS];
} Shape;

#define SHAPE_UNRANKED ((Shape){UNRANKED})
#define SHAPE_SCALAR ((Shape){0})
#define SHAPE(...) ((Shape){sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t), {__VA_ARGS__}})

/* With all its sizes unknown. */
Shape shape_of_rank(int64_t rank);
/* From sizes as types and attributes write them, where a negative one is unknown. */
Shape shape_of_dims(int64_t rank, const int64_t *dims);
Shape shape_of_type(const Type *type);
const Type *shape_to_type(Module *module, const Shape *shape, const Type *element);

/* A negative axis counts from the end. SIZE_UNKNOWN if there is no such axis, or no rank. */
int64_t shape_dim(const Shape *shape, int64_t axis);
/* The first place of a number in the list; its rank if that is not there. */
int shape_find(const Shape *list, int64_t number);
bool shape_is_known(const Shape *shape);
bool shape_equal(const Shape *a, const Shape *b);
/* The product of the sizes from one axis up to another; or of all. */
int64_t shape_product(const Shape *shape, int from, int to);
int64_t shape_count(const Shape *shape);
/* Row-major, in elements. The shape must be known. */
void shape_strides(const Shape *shape, int64_t *strides);

/* These leave an unranked shape as it is, and make one unranked that grows too long. */
void shape_insert(Shape *shape, int axis, int64_t size);
void shape_append(Shape *shape, int64_t size);
/* Appends the sizes of `other` from one axis up to another, or to its end if that is sooner. */
void shape_extend(Shape *shape, const Shape *other, int from, int to);
void shape_remove(Shape *shape, int axis);

/* As for sizes. A failure leaves the shape as it was. */
bool shape_merge(Shape *shape, const Shape *other);
bool shape_broadcast(Shape *shape, const Shape *other);
/* Keeps only what holds of both, for a value that may have either. */
void shape_generalize(Shape *shape, const Shape *other);

/* `2x?x3`, `scalar` or `*`. */
void shape_print(Buf *out, const Shape *shape);

#endif
