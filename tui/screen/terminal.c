/* Starting and restoring the terminal, and reading keys. */
#include "tui/screen/terminal.h"

#include "tui/screen/palette.h"
#include "tui/screen/progress.h"
#include "tui/session/session.h"

#include <curses.h>
#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum { ESCAPE_DELAY_MS = 10 };

/* Signal handlers need these, so they cannot be passed around. */
static SCREEN *terminal;
static FILE *keyboard;
static volatile sig_atomic_t hung_up, signalled;
static struct sigaction stop_action;
/* Looking for a key through a window would refresh it, perhaps half drawn. A pad is not shown. */
static WINDOW *peephole;

static void note_signal(int number) {
    interrupted = signalled = true;
    hung_up |= number != SIGINT;
}

/* endwin is not safe in a handler, but the process is lost anyway and the shell is not. */
static void restore_and_die(int number) {
    endwin(); /* NOLINT(bugprone-signal-handler) */
    raise(number);
}

static void catch_signals(void) {
    static const int polite[] = {SIGINT, SIGTERM, SIGHUP},
                     fatal[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGQUIT};
    for (size_t i = 0; i < COUNT_OF(polite); i++)
        sigaction(polite[i], &(struct sigaction){.sa_handler = note_signal}, NULL);
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        sigaction(fatal[i],
                  &(struct sigaction){.sa_handler = restore_and_die, .sa_flags = (int)SA_RESETHAND},
                  NULL);
}

bool terminal_start(Buf *error) {
    keyboard = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "r");
    if (!keyboard || !isatty(STDOUT_FILENO))
        return fail(
            error,
            "the screen needs a terminal; without one, give commands with -c, as in -c tree");
    catch_signals();
    terminal = newterm(NULL, stdout, keyboard);
    if (!terminal)
        return fail(error,
                    "this kind of terminal is not known; set TERM, for example to xterm-256color");
    if (!tigetstr("cup")) {
        terminal_stop();
        return fail(error, "this terminal cannot move its cursor; set TERM, for example to "
                           "xterm-256color, or give commands with -c");
    }
    cbreak();
    noecho();
    nonl();
    keypad(stdscr, TRUE);
    peephole = newpad(1, 1);
    keypad(peephole, TRUE);
    nodelay(peephole, TRUE);
    set_escdelay(ESCAPE_DELAY_MS);
    curs_set(0);
    palette_start();
    mouseinterval(0);
    terminal_use_mouse(true);
    return true;
}

void terminal_stop(void) {
    if (!terminal)
        return;
    progress_stop();
    endwin();
    delscreen(terminal);
    terminal = NULL;
}

/* After Ctrl-Z and fg, the handler of curses would draw over the other program. */
void terminal_suspend(void) {
    progress_stop();
    endwin();
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &stop_action);
}

void terminal_resume(void) {
    sigaction(SIGTSTP, &stop_action, NULL);
    terminal_show();
}

Box terminal_size(void) {
    return (Box){0, 0, LINES, COLS};
}

static void name_key(Key *key, int code) {
    static const struct {
        KeyKind kind;
        int code;
        const char *name;
    } names[] = {
        {KEY_IS_SPECIAL, KEY_UP, "Up"},          {KEY_IS_SPECIAL, KEY_DOWN, "Down"},
        {KEY_IS_SPECIAL, KEY_LEFT, "Left"},      {KEY_IS_SPECIAL, KEY_RIGHT, "Right"},
        {KEY_IS_SPECIAL, KEY_HOME, "Home"},      {KEY_IS_SPECIAL, KEY_END, "End"},
        {KEY_IS_SPECIAL, KEY_PPAGE, "PageUp"},   {KEY_IS_SPECIAL, KEY_NPAGE, "PageDown"},
        {KEY_IS_SPECIAL, KEY_ENTER, "Enter"},    {KEY_IS_SPECIAL, KEY_BACKSPACE, "Backspace"},
        {KEY_IS_SPECIAL, KEY_DC, "Delete"},      {KEY_IS_CHARACTER, '\r', "Enter"},
        {KEY_IS_CHARACTER, '\n', "Enter"},       {KEY_IS_CHARACTER, '\t', "Tab"},
        {KEY_IS_CHARACTER, ' ', "Space"},        {KEY_IS_CHARACTER, '\033', "Esc"},
        {KEY_IS_CHARACTER, '\177', "Backspace"}, {KEY_IS_CHARACTER, '\b', "Backspace"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].kind == key->kind && names[i].code == code)
            snprintf(key->name, sizeof key->name, "%s", names[i].name);
    if (!*key->name && key->kind == KEY_IS_CHARACTER && code < 0x7F)
        snprintf(key->name, sizeof key->name, code < ' ' ? "Ctrl-%c" : "%c",
                 code < ' ' ? code + '@' : code);
}

/* Draws, and waits for a key or a signal. Signals are held back until the wait has begun, since one
 * that came during the drawing would not end it. */
static bool await_key(void) {
    static const int awaited[] = {SIGINT, SIGTERM, SIGHUP, SIGWINCH};
    sigset_t held, usual;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(awaited); i++)
        sigaddset(&held, awaited[i]);
    sigprocmask(SIG_BLOCK, &held, &usual);
    signalled = false;
    progress_stop();
    refresh();
    bool ready = false;
    while (!ready && !signalled && !hung_up)
        ready = terminal_has_input() ||
                ppoll(&(struct pollfd){fileno(keyboard), POLLIN}, 1, NULL, &usual) > 0;
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return ready;
}

/* Releases and other buttons come as a resize, which only redraws. */
static Key read_mouse(void) {
    static const struct {
        mmask_t mask;
        Key key;
    } buttons[] = {
        {BUTTON1_PRESSED, {KEY_IS_SPECIAL, .name = "Click"}},
        {BUTTON4_PRESSED, {KEY_IS_SPECIAL, .name = "WheelUp"}},
        {BUTTON5_PRESSED, {KEY_IS_SPECIAL, .name = "WheelDown"}},
    };
    Key key = {.kind = KEY_IS_RESIZE};
    for (MEVENT event; getmouse(&event) == OK;) {
        for (size_t i = 0; i < COUNT_OF(buttons); i++) {
            if (event.bstate & buttons[i].mask) {
                key = buttons[i].key;
                key.y = event.y;
                key.x = event.x;
            }
        }
    }
    return key;
}

Key terminal_read_key(void) {
    wint_t code = 0;
    bool ready = await_key();
    errno = 0;
    int status = ready ? get_wch(&code) : ERR;
    if (status == ERR) {
        hung_up |= errno != EINTR && errno != EILSEQ && !isatty(fileno(keyboard));
        return (Key){.kind = hung_up ? KEY_IS_HANGUP : KEY_IS_INTERRUPT};
    }
    if (status == KEY_CODE_YES && code == KEY_RESIZE)
        return (Key){.kind = KEY_IS_RESIZE};
    progress_start();
    if (status == KEY_CODE_YES && code == KEY_MOUSE)
        return read_mouse();
    Key key = {status == KEY_CODE_YES ? KEY_IS_SPECIAL : KEY_IS_CHARACTER, code, ""};
    name_key(&key, (int)code);
    return key;
}

bool terminal_has_input(void) {
    wint_t code = 0;
    int status = wget_wch(peephole, &code);
    if (status == KEY_CODE_YES)
        ungetch((int)code);
    else if (status == OK)
        unget_wch((wchar_t)code);
    return status != ERR;
}

bool terminal_key_is_due(void) {
    return hung_up || terminal_has_input();
}

void terminal_use_mouse(bool wanted) {
    mousemask(wanted ? BUTTON1_PRESSED | BUTTON1_RELEASED | BUTTON4_PRESSED | BUTTON5_PRESSED : 0,
              NULL);
}

/* OSC 52, which takes the text in base64. */
void terminal_copy(Str text) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    fputs("\033]52;c;", stdout);
    for (size_t at = 0; at < text.len; at += 3) {
        size_t count = MIN(text.len - at, 3);
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (i < count ? (unsigned char)text.ptr[at + i] : 0U);
        for (size_t i = 0; i < 4; i++)
            putchar(i <= count ? digits[bits >> (18 - 6 * i) & 63] : '=');
    }
    putchar('\a');
    fflush(stdout);
}

void terminal_clear(void) {
    erase();
}

void terminal_forget_screen(void) {
    clearok(curscr, TRUE);
}

void terminal_show(void) {
    progress_stop();
    refresh();
}

void terminal_place_cursor(int y, int x) {
    curs_set(y >= 0);
    if (y >= 0)
        move(y, x);
}
