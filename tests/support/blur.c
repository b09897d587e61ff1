#include "tests/support/blur.h"

#include "ir/support/random.h"

static int64_t blurred_size(Blur *blur, int64_t size) {
    uint64_t choice = random_next(&blur->random) % 4;
    if (choice > 1 || size < 0)
        return MAX(size, SIZE_UNKNOWN);
    if (choice == 0)
        return SIZE_UNKNOWN;
    vec_push(&blur->symbols, size);
    return size_of_symbol((uint32_t)blur->symbols.count, 1);
}

static Tensor *with_blurred_elements(Blur *blur, const Tensor *tensor) {
    int64_t sizes[MOST_DIMENSIONS];
    for (size_t i = 0; i < tensor->count; i++)
        sizes[i] = blurred_size(blur, tensor_integer(tensor, i));
    return tensor_of_sizes(tensor->dtype, &tensor->shape, sizes);
}

static Tensor *blurred_list(Blur *blur, const Contents *real) {
    Tensor *list = tensor_abstract(DTYPE_VARIANT, &SHAPE_SCALAR);
    tensor_set_contents(list,
                        &(Contents){real->dtype, real->element, blurred_size(blur, real->length)});
    return list;
}

Tensor *blurred(Blur *blur, Tensor *tensor) {
    uint64_t choice = random_next(&blur->random) % 7;
    if (tensor->kind == TENSOR_LIST && choice < 5)
        return blurred_list(blur, tensor->contents);
    if (!tensor_is_dense(tensor))
        return tensor_abstract(DTYPE_NONE, &SHAPE_UNRANKED);
    bool may_be_sizes = (tensor->dtype == DTYPE_I32 || tensor->dtype == DTYPE_I64) &&
                        tensor->count && tensor->count <= MOST_DIMENSIONS;
    if (choice == 6 && may_be_sizes)
        return with_blurred_elements(blur, tensor);
    if (choice < 3)
        return tensor_share(tensor);
    Shape shape = choice == 5 ? SHAPE_UNRANKED : tensor->shape;
    for (int axis = 0; choice > 3 && axis < shape.rank; axis++)
        shape.dims[axis] = blurred_size(blur, shape.dims[axis]);
    return tensor_abstract(tensor->dtype, &shape);
}

/* Inference takes it that a multiple of an unknown size does not overflow. */
static bool size_holds(const Blur *blur, int64_t claimed, int64_t real) {
    uint32_t symbol = size_symbol(claimed);
    if (symbol)
        claimed = size_multiply(blur->symbols.items[symbol - 1], size_factor(claimed));
    return !size_differs(claimed, real) || (symbol && claimed > INT32_MAX);
}

bool claim_holds(const Blur *blur, const Tensor *claim, const Tensor *real) {
    /* A variant stands in for any dtype in a generic function. */
    bool holds = (!claim->dtype || claim->dtype == DTYPE_VARIANT || claim->dtype == real->dtype) &&
                 (claim->shape.rank == UNRANKED || claim->shape.rank == real->shape.rank);
    for (int axis = 0; holds && axis < claim->shape.rank; axis++)
        holds = size_holds(blur, claim->shape.dims[axis], real->shape.dims[axis]);
    for (size_t i = 0; holds && dtype_is_integer(claim->dtype) && i < claim->count; i++)
        holds = claim->kind == TENSOR_SIZES
                    ? size_holds(blur, ((const int64_t *)claim->data)[i], tensor_integer(real, i))
                    : tensor_integer(claim, i) == tensor_integer(real, i);
    return holds;
}
