/* The layout that all lines of the details share. */
#include "tui/session/shape_text.h"
#include "tui/session/short_names.h"
#include "tui/tree/detail_parts.h"

enum { LONGEST_VALUE = 400 };

Buf *detail_line(Detail *detail) {
    Buf *line = &detail->out->draft;
    styledf(line, STYLE_FAINT, "%-8s", detail->heading);
    buf_char(line, MARKUP_HANG);
    detail->heading = "";
    return line;
}

Buf *detail_section(Detail *detail, const char *heading) {
    detail->heading = heading;
    return detail_line(detail);
}

void detail_end(Detail *detail, NodeRef node) {
    listing_end_line(detail->out)->node = node;
}

void detail_say_more(Detail *detail) {
    styled(detail_line(detail), STYLE_FAINT, STR("… and more"));
    detail_end(detail, (NodeRef){0});
}

void detail_cut(Buf *out, Style style, Buf *text) {
    styled(out, style, (Str){text->data, MIN(text->len, LONGEST_VALUE)});
    buf_puts(out, text->len > LONGEST_VALUE ? "…" : "");
    buf_free(text);
}

void detail_write_inferred(Buf *line, const Detail *detail, const Value *value) {
    if (styled_known_elements(line, &detail->session->inference, value))
        buf_puts(line, "  ");
    styled_inferred_type(line, &detail->session->inference, value);
}

void detail_end_fitted(Detail *detail, Buf *name, Buf *right, NodeRef node) {
    enum { GAP = 2, LEAST_OF_NAME = 12 };
    Buf *line = &detail->out->draft;
    int room = detail->width - (int)(text_width(buf_str(line)) + text_width(buf_str(right))) - GAP;
    if (detail->width && !detail->shows_all)
        shorten_name(line, buf_str(name), &(Rivals){0}, MAX(room, LEAST_OF_NAME));
    else
        buf_add(line, buf_str(name));
    buf_char(line, MARKUP_RIGHT);
    buf_add(line, buf_str(right));
    detail_end(detail, node);
    buf_free(name);
    buf_free(right);
}
