/* Text that holds no graph. MLIR's reader would take almost any for the ops of unknown dialects. */
#include "dialects/formats/formats.h"
#include "ir/text/scan.h"

#include <strings.h>

static const char pipeline[] =
    "a pipeline config of the Object Detection API; open the model that was exported with it";

/* Other text protos, by their first field. */
static const struct {
    const char *field;
    char opener;
    const char *what;
} protos[] = {
    {"model", '{', pipeline},
    {"train_config", '{', pipeline},
    {"item", '{', "a label map, which names a model's classes; open the model"},
    {"op", '{', "an OpList, which holds no graph; `verify PATH` checks a model against one"},
    {"layer", '{', "a Caffe network"},
    {"ir_version", ':', "an ONNX model; open the TensorFlow graph that it was converted from"},
    {"model_config_list", '{', "a config of TensorFlow Serving; open a SavedModel that it names"},
    {"all_model_checkpoint_paths", ':', "a list of checkpoints; open the folder that it is in"},
};

static const char *skip_comments(const char *at) {
    for (at = scan_trivia(at); *at == '#' && !scan_at_alias(at);)
        at = scan_trivia(scan_line(at));
    return at;
}

static const char *evident_kind(const char *at) {
    const char *next = *at ? scan_while(at + 1, CHAR_SPACE) : at;
    if (*at == '<' && (strncasecmp(at, "<!", 2) == 0 || strncasecmp(at, "<h", 2) == 0))
        return "a web page, probably left by a failed download";
    if (strncmp(at, "<?xml", strlen("<?xml")) == 0)
        return "XML, and not a TensorFlow graph";
    if ((*at == '{' && *next == '"') || (*at == '[' && (*next == '{' || *next == '"')))
        return "JSON; islet reads a GraphDef in binary or in protobuf's text format";
    if (scan_at_word(at, "name") && strstr(at, "\nop:"))
        return "a NodeDef; put `node {` and `}` around it to make it a graph";
    const char *after = scan_blanks(scan_while(at, CHAR_WORD));
    for (size_t i = 0; i < COUNT_OF(protos); i++)
        if (scan_at_word(at, protos[i].field) && *after == protos[i].opener)
            return protos[i].what;
    return NULL;
}

static bool may_begin_mlir(const char *line) {
    if (*line == '"')
        return scan_string(line) && *scan_string(line) == '(';
    Str word = str_between(line, scan_while(line, CHAR_WORD));
    const char *next = scan_blanks(str_end(word));
    bool is_op = str_is(word, "module") || str_is(word, "func") ||
                 (str_find(word, STR(".")) && !str_ends(word, STR(".")));
    bool goes_on = (*next && strchr("@{%#", *next)) || scan_at_word(next, "attributes") ||
                   scan_at_word(next, "private") || scan_at_word(next, "public");
    return (is_op && goes_on) || scan_at_definition(line) || scan_at_alias(line);
}

static bool has_line_of_mlir(const char *at) {
    for (; *at; at = scan_while(scan_line(at), CHAR_SPACE))
        if (may_begin_mlir(at))
            return true;
    return false;
}

bool format_reject_other_text(Str text, const char *path, Buf *error) {
    const char *start = text.len ? skip_comments(str_without_bom(text).ptr) : "";
    const char *what = evident_kind(start);
    if (what)
        return fail(error, "this is %s", what);
    return !*start || format_of_path(path) == format_mlir() || has_line_of_mlir(start) ||
           fail(error, "this text is no graph: it has neither a GraphDef's nodes nor MLIR's ops");
}
