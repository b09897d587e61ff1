#include "ir/support/table.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint32_t hash_str(Str str) {
    return str.len ? (uint32_t)XXH3_64bits(str.ptr, str.len) : 0;
}

void table_reserve(Table *table, size_t count) {
    size_t capacity = MAX(table->capacity, 16);
    while (count * 4 >= capacity * 3)
        capacity *= 2;
    if (capacity == table->capacity)
        return;
    Slot *slots = memset(mem_bulk(capacity * sizeof *slots), 0, capacity * sizeof *slots);
    for (size_t old = 0; old < table->capacity; old++) {
        if (!table->slots[old].item)
            continue;
        size_t i = table->slots[old].hash;
        while (slots[i & (capacity - 1)].item)
            i++;
        slots[i & (capacity - 1)] = table->slots[old];
    }
    free(table->slots);
    table->slots = slots;
    table->capacity = capacity;
}

void table_free(Table *table) {
    free(table->slots);
    *table = (Table){0};
}

Slot *map_slot(Table *table, Str key) {
    return table_find(table, hash_str(key), key_matches, &key);
}

void *map_get(Table *table, Str key) {
    return map_slot(table, key)->item;
}

Pair *map_pair(Table *table, Arena *arena, Str key) {
    Slot *slot = map_slot(table, key);
    if (!slot->item) {
        Pair *pair = arena_new(arena, Pair);
        pair->key = key;
        table_put(table, slot, pair);
    }
    return slot->item;
}

void *map_value(Table *table, Str key) {
    Pair *pair = map_get(table, key);
    return pair ? pair->value : NULL;
}

typedef struct TakenName {
    Str name;
    uint32_t last_number; /* that was added to it */
} TakenName;

Str name_pool_take(Table *pool, Arena *arena, Str name) {
    TakenName *first = map_get(pool, name), *taken = arena_new(arena, TakenName);
    taken->name = arena_str(arena, name);
    while (first && map_get(pool, taken->name))
        taken->name = arena_printf(arena, "%.*s_%u", STR_ARG(name), ++first->last_number);
    table_put(pool, map_slot(pool, taken->name), taken);
    return taken->name;
}
