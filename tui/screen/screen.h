/* The screen: a header, one view, a message and a line of hints. */
#ifndef TUI_SCREEN_SCREEN_H
#define TUI_SCREEN_SCREEN_H

#include "tui/commands/command.h"
#include "tui/screen/header.h"
#include "tui/screen/pager.h"
#include "tui/screen/prompt.h"
#include "tui/tree/detail.h"
#include "tui/tree/search.h"

typedef struct View {
    const char *title; /* NULL if the header shows where the cursor is */
    /* Key, space, meaning; with two spaces between hints, and the most useful first. The footer
     * adds q, Ctrl-P and ?. */
    const char *hints;
    void (*draw)(Screen *screen, Box box);
    void (*move)(Screen *screen, long distance);
    void (*choose)(Screen *screen);
    /* These may be NULL. The first gives a key's command another meaning, or returns false. */
    bool (*take_command)(Screen *screen, const Command *command);
    void (*click)(Screen *screen, int y, int x);
    /* Does a little of what is left to do while no key waits, or returns false. */
    bool (*work)(Screen *screen);
} View;

extern const View tree_view, detail_view, results_view, problems_view, rewrites_view;

typedef struct ProgramPanel {
    Box box;    /* that it was last drawn in */
    size_t top; /* among the lines that it shows */
} ProgramPanel;

struct Screen {
    Session *session;
    const View *view;
    int page;         /* rows in the view */
    Box area;         /* that the view was last drawn in */
    int below_lesson; /* the first row that a menu may cover */
    Prompt *prompt;
    struct GraphView *graph; /* these two are NULL until they are first shown */
    struct SourceView *source;
    struct Picker *picker; /* likewise */

    ProgramPanel program;
    Header header;
    Tree tree;
    Flow outdated_flow; /* of a patched tree */
    Row *top, *cursor;  /* NULL only in an empty module */
    int cursor_y;       /* below the top */
    Vec(NodeRef) jumps;
    Buf search, list_search; /* what was last sought among the nodes, and in a list */
    SearchIndex index;
    bool last_key_was_in_view; /* and not in the tree */
    bool has_left_drawing;     /* and not the tree, for the view that is open */
    bool is_untouched; /* the cursor is still to go to the first error, once that is known */

    /* What is marked in the tree, and for which state of the module, the checks and the pass. */
    bool is_marked;
    bool has_marks; /* even if they are incomplete or out of date */
    const Check *marked_check;
    const Pass *marked_pass;
    MatchList matches;

    Listing detail_lines;
    Detail detail;
    const Row *described; /* that the details are about; NULL if they are out of date */
    Pager detail_pager;
    int detail_width; /* as they were last drawn */
    bool shows_all_details;

    Listing results;
    Buf results_title;
    Pager pager; /* of whichever list is shown */
    struct {
        const View *view;
        Pager pager;
    } covered; /* the view that the results are shown over */

    struct {
        size_t selected; /* the stage, since rows come and go */
        bool shows_all;
        Vec(size_t) rows;
    } stages;

    struct {
        const Module *module;
        uint64_t version;
        size_t part;
        Buf verdict; /* styled */
    } lesson;        /* as it was when the screen last followed it */

    Listing change; /* what the last key changed, shown until the next */
    Buf message;    /* styled */
    Buf queued;     /* a command that a view asked for */
};

/* Runs the opening commands, and then until the user quits. */
bool screen_run(Session *s, Str opening, Buf *error);
void screen_draw(Screen *screen);
/* Draws, and waits for a key. Meanwhile it does what is left to do for a large module, and itself
 * answers the keys that only look. */
Key screen_await_key(Screen *screen);
/* Stops a job as soon as a key waits. */
Pace until_a_key(void);
/* A command that the key asks for beside its own is left in `queued`. */
void screen_handle_key(Screen *screen, Key key);
/* Waits for one of the letters in `answers`. Esc gives the last. */
int screen_ask(Screen *screen, const char *question, const char *answers);
/* Runs a line of commands and shows what they say. */
void screen_execute(Screen *screen, Str line);
void screen_show(Screen *screen, const View *view);
/* Returns to the tree, or returns false if it is shown already. */
bool screen_close_view(Screen *screen);
/* The same, except that results give way to the view that they covered. */
bool screen_go_back(Screen *screen);

/* Whether there are so many ops that slow work is left for when no key waits. */
bool screen_is_large(const Screen *screen);
/* Brings the tree up to date with the module, and the cursor with the session's. A large tree may
 * only be patched. */
void screen_sync(Screen *screen);
/* Shows the start of a large module at once, and then makes its rows. */
void screen_open_large(Screen *screen);
/* Makes the rows anew. If the pace stops that, it returns false and the old ones stay. */
bool screen_make_rows(Screen *screen, Pace *pace);
/* The same, but only if the tree is patched. */
bool screen_settle(Screen *screen, Pace *pace);
/* Brings the shapes up to date. Returns false if the pace stops that. */
bool screen_infer(Screen *screen, Pace *pace);
/* Brings the problems and the rewrites, and their marks in the tree, up to date. Returns false if
 * the pace stops that. */
bool screen_mark(Screen *screen, Pace *pace);
void screen_mark_if_small(Screen *screen);
void screen_go_to_first_error(Screen *screen);
void screen_set_cursor(Screen *screen, Row *row);
/* Shows the tree with the cursor on a row or node, and remembers where it was. A command that has
 * edited sets the session's cursor instead, for its rows are not yet made. */
void screen_jump_to_row(Screen *screen, Row *row);
void screen_jump(Screen *screen, NodeRef node);
/* Brings the details up to date; to be scrolled through, or only to be glanced at. */
void screen_describe(Screen *screen, bool all_edges);
/* Adds what would have held up a key. Returns false if there is nothing, or a key comes. */
bool screen_finish_details(Screen *screen);

/* The width of styled text, kept small enough to add up. */
static inline int columns_of(const Buf *text) {
    return (int)MIN(text_width(buf_str(text)), INT16_MAX);
}

/* Whether the view is one that runs and lessons go on in. */
bool screen_shows_nodes(const Screen *screen);
bool screen_shows_lesson_list(const Screen *screen);
void draw_footer(const Screen *screen, Box box);
/* Draws the tree alone, at the left edge. There must be a cursor. */
void draw_rows(Screen *screen, Box box);
/* The same from its `top`, without scrolling. */
void draw_page(Screen *screen, Box box);

#endif
