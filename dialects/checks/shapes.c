/* `verify shapes`: the ops whose inputs cannot fit, and the stated shapes that are false. */
#include "dialects/analysis/shapes/faults.h"
#include "dialects/checks/checks.h"
#include "dialects/tf/inputs.h"
#include "ir/naming.h"

const Fault fault_false_shape = {"a stated shape contradicts what is inferred"};
const Fault fault_fixed_batch = {"a Reshape hard-codes the batch"};

typedef struct ShapeCheck {
    Diagnostics *d;
    Module *module;
    Inference *inference;
    Table unsound; /* functions in which an earlier check has found errors */
    Table earlier; /* of EarlierError */
    Table causes;  /* of Cause */
    Buf text;
    Arena arena;
} ShapeCheck;

/* A size that some op has refused in favour of another. */
typedef struct Cause {
    SizePlace place;
    int64_t wanted;
    Diagnostic *error;
} Cause;

typedef struct EarlierError {
    const Op *op;
    Diagnostic *error;
} EarlierError;

static const void *scope_of(const Op *op) {
    return op_function(op) ? op_function(op) : op_module(op)->root;
}

static bool is_in_sound_function(ShapeCheck *c, const Op *op) {
    return !set_slot(&c->unsound, scope_of(op))->item;
}

static const char *label_of_value(ShapeCheck *c, const Value *value) {
    c->text.len = 0;
    value_label(&c->text, c->module, value);
    return arena_str(&c->arena, buf_str(&c->text)).ptr;
}

static const char *shape_text(ShapeCheck *c, Shape shape) {
    c->text.len = 0;
    shape_print(&c->text, &shape);
    return arena_str(&c->arena, buf_str(&c->text)).ptr;
}

/* Sizes that clash. */

static void note_origin(ShapeCheck *c, Diagnostic *error, const SizeOrigin *origin) {
    Value *value = origin->place.value;
    if (!value || value->definer == FROM_NOWHERE)
        return;
    const char *label = label_of_value(c, value);
    long long size = origin->size, from = origin->from;
    Op *op = value_owner(value);
    if (origin->rounding)
        add_note(c->d, error, op, "%lld is from %s, which rounds %lld %s", size, label, from,
                 origin->rounding == ROUNDED_DOWN ? "down" : "up");
    else if (size_is_known(origin->from))
        add_note(c->d, error, op, "%lld is from %s, which makes it of %lld", size, label, from);
    else if (origin->place.role == SIZE_OF_AXIS)
        add_note(c->d, error, op, "%lld is from dimension %d of %s", size, origin->place.index,
                 label);
    else
        add_note(c->d, error, op, "%lld is from %s", size, label);
}

static bool same_cause(const void *item, const void *key) {
    const Cause *a = item, *b = key;
    return a->place.value == b->place.value && a->place.role == b->place.role &&
           a->place.index == b->place.index && a->wanted == b->wanted;
}

static Slot *cause_slot(ShapeCheck *c, const Cause *cause) {
    return table_find(&c->causes, hash_mix((uint32_t)cause->wanted, (uintptr_t)cause->place.value),
                      same_cause, cause);
}

static Cause cause_of(const ShapeFault *fault, int which, Diagnostic *error) {
    if (!fault->is_clash)
        return (Cause){0};
    return (Cause){fault->origins[which].place, fault->origins[!which].size, error};
}

static Diagnostic *error_with_same_cause(ShapeCheck *c, const ShapeFault *fault) {
    for (int which = 0; which < 2; which++) {
        Cause cause = cause_of(fault, which, NULL);
        const Cause *known = cause.place.value ? cause_slot(c, &cause)->item : NULL;
        if (known)
            return known->error;
    }
    return NULL;
}

/* A Reshape that hard-codes the batch. */

/* Whether the constant sizes are those of some number of the input's rows, so that the first could
 * be -1. */
static bool fixes_first_size(const Op *op, const Shape *input, const Tensor *sizes) {
    if (!sizes || !tensor_is_numeric(sizes) || sizes->shape.rank != 1 || !sizes->count ||
        sizes->count > MOST_DIMENSIONS || input->rank < 1 ||
        !op_has(value_op(value_inside_island(value_source(op_operand(op, 1)))), TRAIT_CONSTANT))
        return false;
    Shape wanted = {(int)sizes->count};
    for (int i = 0; i < wanted.rank; i++)
        if ((wanted.dims[i] = tensor_integer(sizes, (size_t)i)) <= 0)
            return false;
    int64_t row = shape_product(input, 1, input->rank), all = shape_count(&wanted);
    return row > 0 && all > 0 && all % row == 0 && row % (all / wanted.dims[0]) == 0;
}

static bool is_reshape(const Op *op) {
    return op->operand_count == 2 && op->result_count == 1 && op_is(op, "tf.Reshape");
}

static void blame_fixed_batch(ShapeCheck *c, Diagnostic *error, const ShapeFault *fault) {
    Op *op = fault->op;
    if (!is_reshape(op) || !fixes_first_size(op, &fault_operand(c->inference, fault, 0)->shape,
                                             fault_operand(c->inference, fault, 1)))
        return;
    SizeOrigin origin = find_known_size_origin(
        c->inference, (SizePlace){op_operand(op, 0), SIZE_OF_AXIS, 0, fault->instance});
    if (!value_is_input(origin.place.value) || origin.place.role != SIZE_OF_AXIS ||
        origin.place.index)
        return;
    error->fault = &fault_fixed_batch;
    add_note(c->d, error, value_owner(origin.place.value),
             "its sizes hard-code another batch than the %lld of %s", (long long)origin.size,
             label_of_value(c, origin.place.value));
}

/* It can run, but only with one of the batches that the input allows. */
static void warn_of_fixed_batch(ShapeCheck *c, Op *op) {
    Shape input = inferred_shape(c->inference, op_operand(op, 0));
    if (!inference_is_batch(c->inference, shape_dim(&input, 0)) ||
        !fixes_first_size(op, &input, inferred_tensor(c->inference, op_operand(op, 1))) ||
        inferred_dead(c->inference, op->results) || !is_in_sound_function(c, op))
        return;
    Shape result = inferred_shape(c->inference, op->results);
    const char *from = shape_text(c, input), *to = shape_text(c, result);
    as_warning(c->d, report(c->d, op, "hard-codes the batch: it turns %s into %s", from, to))
        ->fault = &fault_fixed_batch;
}

/* The whole. */

static Diagnostic *warn_of_dead_op(ShapeCheck *c, const ShapeFault *fault) {
    Diagnostic *warning = as_warning(c->d, report(c->d, fault->op, "%s", fault->complaint));
    add_note(c->d, warning, fault->op,
             "its branch is never taken, but TensorFlow checks shapes when it loads a graph");
    return warning;
}

static Diagnostic *report_rejection(ShapeCheck *c, const ShapeFault *fault) {
    if (fault->is_dead)
        return warn_of_dead_op(c, fault);
    Diagnostic *error = error_with_same_cause(c, fault);
    if (error) {
        add_note(c->d, error, fault->op, "%s fails for the same reason", label_of(c->d, fault->op));
        return NULL;
    }
    error = report(c->d, fault->op, "%s", fault->complaint);
    for (int which = 0; which < 2; which++) {
        Cause cause = cause_of(fault, which, error);
        note_origin(c, error, &fault->origins[which]);
        table_put(&c->causes, cause_slot(c, &cause), arena_copy(&c->arena, &cause, sizeof cause));
    }
    blame_fixed_batch(c, error, fault);
    return error;
}

static Diagnostic *report_misstated(ShapeCheck *c, const ShapeFault *fault) {
    const Value *value = fault->misstated;
    bool is_argument = value->definer == FROM_BLOCK;
    const char *stated = shape_text(c, shape_of_type(value->type));
    Diagnostic *error = report(c->d, fault->op, "states the shape %s for its %s %u, but %s %s",
                               stated, is_argument ? "argument" : "result", value->index,
                               is_argument ? "is given" : "gives", shape_text(c, fault->inferred));
    error->fault = &fault_false_shape;
    /* TensorFlow compares a GraphDef's hints with what it infers only outside functions. */
    return c->module->rules.shapes_are_hints && fault->call ? as_warning(c->d, error) : error;
}

/* Where the stated types show the fault already, inference can still tell its cause and its cure.
 */
static void add_to_earlier_error(ShapeCheck *c, const ShapeFault *fault) {
    const EarlierError *earlier = pointer_slot(&c->earlier, fault->op)->item;
    if (!earlier || earlier->error->fault)
        return;
    if (!fault->misstated)
        blame_fixed_batch(c, earlier->error, fault);
    else if (c->module->rules.shapes_are_hints && !earlier->error->use)
        earlier->error->fault = &fault_false_shape;
}

static void note_earlier_error(ShapeCheck *c, Diagnostic *error) {
    set_add(&c->unsound, scope_of(error->op));
    table_put(&c->earlier, pointer_slot(&c->earlier, error->op),
              arena_copy(&c->arena, &(EarlierError){error->op, error}, sizeof(EarlierError)));
}

static void report_faults(ShapeCheck *c) {
    ShapeFaults faults = {0};
    list_shape_faults(c->inference, &faults);
    vec_each (fault, &faults) {
        if (!is_in_sound_function(c, fault->op)) {
            add_to_earlier_error(c, fault);
            continue;
        }
        Diagnostic *error = (fault->misstated ? report_misstated : report_rejection)(c, fault);
        if (error && fault->call)
            add_note(c->d, error, fault->call, "in the call by %s", label_of(c->d, fault->call));
    }
    vec_free(&faults);
}

void check_shapes(Diagnostics *d, Module *module, Flow *flow, Inference *inference) {
    ShapeCheck c = {d, module, .inference = inference};
    vec_each (problem, &d->list)
        if ((*problem)->severity == SEVERITY_ERROR && (*problem)->op)
            note_earlier_error(&c, *problem);
    if (inference_update(inference, module, d->pace))
        report_faults(&c);
    each_nested_paced (op, module->root, d->pace)
        if (is_reshape(op))
            warn_of_fixed_batch(&c, op);
    table_free(&c.unsound);
    table_free(&c.earlier);
    table_free(&c.causes);
    buf_free(&c.text);
    arena_free(&c.arena);
}
