#include "dialects/tf/variables.h"

#include "dialects/tensor/types.h"
#include "dialects/tf/ops/context.h"
#include "ir/naming.h"

#define ANONYMOUS_NAME "cd2c89b7-88b7-44c8-ad83-06c2a9158347"
#define DEFAULT_CONTAINER "localhost"

static bool is_ref_variable(const Op *op) {
    return op_is(op, "tf.VariableV2") || op_is(op, "tf.Variable");
}

bool is_variable(const Op *op) {
    return is_ref_variable(op) || op_is(op, "tf.VarHandleOp");
}

const Type *held_type(const Type *type) {
    const Type *handle = type_element(type);
    return type_is_resource(type) && handle->part_count == 1 ? handle->parts[0] : type;
}

/* MLIR leaves the attributes out where the handle's type has them. */
static const Type *held_type_of(const Op *op) {
    const Type *type = op->result_count ? held_type(op->results->type) : NULL;
    return type && type_is_resource(type) ? NULL : type;
}

bool module_has_variables(const Module *module) {
    each_nested (op, module->root)
        if (is_variable(op))
            return true;
    return false;
}

Dtype variable_declared_dtype(const Op *op) {
    return op_attr(op, "dtype") ? ctx_dtype(&(OpContext){op}, "dtype") : dtype_of(held_type_of(op));
}

Shape variable_declared_shape(const Op *op) {
    if (!op_attr(op, "shape"))
        return held_type_of(op) ? shape_of_type(held_type_of(op)) : SHAPE_UNRANKED;
    Shape shape = ctx_shape_attr(&(OpContext){op}, "shape");
    /* The first Variable op wrote an unknown shape as an empty one. */
    return !shape.rank && op_is(op, "tf.Variable") ? SHAPE_UNRANKED : shape;
}

bool use_wants_ref(const Use *use) {
    return use_argument(use) && use_argument(use)->is_ref;
}

static Str shared_name(const Op *op) {
    return attr_to_str(op_attr(op, "shared_name"));
}

bool is_anonymous_resource(const Op *op) {
    return str_is(shared_name(op), ANONYMOUS_NAME) && !is_ref_variable(op);
}

bool variable_goes_by_node_name(const Op *op) {
    return is_ref_variable(op) && !shared_name(op).len;
}

const Attr *resource_key(const Op *op) {
    Str name = variable_goes_by_node_name(op) ? op_node_name(op) : shared_name(op);
    /* To a VarHandleOp, the empty name is a name like any other. */
    if (is_anonymous_resource(op) || (!name.len && !op_is(op, "tf.VarHandleOp")))
        return NULL;
    Module *module = op_module(op);
    Str container = attr_to_str(op_attr(op, "container"));
    /* A ref variable and a resource of the same name are two things. */
    Entry parts[] = {
        {.value = attr_bool(module, is_ref_variable(op))},
        {.value = attr_string(module, container.len ? container : STR(DEFAULT_CONTAINER))},
        {.value = attr_string(module, name)},
    };
    return attr_array(module, parts, COUNT_OF(parts));
}

const void *variable_identity(const Op *op) {
    const Attr *key = resource_key(op);
    return key ? (const void *)key : op;
}
