/* The keyboard while a command takes long. Keys that come meanwhile are counted on the bottom line
 * and kept, so that they act on what the command leaves. Esc, if no key is before it, stops it. */
#ifndef TUI_SCREEN_KEYS_H
#define TUI_SCREEN_KEYS_H

#include "tui/screen/terminal.h"

/* A long job calls this now and then. It does not look at the IR, and may set `interrupted`. */
void keys_listen(void);
/* These are as the terminal's own, but the keys that were kept come first. */
Key keys_read(void);
bool keys_are_due(void);

#endif
