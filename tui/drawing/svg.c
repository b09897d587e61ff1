#include "tui/drawing/svg.h"

#include "ir/support/escape.h"

enum { REPLACEMENT_CHARACTER = 0xFFFD, MILLION = 1000000 };

void svg_begin(Buf *out, SvgPage page) {
    buf_printf(out,
               "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
               "viewBox=\"%d %d %d %d\" style=\"max-width:100%%;max-height:100vh;margin:auto\" "
               "font-size=\"%d\" font-family=\"'DejaVu Sans Mono',Menlo,Consolas,monospace\">\n"
               "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"8\" fill=\"%s\"/>\n",
               page.width, page.height, page.left, page.top, page.width, page.height,
               page.font_size, page.left, page.top, page.width, page.height, page.background);
}

void svg_end(Buf *out) {
    buf_puts(out, "</svg>\n");
}

void svg_character(Buf *out, uint32_t character) {
    if (!character_is_printable(character) || character == 0xFFFE || character == 0xFFFF)
        character = REPLACEMENT_CHARACTER;
    if (character > '~' || strchr("<>&", (int)character))
        buf_printf(out, "&#%u;", character);
    else
        buf_char(out, (char)character);
}

void svg_text(Buf *out, Str text) {
    while (text.len)
        svg_character(out, utf8_take(&text));
}

static const char *visibility(bool shows) {
    return shows ? "visible" : "hidden";
}

void svg_begin_timed_group(Buf *out, const bool *shows, size_t count, size_t frame_ms) {
    buf_printf(out,
               "<g visibility=\"%s\"><animate attributeName=\"visibility\" dur=\"%zums\" "
               "repeatCount=\"indefinite\" calcMode=\"discrete\" values=\"%s",
               visibility(shows[0]), count * frame_ms, visibility(shows[0]));
    for (size_t i = 1; i < count; i++)
        if (shows[i] != shows[i - 1])
            buf_printf(out, ";%s", visibility(shows[i]));
    buf_puts(out, "\" keyTimes=\"0");
    for (size_t i = 1; i < count; i++)
        if (shows[i] != shows[i - 1])
            buf_printf(out, ";0.%06zu", i * MILLION / count);
    buf_puts(out, "\"/>");
}
