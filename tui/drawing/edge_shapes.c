#include "tui/drawing/edge_shapes.h"

#include "tui/session/shape_text.h"

/* A shape is nearer to its own arrow than to anything else in its row. */
enum { OWN_GAP = 1, OTHER_GAP = 2 };

static Str shape_text(Diagram *d, const Net *net, const Shape *shape, const Inference *names) {
    Buf text = {0};
    styled_shape(&text, names, shape);
    if (net->has_more)
        styled(&text, STYLE_FAINT, STR(" +"));
    Str kept = arena_str(&d->arena, buf_str(&text));
    buf_free(&text);
    return kept;
}

/* The one back edge from a part stands for values of any shape. */
void diagram_label(Diagram *d, const Inference *inference) {
    vec_each (item, &d->nets) {
        Net *net = *item;
        Shape shape = inferred_shape(inference, net->value);
        bool says_much = shape.rank > 0 && !(net->from->part && net->stroke == STROKE_BACK);
        net->shape = says_much ? shape_text(d, net, &shape, inference) : STR("");
        net->short_shape = says_much ? shape_text(d, net, &shape, &(Inference){0}) : STR("");
    }
}

/* Whether the columns [left, right) of the row of arrows above a layer are blank. */
static bool is_blank(const Diagram *d, int layer, int left, int right) {
    if (diagram_next_line(d, layer, left - 1, right) < right)
        return false;
    vec_each (figure, &d->layers.items[layer].figures)
        if ((*figure)->has_hidden_inputs && (*figure)->x >= left && (*figure)->x < right)
            return false;
    vec_each (link, &d->links)
        if (link->shape.len && link->to->layer == layer && link->shape_x < right &&
            link->shape_x + (int)text_width(link->shape) > left)
            return false;
    return true;
}

static void place_beside(const Diagram *d, Link *link, Str shape, bool on_right) {
    int width = (int)text_width(shape), room = OWN_GAP + width + OTHER_GAP;
    if (!width || link->shape.len)
        return;
    int left = on_right ? link->x + 1 : link->x - room;
    link->shape_x = left + (on_right ? OWN_GAP : OTHER_GAP);
    if (is_blank(d, link->to->layer, left, left + room))
        link->shape = shape;
}

void edge_shapes_place(Diagram *d) {
    vec_each (link, &d->links)
        link->shape = STR("");
    for (int is_short = 0; is_short < 2; is_short++)
        for (int on_left = 0; on_left < 2; on_left++)
            vec_each (link, &d->links)
                place_beside(d, link, is_short ? link->net->short_shape : link->net->shape,
                             !on_left);
}
