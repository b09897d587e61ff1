#include "ir/text/name_table.h"

#include "ir/text/scan.h"

NameTable name_table_create(size_t text_size) {
    return (NameTable){.most_numbered = text_size / sizeof(Definition)};
}

void name_table_free(NameTable *table) {
    vec_free(&table->numbered);
    free(table->stems);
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

/* What precedes the number that ends a name. Leading zeros count as part of it. */
static Str split_number(Str name, size_t *number) {
    enum { MOST_DIGITS = 9 };
    const char *end = str_end(name), *digits = end, *first = end - MIN(name.len, MOST_DIGITS);
    while (digits > first && char_is(digits[-1], CHAR_DIGIT))
        digits--;
    while (digits + 1 < end && *digits == '0')
        digits++;
    *number = 0;
    for (const char *at = digits; at < end; at++)
        *number = *number * 10 + (size_t)(*at - '0');
    return str_between(name.ptr, digits);
}

/* A stem hashes to one slot, by its length and first letter. The first stem to come keeps it. */
static bool place_stem(NameTable *table, Str stem, uint8_t *place) {
    if (!table->stems)
        table->stems = mem_zeroed(UINT8_MAX + 1, sizeof(Str));
    *place = stem.len ? (uint8_t)(stem.len * 37 + (uint8_t)stem.ptr[0]) : 0;
    Str *held = &table->stems[*place];
    if (!held->ptr)
        *held = stem;
    return str_eq(*held, stem);
}

static Definition *find_numbered(NameTable *table, Str name) {
    enum { MADE_AT_ONCE = 64 };
    size_t number = 0;
    uint8_t place = 0;
    Str stem = split_number(name, &number);
    if (stem.len == name.len || number >= table->most_numbered || !place_stem(table, stem, &place))
        return NULL;
    if (number >= table->numbered.count)
        (void)vec_reach(&table->numbered, number + MADE_AT_ONCE);
    Definition *definition = &table->numbered.items[number];
    if (!definition->value)
        definition->stem = place;
    return definition->stem == place ? definition : NULL;
}

const Definition *name_table_find(NameTable *table, Str name) {
    const Definition *numbered = find_numbered(table, name);
    return numbered ? numbered : table_find(&table->hashed, hash_str(name), has_name, &name)->item;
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
