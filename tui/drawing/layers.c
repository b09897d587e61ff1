/* Stacks the boxes in layers, cuts long edges into hops, and orders each layer to avoid crossings,
 * in the manner of Sugiyama. */
#include "tui/drawing/diagram.h"

#include <limits.h>

enum { UNPLACED = -1, SWEEPS = 12 };

static bool is_pending(const Link *link) {
    return link->net->stroke != STROKE_BACK && link->net->from->layer == UNPLACED;
}

static bool enclosure_is_waiting(const Diagram *d, const Enclosure *enclosure) {
    vec_each (link, &d->links)
        if (is_pending(link) && enclosure_within(link->to->enclosure, enclosure) &&
            !enclosure_within(link->net->from->enclosure, enclosure))
            return true;
    return false;
}

/* Which box to place next, from the worst choice to the best. */
typedef enum Merit {
    WAITS, /* for an input, and so is taken only in a cycle */
    ENCLOSURE_WAITS,
    ELSEWHERE,
    FURTHER_OUT,
    LEAVES_LOOP,
    FURTHER_IN,
    SAME_ENCLOSURE,
} Merit;

/* Prefers what keeps the current enclosure in one piece, with a loop's Exits at its foot. */
static Merit merit_of(const Diagram *d, const Figure *box, const Enclosure *enclosure) {
    if (box->pull > 0)
        return WAITS;
    if (box->enclosure == enclosure)
        return !box->is_folded && executor_op(box->node.op) == EXEC_EXIT ? LEAVES_LOOP
                                                                         : SAME_ENCLOSURE;
    if (enclosure_is_waiting(d, box->enclosure))
        return ENCLOSURE_WAITS;
    return enclosure_within(box->enclosure, enclosure)   ? FURTHER_IN
           : enclosure_within(enclosure, box->enclosure) ? FURTHER_OUT
                                                         : ELSEWHERE;
}

static Figure *next_box(const Diagram *d, const Enclosure *enclosure) {
    vec_each (box, &d->boxes)
        (*box)->pull = 0;
    vec_each (link, &d->links)
        link->to->pull += is_pending(link);
    Figure *best = NULL;
    int best_merit = -1;
    vec_each (item, &d->boxes) {
        Figure *box = *item;
        if (box->layer != UNPLACED)
            continue;
        int merit = (int)merit_of(d, box, enclosure);
        if (merit == SAME_ENCLOSURE)
            return box;
        if (merit > best_merit) {
            best = box;
            best_merit = merit;
        }
    }
    return best;
}

/* Puts each box just below its inputs. Another enclosure begins below all that came before. */
static void assign_layers(Diagram *d, FigureList *order) {
    vec_each (box, &d->boxes)
        (*box)->layer = UNPLACED;
    const Enclosure *enclosure = NULL;
    int first = 0;
    for (Figure *box = NULL; (box = next_box(d, enclosure));) {
        first = box->enclosure == enclosure ? first : (int)d->layers.count;
        enclosure = box->enclosure;
        int layer = first;
        vec_each (link, &d->links)
            if (link->to == box && link->net->stroke != STROKE_BACK)
                layer = MAX(layer, link->net->from->layer + 1);
        box->layer = layer;
        if (layer == (int)d->layers.count)
            vec_push(&d->layers, (Layer){.enclosure = enclosure});
        vec_push(order, box);
    }
}

/* Moves a box down to its users, unless that stretches more lines than it shortens. */
static void sink(Diagram *d, Figure *box) {
    int lowest = INT_MAX, balance = 0;
    vec_each (link, &d->links) {
        balance += (link->net->from == box) - (link->to == box);
        if (link->net->from == box)
            lowest = MIN(lowest, link->to->layer - 1);
    }
    /* A loop reads best with its Enters, Merges and Switches each in one row. */
    ExecutorOp which = executor_op(box->node.op);
    bool is_variable = box->part && box->part->kind == PART_VARIABLE;
    if (lowest == INT_MAX || is_variable || balance < 0 || which == EXEC_ENTER ||
        which == EXEC_MERGE || which == EXEC_SWITCH)
        return;
    while (box->layer < lowest && d->layers.items[box->layer + 1].enclosure == box->enclosure)
        box->layer++;
}

static bool passes_by(const Diagram *d, const Net *net, int layer) {
    const Enclosure *enclosure = d->layers.items[layer].enclosure;
    if (enclosure_within(net->from->enclosure, enclosure))
        return false;
    vec_each (link, &d->links)
        if (link->net == net && link->to->layer > layer &&
            enclosure_within(link->to->enclosure, enclosure))
            return false;
    return true;
}

/* Edges of one net share their passages. Those going up are apart from those going down. */
static Figure *passage(Diagram *d, Net *net, Figure *from, int layer, int gap) {
    vec_each (hop, &d->hops)
        if (hop->net == net && hop->from == from && hop->to->net && hop->to->layer == layer)
            return hop->to;
    Figure *figure = arena_new(&d->arena, Figure);
    *figure =
        (Figure){.net = net, .passes_by = passes_by(d, net, layer), .layer = layer, .width = 1};
    vec_push(&d->layers.items[layer].figures, figure);
    vec_push(&d->hops, (Hop){net, from, figure, .gap = gap});
    return figure;
}

static void add_hops(Diagram *d, Link *link) {
    Figure *at = link->net->from;
    int start = at->layer, end = link->to->layer;
    for (int layer = start + 1; layer < end; layer++)
        at = passage(d, link->net, at, layer, layer);
    for (int layer = start; layer >= end; layer--)
        at = passage(d, link->net, at, layer, layer + 1);
    vec_push(&d->hops, (Hop){link->net, at, link->to, link, end});
}

static int compare_pulls(const void *a, const void *b) {
    const Figure *first = *(Figure *const *)a, *second = *(Figure *const *)b;
    return first->pull == second->pull ? first->x - second->x : first->pull < second->pull ? -1 : 1;
}

static void number_figures(Layer *layer) {
    for (size_t i = 0; i < layer->figures.count; i++)
        layer->figures.items[i]->x = 2 * (int)i - (int)layer->figures.count;
}

static int compare_gaps(const void *a, const void *b) {
    const Hop *first = a, *second = b;
    return first->gap != second->gap ? first->gap - second->gap : first->net->id - second->net->id;
}

double diagram_pull(const Diagram *d, const Figure *figure, int gap) {
    int sum = 0, count = 0;
    each_hop(hop, d, gap) {
        const Figure *other = hop->from == figure ? hop->to : hop->to == figure ? hop->from : NULL;
        if (other && other->layer != figure->layer) {
            sum += figure_centre(other);
            count++;
        }
    }
    return count ? (double)sum / count : figure_centre(figure);
}

/* The branch of a layer's cond in which a figure lies, or NULL. */
static const Context *side_of(const Layer *layer, const Figure *figure) {
    const Figure *box = figure->net ? figure->net->from : figure;
    const Context *cond = layer->enclosure ? layer->enclosure->construct : NULL;
    if (box->enclosure != layer->enclosure)
        return NULL;
    bool leaves_switch = figure->net && cond && cond->kind == CONTEXT_COND &&
                         net_is_branch(figure->net) && figure->net->value->index < cond->index;
    return leaves_switch ? &cond->branches[figure->net->value->index] : box->branch;
}

/* True comes before false, as in an `if`; the cases of a SwitchN come in their order. */
static bool comes_before(const Context *a, const Context *b) {
    return executor_op(a->opener) == EXEC_SWITCH ? a->index > b->index : a->index < b->index;
}

/* Keeps the branches of a cond apart. Figures of no branch stay where they are. */
static void separate_sides(Layer *layer) {
    Figure **figures = layer->figures.items;
    for (size_t i = 1; i < layer->figures.count; i++) {
        const Context *side = side_of(layer, figures[i]);
        for (size_t at = i, j = i; side && j--;) {
            const Context *other = side_of(layer, figures[j]);
            if (other && comes_before(side, other)) {
                Figure *moved = figures[at];
                figures[at] = figures[j];
                figures[j] = moved;
                at = j;
            }
        }
    }
}

/* A back edge keeps to the right, where it crosses the least. Any other line that passes by keeps
 * to the left, so that it can stay outside the outline. */
static double wanted_position(const Diagram *d, const Figure *figure, int gap) {
    enum { FAR = 1000000 };
    if (figure_leads_back(figure))
        return FAR - figure->net->id + (figure->passes_by ? FAR : 0);
    return diagram_pull(d, figure, gap) - (figure->passes_by ? FAR : 0);
}

static void order_layer(Diagram *d, int index, int gap) {
    Layer *layer = &d->layers.items[index];
    vec_each (figure, &layer->figures)
        (*figure)->pull = wanted_position(d, *figure, gap);
    vec_sort(&layer->figures, compare_pulls);
    separate_sides(layer);
    number_figures(layer);
}

void diagram_stack(Diagram *d) {
    FigureList order = {0};
    assign_layers(d, &order);
    while (order.count)
        sink(d, vec_pop(&order));
    vec_free(&order);
    int count = (int)d->layers.count;
    vec_push(&d->layers, (Layer){0});
    vec_each (box, &d->boxes)
        vec_push(&d->layers.items[(*box)->layer].figures, *box);
    vec_each (link, &d->links)
        add_hops(d, link);
    vec_sort(&d->hops, compare_gaps);
    vec_each (hop, &d->hops) {
        Layer *layer = &d->layers.items[hop->gap];
        layer->hops = layer->hops ? layer->hops : hop;
        layer->hop_count++;
    }
    vec_each (layer, &d->layers)
        number_figures(layer);
    for (int sweep = 0; sweep <= SWEEPS; sweep++)
        for (int i = 0; i < count; i++)
            order_layer(d, sweep % 2 ? count - 1 - i : i, sweep % 2 ? count - i : i);
}
