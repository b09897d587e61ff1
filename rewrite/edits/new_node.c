/* Makes a node from a kind, operands and attributes, as a user gives them. */
#include "dialects/analysis/node_names.h"
#include "dialects/analysis/shapes/inference.h"
#include "dialects/formats/graphdef/graphdef.h"
#include "dialects/tensor/types.h"
#include "ir/naming.h"
#include "ir/support/suggest.h"
#include "rewrite/edits/edits.h"
#include "rewrite/edits/results.h"

typedef struct Maker {
    Module *module;
    Batch *batch;
    const NewNode *new;
    Op *before;
    Str kind, name;
    ExecutorOp which;
    const TfOp *signature; /* TensorFlow's or a converter's; or NULL */
    const Attr *attrs;
    const Attr *shapes; /* that the user has given a custom op's results */
    Operands data;
    ValueList inputs; /* a literal's is NULL until its constant is made */
    ValueList controls;
    Buf *error;
} Maker;

static ExecutorOp insertable_executor_op(Str kind) {
    static const ExecutorOp insertable[] = {EXEC_ENTER, EXEC_EXIT, EXEC_SWITCH, EXEC_MERGE,
                                            EXEC_LOOP_COND};
    for (size_t i = 0; i < COUNT_OF(insertable); i++)
        if (str_is(kind, executor_ops[insertable[i]].name) ||
            str_is(kind, strchr(executor_ops[insertable[i]].name, '.') + 1))
            return insertable[i];
    return NOT_EXECUTOR;
}

static Maker maker_for(Batch *batch, const NewNode *new, Op *before, Buf *error) {
    Maker m = {op_module(before), batch, new, before, .error = error};
    m.kind = str_skip(new->kind, str_starts(new->kind, STR("tf.")) ? strlen("tf.") : 0);
    m.which = insertable_executor_op(new->kind);
    m.kind = m.which == NOT_EXECUTOR ? arena_str(&m.module->arena, m.kind)
                                     : str_of(executor_node_op(m.which));
    m.signature = tf_op_named(m.kind) ? tf_op_named(m.kind) : converter_op_named(m.kind);
    return m;
}

/* What the user gave. */

static bool choose_name(Maker *m, Str base) {
    Str wanted = m->new->name;
    if (wanted.len && !is_valid_node_name(wanted))
        return fail(m->error, "for TensorFlow, " NODE_NAME_RULE);
    m->name = unique_node_name(m->before,
                               wanted.len ? wanted : derived_name(m->module, base, m->kind.ptr));
    return !wanted.len || str_eq(m->name, wanted) ||
           fail(m->error, "the name %.*s is taken", STR_ARG(wanted));
}

static bool read_operands(Maker *m) {
    vec_each (given, &m->new->operands) {
        Operand operand = *given;
        Value *value = NULL;
        if (!operand_is_literal(given) && !(value = reach_node(given->node, m->before, m->error)))
            return false;
        if (value && type_is_control(value->type)) {
            vec_push(&m->controls, value);
            continue;
        }
        operand.node.value = value;
        vec_push(&m->data, operand);
        vec_push(&m->inputs, value);
    }
    if (m->which != NOT_EXECUTOR &&
        (!is_node(m->before) || m->data.count < executor_ops[m->which].operands.min))
        return fail(m->error, "%s needs a graph around it, and %u operands", m->kind.ptr,
                    executor_ops[m->which].operands.min);
    return !m->controls.count || is_node(m->before) ||
           fail(m->error, "only a node of a graph can have control inputs");
}

static bool read_settings(Maker *m) {
    Buf why = {0};
    for (size_t i = 0; !why.len && i < m->new->settings.count; i++) {
        Setting setting = m->new->settings.items[i];
        const Attr *value = parse_attribute(m->module, m->kind, setting, &why);
        if (!str_is(setting.name, "_output_shapes"))
            m->attrs = dict_with(m->module, m->attrs, (Entry){setting.name, value});
        else if (tf_op_named(m->kind) && !why.len)
            fail(&why, "has its _output_shapes from its inputs; `shape` changes those");
        else
            m->shapes = value;
    }
    bool ok = !why.len || fail(m->error, "the new node %s", buf_cstr(&why));
    buf_free(&why);
    return ok;
}

/* Literals. */

static Call call_of(const Maker *m, const TfArgs *args) {
    const Op *model = model_op(m->module, (NewOp){m->kind.ptr, .attrs = m->attrs});
    return (Call){m->module, m->signature, {model, args, (uint32_t)m->data.count}, m->data.items};
}

/* A Const takes its value as if that were an operand. */
static bool take_value(Maker *m) {
    if (m->data.count != 1 || m->inputs.items[0])
        return fail(m->error, "a Const takes one value and no node, as in `add c Const [1, 2]`");
    Call call = call_of(m, &m->signature->outputs);
    Constants constants = {0};
    bool ok = call_constants(&call, &constants, m->error);
    if (ok)
        m->attrs = dict_with(m->module, m->attrs, (Entry){STR("value"), constants.items[0]});
    m->data.count = m->inputs.count = 0;
    vec_free(&constants);
    return ok;
}

/* A literal's dtype comes from its position, so the positions must be right. */
static bool check_positions(const Maker *m, const Call *call) {
    bool is_known = m->signature && !(m->signature->traits & TF_OTHER_ARGUMENTS);
    for (uint32_t i = 0; is_known && i < m->inputs.count; i++) {
        const TfArg *argument = call_argument(call, i);
        Dtype dtype = m->inputs.items[i] ? dtype_of(m->inputs.items[i]->type) : DTYPE_NONE;
        if (!argument)
            return fail(m->error, "%s takes %u input%s, not %zu", m->kind.ptr, i, plural(i),
                        m->inputs.count);
        if (dtype && argument->dtype && (int)dtype != argument->dtype && tf_op_named(m->kind))
            return fail(m->error,
                        "input %u of %s is its %s, which is %s and not %s; in `insert`, _ says "
                        "where the node goes",
                        i, m->kind.ptr, argument->name, dtype_name((Dtype)argument->dtype),
                        dtype_name(dtype));
    }
    return true;
}

/* The control for which constants wait to be in the node's frame and branch; or NULL. */
static Value *gate_for_constants(Maker *m) {
    ValueList values = {0};
    vec_each (input, &m->inputs)
        vec_push(&values, *input);
    vec_each (control, &m->controls)
        vec_push(&values, *control);
    Value *anchor = innermost_value(m->new->flow, m->before, &values);
    vec_free(&values);
    return anchor ? control_of_value(m->before, anchor) : NULL;
}

static bool make_constants(Maker *m) {
    bool has_literal = false;
    vec_each (input, &m->inputs)
        has_literal |= !*input;
    if (!has_literal)
        return true;
    Call call = call_of(m, m->signature ? &m->signature->inputs : NULL);
    Constants constants = {0};
    bool ok = check_positions(m, &call) && call_constants(&call, &constants, m->error);
    Value *gate = ok ? gate_for_constants(m) : NULL;
    for (uint32_t i = 0; ok && i < constants.count; i++) {
        const TfArg *argument = call_argument(&call, i);
        if (constants.items[i])
            m->inputs.items[i] = insert_constant(m->before,
                                                 derived_name(m->module, m->name,
                                                              argument ? argument->name : "Const"),
                                                 constants.items[i], &gate, gate != NULL)
                                     ->results;
    }
    vec_free(&constants);
    return ok;
}

/* Results. */

static NewOp spec_with(const Maker *m, const TypeList *types) {
    return (NewOp){m->kind.ptr,  m->name,  m->inputs.items,   m->inputs.count,  types->items,
                   types->count, m->attrs, m->controls.items, m->controls.count};
}

/* A GraphDef does not say what outputs a custom op has, unless the node does. */
static void state_output_types(Maker *m) {
    if (!converter_op_named(m->kind) || dict_get(m->attrs, OUTPUT_TYPES))
        return;
    EntryList types = {0};
    vec_each (output, &m->signature->outputs)
        vec_push(&types,
                 (Entry){.value = attr_type(m->module, dtype_to_type(m->module, output->dtype))});
    m->attrs =
        dict_with(m->module, m->attrs,
                  (Entry){STR(OUTPUT_TYPES), attr_array(m->module, types.items, types.count)});
    vec_free(&types);
}

/* Of a Const, a placeholder or a variable; for another op, `type`. */
static const Type *declared_type(const Maker *m, const Op *model, const Type *type) {
    const Attr *dtype = op_attr(model, "dtype"), *shape = op_attr(model, "shape");
    if (str_is(m->kind, "Const"))
        return op_attr(model, "value")->type;
    if (!declares_shape(model))
        return type;
    if (!type_is_resource(type) || !attr_is(dtype, ATTR_TYPE))
        return shape ? type_with_shape_attr(m->module, type_element(type), shape) : type;
    const Type *held = type_with_shape_attr(m->module, dtype->type, shape);
    return type_tensor(m->module, type_dialect(m->module, type_element(type)->name, &held, 1), 0,
                       NULL);
}

/* Where the op table says nothing, the first input's element type is the best guess. */
static void list_types(const Maker *m, TypeList *types) {
    const Type *like = m->inputs.count ? type_without_ref(m->module, m->inputs.items[0]->type)
                                       : type_named(m->module, "f32");
    const Type *guess = type_tensor(m->module, type_element(like), UNRANKED, NULL);
    list_result_types(model_op(m->module, spec_with(m, &(TypeList){.items = &guess, .count = 1})),
                      false, types);
    const Op *model = model_op(m->module, spec_with(m, types));
    shape_by_rule(model, types->items);
    if (types->count == 1)
        types->items[0] = declared_type(m, model, types->items[0]);
}

/* MLIR leaves out the attributes that the types imply, and those must not say otherwise. */
static bool drop_derived_attrs(Maker *m, const Op *model) {
    for (size_t i = 0; tf_signature(model) && i < m->signature->attrs.count; i++) {
        const TfAttr *attr = &m->signature->attrs.items[i];
        const Attr *given = op_attr(model, attr->name),
                   *derived = given ? tf_derive_attr(model, m->signature, attr) : NULL;
        if (!derived)
            continue;
        bool agrees = given == derived || (given->kind == ATTR_INTEGER &&
                                           attr_to_int(given, 0) == attr_to_int(derived, -1));
        if (!agrees && (given->kind == ATTR_TYPE || given->kind == ATTR_INTEGER))
            return fail(m->error, "the operands give this %s another %s", m->kind.ptr, attr->name);
        if (agrees && attr->role == ROLE_DERIVED)
            m->attrs = dict_with(m->module, m->attrs, (Entry){str_of(attr->name)});
    }
    return true;
}

static bool state_shapes(Maker *m, Op *node) {
    uint32_t count = op_inner(node)->result_count;
    if (m->shapes->count != count)
        return fail(m->error,
                    "_output_shapes must list a shape for each of the %u in _output_types", count);
    for (uint32_t i = 0; i < count; i++) {
        const Type *type = type_with_shape_attr(m->module, type_element(node->results[i].type),
                                                m->shapes->entries[i].value);
        if (!set_type(m->batch, (NodeRef){node, &node->results[i]}, type, m->error))
            return false;
    }
    return true;
}

static Op *make_tf_op(Maker *m) {
    TypeList types = {0};
    state_output_types(m);
    list_types(m, &types);
    Op *node = drop_derived_attrs(m, model_op(m->module, spec_with(m, &types)))
                   ? insert_tf_op(m->before, spec_with(m, &types))
                   : NULL;
    vec_free(&types);
    return node && (!m->shapes || state_shapes(m, node)) ? node : NULL;
}

static Op *make_executor_op(Maker *m) {
    const Attr *attrs = m->which == EXEC_ENTER ? enter_attrs(m->module, STR("frame"), false,
                                                             DEFAULT_PARALLEL_ITERATIONS)
                                               : NULL;
    NodeRef node = node_of_op(
        insert_executor_op(m->before, m->which, m->name, m->inputs.items, m->inputs.count, attrs));
    vec_each (control, &m->controls)
        add_control(node.op, *control);
    vec_each (setting, &m->new->settings)
        if (!set_attribute(m->batch, &node, setting->name, setting->text, m->error))
            return NULL;
    return node.op;
}

/* What is missing. */

static bool lacks_attr(const Maker *m, const Op *op, const TfAttr *attr) {
    Str name = str_of(attr->name);
    vec_each (setting, &m->new->settings)
        if (str_eq(setting->name, name))
            return false;
    if (attr->has_default || (attr->only_in_dialect && attr->role != ROLE_REQUIRED) ||
        op_attr(op, attr->name) || op_has(op, TRAIT_CONSTANT) ||
        tf_attr_describes(&m->signature->inputs, name))
        return false;
    return tf_attr_describes(&m->signature->outputs, name) || declares_shape(op) ||
           !tf_derive_attr(op, m->signature, attr);
}

/* It is no error, since a script may `set` the attributes next. */
static void tell_what_is_missing(const Maker *m, Op *node, Buf *warning) {
    Buf attrs = {0}, inputs = {0};
    vec_each (attr, &m->signature->attrs)
        if (lacks_attr(m, op_inner(node), attr))
            buf_printf(&attrs, "%s%s", attrs.len ? ", " : "", attr->name);
    size_t taken = 0;
    vec_each (input, &m->signature->inputs)
        if ((!input->is_list || input->count_attr) && ++taken > m->inputs.count)
            buf_printf(&inputs, "%s%s", inputs.len ? ", " : "", input->name);
    if (inputs.len)
        refuse(warning, node_of_op(node),
               "lacks operands (%s); `undo`, and give them after the kind", buf_cstr(&inputs));
    else if (attrs.len)
        refuse(warning, node_of_op(node), "still needs %s; `set` gives attributes",
               buf_cstr(&attrs));
    buf_free(&attrs);
    buf_free(&inputs);
}

/* Returns NULL on failure. */
static Op *make_node(Maker *m, Str base, Buf *warning) {
    bool ok = choose_name(m, base) && read_operands(m) && read_settings(m) &&
              (str_is(m->kind, "Const") ? take_value(m) : make_constants(m));
    Op *node = !ok ? NULL : m->which == NOT_EXECUTOR ? make_tf_op(m) : make_executor_op(m);
    if (node && m->signature)
        tell_what_is_missing(m, node, warning);
    vec_free(&m->data);
    vec_free(&m->inputs);
    vec_free(&m->controls);
    return node;
}

bool add_node(Batch *batch, Op *function, const NewNode *new, NodeRef *added, Buf *warning,
              Buf *error) {
    Op *graph = function ? function_graph(function) : NULL;
    Block *block = function ? op_body(graph ? graph : function) : NULL;
    if (!block || !block->last || !op_has(block->last, TRAIT_TERMINATOR))
        return fail(error, "there is no whole function to add the node to");
    Maker m = maker_for(batch, new, block->last, error);
    Op *node = make_node(&m, new->name, warning);
    if (!node)
        return false;
    *added = node_of_op(node);
    if (m.signature || custom_output_types(op_inner(node)))
        return true;
    fail(error,
         "TensorFlow has no op called %s, and a custom one needs " OUTPUT_TYPES "=[f32, ...]",
         m.kind.ptr);
    return suggestion_offer(&(Suggestion){.typed = m.kind, .best = tf_similar_op(m.kind)}, error);
}

static Op *place_for_user_of(NodeRef node) {
    if (!node_is_argument(node))
        return node.op->next;
    Op *first = value_block(node.value)->first;
    return executor_op(first) == EXEC_GRAPH && op_body(first) ? op_body(first)->first : first;
}

bool insert_after_node(Batch *batch, NodeRef node, const NewNode *new, NodeRef *inserted,
                       Buf *warning, Buf *error) {
    Op *before = place_for_user_of(node);
    if (!before || !node.value || node.value->type->kind != TYPE_TENSOR)
        return refuse(error, node, "gives no tensor for a new op to read");
    UseList old_uses = {0};
    each_use (use, node.value)
        if (op_ancestor_in(use->user, before->block))
            vec_push(&old_uses, use);
    Maker m = maker_for(batch, new, before, error);
    Op *op = make_node(
        &m, node_is_argument(node) ? argument_name(node.value) : op_node_name(node.op), warning);
    bool ok = op && (node_output_count(node_of_op(op)) ||
                     fail(error, "%s gives no value for the node's users to read", m.kind.ptr));
    for (size_t i = 0; ok && i < old_uses.count; i++) {
        edit_set_operand(old_uses.items[i], &op->results[m.which == EXEC_SWITCH]);
        retyper_follow(&batch->retyper, old_uses.items[i]->user);
    }
    if (ok)
        *inserted = node_of_op(op);
    vec_free(&old_uses);
    return ok;
}
