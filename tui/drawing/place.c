/* Gives columns to figures and to the ends of lines, and rows to layers, tracks and outlines. */
#include "tui/drawing/diagram.h"
#include "tui/drawing/labels.h"

#include <limits.h>
#include <math.h>

enum {
    SWEEPS = 8,
    SPACING = 2,
    BOX_PADDING = 4,
    PORT_SPACING = 4, /* leaves room for a short token beside each arrow */
    SNAP = 10,        /* how far a passage moves to keep its line straight */
    FRAME_PADDING = 2,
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
                x = MAX(x, figure[-1]->x + figure[-1]->width + SPACING);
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

/* The innermost construct around this one that has boxes of its own in the picture, or NULL. */
static const Context *drawn_around(const Diagram *d, const Context *construct) {
    const Context *best = NULL;
    vec_each (layer, &d->layers)
        if (layer->construct && layer->construct != construct && layer->construct != best &&
            construct_within(construct, layer->construct) &&
            construct_within(layer->construct, best))
            best = layer->construct;
    return best;
}

/* Outer constructs first. */
static void open_outlines(Diagram *d, const Context *construct, int layer) {
    if (!construct || (layer && construct_within(d->layers.items[layer - 1].construct, construct)))
        return;
    open_outlines(d, drawn_around(d, construct), layer);
    vec_push(&d->outlines, (Outline){construct, layer, INT_MAX, d->height++});
}

static void close_outlines(Diagram *d, int layer) {
    for (size_t i = d->outlines.count; i--;) {
        Outline *outline = &d->outlines.items[i];
        if (outline->last == INT_MAX &&
            !construct_within(d->layers.items[layer].construct, outline->construct)) {
            outline->last = layer - 1;
            outline->bottom = d->height++;
        }
    }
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
    open_outlines(d, d->layers.items->construct, 0);
    for (int i = 0; i < (int)d->layers.count; i++) {
        Layer *layer = &d->layers.items[i];
        layer->track_y = d->height + needs_port_row(d, i);
        d->height = layer->track_y + layer->track_count;
        close_outlines(d, i);
        if (i)
            open_outlines(d, layer->construct, i);
        if (layer->figures.count)
            d->height++; /* for the arrows */
        layer->y = d->height;
        d->height += layer->figures.count ? d->box_height : 0;
    }
}

static void take_in(Outline *outline, int left, int right) {
    outline->left = MIN(outline->left, left - FRAME_PADDING);
    outline->right = MAX(outline->right, right + FRAME_PADDING);
}

/* Lines that only pass by may stay outside. */
static bool belongs_in(const Outline *outline, const Figure *figure) {
    return !figure->net || construct_within(figure->net->from->construct, outline->construct);
}

/* Whether a line runs down this column, or right beside it, anywhere along an outline. */
static bool is_crowded(const Diagram *d, const Outline *outline, int x) {
    for (int gap = outline->first; gap <= outline->last + 1; gap++) {
        each_hop(hop, d, gap) {
            if (abs(hop_end(hop) - x) <= 1 || abs(hop_start(hop) - x) <= 1)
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
    vec_each (inner, &d->outlines)
        if (inner->top > outline->top && inner->bottom < outline->bottom)
            take_in(outline, inner->left, inner->right);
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

/* The title goes in the first stretch of the top that no line crosses, if one is long enough. Else
 * the outline grows to the left. */
static void place_title(Diagram *d, Outline *outline) {
    Buf title = {0};
    buf_char(&title, ' ');
    write_construct_title(&title, outline->construct);
    buf_char(&title, ' ');
    outline->title = arena_str(&d->arena, buf_str(&title));
    buf_free(&title);
    int needed = (int)text_width(outline->title) + FRAME_PADDING + 1, x = outline->left;
    for (int next = 0; x < outline->right; x = next) {
        next = diagram_next_line(d, outline->first, x, outline->right);
        if (next - x >= needed)
            break;
    }
    if (x >= outline->right)
        x = outline->left =
            diagram_next_line(d, outline->first, outline->left, outline->right) - needed;
    outline->title_x = x + FRAME_PADDING;
    keep_clear_of_lines(d, outline);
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
        settle_layer(d, &d->layers.items[i]);
        assign_tracks(d, i);
    }
    assign_rows(d);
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
