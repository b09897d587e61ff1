/* The real program in a pty, seen through libvterm. It is stopped at the end of the test. */
#ifndef TESTS_SUPPORT_TERMINAL_H
#define TESTS_SUPPORT_TERMINAL_H

#include "tests/support/check.h"

#include <sys/types.h>
#include <termios.h>
#include <vterm.h>

typedef struct Terminal {
    VTerm *vterm;
    VTermScreen *screen;
    int pty;
    pid_t child; /* 0 once it has exited */
    int status;
    bool in_alternate_screen;
    Buf received; /* every byte so far */
} Terminal;

typedef struct Launch {
    int columns, rows;              /* 80x24 if zero */
    const char *const *arguments;   /* ends with NULL */
    const char *const *environment; /* NAME=VALUE, ending with NULL; or NULL */
    const char *input;              /* a file for standard input, or NULL */
    const char *program;            /* islet if NULL */
} Launch;

#define KEY_UP "\033OA"
#define KEY_DOWN "\033OB"
#define KEY_RIGHT "\033OC"
#define KEY_LEFT "\033OD"

Terminal *terminal_launch(Launch launch);
/* Opens a file, and waits until it has been drawn and checked. */
Terminal *terminal_open(const char *path, int columns, int rows);
/* Opens it in a small window, and then in a large one. */
#define each_size(terminal, path)                                                                 \
    for (int is_large = 0; is_large < 2 && ((terminal) = terminal_open(path, is_large ? 160 : 80, \
                                                                       is_large ? 50 : 24));      \
         is_large++)
void terminal_type(Terminal *terminal, const char *keys);
void terminal_resize(Terminal *terminal, int columns, int rows);
/* Tells only the program, since libvterm cannot shrink to one column, and waits for it to draw. */
void terminal_claim_size(Terminal *terminal, int columns, int rows);
/* Takes in what the program writes until it pauses for this long. */
void terminal_settle(Terminal *terminal, int milliseconds);
/* Waits for the program to end. A signal gives a negative status. */
int terminal_wait(Terminal *terminal);

const char *terminal_text(Terminal *terminal);
/* The rows in reverse video, and of the header only the cursor's name if that has a scope. */
const char *terminal_selection(Terminal *terminal);

/* These wait for the screen to be as described, and fail if it never is. */
#define see(terminal, text) terminal_expect(terminal, terminal_text, text, true, __FILE__, __LINE__)
#define see_no(terminal, text) \
    terminal_expect(terminal, terminal_text, text, false, __FILE__, __LINE__)
#define see_selected(terminal, text) \
    terminal_expect(terminal, terminal_selection, text, true, __FILE__, __LINE__)
void terminal_expect(Terminal *terminal, const char *(*view)(Terminal *), const char *text,
                     bool wanted, const char *file, int line);

/* Adds the cells as SVG elements, for a picture of this size. */
void terminal_draw_svg(Terminal *terminal, Buf *out);
void terminal_begin_svg(Buf *out, int columns, int rows);

#endif
