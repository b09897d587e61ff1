#include "tui/screen/menu.h"

#include "tui/screen/pager.h"
#include "tui/session/short_names.h"

enum { MOST_ROWS = 10 };

static void draw_choice(Str name, Str description, Box row, int name_width, Highlight highlight) {
    draw_line(row.y, row.x + 1, row.width - 1, name, highlight);
    if (row.width > name_width + 4)
        draw_line(row.y, row.x + name_width + 3, row.width - name_width - 4, description,
                  highlight);
}

static void draw_position(const Menu *menu, Box rule, size_t first, size_t end) {
    const Completions *all = &menu->completions;
    Buf text = {0};
    styledf(&text, STYLE_FAINT, " %zu-%zu of %zu%s  Tab next%s ", first + 1, end,
            all->choices.count, all->has_more ? "+" : "",
            all->choices.count > menu->page ? "  PgDn page" : "");
    draw_rule(rule);
    draw_line(rule.y, 1, MIN((int)text_width(buf_str(&text)), rule.width - 1), buf_str(&text),
              NO_HIGHLIGHT);
    buf_free(&text);
}

void menu_draw(Menu *menu, Box box) {
    const Offers *choices = &menu->completions.choices;
    if (!choices->count || box.height < 2)
        return;
    menu->page = MIN(choices->count, (size_t)MIN(MOST_ROWS, box.height - 1));
    size_t first = (MAX(menu->selected, 1) - 1) / menu->page * menu->page;
    size_t end = MIN(first + menu->page, choices->count), width = 0;
    Rivals names = {0};
    for (size_t i = first; i < end; i++) {
        vec_push(&names, choices->items[i].label);
        width = MAX(width, text_width(vec_last(&names)));
    }
    width = MIN(width, (size_t)box.width * 3 / 5);
    Box row = {box.y + box.height - (int)menu->page - 1, box.x, 1, box.width};
    draw_position(menu, row, first, end);
    Buf name = {0};
    for (size_t i = first; i < first + menu->page; i++, name.len = 0) {
        draw_line(++row.y, row.x, row.width, STR(""), NO_HIGHLIGHT);
        if (i >= end)
            continue;
        shorten_name(&name, choices->items[i].label, &names, (int)width);
        draw_choice(buf_str(&name), choices->items[i].description, row, (int)width,
                    i + 1 == menu->selected ? SELECTED : NO_HIGHLIGHT);
    }
    buf_free(&name);
    vec_free(&names);
}

long menu_distance(const Menu *menu, const Key *key) {
    return menu->completions.choices.count ? key_distance(key, (long)MAX(menu->page, 1)) : 0;
}

/* A step goes round the end, and a page stops at it. */
const Offer *menu_move(Menu *menu, long distance) {
    long count = (long)menu->completions.choices.count, from = (long)menu->selected;
    long to = (labs(distance) > 1 ? MAX(from, 1) : from) + distance;
    if (to < 1 || to > count)
        to = (to < 1) == (labs(distance) > 1) ? 1 : count;
    menu->selected = (size_t)to;
    return &menu->completions.choices.items[to - 1];
}

void menu_close(Menu *menu) {
    completions_free(&menu->completions);
    menu->selected = 0;
}
