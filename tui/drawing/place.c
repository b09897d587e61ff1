/* Gives columns to figures and to the ends of lines, and rows to layers and tracks. */
#include "tui/drawing/edge_shapes.h"
#include "tui/drawing/outlines.h"

#include <limits.h>
#include <math.h>

enum {
    SWEEPS = 8,
    SPACING = 2,
    BOX_PADDING = 4,
    PORT_SPACING = 4, /* leaves room for a short token beside each arrow */
    SNAP = 10,        /* how far a passage moves to keep its line straight */
};

static void measure_box(const Diagram *d, Figure *box) {
    int inputs = 0, outputs = 0;
    vec_each (link, &d->links)
        inputs += link->to == box;
    vec_each (net, &d->nets)
        outputs += (*net)->from == box;
    box->width =
        MAX((int)text_width(box->label) + BOX_PADDING, MAX(inputs, outputs) * PORT_SPACING + 1);
}

/* Puts each figure as near its pull as order allows: figures that would overlap move as one run. */
static void spread(FigureList *figures) {
    for (size_t end = 1; end <= figures->count && !figure_leads_back(figures->items[end - 1]);
         end++) {
        double sum = 0;
        int length = 0, right = 0;
        size_t first = end;
        do {
            const Figure *figure = figures->items[--first];
            length += figure->width + SPACING;
            sum += figure->pull - (figure->width >> 1) + length;
            right = (int)floor(sum / (double)(end - first) + 0.5);
        } while (first &&
                 figures->items[first - 1]->x + figures->items[first - 1]->width + SPACING >
                     right - length);
        for (int x = right - length; first < end; x += figures->items[first++]->width + SPACING)
            figures->items[first]->x = x;
    }
}

static void align_layers(Diagram *d) {
    vec_each (layer, &d->layers) {
        vec_each (figure, &layer->figures)
            (*figure)->pull = 0;
        spread(&layer->figures);
    }
    int count = d->layers.items ? (int)d->layers.count - 1 : 0;
    for (int sweep = 0; sweep <= SWEEPS; sweep++) {
        for (int i = 0; i < count; i++) {
            int index = sweep % 2 ? count - 1 - i : i;
            vec_each (figure, &d->layers.items[index].figures)
                (*figure)->pull = diagram_pull(d, *figure, index + sweep % 2);
            spread(&d->layers.items[index].figures);
        }
    }
}

/* Whether another net comes down into the gap at this column. Lines keep clear of such columns, so
 * that two never run along each other. */
static bool is_taken(const Diagram *d, int gap, int x, const Net *net) {
    each_hop(hop, d,
             gap) if (hop->net != net && ((hop->from->layer < gap && hop_start(hop) == x) ||
                                          (hop->to->layer < gap && hop_end(hop) == x))) return true;
    return false;
}

/* Each back edge rises in one column, just right of all else in the layers that it passes. */
static void place_back_edge(const Diagram *d, const Net *net) {
    int x = INT_MIN;
    vec_each (layer, &d->layers)
        vec_each (figure, &layer->figures)
            if ((*figure)->net == net && figure > layer->figures.items)
                x = MAX(x, figure[-1]->x + figure[-1]->width + SPACING +
                               ((*figure)->passes_by ? OUTLINE_PADDING : 0));
    vec_each (hop, &d->hops)
        if (hop->to->net == net)
            hop->to->x = x;
}

/* Lines up the passages of a layer with the lines above, and has boxes make way for them. */
static void straighten(const Diagram *d, int index) {
    each_hop(hop, d, index) {
        if (hop->to->net && hop->to->layer == index && abs(hop_start(hop) - hop->to->x) <= SNAP)
            hop->to->x = hop_start(hop);
        else if (hop->to->net && hop->from->net && hop->from->layer == index)
            hop->from->x = hop->to->x;
    }
    const FigureList *figures = &d->layers.items[index].figures;
    for (size_t i = figures->count; i-- > 1;) {
        Figure *box = figures->items[i - 1];
        if (!box->net)
            box->x = MIN(box->x, figures->items[i]->x - SPACING - box->width);
    }
}

static int compare_starts(const void *a, const void *b) {
    return hop_start(*(Hop *const *)a) - hop_start(*(Hop *const *)b);
}

/* Each line arrives as near as it can to the column that it comes from. */
static void place_inputs(const Diagram *d, const Figure *box) {
    Vec(Hop *) inputs = {0};
    each_hop(hop, d, box->layer) if (hop->to == box) vec_push(&inputs, hop);
    vec_sort(&inputs, compare_starts);
    int leftmost = box->x + 1;
    for (size_t i = 0; i < inputs.count; i++) {
        Hop *hop = inputs.items[i];
        int rightmost = box->x + box->width - 3 - (int)(inputs.count - 1 - i) * PORT_SPACING;
        int x = MAX(leftmost, MIN(hop_start(hop), rightmost));
        leftmost = x + PORT_SPACING;
        hop->link->x = x + is_taken(d, box->layer, x, hop->net);
    }
    vec_free(&inputs);
}

static int compare_net_pulls(const void *a, const void *b) {
    const Net *first = *(Net *const *)a, *second = *(Net *const *)b;
    return first->pull == second->pull  ? first->id - second->id
           : first->pull < second->pull ? -1
                                        : 1;
}

static void place_outputs(const Diagram *d, const Figure *box) {
    Vec(Net *) outputs = {0};
    each_hop(hop, d, box->layer + 1) {
        if (hop->from == box && (!outputs.count || vec_last(&outputs) != hop->net)) {
            hop->net->pull = figure_centre(hop->to);
            vec_push(&outputs, hop->net);
        }
    }
    vec_sort(&outputs, compare_net_pulls);
    for (int i = 0, count = (int)outputs.count; i < count; i++)
        outputs.items[i]->x = box->x + box->width * (2 * i + 1) / (2 * count);
    vec_free(&outputs);
}

static void settle_layer(const Diagram *d, const Layer *layer) {
    int leftmost = INT_MIN;
    vec_each (figure, &layer->figures) {
        (*figure)->x = MAX((*figure)->x, leftmost);
        while ((*figure)->net && is_taken(d, (*figure)->layer, (*figure)->x, (*figure)->net))
            (*figure)->x++;
        leftmost = (*figure)->x + (*figure)->width + SPACING;
    }
    vec_each (figure, &layer->figures) {
        if (!(*figure)->net) {
            place_inputs(d, *figure);
            place_outputs(d, *figure);
        }
    }
}

/* The sideways stretch of one net in one gap. */
typedef struct Span {
    Hop *first, *end;
    int left, right, track;
} Span;

/* Of two back edges that turn down again, the outer one is the higher. */
static int start_of(const Span *span) {
    const Hop *hop = span->first;
    return hop->from->layer == hop->gap ? -hop_start(hop) : hop_start(hop);
}

/* Of two lines that go the same way, the one ahead must turn first or they would cross. */
static int compare_spans(const void *a, const void *b) {
    const Span *first = a, *second = b;
    bool goes_left = hop_start(first->first) > first->left;
    if (goes_left != (hop_start(second->first) > second->left))
        return goes_left ? -1 : 1;
    return (start_of(first) - start_of(second)) * (goes_left ? 1 : -1);
}

static bool collides(const Span *span, const Span *earlier) {
    for (; earlier < span; earlier++)
        if (earlier->track == span->track && earlier->left < earlier->right &&
            earlier->left <= span->right + 1 && span->left <= earlier->right + 1)
            return true;
    return false;
}

static void assign_tracks(Diagram *d, int gap) {
    Vec(Span) spans = {0};
    each_hop(hop, d, gap) {
        if (!spans.count || vec_last(&spans).first->net != hop->net)
            vec_push(&spans, (Span){hop, hop, INT_MAX, INT_MIN});
        Span *span = &vec_last(&spans);
        span->end = hop + 1;
        span->left = MIN(span->left, MIN(hop_start(hop), hop_end(hop)));
        span->right = MAX(span->right, MAX(hop_start(hop), hop_end(hop)));
    }
    vec_sort(&spans, compare_spans);
    Layer *layer = &d->layers.items[gap];
    layer->track_count = 0;
    vec_each (span, &spans) {
        while (span->left < span->right && collides(span, spans.items))
            span->track++;
        for (Hop *hop = span->first; hop < span->end; hop++)
            hop->track = span->track;
        if (span->left < span->right)
            layer->track_count = MAX(layer->track_count, span->track + 1);
    }
    vec_free(&spans);
}

/* Without a border, the names of a Switch's outputs need a row of their own. */
static bool needs_port_row(const Diagram *d, int gap) {
    each_hop(hop, d, gap) if (d->box_height == BORDERLESS && !hop->from->net &&
                              net_is_branch(hop->net)) return true;
    return false;
}

static void assign_rows(Diagram *d) {
    d->height = 0;
    d->outlines.count = 0;
    outlines_open(d, d->layers.items->enclosure, 0);
    for (int i = 0; i < (int)d->layers.count; i++) {
        Layer *layer = &d->layers.items[i];
        layer->track_y = d->height + needs_port_row(d, i);
        d->height = layer->track_y + layer->track_count;
        outlines_close(d, i);
        if (i)
            outlines_open(d, layer->enclosure, i);
        if (layer->figures.count)
            d->height++; /* for the arrows */
        layer->y = d->height;
        d->height += layer->figures.count ? d->box_height : 0;
    }
}

int diagram_next_line(const Diagram *d, int layer, int x, int limit) {
    each_hop(hop, d, layer) {
        if (hop->to->layer == layer && hop_end(hop) > x)
            limit = MIN(limit, hop_end(hop));
        if (hop->from->layer == layer && hop_start(hop) > x)
            limit = MIN(limit, hop_start(hop));
    }
    return limit;
}

/* The leftmost column of what belongs in a layer's enclosure, going up or down from that layer. */
static int left_edge(const Diagram *d, int layer, int step) {
    const Enclosure *enclosure = d->layers.items[layer].enclosure;
    int left = INT_MAX;
    for (; layer >= 0 && enclosure_within(d->layers.items[layer].enclosure, enclosure);
         layer += step)
        vec_each (figure, &d->layers.items[layer].figures)
            if (!(*figure)->passes_by)
                left = MIN(left, (*figure)->x);
    return left;
}

/* Leaves room for the outline between an enclosure and the lines that pass it on the left. */
static void move_passers_aside(const Diagram *d, int layer) {
    if (!d->layers.items[layer].enclosure)
        return;
    const FigureList *figures = &d->layers.items[layer].figures;
    int x = MIN(left_edge(d, layer, -1), left_edge(d, layer, 1)) - OUTLINE_PADDING;
    for (size_t i = figures->count; i--;) {
        Figure *figure = figures->items[i];
        if (figure->passes_by && !figure_leads_back(figure))
            x = figure->x = MIN(figure->x, x - SPACING - 1);
    }
}

static void place_back_edges(const Diagram *d) {
    for (size_t i = d->nets.count; i--;)
        if (d->nets.items[i]->stroke == STROKE_BACK)
            place_back_edge(d, d->nets.items[i]);
}

void diagram_place(Diagram *d, int box_height) {
    d->box_height = box_height;
    vec_each (box, &d->boxes)
        measure_box(d, *box);
    align_layers(d);
    place_back_edges(d);
    for (int i = 0; i < (int)d->layers.count; i++) {
        straighten(d, i);
        settle_layer(d, &d->layers.items[i]);
    }
    /* Settling has pushed some passages to the right, which would bend the back edges. */
    place_back_edges(d);
    for (int i = 0; i < (int)d->layers.count; i++) {
        move_passers_aside(d, i);
        settle_layer(d, &d->layers.items[i]);
        assign_tracks(d, i);
    }
    assign_rows(d);
    edge_shapes_place(d);
    outlines_fit(d);
}
