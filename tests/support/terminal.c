#include "tests/support/terminal.h"

#include <fcntl.h>
#include <locale.h>
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

/* Only a failing test ever waits this long. */
enum { PATIENCE_MS = 10000, POLL_MS = 50 };

static int note_property(VTermProp property, VTermValue *value, void *terminal) {
    if (property == VTERM_PROP_ALTSCREEN)
        ((Terminal *)terminal)->in_alternate_screen = value->boolean;
    return 1;
}

/* A program that is killed at once writes no coverage counts. */
static void ask_to_end(Terminal *terminal) {
    enum { GRACE_MS = 1000, MOST_READS = 1000 };
    char ignored[4096];
    kill(terminal->child, SIGTERM);
    for (int i = 0; i < MOST_READS; i++)
        if (poll(&(struct pollfd){terminal->pty, POLLIN}, 1, GRACE_MS) <= 0 ||
            read(terminal->pty, ignored, sizeof ignored) <= 0)
            return;
}

static void release(void *subject) {
    Terminal *terminal = subject;
    if (terminal->child) {
        ask_to_end(terminal);
        kill(terminal->child, SIGKILL);
        waitpid(terminal->child, NULL, 0);
    }
    close(terminal->pty);
    vterm_free(terminal->vterm);
    buf_free(&terminal->received);
    free(terminal);
}

static _Noreturn void become_program(const Launch *launch, const char *program, const char *home) {
    Vec(const char *) arguments = {0};
    vec_push(&arguments, program);
    for (size_t i = 0; i == 0 || launch->arguments[i - 1]; i++)
        vec_push(&arguments, launch->arguments[i]);
    setenv("TERM", "xterm-256color", 1);
    setenv("LC_ALL", "C.UTF-8", 1);
    setenv("HOME", home, 1);
    const char *inherited[] = {"XDG_STATE_HOME", "NO_COLOR", "EDITRC",
                               "LINES",          "COLUMNS",  "VISUAL"};
    for (size_t i = 0; i < COUNT_OF(inherited); i++)
        unsetenv(inherited[i]);
    for (const char *const *setting = launch->environment; setting && *setting; setting++)
        putenv((char *)*setting);
    if (launch->input)
        dup2(open(launch->input, O_RDONLY), STDIN_FILENO);
    execv(program, (char *const *)arguments.items);
    _exit(127);
}

Terminal *terminal_launch(Launch launch) {
    static const VTermScreenCallbacks callbacks = {.settermprop = note_property};
    setlocale(LC_CTYPE, "C.UTF-8");
    struct winsize size = {.ws_row = (unsigned short)(launch.rows ? launch.rows : 24),
                           .ws_col = (unsigned short)(launch.columns ? launch.columns : 80)};
    Terminal *terminal = mem_zeroed(1, sizeof *terminal);
    terminal->vterm = vterm_new(size.ws_row, size.ws_col);
    vterm_set_utf8(terminal->vterm, true);
    terminal->screen = vterm_obtain_screen(terminal->vterm);
    vterm_screen_set_callbacks(terminal->screen, &callbacks, terminal);
    vterm_screen_enable_altscreen(terminal->screen, true);
    vterm_screen_reset(terminal->screen, true);
    const char *program = launch.program ? launch.program : islet_path(), *home = scratch_path("");
    terminal->child = forkpty(&terminal->pty, NULL, NULL, &size);
    if (terminal->child == 0)
        become_program(&launch, program, home);
    assert_true(terminal->child > 0);
    at_end_of_test(release, terminal);
    return terminal;
}

Terminal *terminal_open(const char *path, int columns, int rows) {
    Terminal *terminal = terminal_launch((Launch){columns, rows, (const char *[]){path, NULL}});
    see(terminal, " help");
    see_no(terminal, "checking");
    return terminal;
}

void terminal_type(Terminal *terminal, const char *keys) {
    assert_int_equal(write(terminal->pty, keys, strlen(keys)), strlen(keys));
}

static void set_pty_size(Terminal *terminal, int columns, int rows) {
    ioctl(terminal->pty, TIOCSWINSZ,
          &(struct winsize){(unsigned short)rows, (unsigned short)columns, 0, 0});
}

void terminal_resize(Terminal *terminal, int columns, int rows) {
    vterm_set_size(terminal->vterm, rows, columns);
    set_pty_size(terminal, columns, rows);
}

/* Returns 1 if something arrived, 0 if nothing did, and -1 if the program has gone. */
static int receive(Terminal *terminal, int milliseconds) {
    char bytes[BUFSIZ];
    if (poll(&(struct pollfd){terminal->pty, POLLIN, 0}, 1, milliseconds) <= 0)
        return 0;
    ssize_t count = read(terminal->pty, bytes, sizeof bytes);
    if (count <= 0)
        return -1;
    buf_add(&terminal->received, (Str){bytes, (size_t)count});
    vterm_input_write(terminal->vterm, bytes, (size_t)count);
    return 1;
}

void terminal_settle(Terminal *terminal, int milliseconds) {
    while (receive(terminal, milliseconds) > 0) {
    }
}

void terminal_claim_size(Terminal *terminal, int columns, int rows) {
    terminal_settle(terminal, 0);
    size_t before = terminal->received.len;
    set_pty_size(terminal, columns, rows);
    while (!str_find(str_skip(buf_str(&terminal->received), before), STR("\033[2J")))
        if (receive(terminal, PATIENCE_MS) <= 0)
            fail_msg("nothing is drawn at %dx%d:\n%s", columns, rows, terminal_text(terminal));
}

int terminal_wait(Terminal *terminal) {
    int state = 1;
    while (state > 0)
        state = receive(terminal, PATIENCE_MS);
    if (state == 0)
        fail_msg("the program does not end:\n%s", terminal_text(terminal));
    waitpid(terminal->child, &terminal->status, 0);
    terminal->child = 0;
    assert_lacks(buf_cstr(&terminal->received), "LeakSanitizer");
    return WIFEXITED(terminal->status) ? WEXITSTATUS(terminal->status)
                                       : -WTERMSIG(terminal->status);
}

static const char *rows_of(Terminal *terminal, bool only_selected) {
    int rows = 0, columns = 0;
    vterm_get_size(terminal->vterm, &rows, &columns);
    Buf text = {0};
    for (VTermPos at = {only_selected, 0}; at.row < rows; at = (VTermPos){at.row + 1, 0}) {
        for (VTermScreenCell cell; at.col < columns; at.col += MAX(cell.width, 1)) {
            vterm_screen_get_cell(terminal->screen, at, &cell);
            if (!only_selected || cell.attrs.reverse)
                buf_printf(&text, "%lc", cell.chars[0] ? cell.chars[0] : ' ');
        }
        buf_char(&text, '\n');
    }
    return kept(&text);
}

const char *terminal_text(Terminal *terminal) {
    return rows_of(terminal, false);
}

/* The header's last word with a slash, other than the model's name. */
static Str full_name_in_header(Terminal *terminal) {
    Str text = str_of(terminal_text(terminal)), header = str_trim(str_cut(&text, '\n')),
        name = STR("");
    for (str_cut(&header, ' '); header.len;) {
        Str word = str_cut(&header, ' ');
        name = str_find(word, STR("/")) ? word : name;
    }
    return name;
}

const char *terminal_selection(Terminal *terminal) {
    Str name = full_name_in_header(terminal);
    return text_of("%s%.*s", rows_of(terminal, true), STR_ARG(name));
}

void terminal_expect(Terminal *terminal, const char *(*view)(Terminal *), const char *text,
                     bool wanted, const char *file, int line) {
    terminal_settle(terminal, 0);
    for (int waited = 0; (strstr(view(terminal), text) != NULL) != wanted;) {
        int state = receive(terminal, POLL_MS);
        waited += state ? 0 : POLL_MS;
        if (state < 0 || waited > PATIENCE_MS) {
            fprintf(stderr, "the screen shows:\n%s", terminal_text(terminal));
            check_contains(view(terminal), text, wanted, file, line);
        }
    }
}
