#include "dialects/tf_executor/executor.h"

#include "dialects/dialects.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"

#define GRAPH "tf_executor.graph"
#define NODE(op_name) .name = "tf_executor." op_name, .parent = GRAPH, .verify = executor_verify_op

const OpDef executor_ops[] = {
    [EXEC_GRAPH] =
        {.name = GRAPH,
         .results = AT_LEAST(0),
         .regions = EXACTLY(1),
         .traits = TRAIT_ONE_BLOCK | TRAIT_LISTED,
         .terminator = "tf_executor.fetch",
         .parse = executor_parse_graph,
         .print = executor_print_graph,
         .verify = executor_verify_op,
         .verify_child = executor_verify_graph_child,
         .summary =
             "A dataflow graph. Its nodes run in any order, each once its inputs have arrived."},
    [EXEC_FETCH] =
        {NODE("fetch"), .operands = AT_LEAST(0), .traits = TRAIT_TERMINATOR,
         .parse = parse_terminator, .print = print_terminator,
         .summary = "Names the graph's results, and the nodes that must run for their effects."},
    [EXEC_ISLAND] = {NODE("island"), .operands = AT_LEAST(0), .results = AT_LEAST(1),
                     .regions = EXACTLY(1), .traits = TRAIT_ONE_BLOCK | TRAIT_WRAPPER,
                     .terminator = "tf_executor.yield", .parse = executor_parse_island,
                     .print = executor_print_island,
                     .summary = "Runs the ops inside it in order, as one node. One dead input "
                                "makes all its results dead."},
    [EXEC_YIELD] = {.name = "tf_executor.yield",
                    .operands = AT_LEAST(0),
                    .traits = TRAIT_TERMINATOR,
                    .parent = "tf_executor.island",
                    .parse = parse_terminator,
                    .print = print_terminator,
                    .verify = executor_verify_op,
                    .summary = "Names the island's results."},
    [EXEC_SWITCH] = {NODE("Switch"), .operands = AT_LEAST(2), .results = EXACTLY(3),
                     .parse = executor_parse_switch, .print = executor_print_switch,
                     .summary = "Sends its data to result 1 if the predicate is true, else to "
                                "result 0. The other result is dead."},
    [EXEC_SWITCH_N] =
        {NODE("_SwitchN"), .operands = AT_LEAST(2), .results = AT_LEAST(1),
         .parse = executor_parse_switch_n, .print = executor_print_switch_n,
         .summary = "Sends its data to the result that the index picks. The others are dead."},
    [EXEC_MERGE] =
        {NODE("Merge"), .operands = AT_LEAST(1), .results = EXACTLY(3),
         .parse = executor_parse_merge, .print = executor_print_merge,
         .summary =
             "Passes on its first live input, and that input's index. It is dead only if all are."},
    [EXEC_ENTER] = {NODE("Enter"), .traits = TRAIT_LISTED, .operands = AT_LEAST(1),
                    .results = EXACTLY(2), .parse = executor_parse_enter,
                    .print = executor_print_enter,
                    .summary = "Takes a value into a loop's frame: to the first iteration, or to "
                               "every one if it is constant."},
    [EXEC_SOURCE] = {NODE("NextIteration.Source"), .results = EXACTLY(3),
                     .parse = executor_parse_source, .print = executor_print_source,
                     .summary = "Delivers what its Sink received in the previous iteration."},
    [EXEC_SINK] = {NODE("NextIteration.Sink"), .operands = AT_LEAST(2),
                   .parse = executor_parse_sink, .print = executor_print_sink,
                   .summary = "Sends a live value to its Source in the next iteration."},
    [EXEC_EXIT] = {NODE("Exit"), .operands = AT_LEAST(1), .results = EXACTLY(2),
                   .parse = executor_parse_exit, .print = executor_print_exit,
                   .summary = "Takes a value out of a loop's frame, to the frame around it."},
    [EXEC_CONTROL_TRIGGER] =
        {NODE("ControlTrigger"), .operands = AT_LEAST(0), .results = EXACTLY(1),
         .parse = executor_parse_control_trigger, .print = executor_print_control_trigger,
         .summary = "Waits for its control inputs, and is live even if they are dead."},
    [EXEC_LOOP_COND] = {NODE("LoopCond"), .traits = TRAIT_LISTED, .operands = AT_LEAST(1),
                        .results = EXACTLY(2), .parse = executor_parse_loop_cond,
                        .print = executor_print_loop_cond,
                        .summary = "Marks the predicate that decides whether the loop goes on."},
    [NOT_EXECUTOR] = {0},
};

static const OpAlias aliases[] = {{"tf_executor.SwitchN", "tf_executor._SwitchN", false}, {0}};
static const NameDef types[] = {{"control", false}, {"token", false}, {0}};

const Dialect executor_dialect = {.name = "tf_executor",
                                  .ops = executor_ops,
                                  .aliases = aliases,
                                  .types = types,
                                  .lists_all_ops = true};

const OpKind *executor_kind(Module *module, ExecutorOp which) {
    return module_kind(module, str_of(executor_ops[which].name));
}

const Type *control_type(Module *module) {
    return type_named(module, "!tf_executor.control");
}

const Type *token_type(Module *module) {
    return type_named(module, "!tf_executor.token");
}

uint32_t data_operand_count(const Op *op) {
    uint32_t count = 0;
    while (count < op->operand_count && !type_is_control(op->operands[count].type))
        count++;
    return count;
}

Value *control_result(const Op *op) {
    Value *last = op->result_count ? (Value *)&op->results[op->result_count - 1] : NULL;
    return last && type_is_control(last->type) ? last : NULL;
}

Op *next_iteration_partner(const Op *op) {
    if (sound_executor_op(op) == EXEC_SINK) {
        Op *source = value_op(op_operand(op, 0));
        return sound_executor_op(source) == EXEC_SOURCE ? source : NULL;
    }
    if (sound_executor_op(op) == EXEC_SOURCE)
        each_use (use, &op->results[1])
            if (sound_executor_op(use->user) == EXEC_SINK)
                return use->user;
    return NULL;
}

Op *enclosing_node(const Op *op) {
    while (op && executor_op(op_parent(op)) != EXEC_GRAPH)
        op = op_parent(op);
    return (Op *)op;
}

static bool is_defined_inside(const Value *value, const Op *node) {
    if (value->definer == FROM_BLOCK)
        return op_contains(node, value_owner(value));
    const Op *definer = value_op(value);
    return definer && definer->block != node->block && op_contains(node, definer);
}

static ALWAYS_INLINE void add_operands(const Op *op, const Op *node, UseList *inputs, size_t most) {
    for (uint32_t i = 0; i < op->operand_count && inputs->count < most; i++)
        if (!is_defined_inside(op->operands[i].value, node))
            vec_push(inputs, &op->operands[i]);
}

static void add_nested_operands(const Op *op, const Op *node, UseList *inputs, size_t most) {
    each_region (region, op) {
        each_block (block, region) {
            for (const Op *inner = block->first; inner && inputs->count < most;
                 inner = op_next(inner)) {
                add_operands(inner, node, inputs, most);
                if (inner->region_count)
                    add_nested_operands(inner, node, inputs, most);
            }
        }
    }
}

void node_first_inputs(const Op *node, UseList *inputs, size_t most) {
    inputs->count = 0;
    add_operands(node, node, inputs, most);
    add_nested_operands(node, node, inputs, most);
}

void node_inputs(const Op *node, UseList *inputs) {
    node_first_inputs(node, inputs, SIZE_MAX);
}

Value *value_inside_island(Value *value) {
    const Op *island = value_op(value);
    const Block *body = executor_op(island) == EXEC_ISLAND ? op_body(island) : NULL;
    bool yielded =
        body && executor_op(body->last) == EXEC_YIELD && value->index < body->last->operand_count;
    return yielded ? body->last->operands[value->index].value : value;
}

NumberedOperands numbered_operands_of(const Op *op) {
    bool has_own = executor_op(op) != EXEC_SOURCE || !next_iteration_partner(op);
    op = has_own ? op : next_iteration_partner(op);
    const Op *wrapped = op_wrapped(op);
    uint32_t tokens = op->operand_count && executor_op(op) == EXEC_SINK;
    uint32_t inner_count = wrapped ? wrapped->operand_count : 0;
    return (NumberedOperands){wrapped ? wrapped->operands : NULL,
                              tokens ? op->operands + 1 : op->operands, inner_count,
                              inner_count + op->operand_count - tokens};
}

void numbered_operands(const Op *op, UseList *operands) {
    NumberedOperands all = numbered_operands_of(op);
    operands->count = 0;
    for (uint32_t i = 0; i < all.count; i++)
        vec_push(operands, numbered_operand(all, i));
}

Op *function_graph(const Op *function) {
    const Block *body = function ? op_body(function) : NULL;
    if (!body || body->next || sound_executor_op(body->first) != EXEC_GRAPH ||
        body->first->next != body->last)
        return NULL;
    const Block *nodes = op_body(body->first);
    return nodes && !nodes->next && sound_executor_op(nodes->last) == EXEC_FETCH ? body->first
                                                                                 : NULL;
}
