#include "dialects/tensor/shape.h"

enum { FACTOR_BITS = 32, SYMBOL_BITS = 29 };

int64_t size_of_symbol(uint32_t symbol, int64_t factor) {
    bool fits = symbol && !(symbol >> SYMBOL_BITS) && factor > 0 && !(factor >> FACTOR_BITS);
    return fits ? SIZE_UNKNOWN - ((int64_t)symbol << FACTOR_BITS | factor) : SIZE_UNKNOWN;
}

uint32_t size_symbol(int64_t size) {
    return size_is_known(size) ? 0 : (uint32_t)((SIZE_UNKNOWN - size) >> FACTOR_BITS);
}

int64_t size_factor(int64_t size) {
    return size_is_known(size) ? size : (uint32_t)(SIZE_UNKNOWN - size);
}

/* A known size is a multiple of symbol 0. */
static int64_t multiple_of(uint32_t symbol, int64_t factor) {
    return symbol && factor ? size_of_symbol(symbol, factor) : MAX(factor, SIZE_UNKNOWN);
}

static int64_t add_times(int64_t a, int64_t b, int sign) {
    int64_t sum = 0;
    if (b == 0 || (a == 0 && sign > 0))
        return a + b;
    if (a == SIZE_UNKNOWN || b == SIZE_UNKNOWN || size_symbol(a) != size_symbol(b) ||
        __builtin_add_overflow(size_factor(a), sign * size_factor(b), &sum))
        return SIZE_UNKNOWN;
    return multiple_of(size_symbol(a), sum);
}

int64_t size_add(int64_t a, int64_t b) {
    return add_times(a, b, 1);
}

int64_t size_subtract(int64_t a, int64_t b) {
    return add_times(a, b, -1);
}

int64_t size_multiply(int64_t a, int64_t b) {
    int64_t product = 0;
    if (a == 0 || b == 0)
        return 0;
    if (a == SIZE_UNKNOWN || b == SIZE_UNKNOWN || (size_symbol(a) && size_symbol(b)) ||
        __builtin_mul_overflow(size_factor(a), size_factor(b), &product))
        return SIZE_UNKNOWN;
    return multiple_of(size_symbol(a) | size_symbol(b), product);
}

int64_t size_divide(int64_t a, int64_t b) {
    if (a == SIZE_UNKNOWN || b == SIZE_UNKNOWN || b == 0)
        return SIZE_UNKNOWN;
    if (size_is_known(a) && size_is_known(b))
        return a / b - (a % b && (a < 0) != (b < 0));
    if (size_is_known(a) || size_factor(a) % size_factor(b) ||
        (size_symbol(b) && size_symbol(b) != size_symbol(a)))
        return SIZE_UNKNOWN;
    return multiple_of(size_symbol(b) ? 0 : size_symbol(a), size_factor(a) / size_factor(b));
}

bool size_merge(int64_t *size, int64_t other) {
    if (size_differs(*size, other))
        return false;
    if (*size == SIZE_UNKNOWN || size_is_known(other))
        *size = other;
    return true;
}

bool size_broadcast(int64_t *size, int64_t other) {
    if (*size == 1 || other == 1) {
        *size = *size == 1 ? other : *size;
        return true;
    }
    /* Of two unknown sizes, either may turn out to be 1. */
    if (!size_is_known(*size) && !size_is_known(other) && *size != other)
        other = *size = SIZE_UNKNOWN;
    return size_merge(size, other);
}

Shape shape_of_rank(int64_t rank) {
    Shape shape = {rank >= 0 && rank <= MOST_DIMENSIONS ? (int)rank : UNRANKED};
    for (int i = 0; i < shape.rank; i++)
        shape.dims[i] = SIZE_UNKNOWN;
    return shape;
}

Shape shape_of_dims(int64_t rank, const int64_t *dims) {
    Shape shape = shape_of_rank(rank);
    for (int i = 0; i < shape.rank; i++)
        shape.dims[i] = dims[i] < 0 ? SIZE_UNKNOWN : dims[i];
    return shape;
}

Shape shape_of_type(const Type *type) {
    return type_is_shaped(type) ? shape_of_dims(type->rank, type->dims) : SHAPE_UNRANKED;
}

const Type *shape_to_type(Module *module, const Shape *shape, const Type *element) {
    int64_t dims[MOST_DIMENSIONS];
    for (int i = 0; i < shape->rank; i++)
        dims[i] = shape->dims[i] < 0 ? DYNAMIC : shape->dims[i];
    return type_tensor(module, element, shape->rank, shape->rank > 0 ? dims : NULL);
}

int64_t shape_dim(const Shape *shape, int64_t axis) {
    bool exists = shape->rank > 0 && axis >= -shape->rank && axis < shape->rank;
    return exists ? shape->dims[axis < 0 ? axis + shape->rank : axis] : SIZE_UNKNOWN;
}

int shape_find(const Shape *list, int64_t number) {
    int place = 0;
    while (place < list->rank && list->dims[place] != number)
        place++;
    return place;
}

bool shape_is_known(const Shape *shape) {
    for (int i = 0; i < shape->rank; i++)
        if (!size_is_known(shape->dims[i]))
            return false;
    return shape->rank != UNRANKED;
}

bool shape_equal(const Shape *a, const Shape *b) {
    return a->rank == b->rank &&
           memcmp(a->dims, b->dims, (size_t)MAX(a->rank, 0) * sizeof *a->dims) == 0;
}

int64_t shape_product(const Shape *shape, int from, int to) {
    int64_t product = shape->rank == UNRANKED ? SIZE_UNKNOWN : 1;
    for (int i = MAX(from, 0); i < MIN(to, shape->rank); i++)
        product = size_multiply(product, shape->dims[i]);
    return product;
}

int64_t shape_count(const Shape *shape) {
    return shape_product(shape, 0, shape->rank);
}

void shape_strides(const Shape *shape, int64_t *strides) {
    int64_t stride = 1;
    for (int i = shape->rank - 1; i >= 0; stride = size_multiply(stride, shape->dims[i--]))
        strides[i] = stride;
}

void shape_insert(Shape *shape, int axis, int64_t size) {
    if (shape->rank == MOST_DIMENSIONS || axis < 0 || axis > shape->rank) {
        shape->rank = UNRANKED;
        return;
    }
    for (int i = shape->rank++; i > axis; i--)
        shape->dims[i] = shape->dims[i - 1];
    shape->dims[axis] = size;
}

void shape_append(Shape *shape, int64_t size) {
    shape_insert(shape, shape->rank, size);
}

void shape_extend(Shape *shape, const Shape *other, int from, int to) {
    if (other->rank == UNRANKED)
        shape->rank = UNRANKED;
    for (int i = MAX(from, 0); i < MIN(to, other->rank); i++)
        shape_append(shape, other->dims[i]);
}

void shape_remove(Shape *shape, int axis) {
    if (axis < 0 || axis >= shape->rank)
        return;
    shape->rank--;
    for (int i = axis; i < shape->rank; i++)
        shape->dims[i] = shape->dims[i + 1];
}

bool shape_merge(Shape *shape, const Shape *other) {
    if (other->rank == UNRANKED)
        return true;
    Shape merged = shape->rank == UNRANKED ? *other : *shape;
    if (merged.rank != other->rank)
        return false;
    for (int i = 0; i < merged.rank; i++)
        if (!size_merge(&merged.dims[i], other->dims[i]))
            return false;
    *shape = merged;
    return true;
}

bool shape_broadcast(Shape *shape, const Shape *other) {
    bool is_ranked = shape->rank != UNRANKED && other->rank != UNRANKED;
    Shape wide = {is_ranked ? MAX(shape->rank, other->rank) : UNRANKED};
    for (int back = 1; back <= wide.rank; back++) {
        int64_t *size = &wide.dims[wide.rank - back];
        *size = back <= shape->rank ? shape->dims[shape->rank - back] : 1;
        if (!size_broadcast(size, back <= other->rank ? other->dims[other->rank - back] : 1))
            return false;
    }
    *shape = wide;
    return true;
}

void shape_generalize(Shape *shape, const Shape *other) {
    if (shape->rank != other->rank)
        shape->rank = UNRANKED;
    for (int i = 0; i < shape->rank; i++)
        if (shape->dims[i] != other->dims[i])
            shape->dims[i] = SIZE_UNKNOWN;
}

void shape_print(Buf *out, const Shape *shape) {
    if (shape->rank <= 0)
        buf_puts(out, shape->rank ? "*" : "scalar");
    for (int i = 0; i < shape->rank; i++) {
        buf_puts(out, i ? "x" : "");
        if (size_is_known(shape->dims[i]))
            buf_int(out, shape->dims[i]);
        else
            buf_char(out, '?');
    }
}
