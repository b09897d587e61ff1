/* The values of a run and of inference: counted references to immutable, packed tensors, to what is
 * known of a tensor, and to the tokens that hold none. */
#ifndef DIALECTS_TENSOR_TENSOR_H
#define DIALECTS_TENSOR_TENSOR_H

#include "dialects/tensor/dtype.h"
#include "dialects/tensor/shape.h"
#include "ir/number.h"
#include "ir/op.h"

#define LARGEST_TENSOR (INT64_C(1) << 30)

typedef enum TensorKind {
    TENSOR_DENSE,   /* numbers or strings, all known */
    TENSOR_SIZES,   /* in inference: integers held as int64 sizes, of which some may be unknown */
    TENSOR_UNKNOWN, /* live, but no more is known than its dtype, shape and contents say */
    TENSOR_LIST,
    TENSOR_HANDLE,
    TENSOR_REF,
    TENSOR_CONTROL,
    TENSOR_DEAD,
} TensorKind;

typedef struct Tensor Tensor;
typedef Vec(Tensor *) TensorList;

/* What a list holds. In inference, also what a variable's handle or an array's flow stands for. */
typedef struct Contents {
    Dtype dtype;
    Shape element;
    int64_t length;    /* a size */
    bool is_unwritten; /* in inference: `element` is only what was declared */
    TensorList items;  /* of a TENSOR_LIST: a tree, which list.h reads */
    int64_t limit;     /* of a TENSOR_LIST: on its length, or negative */
    int nesting;       /* of a TENSOR_LIST: how deep lists may lie inside it */
    /* In inference: a bit for each axis of `element` to which a list holds all its items. */
    uint32_t fixed_axes;
} Contents;

typedef struct TensorPool TensorPool;

struct Tensor {
    uint32_t references;
    TensorKind kind;
    Dtype dtype;
    size_t count;       /* of the elements in `data` */
    void *data;         /* row-major: bool is a byte, a string a Str; NULL if there are none */
    Contents *contents; /* or NULL */
    union {
        Value *cause;              /* of an unknown value: the first that was not known, or NULL */
        struct Resource *resource; /* of a handle, a ref, or an alias of a ref variable */
    } about;
    Shape shape;

    /* What keeps `data` alive. With none of them, it is a constant's or lies in `small`. */
    Tensor *base;
    void *owned;
    size_t capacity; /* the bytes of `owned`, if a pool may reuse them */
    TensorPool *pool;
    _Alignas(16) char small[16];
};

/* Whoever gets a tensor from a function here owns one reference to it. Those that make elements
 * return NULL if the shape is not known, has a negative size, or has more than LARGEST_TENSOR. */

/* Keeps released tensors for reuse, so that in a run a scalar costs no allocation, and a large
 * tensor no fresh pages. */
TensorPool *tensor_pool_create(void);
/* Its tensors may outlive it. */
void tensor_pool_release(TensorPool *pool);

/* The elements are not initialised. The pool may be NULL. */
Tensor *tensor_allocate(TensorPool *pool, Dtype dtype, const Shape *shape);
/* What that would take; 0 if it would give NULL. */
size_t tensor_bytes_needed(Dtype dtype, const Shape *shape);
Tensor *tensor_allocate_scalar(TensorPool *pool, Dtype dtype);
Tensor *tensor_zeros(Dtype dtype, const Shape *shape);
/* The number is a `real` for a float or a complex dtype, and else an `integer`. */
Tensor *tensor_scalar(Dtype dtype, Number number);
/* One of the kinds that have no elements. Its shape is a scalar's. */
Tensor *tensor_token(TensorKind kind, Dtype dtype);
/* Of no known dtype or shape. */
Tensor *tensor_unknown(Value *cause);
/* An unknown one of this dtype and shape. */
Tensor *tensor_abstract(Dtype dtype, const Shape *shape);
/* A TENSOR_SIZES of this shape, with a copy of the sizes. */
Tensor *tensor_of_sizes(Dtype dtype, const Shape *shape, const int64_t *sizes);
/* Gives a new tensor a copy of the contents, and takes over their items. */
void tensor_set_contents(Tensor *tensor, const Contents *contents);
/* Shares the elements from `offset` on, of which there must be enough. */
Tensor *tensor_view(Tensor *source, const Shape *shape, size_t offset);
/* Makes a new tensor of strings independent of the bytes that its elements point to. */
void tensor_own_strings(Tensor *tensor);

static inline Tensor *tensor_share(Tensor *tensor) {
    tensor->references++;
    return tensor;
}

static inline Tensor *tensor_share_if_any(Tensor *tensor) {
    return tensor ? tensor_share(tensor) : NULL;
}

void tensor_destroy(Tensor *tensor);

/* Takes NULL too. */
static inline void tensor_release(Tensor *tensor) {
    if (tensor && !--tensor->references)
        tensor_destroy(tensor);
}

/* Puts a tensor, or NULL, in a place that owns what it holds. */
static inline void tensor_store(Tensor **place, Tensor *owned) {
    tensor_release(*place);
    *place = owned;
}

/* Empties it, but keeps its room. */
void tensor_list_clear(TensorList *list);
void tensor_list_free(TensorList *list);

static inline bool tensor_is_dense(const Tensor *tensor) {
    return tensor->kind == TENSOR_DENSE;
}

static inline bool tensor_is_numeric(const Tensor *tensor) {
    return tensor_is_dense(tensor) && dtype_is_number(tensor->dtype);
}

static inline void *tensor_at(const Tensor *tensor, size_t index) {
    return (char *)tensor->data + index * dtypes[tensor->dtype].size;
}

static inline Str *tensor_string(const Tensor *tensor, size_t index) {
    return (Str *)tensor->data + index;
}

/* elements.c. One element of a numeric tensor, converted as Cast does. These suit any dtype, and
 * are too slow for the inner loop of a common op. */

int64_t tensor_integer(const Tensor *tensor, size_t index);
double tensor_real(const Tensor *tensor, size_t index);
double _Complex tensor_complex(const Tensor *tensor, size_t index);
void tensor_set_integer(Tensor *tensor, size_t index, int64_t integer);
void tensor_set_real(Tensor *tensor, size_t index, double real);
void tensor_set_complex(Tensor *tensor, size_t index, double _Complex number);
/* Between numeric dtypes. It shares the source if that has the dtype already. */
Tensor *tensor_cast(Tensor *source, Dtype dtype);

/* As If and While take a dense tensor: a scalar is true unless it is zero or an empty string, and
 * any other unless it has no elements. */
bool tensor_is_true(const Tensor *tensor);
/* Bit for bit, for two dense tensors. */
bool tensors_are_equal(const Tensor *a, const Tensor *b);
/* The same numbers, allowing for rounding; or the same kind of token. */
bool tensors_agree(const Tensor *a, const Tensor *b);
/* Of two dense tensors of one dtype and shape; their count if they agree. */
size_t tensors_first_disagreement(const Tensor *a, const Tensor *b);

/* strided.c */

/* Where the elements of a block lie in a tensor: at offset + index · strides. */
typedef struct Layout {
    int64_t offset;
    int64_t strides[MOST_DIMENSIONS];
} Layout;

Layout layout_of(const Shape *shape);
/* How a tensor of one shape is read as if it had another, to which it broadcasts. */
Layout layout_broadcast(const Shape *own, const Shape *wide);
/* Copies a block of this shape between two tensors of one dtype. */
void tensor_copy_block(Tensor *to, const Layout *to_layout, const Tensor *from,
                       const Layout *from_layout, const Shape *block);
/* The block as a tensor of its own. */
Tensor *tensor_gather(const Tensor *source, const Layout *layout, const Shape *block);
Tensor *tensor_broadcast(Tensor *source, const Shape *shape);
/* Axis i of the result is axis order[i] of the source. */
Tensor *tensor_transpose(Tensor *source, const int64_t *order);

/* constants.c */

/* NULL unless it is a dense attribute of one of TensorFlow's dtypes. Raw bytes are shared. */
Tensor *tensor_from_attr(const Attr *attr);
/* Of a dense tensor. */
const Attr *tensor_to_attr(Module *module, const Tensor *tensor);
/* The same without a copy, for a tensor that lasts as long as the module. */
const Attr *tensor_to_borrowing_attr(Module *module, const Tensor *tensor);
/* `[1, 2]`, `dead` or `unknown`, with at most this many elements. */
void tensor_print(Buf *out, const Tensor *tensor, size_t most);
/* `2x3xf32` */
void tensor_print_type(Buf *out, const Tensor *tensor);

#endif
