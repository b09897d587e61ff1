/* libedit edits the line but never sees the terminal: it gets its keys from a callback, which also
 * does the drawing. It edits only on a terminal, so it is given a pty that nobody reads. */
#include "tui/screen/prompt.h"

#include "tui/screen/keys.h"
#include "tui/screen/menu.h"
#include "tui/screen/screen.h"
#include "tui/session/state.h"

#include <histedit.h>
#include <pty.h>
#include <unistd.h>

enum { HISTORY_SIZE = 1000, CTRL_R = 'R' & 0x1F };

struct Prompt {
    Screen *screen;
    EditLine *editor;
    History *histories[PROMPT_KINDS]; /* by kind */
    FILE *nowhere;
    int pty[2];

    PromptKind kind;
    PromptListener *listener;
    void *context;
    Buf heard;           /* what the listener was last told */
    const char *pending; /* characters to give to libedit before the next key */
    const char *offered; /* text that the line is to start with */
    bool is_recalling, gave_up;
    Buf recall; /* the pattern of a Ctrl-R search, which libedit keeps to itself */
    Menu menu;
    long menu_move; /* that the key in hand asks for */
};

static Prompt *prompt_of(EditLine *editor) {
    Prompt *prompt = NULL;
    el_get(editor, EL_CLIENTDATA, &prompt);
    return prompt;
}

static void draw(Prompt *prompt, Str before, Str after) {
    Box all = terminal_size();
    Buf line = {0};
    if (prompt->is_recalling)
        styledf(&line, STYLE_FAINT, "(history: %s) ", buf_cstr(&prompt->recall));
    styled(&line, STYLE_STRONG, str_of((const char *[]){":", "/", "> "}[prompt->kind]));
    size_t room = (size_t)MAX(all.width - (int)text_width(buf_str(&line)) - 2, 1);
    before = str_skip(before, before.len - MIN(before.len, room * 4));
    while (text_width(before) > room || (before.len && (before.ptr[0] & 0xC0) == 0x80))
        before = str_skip(before, 1);
    styled(&line, STYLE_PLAIN, before);
    int column = (int)text_width(buf_str(&line));
    styled(&line, STYLE_PLAIN, after);
    screen_draw(prompt->screen);
    int top = MAX(prompt->screen->below_lesson, 1);
    menu_draw(&prompt->menu, (Box){top, 0, all.height - 1 - top, all.width});
    draw_line(all.height - 1, 0, all.width, buf_str(&line), NO_HIGHLIGHT);
    terminal_place_cursor(all.height - 1, column);
    buf_free(&line);
}

static void show(Prompt *prompt) {
    const LineInfo *info = el_line(prompt->editor);
    Str rest = str_between(info->buffer, info->lastchar), text = str_cut(&rest, '\n');
    const char *cursor = MIN(info->cursor, str_end(text));
    Str before = str_between(text.ptr, cursor), after = str_between(cursor, str_end(text));
    if (prompt->listener && !str_eq(text, buf_str(&prompt->heard))) {
        /* The key shows first, since the listener may take long. */
        if (screen_is_large(prompt->screen)) {
            draw(prompt, before, after);
            terminal_show();
        }
        prompt->heard.len = 0;
        buf_add(&prompt->heard, text);
        prompt->listener(prompt->context, text);
    }
    draw(prompt, before, after);
}

/* Named keys reach libedit as control characters, which are bound alike in every keymap. Escape
 * sequences would take vi out of its insert mode. */
static const struct {
    const char *name, *character, *function;
} bindings[] = {
    {"Up", "\020", "ed-prev-history"},
    {"Down", "\016", "ed-next-history"},
    {"Left", "\002", "ed-prev-char"},
    {"Right", "\006", "ed-next-char"},
    {"Home", "\001", "ed-move-to-beg"},
    {"End", "\005", "ed-move-to-end"},
    {"Delete", "\037", "ed-delete-next-char"},
    {"Backspace", "\177", NULL},
    {"Enter", "\n", NULL},
    {"Tab", "\t", "complete"},
    {"Ctrl-R", "\022", "em-inc-search-prev"},
    {"Ctrl-W", "\027", "ed-delete-prev-word"},
};

static const char *sequence_for(const Key *key) {
    for (size_t i = 0; i < COUNT_OF(bindings); i++)
        if (strcmp(key->name, bindings[i].name) == 0)
            return bindings[i].character;
    return NULL;
}

static void follow_recall(Prompt *prompt, const Key *key) {
    bool is_backspace = strcmp(key->name, "Backspace") == 0;
    bool is_plain = key->kind == KEY_IS_CHARACTER && key->character >= ' ' && !is_backspace;
    if (prompt->is_recalling && is_plain)
        buf_printf(&prompt->recall, "%lc", (wint_t)key->character);
    else if (prompt->is_recalling && is_backspace)
        while (prompt->recall.len && (prompt->recall.data[--prompt->recall.len] & 0xC0) == 0x80) {
        }
    else if (key->character != CTRL_R || !prompt->is_recalling)
        prompt->recall.len = 0;
    prompt->is_recalling =
        key->character == CTRL_R || (prompt->is_recalling && (is_plain || is_backspace));
}

/* Under emacs keys Esc is a prefix only if a key comes right after it. vi needs it for itself. */
static bool gives_up(Prompt *prompt, const Key *key) {
    const char *keymap = "";
    el_get(prompt->editor, EL_EDITOR, &keymap);
    const LineInfo *info = el_line(prompt->editor);
    bool is_empty = info->lastchar == info->buffer && !prompt->is_recalling;
    if (strcmp(key->name, "Esc") == 0)
        return (is_empty || strcmp(keymap, "vi") != 0) && !keys_are_due();
    return key->kind >= KEY_IS_INTERRUPT || (is_empty && strcmp(key->name, "Backspace") == 0);
}

static int read_character(EditLine *editor, wchar_t *character) {
    Prompt *prompt = prompt_of(editor);
    if (*prompt->offered)
        el_insertstr(editor, prompt->offered);
    prompt->offered = "";
    while (!prompt->gave_up && (!prompt->pending || !*prompt->pending)) {
        show(prompt);
        Key key = interrupted ? (Key){.kind = KEY_IS_INTERRUPT} : keys_read();
        if (key.kind == KEY_IS_RESIZE)
            continue;
        prompt->screen->message.len = 0;
        prompt->gave_up = gives_up(prompt, &key);
        follow_recall(prompt, &key);
        prompt->menu_move = menu_distance(&prompt->menu, &key);
        if (!prompt->menu_move)
            menu_close(&prompt->menu);
        prompt->pending = prompt->menu_move ? "\t" : sequence_for(&key);
        *character = (wchar_t)key.character;
        if (!prompt->gave_up && !prompt->pending && key.kind == KEY_IS_CHARACTER)
            return 1;
    }
    if (!prompt->gave_up)
        *character = (unsigned char)*prompt->pending++;
    return !prompt->gave_up;
}

/* Replaces the last bytes before the cursor. libedit counts characters. */
static void replace_typed(EditLine *editor, Str old, const char *replacement) {
    int count = 0;
    for (size_t i = 0; i < old.len; i++)
        count += (old.ptr[i] & 0xC0) != 0x80;
    el_deletestr(editor, count);
    if (*replacement)
        el_insertstr(editor, replacement);
}

static unsigned char complete_word(EditLine *editor, int key) {
    Prompt *prompt = prompt_of(editor);
    Completions *completions = &prompt->menu.completions;
    const LineInfo *info = el_line(editor);
    Buf line = {0};
    buf_puts(&line, prompt->kind == PROMPT_SEARCH ? "search " : "");
    size_t hidden = line.len;
    buf_add(&line, str_between(info->buffer, info->cursor));
    if (!prompt->menu_move)
        complete_line(prompt->screen->session, str_of(buf_cstr(&line)), completions);
    replace_typed(editor, str_skip(buf_str(&line), MAX(completions->start, hidden)),
                  prompt->menu_move ? menu_move(&prompt->menu, prompt->menu_move)->word.ptr
                                    : buf_cstr(&completions->certain));
    buf_free(&line);
    return CC_REFRESH;
}

static void bind_keys(EditLine *editor) {
    for (size_t i = 0; i < COUNT_OF(bindings); i++) {
        if (!bindings[i].function)
            continue;
        el_set(editor, EL_BIND, bindings[i].character, bindings[i].function, NULL);
        el_set(editor, EL_BIND, "-a", bindings[i].character, bindings[i].function, NULL);
    }
}

static void load_or_save_history(Prompt *prompt, int action) {
    Buf path = {0};
    if (state_path(&path, "history"))
        history(prompt->histories[PROMPT_COMMAND], &(HistEvent){0}, action, buf_cstr(&path));
    buf_free(&path);
}

static Prompt *start(Screen *screen) {
    if (screen->prompt)
        return screen->prompt;
    Prompt *prompt = screen->prompt = mem_zeroed(1, sizeof *prompt);
    prompt->screen = screen;
    prompt->nowhere = fopen("/dev/null", "r+e");
    if (!prompt->nowhere || openpty(&prompt->pty[0], &prompt->pty[1], NULL, NULL, NULL) != 0)
        return prompt;
    int tty = prompt->pty[1];
    EditLine *editor = prompt->editor =
        el_init_fd("islet", prompt->nowhere, prompt->nowhere, prompt->nowhere, tty, tty, tty);
    for (size_t kind = 0; kind < COUNT_OF(prompt->histories); kind++) {
        prompt->histories[kind] = history_init();
        if (!editor || !prompt->histories[kind])
            out_of_memory();
        history(prompt->histories[kind], &(HistEvent){0}, H_SETSIZE, HISTORY_SIZE);
        history(prompt->histories[kind], &(HistEvent){0}, H_SETUNIQUE, 1);
    }
    load_or_save_history(prompt, H_LOAD);
    el_set(editor, EL_CLIENTDATA, prompt);
    el_set(editor, EL_SIGNAL, 0);
    el_set(editor, EL_EDITOR, "emacs");
    el_wset(editor, EL_GETCFN, read_character);
    el_wset(editor, EL_ADDFN, L"complete", L"Complete a command, a node or a path", complete_word);
    el_source(editor, NULL);
    bind_keys(editor);
    return prompt;
}

bool prompt_read(Screen *screen, PromptKind kind, PromptListener *listener, void *context,
                 Buf *line) {
    Prompt *prompt = start(screen);
    if (!prompt->editor) {
        styled(&screen->message, STYLE_ERROR,
               STR("the prompt needs a pseudo-terminal, and none is free"));
        return false;
    }
    prompt->kind = kind;
    prompt->listener = listener;
    prompt->context = context;
    prompt->heard.len = 0;
    prompt->pending = NULL;
    prompt->offered = buf_cstr(line);
    prompt->is_recalling = prompt->gave_up = false;
    interrupted = false;
    el_set(prompt->editor, EL_HIST, history, prompt->histories[kind]);
    int length = 0;
    const char *typed = el_gets(prompt->editor, &length);
    menu_close(&prompt->menu);
    terminal_place_cursor(-1, 0);
    interrupted = false;
    line->len = 0;
    if (!typed || prompt->gave_up)
        return false;
    buf_add(line, str_trim(str_of(typed)));
    if (line->len)
        history(prompt->histories[kind], &(HistEvent){0}, H_ENTER, buf_cstr(line));
    if (line->len && kind == PROMPT_COMMAND)
        load_or_save_history(prompt, H_SAVE);
    return true;
}

void prompt_set_keymap(Screen *screen, const char *name) {
    EditLine *editor = start(screen)->editor;
    if (!editor)
        return;
    el_set(editor, EL_EDITOR, name);
    bind_keys(editor);
}

void prompt_free(Prompt *prompt) {
    if (!prompt)
        return;
    if (prompt->editor) {
        el_end(prompt->editor);
        for (size_t i = 0; i < COUNT_OF(prompt->histories); i++)
            history_end(prompt->histories[i]);
        close(prompt->pty[0]);
        close(prompt->pty[1]);
    }
    if (prompt->nowhere)
        fclose(prompt->nowhere);
    buf_free(&prompt->heard);
    buf_free(&prompt->recall);
    free(prompt);
}
