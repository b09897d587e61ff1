/* Checkpoints. An input is an index followed by the data of its shards. Checksums and offsets would
 * stop nearly all plain mutations, so the mutator takes the index apart and writes it anew. */
#include "dialects/formats/checkpoint/bundle.h"
#include "dialects/formats/checkpoint/encoding.h"
#include "ir/support/random.h"
#include "tests/fuzz/fuzz.h"
#include "tui/commands/command.h"

#include <glob.h>
#include <snappy-c.h>

enum { MOST_GROWTH = 32, FOOTER_HANDLES_SIZE = 40 };
/* Freezing is slow, so only an input whose data has a multiple of this size gets that far. */
enum { FREEZING_STEP = 16 };

static Str take_index(Str *input) {
    const char *end = str_find(*input, SORTED_TABLE_END);
    Str index = end ? str_between(input->ptr, end + SORTED_TABLE_END.len) : *input;
    *input = str_skip(*input, index.len);
    return index;
}

static void show_each_value(Buf *commands, Str index) {
    Arena arena = {0};
    RecordList records = {0};
    sorted_table_read(index, &records, &arena);
    vec_each (record, &records)
        if (record->key.len && *record->key.ptr)
            buf_printf(commands, "%s; ", command_line(&arena, "value", record->key));
    vec_free(&records);
    arena_free(&arena);
}

void fuzz_checkpoint(Str input) {
    /* A model is tried if the index has a key of its own checkpoint. */
    static const struct {
        const char *key, *path, *outputs;
    } models[] = {
        {"rows", "tests/inputs/checkpoints/training/model-3.meta", "outputs y counts words flags"},
        {"layers", "tests/inputs/checkpoints/tagger", "signature serving_default"}};
    Str index = take_index(&input);
    const char *path = scratch_write("model.index", index);
    scratch_write("model.data-00000-of-00001", input);
    scratch_write("model.data-00000-of-00002", input);
    scratch_write("model.data-00001-of-00002", input);
    Buf commands = {0};
    show_each_value(&commands, index);
    try_commands(path, "verify; tree; info; %s", buf_cstr(&commands));
    buf_free(&commands);
    for (size_t i = 0; input.len % FREEZING_STEP == 0 && i < COUNT_OF(models); i++)
        if (str_find(index, str_of(models[i].key)))
            try_commands(models[i].path, "%s; freeze %s", models[i].outputs, path);
}

/* Mutating. */

typedef struct Mutator {
    uint64_t random;
    Arena arena;
} Mutator;

static bool one_in(Mutator *m, size_t odds) {
    return random_next(&m->random) % odds == 0;
}

/* The result is terminated. */
static Str damaged(Mutator *m, Str bytes, size_t odds) {
    if (!odds || !one_in(m, odds))
        return bytes;
    char *copy = arena_alloc(&m->arena, bytes.len + MOST_GROWTH + 1);
    if (bytes.len)
        memcpy(copy, bytes.ptr, bytes.len);
    size_t size = LLVMFuzzerMutate((uint8_t *)copy, bytes.len, bytes.len + MOST_GROWTH);
    return arena_str(&m->arena, (Str){copy, size});
}

static int64_t other_number(Mutator *m, int64_t number) {
    static const int64_t edges[] = {0, 1, -1, 1 << 30, INT32_MAX, INT64_MAX, INT64_MIN};
    uint64_t choice = random_next(&m->random);
    return one_in(m, 3)   ? edges[choice % COUNT_OF(edges)]
           : one_in(m, 2) ? (int64_t)(choice % 32)
                          : (int64_t)((uint64_t)number + choice % 5 - 2);
}

static void vary_entry(Mutator *m, BundleEntry *entry) {
    Vec(int64_t *) numbers = {0};
    vec_push(&numbers, &entry->offset);
    vec_push(&numbers, &entry->size);
    for (size_t i = 0; entry->shape && i < entry->shape->n_dim; i++)
        vec_push(&numbers, &entry->shape->dim[i]->size);
    for (size_t i = 0; i < entry->n_slices; i++) {
        for (size_t k = 0; k < entry->slices[i]->n_extent; k++) {
            vec_push(&numbers, &entry->slices[i]->extent[k]->start);
            vec_push(&numbers, &entry->slices[i]->extent[k]->length);
        }
    }
    int64_t *number = numbers.items[random_next(&m->random) % numbers.count];
    if (one_in(m, 4))
        entry->dtype = (DataType)other_number(m, entry->dtype);
    else
        *number = other_number(m, *number);
    vec_free(&numbers);
    Shape shape = bundle_entry_shape(entry);
    if (entry->dtype > 0 && entry->dtype < (int)DTYPE_COUNT && entry->dtype != (int)DTYPE_STRING &&
        !one_in(m, 4))
        entry->size = size_multiply(shape_count(&shape), (int64_t)dtypes[entry->dtype].size);
}

/* That of strings takes their lengths as 32-bit numbers. */
static void mend_checksum(BundleEntry *entry, Str data) {
    Str skipped, bytes;
    if (!take_bytes(&data, (uint64_t)entry->offset, &skipped) ||
        !take_bytes(&data, (uint64_t)entry->size, &bytes))
        return;
    Shape shape = bundle_entry_shape(entry);
    uint32_t crc = 0;
    uint64_t length = 0;
    int64_t left = entry->dtype == (int)DTYPE_STRING ? shape_count(&shape) : 0;
    while (left-- > 0 && take_varint(&bytes, &length))
        crc = crc_extend(crc, (Str){(const char *)&length, sizeof(uint32_t)});
    entry->crc32c = crc_masked(crc_extend(crc, bytes));
}

static BundleEntry *unpack_entry(Mutator *m, const Record *record) {
    Buf unused = {0};
    bool is_entry =
        record->key.len && proto_scan(&bundle_entry__descriptor, record->value, &unused);
    buf_free(&unused);
    return is_entry
               ? (BundleEntry *)proto_unpack(&m->arena, &bundle_entry__descriptor, record->value)
               : NULL;
}

static void mutate_record(Mutator *m, Record *record, Str data, size_t count) {
    record->key = damaged(m, record->key, 6 * count);
    record->value = damaged(m, record->value, 3 * count);
    BundleEntry *entry = unpack_entry(m, record);
    if (!entry)
        return;
    if (one_in(m, count))
        vary_entry(m, entry);
    if (!one_in(m, 16 * count))
        mend_checksum(entry, data);
    record->value = bytes_str(proto_packed(&m->arena, &entry->base));
}

/* Writing a table. */

static void add_varint(Buf *out, uint64_t number) {
    for (; number >= 0x80; number >>= 7)
        buf_char(out, (char)(number | 0x80));
    buf_char(out, (char)number);
}

static void add_fixed32(Buf *out, uint32_t number) {
    buf_add(out, (Str){(const char *)&number, sizeof number});
}

static Str compressed(Mutator *m, Str bytes) {
    size_t size = snappy_max_compressed_length(bytes.len);
    char *packed = arena_alloc(&m->arena, size);
    snappy_compress(bytes.ptr, bytes.len, packed, &size);
    return (Str){packed, size};
}

/* Appends the block to the table, and its handle to `handles`. `odds` is 0 for no damage. */
static void add_block(Mutator *m, const Record *records, size_t count, size_t odds, Buf *table,
                      Buf *handles) {
    Buf plain = {0};
    for (size_t i = 0; i < count; i++) {
        add_varint(&plain, 0);
        add_varint(&plain, records[i].key.len);
        add_varint(&plain, records[i].value.len);
        buf_add(&plain, records[i].key);
        buf_add(&plain, records[i].value);
    }
    add_fixed32(&plain, 0);
    add_fixed32(&plain, 1);
    bool is_compressed = odds && one_in(m, 16);
    Str block = damaged(m, buf_str(&plain), odds);
    block = is_compressed ? damaged(m, compressed(m, block), 2) : block;
    size_t start = table->len;
    add_varint(handles, start);
    add_varint(handles, block.len);
    buf_add(table, block);
    buf_char(table, (char)is_compressed);
    add_fixed32(table, crc_masked(crc_extend(0, str_skip(buf_str(table), start))));
    buf_free(&plain);
}

static void write_table(Mutator *m, const RecordList *records, size_t odds, Buf *out) {
    Buf handle = {0}, footer = {0};
    add_block(m, records->items, records->count, odds, out, &handle);
    add_block(m, NULL, 0, 0, out, &footer);
    add_block(m, &(Record){STR("\xFF"), buf_str(&handle)}, 1, 2 * odds, out, &footer);
    while (footer.len < FOOTER_HANDLES_SIZE)
        buf_char(&footer, 0);
    buf_add(out, buf_str(&footer));
    buf_add(out, SORTED_TABLE_END);
    buf_free(&handle);
    buf_free(&footer);
}

bool mutate_checkpoint(Str input, uint64_t random, Buf *out) {
    Mutator m = {random};
    RecordList records = {0};
    bool is_whole = !one_in(&m, 16) && sorted_table_read(take_index(&input), &records, &m.arena);
    if (is_whole) {
        Str data = damaged(&m, input, 4);
        vec_each (record, &records)
            mutate_record(&m, record, data, records.count);
        write_table(&m, &records, 10, out);
        buf_add(out, data);
    }
    vec_free(&records);
    arena_free(&m.arena);
    return is_whole;
}

/* The shards are laid end to end, and the entries moved to match. */
void seed_checkpoint(const char *index_path) {
    Mutator m = {0};
    Buf index = {0}, data = {0}, seed = {0};
    RecordList records = {0};
    read_or_abort(index_path, &index);
    sorted_table_read(buf_str(&index), &records, &m.arena);
    glob_t shards = {0};
    int stem = (int)(strlen(index_path) - strlen("index"));
    glob(arena_printf(&m.arena, "%.*sdata-*", stem, index_path).ptr, 0, NULL, &shards);
    for (size_t i = 0; i < shards.gl_pathc; i++) {
        vec_each (record, &records) {
            BundleEntry *entry = unpack_entry(&m, record);
            if (entry && (size_t)entry->shard_id == i) {
                entry->offset += (int64_t)data.len;
                record->value = bytes_str(proto_packed(&m.arena, &entry->base));
            }
        }
        Buf shard = {0};
        read_or_abort(shards.gl_pathv[i], &shard);
        buf_add(&data, buf_str(&shard));
        buf_free(&shard);
    }
    write_table(&m, &records, 0, &seed);
    buf_add(&seed, buf_str(&data));
    add_seed(buf_str(&seed));
    for (size_t size = data.len; size % FREEZING_STEP; size++)
        buf_char(&seed, 0);
    add_seed(buf_str(&seed));
    globfree(&shards);
    vec_free(&records);
    buf_free(&index);
    buf_free(&data);
    buf_free(&seed);
    arena_free(&m.arena);
}
