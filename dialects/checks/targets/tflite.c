/* What the converter folds, and what it does with control flow, inputs and state. */
#include "dialects/checks/targets/tflite.h"

#include "dialects/analysis/effects.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/inputs.h"
#include "dialects/tf/ops/row.h"
#include "dialects/tf/variables.h"

typedef struct Conversion {
    Needed *needed;
    bool freezes; /* the variables */
    Table shared_bodies;
} Conversion;

const Tensor *tflite_known(const TfliteCase *c, const Value *value) {
    const Tensor *tensor = value ? inferred_tensor(c->judge->inference, value) : NULL;
    return tensor && tensor_is_numeric(tensor) ? tensor : NULL;
}

Refusal tflite_refuse(const TfliteCase *c, Refusal refusal, const char *why) {
    buf_puts(c->why, why);
    return refusal;
}

static bool reads_variable(const Op *op) {
    return op_is(op, "tf.ReadVariableOp") || op_is(op, "tf.ResourceGather");
}

static bool gives_no_elements(const Judge *judge, const Op *op) {
    if (op->result_count != 1 || !op->operand_count)
        return false;
    Shape shape = inferred_shape(judge->inference, op->results);
    return shape_is_known(&shape) && !shape_count(&shape);
}

static Treatment treatment(const Judge *judge, const Op *op) {
    const Conversion *conversion = judge->state;
    if (call_kind(op))
        return writes_state(op) ? KEPT_IF_REACHED : KEPT_IF_USED;
    if (op_is(op, "tf.Assert") || (conversion->freezes && is_variable(op)))
        return FOLDED_ALWAYS;
    if (is_placeholder_with_default(op))
        return op_is_pinned(op) ? KEPT_IF_USED : FOLDED_WITH_OPERANDS;
    if (reads_variable(op) || row_has(op_row(op), TFOP_CHECKS))
        return FOLDED_WITH_OPERANDS;
    Treatment usual = usual_treatment(judge, op);
    if (usual != KEPT_IF_REACHED && op->result_count && type_is_variant(op->results->type))
        return KEPT_IF_USED;
    if (usual > FOLDED_WITH_OPERANDS)
        return usual;
    if (op_passes_on(op))
        return FOLDED_WITH_OPERANDS;
    return gives_no_elements(judge, op) ? FOLDED_ALWAYS : usual;
}

static bool assigns_a_variable(const Judge *judge, const Needed *needed) {
    each_nested (op, judge->module->root)
        if (op_is_reached(needed, op) && row_has(op_row(op), TFOP_ASSIGNS))
            return true;
    return false;
}

/* The converter freezes a model that has its checkpoint. Where that assigns to some variables, none
 * is taken for a constant here. */
static void begin(Judge *judge) {
    Conversion *conversion = judge->state = mem_zeroed(1, sizeof *conversion);
    conversion->freezes = judge->module->saved_resources;
    conversion->needed = needed_analyse(judge, treatment);
    if (conversion->freezes && assigns_a_variable(judge, conversion->needed)) {
        needed_free(conversion->needed);
        conversion->freezes = false;
        conversion->needed = needed_analyse(judge, treatment);
    }
    tflite_find_shared_bodies(judge, conversion->needed, &conversion->shared_bodies);
}

static void end(Judge *judge) {
    Conversion *conversion = judge->state;
    needed_free(conversion->needed);
    table_free(&conversion->shared_bodies);
    free(conversion);
}

/* The converter changes the body's signature for the first loop, and then fails on the next. */
static bool shares_body_with_list(const TfliteCase *c) {
    Conversion *conversion = c->judge->state;
    const Op *body = call_kind(c->op) == CALL_WHILE ? callee_of(c->op, WHILE_BODY) : NULL;
    if (body && set_slot(&conversion->shared_bodies, body)->item)
        each_operand (use, c->op)
            if (type_is_variant(use->type))
                return true;
    return false;
}

/* Most of what cannot be made functional is an error of `verify flow` already. */
static Refusal check_control_flow(const TfliteCase *c) {
    const Op *op = c->op;
    if (sound_executor_op(op) == EXEC_MERGE && op->results[1].uses)
        return tflite_refuse(c, REFUSED_CONTROL_FLOW,
                             "has its value_index used, so TFLite cannot make it an If");
    if (executor_op(op) == EXEC_SWITCH_N ||
        (call_kind(op) == CALL_CASE && (call_is_lazy(op) || !tflite_known(c, op_operand(op, 0)))))
        return tflite_refuse(c, REFUSED_CONTROL_FLOW,
                             "picks its branch by an index, but TFLite has only If and While");
    if (shares_body_with_list(c))
        return tflite_refuse(c, REFUSED_CONTROL_FLOW,
                             "carries a list, so TFLite needs its body to serve only one loop, "
                             "which is called from one place");
    return NOT_REFUSED;
}

static Refusal check_input(const TfliteCase *c) {
    Dtype dtype = c->op->result_count ? dtype_of(c->op->results->type) : DTYPE_NONE;
    static const Dtype refused[] = {DTYPE_BF16, DTYPE_QI8,  DTYPE_QU8,
                                    DTYPE_QI16, DTYPE_QU16, DTYPE_QI32};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        if (dtype == refused[i]) {
            buf_printf(c->why, "is an input of %s, which TFLite cannot have", dtype_name(dtype));
            return REFUSED_DTYPE;
        }
    return NOT_REFUSED;
}

static Refusal check_variable(const TfliteCase *c) {
    if (c->judge->module->saved_resources)
        return NOT_REFUSED;
    return tflite_refuse(c, REFUSED_KIND,
                         "is a variable, which TFLite takes only from a SavedModel; `freeze` makes "
                         "it a constant");
}

static Refusal check_table(const TfliteCase *c) {
    const Attr *key = op_attr(c->op, "key_dtype"), *value = op_attr(c->op, "value_dtype");
    if (!attr_is(key, ATTR_TYPE) || !attr_is(value, ATTR_TYPE))
        return NOT_REFUSED;
    Dtype from = dtype_of(key->type), to = dtype_of(value->type);
    if ((from == DTYPE_STRING && to == DTYPE_I64) || (from == DTYPE_I64 && to == DTYPE_STRING))
        return NOT_REFUSED;
    return tflite_refuse(c, REFUSED_DTYPE,
                         "is no table between strings and i64, the only kind that TFLite has");
}

/* Those that no probe can stand for. A variable or a table is blamed, and not its users. */
static const struct {
    const char *name;
    Refusal (*check)(const TfliteCase *c); /* NULL if it always converts */
} unprobed[] = {
    {"tf.AssignAddVariableOp"},
    {"tf.AssignSubVariableOp"},
    {"tf.AssignVariableOp"},
    {"tf.HashTableV2", check_table},
    {"tf.LookupTableFindV2"},
    {"tf.LookupTableImportV2"},
    {"tf.LookupTableSizeV2"},
    {"tf.NoOp"},
    {"tf.Placeholder", check_input},
    {"tf.PlaceholderWithDefault", check_input},
    {"tf.ReadVariableOp"},
    {"tf.ResourceGather"},
    {"tf.VarHandleOp", check_variable},
    {"tf.Variable", check_variable},
    {"tf.VariableV2", check_variable},
};

static Refusal check_op(const TfliteCase *c) {
    for (size_t i = 0; i < COUNT_OF(unprobed); i++)
        if (op_is(c->op, unprobed[i].name))
            return unprobed[i].check ? unprobed[i].check(c) : NOT_REFUSED;
    if (tflite_lowers_list_op(c->op))
        return tflite_check_list_op(c);
    size_t length = c->why->len;
    Refusal refusal = tflite_check_limits(c);
    if (refusal && !tflite_rewrites(c))
        return refusal;
    c->why->len = length;
    return tflite_check_rules(c);
}

/* The converter lowers lists before it drops the unused variables of a While. */
static bool is_converted(const Needed *needed, const Op *op) {
    return op_is_needed(needed, op) ||
           (op_is_reached(needed, op) && op->result_count && type_is_variant(op->results->type) &&
            op_outer(op)->results->uses && tflite_lowers_list_op(op));
}

static Refusal refusal(Judge *judge, const Op *op, Buf *why) {
    const Conversion *conversion = judge->state;
    const TfliteCase c = {judge, conversion->needed, op, why};
    if (!is_converted(c.needed, op) || op_has(op, TRAIT_CONSTANT | TRAIT_TERMINATOR) ||
        op_is(op, "tf.Assert"))
        return NOT_REFUSED;
    if (op->kind->dialect != &tf_dialect || call_kind(op) || op->region_count)
        return check_control_flow(&c);
    return check_op(&c);
}

static const char *mistranslation(const Judge *judge, const Op *op) {
    const Conversion *conversion = judge->state;
    const TfliteCase c = {judge, conversion->needed, op};
    return op_is_needed(c.needed, op) ? tflite_mistranslation(&c) : NULL;
}

static bool needs_copy(const Judge *judge, const Op *loop, uint32_t index) {
    const Conversion *conversion = judge->state;
    const TfliteCase c = {judge, conversion->needed, loop};
    return op_is_needed(c.needed, loop) && tflite_variable_takes_other(&c, index);
}

static bool has_kind(const Target *target, const char *name) {
    (void)target;
    for (size_t i = 0; i < COUNT_OF(unprobed); i++)
        if (str_is(str_skip(str_of(unprobed[i].name), strlen("tf.")), name))
            return true;
    const OpRow *row = op_row_named(str_of(name));
    return tflite_has_builtin(name) || tflite_lowers_list_kind(name) ||
           strcmp(name, "Const") == 0 || row_has(row, TFOP_PASSES_ON) ||
           (row_has(row, TFOP_CALLS) && ((const CallOp *)row->variant)->kind != CALL_CASE);
}

const Target tflite_target = {"tflite",
                              begin,
                              end,
                              refusal,
                              .has_channels_last = true,
                              .mistranslation = mistranslation,
                              .needs_copy = needs_copy,
                              .has_kind = has_kind};
