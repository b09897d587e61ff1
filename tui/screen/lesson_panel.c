/* The lesson's title and the text of its current part, above every view. */
#include "tui/drawing/canvas.h"
#include "tui/screen/panels.h"
#include "tui/screen/views.h"

enum { LONGEST_LINE = 110, LEAST_ROWS_OF_VIEW = 4 };

/* The list is for choosing a lesson, so none is open as far as the student knows. */
bool screen_shows_lesson_list(const Screen *screen) {
    const Listing *list = &screen->results;
    const char *command = list->lines.count ? list->lines.items[0].command : NULL;
    return screen->view == &results_view && command && str_starts(str_of(command), STR("lesson "));
}

static const char *meaning_of_next(const LessonStep *step) {
    if (lesson_step_awaits_answer(step))
        return "answer";
    return lesson_step_is_exercise(step) && !step->is_passed ? "check" : "next";
}

static void draw_title(const Lesson *lesson, Box row) {
    const LessonStep *step = &lesson->steps.items[lesson->current];
    Buf title = {0}, rest = {0}, line = {0};
    styled(&title, STYLE_STRUCTURE, buf_str(lesson->title.len ? &lesson->title : &lesson->name));
    styledf(&rest, STYLE_FAINT, "  part %zu of %zu%s%s%s  } %s", lesson->current + 1,
            lesson->steps.count, step->hints.len ? "  :hint" : "",
            step->solution.len ? "  ! show me" : "", lesson->current ? "  { previous" : "",
            meaning_of_next(step));
    styled_shortened(&line, buf_str(&title),
                     MAX(row.width - (int)text_width(buf_str(&rest)), row.width / 4));
    buf_add(&line, buf_str(&rest));
    draw_line(row.y, row.x, row.width, buf_str(&line), NO_HIGHLIGHT);
    buf_free(&title);
    buf_free(&rest);
    buf_free(&line);
}

static void add_paragraph(Listing *out, Style style, const char *sign, Str text) {
    styled(&out->draft, style, str_of(sign));
    buf_char(&out->draft, MARKUP_HANG);
    styled(&out->draft, style, text);
    listing_end_line(out);
}

/* The reason for an answer takes the place of its question. */
static void list_paragraphs(Listing *out, const LessonStep *step) {
    add_paragraph(out, STYLE_PLAIN, "", buf_str(&step->text));
    if (lesson_step_awaits_answer(step))
        add_paragraph(out, STYLE_WARNING, "? ", buf_str(&step->question));
    else if (step->question.len)
        add_paragraph(out, STYLE_ADDED, "✓ ",
                      buf_str(step->reason.len ? &step->reason : &step->question));
    Buf hint = {0};
    lesson_write_hint(&hint, step);
    if (hint.len)
        add_paragraph(out, STYLE_KIND, "", buf_str(&hint));
    buf_free(&hint);
}

void lesson_panel_draw(Screen *screen, Box *box) {
    const Lesson *lesson = &screen->session->lesson;
    int room = box->height - LEAST_ROWS_OF_VIEW - 2;
    if (!lesson->steps.count || screen_shows_lesson_list(screen) || room < 1)
        return;
    draw_title(lesson, (Box){box->y, 1, 1, box->width - 2});
    Listing paragraphs = {0};
    list_paragraphs(&paragraphs, &lesson->steps.items[lesson->current]);
    Box text = {box->y + 1, 1, .width = MIN(box->width - 2, LONGEST_LINE)};
    text.height = listing_height(&paragraphs, text.width, room);
    pager_draw_listing(&(Pager){0}, text, &paragraphs, NO_HIGHLIGHT);
    draw_rule((Box){text.y + text.height, 0, 1, box->width});
    box->y += text.height + 2;
    box->height -= text.height + 2;
    listing_free(&paragraphs);
}

/* Nodes that an edit has removed are passed over. */
static void go_to_focus(Screen *screen, Str names) {
    Session *s = screen->session;
    size_t error_length = s->error.len;
    NodeRefs nodes = {0};
    for (NodeRef node; names.len; s->error.len = error_length)
        if (session_find_node(s, lesson_take_word(&names), &node))
            vec_push(&nodes, node);
    /* Each is revealed in the tree, and the first keeps the cursor. */
    for (size_t i = nodes.count; i--;)
        screen_set_cursor(screen, tree_find(&screen->tree, nodes.items[i]));
    if (screen->graph && nodes.count)
        graph_view_bring_into_sight(screen, &nodes);
    vec_free(&nodes);
}

/* What is wrong with an exercise is kept while the student looks around, until the graph changes.
 */
static void follow_verdict(Screen *screen, bool is_new_part) {
    const Session *s = screen->session;
    uint64_t version = session_module(s)->journal.version;
    bool is_verdict = lesson_step_is_exercise(&s->lesson.steps.items[s->lesson.current]) &&
                      str_starts(buf_str(&s->error), STR("Not yet"));
    if (is_verdict || is_new_part || version != screen->lesson.version)
        screen->lesson.verdict.len = 0;
    if (is_verdict)
        styled(&screen->lesson.verdict, STYLE_ERROR, buf_str(&s->error));
    screen->lesson.version = version;
}

void lesson_panel_follow(Screen *screen) {
    const Session *s = screen->session;
    const Lesson *lesson = &s->lesson;
    if (!lesson->has_begun)
        return;
    bool is_new = screen->lesson.module != session_module(s),
         is_new_part = is_new || screen->lesson.part != lesson->current;
    screen->lesson.module = session_module(s);
    screen->lesson.part = lesson->current;
    if (is_new && screen->view == &tree_view)
        graph_view_open(screen, false);
    if (is_new_part)
        go_to_focus(screen, buf_str(&lesson->steps.items[lesson->current].focus));
    follow_verdict(screen, is_new_part);
}
