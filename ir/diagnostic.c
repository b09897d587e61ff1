#include "ir/diagnostic.h"

#include "ir/naming.h"
#include "ir/support/escape.h"
#include "ir/text/scan.h"

static const char *const severity_names[] = {"error", "warning"};

static const char *take_scratch(Diagnostics *d) {
    const char *text = arena_str(&d->arena, buf_str(&d->scratch)).ptr;
    d->scratch.len = 0;
    return text;
}

/* A %name alone does not say what the op is. */
static void add_subject(Buf *out, const Op *op) {
    size_t start = out->len;
    op_label(out, op);
    if (out->data[start] == '%')
        buf_printf(out, " (%s)", op->kind->name.ptr);
}

static Diagnostic *add(Diagnostics *d, Op *op, bool with_subject, const char *format,
                       va_list arguments) {
    if (with_subject) {
        add_subject(&d->scratch, op);
        buf_char(&d->scratch, ' ');
    }
    buf_vprintf(&d->scratch, format, arguments);
    Diagnostic *diagnostic = arena_new(&d->arena, Diagnostic);
    *diagnostic = (Diagnostic){
        .check = d->check, .op = op, .serial = (uint32_t)d->list.count, .message = take_scratch(d)};
    vec_push(&d->list, diagnostic);
    d->errors++;
    return diagnostic;
}

Diagnostic *report(Diagnostics *d, Op *op, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *diagnostic = add(d, op, true, format, arguments);
    va_end(arguments);
    return diagnostic;
}

Diagnostic *report_sentence(Diagnostics *d, Op *op, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *diagnostic = add(d, op, false, format, arguments);
    va_end(arguments);
    return diagnostic;
}

/* Where the op's first line names the value, or 0. */
static uint32_t offset_of_use(const Use *use) {
    enum { FARTHEST = 4096 };
    const Op *op = use->user;
    if (!op->end || !use->value->name)
        return 0;
    const char *source = op_module(op)->source.data;
    Str name = scan_name(use->value->name),
        rest = {source + op->start, MIN(op->end - op->start, FARTHEST)};
    rest = str_cut(&rest, '\n');
    for (str_cut(&rest, '%'); rest.len; str_cut(&rest, '%'))
        if (str_eq(scan_name(rest.ptr), name))
            return (uint32_t)(rest.ptr - 1 - source);
    return 0;
}

Diagnostic *report_use(Diagnostics *d, const Use *use, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *diagnostic = add(d, use->user, true, format, arguments);
    va_end(arguments);
    diagnostic->use = use;
    diagnostic->offset = offset_of_use(use);
    return diagnostic;
}

void add_note(Diagnostics *d, Diagnostic *diagnostic, Op *op, const char *format, ...) {
    Note **end = &diagnostic->notes;
    while (*end)
        end = &(*end)->next;
    va_list arguments;
    va_start(arguments, format);
    *end = arena_new(&d->arena, Note);
    **end = (Note){op, arena_vprintf(&d->arena, format, arguments).ptr, NULL};
    va_end(arguments);
}

Diagnostic *as_warning(Diagnostics *d, Diagnostic *diagnostic) {
    diagnostic->severity = SEVERITY_WARNING;
    d->errors--;
    d->warnings++;
    return diagnostic;
}

const char *label_of(Diagnostics *d, const Op *op) {
    op_label(&d->scratch, op);
    return take_scratch(d);
}

const char *label_of_use(Diagnostics *d, const Use *use) {
    value_label(&d->scratch, op_module(use->user), use->value);
    return take_scratch(d);
}

static const Op *nearest_with_text(const Op *op) {
    while (op && !op->end)
        op = op_parent(op);
    return op;
}

static uint32_t offset_of(const Diagnostic *diagnostic) {
    const Op *op = nearest_with_text(diagnostic->op);
    return diagnostic->offset || !op ? diagnostic->offset : op->start;
}

static int by_severity_and_position(const void *a, const void *b) {
    const Diagnostic *x = *(Diagnostic *const *)a, *y = *(Diagnostic *const *)b;
    if (x->severity != y->severity)
        return x->severity < y->severity ? -1 : 1;
    if (offset_of(x) != offset_of(y))
        return offset_of(x) < offset_of(y) ? -1 : 1;
    return x->serial < y->serial ? -1 : 1;
}

void diagnostics_sort(Diagnostics *d) {
    Diagnostic **list = d->list.items;
    size_t sorted = 1;
    while (sorted < d->list.count && pace_step(d->pace) &&
           by_severity_and_position(&list[sorted - 1], &list[sorted]) < 0)
        sorted++;
    if (sorted < d->list.count && !pace_is_stopped(d->pace))
        vec_sort(&d->list, by_severity_and_position);
}

void diagnostics_free(Diagnostics *d) {
    vec_free(&d->list);
    arena_free(&d->arena);
    buf_free(&d->scratch);
    *d = (Diagnostics){0};
}

/* The line in text that ends as loc("name"("file":LINE:COLUMN)) does; or 0. */
static uint32_t line_at_end(Str text) {
    const char *quote = str_ends(text, STR("))")) ? memrchr(text.ptr, '"', text.len) : NULL;
    Str rest = quote && quote[1] == ':' ? str_between(quote + 2, str_end(text)) : (Str){0};
    uint32_t line = 0;
    return str_to_count(str_cut(&rest, ':'), &line) ? line : 0;
}

/* A copy has only its location, and a renamed op only its old text. */
static Position generated_position(const Op *op) {
    const Op *outer = op_outer(op);
    const char *source = op_module(op)->source.data;
    Str texts[] = {op_location(op_inner(op)), op_location(outer),
                   outer->end ? str_between(source + outer->start, source + outer->end) : (Str){0}};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (line_at_end(texts[i]))
            return (Position){line_at_end(texts[i]), 1};
    return (Position){0};
}

Position op_position(const Op *op) {
    if (op && op_module(op)->is_generated)
        return generated_position(op);
    op = nearest_with_text(op);
    return op ? module_position(op_module(op), op->start) : (Position){0};
}

static Position position_of(const Op *op, uint32_t offset) {
    return offset && !op_module(op)->is_generated ? module_position(op_module(op), offset)
                                                  : op_position(op);
}

static void write_line(Buf *out, const char *file, const Op *op, uint32_t offset, const char *kind,
                       const char *message) {
    Position position = position_of(op, offset);
    escape_for_terminal(out, str_of(file));
    if (position.line) {
        buf_printf(out, ":%u:%u", position.line, position.column);
    } else if (op->block) {
        Buf label = {0};
        op_label(&label, op);
        buf_char(out, ':');
        escape_for_terminal(out, buf_str(&label));
        buf_free(&label);
    }
    buf_printf(out, ": %s: ", kind);
    escape_for_terminal(out, str_of(message));
    buf_char(out, '\n');
}

void diagnostic_write(Buf *out, const Diagnostic *diagnostic, const char *file, const char *cure) {
    write_line(out, file, diagnostic->op, diagnostic->offset, severity_names[diagnostic->severity],
               diagnostic->message);
    for (const Note *note = diagnostic->notes; note; note = note->next)
        write_line(out, file, note->op, 0, "note", note->message);
    if (cure)
        write_line(out, file, diagnostic->op, diagnostic->offset, "note: `fix` would", cure);
}

static void write_json_members(Buf *out, const Op *op, uint32_t offset, const char *message) {
    Position position = position_of(op, offset);
    if (position.line)
        buf_printf(out, "\"line\":%u,\"column\":%u,", position.line, position.column);
    Buf label = {0};
    op_label(&label, op);
    buf_puts(out, "\"node\":");
    escape_as_json(out, buf_str(&label));
    buf_free(&label);
    buf_puts(out, ",\"message\":");
    escape_as_json(out, str_of(message));
}

void diagnostic_write_json(Buf *out, const Diagnostic *diagnostic, const char *file,
                           const char *cure) {
    buf_printf(out, "{\"severity\":\"%s\",\"check\":\"%s\",\"file\":",
               severity_names[diagnostic->severity], diagnostic->check);
    escape_as_json(out, str_of(file));
    buf_char(out, ',');
    write_json_members(out, diagnostic->op, diagnostic->offset, diagnostic->message);
    if (cure) {
        buf_puts(out, ",\"fix\":");
        escape_as_json(out, str_of(cure));
    }
    buf_puts(out, ",\"notes\":[");
    for (const Note *note = diagnostic->notes; note; note = note->next) {
        buf_char(out, '{');
        write_json_members(out, note->op, 0, note->message);
        buf_puts(out, note->next ? "}," : "}");
    }
    buf_puts(out, "]}\n");
}
