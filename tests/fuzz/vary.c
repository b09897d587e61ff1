/* Makes attributes and tensors from a fuzzer's bytes: mostly small, and now and then extreme. */
#include "dialects/tensor/types.h"
#include "tests/fuzz/calls.h"

#include <float.h>
#include <math.h>

enum { MOST_ELEMENTS = 512, LONGEST_LIST = 10, FRESH_ELEMENTS = 8 };

#define pick(bytes, array) ((array)[choose(bytes, COUNT_OF(array))])

size_t choose(Str *bytes, size_t count) {
    size_t number = 0;
    for (size_t range = 1; range < count && bytes->len; range <<= 8) {
        number = number << 8 | (uint8_t)*bytes->ptr;
        *bytes = str_skip(*bytes, 1);
    }
    return count ? number % count : 0;
}

/* Values. */

static int64_t any_integer(Str *bytes) {
    enum { SMALL = 12, EDGES = 96 };
    static const int shifts[] = {4, 7, 8, 15, 16, 30, 31, 32, 40, 61, 62, 63};
    size_t choice = choose(bytes, 256);
    if (choice < 256 - EDGES)
        return (int64_t)((choice + 4) % SMALL) - 3;
    uint64_t edge = (UINT64_C(1) << shifts[choice / 8 % COUNT_OF(shifts)]) + choice % 4 - 2;
    return (int64_t)(choice & 4 ? -edge : edge);
}

static double any_real(Str *bytes) {
    static const double edges[] = {NAN,     INFINITY, -INFINITY, -0.0,    FLT_MAX, -FLT_MAX, 1e-45,
                                   FLT_MIN, DBL_MAX,  -DBL_MAX,  DBL_MIN, 1e-7,    1e20,     -1e20};
    size_t choice = choose(bytes, 4);
    return choice == 3 ? pick(bytes, edges) : (double)any_integer(bytes) / (choice == 2 ? 4 : 1);
}

/* It lies in the input, or is a constant. */
static Str any_string(Str *bytes) {
    static const char *const words[] = {"",     "SAME", "VALID", "NCHW", "NHWC",        "NCDHW",
                                        "-1.5", "7",    "a b",   "{}",   "...a,a->...", "é"};
    size_t length = choose(bytes, 32);
    if (length >= 32 - COUNT_OF(words))
        return str_of(words[31 - length]);
    Str string = {bytes->ptr, MIN(length, bytes->len)};
    *bytes = str_skip(*bytes, string.len);
    return string;
}

static Dtype any_dtype(Str *bytes, TypeSet allowed) {
    Dtype dtype = (Dtype)(choose(bytes, DTYPE_COUNT - 1) + 1);
    for (int i = 0; i < DTYPE_COUNT && allowed && !(allowed >> dtype & 1); i++)
        dtype = (Dtype)(dtype % (DTYPE_COUNT - 1) + 1);
    return dtype;
}

static int64_t any_size(Str *bytes) {
    int64_t size = any_integer(bytes);
    return size >= 0 ? size : size == -1 ? SIZE_UNKNOWN : -(size + 2);
}

static Shape any_shape(Str *bytes) {
    static const int ranks[] = {0, 1, 1, 2, 2, 3, 4, 4, 5, 6, 15, MOST_DIMENSIONS, UNRANKED};
    Shape shape = shape_of_rank(pick(bytes, ranks));
    for (int axis = 0; axis < shape.rank; axis++)
        shape.dims[axis] = any_size(bytes);
    return shape;
}

/* Tensors. */

static void set_any_element(Str *bytes, Tensor *tensor, size_t index) {
    if (tensor->dtype == DTYPE_STRING)
        *tensor_string(tensor, index) = any_string(bytes);
    else if (dtype_is_real(tensor->dtype) || dtype_is_complex(tensor->dtype))
        tensor_set_real(tensor, index, any_real(bytes));
    else
        tensor_set_integer(tensor, index, any_integer(bytes));
}

/* It repeats the elements of `like`, if that has some that suit. One that is large is unknown. */
static Tensor *make_tensor(Str *bytes, Dtype dtype, const Shape *shape, Tensor *like) {
    Tensor *tensor = shape_count(shape) <= MOST_ELEMENTS ? tensor_zeros(dtype, shape) : NULL;
    if (!tensor)
        return tensor_abstract(dtype, shape);
    bool suits = like && like->count &&
                 (like->dtype == dtype || (tensor_is_numeric(like) && dtype_is_number(dtype)));
    Tensor *source = !suits                 ? NULL
                     : like->dtype == dtype ? tensor_share(like)
                                            : tensor_cast(like, dtype);
    for (size_t i = 0; i < tensor->count; i++) {
        if (source || i >= FRESH_ELEMENTS)
            memcpy(tensor_at(tensor, i),
                   source ? tensor_at(source, i % source->count)
                          : tensor_at(tensor, i % FRESH_ELEMENTS),
                   dtypes[dtype].size);
        else
            set_any_element(bytes, tensor, i);
    }
    if (dtype == DTYPE_STRING)
        tensor_own_strings(tensor);
    tensor_release(source);
    return tensor;
}

static Tensor *any_tensor(Str *bytes, Dtype dtype) {
    Shape shape = any_shape(bytes);
    return make_tensor(bytes, dtype, &shape, NULL);
}

/* Attributes. */

static const Attr *any_choice(Str *bytes, Module *module, const char *choices) {
    Str rest = str_of(choices), choice = str_cut(&rest, '|');
    for (size_t skipped = choose(bytes, 8); skipped && rest.len; skipped--)
        choice = str_cut(&rest, '|');
    return attr_string(module, choice);
}

/* NULL for a kind that no row reads. */
static const Attr *any_item(Str *bytes, Module *module, const TfAttr *attr, Str kind) {
    if (str_is(kind, "int"))
        return attr_integer(module, any_integer(bytes), "i64");
    if (str_is(kind, "float"))
        return attr_float(module, (float)any_real(bytes), "f32");
    if (str_is(kind, "bool"))
        return attr_bool(module, choose(bytes, 2));
    if (str_is(kind, "string"))
        return attr->registry.choices && choose(bytes, 8) < 7
                   ? any_choice(bytes, module, attr->registry.choices)
                   : attr_string(module, any_string(bytes));
    if (!str_is(kind, "type") && !str_is(kind, "shape"))
        return NULL;
    const Type *element = dtype_to_type(module, (int)any_dtype(bytes, attr->types));
    if (str_is(kind, "type"))
        return attr_type(module, element);
    Shape shape = any_shape(bytes);
    return shape_attr_of(module, shape_to_type(module, &shape, element));
}

/* A list mostly keeps its length and all but one of its items. */
static const Attr *any_value(Str *bytes, Module *module, const TfAttr *attr, const Attr *old) {
    Str kind = str_of(attr->kind);
    if (!str_starts(kind, STR("list(")))
        return any_item(bytes, module, attr, kind);
    kind = (Str){kind.ptr + strlen("list("), kind.len - strlen("list()")};
    bool is_kept = attr_is(old, ATTR_ARRAY) && old->count <= LONGEST_LIST && choose(bytes, 4) < 3;
    size_t count = is_kept ? old->count : choose(bytes, LONGEST_LIST + 1);
    size_t changed = is_kept ? choose(bytes, count) : 0;
    Entry items[LONGEST_LIST];
    for (size_t i = 0; i < count; i++) {
        items[i] = is_kept && i != changed ? old->entries[i]
                                           : (Entry){.value = any_item(bytes, module, attr, kind)};
        if (!items[i].value)
            return NULL;
    }
    return attr_array(module, items, count);
}

static void set_attr(OpCall *call, const TfAttr *attr, const Attr *value) {
    call->attrs = dict_with(call->module, call->attrs, (Entry){str_of(attr->name), value});
}

/* A whole call. */

static Dtype dtype_for(Str *bytes, const OpCall *call, const TfArg *arg) {
    const Attr *stated = arg->type_attr ? dict_get(call->attrs, arg->type_attr) : NULL;
    return attr_is(stated, ATTR_TYPE) ? dtype_of(stated->type)
           : arg->dtype               ? (Dtype)arg->dtype
                                      : any_dtype(bytes, 0);
}

void call_invent(Str *bytes, OpCall *call) {
    vec_each (attr, &call->signature->attrs)
        if (!attr->has_default || str_is(str_of(attr->kind), "type"))
            set_attr(call, attr, any_value(bytes, call->module, attr, NULL));
    size_t length = (choose(bytes, 4) + 1) % 4;
    vec_each (arg, &call->signature->inputs)
        for (size_t i = 0; i < (arg->is_list ? length : 1); i++)
            vec_push(&call->inputs, any_tensor(bytes, dtype_for(bytes, call, arg)));
    vec_each (arg, &call->signature->outputs)
        for (size_t i = 0; i < (arg->is_list ? length : 1); i++)
            vec_push(&call->results, dtype_for(bytes, call, arg));
}

/* Variations. */

static void vary_attr(Str *bytes, OpCall *call) {
    if (!call->signature->attrs.count)
        return;
    const TfAttr *attr = &call->signature->attrs.items[choose(bytes, call->signature->attrs.count)];
    const Attr *old = dict_get(call->attrs, attr->name);
    old = old ? old : tf_default(call->module, attr);
    set_attr(call, attr,
             choose(bytes, 16) == 15 ? NULL : any_value(bytes, call->module, attr, old));
}

/* Stays near the length that it had. */
static void vary_results(Str *bytes, OpCall *call) {
    size_t choice = choose(bytes, 4);
    if (choice == 0)
        vec_push(&call->results, call->results.count ? vec_last(&call->results) : DTYPE_F32);
    else if (choice == 1 && call->results.count)
        call->results.count--;
    else if (call->results.count)
        call->results.items[choose(bytes, call->results.count)] = any_dtype(bytes, 0);
}

/* Inputs must often agree, so these two change all that are like the given one. */

static void vary_dtype(Str *bytes, OpCall *call, Dtype old) {
    Dtype dtype = any_dtype(bytes, 0);
    vec_each (input, &call->inputs)
        if ((*input)->dtype == old)
            tensor_store(input, make_tensor(bytes, dtype, &(*input)->shape, *input));
}

static void vary_size(Str *bytes, OpCall *call, int64_t old) {
    int64_t size = any_size(bytes);
    vec_each (input, &call->inputs) {
        Shape shape = (*input)->shape;
        for (int axis = 0; axis < shape.rank; axis++)
            shape.dims[axis] = shape.dims[axis] == old ? size : shape.dims[axis];
        if (!shape_equal(&shape, &(*input)->shape))
            tensor_store(input, make_tensor(bytes, (*input)->dtype, &shape, *input));
    }
}

static Shape varied_shape(Str *bytes, Shape shape) {
    size_t choice = choose(bytes, 8), rank = (size_t)MAX(shape.rank, 0);
    if (choice < 5 && rank)
        shape.dims[choose(bytes, rank)] = choice ? any_size(bytes) : 0;
    else if (choice == 5 && rank)
        shape_remove(&shape, (int)choose(bytes, rank));
    else if (choice == 6)
        shape_insert(&shape, (int)choose(bytes, rank + 1), 1);
    else
        shape = any_shape(bytes);
    return shape;
}

static Tensor *varied_tensor(Str *bytes, Tensor *old) {
    size_t choice = choose(bytes, 8);
    Shape shape = choice < 4 ? old->shape : varied_shape(bytes, old->shape);
    Tensor *tensor = make_tensor(bytes, old->dtype, &shape, choice == 3 ? NULL : old);
    if (choice < 3 && tensor->count)
        set_any_element(bytes, tensor, choose(bytes, tensor->count));
    return tensor;
}

void call_vary(Str *bytes, OpCall *call, const TensorList *earlier) {
    size_t choice = choose(bytes, 20);
    if (choice == 19 || choice < 5 || !call->inputs.count) {
        (choice == 19 ? vary_results : vary_attr)(bytes, call);
        return;
    }
    Tensor **input = &call->inputs.items[choose(bytes, call->inputs.count)];
    size_t rank = (size_t)MAX((*input)->shape.rank, 0);
    if (choice < 7)
        vary_dtype(bytes, call, (*input)->dtype);
    else if (choice < 9 && rank)
        vary_size(bytes, call, (*input)->shape.dims[choose(bytes, rank)]);
    else if (choice == 9 && earlier->count)
        tensor_store(input, tensor_share(earlier->items[choose(bytes, earlier->count)]));
    else if (choice == 10)
        tensor_store(input, any_tensor(bytes, any_dtype(bytes, 0)));
    else if (choice == 11)
        vec_push(&call->inputs, tensor_share(*input));
    else
        tensor_store(input, varied_tensor(bytes, *input));
}
