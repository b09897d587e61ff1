/* NumPy files. Few mutations would leave an array's size or an archive's checksum right, so an
 * input is read as it is, and then with both mended. */
#include "dialects/formats/numpy/npy.h"
#include "tests/fuzz/fuzz.h"

#include <zip.h>

enum { MOST_ARRAY_BYTES = 1 << 14 };

static const char model[] = "tests/inputs/numpy/inputs.pbtxt";

/* Each of the model's inputs has another dtype. The input's length picks one. */
static const char *node_for(Str input) {
    static const char *const nodes[] = {"f32", "f16",  "bf16", "f8",     "i32", "u8",
                                        "u64", "bool", "c64",  "string", "q8",  "pair"};
    return nodes[input.len % COUNT_OF(nodes)];
}

/* Lets the header end at its first line break, and repeats or cuts what follows to fit it. */
static bool mend_array(Str input, Buf *out) {
    const char *line_end = str_find(input, STR("}"));
    size_t prefix = NPY_MAGIC.len + 4;
    if (!str_starts(input, NPY_MAGIC) || !line_end || line_end < input.ptr + prefix)
        return false;
    Str rest = str_between(line_end, str_end(input));
    str_cut(&rest, '\n');
    size_t dict_size = input.len - rest.len - prefix;
    buf_add(out, NPY_MAGIC);
    buf_add(out, (Str){(char[]){1, 0, (char)dict_size, (char)(dict_size >> 8)}, 4});
    buf_add(out, (Str){input.ptr + prefix, dict_size});
    NpyHeader header;
    Buf unused = {0};
    npy_read_header(buf_str(out), out->len, &header, &unused);
    buf_free(&unused);
    if (npy_memory(&header) > MOST_ARRAY_BYTES)
        return false;
    for (size_t i = 0; i < header.count * header.item_size; i++)
        buf_char(out, rest.len ? rest.ptr[i % rest.len] : '\0');
    return true;
}

static const char *write_archive(const char *name, Str array, bool is_packed) {
    const char *path = scratch_path("mended.npz");
    zip_t *archive = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    if (!archive ||
        zip_file_add(archive, name, zip_source_buffer(archive, array.ptr, array.len, 0), 0) < 0 ||
        zip_set_file_compression(archive, 0, is_packed ? ZIP_CM_DEFLATE : ZIP_CM_STORE, 1) != 0 ||
        zip_close(archive) != 0)
        found_fault("cannot write %s", path);
    return path;
}

void fuzz_numpy(Str input) {
    const char *node = node_for(input), *path = scratch_write("arrays.npz", input);
    Buf mended = {0};
    try_commands(model, "feed @%s; feed %s=@%s; feed", path, node, path);
    if (mend_array(input, &mended)) {
        path = input.len % 5 < 2 ? write_archive(node, buf_str(&mended), input.len % 5)
                                 : scratch_write("mended.npy", buf_str(&mended));
        const char *dumped = scratch_path(input.len % 7 ? "dumped.npy" : "dumped.npz");
        try_commands(model, "feed %s=@%s; run %s; value %s; check %s @%s; dump %s; check %s @%s",
                     node, path, node, node, node, path, dumped, node, dumped);
    }
    buf_free(&mended);
}
