/* Making and releasing tensors. */
#include "dialects/tensor/tensor.h"

enum { MOST_BUFFERS = 8, SMALLEST_BUFFER = 128 << 10, LARGEST_BUFFER = 64 << 20 };

typedef struct Buffer {
    void *memory;
    size_t capacity;
} Buffer;

struct TensorPool {
    size_t references; /* its maker's, and one for each tensor in use */
    Tensor *spare;     /* blank, and linked by `data` */
    Buffer buffers[MOST_BUFFERS];
    size_t next_evicted;
};

TensorPool *tensor_pool_create(void) {
    TensorPool *pool = mem_zeroed(1, sizeof *pool);
    pool->references = 1;
    return pool;
}

void tensor_pool_release(TensorPool *pool) {
    if (!pool || --pool->references)
        return;
    for (Tensor *tensor = pool->spare, *next = NULL; tensor; tensor = next) {
        next = tensor->data;
        free(tensor);
    }
    for (size_t i = 0; i < MOST_BUFFERS; i++)
        free(pool->buffers[i].memory);
    free(pool);
}

/* The smallest that fits. A much larger one is left, since the tensor may live long. */
static Buffer take_buffer(TensorPool *pool, size_t bytes) {
    if (!pool || bytes < SMALLEST_BUFFER || bytes > LARGEST_BUFFER)
        return (Buffer){mem_bulk(bytes)};
    Buffer *best = NULL, taken = {0};
    for (Buffer *buffer = pool->buffers; buffer < pool->buffers + MOST_BUFFERS; buffer++)
        if (buffer->capacity >= bytes && buffer->capacity <= (best ? best->capacity : 4 * bytes))
            best = buffer;
    if (!best)
        return (Buffer){mem_bulk(bytes), bytes};
    SWAP(taken, *best);
    return taken;
}

static void keep_buffer(TensorPool *pool, Buffer buffer) {
    size_t place = 0;
    while (place < MOST_BUFFERS && pool->buffers[place].memory)
        place++;
    if (place == MOST_BUFFERS)
        place = pool->next_evicted++ % MOST_BUFFERS;
    free(pool->buffers[place].memory);
    pool->buffers[place] = buffer;
}

/* It holds nothing, and the rest is not set. */
static Tensor *blank_tensor(TensorPool *pool) {
    Tensor *tensor = mem_resize(NULL, sizeof *tensor);
    tensor->contents = NULL;
    tensor->base = NULL;
    tensor->owned = NULL;
    tensor->capacity = 0;
    tensor->pool = pool;
    return tensor;
}

/* Only the sizes in use are set, since a scalar is made for nearly every firing of a loop. */
static ALWAYS_INLINE Tensor *new_tensor(TensorPool *pool, TensorKind kind, Dtype dtype,
                                        const Shape *shape) {
    Tensor *tensor = pool ? pool->spare : NULL;
    if (tensor)
        pool->spare = tensor->data;
    else
        tensor = blank_tensor(pool);
    if (pool)
        pool->references++;
    tensor->references = 1;
    tensor->kind = kind;
    tensor->dtype = dtype;
    tensor->count = 0;
    tensor->data = NULL;
    tensor->about.cause = NULL;
    tensor->shape.rank = shape->rank;
    for (int i = 0; i < shape->rank; i++)
        tensor->shape.dims[i] = shape->dims[i];
    return tensor;
}

/* Leaves it blank. */
static void release_holdings(Tensor *tensor) {
    if (tensor->contents) {
        tensor_list_free(&tensor->contents->items);
        free(tensor->contents);
    }
    if (tensor->capacity)
        keep_buffer(tensor->pool, (Buffer){tensor->owned, tensor->capacity});
    else
        free(tensor->owned);
    tensor_store(&tensor->base, NULL);
    tensor->contents = NULL;
    tensor->owned = NULL;
    tensor->capacity = 0;
}

void tensor_destroy(Tensor *tensor) {
    if (tensor->owned || tensor->base || tensor->contents)
        release_holdings(tensor);
    TensorPool *pool = tensor->pool;
    if (pool) {
        tensor->data = pool->spare;
        pool->spare = tensor;
        tensor_pool_release(pool);
    } else {
        free(tensor);
    }
}

/* The sizes of an empty tensor are bounded too, so that loops over some of them are. */
static bool count_elements(const Shape *shape, size_t *count) {
    int64_t bound = 1;
    *count = 1;
    for (int i = 0; i < shape->rank; i++) {
        int64_t size = shape->dims[i];
        if (size < 0 || size > LARGEST_TENSOR || (bound *= MAX(size, 1)) > LARGEST_TENSOR)
            return false;
        *count *= (size_t)size;
    }
    return shape->rank != UNRANKED;
}

Tensor *tensor_allocate(TensorPool *pool, Dtype dtype, const Shape *shape) {
    size_t count = 0;
    if (!dtypes[dtype].size || !count_elements(shape, &count))
        return NULL;
    Tensor *tensor = new_tensor(pool, TENSOR_DENSE, dtype, shape);
    size_t bytes = count * dtypes[dtype].size;
    tensor->count = count;
    tensor->data = tensor->small;
    if (bytes > sizeof tensor->small) {
        Buffer buffer = take_buffer(pool, bytes);
        tensor->data = tensor->owned = buffer.memory;
        tensor->capacity = buffer.capacity;
    }
    return tensor;
}

size_t tensor_bytes_needed(Dtype dtype, const Shape *shape) {
    size_t count = 0;
    return count_elements(shape, &count) ? count * dtypes[dtype].size : 0;
}

Tensor *tensor_zeros(Dtype dtype, const Shape *shape) {
    Tensor *tensor = tensor_allocate(NULL, dtype, shape);
    if (tensor)
        memset(tensor->data, 0, tensor->count * dtypes[dtype].size);
    return tensor;
}

Tensor *tensor_allocate_scalar(TensorPool *pool, Dtype dtype) {
    Tensor *tensor = new_tensor(pool, TENSOR_DENSE, dtype, &SHAPE_SCALAR);
    tensor->count = 1;
    tensor->data = tensor->small;
    return tensor;
}

Tensor *tensor_scalar(Dtype dtype, Number number) {
    Tensor *tensor = tensor_allocate_scalar(NULL, dtype);
    if (dtype_is_real(dtype) || dtype_is_complex(dtype))
        tensor_set_real(tensor, 0, number.real);
    else
        tensor_set_integer(tensor, 0, number.integer);
    return tensor;
}

Tensor *tensor_token(TensorKind kind, Dtype dtype) {
    return new_tensor(NULL, kind, dtype, &SHAPE_SCALAR);
}

Tensor *tensor_abstract(Dtype dtype, const Shape *shape) {
    return new_tensor(NULL, TENSOR_UNKNOWN, dtype, shape);
}

Tensor *tensor_unknown(Value *cause) {
    Tensor *tensor = tensor_abstract(DTYPE_NONE, &SHAPE_UNRANKED);
    tensor->about.cause = cause;
    return tensor;
}

Tensor *tensor_of_sizes(Dtype dtype, const Shape *shape, const int64_t *sizes) {
    Tensor *tensor = tensor_allocate(NULL, DTYPE_I64, shape);
    if (!tensor)
        return NULL;
    for (size_t i = 0; i < tensor->count; i++)
        ((int64_t *)tensor->data)[i] = sizes[i];
    tensor->kind = TENSOR_SIZES;
    tensor->dtype = dtype;
    return tensor;
}

void tensor_set_contents(Tensor *tensor, const Contents *contents) {
    tensor->contents = memcpy(mem_resize(NULL, sizeof *contents), contents, sizeof *contents);
}

Tensor *tensor_view(Tensor *source, const Shape *shape, size_t offset) {
    size_t count = 0;
    if (!count_elements(shape, &count))
        return NULL;
    Tensor *view = new_tensor(source->pool, TENSOR_DENSE, source->dtype, shape);
    view->count = count;
    view->data = tensor_at(source, offset);
    view->base = tensor_share(source->base ? source->base : source);
    return view;
}

/* So a splat or a Fill holds its text once. */
static bool repeats_string(const Str *strings, size_t i) {
    return i && strings[i].ptr == strings[i - 1].ptr && strings[i].len == strings[i - 1].len;
}

void tensor_own_strings(Tensor *tensor) {
    const Str *old = tensor->data;
    size_t size = tensor->count * sizeof(Str) + 1;
    for (size_t i = 0; i < tensor->count; i++)
        size += repeats_string(old, i) ? 0 : old[i].len;
    Str *strings = mem_resize(NULL, size);
    char *next = (char *)(strings + tensor->count);
    for (size_t i = 0; i < tensor->count; i++) {
        if (old[i].len && !repeats_string(old, i))
            next = mempcpy(next, old[i].ptr, old[i].len);
        strings[i] = (Str){next - old[i].len, old[i].len};
    }
    free(tensor->owned);
    tensor->data = tensor->owned = strings;
    tensor->capacity = 0;
}

void tensor_list_clear(TensorList *list) {
    vec_each (tensor, list)
        tensor_release(*tensor);
    list->count = 0;
}

void tensor_list_free(TensorList *list) {
    tensor_list_clear(list);
    vec_free(list);
}
