/* Shrinks a module in place, for a failure that needs the loop, the call or the model around it. */
#include "dialects/analysis/lookup.h"
#include "ir/symbols.h"
#include "rewrite/reduce/search.h"

static const Type *known_type(const Choice *choice, const Value *value) {
    return inferred_type(&choice->inference, choice->module, value);
}

/* The operand that can stand for a result, or NULL. A constant would cut off what comes before. */
static Use *operand_like(const Choice *choice, const Op *node, const Value *result) {
    Use *found = NULL;
    each_operand (use, op_inner(node))
        if (known_type(choice, use->value) == known_type(choice, result) &&
            (!found || is_constant_node(value_op(found->value))))
            found = use;
    return found;
}

static bool can_be_zeros(const Type *type) {
    int64_t count = type_element_count(type);
    return count >= 0 && count <= LARGEST_TENSOR && dtype_is_number(dtype_of(type)) &&
           !type_is_ref(type);
}

static bool is_at_top(const Choice *choice, const Op *node) {
    const Context *context = flow_node(&choice->flow, node)->context;
    return context && context->kind == CONTEXT_GRAPH;
}

static bool can_go(const Choice *choice, const Op *node) {
    const Value *control = control_result(node);
    if (!is_node(node) || !op_wrapped(node) || !control || op_is_pinned(op_inner(node)) ||
        is_constant_node(node) || is_placeholder_node(node))
        return false;
    /* Those that wait for it may be in their loop or branch only because they do. */
    if (control->uses && (!is_at_top(choice, node) || !uses_can_be_dropped(control)))
        return false;
    each_result (value, node)
        if (value != control && value->uses && !operand_like(choice, node, value) &&
            !(can_be_zeros(known_type(choice, value)) &&
              (is_at_top(choice, node) || op_inner(node)->operand_count)))
            return false;
    return true;
}

static Value *insert_zeros(const Choice *choice, Op *node, const Type *type) {
    Tensor *zero = tensor_zeros(dtype_of(type), &SHAPE_SCALAR);
    Attr splat = *tensor_to_attr(choice->module, zero);
    tensor_release(zero);
    splat.type = type;
    Value *gate =
        is_at_top(choice, node) ? NULL : control_of_value(node, op_operand(op_inner(node), 0));
    return insert_constant(node, STR("zeros"), attr_intern(choice->module, &splat), &gate,
                           gate != NULL)
        ->results;
}

static void erase_if_unread(Op *constant) {
    if (is_constant_node(constant) && op_is_live(constant) && !constant->results->uses &&
        !control_result(constant)->uses && !op_is_pinned(op_inner(constant)))
        edit_erase(constant);
}

static void bypass(const Choice *choice, Op *node) {
    drop_uses(control_result(node));
    each_result (value, node) {
        if (!value->uses)
            continue;
        const Use *like = operand_like(choice, node, value);
        replace_and_propagate(value, like ? like->value
                                          : insert_zeros(choice, node, known_type(choice, value)));
    }
    edit_erase(node);
    each_operand (use, op_inner(node))
        erase_if_unread(value_op(use->value));
}

static bool is_spare_function(const Op *op) {
    return op_symbol(op).len && op_function(op) == op && !op_is_pinned(op) &&
           op != main_function(op_module(op));
}

/* Those that nothing calls, unless they are in the set. */
static bool drop_functions(Choice *choice, Table *kept) {
    Table spare = {0};
    each_op (op, main_function(choice->module)->block)
        if (is_spare_function(op) && !set_has(kept, op))
            set_add(&spare, op);
    size_t mark = journal_mark(&choice->module->journal);
    symbols_erase_unreferenced(choice->module, &spare);
    table_free(&spare);
    return journal_mark(&choice->module->journal) > mark;
}

static bool apply_bypasses(Choice *choice, Table *kept) {
    /* From the end, so that each node still has the operands that were inferred. */
    for (size_t i = choice->parts.count; i--;) {
        Op *node = choice->parts.items[i].items[0];
        if (!set_has(kept, node) && can_go(choice, node))
            bypass(choice, node);
    }
    return true;
}

Choice choice_of_bypasses(Module *module) {
    Choice choice = choice_create(module, apply_bypasses);
    each_nested (op, module->root)
        if (is_node(op) && can_go(&choice, op))
            choice_add_part(&choice, op);
    return choice;
}

Choice choice_of_functions(Module *module) {
    Choice choice = choice_create(module, drop_functions);
    Tryout tryout = tryout_begin(module);
    OpList functions = {0};
    Table none = {0};
    each_op (op, main_function(module)->block)
        vec_push(&functions, op);
    drop_functions(&choice, &none);
    vec_each (function, &functions)
        if (!op_is_live(*function))
            choice_add_part(&choice, *function);
    tryout_take_back(module, tryout);
    table_free(&none);
    vec_free(&functions);
    return choice;
}
