/* Finds the stages in a file with several modules, in a log, and in a folder of dumps. */
#include "dialects/formats/formats.h"
#include "dialects/formats/log/text.h"
#include "ir/text/scan.h"

typedef struct Splitter {
    Document *document;
    const char *start; /* of the stage that is being gathered, or NULL */
    Stage stage;
    const char *title; /* for the next one, or NULL */
    uint32_t line;
    bool in_trailer, has_op, in_quotation;
    bool wants_errors; /* what an error quotes is a stage only where there are no dumps */
} Splitter;

/* The title in `// -----// IR Dump After Pass (name) ('op': @f) //----- //`, or empty. */
static Str dump_title(Str line) {
    const char *at = line.ptr + strspn(line.ptr, "/-* ");
    if (at == line.ptr || !str_starts(str_between(at, str_end(line)), STR(LOG_DUMP_TITLE)))
        return (Str){0};
    Str title = str_between(at + strlen(LOG_DUMP_TITLE), str_end(line));
    while (title.len && strchr("/-* \r", title.ptr[title.len - 1]))
        title.len--;
    return title;
}

bool starts_as_dump(Str text) {
    return text.len && dump_title(str_cut(&text, '\n')).len;
}

static bool is_split_mark(Str line) {
    return str_is(str_trim(line), "// -----") && line.ptr[0] == '/';
}

static const char *after_current_operation(Str line) {
    enum { FARTHEST = 1 << 16 };
    bool may_be_log =
        line.len && !char_is(line.ptr[0], CHAR_SPACE) && !strchr("/%\"#", line.ptr[0]);
    const char *at =
        may_be_log ? str_find((Str){line.ptr, MIN(line.len, FARTHEST)}, STR(LOG_CURRENT_OPERATION))
                   : NULL;
    return at ? scan_blanks(at + strlen(LOG_CURRENT_OPERATION)) : NULL;
}

static bool is_alias(const char *line) {
    return (*line == '#' || *line == '!') && char_is(line[1], CHAR_LETTER) &&
           *scan_blanks(scan_while(line + 1, CHAR_WORD)) == '=';
}

static bool starts_op(const char *line) {
    if (*line == '"')
        return scan_string(line) && *scan_string(line) == '(';
    Str word = str_between(line, scan_while(line, CHAR_WORD));
    const char *next = scan_blanks(str_end(word));
    bool holds_ops =
        str_ends(word, STR("module")) || str_ends(word, STR("func")) || str_is(word, "tfg.graph");
    bool goes_on = *next == '@' || *next == '{' || *next == '#' ||
                   scan_at_word(next, "attributes") || scan_at_word(next, "private") ||
                   scan_at_word(next, "public");
    return (holds_ops && goes_on) || scan_at_definition(line);
}

static bool is_fragment(const char *op) {
    Str name = *op == '"' ? str_between(op, scan_string(op)) : STR("");
    return *op == '%' ||
           (name.len && !str_ends(name, STR("module\"")) && !str_ends(name, STR("func\"")));
}

static void begin_stage(Splitter *s, const char *at, bool fragment) {
    s->start = at;
    s->has_op = false;
    s->stage = (Stage){.title = s->title,
                       .path = s->document->path,
                       .first_line = s->line,
                       .is_fragment = fragment};
    s->title = NULL;
}

static void end_stage(Splitter *s, const char *at) {
    if (s->start && s->has_op) {
        s->stage.excerpt = str_between(s->start, at);
        if (!s->stage.title)
            s->stage.title =
                arena_printf(&s->document->arena, "module at line %u", s->stage.first_line).ptr;
        vec_push(&s->document->stages, s->stage);
    }
    s->start = NULL;
}

/* Printed IR has nothing in the first column but these, so any other line there is the log's. */
static bool continues_ir(Splitter *s, const char *line) {
    bool was_in_trailer = s->in_trailer;
    s->in_trailer = s->in_trailer ? strncmp(line, "#-}", 3) != 0 : strncmp(line, "{-#", 3) == 0;
    if (s->stage.is_fragment && scan_line(line) == line)
        return false;
    return was_in_trailer || s->in_trailer || char_is(*line, CHAR_SPACE) || *line == '}' ||
           *line == '^' || scan_at_comment(line) || is_alias(line) ||
           (starts_op(line) && !(s->has_op && scan_at_word(line, "module")));
}

static void split_log_line(Splitter *s, Str line) {
    Str title = dump_title(line);
    const char *operation = after_current_operation(line);
    if (s->start && (title.len || is_split_mark(line) || !continues_ir(s, line.ptr)))
        end_stage(s, line.ptr);
    if (title.len || operation)
        s->title = title.len ? arena_str(&s->document->arena, title).ptr
                             : arena_printf(&s->document->arena,
                                            "the op that the error at line %u is about", s->line)
                                   .ptr;
    s->in_quotation = !s->wants_errors && !title.len && (operation || s->in_quotation);
    const char *code = operation ? operation : line.ptr;
    if (!s->start && !s->in_quotation && (starts_op(code) || is_alias(code)))
        begin_stage(s, code, is_fragment(code));
    s->has_op |= s->start && starts_op(code);
    /* An op on the error's own line ends there, unless it opens a region. */
    if (operation && s->start && !str_ends(str_trim(line), STR("{")))
        end_stage(s, str_end(line));
}

static void split_module_line(Splitter *s, Str line) {
    if (is_split_mark(line))
        end_stage(s, line.ptr);
    else if (!s->start)
        begin_stage(s, line.ptr, false);
    const char *code = scan_blanks(line.ptr);
    s->has_op |= scan_line(code) != code && !scan_at_comment(code);
}

typedef struct TextSummary {
    size_t dumps, split_marks;
    bool has_errors, has_other_text;
} TextSummary;

/* Skips blocks of short, indented lines, which are most of a module: the compiler tests many bytes
 * at once. The rest begins within an indented line, if the text did. */
static Str skip_indented(Str text) {
    enum { BLOCK = 256 };
    for (; text.len > BLOCK; text = str_skip(text, BLOCK)) {
        uint8_t breaks = 0, unindented = 0;
        for (size_t i = 0; i < BLOCK; i++) {
            uint8_t is_break = text.ptr[i] == '\n', no_indent = text.ptr[i + 1] != ' ';
            breaks |= is_break;
            unindented |= is_break & no_indent;
        }
        if (!breaks || unindented)
            break;
    }
    return text;
}

static TextSummary summarise_text(Str text) {
    TextSummary found = {0};
    while (text.len) {
        bool is_indented = text.ptr[0] == ' ';
        text = is_indented ? skip_indented(text) : text;
        Str line = str_cut(&text, '\n');
        if (is_indented || !line.len || char_is(line.ptr[0], CHAR_SPACE) || line.ptr[0] == '#')
            continue;
        found.dumps += dump_title(line).len > 0;
        found.split_marks += is_split_mark(line);
        found.has_errors |= after_current_operation(line) != NULL;
        bool is_ir =
            scan_at_comment(line.ptr) || strchr("}^{!", line.ptr[0]) || starts_op(line.ptr);
        found.has_other_text |= !is_ir;
    }
    return found;
}

void stages_find_in_text(Document *document, Str text) {
    text = str_without_bom(text);
    TextSummary found = summarise_text(text);
    /* Stray text in an .mlir file is a mistake, to be shown as a syntax error. */
    bool named_mlir = format_of_path(document->path) == format_mlir();
    bool is_log = found.dumps > 1 || found.has_errors ||
                  (found.has_other_text && (found.dumps || !named_mlir));
    if (!is_log && !found.split_marks)
        return;
    Splitter splitter = {.document = document, .wants_errors = !found.dumps};
    for (Str rest = text; rest.len;) {
        splitter.line++;
        (is_log ? split_log_line : split_module_line)(&splitter, str_cut(&rest, '\n'));
    }
    end_stage(&splitter, str_end(text));
    if (!is_log && document->stages.count == 1)
        document->stages.count = 0;
}

/* Folders. */

typedef struct Dump {
    const char *path;
    Str folder, stem; /* the stem is its name without what says before or after */
    int group, phase;
    uint64_t number; /* of its pass, or else when the first file with its stem was written */
} Dump;

static Dump describe_dump(const char *path) {
    static const char *const phases[] = {"_initial", "_before", "_after", "_final"};
    Str name = str_of(file_base_name(path));
    Dump dump = {.path = path, .folder = str_between(path, name.ptr), .stem = name};
    for (int i = 0; i < (int)COUNT_OF(phases); i++) {
        const char *at = str_find(name, str_of(phases[i]));
        if (at)
            dump = (Dump){path, dump.folder, str_between(name.ptr, at), .phase = i};
    }
    char *end = NULL;
    dump.number = strtoull(name.ptr, &end, 16);
    bool is_numbered = char_is(name.ptr[0], CHAR_DIGIT) && strchr("._-", *end);
    dump.group = str_find(name, STR("before_all"))    ? 0
                 : str_find(name, STR("crash_repro")) ? 3
                 : is_numbered                        ? 1
                                                      : 2;
    if (!is_numbered) {
        FileStamp stamp = file_stamp(path);
        dump.number = (uint64_t)stamp.seconds * 1000000000U + (uint64_t)stamp.nanoseconds;
    }
    return dump;
}

static int by_pass_order(const void *a, const void *b) {
    const Dump *x = a, *y = b;
    int order = str_compare(x->folder, y->folder);
    order = order ? order : x->group - y->group;
    order = order ? order : (x->number > y->number) - (x->number < y->number);
    order = order ? order : str_compare(x->stem, y->stem);
    return order                  ? order
           : x->phase != y->phase ? x->phase - y->phase
                                  : strverscmp(x->path, y->path);
}

static bool is_dump(const char *path) {
    const Format *format = format_of_path(path);
    return format && format->load && file_base_name(path)[0] != '.';
}

bool stages_find_in_folder(Document *document, Buf *error) {
    PathList files = {0};
    Vec(Dump) dumps = {0};
    Table earliest = {0};
    Arena *arena = &document->arena;
    bool ok = folder_list(document->path, &files, arena, error);
    const char *separator = str_ends(str_of(document->path), STR("/")) ? "" : "/";
    vec_each (file, &files)
        if (is_dump(*file))
            vec_push(
                &dumps,
                describe_dump(arena_printf(arena, "%s%s%s", document->path, separator, *file).ptr));
    /* Copying a folder changes its times, and "after" must not then come before "before". */
    vec_sort(&dumps, by_pass_order);
    vec_each (dump, &dumps) {
        Pair *first = map_pair(&earliest, arena, str_between(dump->path, str_end(dump->stem)));
        first->value = first->value ? first->value : dump;
        dump->number = ((const Dump *)first->value)->number;
    }
    vec_sort(&dumps, by_pass_order);
    vec_each (dump, &dumps)
        vec_push(&document->stages,
                 (Stage){.title = file_base_name(dump->path), .path = dump->path});
    table_free(&earliest);
    vec_free(&dumps);
    vec_free(&files);
    return ok && (document->stages.count ||
                  fail(error, "this folder holds no saved_model.pb, and no .mlir or .pbtxt dumps"));
}
