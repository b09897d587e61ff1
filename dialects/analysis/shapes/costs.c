#include "dialects/analysis/shapes/costs.h"

#include "dialects/analysis/dependence.h"
#include "dialects/analysis/flow.h"
#include "dialects/analysis/shapes/engine.h"
#include "dialects/builtin/func.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/variables.h"
#include "ir/naming.h"

enum { DEEPEST_SCOPE = 8, DEEPEST_CALL = 100, LEAST_WORK = 1 << 22, WORK_FOR_EACH_OP = 8 };

typedef struct Counter {
    Costs *costs;
    Inferrer *e;
    Pace *pace;
    Masks needs;
    bool counts_whole_graph; /* of the outermost function */
    int64_t work_left;
    Table scopes;  /* of Pair, by path */
    Table counted; /* identities of parameters */
    ValueMap sources;
    Vec(Shape) shapes;
    Buf path;
} Counter;

/* One call of a function. */
typedef struct Caller {
    const Instance *instance;
    Str scope; /* with its last slash */
    int depth;
} Caller;

/* Scopes. */

static void add_to(int64_t *sum, int64_t more) {
    *sum = more > INT64_MAX - *sum ? INT64_MAX : *sum + more;
}

static void add_cost(Scope *scope, Op *op, const Cost *cost) {
    scope->op = scope->op ? scope->op : op_outer(op);
    add_to(&scope->cost.parameters, cost->parameters);
    add_to(&scope->cost.bytes, cost->bytes);
    add_to(&scope->cost.multiply_adds, cost->multiply_adds);
    add_to(&scope->cost.unsized_parameters, cost->unsized_parameters);
    add_to(&scope->cost.unsized_products, cost->unsized_products);
}

/* The names in the body of a loop often repeat its caller's scope. */
static void write_scope(Buf *out, const Caller *caller, const Op *op) {
    Str name = op_node_name(op);
    const char *slash = name.len ? memrchr(name.ptr, '/', name.len) : NULL;
    out->len = 0;
    if (!str_starts(name, caller->scope))
        buf_add(out, caller->scope);
    if (slash)
        buf_add(out, str_between(name.ptr, slash + 1));
}

static Scope *inner_scope(Counter *c, Scope *outer, Str path, size_t name_length) {
    Scope *scope = map_value(&c->scopes, path);
    if (scope)
        return scope;
    Arena *arena = &c->costs->arena;
    path = arena_str(arena, path);
    scope = map_pair(&c->scopes, arena, path)->value = arena_new(arena, Scope);
    scope->name = str_skip(path, path.len - name_length);
    *(outer->last ? &outer->last->next : &outer->first) = scope;
    return outer->last = scope;
}

static void charge(Counter *c, const Caller *caller, Op *op, Cost cost) {
    Scope *scope = &c->costs->all;
    add_cost(scope, op, &cost);
    write_scope(&c->path, caller, op);
    Str rest = buf_str(&c->path);
    for (int depth = 0; rest.len && depth < DEEPEST_SCOPE; depth++) {
        Str name = str_cut(&rest, '/');
        scope = inner_scope(c, scope, str_between(c->path.data, str_end(name)), name.len);
        add_cost(scope, op, &cost);
    }
}

/* Parameters. */

typedef struct Parameter {
    const void *identity; /* NULL for what is none */
    const Tensor *tensor;
    bool is_variable;
} Parameter;

/* Scalars, wider integers and booleans are settings, such as epsilons, shapes and masks. */
static bool may_be_weights(Dtype dtype, int rank) {
    return rank && (dtype_is_real(dtype) || dtype_is_complex(dtype) ||
                    (dtype_is_integer(dtype) && dtypes[dtype].size <= sizeof(int16_t)));
}

uint64_t stated_parameters(const Op *node) {
    const Op *inner = op_inner(node);
    if (inner->operand_count || inner->result_count != 1)
        return 0;
    bool varies = is_variable(inner);
    Shape shape = varies ? variable_declared_shape(inner) : shape_of_type(inner->results->type);
    bool counts = varies ? dtype_is_number(variable_declared_dtype(inner))
                         : op_attr(inner, "value") &&
                               may_be_weights(dtype_of(inner->results->type), shape.rank);
    return counts && shape_count(&shape) > 0 ? (uint64_t)shape_count(&shape) : 0;
}

static Parameter parameter_of(Counter *c, const Caller *caller, Value *operand) {
    Value *source = value_source_cached(&c->sources, operand);
    const Tensor *tensor = infer_fact(c->e, caller->instance, source).tensor;
    Value *cause = tensor->kind == TENSOR_UNKNOWN ? tensor->about.cause : NULL;
    const Op *op = value_op(cause ? cause : source), *inner = op ? op_inner(op) : NULL;
    if (inner && is_variable(inner))
        return (Parameter){is_anonymous_resource(inner) ? inner : variable_identity(inner), tensor,
                           true};
    if (!op && !caller->depth && tensor->dtype == DTYPE_RESOURCE && tensor->contents)
        return (Parameter){source, tensor, true};
    bool is_constant = inner && !inner->operand_count && op_attr(inner, "value");
    return (Parameter){
        is_constant && may_be_weights(tensor->dtype, tensor->shape.rank) ? inner : NULL, tensor};
}

static Cost cost_of_parameter(const Tensor *tensor) {
    Dtype dtype = tensor->contents ? tensor->contents->dtype : tensor->dtype;
    int64_t count = shape_count(tensor->contents ? &tensor->contents->element : &tensor->shape),
            bytes = size_multiply(count, (int64_t)dtypes[dtype].size);
    if (!size_is_known(bytes) || !size_is_known(count))
        return (Cost){.unsized_parameters = 1};
    return dtype_is_number(dtype) ? (Cost){count, bytes} : (Cost){0};
}

/* An initial value is no parameter, nor is an optimizer's state, which is only updated and saved.
 */
static void count_parameters(Counter *c, const Caller *caller, Op *op) {
    if (row_has(op_row(op), TFOP_ASSIGNS) || !op->result_count)
        return;
    each_operand (use, op) {
        Parameter parameter = parameter_of(c, caller, use->value);
        /* A function charges the variables that it reads, but does not know a constant's origin. */
        if (!parameter.identity || (parameter.is_variable && callee_count(op)) ||
            !set_add(&c->counted, parameter.identity))
            continue;
        Cost cost = cost_of_parameter(parameter.tensor);
        add_to(&c->costs->in_variables, parameter.is_variable ? cost.parameters : 0);
        charge(c, caller, op, cost);
    }
}

/* Products. */

static bool is_batch(const Inferrer *e, int64_t size) {
    const Symbol *symbol = &e->symbols.items[size_symbol(size)];
    return symbol->is_input && !symbol->axis;
}

static void count_products(Counter *c, const Caller *caller, Op *op) {
    if (op->operand_count < 2 || !op_row(op) || row_has(op_row(op), TFOP_ELEMENTWISE))
        return;
    bool assumes_batch = false;
    c->shapes.count = 0;
    each_operand (use, op) {
        Shape shape = infer_fact(c->e, caller->instance, use->value).tensor->shape;
        for (int axis = 0; axis < shape.rank; axis++) {
            if (is_batch(c->e, shape.dims[axis])) {
                shape.dims[axis] = size_factor(shape.dims[axis]);
                assumes_batch = true;
            }
        }
        vec_push(&c->shapes, shape);
    }
    int64_t count = op_multiply_adds(op, c->shapes.items);
    if (!count)
        return;
    c->costs->assumes_batch |= assumes_batch;
    charge(c, caller, op,
           size_is_known(count) ? (Cost){.multiply_adds = count} : (Cost){.unsized_products = 1});
}

/* Functions. */

static void count_instance(Counter *c, const Caller *caller);

static void count_callees(Counter *c, const Caller *caller, const Op *call) {
    Buf scope = {0};
    write_scope(&scope, caller, call);
    for (uint32_t i = 0; i < callee_count(call); i++) {
        Fact link = infer_callee_slots(c->e, caller->instance, call)[i];
        if (link.liveness >= DEAD)
            continue;
        if (link.callee && caller->depth < DEEPEST_CALL && c->work_left > 0)
            count_instance(c, &(Caller){link.callee, buf_str(&scope), caller->depth + 1});
        else
            c->costs->is_partial = true;
    }
    buf_free(&scope);
}

static bool runs(const Counter *c, const Caller *caller, const Op *op) {
    const Instance *instance = caller->instance;
    bool is_needed = (!caller->depth && c->counts_whole_graph) ||
                     !function_graph(instance->unit->op) || mask_of(&c->needs, enclosing_node(op));
    return is_needed && infer_unit_of(c->e, op) == instance->unit &&
           infer_op_slots(c->e, instance, op)->liveness < DEAD;
}

static bool is_control_flow(const Op *op) {
    return executor_op(op) == EXEC_MERGE || call_kind(op) > CALL_PLAIN ||
           (op->region_count && infer_region_kind(op));
}

static void count_instance(Counter *c, const Caller *caller) {
    const Op *graph = function_graph(caller->instance->unit->op);
    if (caller->depth && graph && op_body(graph) && op_body(graph)->last)
        spread_to_inputs(&c->needs, op_body(graph)->last, 1);
    each_nested_paced (op, caller->instance->unit->op, c->pace) {
        c->work_left--;
        if (!runs(c, caller, op))
            continue;
        c->costs->has_control_flow |= is_control_flow(op);
        if (executor_op(op) != NOT_EXECUTOR || op_has(op, TRAIT_TERMINATOR) ||
            op->flags & (OP_VERBATIM | OP_BROKEN) || (op_passes_on(op) && op->result_count == 1))
            continue;
        count_parameters(c, caller, op);
        count_products(c, caller, op);
        if (callee_count(op))
            count_callees(c, caller, op);
    }
}

void costs_count(Costs *costs, const Inference *inference, const Op *function, const OpList *roots,
                 Pace *pace) {
    Inferrer *e = inference->state;
    Counter c = {costs, e, pace, .work_left = LEAST_WORK + (int64_t)WORK_FOR_EACH_OP * e->op_count};
    const Unit *unit = infer_unit_of(e, function);
    *costs = (Costs){0};
    c.counts_whole_graph = !roots->count;
    vec_each (root, roots)
        spread_to_inputs(&c.needs, *root, 1);
    if (unit && unit->open_instance)
        count_instance(&c, &(Caller){unit->open_instance});
    vec_free(&c.needs);
    table_free(&c.scopes);
    table_free(&c.counted);
    value_map_free(&c.sources);
    vec_free(&c.shapes);
    buf_free(&c.path);
}

void costs_free(Costs *costs) {
    arena_free(&costs->arena);
}
