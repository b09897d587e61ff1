#include "rewrite/graph/value_names.h"

#include "ir/text/scan.h"

Str value_chosen_name(const Value *value) {
    Str name = value->name ? scan_name(value->name) : (Str){0};
    uint32_t number = 0;
    Str digits = str_skip(name, str_starts(name, STR("arg")) ? strlen("arg") : 0);
    return str_to_count(digits, &number) ? (Str){0} : name;
}

static void take(ValueNames *names, const Value *value) {
    Str name = value_chosen_name(value);
    if (name.len && !map_get(&names->taken, name))
        name_pool_take(&names->taken, &names->arena, name);
}

static void take_all_in(ValueNames *names, const Op *function) {
    value_names_free(names);
    names->function = function;
    const BlockHead *head = op_body(function)->head;
    for (uint32_t i = 0; i < head->arg_count; i++)
        take(names, &head->args[i]);
    each_nested (op, function)
        each_result (value, op)
            take(names, value);
}

void value_names_hand_over(Op *node, Str name) {
    Module *module = op_module(node);
    if (!name.len)
        return;
    const char *kept = arena_str(&module->arena, name).ptr;
    /* A later edit may move the node to where its name is taken. */
    module->has_duplicate_names = true;
    each_result (value, node) {
        value->name = kept;
        value->pack = (node->result_count > 1 ? value->index + 1 : 0) & 0x3FFFFFFFU;
    }
}

void value_names_give(ValueNames *names, Op *node, Str name) {
    const Op *function = op_function(node);
    if (!name.len || !function)
        return;
    if (function != names->function)
        take_all_in(names, function);
    value_names_hand_over(node, name_pool_take(&names->taken, &names->arena, name));
}

void value_names_free(ValueNames *names) {
    table_free(&names->taken);
    arena_free(&names->arena);
    *names = (ValueNames){0};
}
