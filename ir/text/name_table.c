#include "ir/text/name_table.h"

#include "ir/text/scan.h"

NameTable name_table_create(size_t text_size) {
    return (NameTable){.most_numbered = text_size / sizeof(Definition)};
}

void name_table_free(NameTable *table) {
    vec_free(&table->numbered);
    table_free(&table->hashed);
    arena_free(&table->arena);
}

static bool has_name(const void *item, const void *key) {
    const char *name = ((const Definition *)item)->value->name;
    const Str *wanted = key;
    /* Names are too short for a call of strncmp to pay. */
    size_t same = 0;
    while (same < wanted->len && name[same] == wanted->ptr[same])
        same++;
    return same == wanted->len && !char_is(name[same], CHAR_NAME);
}

/* The number that ends a name, or SIZE_MAX. */
static size_t number_in(Str name) {
    enum { MOST_DIGITS = 9 };
    size_t number = 0, digits = 0;
    for (size_t scale = 1; digits < MIN(name.len, MOST_DIGITS); digits++, scale *= 10) {
        unsigned digit = (unsigned)(name.ptr[name.len - 1 - digits] - '0');
        if (digit > 9)
            break;
        number += digit * scale;
    }
    return digits ? number : SIZE_MAX;
}

static Definition *find_numbered(NameTable *table, Str name) {
    size_t number = number_in(name);
    enum { MADE_AT_ONCE = 64 };
    if (number >= table->most_numbered)
        return NULL;
    if (number >= table->numbered.count)
        (void)vec_reach(&table->numbered, number + MADE_AT_ONCE);
    Definition *place = &table->numbered.items[number];
    return !place->value || has_name(place, &name) ? place : NULL;
}

/* Constants stand at the top of a graph, in about the order of their users. So after one that was
 * defined long ago, those that follow it will be read. */
static ALWAYS_INLINE void prefetch_after(const NameTable *table, const Definition *definition) {
    enum { LONG_AGO = 1024, VALUES = 12, LINES_OF_TEXT = 16, CACHE_LINE = 64 };
    if (!definition->value || &vec_last(&table->numbered) - definition < LONG_AGO)
        return;
    for (size_t i = 1; i <= VALUES; i++)
        __builtin_prefetch(definition[i].value);
    for (size_t i = 1; i <= LINES_OF_TEXT; i++)
        __builtin_prefetch(definition->value->name + i * CACHE_LINE);
}

const Definition *name_table_find(NameTable *table, Str name) {
    const Definition *numbered = find_numbered(table, name);
    if (!numbered)
        return table_find(&table->hashed, hash_str(name), has_name, &name)->item;
    prefetch_after(table, numbered);
    return numbered;
}

Definition *name_table_add(NameTable *table, Str name) {
    Definition *numbered = find_numbered(table, name);
    if (numbered)
        return numbered;
    Slot *slot = table_find(&table->hashed, hash_str(name), has_name, &name);
    if (!slot->item)
        table_put(&table->hashed, slot, arena_new(&table->arena, Definition));
    return slot->item;
}

void name_table_expect(const NameTable *table, Str name) {
    if (table_is_large(&table->hashed))
        table_prefetch(&table->hashed, hash_str(name));
    KEEP_PREFETCHES();
}
