/* A model's layers, or the graph around the cursor, as boxes and lines. */
#include "tui/commands/handlers.h"
#include "tui/drawing/diagram.h"
#include "tui/drawing/opening.h"
#include "tui/screen/graph_caption.h"
#include "tui/screen/views.h"

#include <limits.h>

enum { MARGIN_ROWS = 4, MARGIN_COLUMNS = 6 };

typedef struct GraphView {
    Diagram diagram;
    Parts parts; /* no model, unless that is what is drawn */
    Part *focus; /* the selected box has it */
    const Module *module;
    uint64_t version;
    bool shows_construct;
    int depth;         /* how many folds have been entered */
    NodeRef anchor;    /* a node in the last of them */
    int chosen_height; /* of a box; 0 leaves it to the size of the window */
    int placed_for;    /* the window's height */
    bool has_inferred_shapes;
    Figure *selected; /* NULL if there is nothing to draw */
    NodeRef cursor;   /* the session's, when `selected` was set */
    NodeRefs wanted;  /* in sight, at the next drawing */
    Box box;
    int y, x; /* the diagram's cell at the top left of the box */
} GraphView;

void graph_view_free(Screen *screen) {
    if (screen->graph) {
        diagram_free(&screen->graph->diagram);
        parts_free(&screen->graph->parts);
        vec_free(&screen->graph->wanted);
    }
    free(screen->graph);
    screen->graph = NULL;
}

void graph_view_open(Screen *screen, bool wants_construct) {
    int chosen_height = screen->graph ? screen->graph->chosen_height : 0;
    graph_view_free(screen);
    screen->graph = mem_zeroed(1, sizeof *screen->graph);
    *screen->graph =
        (GraphView){.shows_construct = wants_construct, .chosen_height = chosen_height};
    screen_show(screen, &graph_view);
}

void graph_view_bring_into_sight(Screen *screen, const NodeRefs *nodes) {
    GraphView *view = screen->graph;
    view->wanted.count = 0;
    for (size_t i = 0; screen->view == &graph_view && i < nodes->count; i++)
        vec_push(&view->wanted, diagram_subject(nodes->items[i]));
}

bool graph_view_shows_construct(const Screen *screen) {
    return screen->view == &graph_view && screen->graph->shows_construct && !screen->graph->depth;
}

static void gather_parts(GraphView *view, Session *s, Part *focus) {
    diagram_free(&view->diagram);
    view->module = session_module(s);
    view->version = view->module->journal.version;
    view->cursor = s->cursor;
    view->placed_for = 0;
    view->has_inferred_shapes = inference_is_current(&s->inference, view->module);
    diagram_gather_parts(&view->diagram, &view->parts, &s->inference);
    diagram_stack(&view->diagram);
    view->focus = focus;
    view->selected = part_box(focus);
}

static void gather(GraphView *view, Session *s, NodeRef subject, const Context *construct,
                   int depth) {
    diagram_free(&view->diagram);
    view->module = session_module(s);
    view->version = view->module->journal.version;
    view->selected = NULL;
    view->placed_for = 0;
    if (!subject.op)
        return;
    view->diagram.is_for_learning = session_is_for_learning(s);
    diagram_gather(&view->diagram, session_flow(s), subject, construct, depth);
    view->shows_construct = view->diagram.construct != NULL;
    view->anchor = subject;
    view->depth = view->shows_construct ? depth : 0;
    diagram_stack(&view->diagram);
    view->selected = diagram_find(&view->diagram, subject);
}

static void gather_anew(GraphView *view, Session *s, NodeRef subject) {
    bool wants_construct = view->shows_construct && subject.op;
    gather(view, s, subject, wants_construct ? construct_around(session_flow(s), subject) : NULL,
           0);
}

/* A neighbourhood is drawn anew when the cursor reaches its rim. */
static void select_subject(GraphView *view, Session *s, NodeRef subject) {
    Figure *box = view->selected = diagram_find(&view->diagram, subject);
    if (!box || (!view->shows_construct && (box->has_hidden_inputs || box->has_hidden_users)))
        gather_anew(view, s, subject);
    view->cursor = s->cursor;
}

static void select_box(Screen *screen, const Figure *box) {
    if (!box || box == screen->graph->selected)
        return;
    screen_set_cursor(screen, tree_find(&screen->tree, box->node));
    if (box->part) {
        screen->graph->focus = box->part;
        screen->graph->selected = box->part->box;
        screen->graph->cursor = screen->session->cursor;
    } else {
        select_subject(screen->graph, screen->session, box->node);
    }
}

/* Opens the way to a cursor that has jumped. Returns false if it has left the model. */
static bool follow_in_parts(GraphView *view, Session *s) {
    if (view->module != session_module(s) || session_run(s))
        return false;
    bool is_edited = view->version != view->module->journal.version;
    bool has_moved = view->cursor.op != s->cursor.op || view->cursor.value != s->cursor.value;
    if (is_edited && !parts_refresh(&view->parts, s))
        return false;
    Part *focus = view->focus;
    if (is_edited || has_moved)
        focus = parts_lookup(&view->parts, diagram_subject(s->cursor));
    if (!focus && !is_edited)
        return false;
    if (!is_edited && has_moved)
        part_open(&view->parts, part_shown_for(focus)->parent);
    if (is_edited || has_moved ||
        view->has_inferred_shapes != inference_is_current(&s->inference, view->module))
        gather_parts(view, s, focus ? focus : view->parts.root);
    return true;
}

static void follow_session(GraphView *view, Session *s) {
    if (view->focus && follow_in_parts(view, s))
        return;
    bool has_left_model = view->focus != NULL;
    if (has_left_model) {
        parts_free(&view->parts);
        view->focus = NULL;
    }
    const Module *module = session_module(s);
    if (has_left_model || view->module != module || view->version != module->journal.version) {
        gather_anew(view, s, diagram_subject(s->cursor));
        view->cursor = s->cursor;
    } else if (view->cursor.op != s->cursor.op || view->cursor.value != s->cursor.value) {
        select_subject(view, s, diagram_subject(s->cursor));
    }
}

Diagram *graph_view_diagram(Screen *screen) {
    bool is_covered = screen->view == &results_view && screen->covered.view == &graph_view;
    if (screen->view != &graph_view && !is_covered)
        return NULL;
    follow_session(screen->graph, screen->session);
    return screen->graph->selected ? &screen->graph->diagram : NULL;
}

static int label_row(const Diagram *d, const Figure *box) {
    return d->layers.items[box->layer].y + d->box_height / 2;
}

/* Boxes lose their borders if the picture would not fit with them. */
static void place(GraphView *view, const Inference *inference) {
    Diagram *d = &view->diagram;
    bool is_inferred = inference_is_current(inference, view->module);
    if (view->placed_for == terminal_size().height && view->has_inferred_shapes == is_inferred)
        return;
    view->has_inferred_shapes = is_inferred;
    diagram_label(d, inference);
    view->placed_for = terminal_size().height;
    diagram_place(d, view->chosen_height ? view->chosen_height : BORDERED);
    if (!view->chosen_height && d->height > view->box.height)
        diagram_place(d, BORDERLESS);
    view->y = label_row(d, view->selected) - view->box.height / 2;
    view->x = figure_centre(view->selected) - view->box.width / 2;
}

/* Where a window should begin on one axis, to show [from, to) of a picture at [start, end). */
static int scroll(int at, int window, int from, int to, int start, int end) {
    if (end - start <= window)
        return start - (window - (end - start)) / 2;
    at = to - from > window ? (from + to - window) / 2 : MIN(MAX(at, to - window), from);
    return MIN(MAX(at, start), end - window);
}

static bool hides_wanted(const GraphView *view) {
    vec_each (node, &view->wanted) {
        const Figure *box = diagram_find(&view->diagram, *node);
        if (!box || box->is_folded)
            return true;
    }
    return false;
}

static void scroll_to_wanted(GraphView *view) {
    int top = INT_MAX, bottom = INT_MIN, left = INT_MAX, right = INT_MIN;
    vec_each (node, &view->wanted) {
        const Figure *box = diagram_find(&view->diagram, *node);
        if (!box)
            continue;
        top = MIN(top, label_row(&view->diagram, box));
        bottom = MAX(bottom, label_row(&view->diagram, box));
        left = MIN(left, box->x);
        right = MAX(right, box->x + box->width);
    }
    if (top <= bottom) {
        view->y = (top + bottom - view->box.height + 1) / 2;
        view->x = (left + right - view->box.width) / 2;
    }
    view->wanted.count = 0;
}

static void draw_picture(GraphView *view, const Session *s) {
    const Diagram *d = &view->diagram;
    const Figure *selected = view->selected;
    Box box = view->box;
    int row = label_row(d, selected);
    int margin = MIN(MARGIN_ROWS, box.height / 6);
    view->y = scroll(view->y, box.height, row - margin, row + margin + 1, 0, d->height);
    view->x = scroll(view->x, box.width, selected->x - MARGIN_COLUMNS,
                     selected->x + selected->width + MARGIN_COLUMNS, d->left, d->left + d->width);
    Canvas canvas = canvas_create(view->y, view->x, box.height, box.width);
    diagram_paint(d, &canvas, s, selected);
    canvas_mark_cuts(&canvas);
    Buf line = {0};
    for (int y = 0; y < box.height; y++, line.len = 0) {
        canvas_write_row(&canvas, y, &line);
        draw_line(box.y + y, box.x, box.width, buf_str(&line), NO_HIGHLIGHT);
    }
    int left = MAX(selected->x + 1 - view->x, 0);
    buf_spaces(&line, (size_t)(label_column(selected) - selected->x - 1));
    buf_add(&line, selected->label);
    draw_line(box.y + row - view->y, box.x + left, MIN(selected->width - 2, box.width - left),
              buf_str(&line), SELECTED);
    buf_free(&line);
    canvas_free(&canvas);
}

static void draw_caption(const GraphView *view, const Session *s, int y) {
    Caption caption = {&view->diagram, view->selected, .width = view->box.width};
    vec_each (box, &view->diagram.boxes) {
        int row = label_row(&view->diagram, *box) - view->y;
        caption.above += row < 0;
        caption.below += row >= view->box.height;
    }
    Buf line = {0};
    write_caption(&line, &caption, s);
    draw_line(y, 1, view->box.width - 2, buf_str(&line), NO_HIGHLIGHT);
    buf_free(&line);
}

/* Says which fold is open at the top of the box, and takes that row off it. */
static void draw_trail(const Diagram *d, Box *box) {
    Buf line = {0};
    buf_add(&line, buf_str(&d->trail));
    buf_char(&line, MARKUP_RIGHT);
    styled(&line, STYLE_STRONG, STR("W"));
    styled(&line, STYLE_FAINT, STR(" come out"));
    draw_line(box->y, 1, box->width - 2, buf_str(&line), NO_HIGHLIGHT);
    buf_free(&line);
    box->y++;
    box->height--;
}

static void draw(Screen *screen, Box box) {
    GraphView *view = screen->graph;
    follow_session(view, screen->session);
    if (view->shows_construct && hides_wanted(view))
        gather(view, screen->session, diagram_subject(screen->session->cursor), NULL, 0);
    if (!view->selected) {
        draw_line(box.y, 1, box.width - 1, STR("There is nothing to draw here."), NO_HIGHLIGHT);
        return;
    }
    if (view->depth)
        draw_trail(&view->diagram, &box);
    view->box = (Box){box.y, box.x, MAX(box.height - 1, 1), box.width};
    place(view, &screen->session->inference);
    scroll_to_wanted(view);
    draw_picture(view, screen->session);
    draw_caption(view, screen->session, box.y + box.height - 1);
}

/* How far apart two boxes look. A layer counts for more than any distance within one. */
static int distance_between(const Figure *a, const Figure *b) {
    enum { LAYER = 10000 };
    return abs(a->layer - b->layer) * LAYER + abs(figure_centre(a) - figure_centre(b));
}

static Figure *along_edge(const GraphView *view, bool downwards) {
    const Figure *from = view->selected;
    Figure *best = NULL;
    vec_each (link, &view->diagram.links) {
        Figure *near = downwards ? link->net->from : link->to,
               *far = downwards ? link->to : link->net->from;
        if (near == from && (!best || distance_between(from, far) < distance_between(from, best)))
            best = far;
    }
    return best;
}

static Figure *nearest_in_layer(const GraphView *view, long layer) {
    Figure wanted = *view->selected, *best = NULL;
    wanted.layer = (int)MAX(MIN(layer, (long)view->diagram.layers.count), 0);
    vec_each (box, &view->diagram.boxes)
        if (!best || distance_between(&wanted, *box) < distance_between(&wanted, best))
            best = *box;
    return best;
}

/* One step follows an edge; more go by layers. */
static void move(Screen *screen, long distance) {
    const GraphView *view = screen->graph;
    if (!view->selected)
        return;
    long layers = MIN(labs(distance), INT_MAX) / (view->diagram.box_height + 2) + 1;
    select_box(screen, labs(distance) == 1
                           ? along_edge(view, distance > 0)
                           : nearest_in_layer(view, view->selected->layer +
                                                        (distance < 0 ? -layers : layers)));
}

static void move_sideways(Screen *screen, int direction) {
    const Figure *from = screen->graph->selected, *best = NULL;
    vec_each (box, &screen->graph->diagram.boxes)
        if ((figure_centre(*box) - figure_centre(from)) * direction > 0 &&
            (!best || distance_between(from, *box) < distance_between(from, best)))
            best = *box;
    select_box(screen, best);
}

/* The cursor follows into a box that has opened, unless it is in there already. */
static void select_opened(Screen *screen) {
    GraphView *view = screen->graph;
    const Figure *box = view->selected;
    if (part_shown_for(view->focus)->is_open) {
        view->selected = NULL;
        select_box(screen, box);
    }
}

void graph_view_open_parts(Screen *screen, Parts *parts, Part *focus) {
    graph_view_open(screen, false);
    screen->graph->parts = *parts;
    screen->graph->chosen_height = 0;
    gather_parts(screen->graph, screen->session, focus);
    select_opened(screen);
}

static void close_part(GraphView *view, Session *s) {
    Part *group = view->selected->part->parent;
    group->is_open = group == view->parts.root;
    gather_parts(view, s, view->focus);
}

static void choose(Screen *screen) {
    GraphView *view = screen->graph;
    Session *s = screen->session;
    if (view->focus && view->selected->is_folded) {
        part_open(&view->parts, view->selected->part);
        gather_parts(view, s, view->focus);
        select_opened(screen);
    } else if (view->selected && view->selected->is_folded)
        gather(view, s, diagram_subject(s->cursor), view->diagram.construct, view->depth + 1);
    else
        screen_close_view(screen);
}

static void leave_fold(Screen *screen) {
    GraphView *view = screen->graph;
    screen_set_cursor(screen, tree_find(&screen->tree, view->anchor));
    view->cursor = screen->session->cursor;
    gather(view, screen->session, view->anchor, view->diagram.construct, view->depth - 1);
}

static bool take_command(Screen *screen, const Command *command) {
    GraphView *view = screen->graph;
    if (!view->selected)
        return false;
    if (command->run == cmd_collapse || command->run == cmd_expand) {
        move_sideways(screen, command->run == cmd_expand ? 1 : -1);
    } else if (command->run == cmd_edge) {
        move(screen, command->direction);
    } else if (view->focus && command->run == cmd_collapse_all) {
        close_part(view, screen->session);
    } else if (view->focus && command->run == cmd_expand_all) {
        if (view->selected->is_folded)
            choose(screen);
    } else if (command->run == cmd_collapse_all || command->run == cmd_expand_all) {
        view->chosen_height = command->run == cmd_expand_all ? BORDERED : BORDERLESS;
        view->placed_for = 0;
    } else if (command->run == cmd_draw_loop && view->depth) {
        leave_fold(screen);
    } else {
        return false;
    }
    return true;
}

static void click(Screen *screen, int y, int x) {
    const GraphView *view = screen->graph;
    const Figure *hit = NULL;
    y += view->y - view->box.y;
    x += view->x - view->box.x;
    vec_each (box, &view->diagram.boxes)
        if (abs(y - label_row(&view->diagram, *box)) <= view->diagram.box_height / 2 &&
            x >= (*box)->x && x < (*box)->x + (*box)->width)
            hit = *box;
    select_box(screen, hit);
}

const View graph_view = {
    .title = "graph",
    .hints = "j/k along an edge  h/l sideways  ⏎ open  W loop or cond  . fire  ? help",
    .draw = draw,
    .move = move,
    .choose = choose,
    .take_command = take_command,
    .click = click,
};
