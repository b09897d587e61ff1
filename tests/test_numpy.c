/* NumPy files: feeding from them, dumping to them and comparing with them. tests/make_arrays.py
 * wrote the inputs. */
#include "dialects/formats/numpy/numpy.h"
#include "ir/support/random.h"
#include "tests/support/editing.h"

#define FOLDER "tests/inputs/numpy/"
#define GRAPH FOLDER "inputs.pbtxt"
#define GRID "dense<[[0.0, 1.0, 2.0], [3.0, 4.0, 5.0]]> : tensor<2x3xf32>"

static const char *fed_from(const char *node, const char *path) {
    Session *s = opened(GRAPH);
    const char *error = attempt(s, text_of("feed %s=@%s", node, path));
    return *error ? error : perform(s, text_of("run %s", node));
}

/* One array of kinds.npz, converted; or the error. */
static const char *converted(const char *name, Dtype dtype) {
    NumpyFile file = {0};
    Buf text = {0};
    assert_true(numpy_read(FOLDER "kinds.npz", &file, &text));
    Tensor *tensor = numpy_convert(numpy_find(&file, str_of(name)), dtype, &text);
    if (tensor) {
        tensor_print_type(&text, tensor);
        buf_char(&text, ' ');
        tensor_print(&text, tensor, SIZE_MAX);
    }
    tensor_release(tensor);
    numpy_free(&file);
    return kept(&text);
}

typedef struct Conversion {
    const char *name;
    Dtype dtype;
    const char *result;
} Conversion;

static void every_kind_of_array_is_read(void **state) {
    static const Conversion kinds[] = {
        {"big_endian", DTYPE_F32, "2x3xf32 [[0.0, 1.0, 2.0], [3.0, 4.0, 5.0]]"},
        {"half", DTYPE_F16, "2x3xf16 [[0.0, 1.0, 2.0], [3.0, 4.0, 5.0]]"},
        {"column_major", DTYPE_I16, "[[[0, 1], [2, 3], [4, 5]], [[6, 7], [8, 9], [10, 11]]]"},
        {"scalar", DTYPE_F32, "f32 2.5"},
        {"empty", DTYPE_F32, "0x3xf32 "},
        {"no_items", DTYPE_STRING, "0x!tf_type.string "},
        {"truths", DTYPE_BOOL, "[true, false]"},
        {"complex", DTYPE_C64, "[(1.0,2.0), (-0.0,-3.0)]"},
        {"bytes", DTYPE_STRING, "[\"a\\00b\", \"\", \"\\FF\"]"},
        {"unicode", DTYPE_STRING,
         "[[\"\\C3\\A9\", \"\\E2\\82\\ACuro\"], [\"\\F0\\9F\\98\\80\", \"\"]]"},
        {"bfloat16", DTYPE_F32, "[1.5, -0.25]"},
        {"bfloat16_bits", DTYPE_BF16, "[1.5, -0.25]"},
        {"float8", DTYPE_F8E4M3FN, "[1.5, -0.25]"},
        {"quantized", DTYPE_I32, "[-3, 4]"},
        {"largest", DTYPE_U64, "[18446744073709551615]"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        assert_contains(converted(kinds[i].name, kinds[i].dtype), kinds[i].result);
    for (int version = 1; version <= 3; version++)
        assert_contains(fed_from("f32", text_of(FOLDER "version%d.npy", version)), GRID);
    assert_contains(fed_from("f32", FOLDER "zip64.npz"), GRID);
}

static void a_conversion_keeps_the_values_or_fails(void **state) {
    static const Conversion conversions[] = {
        {"doubles", DTYPE_U8, "[[0, 1, 2], [3, 4, 5]]"},
        {"truths", DTYPE_F32, "[1.0, 0.0]"},
        {"truths", DTYPE_I8, "[1, 0]"},
        {"real_complex", DTYPE_I32, "[1, 2]"},
        {"scalar", DTYPE_C64, "(2.5,0.0)"},
        {"scalar", DTYPE_I32, "its element 0 is 2.5, which i32 cannot hold"},
        {"negative", DTYPE_U8, "its element 1 is -1"},
        {"negative", DTYPE_BOOL, "its element 1 is -1"},
        {"largest", DTYPE_I64, "cannot hold"},
        {"too_large", DTYPE_F32, "its element 1"},
        {"complex", DTYPE_F32, "cannot hold"},
        {"bytes", DTYPE_U8, "it holds strings"},
        {"scalar", DTYPE_STRING, "it holds numbers"},
        {"float8", DTYPE_U8, "bytes of no stated type"},
    };
    for (size_t i = 0; i < COUNT_OF(conversions); i++)
        assert_contains(converted(conversions[i].name, conversions[i].dtype),
                        conversions[i].result);
    assert_contains(fed_from("pair", FOLDER "version1.npy"), "its shape is 2x3, and not ?x2");
}

static void an_archive_feeds_the_nodes_that_it_names(void **state) {
    Session *s = opened(GRAPH);
    assert_contains(perform(s, "feed @" FOLDER "inputs.npz; run f32 i32"), GRID "\ni32 = dense<7>");
    assert_contains(fed_from("f32", FOLDER "inputs.npz"), GRID);
    assert_contains(fed_from("f32", FOLDER "unnamed.npz"), GRID);
    assert_contains(fed_from("u8", FOLDER "inputs.npz"), "has no array for u8");
    assert_contains(attempt(s, "feed @" FOLDER "unnamed.npz"), "have no names");
    assert_contains(attempt(s, "feed @" FOLDER "version1.npy"), "write NODE=@");
    assert_contains(attempt(s, "feed i32=9 @" FOLDER "kinds.npz"), "no node called big_endian");
    assert_contains(perform(s, "run i32"), "dense<7>");
    assert_contains(perform(s, "feed string=\"@home\"; run string"), "dense<\"@home\">");
}

/* The first file with a piece of it overwritten. */
static const char *patched(const char *path, const char *old, const char *replacement) {
    Buf bytes = {0};
    buf_add(&bytes, bytes_of(path));
    Str piece = str_of(replacement);
    memcpy((char *)str_find(buf_str(&bytes), str_of(old)), piece.ptr, piece.len);
    const char *copy = scratch_bytes("patched", buf_str(&bytes));
    buf_free(&bytes);
    return copy;
}

static void what_cannot_be_read_is_named(void **state) {
    static const char *const files[][2] = {
        {"objects.npy", "pickled Python objects"},
        {"records.npy", "structured array"},
        {"dates.npy", "no type like its dtype '<M8[D]'"},
        {"pickle.npy", "it is a pickle"},
        {"bomb.npz", "where its shape needs only 24"},
        {"inputs.pbtxt", "not what numpy.save"},
        {"missing.npy", "No such file"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_contains(fed_from("f32", text_of(FOLDER "%s", files[i][0])), files[i][1]);
    static const char *const lies[][3] = {
        {"(2, 3)", "(9, 3)", "truncated: it has 24 of the 108 bytes"},
        {"(2, 3)", "(1, 3)", "needs only 12"},
        {"(2, 3)", "(99999999999999999999, 3)}", "more than 1073741824 elements"},
        {"(2, 3)", "(-2,3)", "header is damaged"},
        {"NUMPY", "NUMPY\4", "version 4.0"},
    };
    for (size_t i = 0; i < COUNT_OF(lies); i++)
        assert_contains(fed_from("f32", patched(FOLDER "version1.npy", lies[i][0], lies[i][1])),
                        lies[i][2]);
    assert_contains(fed_from("f32", patched(FOLDER "inputs.npz", "  \n", "  \n\1")), "CRC");
}

static bool can_read(Str bytes) {
    NumpyFile file = {0};
    Buf error = {0};
    bool ok = numpy_read(scratch_bytes("damaged", bytes), &file, &error);
    assert_int_equal(ok, !error.len);
    numpy_free(&file);
    buf_free(&error);
    return ok;
}

static void damage_is_an_error_and_never_a_crash(void **state) {
    static const char *const paths[] = {FOLDER "version2.npy", FOLDER "zip64.npz",
                                        FOLDER "kinds.npz"};
    uint64_t random = 1;
    for (size_t i = 0; i < 60 * COUNT_OF(paths); i++) {
        Buf bytes = {0};
        buf_add(&bytes, bytes_of(paths[i % COUNT_OF(paths)]));
        assert_false(can_read((Str){bytes.data, random_next(&random) % bytes.len}));
        bytes.data[random_next(&random) % bytes.len] = (char)random_next(&random);
        can_read(buf_str(&bytes));
        buf_free(&bytes);
    }
}

static void a_dump_is_what_numpy_writes(void **state) {
    const char *path = scratch_path("with space.npy");
    Session *s = opened(GRAPH);
    perform(s, text_of("feed @" FOLDER "inputs.npz; run f32; dump '%s'", path));
    assert_true(str_eq(bytes_of(path), bytes_of(FOLDER "version1.npy")));
    assert_contains(fed_from("f32", text_of("\"%s\"", path)), GRID);
}

static void a_dump_reads_back_under_the_words_of_the_run(void **state) {
    const char *path = scratch_path("out.npz"), *run = "run bf16:0 string c64 bool u64 q8 ^log";
    Session *s = opened(GRAPH), *other = opened(GRAPH);
    perform(s, "feed bf16=[1.5,3] string=[\"a\",\"\",\"longer\"] bool=true u64=5");
    const char *values = perform(
        s, text_of("feed q8=@%s c64=@%s; %s", FOLDER "version1.npy", FOLDER "version1.npy", run));
    perform(s, text_of("dump %s", path));
    assert_string_equal(perform(other, text_of("feed @%s; %s", path, run)), values);
    assert_non_null(str_find(bytes_of(path), STR("bf16:0.npy")));
}

static void a_dump_that_fails_leaves_the_file_alone(void **state) {
    const char *path = scratch_file("out.npz", "old"), *dump = text_of("dump %s", path);
    Session *s = opened(GRAPH);
    assert_contains(attempt(s, dump), "nothing has been run");
    perform(s, "feed i32=1; run i32 log");
    assert_contains(attempt(s, dump), "log is unknown, because of f32");
    perform(s, "feed f32=1; start gap");
    assert_contains(attempt(s, dump), "not finished");
    perform(s, "run i32 log");
    assert_contains(attempt(s, text_of("dump %s", scratch_path("two.npy"))), "holds one array");
    assert_contains(attempt(s, "dump " GRAPH), "must end in .npz");
    assert_string_equal(contents_of(path), "old");
}

static void check_compares_with_a_dump(void **state) {
    const char *path = scratch_path("out.npz"), *check = text_of("check @%s", path);
    Session *s = opened(GRAPH);
    perform(s, text_of("feed f32=[1,2,8]; run gap log; dump %s", path));
    assert_contains(perform(s, check), "agree: 2 values compared");
    perform(s, "kind log Sqrt; kind gap AddV2");
    assert_contains(attempt(s, check), "log is off in 3 of 3 elements, by up to 1 ([0] was 0.0 and "
                                       "is now 1.0); it is the first of 2 that differ");
    assert_contains(attempt(s, text_of("%s gap", check)), "differ: gap is off");
    assert_contains(attempt(s, "check f32 @" FOLDER "version1.npy"),
                    "was 2x3xf32 and is now 3xf32");
    perform(s, "unfeed");
    assert_contains(attempt(s, check), "cannot compare: the value of f32 is not known; feed it");
}

static void paths_are_completed_after_an_at_sign(void **state) {
    static const char *const lines[][2] = {{"feed f32=@" FOLDER "zip", "64.npz "},
                                           {"feed @" FOLDER "un", "named.npz "},
                                           {"check log @tests/inputs/nump", "y/"},
                                           {"feed pai", "r "}};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        assert_string_equal(completed(opened(GRAPH), lines[i][0]),
                            text_of("%s%s", lines[i][0], lines[i][1]));
    }
}

static void break_nan_stops_where_one_arises(void **state) {
    Session *s = opened(GRAPH);
    assert_string_equal(perform(s, "break nan; feed f32=[0,2,4]; run gap"),
                        "log gave an infinity in 1 of 3 places, from [0 … 4].\n");
    assert_contains(perform(s, "continue"), "gap gave a NaN in 1 of 3 places");
    assert_contains(perform(s, "feed f32=-1; run"), "log gave a NaN, from -1.0");
    assert_contains(perform(s, "continue"), "gap = dense<");
    assert_contains(perform(s, "feed f32=nan; run"), "f32 was fed a NaN");
    assert_contains(perform(s, "feed f32=1; run"), "gap = dense<0.0>");
    assert_contains(perform(s, "unbreak; feed f32=0; run"), "gap = dense<");
}

static void a_large_value_is_summed_up(void **state) {
    Session *s = opened(GRAPH);
    perform(s, "feed f32=[0,0,0,0,1,1,-1,16] i32=[0,0,0,0,1,1,3,3]; run log i32");
    assert_contains(perform(s, "show i32"), "0 █▄·▄ 3\n        mean 1  zeros 50%\n");
    assert_contains(perform(s, "show log"), "NaN 12%  infinite 50%");
    assert_contains(perform(s, "value i32"), "min 0  max 3  NaN 0\n0 █▄·▄ 3\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_kind_of_array_is_read),
        TEST(a_conversion_keeps_the_values_or_fails),
        TEST(an_archive_feeds_the_nodes_that_it_names),
        TEST(what_cannot_be_read_is_named),
        TEST(damage_is_an_error_and_never_a_crash),
        TEST(a_dump_is_what_numpy_writes),
        TEST(a_dump_reads_back_under_the_words_of_the_run),
        TEST(a_dump_that_fails_leaves_the_file_alone),
        TEST(check_compares_with_a_dump),
        TEST(paths_are_completed_after_an_at_sign),
        TEST(break_nan_stops_where_one_arises),
        TEST(a_large_value_is_summed_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
