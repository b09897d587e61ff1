#include "tui/drawing/edge_shapes.h"

#include "tui/session/shape_text.h"

/* A shape is nearer to its own arrow than to anything else in its row. */
enum { OWN_GAP = 1, OTHER_GAP = 2 };

void diagram_label(Diagram *d, const Inference *inference) {
    Buf text = {0};
    vec_each (net, &d->nets) {
        Shape shape = inferred_shape(inference, (*net)->value);
        text.len = 0;
        if (shape.rank > 0 && !((*net)->from->part && (*net)->stroke == STROKE_BACK))
            styled_shape(&text, inference, &shape);
        if (text.len && (*net)->has_more)
            styled(&text, STYLE_FAINT, STR(" +"));
        (*net)->shape = arena_str(&d->arena, buf_str(&text));
    }
    buf_free(&text);
}

/* Whether the columns [left, right) of the row of arrows above a layer are blank. */
static bool is_blank(const Diagram *d, int layer, int left, int right) {
    if (diagram_next_line(d, layer, left - 1, right) < right)
        return false;
    vec_each (figure, &d->layers.items[layer].figures)
        if ((*figure)->has_hidden_inputs && (*figure)->x >= left && (*figure)->x < right)
            return false;
    vec_each (link, &d->links)
        if (link->shows_shape && link->to->layer == layer && link->shape_x < right &&
            link->shape_x + (int)text_width(link->net->shape) > left)
            return false;
    return true;
}

static void place_beside(const Diagram *d, Link *link, bool on_right) {
    int width = (int)text_width(link->net->shape), room = OWN_GAP + width + OTHER_GAP;
    if (!width || link->shows_shape)
        return;
    int left = on_right ? link->x + 1 : link->x - room;
    link->shape_x = left + (on_right ? OWN_GAP : OTHER_GAP);
    link->shows_shape = is_blank(d, link->to->layer, left, left + room);
}

void edge_shapes_place(Diagram *d) {
    vec_each (link, &d->links)
        link->shows_shape = false;
    vec_each (link, &d->links)
        place_beside(d, link, true);
    vec_each (link, &d->links)
        place_beside(d, link, false);
}
