#include "tui/screen/palette.h"

#include <curses.h>
#include <langinfo.h>

enum { DEFAULT_COLOUR = -1, GREY_OF_256 = 244 };

/* Only the eight basic colours, which a theme adapts to its background. */
static const struct {
    short colour;
    attr_t attributes;
} looks[STYLE_COUNT] = {
    [STYLE_PLAIN] = {DEFAULT_COLOUR, A_NORMAL},
    [STYLE_FAINT] = {DEFAULT_COLOUR, A_NORMAL},
    [STYLE_STRONG] = {DEFAULT_COLOUR, A_BOLD},
    [STYLE_KIND] = {COLOR_CYAN, A_NORMAL},
    [STYLE_TYPE] = {COLOR_GREEN, A_NORMAL},
    [STYLE_STRUCTURE] = {COLOR_BLUE, A_BOLD},
    [STYLE_CONTROL] = {COLOR_MAGENTA, A_NORMAL},
    [STYLE_ERROR] = {COLOR_RED, A_BOLD},
    [STYLE_WARNING] = {COLOR_YELLOW, A_BOLD},
    [STYLE_ADDED] = {COLOR_GREEN, A_NORMAL},
    [STYLE_REMOVED] = {COLOR_RED, A_NORMAL},
    [STYLE_MATCH] = {COLOR_YELLOW, A_BOLD | A_UNDERLINE},
};

static bool has_colour, has_unicode;

void palette_start(void) {
    const char *no_colour = getenv("NO_COLOR");
    has_unicode = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    has_colour = !(no_colour && *no_colour) && has_colors() && start_color() == OK &&
                 use_default_colors() == OK;
    for (short style = 0; has_colour && style < STYLE_COUNT; style++)
        init_pair(
            (short)(style + 1),
            (short)(style == STYLE_FAINT && COLORS >= 256 ? GREY_OF_256 : looks[style].colour),
            DEFAULT_COLOUR);
}

void palette_use(Style style, Highlight highlight) {
    static const struct {
        attr_t attributes;
        Style colour; /* that it gives to all text; STYLE_COUNT for none */
    } highlights[] = {
        [NO_HIGHLIGHT] = {A_NORMAL, STYLE_COUNT},
        [SELECTED] = {A_REVERSE, STYLE_PLAIN},
        [SELECTED_ERROR] = {A_REVERSE, STYLE_ERROR},
        [SELECTED_ELSEWHERE] = {A_UNDERLINE, STYLE_COUNT},
        [IN_BAR] = {A_REVERSE, STYLE_STRUCTURE},
    };
    Style colour = highlights[highlight].colour;
    if (colour == STYLE_COUNT || (highlight == IN_BAR && style == STYLE_ERROR))
        colour = style;
    attr_set(looks[style].attributes | highlights[highlight].attributes,
             (short)(has_colour ? colour + 1 : 0), NULL);
}

uint32_t palette_character(uint32_t character) {
    static const wchar_t signs[] = L"▾▸↻◇←→┄⟲✗»·…│─›⏎○►●†"
                                   L"╭╮╰╯├┤┬┴┼╎╌║═╔╗╚╝╠╣╦╩╬╥┃━┏┓┗┛▼▽⋮✓×";
    static const char stand_ins[] = "v>@?<>^@x>.~|->$o>*+"
                                    "+++++++++:.H=++++++++++######vv~/*";
    if (has_unicode || character < 0x80)
        return character;
    const wchar_t *sign = wcschr(signs, (wchar_t)character);
    return sign ? (uint32_t)stand_ins[sign - signs] : '?';
}
