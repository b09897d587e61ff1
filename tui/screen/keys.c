#include "tui/screen/keys.h"

#include "tui/screen/progress.h"
#include "tui/session/session.h"

/* There is one keyboard, and a job's pace knows of no screen. */
static Vec(Key) kept;
static size_t taken;
static bool has_offered_escape;

static void tell_of_keys(void) {
    size_t count = kept.count - taken;
    Buf text = {0};
    if (count)
        buf_printf(&text, "%zu key%s to follow; Ctrl-C stops", count, plural(count));
    else
        buf_puts(&text, "Esc or Ctrl-C stops");
    progress_tell(buf_cstr(&text));
    buf_free(&text);
}

/* An Esc that was typed ahead, or after other keys, is meant for what those open. */
static void keep(Key key) {
    bool is_stop = has_offered_escape && taken == kept.count && strcmp(key.name, "Esc") == 0;
    if (is_stop || key.kind >= KEY_IS_INTERRUPT)
        interrupted = true;
    else if (key.kind != KEY_IS_RESIZE)
        vec_push(&kept, key);
}

static void drop_kept(void) {
    vec_free(&kept);
    taken = 0;
}

void keys_listen(void) {
    if (!interrupted && progress_is_shown() && (!has_offered_escape || terminal_key_is_due())) {
        while (!interrupted && terminal_key_is_due())
            keep(terminal_read_key());
        tell_of_keys();
        has_offered_escape = true;
    }
    /* Ctrl-C drops these, as the terminal drops those that it still has. */
    if (interrupted)
        drop_kept();
}

static Key next_key(void) {
    if (interrupted || taken == kept.count) {
        drop_kept();
        return terminal_read_key();
    }
    terminal_show();
    progress_start();
    return kept.items[taken++];
}

Key keys_read(void) {
    has_offered_escape = false;
    Key key = next_key();
    if (strcmp(key.name, "Ctrl-L") == 0)
        terminal_forget_screen();
    return key;
}

bool keys_are_due(void) {
    return (taken < kept.count && !interrupted) || terminal_key_is_due();
}
