/* Copies the source text of whatever was not edited, comments and layout included. */
#include "ir/text/printer.h"
#include "ir/text/scan.h"

static const char *source_at(const Printer *p, uint32_t offset) {
    return p->module->source.data + offset;
}

static void copy_text(Printer *p, Str text) {
    p->at_start &= !text.len;
    for (const char *newline = NULL; p->shift && (newline = str_find(text, STR("\n")));) {
        const char *code = MIN(scan_blanks(newline + 1), str_end(text));
        buf_add(p->out, str_between(text.ptr, newline + 1));
        if (code == str_end(text) || !char_is(*code, CHAR_SPACE))
            buf_spaces(p->out, (size_t)MAX(code - newline - 1 + p->shift, 0));
        text = str_between(code, str_end(text));
    }
    buf_add(p->out, text);
}

static void copy(Printer *p, uint32_t from, uint32_t to) {
    copy_text(p, (Str){source_at(p, from), to > from ? to - from : 0});
}

static void copy_trailing_comment(Printer *p, uint32_t offset) {
    Str comment = str_between(source_at(p, offset), scan_trailing_comment(source_at(p, offset)));
    buf_add(p->out, comment);
    p->line_is_closed = comment.len > 0;
}

static void flush_stray_comments(Printer *p, uint32_t before) {
    for (; p->next_comment < p->dirty.stray_comments.count; p->next_comment++) {
        Str comment = p->dirty.stray_comments.items[p->next_comment];
        if (comment.ptr >= source_at(p, before))
            return;
        print_new_line(p);
        buf_add(p->out, comment);
        p->line_is_closed = true;
    }
}

static void copy_gap(Printer *p, uint32_t from, uint32_t to) {
    const char *first = scan_blanks(source_at(p, from));
    if (p->line_is_closed && *first && *first != '\n' && *first != '\r')
        print_new_line(p);
    p->line_is_closed = false;
    copy(p, from, to);
}

/* The width of the white space that begins the line, if nothing else precedes the offset; or -1. */
static int column_of(const Printer *p, uint32_t offset) {
    uint32_t line = offset;
    while (line && (*source_at(p, line - 1) == ' ' || *source_at(p, line - 1) == '\t'))
        line--;
    return !line || *source_at(p, line - 1) == '\n' ? (int)(offset - line) : -1;
}

static bool keeps_text(const Printer *p, const Op *op) {
    return p->form == FORM_SOURCE && op->end;
}

/* Whether text around the regions still says what the op is. A region without braces does not
 * allow for changes inside it. */
static bool own_text_holds(const Printer *p, const Op *op) {
    unsigned dirty = dirty_flags(&p->dirty, op);
    if (dirty & DIRTY_EDITED)
        return false;
    each_region (region, op)
        if ((dirty & DIRTY_INSIDE) && !region->tail)
            return false;
    return true;
}

static unsigned style_in_source(const Op *op) {
    return op->flags & OP_GENERIC ? 0 : ARGUMENTS_DECLARED | TERMINATOR_OPTIONAL;
}

bool print_source_op_text(Printer *p, const Op *op) {
    if (!keeps_text(p, op) || !own_text_holds(p, op))
        return false;
    uint32_t from = op->start;
    if (dirty_flags(&p->dirty, op) & DIRTY_INSIDE) {
        each_region (region, op) {
            copy(p, from, region->open);
            print_source_region(p, region, style_in_source(op));
            from = region->close;
        }
    }
    copy(p, from, op->end);
    return true;
}

bool print_source_op(Printer *p, const Op *op) {
    if (!keeps_text(p, op))
        return false;
    bool placed = dirty_flags(&p->dirty, op) & DIRTY_PLACED, wrapped = op->flags & OP_WRAPPED;
    int column = wrapped ? -1 : column_of(p, op->start), shift = p->shift;
    flush_stray_comments(p, op->start);
    if (placed && column >= 0)
        p->shift = p->indent - column;
    else if (column >= 0)
        p->indent = MAX(column + p->shift, 0);
    if (wrapped || (placed && column < 0))
        print_new_line(p);
    else
        copy_gap(p, op_lead(op), op->start);

    if (own_text_holds(p, op) && op->result_count && !op->results->name)
        print_results(p, op);
    if (!print_source_op_text(p, op))
        print_statement(p, op);
    p->line_is_closed = wrapped;
    if (!wrapped)
        copy_trailing_comment(p, op->end);
    p->shift = shift;
    return true;
}

bool print_source_block_label(Printer *p, const Block *block) {
    const BlockHead *head = block->head;
    if (p->form != FORM_SOURCE || !head->end)
        return false;
    if (dirty_flags(&p->dirty, block_op(block)) & DIRTY_EDITED)
        print_block_label(p, block);
    else
        copy_gap(p, head->lead, head->end);
    copy_trailing_comment(p, head->end);
    return true;
}

static void copy_contents(Printer *p, const Region *region, unsigned style) {
    print_blocks(p, region, style);
    flush_stray_comments(p, region->close);
}

bool print_source_region(Printer *p, const Region *region, unsigned style) {
    if (p->form != FORM_SOURCE || !region->tail)
        return false;
    int indent = p->indent;
    buf_char(p->out, '{');
    copy_trailing_comment(p, region->open + 1);
    p->indent += 2;
    copy_contents(p, region, style);
    p->indent = indent;
    copy_gap(p, region->tail, region->close);
    return true;
}

void print_source_file(Printer *p) {
    const Region *region = op_regions(p->module->root);
    if (!p->dirty.by_op) {
        buf_add(p->out, buf_str(&p->module->source));
        return;
    }
    buf_add(p->out, (Str){source_at(p, 0), region->open});
    copy_contents(p, region, 0);
    copy_gap(p, region->tail, region->close);
}
