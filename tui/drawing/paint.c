/* Paints a placed diagram, with the problems, the marks and the tokens of the moment. */
#include "dialects/builtin/func.h"
#include "dialects/runtime/explain.h"
#include "tui/drawing/labels.h"
#include "tui/drawing/outlines.h"
#include "tui/session/targets.h"

enum { TOKEN_WIDTH = 14, MOST_SEARCHED = 2000, BORDER_OWNER = -1 };

typedef struct Painter {
    const Diagram *d;
    Canvas *canvas;
    const Session *session;
    const Run *run;
    const Figure *selected;
    Buf text;
} Painter;

/* Paints the painter's text, and empties it. */
static void put_text(Painter *p, int y, int x) {
    canvas_text(p->canvas, y, x, buf_str(&p->text));
    p->text.len = 0;
}

static void put_sign(Painter *p, int y, int x, Style style, const char *sign) {
    styled(&p->text, style, str_of(sign));
    put_text(p, y, x);
}

static int top_of(const Diagram *d, const Figure *figure) {
    return d->layers.items[figure->layer].y;
}

static Brush brush_of(const Net *net) {
    static const Style styles[] = {[STROKE_DATA] = STYLE_PLAIN,
                                   [STROKE_CONTROL] = STYLE_CONTROL,
                                   [STROKE_BACK] = STYLE_WARNING};
    return (Brush){net->stroke, styles[net->stroke], net->id};
}

static void paint_hop(Painter *p, const Hop *hop) {
    Brush brush = brush_of(hop->net);
    int y = p->d->layers.items[hop->gap].track_y + hop->track;
    canvas_down(p->canvas, brush, hop_start(hop), hop_row(p->d, hop, hop->from), y);
    canvas_down(p->canvas, brush, hop_end(hop), y, hop_row(p->d, hop, hop->to));
    if (hop_start(hop) != hop_end(hop))
        canvas_across(p->canvas, brush, y, hop_start(hop), hop_end(hop));
}

static void paint_outline(Painter *p, const Outline *outline) {
    const Enclosure *enclosure = outline->enclosure;
    Style style =
        enclosure->part ? part_style(enclosure->part) : construct_style(enclosure->construct);
    Brush brush = {STROKE_FRAME, style, BORDER_OWNER};
    canvas_rectangle(p->canvas, brush, outline->top, outline->left, outline->bottom,
                     outline->right);
    canvas_text(p->canvas, outline->title_y, outline_title_column(p->d, outline, p->canvas->x),
                outline->title);
}

static bool box_has(const Figure *box, const Op *op) {
    if (!op || (!box->is_folded && !box->part))
        return op_contains(box->node.op, op);
    return !is_function(op) && fold_has(&box->fold, enclosing_node(op) ? enclosing_node(op) : op);
}

static bool has_error(const Session *s, const Figure *box) {
    const Diagnostics *problems = &s->problems;
    size_t count = session_problems_are_current(s) ? MIN(problems->list.count, MOST_SEARCHED) : 0;
    for (size_t i = 0; i < count && (box->part || !node_is_argument(box->node)); i++)
        if (problems->list.items[i]->severity == SEVERITY_ERROR &&
            box_has(box, problems->list.items[i]->op))
            return true;
    return false;
}

typedef struct Look {
    const char *sign; /* or NULL */
    Style style;
} Look;

/* A fold is ready if any of its nodes is, and dead only if none of them fired live. */
static NodeState state_of(const Run *run, const Figure *box) {
    static const int weights[] = {
        [NOT_NEEDED] = 0, [WAITING] = 1, [DEAD] = 2, [FIRED] = 3, [READY] = 4};
    NodeState state = NOT_NEEDED;
    for (size_t i = 0; run && i < box->fold.count; i++) {
        NodeState own = shown_state(run, run_node(run, box->fold.nodes[i]));
        state = weights[own] > weights[state] ? own : state;
    }
    return state;
}

static bool has_mark(const Session *s, const Figure *box) {
    for (size_t i = 0; i < box->fold.count; i++)
        if (!node_is_argument(box->fold.nodes[i]) && session_is_marked(s, box->fold.nodes[i].op))
            return true;
    return false;
}

static Look flag_of(const Session *s, const Figure *box) {
    if (has_error(s, box))
        return (Look){"✗", STYLE_ERROR};
    return (Look){has_mark(s, box) ? "*" : NULL, STYLE_STRONG};
}

static Look look_of(const Painter *p, const Figure *box) {
    static const Look by_state[] = {
        [NOT_NEEDED] = {NULL, STYLE_FAINT}, [WAITING] = {NULL, STYLE_FAINT},
        [READY] = {"►", STYLE_WARNING},     [FIRED] = {"✓", STYLE_ADDED},
        [DEAD] = {"†", STYLE_CONTROL},
    };
    return by_state[state_of(p->run, box)];
}

static void paint_box(Painter *p, const Figure *box) {
    int top = top_of(p->d, box), half = p->d->box_height / 2, right = box->x + box->width - 1;
    if (top + p->d->box_height < p->canvas->y || top > p->canvas->y + p->canvas->height)
        return;
    Look look = look_of(p, box), flag = flag_of(p->session, box);
    bool has_both = look.sign && flag.sign;
    look = flag.sign && !has_both ? flag : look;
    look.style = box == p->selected && !look.sign ? STYLE_STRONG : look.style;
    if (half)
        canvas_rectangle(p->canvas, (Brush){STROKE_DATA, look.style, BORDER_OWNER}, top, box->x,
                         top + 2 * half, right);
    styled(&p->text, look.style, str_of(half ? "│" : "["));
    buf_spaces(&p->text, (size_t)box->width - 2);
    buf_puts(&p->text, half ? "│" : "]");
    put_text(p, top + half, box->x);
    canvas_text(p->canvas, top + half, label_column(box), box->label);
    /* Signs go on a border, but beside a bracket. */
    int beside = !half;
    if (look.sign)
        put_sign(p, top + half, box->x - beside, look.style, look.sign);
    if (has_both)
        put_sign(p, top + half, right, flag.style, flag.sign);
    if (box->has_hidden_inputs)
        put_sign(p, top - 1, box->x, STYLE_FAINT, "⋮");
    if (box->has_hidden_users)
        put_sign(p, top + 2 * half, right + beside, STYLE_FAINT, "⋮");
    if (half)
        vec_each (link, &p->d->links)
            if (link->to == box)
                put_sign(p, top, link->x, look.style, "┴");
}

static void paint_port(Painter *p, const Net *net) {
    int y = top_of(p->d, net->from) + MAX(p->d->box_height - 1, 1);
    if (net_is_branch(net) && executor_op(net->from->node.op) == EXEC_SWITCH)
        styled(&p->text, STYLE_STRUCTURE, str_of(net->value->index ? "T" : "F"));
    else if (net_is_branch(net))
        styledf(&p->text, STYLE_STRUCTURE, "%u", net->value->index);
    else if (p->d->box_height > 1)
        styled(&p->text, brush_of(net).style, str_of(net->stroke == STROKE_BACK ? "╥" : "┬"));
    put_text(p, y, net->x);
}

/* The node's next firing: one that is ready, or else the oldest that waits. */
static const Task *next_task(const Run *run, const Node *node) {
    bool is_ready = run_state(run, node) == READY;
    for (size_t i = 0; is_ready && i < MIN(run_ready_count(run), MOST_SEARCHED); i++)
        if (run_ready_task(run, i)->node == node)
            return run_ready_task(run, i);
    return run_waiting_task(run, node);
}

/* A task only counts its control tokens, so it takes the sender's last firing to tell. */
static const Tensor *control_token(const Run *run, const Task *task, const Node *from) {
    Tag tag = task_tag(task), sent = from->last.tag;
    bool has_come = !task->missing || (from->last.moment && sent.entry == tag.entry &&
                                       sent.iteration >= tag.iteration);
    return !has_come ? NULL : from->last.is_dead ? run->dead : run->control;
}

/* What has come along an edge and has not been used yet, or NULL. */
static const Tensor *token_on(const Run *run, const Link *link) {
    if (op_has(link->to->node.op, TRAIT_TERMINATOR)) {
        const Node *from = run_node(run, link->net->from->node);
        if (!from)
            return NULL;
        NodeState state = run_state(run, from);
        uint32_t index = from->op ? link->net->value->index : 0;
        return state == DEAD                                  ? run->dead
               : state == FIRED && index < from->output_count ? from->outputs[index]
                                                              : NULL;
    }
    const Node *node = run_node(run, link->user);
    const Task *task = node ? next_task(run, node) : NULL;
    for (uint32_t i = 0; task && i < node->input_count; i++)
        if (node->inputs[i].value == link->net->value)
            return i < node->data_count ? task->inputs[i]
                                        : control_token(run, task, node->inputs[i].from);
    return NULL;
}

static void paint_arrival(Painter *p, const Link *link) {
    int y = top_of(p->d, link->to) - 1;
    const Tensor *token = p->run ? token_on(p->run, link) : NULL;
    if (link->shape.len && !p->run)
        canvas_text(p->canvas, y, link->shape_x, link->shape);
    if (!token) {
        put_sign(p, y, link->x, brush_of(link->net).style,
                 link->net->stroke == STROKE_CONTROL ? "▽" : "▼");
        return;
    }
    bool is_dead = token->kind == TENSOR_DEAD;
    put_sign(p, y, link->x, is_dead ? STYLE_CONTROL : STYLE_ADDED, is_dead ? "†" : "●");
    int room =
        diagram_next_line(p->d, link->to->layer, link->x, link->x + TOKEN_WIDTH) - link->x - 1;
    if (is_dead || link->net->stroke == STROKE_CONTROL || room < 1)
        return;
    Buf value = {0}, shown = {0};
    token_print(&value, token);
    if (token->dtype == DTYPE_BOOL && (int)value.len > room)
        value.len = 1;
    styled(&shown, STYLE_ADDED, buf_str(&value));
    styled_shortened(&p->text, buf_str(&shown), room);
    put_text(p, y, link->x + 1);
    buf_free(&value);
    buf_free(&shown);
}

/* The tokens of one firing share their tag, so it stands once: after the last, or else before it.
 */
static void paint_tag(Painter *p, const Figure *box) {
    const Link *last = NULL;
    vec_each (link, &p->d->links)
        if (link->to == box && (!last || link->x > last->x) && token_on(p->run, link))
            last = link;
    const Node *node = last && !box->is_folded ? run_node(p->run, last->user) : NULL;
    const Task *task = node ? next_task(p->run, node) : NULL;
    if (!task || !task_tag(task).frame)
        return;
    write_run_tag(&p->text, STYLE_STRUCTURE, task_tag(task));
    int y = top_of(p->d, box) - 1, width = (int)text_width(buf_str(&p->text));
    int end = MAX(box->x + box->width - 1, last->x + TOKEN_WIDTH / 2);
    int x = canvas_find_gap(p->canvas, y, last->x, end, width);
    if (x == NO_GAP)
        x = canvas_find_gap(p->canvas, y, last->x, box->x - width, width);
    if (x != NO_GAP)
        put_text(p, y, x);
    p->text.len = 0;
}

void diagram_paint(const Diagram *d, Canvas *canvas, const Session *s, const Figure *selected) {
    Painter p = {d, canvas, s, session_run(s), selected};
    vec_each (outline, &d->outlines)
        paint_outline(&p, outline);
    vec_each (hop, &d->hops)
        paint_hop(&p, hop);
    vec_each (box, &d->boxes)
        paint_box(&p, *box);
    vec_each (net, &d->nets)
        paint_port(&p, *net);
    vec_each (link, &d->links)
        paint_arrival(&p, link);
    for (size_t i = 0; p.run && i < d->boxes.count; i++)
        paint_tag(&p, d->boxes.items[i]);
    buf_free(&p.text);
}
