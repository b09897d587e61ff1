/* A small part of a graph as boxes and lines. gather.c chooses the nodes, or overview.c the parts
 * of a model; layers.c stacks them, place.c gives them rows and columns, and paint.c draws them.
 * Knows nothing of the terminal. */
#ifndef TUI_DRAWING_DIAGRAM_H
#define TUI_DRAWING_DIAGRAM_H

#include "tui/drawing/canvas.h"
#include "tui/drawing/folds.h"
#include "tui/drawing/parts.h"
#include "tui/session/session.h"

/* The heights that boxes can have. */
enum { BORDERLESS = 1, BORDERED = 3 };

/* How many nodes are drawn around the cursor. A graph of no more is drawn whole. */
enum { MOST_NEARBY = 40 };

/* What an outline goes around: a loop or cond of executor ops, or else an open part. */
typedef struct Enclosure {
    const Context *construct;
    const Part *part;
    uint32_t first, last; /* its own number in a preorder walk, and the highest within it */
} Enclosure;

/* A node's box, or the place where a long line passes through a layer. */
typedef struct Figure {
    NodeRef node;               /* of a box; the Sink stands for a NextIteration pair */
    Fold fold;                  /* the nodes that a box stands for, of which `node` is the first */
    struct Net *net;            /* of a passage; else NULL */
    Part *part;                 /* of a box in an overview; else NULL */
    size_t index;               /* of such a box, in the list */
    const Enclosure *enclosure; /* around a box, or NULL */
    const Context *branch;      /* of that, if it is a cond; or NULL */
    Str label;                  /* styled */
    bool is_folded, has_hidden_inputs, has_hidden_users;
    bool passes_by; /* a passage whose line is no part of the enclosure of its layer */
    int layer, x, width;
    double pull; /* the mean column of its neighbours */
} Figure;

/* One value, and all the lines that carry it. */
typedef struct Net {
    Figure *from;
    Value *value;
    Stroke stroke;
    int id, x; /* the column at which it leaves its box */
    double pull;
    bool has_more;          /* one of its lines stands for other values too */
    Str shape, short_shape; /* styled, with and without names; empty if they say too little */
} Net;

/* An edge of the graph. */
typedef struct Link {
    Net *net;
    Figure *to;
    NodeRef user; /* the node in that box */
    int x;        /* the column at which it arrives */
    Str shape;    /* one of its net's, or empty if there is no room */
    int shape_x;
} Link;

/* The part of a net that joins two figures across one gap. Gap N lies above layer N. Both ends are
 * on the same side where a back edge turns. */
typedef struct Hop {
    Net *net;
    Figure *from, *to;
    Link *link; /* if `to` is a box */
    int gap, track;
} Hop;

typedef Vec(Figure *) FigureList;

typedef struct Layer {
    FigureList figures;         /* from left to right */
    const Enclosure *enclosure; /* of all its boxes, so that an outline can take in whole layers */
    int y;

    /* The gap above it. */
    Hop *hops; /* those of one net are together */
    int hop_count;
    int track_y, track_count; /* the rows in which lines run sideways */
} Layer;

typedef struct Outline {
    const Enclosure *enclosure;
    int first, last; /* layers */
    int top, bottom, left, right;
    Str title; /* styled */
    int title_y, title_x;
} Outline;

/* All zeroes is an empty diagram. */
typedef struct Diagram {
    FigureList boxes;
    Vec(Net *) nets;
    Vec(Link) links;
    Vec(Hop) hops;
    Vec(Layer) layers; /* the last is empty, and only has the gap below the others */
    Vec(Outline) outlines;
    const Context *construct; /* that it shows, or NULL for a neighbourhood */
    Buf trail;                /* styled: the construct and the folds that were opened in it */
    bool is_for_learning;     /* set before gathering: a larger graph is drawn whole */
    bool omits_constants;     /* in a large graph they would crowd out all else */
    bool has_partial_folds;   /* not all their nodes were found */
    int box_height;
    int left, width, height; /* its top is row 0 */
    Arena arena;
} Diagram;

bool block_is_small(const Block *block);
/* The node whose box would show this row of the tree; no op if there is nothing to draw. */
NodeRef diagram_subject(NodeRef node);
/* Takes a loop or cond that the subject is in, or with NULL the nodes nearest to it. A large
 * construct is folded. With a `depth`, it takes only what is inside that many of the folds around
 * the subject; or the nearest nodes, if those are too many. */
void diagram_gather(Diagram *d, const Flow *flow, NodeRef subject, const Context *construct,
                    int depth);
/* Takes a model, with a box for each part that is not open. */
void diagram_gather_parts(Diagram *d, Parts *parts, const Inference *inference);
void diagram_stack(Diagram *d);
/* Gives the lines their shapes, which the next placing makes room for. */
void diagram_label(Diagram *d, const Inference *inference);
/* May be called again with another height. */
void diagram_place(Diagram *d, int box_height);
/* `selected` may be NULL. */
void diagram_paint(const Diagram *d, Canvas *canvas, const Session *s, const Figure *selected);
void diagram_free(Diagram *d);

/* Steps of gathering. */
Net *diagram_add_net(Diagram *d, Figure *from, Value *value, Stroke stroke);
void diagram_name_boxes(Diagram *d);

/* The box of a subject, or NULL. */
Figure *diagram_find(const Diagram *d, NodeRef subject);
/* The mean column of a figure's neighbours across a gap; its own if it has none. */
double diagram_pull(const Diagram *d, const Figure *figure, int gap);
/* The first column after `x` at which a line arrives in a layer, or else `limit`. */
int diagram_next_line(const Diagram *d, int layer, int x, int limit);

#define each_hop(hop, d, gap)                    \
    for (Hop *hop = (d)->layers.items[gap].hops; \
         hop && hop < (d)->layers.items[gap].hops + (d)->layers.items[gap].hop_count; hop++)

static inline int figure_centre(const Figure *figure) {
    return figure->x + figure->width / 2;
}

static inline int label_column(const Figure *box) {
    return box->x + (box->width - (int)text_width(box->label)) / 2;
}

static inline int hop_start(const Hop *hop) {
    return hop->from->net ? hop->from->x : hop->net->x;
}

static inline int hop_end(const Hop *hop) {
    return hop->link ? hop->link->x : hop->to->x;
}

/* The row at which a hop meets a figure. Two hops meet in the middle of a passage. */
static inline int hop_row(const Diagram *d, const Hop *hop, const Figure *figure) {
    int inset = figure->net ? d->box_height / 2 : figure->layer < hop->gap ? d->box_height - 1 : 0;
    return d->layers.items[figure->layer].y + inset;
}

static inline bool figure_leads_back(const Figure *figure) {
    return figure->net && figure->net->stroke == STROKE_BACK;
}

static inline bool net_is_branch(const Net *net) {
    ExecutorOp which = executor_op(value_op(net->value));
    return net->stroke == STROKE_DATA && !net->from->is_folded &&
           (which == EXEC_SWITCH || which == EXEC_SWITCH_N);
}

/* NULL stands for the whole graph. */
static inline bool enclosure_within(const Enclosure *inner, const Enclosure *outer) {
    return !outer || (inner && outer->first <= inner->first && inner->first <= outer->last);
}

#endif
