#include "tui/session/converter.h"

#include "dialects/formats/formats.h"
#include "dialects/tf/entry.h"
#include "dialects/tf/variables.h"
#include "tui/commands/handlers.h"

#include <ctype.h>

/* The shell's statuses for a program that it cannot start, and those of the script. */
enum { CANNOT_EXECUTE = 126, NOT_FOUND = 127, SCRIPT_CANNOT_TRY = 3 };

static const struct {
    const char *path, *text;
} script[] = {
#include "converter.inc"
};

bool converter_is_built_in(Str command) {
    return str_is(command, "tflite") || str_is(command, "xla");
}

const char *conversion_file(Conversion *conversion, const char *name) {
    return arena_printf(&conversion->arena, "%s/%s", conversion->scratch.folder, name).ptr;
}

/* The user's line. */

static Str suffix_at(Str text) {
    static const char *const suffixes[] = {".pb", ".pbtxt", ".mlir"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        Str suffix = str_of(suffixes[i]);
        if (str_starts(text, suffix) &&
            (text.len == suffix.len || !isalnum((unsigned char)text.ptr[suffix.len])))
            return suffix;
    }
    return STR("");
}

/* `open` has the quotes and brackets that the shell would be in; the last one counts. */
static void follow_quoting(Buf *open, char inside, char previous, char c) {
    bool opens = (!strchr("\"'", inside) && strchr("\"'(", c)) ||
                 (inside == '"' && previous == '$' && c == '(');
    if (open->len && c == (inside == '(' ? ')' : inside))
        open->len--;
    else if (opens)
        buf_char(open, c);
}

/* Each {} becomes a variable, quoted to fit its place, so the shell never parses the path. Returns
 * the suffix of the first, which says what format is wanted. */
static Str write_line(Buf *line, Str command) {
    Buf open = {0};
    Str suffix = {0};
    for (char previous = ' '; command.len;) {
        char inside = open.len ? open.data[open.len - 1] : (char)' ', c = command.ptr[0];
        size_t length = c == '\\' && inside != '\'' && command.len > 1 ? 2 : 1;
        if (str_starts(command, STR("{}"))) {
            const char *before = inside == '"' ? "" : inside == '\'' ? "'\"" : "\"";
            const char *after = inside == '\'' ? "\"'" : before;
            Str own = suffix_at(str_skip(command, 2));
            suffix = suffix.ptr ? suffix : own;
            length = 2 + (str_eq(own, suffix) ? own.len : 0);
            buf_printf(line, "%s${ISLET_MODEL}%s", before, after);
        } else {
            follow_quoting(&open, inside, previous, c);
            buf_add(line, (Str){command.ptr, length});
        }
        previous = c;
        command = str_skip(command, length);
    }
    buf_free(&open);
    return suffix;
}

/* The copy. */

static Str declared_names(const Session *s, const char *list) {
    const Op *main = main_function(session_module(s));
    return main ? entry_names(main, list) : STR("");
}

static bool is_saved_model(const Stage *stage) {
    return stage->format == format_named("SavedModel");
}

/* A SavedModel is a folder, and has none. */
static Str suffix_as_opened(const Stage *stage) {
    if (stage->format == format_mlir())
        return STR(".mlir");
    if (stage->format->wraps_graph)
        return is_saved_model(stage) ? STR("") : STR(".meta");
    return stage->container && stage->container->text.len ? STR(".pbtxt") : STR(".pb");
}

static bool save_copy(Session *s, Conversion *conversion, Str suffix) {
    conversion->copy = arena_printf(&conversion->arena, "%s/model%.*s", conversion->scratch.folder,
                                    STR_ARG(suffix))
                           .ptr;
    Buf cause = {0};
    bool ok =
        ((suffix.len || file_make_folder(conversion->copy, 0700, &cause)) &&
         document_save_copy(&s->document, conversion->copy, &cause)) ||
        fail(&s->error, "the converter's copy was %s%s",
             str_starts(buf_str(&cause), STR("not saved")) ? "" : "not saved: ", buf_cstr(&cause));
    buf_free(&cause);
    return ok;
}

static void note_interface(const Session *s, Conversion *conversion) {
    conversion->inputs = arena_str(&conversion->arena, declared_names(s, "inputs"));
    conversion->outputs = arena_str(&conversion->arena, declared_names(s, "outputs"));
}

/* Declares the outputs and freezes the variables for the copy alone. If they cannot be frozen, the
 * converter gets them as they are, and has its own say. */
static bool save_frozen_copy(Session *s, Conversion *conversion) {
    Module *module = session_module(s);
    size_t mark = journal_mark(&module->journal), remark_length = s->remark.len;
    bool remark_matters = s->remark_matters;
    take_as_converter_does(s, FREEZE_SAVED);
    note_interface(s, conversion);
    s->error.len = 0;
    s->remark.len = remark_length;
    s->remark_matters = remark_matters;
    bool ok = conversion->outputs.len
                  ? save_copy(s, conversion, STR(".pb"))
                  : fail(&s->error, "no outputs are declared; name them with outputs NODE, "
                                    "for which info has suggestions");
    if (journal_mark(&module->journal) > mark)
        journal_rollback(&module->journal, mark);
    return ok;
}

/* The script takes a SavedModel while its variables or its signature are needed, unless the edits
 * cannot be saved in one. */
static bool prepare_script(Session *s, Str target, Conversion *conversion) {
    bool wants_saved_model = is_saved_model(document_stage(&s->document)) &&
                             (!conversion->outputs.len || module_has_variables(session_module(s)));
    buf_printf(&conversion->line,
               "export TMPDIR=\"$ISLET_FOLDER\"; " /* for TensorFlow's own copies */
               "exec \"${ISLET_PYTHON:-python3}\" \"$ISLET_FOLDER/converter.py\" %.*s",
               STR_ARG(target));
    return file_write_bytes(conversion_file(conversion, "converter.py"), str_of(script->text),
                            &s->error) &&
           ((wants_saved_model && save_copy(s, conversion, STR(""))) ||
            save_frozen_copy(s, conversion));
}

bool conversion_prepare(Session *s, const Converter *converter, Conversion *conversion) {
    if (!scratch_create(&conversion->scratch, &s->error))
        return false;
    note_interface(s, conversion);
    if (converter_is_built_in(converter->command))
        return prepare_script(s, converter->command, conversion);
    Str suffix = write_line(&conversion->line, converter->command);
    suffix = suffix.len ? suffix : suffix_as_opened(document_stage(&s->document));
    if (save_copy(s, conversion, suffix))
        return true;
    if (!suffix.len)
        buf_puts(&s->error, "; to convert that, freeze it and write {}.pb");
    return false;
}

/* Running. */

static Str last_line(Str text) {
    text = str_trim(text);
    const char *start = text.len ? memrchr(text.ptr, '\n', text.len) : NULL;
    return start ? str_between(start + 1, str_end(text)) : text;
}

static bool check_was_tried(const Converter *converter, const ProcessResult *result, Buf *error) {
    int status = result->end == PROCESS_EXITED ? result->code : 0;
    bool is_built_in = converter_is_built_in(converter->command);
    Str said = last_line(buf_str(&result->log));
    if (is_built_in && status == SCRIPT_CANNOT_TRY)
        return fail(error, "%.*s", STR_ARG(said));
    if (status != NOT_FOUND && status != CANNOT_EXECUTE)
        return true;
    if (!is_built_in)
        return fail(error, "the converter cannot be started: %.*s", STR_ARG(said));
    const char *python = getenv("ISLET_PYTHON");
    return fail(error, "there is no Python at %s; set ISLET_PYTHON to one that has TensorFlow",
                python && *python ? python : "python3");
}

bool conversion_run(Session *s, const Converter *converter, Conversion *conversion) {
    Arena *arena = &conversion->arena;
    const MetaGraph *meta = stage_meta_graph(document_stage(&s->document));
    Buf tags = {0};
    if (meta)
        meta_graph_tags(&tags, meta);
    const char *variables[] = {
        arena_printf(arena, "ISLET_MODEL=%s", conversion->copy).ptr,
        arena_printf(arena, "ISLET_FOLDER=%s", conversion->scratch.folder).ptr,
        arena_printf(arena, "ISLET_INPUTS=%s", conversion->inputs.ptr).ptr,
        arena_printf(arena, "ISLET_OUTPUTS=%s", conversion->outputs.ptr).ptr,
        arena_printf(arena, "ISLET_TAGS=%s", buf_cstr(&tags)).ptr,
        NULL,
    };
    buf_free(&tags);
    ProcessSpec spec = {buf_cstr(&conversion->line), variables, converter->most_seconds,
                        converter->progress, &conversion->scratch.watcher};
    return process_run(&spec, &conversion->result, &s->error) &&
           check_was_tried(converter, &conversion->result, &s->error);
}

bool converter_run(Session *s, const Converter *converter, Conversion *conversion) {
    bool ok =
        conversion_prepare(s, converter, conversion) && conversion_run(s, converter, conversion);
    scratch_remove(&conversion->scratch);
    return ok;
}

void conversion_free(Conversion *conversion) {
    scratch_remove(&conversion->scratch);
    buf_free(&conversion->result.log);
    buf_free(&conversion->line);
    arena_free(&conversion->arena);
    *conversion = (Conversion){0};
}
