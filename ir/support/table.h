/* An open-addressed hash table of pointers. It does not own its items. */
#ifndef IR_SUPPORT_TABLE_H
#define IR_SUPPORT_TABLE_H

#include "ir/support/str.h"

typedef struct Slot {
    void *item; /* NULL in a free slot */
    uint32_t hash;
    uint32_t tag; /* for the table's user */
} Slot;

/* All zeroes is an empty table. */
typedef struct Table {
    Slot *slots;
    size_t count, capacity;
} Table;

typedef bool ItemMatches(const void *item, const void *key);

static inline bool same_pointer(const void *item, const void *key) {
    return item == key;
}

uint32_t hash_str(Str str);

static inline uint32_t hash_mix(uint32_t hash, uint64_t more) {
    return (uint32_t)(((hash ^ more) * 0x9E3779B97F4A7C15U) >> 32);
}

void table_reserve(Table *table, size_t count);
void table_free(Table *table);

/* The slot that holds the key, or else the free slot for table_put. */
static inline Slot *table_find(Table *table, uint32_t hash, ItemMatches *matches, const void *key) {
    if (table->count * 4 >= table->capacity * 3)
        table_reserve(table, table->count + 1);
    for (size_t i = hash;; i++) {
        Slot *slot = &table->slots[i & (table->capacity - 1)];
        if (!slot->item)
            slot->hash = hash;
        if (!slot->item || (slot->hash == hash && matches(slot->item, key)))
            return slot;
    }
}

static inline void table_put(Table *table, Slot *slot, void *item) {
    table->count += !slot->item;
    slot->item = item;
}

/* For a table that is a set of pointers. */
static inline Slot *set_slot(Table *table, const void *item) {
    return table_find(table, hash_mix(0, (uintptr_t)item), same_pointer, item);
}

/* Returns false if it was there already. */
static inline bool set_add(Table *table, const void *item) {
    Slot *slot = set_slot(table, item);
    bool is_new = !slot->item;
    table_put(table, slot, (void *)item);
    return is_new;
}

static inline bool begins_with_pointer(const void *item, const void *key) {
    const void *first = NULL;
    memcpy(&first, item, sizeof first);
    return first == key;
}

/* For tables whose items begin with their key, a pointer. */
static inline Slot *pointer_slot(Table *table, const void *key) {
    return table_find(table, hash_mix(0, (uintptr_t)key), begins_with_pointer, key);
}

/* For tables whose items begin with their key, a Str. */
static inline bool key_matches(const void *item, const void *key) {
    return str_eq(*(const Str *)item, *(const Str *)key);
}

Slot *map_slot(Table *table, Str key);
void *map_get(Table *table, Str key);

/* The item of such a table when the value is only a pointer. */
typedef struct Pair {
    Str key;
    void *value;
} Pair;

/* Finds the key's pair, or adds one whose value is NULL. The key is not copied. */
Pair *map_pair(Table *table, Arena *arena, Str key);
/* The value of the key's pair, or NULL. */
void *map_value(Table *table, Str key);

/* For a table of names alone: adds the first of name, name_1, name_2, ... that is not in it. */
Str name_pool_take(Table *pool, Arena *arena, Str name);

#endif
