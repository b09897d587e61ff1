/* Replacements for Fourier transforms, as products with real matrices. */
#include "rewrite/graph/emit_axes.h"
#include "rewrite/passes/adapt/adapt.h"

#include <math.h>

typedef struct Transform {
    int axes; /* the last so many */
    bool is_inverse;
    bool is_real; /* the signal is, so that its last axis has half a spectrum */
} Transform;

/* A real signal has no imaginary part. */
typedef struct Parts {
    Value *real, *imaginary;
} Parts;

/* The transform along one axis. Inputs beyond `read` are ignored, and missing ones count as 0. */
typedef struct Basis {
    int64_t period, from, read, to;
    bool is_inverse, is_mirrored; /* each input also stands for its conjugate */
} Basis;

static Value *basis_matrix(Emitter *e, const Basis *basis, double (*wave)(double)) {
    Tensor *matrix = table_of_shape(DTYPE_F32, SHAPE(basis->from, basis->to));
    double turn = (basis->is_inverse ? 2 : -2) * M_PI / (double)basis->period;
    for (int64_t row = 0; matrix && row < MIN(basis->from, basis->read); row++) {
        double weight = basis->is_mirrored && 2 * row % basis->period ? 2 : 1;
        weight /= basis->is_inverse ? (double)basis->period : 1;
        for (int64_t column = 0; column < basis->to; column++)
            tensor_set_real(matrix, (size_t)(row * basis->to + column),
                            weight * wave(turn * (double)(row * column % basis->period)));
    }
    return emit_constant(e, matrix);
}

static Value *multiply_along(Emitter *e, Value *x, int axis, Value *matrix) {
    Shape shape = emit_shape(e, x), sizes = emit_shape(e, matrix);
    if (e->failed)
        return NULL;
    int64_t outer = shape_product(&shape, 0, axis),
            inner = shape_product(&shape, axis + 1, shape.rank);
    Value *product =
        inner == 1 ? EMIT(e, "MatMul", emit_reshape(e, x, SHAPE(outer, sizes.dims[0])), matrix)
                   : EMIT_WITH(e, "BatchMatMulV2", emit_attrs(e, "adj_x = true"), matrix,
                               emit_reshape(e, x, SHAPE(outer, sizes.dims[0], inner)));
    shape.dims[axis] = sizes.dims[1];
    return emit_reshape(e, product, shape);
}

static Parts transform_axis(Emitter *e, Parts x, int axis, const Basis *basis) {
    Value *cosines = basis_matrix(e, basis, cos), *sines = basis_matrix(e, basis, sin);
    Parts y = {multiply_along(e, x.real, axis, cosines), multiply_along(e, x.real, axis, sines)};
    if (x.imaginary) {
        y.real = EMIT(e, "Sub", y.real, multiply_along(e, x.imaginary, axis, sines));
        y.imaginary = EMIT(e, "AddV2", y.imaginary, multiply_along(e, x.imaginary, axis, cosines));
    }
    return y;
}

static Basis basis_along(Emitter *e, const Transform *transform, int place) {
    Shape input = emit_shape(e, emit_input(e, 0)), result = emit_result_shape(e, 0);
    int64_t from = shape_dim(&input, place - transform->axes),
            to = shape_dim(&result, place - transform->axes);
    const Tensor *lengths = emit_known(e, emit_input(e, 1));
    int64_t period = !transform->is_real ? from
                     : lengths           ? tensor_integer(lengths, (size_t)place)
                                         : 0;
    bool is_mirrored = transform->is_real && transform->is_inverse && place == transform->axes - 1;
    return (Basis){
        period,     from, is_mirrored ? period / 2 + 1 : period, to, transform->is_inverse,
        is_mirrored};
}

static bool multiply_by_waves(Emitter *e, const Replacement *self) {
    const Transform *transform = self->variant;
    Value *x = emit_input(e, 0);
    Parts parts = {x};
    if (emit_dtype(x) == DTYPE_C64)
        parts = (Parts){EMIT(e, "Real", x), EMIT(e, "Imag", x)};
    for (int place = 0; place < transform->axes; place++) {
        Basis basis = basis_along(e, transform, place);
        if (basis.period < 1 || basis.from < 1 || basis.to < 1 ||
            emit_dtype(parts.real) != DTYPE_F32)
            return false;
        parts = transform_axis(e, parts, emit_shape(e, x).rank - transform->axes + place, &basis);
    }
    return emit_last_result(e, transform->is_real && transform->is_inverse
                                   ? parts.real
                                   : EMIT(e, "Complex", parts.real, parts.imaginary));
}

#define AS_PRODUCTS(kind, ...)                                          \
    {                                                                   \
        kind,                                                           \
            {"Fourier transform as products",                           \
             "The transform is linear, so only the rounding differs."}, \
            multiply_by_waves, &(const Transform) {                     \
            __VA_ARGS__                                                 \
        }                                                               \
    }

const Replacement spectrum_replacements[] = {
    AS_PRODUCTS("FFT", 1),
    AS_PRODUCTS("FFT2D", 2),
    AS_PRODUCTS("FFT3D", 3),
    AS_PRODUCTS("IFFT", 1, true),
    AS_PRODUCTS("IFFT2D", 2, true),
    AS_PRODUCTS("IFFT3D", 3, true),
    AS_PRODUCTS("RFFT", 1, false, true),
    AS_PRODUCTS("RFFT2D", 2, false, true),
    AS_PRODUCTS("RFFT3D", 3, false, true),
    AS_PRODUCTS("IRFFT", 1, true, true),
    AS_PRODUCTS("IRFFT2D", 2, true, true),
    AS_PRODUCTS("IRFFT3D", 3, true, true),
    {0},
};
