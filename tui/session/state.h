/* What islet keeps between runs. */
#ifndef TUI_SESSION_STATE_H
#define TUI_SESSION_STATE_H

#include "ir/support/str.h"

/* Adds the path of the folder, which may be missing, or returns false if none is set. */
bool state_folder(Buf *path);
/* Adds the path of a file in $XDG_STATE_HOME/islet, and makes that folder, private, if it is
 * missing. Returns false if there is no such place. */
bool state_path(Buf *path, const char *name);

#endif
