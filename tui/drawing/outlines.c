#include "tui/drawing/outlines.h"

#include "tui/drawing/labels.h"

#include <limits.h>

/* The innermost enclosure around this one that has boxes of its own in the picture, or NULL. */
static const Enclosure *drawn_around(const Diagram *d, const Enclosure *enclosure) {
    const Enclosure *best = NULL;
    vec_each (layer, &d->layers)
        if (layer->enclosure && layer->enclosure != enclosure && layer->enclosure != best &&
            enclosure_within(enclosure, layer->enclosure) &&
            enclosure_within(layer->enclosure, best))
            best = layer->enclosure;
    return best;
}

void outlines_open(Diagram *d, const Enclosure *enclosure, int layer) {
    if (!enclosure || (layer && enclosure_within(d->layers.items[layer - 1].enclosure, enclosure)))
        return;
    outlines_open(d, drawn_around(d, enclosure), layer);
    vec_push(&d->outlines, (Outline){enclosure, layer, INT_MAX, d->height++});
}

void outlines_close(Diagram *d, int layer) {
    for (size_t i = d->outlines.count; i--;) {
        Outline *outline = &d->outlines.items[i];
        if (outline->last == INT_MAX &&
            !enclosure_within(d->layers.items[layer].enclosure, outline->enclosure)) {
            outline->last = layer - 1;
            outline->bottom = d->height++;
        }
    }
}

static void take_in(Outline *outline, int left, int right) {
    outline->left = MIN(outline->left, left - OUTLINE_PADDING);
    outline->right = MAX(outline->right, right + OUTLINE_PADDING);
}

/* Lines that only pass by may stay outside. */
static bool belongs_in(const Outline *outline, const Figure *figure) {
    return !figure->net || enclosure_within(figure->net->from->enclosure, outline->enclosure);
}

/* Whether a line runs down this column, or right beside it, anywhere along an outline. */
static bool is_crowded(const Diagram *d, const Outline *outline, int x) {
    for (int gap = outline->first; gap <= outline->last + 1; gap++) {
        each_hop(hop, d, gap) {
            if ((hop->to->layer >= outline->first && abs(hop_end(hop) - x) <= 1) ||
                (hop->from->layer >= outline->first && abs(hop_start(hop) - x) <= 1))
                return true;
        }
    }
    return false;
}

static void keep_clear_of_lines(const Diagram *d, Outline *outline) {
    while (is_crowded(d, outline, outline->left))
        outline->left--;
    while (is_crowded(d, outline, outline->right))
        outline->right++;
}

static void fit_outline(const Diagram *d, Outline *outline) {
    outline->left = INT_MAX;
    outline->right = INT_MIN;
    for (int i = outline->first; i <= outline->last; i++) {
        vec_each (figure, &d->layers.items[i].figures)
            if (belongs_in(outline, *figure))
                take_in(outline, (*figure)->x, (*figure)->x + (*figure)->width - 1);
        each_hop(hop, d, i + 1) {
            if (belongs_in(outline, hop->from))
                take_in(outline, hop_end(hop), hop_end(hop));
        }
    }
    vec_each (link, &d->links)
        if (link->shape.len && link->to->layer >= outline->first &&
            link->to->layer <= outline->last)
            take_in(outline, link->shape_x, link->shape_x + (int)text_width(link->shape) - 1);
    vec_each (inner, &d->outlines)
        if (inner->top > outline->top && inner->bottom < outline->bottom)
            take_in(outline, inner->left, inner->right);
}

/* Finds a stretch of an outline's edge above a layer, from `x` on, that no line crosses. */
static bool find_stretch(const Diagram *d, const Outline *outline, int layer, int width, int *x) {
    for (*x = MAX(*x, outline->left); *x < outline->right;) {
        int next = diagram_next_line(d, layer, *x, outline->right);
        if (next - *x >= width)
            return true;
        *x = next;
    }
    return false;
}

static Str title_of(Diagram *d, const Enclosure *enclosure) {
    Buf text = {0};
    buf_char(&text, ' ');
    if (enclosure->part)
        write_part_title(&text, enclosure->part);
    else
        write_construct_title(&text, enclosure->construct);
    buf_char(&text, ' ');
    Str title = arena_str(&d->arena, buf_str(&text));
    buf_free(&text);
    return title;
}

static int title_room(const Outline *outline) {
    return (int)text_width(outline->title) + OUTLINE_PADDING + 1;
}

int outline_title_column(const Diagram *d, const Outline *outline, int left) {
    int layer = outline->title_y == outline->top ? outline->first : outline->last + 1;
    return outline->title_x < left && find_stretch(d, outline, layer, title_room(outline), &left)
               ? left + OUTLINE_PADDING
               : outline->title_x;
}

/* If the top has no room for the title, the outline grows to the left. Where that would take in a
 * line that passes by, the bottom is tried first. */
static void place_title(Diagram *d, Outline *outline) {
    outline->title = title_of(d, outline->enclosure);
    outline->title_y = outline->top;
    int width = title_room(outline), x = INT_MIN;
    if (!find_stretch(d, outline, outline->first, width, &x)) {
        int left = diagram_next_line(d, outline->first, outline->left, outline->right) - width;
        x = INT_MIN;
        bool meets_line =
            diagram_next_line(d, outline->first, left - OUTLINE_PADDING, INT_MAX) < outline->left;
        if (meets_line && find_stretch(d, outline, outline->last + 1, width, &x))
            outline->title_y = outline->bottom;
        else
            x = outline->left = left;
    }
    outline->title_x = x + OUTLINE_PADDING;
    keep_clear_of_lines(d, outline);
}

void outlines_fit(Diagram *d) {
    for (size_t i = d->outlines.count; i--;) {
        fit_outline(d, &d->outlines.items[i]);
        keep_clear_of_lines(d, &d->outlines.items[i]);
        place_title(d, &d->outlines.items[i]);
    }
    Outline all = {.last = (int)d->layers.count - 2, .top = -1, .bottom = d->height};
    fit_outline(d, &all);
    d->left = all.left;
    d->width = all.right - all.left + 1;
}
