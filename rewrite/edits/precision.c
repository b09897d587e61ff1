#include "rewrite/edits/precision.h"

#include "dialects/tensor/tensor.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/op_table.h"
#include "dialects/tf/variables.h"
#include "ir/naming.h"
#include "rewrite/edits/edits.h"

#include <complex.h>
#include <math.h>

static Dtype single_dtype(Dtype dtype) {
    return dtype == DTYPE_F64 || dtype == DTYPE_F16 || dtype == DTYPE_BF16 ? DTYPE_F32
           : dtype == DTYPE_C128                                           ? DTYPE_C64
                                                                           : dtype;
}

static bool dtype_changes(Dtype dtype) {
    return single_dtype(dtype) != dtype;
}

static const Type *single_type(Module *module, const Type *type) {
    if (type_is_shaped(type))
        return type_with_element(module, type, single_type(module, type->element));
    if (dtype_changes(dtype_of(type)))
        return dtype_to_type(module, (int)single_dtype(dtype_of(type)) +
                                         (type_is_ref(type) ? DTYPE_REF_OFFSET : 0));
    if (!type->part_count)
        return type;
    TypeList parts = {0};
    for (uint32_t i = 0; i < type->part_count; i++)
        vec_push(&parts, single_type(module, type->parts[i]));
    type = type->kind == TYPE_FUNCTION
               ? type_function(module, parts.items, type->input_count, type->part_count)
               : type_dialect(module, type->name, parts.items, type->part_count);
    vec_free(&parts);
    return type;
}

/* Attributes. */

static bool leaves_range(const Tensor *old, const Tensor *single) {
    for (size_t i = 0;
         dtype_fraction_bits(old->dtype) > dtype_fraction_bits(single->dtype) && i < old->count;
         i++) {
        double before = cabs(tensor_complex(old, i)), after = cabs(tensor_complex(single, i));
        if ((isinf(after) && !isinf(before)) || (after == 0 && before != 0))
            return true;
    }
    return false;
}

static const Attr *with_type(Module *module, const Attr *attr, const Type *type) {
    Attr copy = *attr;
    copy.type = type;
    return attr_intern(module, &copy);
}

static const Attr *single_constant(Module *module, const Attr *attr, bool *is_out_of_range) {
    /* Any other form takes a byte for each element. A splat must stay as small as it is. */
    bool is_splat = type_element_count(attr->type) > (int64_t)attr->text.len;
    const Type *scalar = type_tensor(module, type_element(attr->type), 0, NULL);
    Tensor *old = tensor_from_attr(is_splat ? with_type(module, attr, scalar) : attr);
    if (!old)
        return attr;
    Tensor *single = tensor_cast(old, single_dtype(old->dtype));
    *is_out_of_range |= leaves_range(old, single);
    const Attr *result = tensor_to_attr(module, single);
    tensor_release(old);
    tensor_release(single);
    return is_splat ? with_type(module, result, single_type(module, attr->type)) : result;
}

static const Attr *single_attr(Module *module, const Attr *attr, bool *is_out_of_range) {
    if (attr_is(attr, ATTR_TYPE))
        return attr_type(module, single_type(module, attr->type));
    if (attr_is(attr, ATTR_DENSE) && attr->type && dtype_changes(dtype_of(attr->type)))
        return single_constant(module, attr, is_out_of_range);
    if (!attr || !attr->count)
        return attr;
    EntryList entries = {0};
    bool differs = false;
    each_entry (entry, attr) {
        vec_push(&entries, *entry);
        vec_last(&entries).value = single_attr(module, entry->value, is_out_of_range);
        differs |= vec_last(&entries).value != entry->value;
    }
    Attr copy = *attr;
    copy.entries = entries.items;
    attr = differs ? attr_intern(module, &copy) : attr;
    vec_free(&entries);
    return attr;
}

/* Ops that must keep their types. */

/* They read or write the bytes of numbers, or exchange them with code outside the graph. */
static const char *const width_dependent[] = {
    "tf.Bitcast",         "tf.DecodeRaw",     "tf.DecodePaddedRaw", "tf.ParseTensor",
    "tf.SerializeTensor", "tf.RestoreV2",     "tf.Restore",         "tf.RestoreSlice",
    "tf.SaveV2",          "tf.PyFunc",        "tf.PyFuncStateless", "tf.EagerPyFunc",
    "tf.Fingerprint",     "tf.XlaCallModule",
};

static bool demands_width(const TfOp *signature, const TfArgs *args) {
    vec_each (arg, args) {
        const TfAttr *attr =
            arg->type_attr ? tf_attr_named(signature, str_of(arg->type_attr)) : NULL;
        TypeSet singles = 1U << DTYPE_F32 | 1U << DTYPE_C64;
        bool has_others = attr && (attr->types & (1U << DTYPE_F64 | 1U << DTYPE_F16));
        if (dtype_changes((Dtype)arg->dtype) || (has_others && !(attr->types & singles)))
            return true;
    }
    return false;
}

static bool has_changing_value(const Op *op) {
    bool has_any = false;
    each_operand (use, op)
        has_any |= dtype_changes(dtype_of(use->type));
    each_result (value, op)
        has_any |= dtype_changes(dtype_of(value->type));
    return has_any;
}

static bool must_keep_types(const Op *op) {
    if (op->kind->dialect != &tf_dialect || call_kind(op) || !has_changing_value(op))
        return false;
    for (size_t i = 0; i < COUNT_OF(width_dependent); i++)
        if (op_is(op, width_dependent[i]))
            return true;
    const TfOp *signature = tf_signature(op);
    return !signature || demands_width(signature, &signature->inputs) ||
           demands_width(signature, &signature->outputs);
}

static Value *insert_cast(Op *before, const Op *node, Value *value, const Type *type) {
    Str name = derived_name(op_module(node), op_node_name(node), "Cast");
    return insert_tf_op(before, (NewOp){"Cast", name, &value, 1, &type, 1})->results;
}

static void cast_results(Op *node) {
    UseList uses = {0};
    each_result (value, node) {
        const Type *single = single_type(op_module(node), value->type);
        uses.count = 0;
        each_use (use, value)
            vec_push(&uses, use);
        if (!uses.count || !dtype_changes(dtype_of(value->type)))
            continue;
        Value *cast = insert_cast(node->next, node, value, single);
        vec_each (use, &uses)
            edit_set_operand(*use, cast);
    }
    vec_free(&uses);
}

/* Each operand gets a Cast to the type that it has now, and keeps when its source has changed. */
static void cast_around(Op *op, Table *fixed) {
    Op *node = op_outer(op);
    each_operand (use, op)
        if (dtype_changes(dtype_of(use->type))) {
            edit_set_operand(use, insert_cast(node, node, use->value, use->type));
            set_add(fixed, value_op(use->value));
        }
    set_add(fixed, node);
    if (node->next)
        cast_results(node);
}

/* The rest. */

static bool retype_values(Module *module, Value *values, uint32_t count) {
    bool changed = false;
    for (Value *value = values; count--; value++) {
        const Type *single = single_type(module, value->type);
        changed |= single != value->type;
        if (single != value->type)
            edit_set_type(value, single);
    }
    return changed;
}

static void retype_op(Op *op, PrecisionChange *change) {
    Module *module = op_module(op);
    bool is_out_of_range = false;
    const Attr *attrs = single_attr(module, op->attrs, &is_out_of_range);
    if (attrs != op->attrs)
        edit_set_attrs(op, attrs);
    if (is_out_of_range)
        vec_push(&change->out_of_range, op);
    change->retyped += retype_values(module, op->results, op->result_count) && op_inner(op) == op &&
                       executor_op(op) != EXEC_GRAPH;
    each_region (region, op)
        each_block (block, region)
            retype_values(module, block->head->args, block->head->arg_count);
}

static bool is_idle_cast(const Op *op) {
    return op_is(op, "tf.Cast") && op->operand_count == 1 && op->result_count == 1 &&
           dtype_of(op->operands->type) == dtype_of(op->results->type) &&
           dtype_fraction_bits(dtype_of(op->results->type));
}

static void make_identity(Op *cast) {
    static const char *const own[] = {"SrcT", "DstT", "Truncate"};
    edit_set_kind(cast, module_kind(op_module(cast), STR("tf.Identity")));
    for (size_t i = 0; i < COUNT_OF(own); i++)
        edit_set_attr(cast, str_of(own[i]), NULL);
}

static bool check_op(Op *op, Buf *error) {
    if (is_variable(op) && dtype_changes(variable_declared_dtype(op)))
        return refuse(error, node_of_op(op_outer(op)),
                      "is a variable that is saved as %s; `freeze` first",
                      dtype_name(variable_declared_dtype(op)));
    if (op->flags & OP_VERBATIM && has_changing_value(op))
        return refuse(error, node_of_op(op_outer(op)),
                      "has syntax that islet does not understand, so its types cannot change");
    return true;
}

bool precision_make_single(Module *module, PrecisionChange *change, Buf *error) {
    each_nested (op, module->root) {
        if (!check_op(op, error))
            return false;
        if (must_keep_types(op))
            vec_push(&change->kept, op);
    }
    Table fixed = {0};
    vec_each (op, &change->kept)
        cast_around(*op, &fixed);
    each_nested (op, module->root)
        if (!set_slot(&fixed, op_outer(op))->item)
            retype_op(op, change);
    table_free(&fixed);
    each_nested (op, module->root)
        if (change->retyped && is_idle_cast(op))
            make_identity(op);
    return true;
}

void precision_change_free(PrecisionChange *change) {
    vec_free(&change->kept);
    vec_free(&change->out_of_range);
}
