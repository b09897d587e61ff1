/* The terminal: starting and restoring it, keys, and drawing styled text. */
#ifndef TUI_SCREEN_TERMINAL_H
#define TUI_SCREEN_TERMINAL_H

#include "tui/session/listing.h"

typedef struct Box {
    int y, x, height, width;
} Box;

typedef enum KeyKind {
    KEY_IS_CHARACTER,
    KEY_IS_SPECIAL,
    KEY_IS_RESIZE,
    KEY_IS_INTERRUPT,
    KEY_IS_HANGUP
} KeyKind;

typedef struct Key {
    KeyKind kind;
    uint32_t character;
    char name[sizeof "Backspace"]; /* as the command table writes it; empty if it has none */
    int y, x;                      /* of a Click */
} Key;

bool terminal_start(Buf *error);
/* Safe to call at any time, and twice. */
void terminal_stop(void);
/* Gives the terminal back, for another program to use until terminal_resume. */
void terminal_suspend(void);
void terminal_resume(void);
Box terminal_size(void);
/* Shows what has been drawn, and waits. */
Key terminal_read_key(void);
bool terminal_has_input(void);
/* Whether terminal_read_key would return at once. */
bool terminal_key_is_due(void);
void terminal_use_mouse(bool wanted);
/* Asks the terminal to put text on its clipboard. It may ignore that. */
void terminal_copy(Str text);
void terminal_clear(void);
/* Shows what has been drawn, which counts as the answer to the last key. */
void terminal_show(void);
/* The next showing writes every cell anew. */
void terminal_forget_screen(void);
/* A negative row hides the cursor. */
void terminal_place_cursor(int y, int x);

typedef enum Highlight {
    NO_HIGHLIGHT,
    SELECTED,
    SELECTED_ERROR,
    SELECTED_ELSEWHERE,
    IN_BAR
} Highlight;

/* Fills the whole width. Text that is too long loses its end. */
void draw_line(int y, int x, int width, Str text, Highlight highlight);
/* Draws as much as fits, breaking at spaces, and returns the rows that all of it needs. A box of
 * no height only measures. */
int draw_wrapped(Box box, Str text, Highlight highlight);
/* A box one row high or one column wide. */
void draw_rule(Box box);
/* Draws a rule across the box, and returns the part below it. Both parts get side margins. */
Box draw_split_below(Box *box, int height);

#endif
