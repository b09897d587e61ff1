/* A large module is shown first. Its shapes are inferred, and it is checked and indexed, while the
 * user looks around it. */
#include "tui/commands/command.h"
#include "tui/screen/keys.h"
#include "tui/screen/screen.h"

enum { OPS_CHECKED_AT_ONCE = 30000, STEPS_INFERRED_AT_ONCE = 100000, BYTES_IN_A_STEP = 1024 };

typedef struct Background {
    Screen *screen;
    uint64_t generation; /* of the rows that the work is about */
    Key key;             /* that has stopped it; a resize if none has */
} Background;

static bool only_looks(const Key *key) {
    const Command *command = command_for_key(key->name);
    return command ? command_has(command, CMD_ONLY_LOOKS) : key->kind != KEY_IS_HANGUP;
}

static void show(Screen *screen) {
    screen_draw(screen);
    terminal_show();
}

/* A key that may change the module stops the work, which begins anew afterwards. */
static bool answer_keys(void *user) {
    Background *work = user;
    Screen *screen = work->screen;
    while (keys_are_due()) {
        Key key = keys_read();
        if (!only_looks(&key)) {
            work->key = key;
            return false;
        }
        bool was_marked = screen->is_marked;
        screen_handle_key(screen, key);
        if (screen->queued.len || interrupted || screen->tree.generation != work->generation ||
            screen->is_marked != was_marked)
            return false;
        show(screen);
    }
    return true;
}

static bool no_key_is_due(void *user) {
    return !interrupted && !keys_are_due();
}

Pace until_a_key(void) {
    return (Pace){no_key_is_due};
}

static void count_lines(Module *module, Pace *pace) {
    for (size_t at = 0; at < module->source.len && pace_step(pace); at += BYTES_IN_A_STEP)
        module_index_lines(module, (uint32_t)at);
}

bool screen_is_large(const Screen *screen) {
    return session_module(screen->session)->op_count > OPS_CHECKED_AT_ONCE;
}

static bool has_steps_left(void *pace) {
    return ((const Pace *)pace)->steps < STEPS_INFERRED_AT_ONCE;
}

/* Calls can make the shapes of a small module as much work as those of a large one. */
void screen_mark_if_small(Screen *screen) {
    Pace briefly = {has_steps_left, &briefly};
    if (!screen_is_large(screen) && screen_infer(screen, &briefly))
        screen_mark(screen, NULL);
}

Key screen_await_key(Screen *screen) {
    screen_sync(screen);
    screen_mark_if_small(screen);
    Background work = {screen, screen->tree.generation, {KEY_IS_RESIZE}};
    Pace pace = {answer_keys, &work};
    if (!screen->is_marked) {
        show(screen);
        if (!screen_settle(screen, &pace))
            return work.key;
        if (work.generation != screen->tree.generation)
            show(screen);
        work.generation = screen->tree.generation;
        count_lines(session_module(screen->session), &pace);
        if (!screen_infer(screen, &pace))
            return work.key;
        show(screen);
        if (!screen_mark(screen, &pace))
            return work.key;
    }
    if (screen->is_untouched)
        screen_go_to_first_error(screen);
    show(screen);
    if (header_count(&screen->header, screen->session, &pace))
        show(screen);
    bool was_indexed = screen->index.is_complete;
    search_prepare(&screen->index, &screen->tree, &pace);
    call_index_find_model(&screen->session->exploring.calls, session_module(screen->session),
                          &pace);
    if (pace.is_stopped)
        return work.key;
    if (!was_indexed)
        show(screen); /* for the scroll bar */
    while (screen->view->work && !keys_are_due() && screen->view->work(screen))
        show(screen);
    return keys_read();
}
