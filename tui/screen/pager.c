#include "tui/screen/pager.h"

#include "tui/session/fuzzy.h"
#include "tui/session/short_names.h"

enum { LONGEST_ITEM = 4096 };

long key_distance(const Key *key, long page) {
    const struct {
        const char *name;
        long distance;
    } moves[] = {{"Down", 1},    {"Ctrl-N", 1},      {"Tab", 1},       {"Up", -1},
                 {"Ctrl-P", -1}, {"PageDown", page}, {"PageUp", -page}};
    for (size_t i = 0; i < COUNT_OF(moves); i++)
        if (strcmp(key->name, moves[i].name) == 0)
            return moves[i].distance;
    return 0;
}

void pager_move(Pager *pager, size_t count, long distance) {
    size_t last = MAX(count, 1) - 1, steps = (size_t)labs(distance),
           from = MIN(pager->selected, last);
    pager->selected = distance < 0 ? from - MIN(steps, from) : from + MIN(steps, last - from);
}

static Str fetch(Buf *buffer, ItemText *text, void *items, size_t index) {
    buffer->len = 0;
    text(buffer, items, index);
    return (Str){buffer->data, MIN(buffer->len, LONGEST_ITEM)};
}

/* Copies styled text, and lights what is sought within each stretch of one style. */
static Str light(Buf *out, Str text, Str sought) {
    Fuzzy fuzzy = {0};
    fuzzy_set(&fuzzy, sought);
    out->len = 0;
    for (Style style = STYLE_PLAIN; text.len;) {
        Str stretch = str_cut(&text, MARKUP_STYLE);
        for (const char *at = NULL; (at = fuzzy_find_exact(&fuzzy, stretch));) {
            buf_add(out, str_between(stretch.ptr, at));
            styled(out, STYLE_MATCH, (Str){at, sought.len});
            styled(out, style, STR(""));
            stretch = str_between(at + sought.len, str_end(stretch));
        }
        buf_add(out, stretch);
        if (text.len) {
            style = (Style)(text.ptr[0] - 'A');
            styled(out, style, STR(""));
            text = str_skip(text, 1);
        }
    }
    return buf_str(out);
}

void pager_draw(Pager *pager, Box box, size_t count, ItemText *text, void *items,
                Highlight highlight) {
    Buf buffer = {0}, lit = {0};
    pager->shown = (PagerItems){box, count, text, items};
    pager_move(pager, count, 0);
    pager->top = MIN(pager->top, pager->selected);
    int rows = 0;
    for (size_t i = pager->selected + 1; count && i-- > pager->top;) {
        rows +=
            draw_wrapped((Box){.width = box.width}, fetch(&buffer, text, items, i), NO_HIGHLIGHT);
        if (rows > box.height)
            pager->top = MIN(i + 1, pager->selected);
    }
    for (size_t i = pager->top; i < count && box.height > 0; i++) {
        Str item = fetch(&buffer, text, items, i);
        rows = draw_wrapped(box, pager->lit ? light(&lit, item, buf_str(pager->lit)) : item,
                            i == pager->selected ? highlight : NO_HIGHLIGHT);
        box.y += rows;
        box.height -= rows;
    }
    buf_free(&lit);
    buf_free(&buffer);
}

bool pager_item_at(const Pager *pager, int y, int x, size_t *item) {
    const PagerItems *shown = &pager->shown;
    Box box = shown->box;
    if (y < box.y || y >= box.y + box.height || x < box.x || x >= box.x + box.width)
        return false;
    Buf buffer = {0};
    for (*item = pager->top; *item < shown->count; ++*item) {
        box.y += draw_wrapped((Box){.width = box.width},
                              fetch(&buffer, shown->text, shown->items, *item), NO_HIGHLIGHT);
        if (box.y > y)
            break;
    }
    buf_free(&buffer);
    return *item < shown->count;
}

bool pager_find(const Pager *pager, Str sought, int direction, Pace *pace, size_t *item) {
    const PagerItems *shown = &pager->shown;
    Fuzzy fuzzy = {0};
    Buf buffer = {0}, plain = {0};
    bool is_found = false;
    fuzzy_set(&fuzzy, sought);
    for (size_t tried = 0; !is_found && tried < shown->count && pace_step(pace); tried++) {
        *item = (*item + (direction > 0 ? 1 : shown->count - 1)) % shown->count;
        plain.len = 0;
        strip_markup(&plain, fetch(&buffer, shown->text, shown->items, *item));
        is_found = fuzzy_find_exact(&fuzzy, buf_str(&plain));
    }
    buf_free(&buffer);
    buf_free(&plain);
    return is_found;
}

void write_with_short_names(Buf *out, const PagerItems *list, size_t index) {
    enum { NEIGHBOURS = 12, WIDEST_NAME = 38 };
    Buf line = {0}, around = {0};
    bool any_wraps = false;
    for (size_t i = index - MIN(index, NEIGHBOURS); i < MIN(list->count, index + NEIGHBOURS); i++) {
        Str text = fetch(&line, list->text, list->items, i);
        any_wraps |= (int)text_width(text) > list->box.width;
        buf_add(&around, text);
        buf_char(&around, ' ');
    }
    Rivals rivals = {0};
    list_scoped_names(&rivals, buf_str(&around));
    shorten_scoped_names(out, fetch(&line, list->text, list->items, index), &rivals,
                         any_wraps ? MAX(list->box.width / 3, WIDEST_NAME) : list->box.width);
    vec_free(&rivals);
    buf_free(&around);
    buf_free(&line);
}

void listing_item_text(Buf *out, void *listing, size_t index) {
    Str text = ((Listing *)listing)->lines.items[index].text;
    buf_add(out, (Str){text.ptr, MIN(text.len, LONGEST_ITEM)});
}

int listing_height(Listing *listing, int width, int most) {
    Buf buffer = {0};
    int rows = 0;
    for (size_t i = 0; i < listing->lines.count && rows < most; i++)
        rows += draw_wrapped((Box){.width = width}, fetch(&buffer, listing_item_text, listing, i),
                             NO_HIGHLIGHT);
    buf_free(&buffer);
    return MIN(rows, most);
}

void pager_draw_listing(Pager *pager, Box box, Listing *listing, Highlight highlight) {
    pager_draw(pager, box, listing->lines.count, listing_item_text, listing, highlight);
}
