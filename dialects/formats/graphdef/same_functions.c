/* A library that was merged from several may hold a function twice. */
#include "dialects/formats/graphdef/graphdef.h"

#define BY_FIELD(name, Type, field)                                            \
    static int name(const void *a, const void *b) {                            \
        return strcmp((*(Type *const *)a)->field, (*(Type *const *)b)->field); \
    }

BY_FIELD(by_node_name, NodeDef, name)
BY_FIELD(by_attr_key, AttrEntry, key)
BY_FIELD(by_name_key, NameEntry, key)

static void sort(void *pointers, size_t count, int (*compare)(const void *, const void *)) {
    if (count)
        qsort(pointers, count, sizeof(void *), compare);
}

static Str in_canonical_form(Arena *arena, const FunctionDef *function) {
    FunctionDef *def = proto_clone(arena, &function->base);
    def->n_arg_attr = 0;
    sort(def->node_def, def->n_node_def, by_node_name);
    sort(def->attr, def->n_attr, by_attr_key);
    sort(def->ret, def->n_ret, by_name_key);
    sort(def->control_ret, def->n_control_ret, by_name_key);
    for (size_t i = 0; i < def->n_node_def; i++)
        sort(def->node_def[i]->attr, def->node_def[i]->n_attr, by_attr_key);
    Buf text = {0};
    proto_print_text(&text, &def->base);
    Str kept = arena_str(arena, buf_str(&text));
    buf_free(&text);
    return kept;
}

bool functions_are_equal(const FunctionDef *a, const FunctionDef *b) {
    Arena arena = {0};
    bool are_equal = str_eq(in_canonical_form(&arena, a), in_canonical_form(&arena, b));
    arena_free(&arena);
    return are_equal;
}
