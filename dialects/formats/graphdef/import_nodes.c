/* The nodes of one graph or function, as islands and executor ops in an order that respects their
 * edges. What cannot be resolved becomes an undefined value, and a cycle a use before a definition.
 */
#include "dialects/analysis/node_names.h"
#include "dialects/formats/graphdef/import_node.h"
#include "ir/naming.h"

const char *executor_node_op(ExecutorOp which) {
    static const char *const names[NOT_EXECUTOR + 1] = {
        [EXEC_SWITCH] = "Switch",      [EXEC_SWITCH_N] = "_SwitchN",
        [EXEC_MERGE] = "Merge",        [EXEC_ENTER] = "Enter",
        [EXEC_SINK] = "NextIteration", [EXEC_EXIT] = "Exit",
        [EXEC_LOOP_COND] = "LoopCond", [EXEC_CONTROL_TRIGGER] = "ControlTrigger",
    };
    return names[which];
}

static void classify(Importer *importer, NodeKind *kind) {
    Str name = kind->name, plain = str_skip(name, str_starts(name, STR("Ref")) ? 3 : 0);
    kind->signature = tf_op_named(name);
    kind->callee = map_value(&importer->functions, name);
    for (kind->executor = 0; kind->executor < NOT_EXECUTOR; kind->executor++)
        if (kind->signature && executor_node_op(kind->executor) &&
            str_is(plain, executor_node_op(kind->executor)))
            break;
    kind->is_stateless_variant = str_is(name, "StatelessIf") || str_is(name, "StatelessWhile") ||
                                 str_is(name, "StatelessCase");
    if (kind->callee && !kind->signature)
        name = STR("LegacyCall");
    else
        kind->callee = NULL;
    name = str_skip(name, kind->is_stateless_variant ? strlen("Stateless") : 0);
    kind->kind = kind->executor != NOT_EXECUTOR
                     ? executor_kind(importer->module, kind->executor)
                     : module_kind(importer->module,
                                   arena_printf(&importer->arena, "tf.%.*s", STR_ARG(name)));
}

static const NodeKind *kind_of(Importer *importer, const char *op) {
    Slot *slot = map_slot(&importer->kinds, str_of(op));
    if (!slot->item) {
        NodeKind *kind = arena_new(&importer->arena, NodeKind);
        kind->name = str_of(op);
        classify(importer, kind);
        table_put(&importer->kinds, slot, kind);
    }
    return slot->item;
}

/* Edges. */

static bool is_unknown(const Node *node) {
    return node->def && !node->kind->signature && !node->kind->callee;
}

static bool has_guessed_outputs(const Node *node) {
    return is_unknown(node) || node->is_damaged;
}

/* In a function an output is "name:index", and an unknown op's are numbered as they are met. */
static uint32_t named_output(Scope *scope, Node *node, Str output) {
    Str number = output, name = str_cut(&number, ':');
    uint32_t index = 0, first = 0;
    str_to_count(number, &index);
    const OpSignature *callee = node->kind->callee ? node->kind->callee->signature : NULL;
    for (uint32_t i = 0; callee && i < callee->n_output_arg; i++)
        if (str_is(name, callee->output_arg[i]->name))
            return index ? UINT32_MAX : i;
    for (size_t i = 0; node->kind->signature && i < node->kind->signature->outputs.count; i++) {
        const TfArg *arg = &node->kind->signature->outputs.items[i];
        if (str_is(name, arg->name))
            return index < import_arg_size(scope, node, arg) ? first + index : UINT32_MAX;
        first += import_arg_size(scope, node, arg);
    }
    if (!is_unknown(node))
        return UINT32_MAX;
    const Attr *key = attr_string(scope->module, output);
    while (first < node->output_names.count && node->output_names.items[first].value != key)
        first++;
    if (first == node->output_names.count)
        vec_push(&node->output_names, (Entry){.value = key});
    return first;
}

static Input resolve(Scope *scope, const char *text) {
    Input input = {.is_control = *text == '^'};
    Str output = str_of(text + input.is_control), name = str_cut(&output, ':');
    input.node = map_get(&scope->by_name, name);
    if (input.node && input.node->argument)
        return (Input){.argument = input.node->argument};
    if (input.node && output.len && !str_to_count(output, &input.index))
        input.index = scope->list.function ? named_output(scope, input.node, output) : UINT32_MAX;
    if (input.index >= MAX_RESULTS)
        input.node = NULL;
    if (!input.node || input.is_control || !has_guessed_outputs(input.node) ||
        input.index < input.node->guesses.count)
        return input;
    if (import_afford_results(scope, input.index + 1 - input.node->guesses.count))
        (void)vec_reach(&input.node->guesses, input.index);
    else
        input.node = NULL;
    return input;
}

/* An unknown op has the outputs that it lists, whether or not they are read. In a function they go
 * by name, so their order is not known. */
static void add_listed_outputs(Scope *scope, Node *node) {
    const AttrValue *value =
        is_unknown(node) && !scope->list.function ? import_node_attr(node, OUTPUT_TYPES) : NULL;
    if (!value || value->value_case != ATTR_VALUE__VALUE_LIST)
        return;
    for (size_t i = 0; i < MIN(value->list->n_type, (size_t)MAX_RESULTS); i++)
        *vec_reach(&node->guesses, i) = import_dtype(scope->module, (int)value->list->type[i]);
}

static void resolve_inputs(Scope *scope, Node *node) {
    node->input_count = node->def->n_input;
    scope->importer->inputs_read += node->input_count;
    node->inputs = arena_array(&scope->importer->arena, Input, node->def->n_input);
    for (uint32_t i = 0, data = 0; i < node->def->n_input; i++) {
        Input input = node->inputs[i] = resolve(scope, node->def->input[i]);
        if (input.node && !input.is_control && has_guessed_outputs(input.node) &&
            !input.node->guesses.items[input.index])
            input.node->guesses.items[input.index] = import_wanted_element(scope, node, data);
        data += !input.is_control;
    }
}

static Value *value_of_input(Scope *scope, Input input, const char *text, const Node *user,
                             uint32_t index) {
    const Op *op = !input.node ? NULL : input.node->source ? input.node->source : input.node->op;
    if (input.argument)
        return input.argument;
    if (op && input.is_control)
        return control_result(op);
    if (op && input.index < (input.node->source ? 1 : op->result_count - 1))
        return (Value *)&op->results[input.index];
    const Type *element =
        user && !input.is_control ? import_wanted_element(scope, user, index) : NULL;
    const Type *type =
        input.is_control
            ? scope->control
            : type_tensor(scope->module, element ? element : scope->anything, UNRANKED, NULL);
    Value *value = value_undefined(scope->module, text + input.is_control, type);
    value->index = scope->importer->missing_count++;
    return value;
}

/* Ops. */

static Op *create_op(Scope *scope, const OpKind *kind, size_t operand_count, Str location) {
    return op_create(&(OpSpec){.kind = kind,
                               .operand_count = operand_count,
                               .result_types = scope->types.items,
                               .result_count = scope->types.count,
                               .region_count = kind == scope->island,
                               .location = location});
}

static void create_island(Scope *scope, Node *node, size_t control_count, Str location) {
    Op *inner = node->inner =
        create_op(scope, node->kind->kind, node->def->n_input - control_count, location);
    vec_push(&scope->types, scope->control);
    node->op = create_op(scope, scope->island, control_count, location);
    scope->types.count = 0;
    Op *yield = create_op(scope, scope->yield, inner->result_count, location);
    each_result (value, inner)
        use_set(&yield->operands[value->index], value, value->type);
    Block *body = region_add_block(op_regions(node->op));
    op_place(inner, body, NULL);
    op_place(yield, body, NULL);
}

static void create_ops(Scope *scope, Node *node) {
    const NodeKind *kind = node->kind;
    Str location =
        location_for_node(scope->module, kind->name, node->name, str_of(scope->importer->function));
    size_t control_count = 0;
    for (size_t i = 0; i < node->def->n_input; i++)
        control_count += node->inputs[i].is_control;
    node->model = import_find_model(scope->importer, node);
    if (node->model)
        import_types_of_model(scope, node->model);
    else
        import_output_types(scope, node);
    if (kind->executor == NOT_EXECUTOR) {
        create_island(scope, node, control_count, location);
        return;
    }
    if (kind->executor == EXEC_SINK)
        vec_push(&scope->types, token_type(scope->module));
    vec_push(&scope->types, scope->control);
    if (kind->executor == EXEC_SINK) {
        node->source = create_op(scope, executor_kind(scope->module, EXEC_SOURCE), 0, location);
        scope->types.count = 0;
    }
    node->op = node->inner =
        create_op(scope, kind->kind, node->def->n_input + (node->source != NULL), location);
}

static void connect(Scope *scope, const Node *node) {
    Use *data = node->inner->operands, *control = node->op->operands + node->op->operand_count;
    if (node->source)
        use_set(data++, &node->source->results[1], node->source->results[1].type);
    for (size_t i = 0; i < node->def->n_input; i++)
        control -= node->inputs[i].is_control;
    for (uint32_t i = 0, index = 0; i < node->def->n_input; i++) {
        Value *value = value_of_input(scope, node->inputs[i], node->def->input[i], node, index);
        use_set(node->inputs[i].is_control ? control++ : data++, value, value->type);
        index += !node->inputs[i].is_control;
    }
}

/* The dialect wants both ends of a back edge to have one type. */
static void match_source_to_sink(Scope *scope, const Node *node) {
    Value *output = node->source->results;
    const Type *sent =
        node->op->operand_count > 1 ? node->op->operands[1].value->type : scope->control;
    if (sent != scope->control &&
        type_without_ref(scope->module, type_without_subtypes(scope->module, sent))->element ==
            type_without_ref(scope->module, output->type)->element)
        output->type = sent;
}

/* It is pinned so that no pass drops the error. An offset of 0 would mean that there is none. */
static void note_damage(Scope *scope, const Node *node) {
    TextFault fault = proto_fault(&node->def->base);
    SyntaxError error = {node->inner, fault.offset + 1, fault.message};
    if (!node->is_damaged)
        error = (SyntaxError){node->inner, 0,
                              "too many outputs: a node has fewer than 65536, and a file at most "
                              "262144 more than it has inputs"};
    node->inner->flags |= OP_BROKEN;
    op_pin(node->inner);
    vec_push(&scope->module->syntax_errors, error);
}

/* Order. */

static void place_source(const Node *node, Block *block) {
    if (node->source && !node->source->block)
        op_place(node->source, block, NULL);
}

/* Keeps the file's order, except that inputs go first. */
static void place_nodes(Scope *scope, Block *block) {
    Vec(Node *) stack = {0};
    for (Node *start = scope->nodes; start < scope->nodes + scope->list.count; start++) {
        if (!start->is_visited)
            vec_push(&stack, start);
        while (stack.count) {
            Node *node = vec_last(&stack);
            node->is_visited = true;
            if (node->next_input == node->input_count) {
                place_source(node, block);
                op_place(vec_pop(&stack)->op, block, NULL);
                continue;
            }
            Node *input = node->inputs[node->next_input++].node;
            if (input && input->source)
                place_source(input, block);
            else if (input && !input->is_visited)
                vec_push(&stack, input);
            else if (input && input->op && !input->op->block)
                scope->module->may_be_unsorted = true;
        }
    }
    vec_free(&stack);
}

/* Each pass over the nodes would wait for memory at every one. A NodeDef's parts follow it. */
static ALWAYS_INLINE void prefetch_def(NodeList list, size_t index) {
    enum { NODES_AHEAD = 16, DEF_SIZE = 768 };
    if (index + NODES_AHEAD < list.count)
        mem_prefetch(list.defs[index + NODES_AHEAD], DEF_SIZE);
}

static void index_nodes(Scope *scope) {
    NodeList list = scope->list;
    size_t argument_count = list.arguments ? list.arguments->arg_count : 0;
    scope->nodes = arena_array(&scope->importer->arena, Node, list.count + argument_count);
    table_reserve(&scope->by_name, list.count);
    for (size_t i = 0; i < list.count; i++) {
        prefetch_def(list, i);
        scope->nodes[i] = (Node){.name = str_of(list.defs[i]->name),
                                 .def = list.defs[i],
                                 .kind = kind_of(scope->importer, list.defs[i]->op)};
        scope->nodes[i].is_damaged = proto_fault(&list.defs[i]->base).message != NULL;
        scope->nodes[i].hash = hash_str(scope->nodes[i].name);
    }
    for (size_t i = 0; i < argument_count; i++) {
        Str name = str_of(list.function->signature->input_arg[i]->name);
        scope->nodes[list.count + i] =
            (Node){name, .hash = hash_str(name), .argument = &list.arguments->args[i]};
    }
    for (Node *node = scope->nodes, *end = node + list.count + argument_count; node < end; node++) {
        Slot *slot = table_find(&scope->by_name, node->hash, key_matches, &node->name);
        if (!slot->item)
            table_put(&scope->by_name, slot, node);
    }
}

static const char *returned_tensor(const FunctionDef *function, const char *output) {
    for (size_t i = 0; i < function->n_ret; i++)
        if (strcmp(function->ret[i]->key, output) == 0)
            return function->ret[i]->value;
    return output;
}

static void guess_returned_types(Scope *scope) {
    const FunctionDef *function = scope->list.function;
    for (size_t i = 0; i < function->signature->n_output_arg; i++) {
        const ArgDef *output = function->signature->output_arg[i];
        Input input = resolve(scope, returned_tensor(function, output->name));
        if (input.node && !input.is_control && is_unknown(input.node) && output->type)
            input.node->guesses.items[input.index] = import_dtype(scope->module, (int)output->type);
    }
}

static Value *returned_value(Scope *scope, const ArgDef *output) {
    const char *text = returned_tensor(scope->list.function, output->name);
    Input input = resolve(scope, text);
    Value *value = value_of_input(scope, input, text, NULL, 0);
    const char *fault = import_misspelling(scope, input, text);
    const Type *declared = import_dtype(scope->module, (int)output->type);
    if (fault)
        import_note_fault(scope, scope->list.owner, false, "returns %s, but %s", text, fault);
    else if (output->type && dtype_of(value->type) && !type_is_variant(value->type) &&
             dtype_of(value->type) != dtype_of(declared))
        import_note_fault(scope, scope->list.owner, false, "declares %s as %s, but returns %s",
                          output->name, declared->text.ptr, type_element(value->type)->text.ptr);
    return value;
}

static void list_returned(Scope *scope, ValueList *fetched) {
    const FunctionDef *function = scope->list.function;
    for (size_t i = 0; i < function->signature->n_output_arg; i++)
        vec_push(fetched, returned_value(scope, function->signature->output_arg[i]));
    for (size_t i = 0; i < function->n_control_ret; i++) {
        const char *name = function->control_ret[i]->value;
        const Node *node = map_get(&scope->by_name, str_of(name));
        if (node && !node->argument)
            vec_push(fetched, control_result(node->source ? node->source : node->op));
        else if (node)
            import_note_fault(scope, scope->list.owner, false,
                              "has the control_ret %s, which is an argument", name);
        else
            import_note_fault(scope, scope->list.owner, true,
                              "has the control_ret %s, which is no node of it, and which "
                              "TensorFlow passes over",
                              name);
    }
}

void import_nodes(Importer *importer, NodeList list, Block *block, ValueList *fetched) {
    Module *module = importer->module;
    Scope scope = {.importer = importer,
                   .module = module,
                   .list = list,
                   .control = control_type(module),
                   .anything = type_named(module, "!tf_type.variant"),
                   .island = executor_kind(module, EXEC_ISLAND),
                   .yield = executor_kind(module, EXEC_YIELD)};
    index_nodes(&scope);
    Node *nodes = scope.nodes, *end = nodes + list.count;
    Pace *pace = &importer->pace;
    for (size_t i = 0; i < list.count && pace_step(pace); i++) {
        prefetch_def(list, i);
        import_fill_empty_attrs(&scope, &nodes[i]);
        resolve_inputs(&scope, &nodes[i]);
        add_listed_outputs(&scope, &nodes[i]);
    }
    if (list.function)
        guess_returned_types(&scope);
    for (size_t i = 0; i < list.count && pace_step(pace); i++) {
        prefetch_def(list, i);
        create_ops(&scope, &nodes[i]);
    }
    for (Node *node = nodes; node < end && !pace_is_stopped(pace); node++) {
        if (node->source) {
            connect(&scope, node);
            match_source_to_sink(&scope, node);
        }
    }
    for (Node *node = nodes; node < end && pace_step(pace); node++) {
        prefetch_def(list, (size_t)(node - nodes));
        connect(&scope, node);
        if (!import_attrs_of_model(node))
            import_node_attrs(&scope, node);
        if (node->is_damaged || node->has_too_many_results)
            note_damage(&scope, node);
        else
            import_check_spelling(&scope, node);
        import_note_source(importer, node->inner, list.defs[node - nodes], (size_t)(node - nodes));
    }
    if (!pace_is_stopped(pace))
        place_nodes(&scope, block);
    if (list.function && !pace_is_stopped(pace))
        list_returned(&scope, fetched);
    for (Node *node = nodes; node < end; node++) {
        vec_free(&node->guesses);
        vec_free(&node->output_names);
    }
    table_free(&scope.by_name);
    vec_free(&scope.types);
    vec_free(&scope.entries);
}
