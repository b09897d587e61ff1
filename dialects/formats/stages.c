/* Finds the stages in a file with several modules, and in a log. */
#include "dialects/formats/formats.h"
#include "dialects/formats/log/text.h"
#include "ir/text/scan.h"

typedef struct Splitter {
    Document *document;
    const char *start; /* of the stage that is being gathered, or NULL */
    Stage stage;
    const char *title; /* for the next one, or NULL */
    uint32_t line;
    uint32_t depth; /* of the regions that the stage has opened in the first column */
    bool follows_opening, has_lost_indentation;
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

static bool opens_region(Str line) {
    return str_ends(str_trim(line), STR("{"));
}

/* The line is not indented. */
static uint32_t depth_after(Str line, uint32_t depth) {
    return depth - (depth && line.ptr[0] == '}') + opens_region(line);
}

static void begin_stage(Splitter *s, const char *at, bool fragment) {
    s->start = at;
    s->depth = 0;
    s->has_op = s->follows_opening = s->has_lost_indentation = false;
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
           *line == '^' || scan_at_comment(line) || scan_at_alias(line) ||
           (starts_op(line) && !(s->has_op && scan_at_word(line, "module")));
}

/* A web page or a mail may have taken the indentation away, and then only braces tell the end. */
static bool continues_stage(Splitter *s, const char *line) {
    s->has_lost_indentation |=
        s->follows_opening && !char_is(*line, CHAR_SPACE) && *line != '^' && *line != '}';
    return continues_ir(s, line) || (s->depth && s->has_lost_indentation);
}

static void note_regions(Splitter *s, Str code) {
    if (!str_trim(code).len)
        return;
    bool is_indented = char_is(code.ptr[0], CHAR_SPACE);
    s->depth = is_indented ? s->depth : depth_after(code, s->depth);
    s->follows_opening = !is_indented && opens_region(code);
}

static void split_log_line(Splitter *s, Str line) {
    Str title = dump_title(line);
    const char *operation = after_current_operation(line);
    if (s->start &&
        (title.len || is_split_mark(line) || operation || !continues_stage(s, line.ptr)))
        end_stage(s, line.ptr);
    if (title.len || operation)
        s->title = title.len ? arena_str(&s->document->arena, title).ptr
                             : arena_printf(&s->document->arena,
                                            "the op that the error at line %u is about", s->line)
                                   .ptr;
    s->in_quotation = !s->wants_errors && !title.len && (operation || s->in_quotation);
    const char *code = operation ? operation : line.ptr;
    if (!s->start && !s->in_quotation && (starts_op(code) || scan_at_alias(code)))
        begin_stage(s, code, is_fragment(code));
    s->has_op |= s->start && starts_op(code);
    if (s->start)
        note_regions(s, str_between(code, str_end(line)));
    /* An op on the error's own line ends there, unless it opens a region. */
    if (operation && s->start && !opens_region(line))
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

/* Text within a region that is closed later is the module's, however it is indented. */
static TextSummary summarise_text(Str text) {
    TextSummary found = {0};
    uint32_t depth = 0;
    bool has_text_in_region = false;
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
        found.has_other_text |= !is_ir && !depth;
        depth = depth_after(line, depth);
        has_text_in_region = depth && (has_text_in_region || !is_ir);
    }
    found.has_other_text |= has_text_in_region;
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
