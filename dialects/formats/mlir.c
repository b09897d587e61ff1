/* MLIR text: one module, or a log with several in it. */
#include "dialects/dialects.h"
#include "dialects/formats/formats.h"
#include "dialects/formats/log/text.h"
#include "ir/naming.h"
#include "ir/support/escape.h"
#include "ir/text/parse.h"
#include "ir/text/print.h"

static void replace_bytes(Buf *text, char old, char replacement) {
    for (size_t i = 0; i < text->len; i++)
        if (text->data[i] == old)
            text->data[i] = replacement;
}

static void replace_bare_returns(Stage *stage, Buf *text) {
    if (str_find(buf_str(text), STR("\n")) || !str_find(buf_str(text), STR("\r")))
        return;
    stage->has_bare_returns = true;
    replace_bytes(text, '\r', '\n');
}

bool mlir_load(Document *document, Stage *stage, Buf *contents, Buf *error) {
    if (!stage->excerpt.ptr && !format_reject_other_text(buf_str(contents), stage->path, error))
        return false;
    replace_bare_returns(stage, contents);
    Module *module = module_create(all_dialects);
    module->source = *contents;
    *contents = (Buf){0};
    module->first_line = MAX(stage->first_line, 1);
    module->is_fragment = stage->is_fragment;
    bool ok = parse_module(module, error);
    const Op *first = op_body(module->root)->first;
    bool is_part = stage->excerpt.len || !stage->home;
    module->is_dump =
        is_part || document->stages.count > 1 || starts_as_dump(buf_str(&module->source));
    module->is_excerpt = first && !op_has(first, TRAIT_SYMBOL_TABLE) && (is_part || !first->next);
    if (ok)
        stage->module = module;
    else
        module_free(module);
    return ok;
}

/* A module can be large, so one that is named as such is judged by its start. */
static bool may_be_log(const Document *document) {
    enum { HEAD = 1 << 16 };
    Str text = buf_str(&document->contents);
    if (format_of_path(document->path) != format_mlir())
        return log_text_quotes_ir(text) || str_ends(format_file_name(document->path), STR(".log"));
    return log_text_quotes_ir((Str){text.ptr, MIN(text.len, HEAD)});
}

/* A single module keeps its bytes, so the cleaned text takes their place only if it is a log. */
static void find_stages(Document *document) {
    Buf plain = {0}, original = document->contents;
    if (may_be_log(document)) {
        log_text_recover(&plain, buf_str(&original), NULL);
    } else if (has_terminal_codes(buf_str(&original))) {
        strip_terminal_codes(&plain, buf_str(&original));
        buf_cstr(&plain);
    } else {
        stages_find_in_text(document, buf_str(&original));
        return;
    }
    stages_find_in_text(document, buf_str(&plain));
    document->contents = document->stages.count ? plain : original;
    buf_free(document->stages.count ? &original : &plain);
}

/* Colour codes hide the first word of a text proto, which would then pass for broken MLIR. */
static bool is_coloured_text_proto(Str text) {
    enum { HEAD = 4096 };
    Buf plain = {0};
    strip_terminal_codes(&plain, (Str){text.ptr, MIN(text.len, HEAD)});
    bool is_proto = container_text_schema(str_of(buf_cstr(&plain))) != NULL;
    buf_free(&plain);
    return is_proto;
}

bool mlir_open(Document *document, Stage stage, Buf *error) {
    Buf *contents = &document->contents;
    replace_bare_returns(&stage, contents);
    mlir_unwrap(contents);
    find_stages(document);
    if (document->stages.count)
        return true;
    if (is_coloured_text_proto(buf_str(contents)))
        return fail(
            error,
            "this text proto has a terminal's colour codes in it; write it again without colour");
    if (str_ends(str_of(stage.path), STR(".log")))
        return fail(error,
                    "this log holds no IR; open the model instead, and give the log with --log");
    vec_push(&document->stages, stage);
    return mlir_load(document, document_stage(document), contents, error);
}

static void write_mlir(Buf *out, const void *module) {
    print_module(out, (Module *)module, FORM_SOURCE);
}

static void write_mlir_with_returns(Buf *out, const void *module) {
    Buf text = {0};
    write_mlir(&text, module);
    replace_bytes(&text, '\n', '\r');
    buf_add(out, buf_str(&text));
    buf_free(&text);
}

static void write_mlir_extract(Buf *out, const void *module) {
    Buf text = {0};
    write_mlir(&text, module);
    buf_cstr(&text);
    mlir_copy_without_unused_data(out, (Module *)module, buf_str(&text));
    buf_free(&text);
}

bool stage_write_mlir(const Stage *stage, const char *path, Buf *error) {
    FileWriter *write = stage->has_bare_returns ? write_mlir_with_returns : write_mlir;
    return file_write_contents(path, (FileContents){write, stage->module, stage->home}, error);
}

/* In MLIR, what was read of a damaged NodeDef would pass for all of it. */
static bool has_no_damaged_node(const Stage *stage, Buf *error) {
    vec_each (damage, &stage->module->syntax_errors)
        if (stage->container && op_is_live(damage->op))
            return fail(error, "not saved: %.*s " HAS_SYNTAX_ERROR,
                        STR_ARG(op_node_name(damage->op)));
    return true;
}

bool mlir_save(Save *save) {
    const Stage *stage = save->stage;
    if (!has_no_damaged_node(stage, save->error))
        return false;
    FileContents extract = {write_mlir_extract, stage->module, stage->home};
    return save->is_extract ? file_write_contents(save->path, extract, save->error)
                            : stage_write_mlir(stage, save->path, save->error);
}
