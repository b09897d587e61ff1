#include "dialects/tf/op_table.h"

#include "dialects/tensor/types.h"
#include "dialects/tf/inputs.h"
#include "dialects/tf/variables.h"
#include "ir/dense.h"
#include "ir/support/suggest.h"
#include "ir/text/parse.h"

#define LIST(Item, ...) \
    { (const Item[]){__VA_ARGS__}, sizeof((const Item[]){__VA_ARGS__}) / sizeof(Item) }
#define ARGS(...) LIST(TfArg, __VA_ARGS__)
#define ATTRS(...) LIST(TfAttr, __VA_ARGS__)

static const TfOp table[] = {
#include "dialects/tf/op_table.inc"
};

static int by_name(const void *name, const void *op) {
    return str_compare(*(const Str *)name, str_of(((const TfOp *)op)->name));
}

const TfOp *tf_op_named(Str name) {
    return bsearch(&name, table, COUNT_OF(table), sizeof *table, by_name);
}

const TfOp *tf_op_at(size_t index) {
    return index < COUNT_OF(table) ? &table[index] : NULL;
}

Str tf_similar_op(Str name) {
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(table); i++)
        suggestion_consider(&suggestion, str_of(table[i].name));
    return suggestion.best;
}

const TfAttr *tf_attr_named(const TfOp *signature, Str name) {
    for (size_t i = 0; signature && i < signature->attrs.count; i++)
        if (str_is(name, signature->attrs.items[i].name))
            return &signature->attrs.items[i];
    return NULL;
}

bool tf_attr_describes(const TfArgs *args, Str name) {
    vec_each (arg, args)
        if ((arg->type_attr && str_is(name, arg->type_attr)) ||
            (arg->count_attr && str_is(name, arg->count_attr)))
            return true;
    return false;
}

const Attr *tf_default(Module *module, const TfAttr *attr) {
    if (!attr || !attr->default_value)
        return NULL;
    Pair *parsed = map_pair(&module->constants, &module->arena, str_of(attr->default_value));
    if (parsed->value)
        return parsed->value;
    const Attr *value = parse_attr_text(module, attr->default_value, NULL);
    /* Attributes are equal by spelling, so a float gets the one that readers give it. */
    if (attr_is(value, ATTR_FLOAT))
        value = attr_float(module, attr_to_double(value, 0), "f32");
    return parsed->value = (void *)value;
}

const Attr *tf_attr(const Op *op, const char *name) {
    const Attr *attr = op_attr(op, name);
    return attr ? attr : tf_default(op_module(op), tf_attr_named(tf_signature(op), str_of(name)));
}

/* An op of the executor dialect has its controls after the values of its signature. */
static TfSide side_of(const Op *op, const TfArgs *args, uint32_t count, bool is_results) {
    TfSide side = {op, args, op->kind->dialect == &tf_dialect ? count : 0, is_results};
    while (side.count < count && !type_is_control(tf_side_type(side, side.count)))
        side.count++;
    return side;
}

TfSide tf_operands(const Op *op, const TfOp *signature) {
    return side_of(op, &signature->inputs, op->operand_count, false);
}

TfSide tf_results(const Op *op, const TfOp *signature) {
    return side_of(op, &signature->outputs, op->result_count, true);
}

static const char *size_key(const TfArg *arg) {
    return arg->count_attr ? arg->count_attr : arg->type_attr ? arg->type_attr : "";
}

/* What the op's attributes say of the size of a list, or -1. */
static int64_t stated_size(TfSide side, const TfArg *arg) {
    const Attr *segments =
        op_attr(side.op, side.is_results ? "resultSegmentSizes" : "operandSegmentSizes");
    if (!segments)
        segments =
            op_attr(side.op, side.is_results ? "result_segment_sizes" : "operand_segment_sizes");
    const Attr *attr = op_attr(side.op, size_key(arg));
    int64_t size = attr_is(attr, ATTR_ARRAY) ? attr->count : attr_to_int(attr, -1);
    attr_nth_integer(segments, (size_t)(arg - side.args->items), &size);
    return MIN(size, (int64_t)side.count + 1);
}

uint32_t tf_arg_size(TfSide side, const TfArg *arg) {
    if (!arg->is_list)
        return 1;
    bool lists_differ = false;
    vec_each (other, side.args)
        lists_differ |= other->is_list && (strcmp(size_key(other), size_key(arg)) != 0 ||
                                           (other != arg && !*size_key(arg)));
    if (lists_differ && stated_size(side, arg) >= 0)
        return (uint32_t)stated_size(side, arg);
    int64_t left = side.count, sharers = 0;
    vec_each (other, side.args) {
        int64_t size = !other->is_list ? 1 : lists_differ ? stated_size(side, other) : -1;
        left -= MAX(size, 0);
        sharers += size < 0;
    }
    return (uint32_t)(MAX(left, 0) / MAX(sharers, 1));
}

static const Attr *element_type_attr(Module *module, const Type *type) {
    const Type *element =
        type_without_subtypes(module, type_without_ref(module, type_element(type)));
    return element->kind == TYPE_UNKNOWN ? NULL : attr_type(module, element);
}

static const Attr *list_of(TfSide side, uint32_t first, uint32_t count,
                           const Attr *(*describe)(Module *, const Type *)) {
    Module *module = op_module(side.op);
    EntryList items = {0};
    for (uint32_t i = 0; i < count && describe(module, tf_side_type(side, first + i)); i++)
        vec_push(&items, (Entry){.value = describe(module, tf_side_type(side, first + i))});
    const Attr *list = items.count == count ? attr_array(module, items.items, count) : NULL;
    vec_free(&items);
    return list;
}

static const Attr *derive_from_side(TfSide side, const char *name) {
    Module *module = op_module(side.op);
    uint32_t first = 0;
    vec_each (arg, side.args) {
        uint32_t size = tf_arg_size(side, arg);
        bool gives_type = arg->type_attr && strcmp(arg->type_attr, name) == 0;
        if (first + size > side.count)
            return NULL;
        if (arg->count_attr && strcmp(arg->count_attr, name) == 0)
            return attr_integer(module, size, "i64");
        if (gives_type && arg->is_list && !arg->count_attr)
            return list_of(side, first, size, element_type_attr);
        if (gives_type && size)
            return element_type_attr(module, tf_side_type(side, first));
        first += size;
    }
    return NULL;
}

/* A handle's subtype stands for attributes that no argument has. */
static const Attr *derive_from_subtype(const Op *op, const TfAttr *attr) {
    const Type *handle = op->result_count ? type_element(op->results->type) : NULL;
    if (attr->role != ROLE_DERIVED || !handle)
        return NULL;
    if (strcmp(attr->kind, "shape") == 0)
        return shape_attr_of(op_module(op),
                             handle->part_count == 1 ? handle->parts[0] : op->results->type);
    return strcmp(attr->kind, "type") == 0 && handle->part_count == 1
               ? element_type_attr(op_module(op), handle->parts[0])
               : NULL;
}

const Attr *tf_derive_attr(const Op *op, const TfOp *signature, const TfAttr *attr) {
    TfSide results = tf_results(op, signature);
    const Attr *value = derive_from_side(tf_operands(op, signature), attr->name);
    value = value ? value : derive_from_side(results, attr->name);
    bool wants_shapes =
        attr->role == ROLE_DERIVED && (!attr->has_default || op_attr(op, "shape_invariant"));
    if (!value && wants_shapes && strcmp(attr->kind, "list(shape)") == 0)
        return list_of(results, 0, results.count, shape_attr_of);
    return value ? value : derive_from_subtype(op, attr);
}

bool declares_shape(const Op *op) {
    return tf_signature(op) && (is_placeholder(op) || is_variable(op) ||
                                op_is(op, "tf.TemporaryVariable") || op_is(op, "tf.EnsureShape"));
}

const Attr *shape_attr_of(Module *module, const Type *type) {
    Buf *text = &module->scratch;
    text->len = 0;
    buf_puts(text, type_is_shaped(type) && type->rank != UNRANKED ? "<" : "<*");
    for (int i = 0; i < type->rank; i++) {
        buf_puts(text, i ? "x" : "");
        if (type->dims[i] == DYNAMIC)
            buf_char(text, '?');
        else
            buf_int(text, type->dims[i]);
    }
    buf_char(text, '>');
    return attr_intern(
        module, &(Attr){.kind = ATTR_DIALECT, .name = STR("tf_type.shape"), .text = buf_str(text)});
}

bool attr_is_shape(const Attr *attr) {
    return attr_is(attr, ATTR_DIALECT) && str_is(attr->name, "tf_type.shape") &&
           attr->text.len >= 2;
}

const Type *type_with_shape_attr(Module *module, const Type *element, const Attr *shape) {
    Integers dims = attr_is_shape(shape) ? shape->integers : (Integers){0};
    Vec(int64_t) sizes = {0};
    vec_each (size, &dims)
        vec_push(&sizes, MAX(*size, DYNAMIC));
    const Type *type =
        type_tensor(module, element, dims.items ? (int)dims.count : UNRANKED, sizes.items);
    vec_free(&sizes);
    return type;
}

Str attr_callee(const Attr *attr) {
    if (attr_is(attr, ATTR_DIALECT) && attr->count)
        attr = attr->entries[0].value;
    return attr_is(attr, ATTR_SYMBOL) ? attr->text : STR("");
}

static bool nth_dense_integer(const Attr *attr, size_t index, int64_t *value) {
    Dense dense;
    bool exists = dense_decode(attr, index + 2, &dense, NULL) && index < dense.count &&
                  dense.number && dense.number->kind == TYPE_INTEGER;
    if (exists)
        *value = dense_number(&dense, index).integer;
    dense_free(&dense);
    return exists;
}

bool attr_nth_integer(const Attr *attr, size_t index, int64_t *value) {
    if (attr_is(attr, ATTR_DENSE))
        return nth_dense_integer(attr, index, value);
    Integers list = attr_is(attr, ATTR_DIALECT) ? (Integers){0} : attr_integers(attr);
    if (index < list.count)
        *value = list.items[index];
    return index < list.count;
}

const TfArg *use_argument(const Use *use) {
    const TfOp *signature = tf_signature(use->user);
    uint32_t end = 0;
    for (size_t i = 0; signature && i < signature->inputs.count; i++) {
        end += tf_arg_size(tf_operands(use->user, signature), &signature->inputs.items[i]);
        if (use_index(use) < end)
            return &signature->inputs.items[i];
    }
    return NULL;
}
