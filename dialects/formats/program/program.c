/* The format's row, and the way back from a node to its line. */
#include "dialects/formats/program/program.h"

#include "dialects/formats/formats.h"
#include "ir/diagnostic.h"
#include "ir/text/scan.h"

bool program_sniff(Str contents) {
    for (Str rest = str_without_bom(contents); rest.len;) {
        if (*rest.ptr != '#' && !char_is(*rest.ptr, CHAR_SPACE))
            return str_starts(rest, STR("def "));
        str_cut(&rest, '\n');
    }
    return false;
}

bool program_load(Document *document, Stage *stage, Buf *contents, Buf *error) {
    Buf mlir = {0};
    bool ok = program_compile(buf_str(contents), file_base_name(stage->path), &mlir, error) &&
              buf_cstr(&mlir) && mlir_load(document, stage, &mlir, error);
    buf_free(&mlir);
    if (!ok)
        return false;
    stage->program = program_plain_text(&document->arena, buf_str(contents));
    stage->module->is_dump = stage->module->is_excerpt = false;
    stage->module->is_generated = true;
    return true;
}

bool program_open(Document *document, Stage stage, Buf *error) {
    stage.home = NULL; /* a graph cannot be saved as a program */
    vec_push(&document->stages, stage);
    return program_load(document, document_stage(document), &document->contents, error);
}

bool document_open_program(Document *document, const char *name, Str text, Buf *error) {
    *document = (Document){0};
    name = document->path = arena_str(&document->arena, str_of(name)).ptr;
    buf_add(&document->contents, text);
    Stage stage = {.title = name, .path = name, .format = format_named("Python")};
    return program_open(document, stage, error);
}

uint32_t program_line(const Op *op) {
    return op_module(op)->is_generated ? op_position(op).line : 0;
}
