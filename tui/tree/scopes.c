#include "tui/tree/scopes.h"

static const char *last_slash(Str name) {
    return name.len ? memrchr(name.ptr, '/', name.len - 1) : NULL;
}

Str name_scope(Str name) {
    const char *slash = last_slash(name);
    return slash ? str_between(name.ptr, slash) : STR("");
}

Str name_last_part(Str name) {
    const char *slash = last_slash(name);
    return slash ? str_between(slash + 1, str_end(name)) : name;
}

bool name_take_scope(Str *name, Str *scope) {
    const char *slash = name->len > 2 ? memchr(name->ptr + 1, '/', name->len - 2) : NULL;
    if (!slash)
        return false;
    *scope = str_between(name->ptr, slash);
    *name = str_between(slash + 1, str_end(*name));
    return true;
}

Str callee_title(Arena *arena, CallKind kind, uint32_t index) {
    if (kind == CALL_WHILE)
        return index ? STR("body") : STR("condition");
    if (kind == CALL_IF)
        return index ? STR("true") : STR("false");
    return arena_printf(arena, "branch %u", index);
}

typedef struct ScopeEntry {
    const void *parent;
    Str name;
    void *item;
} ScopeEntry;

static bool is_same_scope(const void *item, const void *key) {
    const ScopeEntry *a = item, *b = key;
    return a->parent == b->parent && str_eq(a->name, b->name);
}

static Slot *slot_of(Scopes *scopes, const ScopeEntry *key) {
    return table_find(&scopes->table, hash_mix(hash_str(key->name), (uintptr_t)key->parent),
                      is_same_scope, key);
}

void *scopes_find(Scopes *scopes, const void *parent, Str name) {
    const ScopeEntry *entry = slot_of(scopes, &(ScopeEntry){parent, name})->item;
    return entry ? entry->item : NULL;
}

void **scopes_place(Scopes *scopes, const void *parent, Str name) {
    ScopeEntry key = {parent, name};
    Slot *slot = slot_of(scopes, &key);
    ScopeEntry *entry = slot->item;
    if (!entry) {
        entry = arena_copy(&scopes->arena, &key, sizeof key);
        table_put(&scopes->table, slot, entry);
    }
    return &entry->item;
}

void scopes_free(Scopes *scopes) {
    table_free(&scopes->table);
    arena_free(&scopes->arena);
}
