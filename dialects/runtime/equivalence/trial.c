#include "dialects/runtime/equivalence/trial.h"

#include "dialects/runtime/explain.h"
#include "dialects/tensor/types.h"
#include "dialects/tf/variables.h"
#include "ir/naming.h"
#include "ir/support/random.h"

enum { WORK_OF_A_FIRING = 16, WORK_OF_A_SAMPLE = 4, MULTIPLY_ADDS_TO_ONE_WORK = 64 };

/* What follows one run. */
typedef struct Watcher {
    Trial *trial;
    Outcome *outcome;
} Watcher;

/* Variables. */

typedef struct VariableKey {
    const void *key;
    Variable *variable;
} VariableKey;

static Variable *variable_under(Trial *trial, const void *key) {
    const VariableKey *known = pointer_slot(&trial->variables_by_key, key)->item;
    return known ? known->variable : NULL;
}

static void add_key(Trial *trial, const void *key, Variable *variable) {
    Slot *slot = pointer_slot(&trial->variables_by_key, key);
    if (!slot->item)
        table_put(&trial->variables_by_key, slot,
                  arena_copy(&trial->arena, &(VariableKey){key, variable}, sizeof(VariableKey)));
}

/* One that goes by the name of its node stays the same variable when that is renamed. */
static Variable *variable_for(Trial *trial, const void *key, const Value *value) {
    const Op *op = value_op(value);
    const void *node = op && variable_goes_by_node_name(op) ? op : key;
    Buf name = {0};
    value_label(&name, trial->ports->module, value);
    /* Two files have only names in common. */
    if (ports_are_of_two_files(trial->ports))
        node = attr_string(trial->ports->modules[NOW], buf_str(&name));
    Variable *variable = variable_under(trial, key);
    variable = variable ? variable : variable_under(trial, node);
    if (!variable) {
        variable = arena_new(&trial->arena, Variable);
        variable->name = arena_str(&trial->arena, buf_str(&name));
        vec_push(&trial->variables, variable);
    }
    buf_free(&name);
    add_key(trial, key, variable);
    add_key(trial, node, variable);
    return variable;
}

static Tensor *counted(Trial *trial, Tensor *sampled) {
    trial->work += sampled ? sampled->count * WORK_OF_A_SAMPLE : 0;
    return sampled;
}

/* Puts in the value that a checkpoint would, unless there is one. */
static void load_variable(Trial *trial, Variable *variable, Resource *resource) {
    variable->is_saved = resource->value != NULL;
    if (variable->bound || variable->is_saved)
        tensor_store(&variable->start,
                     tensor_share(variable->bound ? variable->bound : resource->value));
    if (!variable->start)
        variable->start =
            counted(trial, sample_variable(&trial->sampler,
                                           type_without_ref(trial->ports->module,
                                                            held_type(resource->creator->type))));
    if (!variable->start)
        variable->start = tensor_unknown(resource->creator);
    tensor_store(&resource->value, tensor_share(variable->start));
    variable->in_run = resource;
    variable->is_read[trial->ports->shown] = true;
}

static void bind_variables(Trial *trial) {
    show_side(trial->ports, OPENED);
    vec_each (port, &trial->ports->variables) {
        if (!port->fixed)
            continue;
        Value *opened = port->values[OPENED];
        Variable *variable = variable_for(trial, variable_identity(value_op(opened)), opened);
        variable->bound = port->fixed;
        variable->next = port->values[NOW];
    }
}

static Tensor *handle_for(Trial *trial, const Port *input, Value *value) {
    Variable *variable = variable_for(trial, input, value);
    variable->own = (Resource){input, value};
    load_variable(trial, variable, &variable->own);
    Tensor *handle = resource_token(TENSOR_HANDLE, &variable->own);
    return handle;
}

static void collect_variables(Trial *trial, const Run *run, Outcome *outcome) {
    vec_each (each, &trial->variables) {
        Variable *variable = *each;
        Tensor *last = variable->in_run ? resource_read(variable->in_run) : NULL;
        if (variable->next && trial->ports->shown == NOW && variable->is_read[OPENED])
            last = run_value(run, node_of_value(variable->next));
        if (last && last == variable->start)
            tensor_store(&last, NULL);
        vec_push(&outcome->values, last);
        resource_clear(&variable->own);
        variable->in_run = NULL;
    }
}

/* Watching a run. */

static size_t work_of(const Task *task) {
    enum { MOST_OPERANDS = 8, FEW_ELEMENTS = 64 };
    const Node *node = task->node;
    size_t elements = node->row && node->outputs[0] ? node->outputs[0]->count : 0;
    Shape shapes[MOST_OPERANDS];
    if (elements < FEW_ELEMENTS || node->data_count > MOST_OPERANDS ||
        node->data_count != node->inner->operand_count || row_has(node->row, TFOP_ELEMENTWISE))
        return WORK_OF_A_FIRING + elements;
    for (uint32_t i = 0; i < node->data_count; i++)
        shapes[i] = task->inputs[i]->shape;
    int64_t products = op_multiply_adds(node->inner, shapes);
    return WORK_OF_A_FIRING + elements + (size_t)MAX(products, 0) / MULTIPLY_ADDS_TO_ONE_WORK;
}

/* Such an op goes by its name, which an edit or a pass may have changed. */
static bool draws_without_seed(const Task *task) {
    const Node *node = task->node;
    return node->outputs[0] && row_has(node->row, TFOP_HAS_STATE) && node->data_count == 1 &&
           node->output_count == 2 && tensor_is_dense(task->inputs[0]) &&
           dtype_is_integer(task->inputs[0]->dtype) && tensor_is_dense(node->outputs[0]) &&
           dtype_is_real(node->outputs[0]->dtype) &&
           !attr_to_int(op_attr(node->inner, "seed"), 0) &&
           !attr_to_int(op_attr(node->inner, "seed2"), 0);
}

static void on_firing(void *user, const Task *task) {
    Watcher *watcher = user;
    Trial *trial = watcher->trial;
    const Node *node = task->node;
    const Tensor *first = node->outputs[0];
    trial->work += work_of(task);
    if (first && row_has(node->row, TFOP_HAS_STATE) && is_variable(node->inner) &&
        (first->kind == TENSOR_HANDLE || first->kind == TENSOR_REF)) {
        Resource *resource = first->about.resource;
        Variable *variable =
            resource->identity ? variable_for(trial, resource->identity, resource->creator) : NULL;
        if (variable && variable->in_run != resource)
            load_variable(trial, variable, resource);
    }
    if (trial->forcing.seed && node->output_count > 1 && node->inner->result_count &&
        !level_in(trial->constants[trial->ports->shown], of_value(node->inner->results)))
        force_result(&trial->forcing, task);
    if (draws_without_seed(task))
        parting_replay(&trial->draws, task);
    noise_add(&trial->noise, task);
    if (trial->parting)
        parting_note(trial->parting, task);
    else if (!trial->noise.seed)
        note_firing(&watcher->outcome->activity, task);
}

static void on_call(void *user, const Op *call, uint32_t way) {
    ((Watcher *)user)->outcome->activity.ways[call->id] |= way_bit(way);
}

/* What follows an assertion in its branch could not be tested if the run ended there. */
static bool on_rejection(void *user, const Node *node, Str complaint) {
    Outcome *outcome = ((Watcher *)user)->outcome;
    ((Watcher *)user)->trial->work += (size_t)node->output_count * WORK_OF_A_FIRING;
    if (!row_has(node->row, TFOP_ASSERTS))
        return false;
    if (!outcome->assertions) {
        outcome->failed = node->op;
        op_label(&outcome->failure, node->op);
        buf_printf(&outcome->failure, " %.*s", STR_ARG(complaint));
    }
    outcome->assertions += hash_str(complaint) | 1;
    return true;
}

void describe_unknown(Buf *out, Value *cause) {
    if (!cause) {
        buf_puts(out, "a value is not known");
        return;
    }
    const Op *op = value_op(value_inside_island(cause));
    buf_puts(out, "the value of ");
    write_value_name(out, cause);
    if (op && op->operand_count && !(op_row(op) && op_row(op)->kernel))
        buf_printf(
            out, " is not known, as islet has no kernel for %s; feed it, or check nodes before it",
            op->kind->name.ptr);
    else
        buf_puts(out, " is not known; feed it");
}

static int64_t on_unknown_predicate(void *user, const Op *op, const Value *cause, uint32_t ways) {
    Outcome *outcome = ((Watcher *)user)->outcome;
    outcome->ending = UNDECIDED;
    outcome->failure.len = 0;
    describe_unknown(&outcome->failure, (Value *)cause);
    return -1;
}

/* Running. */

static Tensor *draw_input(Trial *trial, const Port *input) {
    Value *value = input->values[input->values[NOW] ? NOW : OPENED];
    if (input->fixed)
        return tensor_share(input->fixed);
    bool takes_default =
        input->has_default && (trial->sampler.trial < 2 ? !trial->sampler.trial
                                                        : random_next(&trial->sampler.random) % 2);
    if (takes_default || input->keeps_default || type_is_resource(value->type))
        return NULL;
    Tensor *tensor = counted(trial, sample_input(&trial->sampler, value->type));
    return tensor ? tensor : tensor_unknown(value);
}

void trial_draw_inputs(Trial *trial, size_t number) {
    show_side(trial->ports, NOW);
    trial->sampler.trial = number;
    tensor_list_free(&trial->inputs);
    vec_each (input, &trial->ports->inputs)
        vec_push(&trial->inputs, draw_input(trial, input));
}

void trial_begin(Trial *trial, size_t number) {
    if (!number)
        bind_variables(trial);
    trial_draw_inputs(trial, number);
    vec_each (variable, &trial->variables)
        tensor_store(&(*variable)->start, NULL);
}

/* An edit may have changed an input's type, and each side must get what it asks for. */
static Tensor *converted(Tensor *tensor, Dtype dtype) {
    if (!tensor_is_numeric(tensor) || !dtype_is_number(dtype) || dtype == tensor->dtype)
        return tensor_share(tensor);
    return tensor_cast(tensor, dtype);
}

static void list_feeds(Trial *trial, FeedList *feeds, Activity *activity) {
    vec_each (input, &trial->ports->inputs) {
        Value *value = input->values[trial->ports->shown];
        Tensor *tensor = trial->inputs.items[input - trial->ports->inputs.items];
        if (!value || (!tensor && !type_is_resource(value->type)))
            continue;
        tensor =
            tensor ? converted(tensor, dtype_of(value->type)) : handle_for(trial, input, value);
        vec_push(feeds, (Feed){value, tensor});
        raise_level(&activity->fed, of_value(value),
                    tensor->kind == TENSOR_UNKNOWN ? LEVEL_LIVE : LEVEL_NUMBERS);
    }
}

static void collect_outputs(const Trial *trial, const Run *run, Outcome *outcome) {
    if (run_has_failed(run) && outcome->ending == FINISHED) {
        outcome->ending = run->firings > run->spec.most_firings ? ENDLESS
                          : run->complaint.text.len             ? REJECTED
                                                                : BROKEN;
        outcome->failure.len = 0;
        buf_add(&outcome->failure, buf_str(&run->error));
        outcome->failed = run->failed;
    }
    vec_each (output, &trial->ports->outputs) {
        Tensor *value = run_value(run, run->targets.items[outcome->values.count]);
        vec_push(&outcome->values, value);
        if (!value && outcome->ending == FINISHED) {
            outcome->ending = BROKEN;
            outcome->failure.len = 0;
            buf_printf(&outcome->failure, "%s is stuck", output->name.ptr);
        }
    }
}

Outcome trial_run(Trial *trial, Side side, uint64_t most_firings, uint64_t schedule) {
    static const Observer observer = {on_firing, on_call, on_rejection};
    Ports *ports = trial->ports;
    show_side(ports, side);
    if (side == OPENED) {
        parting_free(&trial->draws);
        trial->draws = (Parting){.pairs_copies = true};
    } else {
        parting_begin(&trial->draws, PARTING_COMPARES);
    }
    Outcome outcome = {.activity = activity_create(ports->module)};
    FeedList feeds = {0};
    list_feeds(trial, &feeds, &outcome.activity);
    Watcher watcher = {trial, &outcome};
    Run *run = run_create(&(RunSpec){
        ports->functions[side], ports->targets[side].items, ports->targets[side].count, feeds.items,
        feeds.count, schedule, most_firings, on_unknown_predicate, &watcher, trial->spec->stop,
        &observer, .releases_values = true, .initialized = &trial->initialized[side]});
    run_to_end(run);
    ++*trial->runs;
    vec_each (input, &ports->inputs) {
        const Node *node =
            input->values[side] ? run_node(run, node_of_value(input->values[side])) : NULL;
        input->is_read |= node != NULL;
    }
    outcome.firings = run->firings;
    trial->work += ports->module->op_count;
    collect_outputs(trial, run, &outcome);
    collect_variables(trial, run, &outcome);
    run_free(run);
    vec_each (feed, &feeds)
        tensor_release(feed->tensor);
    vec_free(&feeds);
    return outcome;
}

const Tensor *outcome_value(const Trial *trial, const Outcome *outcome, size_t index) {
    const Tensor *value = index < outcome->values.count ? outcome->values.items[index] : NULL;
    size_t outputs = trial->ports->outputs.count;
    return value || index < outputs ? value : trial->variables.items[index - outputs]->start;
}

void outcome_free(Outcome *outcome) {
    buf_free(&outcome->failure);
    tensor_list_free(&outcome->values);
    activity_free(&outcome->activity);
}

void trial_free(Trial *trial) {
    vec_each (variable, &trial->variables)
        tensor_release((*variable)->start);
    vec_free(&trial->variables);
    table_free(&trial->variables_by_key);
    tensor_list_free(&trial->inputs);
    for (Side side = NOW; side < SIDES; side++)
        initialized_free(&trial->initialized[side]);
    forcing_free(&trial->forcing);
    parting_free(&trial->draws);
    vec_free(&trial->sampler.thresholds);
    arena_free(&trial->arena);
}
