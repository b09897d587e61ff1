/* Files that people open by mistake, told by their first bytes. */
#include "dialects/formats/checkpoint/sorted_table.h"
#include "dialects/formats/document.h"

enum { HEAD_SIZE = 4096 };

#define SIGNATURE(offset, bytes) \
    offset, {                    \
        bytes, sizeof(bytes) - 1 \
    }

static const char utf16[] =
    "UTF-16 text, as PowerShell's > writes it; convert it with iconv -f UTF-16 -t UTF-8";

static const struct {
    size_t offset;
    Str bytes;
    const char *what;
} signatures[] = {
    {SIGNATURE(0, "version https://git-lfs"),
     "a Git LFS pointer, and not the file that it stands for; fetch that with git lfs pull"},
    {SIGNATURE(4, "TFL3"), "a TFLite model; open the TensorFlow graph that it was converted from"},
    {SIGNATURE(0, "\x89HDF"),
     "an HDF5 file, such as a Keras model; export it as a SavedModel first"},
    {SIGNATURE(0, "ML\xEFR"), "MLIR bytecode; have the tool that wrote it print text instead"},
    {SIGNATURE(0, "PK\x03\x04"),
     "a zip archive, such as a .keras or PyTorch file; unpack it, or export a SavedModel"},
    {SIGNATURE(257, "ustar"), "a tar archive; unpack it first"},
    {SIGNATURE(0, "\xFF\xFE"), utf16},
    {SIGNATURE(0, "\xFE\xFF"), utf16},
    {SIGNATURE(0, "model_checkpoint_path:"),
     "a list of checkpoints, but no .index file of the latest is where it says"},
    {SIGNATURE(0, "<!DOCTYPE html"), "a web page, probably left by a failed download"},
    {SIGNATURE(0, "{\"format\""),
     "a TensorFlow.js model; open the SavedModel that it was converted from"},
};

/* A NUL proves nothing: a log that was truncated while it was written has them. */
bool format_looks_binary(Str contents) {
    for (size_t i = 0; i < MIN(contents.len, HEAD_SIZE); i++) {
        unsigned char c = (unsigned char)contents.ptr[i];
        if (c && c < ' ' && !strchr("\t\n\r\f\a\033", c) && (c != '\b' || !i))
            return true;
    }
    return false;
}

bool format_looks_utf16(Str contents) {
    enum { SAMPLE = 16 };
    bool alternates = contents.len >= SAMPLE;
    for (size_t i = 0; alternates && i < SAMPLE; i += 2)
        alternates =
            !contents.ptr[i] != !contents.ptr[i + 1] && !contents.ptr[i] == !contents.ptr[0];
    return alternates;
}

/* An ONNX model begins as a SavedModel does, with a version, but then has no MetaGraph. */
static bool is_onnx(Str contents) {
    if (contents.len < 6 || contents.ptr[0] != 0x08 || contents.ptr[1] < 3)
        return false;
    return contents.ptr[2] == 0x12 || contents.ptr[2] == 0x3A;
}

static const char *identify(Str contents, Str name) {
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (contents.len > signatures[i].offset &&
            str_starts(str_skip(contents, signatures[i].offset), signatures[i].bytes))
            return signatures[i].what;
    if (str_ends(contents, SORTED_TABLE_END))
        return str_find(name, STR(".index"))
                   ? "a checkpoint's index, which opens only as PREFIX.index beside its shards"
                   : OLD_CHECKPOINT;
    if (str_find(name, STR(".data-0")))
        return "a shard of a checkpoint, without the .index file that belongs beside it";
    if (str_is(name, "keras_metadata.pb") || str_is(name, "fingerprint.pb"))
        return "a part of a SavedModel that holds no graph; open its folder";
    bool may_be_empty = str_find(name, STR(".pbtxt")) && !str_starts(name, STR("saved_model."));
    if (!contents.len && !may_be_empty &&
        (str_find(name, STR(".pb")) || str_ends(name, STR(".meta"))))
        return "an empty file";
    if (is_onnx(contents))
        return "an ONNX model; open the TensorFlow graph that it was converted from";
    return format_looks_utf16(contents) ? utf16 : NULL;
}

bool format_reject_foreign(Str contents, Str name, Buf *error) {
    const char *what = identify(contents, name);
    return !what || fail(error, "this is %s", what);
}
