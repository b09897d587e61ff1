/* Reading checkpoints that TensorFlow wrote (see tests/inputs/checkpoints), whole and damaged. */
#include "dialects/analysis/lookup.h"
#include "dialects/formats/checkpoint/bundle.h"
#include "dialects/formats/checkpoint/checkpoint.h"
#include "dialects/formats/checkpoint/encoding.h"
#include "dialects/formats/graphdef/proto.h"
#include "tests/support/editing.h"

#include <snappy-c.h>
#include <unistd.h>

#define CHECKPOINTS "tests/inputs/checkpoints/"
#define TRAINING CHECKPOINTS "training"
#define PREFIX TRAINING "/model-3"

static const char *const training_files[] = {"model-3.meta", "model-3.index", "checkpoint",
                                             "model-3.data-00000-of-00002",
                                             "model-3.data-00001-of-00002"};

static void close_document(void *document) {
    document_close(document);
    free(document);
}

static Document *document_at(const char *path) {
    Document *document = mem_zeroed(1, sizeof *document);
    at_end_of_test(close_document, document);
    Buf error = {0};
    document_open(document, path, &error);
    assert_string_equal(kept(&error), "");
    return document;
}

/* The values that are saved for a node, or else the error. */
static const char *saved_for(Document *document, const char *name) {
    Module *module = document_stage(document)->module;
    NodeRef node;
    SavedValues values;
    Buf text = {0};
    assert_true(node_lookup(module, NULL, str_of(name), &node, &text));
    module->saved_resources->read(module->saved_resources, op_inner(node.op), &values, &text);
    for (uint32_t i = 0; i < values.count; i++)
        tensor_print(&text, values.items[i], 4);
    return kept(&text);
}

static const char *copy_of_training(void) {
    for (size_t i = 0; i < COUNT_OF(training_files); i++)
        scratch_bytes(training_files[i], bytes_of(text_of(TRAINING "/%s", training_files[i])));
    return scratch_path("model-3.meta");
}

static const char *part_of(const char *prefix, const char *key, const char *part) {
    Bundle bundle;
    Buf text = {0};
    Tensor *tensor = bundle_open(&bundle, prefix, &text)
                         ? bundle_read(&bundle, str_of(key), str_of(part), &text)
                         : NULL;
    if (tensor)
        tensor_print(&text, tensor, 4);
    tensor_release(tensor);
    bundle_close(&bundle);
    return kept(&text);
}

static void variables_get_what_the_restore_ops_give_them(void **state) {
    Document *document = document_at(PREFIX ".meta");
    assert_string_equal(saved_for(document, "scale"), "[0.5, 2.0]");
    assert_string_equal(saved_for(document, "words"), "[\"\", \"two words\"]");
    assert_string_equal(saved_for(document, "flags"), "[true, false]");
    assert_contains(saved_for(document, "rows/part_2"), "[[268.0, 269.0], [270.0, 271.0]");
    assert_string_equal(saved_for(document, "seen"), "[\"a\"][7]");
    assert_string_equal(saved_for(document, "unsaved"), "");
}

static void objects_of_one_name_stay_apart(void **state) {
    Document *document = document_at(CHECKPOINTS "tagger");
    assert_string_equal(saved_for(document, "w"), "0.25");
    assert_string_equal(saved_for(document, "w_1"), "[10.0, 20.0, 30.0]");
}

static void any_part_of_a_partitioned_tensor_can_be_read(void **state) {
    assert_string_equal(part_of(PREFIX, "rows", "200 2 66,2:-"),
                        "[[132.0, 133.0], [134.0, 135.0]]");
    assert_string_equal(part_of(PREFIX, "rows", "200 2 199,1:1,1"), "[[399.0]]");
    assert_string_equal(part_of(PREFIX, "old/gain", "2 1,1"), "[2.0]");
    assert_contains(part_of(PREFIX, "rows", "200 2 199,2:-"), "has no part");
    assert_contains(part_of(PREFIX, "columns", ""), "has no entry columns");
}

static void every_name_of_a_checkpoint_opens_its_model(void **state) {
    const char *paths[] = {TRAINING, PREFIX, PREFIX ".index", PREFIX ".data-00001-of-00002",
                           TRAINING "/checkpoint"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        assert_string_equal(saved_for(document_at(paths[i]), "scale"), "[0.5, 2.0]");
    assert_string_equal(saved_for(document_at(CHECKPOINTS "tagger/variables"), "w"), "0.25");
    assert_string_equal(
        saved_for(document_at(CHECKPOINTS "alone"), "bias/.ATTRIBUTES/VARIABLE_VALUE"), "[1, 2]");
}

static void a_moved_folder_uses_its_own_files(void **state) {
    copy_of_training();
    scratch_file("checkpoint", "model_checkpoint_path: \"C:\\\\runs\\\\model-3\"\r\n");
    assert_int_equal(rename(scratch_path("model-3.meta"), scratch_path("model.meta")), 0);
    assert_string_equal(saved_for(document_at(scratch_path("model.meta")), "scale"), "[0.5, 2.0]");
    assert_int_equal(rename(scratch_path("model.meta"), scratch_path("model-2.meta")), 0);
    assert_contains(saved_for(document_at(scratch_path("model-2.meta")), "scale"),
                    "no checkpoint was found");
}

static void a_fault_in_a_shard_names_the_variable(void **state) {
    const char *meta = copy_of_training(), *shard = "model-3.data-00001-of-00002";
    scratch_file(shard, "0123456789");
    assert_contains(saved_for(document_at(meta), "scale"), "its checksum");
    scratch_file(shard, "01");
    assert_contains(saved_for(document_at(meta), "scale"), "is cut short");
    assert_int_equal(unlink(scratch_path(shard)), 0);
    assert_contains(saved_for(document_at(meta), "scale"), shard);
    assert_string_equal(saved_for(document_at(meta), "words"), "[\"\", \"two words\"]");
}

static const char *saved_for_variable(const char *name, const char *attrs) {
    Document *document = document_at(scratch_file(
        "graph.pbtxt", text_of("node { name: '%s' op: 'VariableV2' %s }", name, attrs)));
    Buf error = {0};
    assert_true(checkpoint_choose(document, document_stage(document), PREFIX, &error));
    return saved_for(document, name);
}

#define VARIABLE_OF(dtype, size)                       \
    "attr { key: 'dtype' value { type: " dtype " } } " \
    "attr { key: 'shape' value { shape { dim { size: " size " } } } }"

static void without_restore_ops_names_match_and_types_must(void **state) {
    assert_string_equal(saved_for_variable("old/gain", VARIABLE_OF("DT_FLOAT", "-1")),
                        "[0.5, 2.0]");
    assert_contains(saved_for_variable("old/gain", VARIABLE_OF("DT_FLOAT", "3")),
                    "it is 3xf32, but old/gain in " PREFIX " is 2xf32");
    assert_contains(saved_for_variable("old/gain", VARIABLE_OF("DT_INT32", "2")), "it is 2xi32");
}

#define STRINGS(name, values)                                                   \
    "node { name: '" name "' op: 'Const' attr { key: 'value' value { tensor { " \
    "dtype: DT_STRING tensor_shape { dim { size: 2 } } string_val: [" values "] } } } }"

static const char *restored_from(const char *input) {
    Document *document = document_at(scratch_file(
        "graph.pbtxt",
        text_of("node { name: 'v' op: 'VariableV2' %s } %s %s"
                "node { name: 'read' op: 'RestoreV2' input: ['keys', 'keys', 'parts'] }"
                "node { name: 'second' op: 'Identity' input: 'read:1' }"
                "node { name: 'circle' op: 'Identity' input: 'circle' }"
                "node { name: 'restore_all' op: 'Assign' input: ['v', '%s'] }",
                VARIABLE_OF("DT_FLOAT", "2"), STRINGS("keys", "'words', 'old/gain'"),
                STRINGS("parts", "''"), input)));
    Buf error = {0};
    assert_true(checkpoint_choose(document, document_stage(document), PREFIX, &error));
    return saved_for(document, "v");
}

static void restore_ops_are_followed_as_far_as_they_are_sound(void **state) {
    assert_string_equal(restored_from("second"), "[0.5, 2.0]");
    assert_string_equal(restored_from("read:2"), "");
    assert_string_equal(restored_from("circle"), "");
    assert_string_equal(restored_from("missing"), "");
}

/* Writing an index. */

static void add_varint(Buf *out, size_t number) {
    for (; number >= 0x80; number >>= 7)
        buf_char(out, (char)(number | 0x80));
    buf_char(out, (char)number);
}

/* Appends a compressed block to the file, and its handle to `handle`. */
static void add_block(Buf *file, Buf *handle, const Record *records, size_t count) {
    Buf block = {0};
    for (size_t i = 0; i < count; i++) {
        add_varint(&block, 0);
        add_varint(&block, records[i].key.len);
        add_varint(&block, records[i].value.len);
        buf_add(&block, records[i].key);
        buf_add(&block, records[i].value);
    }
    buf_add(&block, STR("\0\0\0\0\1\0\0\0"));
    size_t start = file->len, size = snappy_max_compressed_length(block.len);
    char *room = buf_extend(file, size);
    assert_int_equal(snappy_compress(block.data, block.len, room, &size), SNAPPY_OK);
    file->len = start + size;
    buf_char(file, 1);
    uint32_t crc = crc_masked(crc_extend(0, str_skip(buf_str(file), start)));
    buf_add(file, (Str){(const char *)&crc, sizeof crc});
    add_varint(handle, start);
    add_varint(handle, size);
    buf_free(&block);
}

static void write_index(const RecordList *records) {
    Buf file = {0}, handle = {0}, footer = {0};
    add_block(&file, &handle, records->items, records->count);
    add_block(&file, &footer, NULL, 0);
    add_block(&file, &footer, &(Record){STR("~"), buf_str(&handle)}, 1);
    buf_spaces(&footer, 40 - footer.len);
    buf_add(&file, buf_str(&footer));
    buf_add(&file, SORTED_TABLE_END);
    scratch_bytes("model-3.index", buf_str(&file));
    buf_free(&file);
    buf_free(&handle);
    buf_free(&footer);
}

/* With sound checksums around it, the damage reaches the code that reads the entries. */
static void a_compressed_index_is_read_and_a_damaged_one_does_no_harm(void **state) {
    copy_of_training();
    Bundle original;
    Buf error = {0};
    assert_true(bundle_open(&original, PREFIX, &error));
    write_index(&original.records);
    const char *prefix = scratch_path("model-3"), *keys[] = {"rows", "words", "old/gain"};
    assert_string_equal(part_of(prefix, "old/gain", ""), "[0.5, 2.0]");
    Random random = {1};
    size_t refusals = 0;
    for (int i = 0; i < 300; i++) {
        Str value = original.records.items[random_below(&random, original.records.count)].value;
        char *byte = (char *)value.ptr + random_below(&random, value.len), old = *byte;
        *byte = (char)random_below(&random, 256);
        write_index(&original.records);
        for (size_t k = 0; k < COUNT_OF(keys); k++)
            refusals += *part_of(prefix, keys[k], "") != '[';
        *byte = old;
    }
    assert_true(refusals > 50);
    bundle_close(&original);
}

enum { LARGE_COUNT = 3001 };

static Record record_of_numbers(Arena *arena, Str key, const int32_t *shard, int64_t first) {
    Str bytes = {(const char *)(shard + first), LARGE_COUNT * sizeof *shard};
    BundleEntry entry = BUNDLE_ENTRY__INIT;
    entry.dtype = DATA_TYPE__DT_INT32;
    entry.shape = proto_new(arena, &shape_proto__descriptor);
    proto_append(arena, entry.shape, dim, proto_new(arena, &shape_dim__descriptor));
    entry.shape->dim[0]->size = LARGE_COUNT;
    entry.offset = first * (int64_t)sizeof *shard;
    entry.size = (int64_t)bytes.len;
    entry.crc32c = crc_masked(crc_extend(0, bytes));
    return (Record){key, bytes_str(proto_packed(arena, &entry.base))};
}

/* They are read more often than one slab has room for. */
static void large_tensors_lie_apart_and_outlive_their_bundle(void **state) {
    int32_t shard[2 * LARGE_COUNT];
    for (int i = 0; i < 2 * LARGE_COUNT; i++)
        shard[i] = i;
    scratch_bytes("model-3.data-00000-of-00001", (Str){(const char *)shard, sizeof shard});
    Arena arena = {0};
    Record records[] = {{STR(""), STR("\x08\x01")},
                        record_of_numbers(&arena, STR("a"), shard, 0),
                        record_of_numbers(&arena, STR("b"), shard, LARGE_COUNT)};
    write_index(&(RecordList){.items = records, .count = COUNT_OF(records)});
    arena_free(&arena);
    Bundle bundle;
    Buf error = {0};
    assert_true(bundle_open(&bundle, scratch_path("model-3"), &error));
    Tensor *read[5];
    for (size_t i = 0; i < COUNT_OF(read); i++)
        read[i] = bundle_read(&bundle, i % 2 ? STR("b") : STR("a"), STR(""), &error);
    bundle_close(&bundle);
    assert_string_equal(kept(&error), "");
    for (size_t i = 0; i < COUNT_OF(read); i++) {
        assert_int_equal(read[i]->dtype, DTYPE_I32);
        assert_memory_equal(read[i]->data, shard + i % 2 * LARGE_COUNT, sizeof shard / 2);
        tensor_release(read[i]);
    }
}

static void the_old_format_is_named(void **state) {
    const char *path = scratch_bytes("model.ckpt", bytes_of(PREFIX ".index"));
    assert_contains(run_islet("-c", "info", path).err, "single-file format");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(variables_get_what_the_restore_ops_give_them),
        TEST(objects_of_one_name_stay_apart),
        TEST(any_part_of_a_partitioned_tensor_can_be_read),
        TEST(every_name_of_a_checkpoint_opens_its_model),
        TEST(a_moved_folder_uses_its_own_files),
        TEST(a_fault_in_a_shard_names_the_variable),
        TEST(without_restore_ops_names_match_and_types_must),
        TEST(restore_ops_are_followed_as_far_as_they_are_sound),
        TEST(a_compressed_index_is_read_and_a_damaged_one_does_no_harm),
        TEST(large_tensors_lie_apart_and_outlive_their_bundle),
        TEST(the_old_format_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
