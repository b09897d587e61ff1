#include "dialects/formats/formats.h"

#include <fnmatch.h>

/* Only parsing tells these formats apart, so they share a reader, which then picks the row. */
#define PROTOBUF_READER protobuf_sniff, protobuf_open, protobuf_load

static bool is_anything(Str contents) {
    return true;
}

/* The first row that fits a file's name or contents counts. MLIR is the last. */
static const Format formats[] = {
    {"SavedModel",
     {"saved_model.pb", "saved_model.pbtxt"},
     PROTOBUF_READER,
     protobuf_save_saved_model,
     .rules = &graphdef_rules,
     .wraps_graph = true},
    {"MetaGraph",
     {"*.meta"},
     PROTOBUF_READER,
     protobuf_save_meta_graph,
     .rules = &graphdef_rules,
     .wraps_graph = true},
    {"GraphDef",
     {"*.pb", "*.pbtxt"},
     PROTOBUF_READER,
     protobuf_save_graphdef,
     .rules = &graphdef_rules},
    {"Python", {"*.py"}, program_sniff, program_open, program_load},
    {"DOT", {"*.dot"}, .save = dot_save, .save_selection = dot_save_selection},
    {"MLIR", {"*.mlir"}, is_anything, mlir_open, mlir_load, mlir_save},
};

const Format *format_mlir(void) {
    return &formats[COUNT_OF(formats) - 1];
}

const Format *format_of_contents(Str contents, const char *path) {
    if (str_ends(format_file_name(path), STR(".pbtxt")) && container_text_is_empty(contents))
        return format_named("GraphDef");
    if (format_of_path(path) == format_named("Python"))
        return format_named("Python");
    const Format *format = formats;
    while (!format->sniff || !format->sniff(contents))
        format++;
    return format;
}

Str format_file_name(const char *path) {
    Str name = str_of(file_base_name(path));
    name.len -= str_ends(name, STR(".gz")) ? strlen(".gz") : 0;
    return name;
}

static bool fits_name(const Format *format, const char *name) {
    for (size_t i = 0; i < COUNT_OF(format->file_names); i++)
        if (format->file_names[i] && fnmatch(format->file_names[i], name, 0) == 0)
            return true;
    return false;
}

const Format *format_of_path(const char *path) {
    Buf name = {0};
    buf_add(&name, format_file_name(path));
    const Format *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(formats); i++)
        found = fits_name(&formats[i], buf_cstr(&name)) ? &formats[i] : NULL;
    buf_free(&name);
    return found;
}

const Format *format_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strcmp(formats[i].name, name) == 0)
            return &formats[i];
    return NULL;
}
