/* Hash tables. A table's items are what was written to it, in order and in pairs: a tensor of keys,
 * and one of values or NULL if they were removed. A table that nothing has written to in the run
 * has whatever its initializer or a checkpoint would put in it. */
#include "dialects/tf/ops/items.h"
#include "dialects/tf/ops/vocabulary.h"
#include "dialects/tf/variables.h"

enum TableFlag {
    IS_MUTABLE = 1 << 0,
    /* It has two keys that mark free places, and imports and exports those places too. */
    IS_DENSE = 1 << 1,
};

typedef struct KeyEntry {
    Str key;
    const char *value; /* NULL once it is removed */
} KeyEntry;

/* The index. */

static Str key_at(const Tensor *keys, size_t place) {
    return keys->dtype == DTYPE_STRING ? ((const Str *)keys->data)[place]
                                       : (Str){tensor_at(keys, place), dtypes[keys->dtype].size};
}

static size_t value_bytes(const Resource *table) {
    return (size_t)shape_count(&table->element) * dtypes[table->dtype].size;
}

static void index_pair(Resource *table, const Tensor *keys, const Tensor *values) {
    KeyIndex *index = &table->index;
    for (size_t i = 0; i < keys->count; i++) {
        Slot *slot = map_slot(&index->entries, key_at(keys, i));
        if (!slot->item)
            table_put(&index->entries, slot, arena_new(&index->arena, KeyEntry));
        KeyEntry *entry = slot->item;
        index->size += (values != NULL) - (entry->value != NULL);
        *entry = (KeyEntry){key_at(keys, i),
                            values ? (const char *)values->data + i * value_bytes(table) : NULL};
    }
}

static KeyIndex *index_of(Resource *table) {
    for (size_t *seen = &table->index.items_seen; *seen < table->items.count; *seen += 2)
        index_pair(table, table->items.items[*seen], table->items.items[*seen + 1]);
    return &table->index;
}

/* NULL if the table lacks the key. */
static const char *find_value(Resource *table, Str key) {
    const KeyEntry *entry = map_get(&index_of(table)->entries, key);
    return entry ? entry->value : NULL;
}

static void record(Resource *table, Tensor *keys, Tensor *values) {
    vec_push(&table->items, tensor_share(keys));
    vec_push(&table->items, tensor_share_if_any(values));
}

/* Rules. */

static Shape value_shape(const OpContext *ctx) {
    return tf_attr(ctx->op, "value_shape") ? ctx_shape_attr(ctx, "value_shape") : SHAPE_SCALAR;
}

/* The keys of a dense table may be vectors, and nothing is known of such a table. */
static bool has_scalar_keys(const OpContext *ctx) {
    return !ctx->in_count || !ctx_shape(ctx, 0)->rank;
}

static bool create_rule(OpContext *ctx) {
    Contents contents = {ctx_dtype(ctx, "value_dtype"), value_shape(ctx), SIZE_UNKNOWN};
    return ctx_give_contents(ctx, 0, ctx->dtypes[0] == DTYPE_STRING ? SHAPE(2) : SHAPE_SCALAR,
                             has_scalar_keys(ctx) ? &contents : NULL);
}

static Shape held_shape(const OpContext *ctx) {
    const Resource *table = ctx_resource(ctx, 0, RESOURCE_TABLE);
    return table ? table->element : held_by(ctx->in[0]).element;
}

static Shape shape_for_keys(const OpContext *ctx) {
    Shape shape = *ctx_shape(ctx, 1), held = held_shape(ctx);
    shape_extend(&shape, &held, 0, MOST_DIMENSIONS);
    return shape;
}

static bool find_rule(OpContext *ctx) {
    return ctx_give_shape(ctx, 0, shape_for_keys(ctx));
}

static bool insert_rule(OpContext *ctx) {
    if (ctx_shape(ctx, 1)->rank + held_shape(ctx).rank > MOST_DIMENSIONS &&
        ctx_shape(ctx, 2)->rank != UNRANKED)
        return ctx_reject(ctx, "its values have too few dimensions");
    Shape shape = shape_for_keys(ctx);
    return ctx_merge_shape(ctx, &shape, ctx_shape(ctx, 2), "the keys and the values");
}

/* A key may be a vector, and so may its value. */
static bool import_rule(OpContext *ctx) {
    int64_t count = shape_dim(ctx_shape(ctx, 1), 0);
    return ctx_merge_size(ctx, &count, shape_dim(ctx_shape(ctx, 2), 0),
                          "the numbers of keys and of values");
}

/* Kernels. */

static bool restore(OpContext *ctx, Resource *table) {
    SavedValues saved;
    if (!ctx_saved_values(ctx, &saved))
        return false;
    if (saved.count != 2)
        return true;
    Tensor *keys = saved.items[0], *values = saved.items[1];
    if (keys->dtype != table->key_dtype || values->dtype != table->dtype ||
        (int64_t)values->count != size_multiply((int64_t)keys->count, shape_count(&table->element)))
        return ctx_fail(ctx, "cannot be restored: the checkpoint has a table of another type");
    record(table, keys, values);
    return true;
}

static bool create(OpContext *ctx) {
    bool is_anonymous = is_anonymous_resource(ctx->op) || !tf_attr(ctx->op, "shared_name");
    Resource *table = is_anonymous ? store_add(ctx, NULL) : store_find(ctx, RESOURCE_TABLE);
    if (table->key_dtype)
        return ctx_give_handle(ctx, table);
    table->kind = RESOURCE_TABLE;
    table->flags = *(const unsigned *)ctx->row->variant;
    table->key_dtype = ctx_dtype(ctx, "key_dtype");
    table->dtype = ctx_dtype(ctx, "value_dtype");
    table->element = has_scalar_keys(ctx) ? value_shape(ctx) : SHAPE_UNRANKED;
    bool is_known = shape_is_known(&table->element) && dtypes[table->dtype].size &&
                    (dtype_is_integer(table->key_dtype) || table->key_dtype == DTYPE_STRING);
    for (uint32_t i = 0; i < ctx->in_count; i++) {
        is_known &= tensor_is_dense(ctx->in[i]) && ctx->in[i]->count == 1;
        record(table, ctx->in[i], NULL);
    }
    table->count = (int64_t)table->items.count;
    if (!is_known)
        tensor_store(&table->unknown, tensor_unknown(table->creator));
    return (!is_known || table->flags != IS_MUTABLE || restore(ctx, table)) &&
           ctx_give_handle(ctx, table);
}

static bool is_marker(const Resource *table, Str key) {
    for (int64_t i = 0; i < table->count; i += 2)
        if (str_eq(key, key_at(table->items.items[i], 0)))
            return true;
    return false;
}

static bool fits_table(OpContext *ctx, const Resource *table) {
    const Tensor *keys = ctx->in[1];
    if (keys->dtype != table->key_dtype || (ctx->in_count > 2 && ctx->in[2]->dtype != table->dtype))
        return ctx_reject(ctx, "the table maps %s to %s", dtype_name(table->key_dtype),
                          dtype_name(table->dtype));
    for (size_t i = 0; table->count && i < keys->count; i++)
        if (is_marker(table, key_at(keys, i)))
            return ctx_fail(ctx, "uses a key that marks the table's free places");
    return true;
}

static bool is_filled(const Resource *table) {
    return (int64_t)table->items.count > table->count ||
           (!table->identity && table->flags & IS_MUTABLE);
}

/* NULL if its entries are unknown. */
static Resource *filled_table(OpContext *ctx) {
    Resource *table = ctx_known_resource(ctx, RESOURCE_TABLE, ctx->in_count, false);
    if (!table || is_filled(table))
        return table;
    Tensor *unknown = tensor_unknown(table->creator);
    ctx_give_unknown(ctx, unknown);
    tensor_release(unknown);
    return NULL;
}

static bool find(OpContext *ctx) {
    Resource *table = filled_table(ctx);
    if (!table)
        return true;
    const Tensor *keys = ctx->in[1], *defaults = ctx->in[2];
    bool has_one_default = shape_equal(&defaults->shape, &table->element);
    if (!has_one_default && !shape_equal(&defaults->shape, ctx->shapes))
        return ctx_reject(ctx, "its default must have the shape of a value, or of the result");
    /* Only the plain mutable tables look beyond the first default. */
    has_one_default |= table->flags != IS_MUTABLE;
    Tensor *result = fits_table(ctx, table) ? ctx_output(ctx, 0) : NULL;
    size_t bytes = value_bytes(table);
    for (size_t i = 0; result && bytes && i < keys->count; i++) {
        const char *value = find_value(table, key_at(keys, i));
        memcpy((char *)result->data + i * bytes,
               value ? value : (const char *)defaults->data + (has_one_default ? 0 : i * bytes),
               bytes);
    }
    return result;
}

static bool change(OpContext *ctx) {
    Resource *table = ctx_known_resource(ctx, RESOURCE_TABLE, ctx->in_count, true);
    if (!table)
        return true;
    if (!(table->flags & IS_MUTABLE))
        return ctx_fail(ctx, "changes a table that is not mutable");
    if (!fits_table(ctx, table))
        return false;
    record(table, ctx->in[1], ctx->in_count > 2 ? ctx->in[2] : NULL);
    return true;
}

static bool has_value(Resource *table, Str key, const Tensor *values, size_t place) {
    const char *found = find_value(table, key);
    return found && str_eq(key_at(values, place), values->dtype == DTYPE_STRING
                                                      ? *(const Str *)(const void *)found
                                                      : (Str){found, dtypes[values->dtype].size});
}

/* TensorFlow takes a second initialization for the same as the first if it has as many keys. */
static bool initialize(OpContext *ctx, Resource *table, Tensor *keys, Tensor *values) {
    if (is_filled(table))
        return index_of(table)->size == (int64_t)keys->count ||
               ctx_fail(ctx, "initializes a table again, with other keys");
    record(table, keys, values);
    for (size_t i = 0; i < keys->count; i++)
        if (!has_value(table, key_at(keys, i), values, i))
            return ctx_fail(ctx, "gives one key two values");
    return true;
}

static bool import(OpContext *ctx) {
    Resource *table = ctx_known_resource(ctx, RESOURCE_TABLE, ctx->in_count, true);
    if (table && table->flags & IS_DENSE)
        tensor_store(&table->unknown, tensor_unknown(table->creator));
    if (!table || table->unknown)
        return true;
    if (!insert_rule(ctx) || !fits_table(ctx, table))
        return false;
    if (!(table->flags & IS_MUTABLE))
        return ctx_need_rank(ctx, 1, 1, 1) && initialize(ctx, table, ctx->in[1], ctx->in[2]);
    resource_clear(table);
    record(table, ctx->in[1], ctx->in[2]);
    return true;
}

static bool import_file(OpContext *ctx) {
    Resource *table = ctx_known_resource(ctx, RESOURCE_TABLE, ctx->in_count, true);
    if (!table || is_filled(table))
        return true;
    Tensor *columns[2] = {0};
    bool ok = vocabulary_read(ctx, (Dtype[]){table->key_dtype, table->dtype}, columns) &&
              (!table->flags || ctx_fail(ctx, "initializes a table that is mutable")) &&
              initialize(ctx, table, columns[0], columns[1]);
    tensor_release(columns[0]);
    tensor_release(columns[1]);
    return ok;
}

static bool measure(OpContext *ctx) {
    Resource *table = filled_table(ctx);
    return !table || ctx_give(ctx, 0, tensor_scalar(DTYPE_I64, (Number){index_of(table)->size}));
}

/* The order of what a table exports is up to its hash function, so the results stay unknown. */
static bool export_entries(OpContext *ctx) {
    Resource *table = filled_table(ctx);
    if (table && !(table->flags & IS_DENSE)) {
        ctx->shapes[0] = ctx->shapes[1] = SHAPE(index_of(table)->size);
        shape_extend(&ctx->shapes[1], &table->element, 0, MOST_DIMENSIONS);
    }
    return true;
}

#define TABLE(name, flags)                                                                   \
    {                                                                                        \
        name, create_rule, create, ON_HANDLE | ((flags)&IS_MUTABLE ? 0 : TFOP_STATIC_TABLE), \
            &(const unsigned) {                                                              \
            flags                                                                            \
        }                                                                                    \
    }
#define TABLES(name, flags) \
    TABLE(name, flags), TABLE(name "V2", flags), TABLE("Anonymous" name, flags)
#define VERSIONS(name, rule, kernel)       \
    {name, rule, kernel, ON_HANDLE}, {     \
        name "V2", rule, kernel, ON_HANDLE \
    }

const OpRow tables_rows[] = {
    TABLES("HashTable", 0),
    TABLES("MutableHashTable", IS_MUTABLE),
    TABLES("MutableHashTableOfTensors", IS_MUTABLE),
    TABLES("MutableDenseHashTable", IS_MUTABLE | IS_DENSE),
    VERSIONS("InitializeTable", insert_rule, import),
    VERSIONS("InitializeTableFromTextFile", NULL, import_file),
    VERSIONS("LookupTableImport", import_rule, import),
    VERSIONS("LookupTableInsert", insert_rule, change),
    {"LookupTableRemoveV2", NULL, change, ON_HANDLE},
    {"LookupTableFind", find_rule, find, ON_HANDLE | TFOP_LOOKS_UP},
    {"LookupTableFindV2", find_rule, find, ON_HANDLE | TFOP_LOOKS_UP},
    VERSIONS("LookupTableSize", rule_scalar, measure),
    VERSIONS("LookupTableExport", NULL, export_entries),
    {0},
};
