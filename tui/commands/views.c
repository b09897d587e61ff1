/* Commands that show the module in other ways than as a tree. */
#include "tui/screen/views.h"
#include "ir/naming.h"
#include "tui/commands/handlers.h"
#include "tui/drawing/diagram.h"
#include "tui/drawing/opening.h"

static void lay_out(Session *s, Diagram *d) {
    diagram_stack(d);
    diagram_label(d, session_shapes(s));
    diagram_place(d, BORDERED);
}

/* Frees the diagram. */
static void list_drawing(Session *s, Diagram d) {
    lay_out(s, &d);
    Canvas canvas = canvas_create(0, d.left, d.height, d.width);
    diagram_paint(&d, &canvas, s, NULL);
    for (int row = 0; row < d.height; row++) {
        canvas_write_row(&canvas, row, &s->results.draft);
        listing_end_line(&s->results);
    }
    canvas_free(&canvas);
    diagram_free(&d);
}

/* Without a screen, the cursor may be nowhere yet. */
static bool find_subject(Session *s, Args args, NodeRef *subject) {
    NodeRef node = s->cursor.op ? s->cursor : node_of_op(main_function(session_module(s)));
    if (args.count && !session_find_node(s, args.words[0], &node))
        return false;
    *subject = diagram_subject(node);
    if (args.count)
        s->cursor = node;
    return subject->op || fail(&s->error, "there is nothing to draw here");
}

/* A node in the first loop or cond that opens after `node` in the file, or else in the first of
 * all. */
static NodeRef next_construct(const Flow *flow, NodeRef node) {
    Op *first = NULL;
    vec_each (context, &flow->contexts) {
        if ((*context)->kind != CONTEXT_FRAME && (*context)->kind != CONTEXT_COND)
            continue;
        if ((*context)->opener->id > node.op->id)
            return node_of_op((*context)->opener);
        first = first ? first : (*context)->opener;
    }
    return first ? node_of_op(first) : node;
}

/* Returns false, and does nothing, without a focus. */
static bool draw_parts(Session *s, Parts *parts, Part *focus) {
    if (focus && s->screen) {
        graph_view_open_parts(s->screen, parts, focus);
    } else if (focus) {
        Diagram d = {0};
        diagram_gather_parts(&d, parts, session_shapes(s));
        list_drawing(s, d);
        parts_free(parts);
    }
    return focus != NULL;
}

static bool draw_layers(Session *s) {
    Parts parts = {0};
    return draw_parts(s, &parts, parts_start_at_layers(&parts, s, s->cursor));
}

static bool draw_functional_construct(Session *s, NodeRef node, bool takes_any) {
    Parts parts = {0};
    return draw_parts(s, &parts, parts_start_at_construct(&parts, s, node, takes_any));
}

static bool draw(Session *s, Args args, bool wants_construct) {
    Screen *screen = s->screen;
    if (!screen)
        s->drawn = wants_construct ? DRAWN_CONSTRUCT : args.count ? DRAWN_NODE : DRAWN_DEFAULT;
    /* A lesson that asks for the drawing may find it open already. */
    if (screen && !args.count && screen->view == &graph_view && !wants_construct &&
        !s->untrusted_depth)
        return screen_close_view(screen);
    const Row *row = screen && !args.count && screen->view == &tree_view ? screen->cursor : NULL;
    bool is_on_construct = row && (row->kind == ROW_LOOP || row->kind == ROW_COND);
    if (screen && !args.count && graph_view_shows_construct(screen))
        wants_construct = false;
    if (!wants_construct && !args.count && !is_on_construct && !session_run(s) && draw_layers(s))
        return true;
    NodeRef subject;
    if (!find_subject(s, args, &subject))
        return false;
    if (wants_construct && !construct_around(session_flow(s), subject)) {
        bool takes_any = screen && !args.count;
        if (draw_functional_construct(s, subject, takes_any))
            return true;
        if (takes_any)
            s->cursor = subject = next_construct(session_flow(s), subject);
    }
    const Context *construct = construct_around(session_flow(s), subject);
    if (wants_construct && !construct)
        return fail(&s->error, "this node is in no loop or cond; info lists them");
    if (!screen) {
        Diagram d = {.is_for_learning = session_is_for_learning(s)};
        diagram_gather(&d, session_flow(s), subject, wants_construct ? construct : NULL, 0);
        list_drawing(s, d);
        return true;
    }
    graph_view_open(screen, wants_construct || is_on_construct);
    return true;
}

bool draw_again(Session *s, Diagram *d, Parts *parts, bool is_for_run) {
    bool shows_tokens = session_run(s) || (is_for_run && session_is_for_learning(s));
    bool has_parts =
        s->drawn == DRAWN_DEFAULT && !shows_tokens && parts_start_at_layers(parts, s, s->cursor);
    NodeRef subject = {0};
    if (!has_parts && !find_subject(s, (Args){0}, &subject))
        return false;
    const Context *construct = NULL;
    if (s->drawn == DRAWN_CONSTRUCT) {
        construct = construct_around(session_flow(s), subject);
        has_parts = !construct && parts_start_at_construct(parts, s, subject, false);
    }
    d->is_for_learning = session_is_for_learning(s);
    if (has_parts)
        diagram_gather_parts(d, parts, session_shapes(s));
    else
        diagram_gather(d, session_flow(s), subject, construct, 0);
    lay_out(s, d);
    return true;
}

bool cmd_draw(Session *s, Args args) {
    return draw(s, args, false);
}

bool cmd_draw_loop(Session *s, Args args) {
    return draw(s, args, true);
}

bool cmd_source(Session *s, Args args) {
    if (!s->screen)
        return cmd_print(s, args);
    if (s->screen->view == &source_view)
        return screen_close_view(s->screen);
    source_view_free(s->screen);
    screen_show(s->screen, &source_view);
    return true;
}

bool cmd_copy(Session *s, Args args) {
    NodeRef node;
    if (!session_find_node(s, args.count ? args.words[0] : STR("."), &node))
        return false;
    Buf name = {0};
    if (node_is_argument(node))
        value_label(&name, session_module(s), node.value);
    else
        op_label(&name, node.op);
    if (s->screen) {
        terminal_copy(buf_str(&name));
        session_remark(s, "Sent %s to the terminal's clipboard.", buf_cstr(&name));
    } else {
        listing_add(&s->results, STYLE_PLAIN, "%s", buf_cstr(&name));
    }
    buf_free(&name);
    return true;
}

bool cmd_mouse(Session *s, Args args) {
    bool is_on = str_is(args.words[0], "on");
    if (!is_on && !str_is(args.words[0], "off"))
        return fail(&s->error, "usage: mouse on|off");
    if (s->screen)
        terminal_use_mouse(is_on);
    session_remark(s, "The mouse is %s.", is_on ? "islet's" : "the terminal's");
    return true;
}
