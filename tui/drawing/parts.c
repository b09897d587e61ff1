#include "tui/drawing/parts.h"

#include "dialects/builtin/func.h"
#include "dialects/checks/targets/needed.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/inputs.h"
#include "dialects/tf/ops/row.h"
#include "ir/naming.h"
#include "tui/tree/layers.h"
#include "tui/tree/scopes.h"

/* These keep the search within the time of one key. */
enum { MOST_OPS = 200000, MOST_STEPS = 30000, DEEPEST_CALL = 24 };

/* A function, as one call runs it. */
typedef struct Instance {
    Op *function;
    Part *group;
    struct Visit *call; /* NULL for the model's own function */
    uint32_t depth;
} Instance;

/* A node or argument in an instance. */
typedef struct Visit {
    const void *key;
    const Instance *in;
    Part *part;
    Op *op;            /* NULL for an argument */
    Instance *callees; /* NULL unless it is a call that is followed */
} Visit;

typedef struct Search {
    Parts *parts;
    Table visits;
    Vec(Visit *) queue;
    UseList uses;
    size_t steps;
} Search;

Part *part_create(Parts *parts, PartKind kind, NodeRef node, Str name, Part *parent) {
    Part *part = arena_new(&parts->arena, Part);
    *part = (Part){kind, node, name, parent};
    part->position = node.op && kind != PART_INPUT && !node_is_argument(node) ? node.op->id : 0;
    vec_push(&parts->all, part);
    return part;
}

static Str name_of(Parts *parts, NodeRef node) {
    Str known = node_is_argument(node) ? argument_name(node.value) : op_node_name(node.op);
    if (known.len)
        return known;
    Buf label = {0};
    if (node.value)
        value_label(&label, op_module(node.op), node.value);
    else
        op_label(&label, node.op);
    Str name = arena_str(&parts->arena, buf_str(&label));
    buf_free(&label);
    return name;
}

static bool is_same_visit(const void *item, const void *key) {
    const Visit *a = item, *b = key;
    return a->key == b->key && a->in == b->in;
}

/* A new one has no part yet. */
static Visit *visit_of(Search *s, const void *key, const Instance *in) {
    Visit wanted = {key, in};
    uint32_t hash = hash_mix(hash_mix(0, (uintptr_t)key), (uintptr_t)in);
    Slot *slot = table_find(&s->visits, hash, is_same_visit, &wanted);
    if (!slot->item) {
        table_put(&s->visits, slot, arena_copy(&s->parts->arena, &wanted, sizeof wanted));
        vec_push(&s->queue, slot->item);
    }
    return slot->item;
}

static bool is_running(const Op *function, const Instance *in) {
    while (in->function != function && in->call)
        in = in->call->in;
    return in->function == function;
}

static bool can_follow(const Op *call, const Instance *in) {
    for (uint32_t i = 0; i < callee_count(call); i++) {
        const Op *callee = callee_of(call, i);
        if (!callee || is_running(callee, in))
            return false;
    }
    return callee_count(call) && in->depth < DEEPEST_CALL;
}

/* The op of a While, If or Case stays as a node at the foot of its group, where results gather. */
static void follow_call(Search *s, Visit *visit) {
    Parts *parts = s->parts;
    const Op *call = op_inner(visit->op);
    CallKind kind = call_kind(call);
    Part *group = visit->part;
    group->kind = kind == CALL_PLAIN ? PART_CALL : kind == CALL_WHILE ? PART_LOOP : PART_COND;
    if (kind != CALL_PLAIN) {
        visit->part = part_create(parts, PART_NODE, group->node, STR(""), group);
        visit->part->reader = group;
        visit->part->position = UINT32_MAX;
    }
    visit->callees = arena_array(&parts->arena, Instance, callee_count(call));
    for (uint32_t i = 0; i < callee_count(call); i++) {
        Part *holder = kind == CALL_PLAIN
                           ? group
                           : part_create(parts, PART_BRANCH, (NodeRef){0},
                                         callee_title(&parts->arena, kind, i), group);
        if (kind != CALL_PLAIN)
            holder->position = 1 + (kind == CALL_IF ? !i : i);
        visit->callees[i] = (Instance){callee_of(call, i), holder, visit, visit->in->depth + 1};
    }
}

static Visit *visit_node(Search *s, Op *op, const Instance *in, Part *reader) {
    Visit *visit = visit_of(s, op, in);
    if (visit->part)
        return visit;
    NodeRef node = node_of_op(op);
    bool is_input = !in->call && value_is_input(node.value);
    visit->op = op;
    visit->part = part_create(s->parts, is_input ? PART_INPUT : PART_NODE, node,
                              name_of(s->parts, node), in->group);
    visit->part->reader = reader;
    if (can_follow(op_inner(op), in))
        follow_call(s, visit);
    return visit;
}

static CallKind kind_of(const Visit *call) {
    return call && call->callees ? call_kind(op_inner(call->op)) : NOT_A_CALL;
}

static Value *operand_or_null(const Op *op, uint32_t index) {
    return op && index < op->operand_count ? op_operand(op, index) : NULL;
}

static Value *returned(const Instance *in, uint32_t index) {
    return operand_or_null(op_body(in->function)->last, index);
}

static Value *argument_of(const Instance *in, uint32_t index) {
    const Block *body = op_body(in->function);
    return index < body->head->arg_count ? &body->head->args[index] : NULL;
}

/* A loop's condition and body share a variable, which goes by the body's argument. */
static Part *visit_argument(Search *s, Value *argument, const Instance *in, Part *reader) {
    Visit *visit = argument ? visit_of(s, argument, in) : NULL;
    if (visit && !visit->part) {
        NodeRef node = node_of_value(argument);
        visit->part =
            part_create(s->parts, in->call ? PART_VARIABLE : PART_INPUT, node,
                        name_of(s->parts, node), in->call ? in->group->parent : in->group);
        visit->part->reader = reader;
    }
    return visit ? visit->part : NULL;
}

/* Where a search for the sender of a value has come to. */
typedef struct Trail {
    Wire wire;
    const Instance *in;
} Trail;

static void leave_function(Search *s, Trail *t) {
    const Visit *call = t->in->call;
    uint32_t index = t->wire.value->index;
    if (!call) {
        t->wire.from = visit_argument(s, t->wire.value, t->in, t->wire.to);
    } else if (kind_of(call) == CALL_WHILE &&
               !body_keeps_argument(call->callees[1].function, index)) {
        t->wire.value = argument_of(&call->callees[1], index);
        t->wire.from = visit_argument(s, t->wire.value, &call->callees[1], t->wire.to);
    } else {
        const Op *op = op_inner(call->op);
        t->wire.value = operand_or_null(op, first_call_argument(op) + index);
        t->in = call->in;
    }
}

static void pass_node(Search *s, Trail *t, Op *op) {
    Op *sink = executor_op(op) == EXEC_SOURCE ? next_iteration_partner(op) : NULL;
    Visit *visit = visit_node(s, sink ? sink : op, t->in, t->wire.to);
    const Op *inner = op_inner(op);
    uint32_t index = t->wire.value->index;
    if (type_is_control(t->wire.value->type)) {
        t->wire.value = NULL;
    } else if (kind_of(visit) == CALL_PLAIN) {
        t->in = visit->callees;
        t->wire.value = returned(t->in, index);
    } else if (visit->part->kind == PART_NODE && op_passes_on(inner)) {
        t->wire.value = operand_or_null(inner, index);
    } else {
        if (kind_of(visit) == CALL_WHILE && !body_keeps_argument(visit->callees[1].function, index))
            visit_argument(s, argument_of(&visit->callees[1], index), &visit->callees[1],
                           t->wire.to);
        t->wire.from = visit->part;
        t->wire.leads_back = sink != NULL;
    }
}

/* Adds a wire from what computes the value, seen through calls and Identity. A control edge gives
 * none, but its sender is visited. */
static void connect(Search *s, Value *value, const Instance *in, Part *to) {
    Trail t = {{.to = to, .value = value}, in};
    while (t.wire.value && !t.wire.from && ++s->steps < MOST_STEPS) {
        Op *op = value_op(t.wire.value);
        if (t.wire.value->definer == FROM_BLOCK && value_owner(t.wire.value) == t.in->function)
            leave_function(s, &t);
        else if (!op || type_is_token(t.wire.value->type))
            return;
        else if (executor_op(op) == EXEC_GRAPH && op_body(op))
            t.wire.value = operand_or_null(op_body(op)->last, t.wire.value->index);
        else
            pass_node(s, &t, op);
    }
    if (t.wire.from)
        vec_push(&s->parts->wires, t.wire);
}

static void visit_control_outputs(Search *s, const Instance *in, Part *reader) {
    const Op *graph = function_graph(in->function);
    if (graph && op_body(graph) && op_body(graph)->last)
        each_operand (use, op_body(graph)->last)
            if (type_is_control(use->value->type))
                connect(s, use->value, in, reader);
}

static void connect_callees(Search *s, const Visit *visit) {
    const Op *call = op_inner(visit->op);
    CallKind kind = kind_of(visit);
    if (first_call_argument(call))
        connect(s, operand_or_null(call, 0), visit->in, visit->part);
    for (uint32_t i = 0; i < callee_count(call); i++) {
        const Instance *callee = &visit->callees[i];
        uint32_t results = kind == CALL_WHILE ? !i : kind == CALL_PLAIN ? 0 : call->result_count;
        for (uint32_t result = 0; result < results; result++)
            connect(s, returned(callee, result), callee, visit->part);
        visit_control_outputs(s, callee, visit->part);
    }
}

static void connect_variable(Search *s, const Visit *variable) {
    const Visit *loop = variable->in->call;
    Value *argument = variable->part->node.value;
    Value *first = operand_or_null(op_inner(loop->op), argument->index);
    /* TensorFlow's own names for the variables are long, and differ only in a number. */
    if (value_op(first) && op_node_name(value_op(first)).len)
        variable->part->name = name_last_part(op_node_name(value_op(first)));
    connect(s, first, loop->in, variable->part);
    connect(s, returned(variable->in, argument->index), variable->in, loop->part);
    vec_push(&s->parts->wires, (Wire){loop->part, variable->part, argument, .leads_back = true});
}

static void connect_inputs(Search *s, const Visit *visit) {
    if (visit->part->kind == PART_VARIABLE)
        connect_variable(s, visit);
    if (!visit->op || visit->part->kind == PART_INPUT)
        return;
    if (visit->callees)
        connect_callees(s, visit);
    bool is_seen_through = visit->callees || op_passes_on(op_inner(visit->op));
    node_inputs(visit->op, &s->uses);
    vec_each (use, &s->uses)
        if (!is_seen_through || type_is_control((*use)->value->type))
            connect(s, (*use)->value, visit->in, visit->part);
}

/* Whether values start at it that are no weights, as at an input or a queue. */
static bool is_origin(const Part *part) {
    if (part->kind != PART_NODE)
        return !part_is_group(part);
    const Op *op = op_inner(part->node.op);
    return is_loop_merge(op) ||
           (!op->operand_count && op->result_count && executor_op(op) == NOT_EXECUTOR &&
            !op_attr(op, "value") && !row_has(op_row(op), TFOP_VARIABLE | TFOP_STATIC_TABLE));
}

/* Shows what depends on an origin. The rest are weights, and what is computed from those alone. */
static void show_dependents(Parts *parts) {
    PartList stack = {0};
    vec_each (wire, &parts->wires) {
        wire->next = wire->from->wires;
        wire->from->wires = wire;
    }
    vec_each (part, &parts->all)
        if (is_origin(*part))
            vec_push(&stack, *part);
    while (stack.count) {
        Part *part = vec_pop(&stack);
        for (const Wire *wire = part->wires; wire && !part->is_shown; wire = wire->next)
            vec_push(&stack, wire->to);
        part->is_shown = true;
    }
    vec_free(&stack);
}

static void add_output(Search *s, const Instance *model, const Port *port) {
    Value *value = port->node.value;
    if (!value)
        return;
    Str name =
        port->key.len ? arena_str(&s->parts->arena, port->key) : name_of(s->parts, port->node);
    if (!port->key.len && value->index && !node_is_argument(port->node) &&
        !type_is_control(value->type))
        name = arena_printf(&s->parts->arena, "%.*s:%u", STR_ARG(name), value->index);
    connect(s, value, model, part_create(s->parts, PART_OUTPUT, port->node, name, model->group));
}

static void name_inputs(Parts *parts, const Ports *keyed) {
    vec_each (part, &parts->all)
        for (size_t i = 0; (*part)->kind == PART_INPUT && i < keyed->count; i++)
            if (keyed->items[i].node.value == (*part)->node.value)
                (*part)->name = arena_str(&parts->arena, keyed->items[i].key);
}

bool parts_find(Parts *parts, Session *session, Op *function) {
    if (!layers_node_block(function) || op_module(function)->op_count > MOST_OPS)
        return false;
    Search s = {parts};
    parts->function = function;
    parts->root = part_create(parts, PART_CALL, (NodeRef){0}, STR(""), NULL);
    Instance model = {function, parts->root};
    Ports inputs = {0}, outputs = {0};
    layers_find_ports(&(Tree){.arrangement = &(Arrangement){.document = &session->document},
                              .module = op_module(function),
                              .main = function},
                      &inputs, &outputs);
    vec_each (port, &outputs)
        add_output(&s, &model, port);
    for (size_t i = 0; i < s.queue.count && s.steps < MOST_STEPS; i++)
        connect_inputs(&s, s.queue.items[i]);
    bool is_found = parts->wires.count && s.steps < MOST_STEPS;
    name_inputs(parts, &inputs);
    vec_free(&inputs);
    vec_free(&outputs);
    vec_free(&s.queue);
    vec_free(&s.uses);
    table_free(&s.visits);
    if (!is_found) {
        parts_free(parts);
        return false;
    }
    show_dependents(parts);
    parts_nest(parts);
    return true;
}

Part *parts_lookup(const Parts *parts, NodeRef node) {
    Part *output = NULL;
    vec_each (part, &parts->all) {
        NodeRef own = (*part)->node;
        if (!node.op || own.op != node.op || (node_is_argument(node) && own.value != node.value))
            continue;
        if ((*part)->kind != PART_OUTPUT)
            return *part;
        output = *part;
    }
    return output;
}

void parts_free(Parts *parts) {
    vec_each (part, &parts->all)
        vec_free(&(*part)->children);
    vec_free(&parts->all);
    vec_free(&parts->wires);
    arena_free(&parts->arena);
    *parts = (Parts){0};
}
