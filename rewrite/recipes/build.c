/* Emits a recipe's body in the place of a node, in that node's dtype and with its attributes. */
#include "rewrite/recipes/recipe.h"

#include "dialects/builtin/func.h"
#include "dialects/tensor/types.h"
#include "dialects/tf/instantiation.h"
#include "ir/dense.h"
#include "ir/text/parse.h"
#include "ir/text/print.h"

#include <math.h>

typedef struct Builder {
    Emitter *e;
    const Recipe *recipe;
    Dtype dtype;  /* that the recipe's written one stands for */
    Value **made; /* the first result of each op, by its id from the body's first on */
    Buf *why;
} Builder;

static Dtype actual_dtype(const Builder *b, const Type *written) {
    return dtype_of(written) == b->recipe->written ? b->dtype : dtype_of(written);
}

static Value **made_for(Builder *b, const Op *op) {
    return &b->made[op->id - op_body(b->recipe->function)->first->id];
}

static Value *actual_value(Builder *b, const Value *written) {
    return value_op(written) ? *made_for(b, value_op(written)) + written->index
                             : emit_input(b->e, written->index);
}

/* Attributes. */

/* The node's own, or its default, or what its types imply; or NULL. */
static const Attr *node_attr(const Builder *b, Str name) {
    const Op *op = b->e->op;
    const TfAttr *known = tf_signature(op) ? tf_attr_named(tf_signature(op), name) : NULL;
    if (!known || dict_find(op->attrs, name))
        return dict_find(op->attrs, name);
    const Attr *derived = tf_derive_attr(op, tf_signature(op), known);
    return derived ? derived : tf_attr(op, known->name);
}

/* The same attribute in the node's module. */
static const Attr *imported(const Builder *b, const Attr *written) {
    Buf text = {0};
    print_attr_to(&text, op_module(b->recipe->function), written);
    const Attr *attr = parse_attr_text(b->e->module, buf_cstr(&text), NULL);
    buf_free(&text);
    return attr;
}

/* TensorFlow keeps a float attribute in 32 bits. */
static bool attrs_match(const Attr *a, const Attr *b) {
    if (!a || !b || a == b)
        return a && b;
    if (a->kind == ATTR_INTEGER && b->kind == ATTR_INTEGER)
        return attr_to_int(a, 0) == attr_to_int(b, 0);
    if (a->kind == ATTR_FLOAT || b->kind == ATTR_FLOAT)
        return (float)attr_to_double(a, NAN) == (float)attr_to_double(b, NAN);
    bool match = a->kind == ATTR_ARRAY && b->kind == ATTR_ARRAY && a->count == b->count;
    for (uint32_t i = 0; match && i < a->count; i++)
        match = attrs_match(a->entries[i].value, b->entries[i].value);
    return match;
}

static const Attr *actual_attr(const Builder *b, const Attr *written) {
    Str name = attr_placeholder(written);
    const Attr *attr = name.len ? node_attr(b, name) : imported(b, written);
    if (!attr)
        fail(b->why, "needs the attribute %.*s", STR_ARG(name));
    return attr;
}

static const Attr *with_dtype(Module *module, const Attr *attrs, const char *name, Dtype dtype) {
    return dict_with(module, attrs,
                     (Entry){str_of(name), attr_type(module, dtype_to_type(module, (int)dtype))});
}

/* With those, such as a Cast's DstT, that MLIR leaves to the result's type. NULL on failure. */
static const Attr *actual_attrs(const Builder *b, const Op *op) {
    Module *module = b->e->module;
    const Attr *attrs = attr_dict(module, NULL, 0);
    each_entry (entry, op->attrs) {
        const Attr *value = actual_attr(b, entry->value);
        if (!value)
            return NULL;
        attrs = dict_with(module, attrs, (Entry){entry->name, value});
    }
    vec_each (known, &tf_signature(op)->attrs) {
        const Attr *derived = tf_derive_attr(op, tf_signature(op), known);
        if (attr_is(derived, ATTR_TYPE))
            attrs = with_dtype(module, attrs, known->name, actual_dtype(b, derived->type));
        else if (attr_is(derived, ATTR_INTEGER))
            attrs = dict_with(module, attrs, (Entry){str_of(known->name), imported(b, derived)});
    }
    return attrs;
}

/* Constants. */

/* A decimal literal is read again as f64, so that it keeps the digits that f32 has no room for. */
static Tensor *with_all_digits(Module *module, const Attr *value) {
    Attr wide = *value;
    if (value->kind == ATTR_DENSE && dtype_is_real(dtype_of(value->type)) &&
        dense_is_decimal(value))
        wide.type = type_with_element(module, value->type, type_named(module, "f64"));
    return tensor_from_attr(&wide);
}

static Tensor *tensor_of_numbers(const Attr *attr) {
    Integers integers = attr_integers(attr);
    if (attr->kind == ATTR_FLOAT)
        return tensor_scalar(DTYPE_F64, (Number){.real = (float)attr_to_double(attr, 0)});
    if (attr->kind == ATTR_INTEGER || attr->kind == ATTR_BOOL)
        return tensor_scalar(DTYPE_I64, (Number){.integer = attr_to_int(attr, attr_is_true(attr))});
    if (!integers.items)
        return tensor_from_attr(attr);
    Tensor *vector = tensor_zeros(DTYPE_I64, &SHAPE((int64_t)integers.count));
    for (size_t i = 0; vector && i < integers.count; i++)
        tensor_set_integer(vector, i, integers.items[i]);
    return vector;
}

/* NULL if the dtype is not a float's, and cannot hold the very numbers. */
static Tensor *converted(Tensor *source, Dtype dtype) {
    if (source->dtype == dtype)
        return tensor_share(source);
    if (!tensor_is_numeric(source) || !dtype_is_number(dtype))
        return NULL;
    Tensor *result = tensor_cast(source, dtype);
    for (size_t i = 0; result && !dtype_fraction_bits(dtype) && i < result->count; i++)
        if (tensor_real(result, i) != tensor_real(source, i))
            tensor_store(&result, NULL);
    return result;
}

static Value *emit_written_constant(Builder *b, const Op *op) {
    const Attr *written = op_attr(op, "value");
    Dtype dtype = actual_dtype(b, op->results->type);
    const Attr *value = attr_placeholder(written).len ? actual_attr(b, written) : written;
    if (!value)
        return NULL;
    Tensor *source =
        value == written ? with_all_digits(op_module(op), value) : tensor_of_numbers(value);
    Tensor *constant = source ? converted(source, dtype) : NULL;
    tensor_release(source);
    if (!constant)
        fail(b->why, "has a constant at line %u that %s cannot hold", op_position(op).line,
             dtype_name(dtype));
    return emit_constant(b->e, constant);
}

/* The body. */

static Value *emit_written_op(Builder *b, const Op *op) {
    const Attr *attrs = actual_attrs(b, op);
    if (!attrs)
        return NULL;
    ValueList operands = {0};
    each_operand (use, op)
        vec_push(&operands, actual_value(b, use->value));
    Value *result = emit_op(b->e, tf_signature(op)->name, attrs, operands.items, operands.count);
    vec_free(&operands);
    if (result && op_inner(value_op(result))->result_count == op->result_count)
        return result;
    fail(b->why, "has a %s at line %u that cannot take its operands here", tf_signature(op)->name,
         op_position(op).line);
    return NULL;
}

static bool emit_results(Builder *b, const Op *terminator) {
    each_operand (use, terminator) {
        Value *result = actual_value(b, use->value);
        emit_result(b->e, result);
        if (use_index(use) >= b->e->op->result_count)
            continue;
        const Value *old = &b->e->node->results[use_index(use)];
        Shape shape = emit_shape(b->e, result), old_shape = shape_of_type(old->type);
        if ((emit_dtype(old) && emit_dtype(result) != emit_dtype(old)) ||
            !shape_merge(&shape, &old_shape))
            return fail(b->why, "gives a %s in place of a %s", result->type->text.ptr,
                        old->type->text.ptr);
    }
    return true;
}

static bool emit_body(Builder *b) {
    const Block *body = op_body(b->recipe->function);
    b->made = arena_array(&b->e->arena, Value *, body->last->id - body->first->id + 1);
    for (const Op *op = body->first; op != body->last; op = op->next) {
        Value *result =
            op_has(op, TRAIT_CONSTANT) ? emit_written_constant(b, op) : emit_written_op(b, op);
        if (!result)
            return false;
        *made_for(b, op) = result;
    }
    return emit_results(b, body->last);
}

/* Whether it is for this node. */

static bool fits_argument(Builder *b, const Value *argument) {
    const Value *input = emit_input(b->e, argument->index);
    Shape wanted = shape_of_type(argument->type), shape = emit_shape(b->e, input);
    bool fits = emit_dtype(input) == actual_dtype(b, argument->type) &&
                (wanted.rank < 0 || wanted.rank == shape.rank);
    for (int i = 0; fits && i < wanted.rank; i++)
        fits = !size_is_known(wanted.dims[i]) || wanted.dims[i] == shape.dims[i];
    return fits || fail(b->why, "needs input %u to be known as a %s", argument->index,
                        argument->type->text.ptr);
}

static bool fits_node(Builder *b) {
    const Block *body = op_body(b->recipe->function);
    const Attr *conditions = b->recipe->conditions;
    uint32_t inputs = body->head->arg_count, results = body->last->operand_count;
    if (inputs != b->e->op->operand_count || results < b->e->op->result_count)
        return fail(b->why, "is for %u input%s and %u result%s", inputs, plural(inputs), results,
                    plural(results));
    if (inputs && !recipe_serves(b->recipe, b->dtype))
        return fail(b->why, "is not for %s", b->dtype ? dtype_name(b->dtype) : "an unknown dtype");
    for (uint32_t i = 0; i < inputs; i++)
        if (!fits_argument(b, &body->head->args[i]))
            return false;
    for (uint32_t i = 0; conditions && i < conditions->count; i++) {
        const Entry *condition = &conditions->entries[i];
        if (!attrs_match(node_attr(b, condition->name), imported(b, condition->value)))
            return fail(b->why, "is for another value of %.*s", STR_ARG(condition->name));
    }
    return true;
}

bool recipe_emit(Emitter *e, const Recipe *recipe, Buf *why) {
    Builder b = {e, recipe, emit_dtype(emit_input(e, 0)), .why = why};
    return fits_node(&b) && emit_body(&b);
}

bool recipe_build(Emitter *e, const Replacement *self) {
    Buf why = {0};
    bool ok = recipe_emit(e, self->variant, &why);
    buf_free(&why);
    return ok;
}
