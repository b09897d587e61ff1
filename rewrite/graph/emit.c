#include "rewrite/graph/emit.h"

#include "dialects/tensor/types.h"
#include "ir/naming.h"
#include "ir/text/parse.h"
#include "rewrite/edits/results.h"
#include "rewrite/passes/optimize/optimize.h"

#include <stdarg.h>

typedef struct ValueFact {
    const Value *value;
    Tensor *tensor;
} ValueFact;

static bool arrives_in(const Flow *flow, const Op *node, const Value *value) {
    const Op *producer = value_op(value);
    return (!producer || producer->id < flow->op_count) &&
           flow_value_context(flow, op_parent(node), value) == flow_node(flow, node)->context;
}

Emitter emitter_for(Op *node, const Flow *flow, Inference *inference) {
    Emitter e = {op_module(node), node, op_inner(node), inference};
    const Context *context = is_node(node) ? flow_node(flow, node)->context : NULL;
    e.is_confined = context && context->kind != CONTEXT_GRAPH;
    for (uint32_t i = 0; e.is_confined && !e.anchor && i < e.op->operand_count; i++)
        e.anchor = arrives_in(flow, node, op_operand(e.op, i)) ? op_operand(e.op, i) : NULL;
    return e;
}

/* Each data input of such a node is either new, and so confined already, or gated like the node. */
Emitter emitter_within(const Emitter *outer, Op *node) {
    Emitter e = {outer->module, node, op_inner(node), outer->inference, outer->is_confined};
    e.anchor = outer->anchor;
    e.gate = outer->gate;
    return e;
}

void emitter_free(Emitter *e) {
    vec_free(&e->results);
    vec_free(&e->made);
    table_free(&e->facts);
    tensor_list_free(&e->held);
    arena_free(&e->arena);
}

static void *give_up(Emitter *e) {
    e->failed = true;
    return NULL;
}

/* What is known. */

static Tensor *remember(Emitter *e, const Value *value, Tensor *owned) {
    vec_push(&e->held, owned);
    table_put(&e->facts, pointer_slot(&e->facts, value),
              arena_copy(&e->arena, &(ValueFact){value, owned}, sizeof(ValueFact)));
    return owned;
}

static bool is_new(Emitter *e, const Value *value) {
    return e->made.count && value_op(value) && value_op(value)->id >= e->made.items[0]->id;
}

static Tensor *fact_of(Emitter *e, const Value *value) {
    const ValueFact *known = pointer_slot(&e->facts, value)->item;
    if (known)
        return known->tensor;
    inference_carry_over(e->inference, e->module);
    Tensor *inferred = (Tensor *)inferred_tensor(e->inference, value);
    Tensor *constant = inferred && tensor_is_dense(inferred) ? NULL : constant_tensor(value);
    Shape shape = shape_of_type(value->type);
    return remember(e, value,
                    constant   ? constant
                    : inferred ? tensor_share(inferred)
                               : tensor_abstract(dtype_of(value->type), &shape));
}

Value *emit_input(const Emitter *e, uint32_t index) {
    return index < e->op->operand_count ? op_operand(e->op, index) : NULL;
}

Shape emit_shape(Emitter *e, const Value *value) {
    return value ? fact_of(e, value)->shape : SHAPE_UNRANKED;
}

Dtype emit_dtype(const Value *value) {
    return value ? dtype_of(value->type) : DTYPE_NONE;
}

void emit_assume(Emitter *e, const Value *value, Shape shape) {
    remember(e, value, tensor_abstract(dtype_of(value->type), &shape));
}

const Tensor *emit_known(Emitter *e, const Value *value) {
    return value && tensor_is_dense(fact_of(e, value)) ? fact_of(e, value) : NULL;
}

int64_t emit_known_int(Emitter *e, const Value *value) {
    const Tensor *known = emit_known(e, value);
    return known && known->count == 1 && dtype_is_integer(known->dtype) ? tensor_integer(known, 0)
                                                                        : SIZE_UNKNOWN;
}

Shape emit_result_shape(Emitter *e, uint32_t index) {
    return emit_shape(e, index < e->op->result_count ? &e->node->results[index] : NULL);
}

Tensor *emit_probe(Emitter *e, const char *kind, Tensor *const *inputs) {
    Complaint complaint = {0};
    Tensor *result =
        ctx_delegate(&(OpContext){e->op, .complaint = &complaint},
                     arena_printf(&e->arena, "tf.%s", kind).ptr, inputs, e->op->operand_count);
    buf_free(&complaint.text);
    if (result && !tensor_is_dense(result))
        tensor_store(&result, NULL);
    return result;
}

bool emit_needs_result(const Emitter *e, uint32_t index) {
    return e->node->results[index].uses ||
           (is_node(e->node) && (op_is_pinned(e->node) || graph_lacks_outputs(op_parent(e->node))));
}

/* New nodes. */

const Attr *emit_attrs(Emitter *e, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Str entries = arena_vprintf(&e->arena, format, arguments);
    va_end(arguments);
    const Attr *attrs =
        parse_attr_text(e->module, arena_printf(&e->arena, "{%s}", entries.ptr).ptr, NULL);
    return attrs ? attrs : give_up(e);
}

/* A node that reads a new one runs only when that has. Any other must wait as the old one did. */
static void list_waits(Emitter *e, Value *const *operands, size_t count, ValueList *controls) {
    bool reads_anchor = false;
    for (size_t i = 0; i < count; i++) {
        if (is_new(e, operands[i]))
            return;
        reads_anchor |= operands[i] == e->anchor;
    }
    if (is_node(e->node))
        list_controls(e->node, controls);
    if (!e->anchor || reads_anchor)
        return;
    e->gate = e->gate ? e->gate : control_of_value(e->node, e->anchor);
    for (size_t i = 0; i < controls->count; i++)
        if (controls->items[i] == e->gate)
            return;
    vec_push(controls, e->gate);
}

static Op *insert(Emitter *e, NewOp spec) {
    ValueList controls = {0};
    list_waits(e, spec.operands, spec.operand_count, &controls);
    spec.name = derived_name(e->module, op_node_name(e->node), spec.op);
    spec.controls = controls.items;
    spec.control_count = controls.count;
    vec_push(&e->made, insert_tf_op(e->node, spec));
    vec_free(&controls);
    return vec_last(&e->made);
}

static const Attr *without_derived(Module *module, const TfOp *signature, const Attr *attrs) {
    vec_each (attr, &signature->attrs)
        if (attr->role == ROLE_DERIVED && dict_get(attrs, attr->name))
            attrs = dict_with(module, attrs, (Entry){str_of(attr->name)});
    return attrs;
}

static bool infer_results(Emitter *e, const Op *model, TensorList *results) {
    TensorList inputs = {0};
    each_operand (use, model)
        vec_push(&inputs, fact_of(e, use->value));
    (void)vec_reach(results, model->result_count);
    Complaint complaint = {0};
    bool fits = op_infer(&(OpContext){model, op_row(model), inputs.items, model->operand_count,
                                      results->items, &complaint});
    buf_free(&complaint.text);
    vec_free(&inputs);
    return fits;
}

bool emitter_check_node(Emitter *e) {
    TensorList results = {0};
    bool fits = !op_has_placeholders(e->op) && infer_results(e, e->op, &results);
    for (uint32_t i = 0; fits && i < e->op->result_count; i++)
        remember(e, &e->node->results[i], tensor_share(results.items[i]));
    tensor_list_free(&results);
    return fits;
}

static Op *insert_typed(Emitter *e, NewOp spec, const TfOp *signature) {
    TypeList types = {0};
    TensorList results = {0};
    list_result_types(model_op(e->module, spec), false, &types);
    spec.result_types = types.items;
    spec.result_count = types.count;
    spec.attrs = without_derived(e->module, signature, spec.attrs);
    Op *node = NULL;
    if (types.count && infer_results(e, model_op(e->module, spec), &results)) {
        for (size_t i = 0; i < types.count; i++)
            types.items[i] =
                shape_to_type(e->module, &results.items[i]->shape, type_element(types.items[i]));
        node = insert(e, spec);
        for (size_t i = 0; i < types.count; i++)
            remember(e, &node->results[i], tensor_share(results.items[i]));
    }
    tensor_list_free(&results);
    vec_free(&types);
    return node;
}

Value *emit_op(Emitter *e, const char *kind, const Attr *attrs, Value *const *operands,
               size_t count) {
    const TfOp *signature = tf_op_named(str_of(kind));
    for (size_t i = 0; i < count; i++)
        e->failed |= !operands[i];
    Op *node =
        e->failed || !signature
            ? NULL
            : insert_typed(e, (NewOp){kind, {0}, operands, count, .attrs = attrs}, signature);
    return node ? node->results : give_up(e);
}

Value *emit_constant(Emitter *e, Tensor *owned) {
    if (e->failed || !owned) {
        tensor_release(owned);
        return give_up(e);
    }
    const Attr *value = tensor_to_attr(e->module, owned);
    Op *node =
        insert(e, (NewOp){"Const", .result_types = &value->type, .result_count = 1,
                          .attrs = dict_with(e->module, NULL, (Entry){STR("value"), value})});
    remember(e, node->results, owned);
    return node->results;
}

Value *emit_scalar(Emitter *e, Dtype dtype, double number) {
    Tensor *scalar = dtype_is_number(dtype) ? tensor_zeros(dtype, &SHAPE_SCALAR) : NULL;
    if (scalar)
        tensor_set_real(scalar, 0, number);
    return emit_constant(e, scalar);
}

static bool fits_i32(int64_t integer) {
    return integer >= INT32_MIN && integer <= INT32_MAX;
}

Value *emit_int(Emitter *e, int64_t integer) {
    return fits_i32(integer) ? emit_scalar(e, DTYPE_I32, (double)integer) : give_up(e);
}

Value *emit_ints(Emitter *e, Shape integers) {
    Tensor *vector = integers.rank < 0 ? NULL : tensor_zeros(DTYPE_I32, &SHAPE(integers.rank));
    for (int i = 0; i < integers.rank; i++) {
        e->failed |= !fits_i32(integers.dims[i]);
        tensor_set_integer(vector, (size_t)i, integers.dims[i]);
    }
    return emit_constant(e, vector);
}

Value *emit_cast(Emitter *e, Value *value, Dtype dtype) {
    return emit_dtype(value) == dtype
               ? value
               : EMIT_WITH(e, "Cast", emit_attrs(e, "DstT = %s", dtype_name(dtype)), value);
}

/* Taking the node's place. */

void emit_result(Emitter *e, Value *value) {
    vec_push(&e->results, value);
}

/* A GraphDef tells only those results of a custom op that are read, and not always their dtypes. */
static bool results_fit(Emitter *e) {
    if (e->results.count > e->op->result_count && tf_signature(e->op))
        return false;
    for (uint32_t i = 0; i < e->op->result_count; i++) {
        const Value *result = i < e->results.count ? e->results.items[i] : NULL;
        Dtype dtype = emit_dtype(&e->op->results[i]);
        if (result ? dtype && emit_dtype(result) != dtype : emit_needs_result(e, i))
            return false;
    }
    return true;
}

static bool is_sole_result(Emitter *e) {
    Value *result = e->results.count == 1 ? e->results.items[0] : NULL;
    return result && is_new(e, result) && !result->index && !result->uses;
}

/* One node that has the results under their old numbers. A gap holds an empty tensor. */
static Op *gather_results(Emitter *e) {
    while (e->results.count && !vec_last(&e->results))
        e->results.count--;
    if (is_sole_result(e))
        return value_op(e->results.items[0]);
    TypeList types = {0};
    for (size_t i = 0; i < e->results.count; i++) {
        if (!e->results.items[i])
            e->results.items[i] = emit_constant(e, tensor_zeros(DTYPE_F32, &SHAPE(0)));
        vec_push(&types, type_without_ref(e->module, e->results.items[i]->type));
    }
    Op *node = insert(e, (NewOp){identity_kind(types.count),
                                 {0},
                                 e->results.items,
                                 types.count,
                                 types.items,
                                 types.count});
    vec_free(&types);
    return node;
}

static bool is_used(const Op *node) {
    each_result (value, node)
        if (value->uses)
            return true;
    return false;
}

/* A builder may make more than the needed results depend on. */
static void erase_unused(Emitter *e, const Op *successor) {
    for (size_t i = e->made.count; i--;)
        if (e->made.items[i] != successor && !is_used(e->made.items[i]))
            edit_erase(e->made.items[i]);
    size_t kept = 0;
    vec_each (node, &e->made)
        if (op_is_live(*node))
            e->made.items[kept++] = *node;
    e->made.count = kept;
}

/* A constant whose value was built in is no longer read, but what it waited for must still run. */
static void inherit_waits_of_constants(Emitter *e, Op *successor) {
    ValueList controls = {0};
    each_operand (use, e->op) {
        const Op *producer = value_op(use->value);
        if (is_node(producer) && str_is(op_inner(producer)->kind->short_name, "Const"))
            list_controls(producer, &controls);
    }
    vec_each (control, &controls)
        add_control(successor, *control);
    vec_free(&controls);
}

bool emitter_finish(Emitter *e) {
    if (e->failed || !results_fit(e))
        return false;
    Op *successor = gather_results(e);
    erase_unused(e, successor);
    if (is_node(e->node))
        inherit_waits_of_constants(e, successor);
    take_over_name(successor, e->node);
    for (size_t i = 0; i < MIN(e->results.count, e->op->result_count); i++) {
        Value *old = &e->node->results[i], *result = &successor->results[i];
        if (!old->uses)
            continue;
        if (emit_dtype(old))
            set_type_and_propagate(&op_inner(successor)->results[i],
                                   type_without_ref(e->module, old->type));
        replace_and_propagate(old, result);
    }
    if (is_node(e->node))
        edit_replace_uses(control_result(e->node), control_result(successor));
    edit_erase(e->node);
    return true;
}
