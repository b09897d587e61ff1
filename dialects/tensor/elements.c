/* Reading, writing, converting and comparing elements of any dtype. */
#include "dialects/tensor/list.h"

#include <complex.h>
#include <math.h>

static Number load(const Tensor *tensor, size_t index) {
    switch (tensor->dtype) {
    case DTYPE_F32:
        return (Number){.real = ((const float *)tensor->data)[index]};
    case DTYPE_I32:
        return (Number){((const int32_t *)tensor->data)[index]};
    case DTYPE_I64:
        return (Number){((const int64_t *)tensor->data)[index]};
    default:
        return number_load(&dtypes[tensor->dtype].number, tensor_at(tensor, index));
    }
}

static void store(Tensor *tensor, size_t index, Number number) {
    if (tensor->dtype == DTYPE_F32)
        ((float *)tensor->data)[index] = (float)number.real;
    else if (tensor->dtype == DTYPE_I32)
        ((int32_t *)tensor->data)[index] = (int32_t)number.integer;
    else
        number_store(&dtypes[tensor->dtype].number, number, tensor_at(tensor, index));
}

static bool has_fractions(Dtype dtype) {
    return dtype_is_real(dtype) || dtype_is_complex(dtype);
}

/* What does not fit becomes the least integer, as on x86. */
static int64_t truncated(double real, Dtype dtype) {
    if (dtype == DTYPE_U64 && real >= 0x1p63 && real < 0x1p64)
        return (int64_t)(uint64_t)real;
    int64_t least = dtype_widened(dtype) == DTYPE_I32 ? INT32_MIN : INT64_MIN;
    return fabs(real) < -(double)least ? (int64_t)real : least;
}

int64_t tensor_integer(const Tensor *tensor, size_t index) {
    Number number = load(tensor, index);
    return has_fractions(tensor->dtype) ? truncated(number.real, DTYPE_I64) : number.integer;
}

double tensor_real(const Tensor *tensor, size_t index) {
    return number_to_double(&dtypes[tensor->dtype].number, load(tensor, index));
}

static char *imaginary_part(const Tensor *tensor, size_t index) {
    return (char *)tensor_at(tensor, index) + dtypes[tensor->dtype].size / 2;
}

double complex tensor_complex(const Tensor *tensor, size_t index) {
    double complex number = tensor_real(tensor, index);
    if (dtype_is_complex(tensor->dtype))
        ((double *)&number)[1] =
            number_load(&dtypes[tensor->dtype].number, imaginary_part(tensor, index)).real;
    return number;
}

void tensor_set_integer(Tensor *tensor, size_t index, int64_t integer) {
    if (has_fractions(tensor->dtype))
        tensor_set_real(tensor, index,
                        dtype_widened(tensor->dtype) == DTYPE_F32 ? (float)integer
                                                                  : (double)integer);
    else
        store(tensor, index, (Number){tensor->dtype == DTYPE_BOOL ? integer != 0 : integer});
}

void tensor_set_real(Tensor *tensor, size_t index, double real) {
    tensor_set_complex(tensor, index, real);
}

void tensor_set_complex(Tensor *tensor, size_t index, double complex number) {
    Dtype dtype = tensor->dtype;
    store(tensor, index,
          has_fractions(dtype)  ? (Number){.real = creal(number)}
          : dtype == DTYPE_BOOL ? (Number){creal(number) != 0}
                                : (Number){truncated(creal(number), dtype)});
    if (dtype_is_complex(dtype))
        number_store(&dtypes[dtype].number, (Number){.real = cimag(number)},
                     imaginary_part(tensor, index));
}

Tensor *tensor_cast(Tensor *source, Dtype dtype) {
    if (source->dtype == dtype)
        return tensor_share(source);
    Tensor *result = tensor_allocate(source->pool, dtype, &source->shape);
    bool is_exact =
        !has_fractions(source->dtype) && !(source->dtype == DTYPE_U64 && has_fractions(dtype));
    for (size_t i = 0; i < result->count; i++) {
        if (is_exact)
            tensor_set_integer(result, i, tensor_integer(source, i));
        else
            tensor_set_complex(result, i, tensor_complex(source, i));
    }
    return result;
}

bool tensor_is_true(const Tensor *tensor) {
    if (tensor->shape.rank)
        return tensor->count > 0;
    if (tensor->dtype == DTYPE_BOOL)
        return *(const uint8_t *)tensor->data;
    return tensor->dtype == DTYPE_STRING ? ((const Str *)tensor->data)->len > 0
                                         : tensor_complex(tensor, 0) != 0;
}

/* Comparing. */

static bool have_one_type(const Tensor *a, const Tensor *b) {
    return a->kind == b->kind && a->dtype == b->dtype && shape_equal(&a->shape, &b->shape);
}

static bool same_element(const Tensor *a, const Tensor *b, size_t index) {
    return a->dtype == DTYPE_STRING
               ? str_eq(((const Str *)a->data)[index], ((const Str *)b->data)[index])
               : memcmp(tensor_at(a, index), tensor_at(b, index), dtypes[a->dtype].size) == 0;
}

bool tensors_are_equal(const Tensor *a, const Tensor *b) {
    bool are_equal = have_one_type(a, b);
    for (size_t i = 0; are_equal && i < a->count; i++)
        are_equal = same_element(a, b, i);
    return are_equal;
}

static double largest_finite(const Tensor *tensor) {
    double largest = 0;
    for (size_t i = 0; has_fractions(tensor->dtype) && i < tensor->count; i++) {
        double size = cabs(tensor_complex(tensor, i));
        largest = isfinite(size) ? fmax(largest, size) : largest;
    }
    return largest;
}

size_t tensors_first_disagreement(const Tensor *a, const Tensor *b) {
    double share = dtypes[a->dtype].number.bits < 32 ? 1e-2 : 1e-5;
    /* An element near zero may carry the rounding errors of large ones that cancelled. */
    double slack = share / 10 * largest_finite(a);
    for (size_t i = 0; i < a->count; i++) {
        if (same_element(a, b, i))
            continue;
        if (!has_fractions(a->dtype))
            return i;
        double complex x = tensor_complex(a, i), y = tensor_complex(b, i);
        bool both_nan = isnan(cabs(x)) && isnan(cabs(y));
        if (!both_nan && !(isfinite(cabs(x)) && cabs(x - y) <= slack + share * cabs(x)))
            return i;
    }
    return a->count;
}

static bool lists_agree(const Tensor *a, const Tensor *b) {
    bool agree = a->contents->length == b->contents->length;
    for (int64_t i = 0; agree && i < a->contents->length; i++) {
        const Tensor *x = list_item(a, i), *y = list_item(b, i);
        agree = x && y ? tensors_agree(x, y) : x == y;
    }
    return agree;
}

bool tensors_agree(const Tensor *a, const Tensor *b) {
    if (a->kind == TENSOR_LIST && b->kind == TENSOR_LIST)
        return lists_agree(a, b);
    if (!tensor_is_dense(a))
        return a->kind == b->kind;
    return have_one_type(a, b) && tensors_first_disagreement(a, b) == a->count;
}
