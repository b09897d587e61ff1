/* The lesson's title and the text of its current part, above every view. */
#include "tui/screen/panels.h"
#include "tui/screen/views.h"

enum { LONGEST_LINE = 110, LEAST_ROWS_OF_VIEW = 4 };

/* The list is for choosing a lesson, so none is open as far as the student knows. */
static bool shows_lesson_list(const Screen *screen) {
    const Listing *list = &screen->results;
    const char *command = list->lines.count ? list->lines.items[0].command : NULL;
    return screen->view == &results_view && command && str_starts(str_of(command), STR("lesson "));
}

static void draw_title(const Lesson *lesson, Box row) {
    const LessonStep *step = &lesson->steps.items[lesson->current];
    Buf text = {0};
    styled(&text, STYLE_STRUCTURE, buf_str(&lesson->title));
    styledf(&text, STYLE_FAINT, "  part %zu of %zu%s{ previous  } %s", lesson->current + 1,
            lesson->steps.count, step->solution.len ? "  ! show me  " : "  ",
            step->goals.len ? "check" : "next");
    draw_line(row.y, row.x, row.width, buf_str(&text), NO_HIGHLIGHT);
    buf_free(&text);
}

static void list_paragraphs(Listing *out, const Lesson *lesson) {
    const LessonStep *step = &lesson->steps.items[lesson->current];
    buf_char(&out->draft, MARKUP_HANG);
    styled(&out->draft, STYLE_PLAIN, buf_str(&step->text));
    listing_end_line(out);
}

void lesson_panel_draw(Screen *screen, Box *box) {
    const Lesson *lesson = &screen->session->lesson;
    int room = box->height - LEAST_ROWS_OF_VIEW - 2;
    if (!lesson->steps.count || shows_lesson_list(screen) || room < 1)
        return;
    draw_title(lesson, (Box){box->y, 1, 1, box->width - 2});
    Listing paragraphs = {0};
    list_paragraphs(&paragraphs, lesson);
    Box text = {box->y + 1, 1, .width = MIN(box->width - 2, LONGEST_LINE)};
    text.height = listing_height(&paragraphs, text.width, room);
    pager_draw_listing(&(Pager){0}, text, &paragraphs, NO_HIGHLIGHT);
    draw_rule((Box){text.y + text.height, 0, 1, box->width});
    box->y += text.height + 2;
    box->height -= text.height + 2;
    listing_free(&paragraphs);
}

void lesson_panel_follow(Screen *screen) {
    Session *s = screen->session;
    if (!s->lesson.steps.count || screen->lesson.module == session_module(s))
        return;
    screen->lesson.module = session_module(s);
    graph_view_open(screen, false);
}
