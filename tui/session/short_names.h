/* Shortens node names so that they can still be told apart. All text here is styled. */
#ifndef TUI_SESSION_SHORT_NAMES_H
#define TUI_SESSION_SHORT_NAMES_H

#include "tui/session/listing.h"

typedef Vec(Str) Rivals;

/* Adds the name in at most `width` columns. It keeps its end and the parts in which it differs from
 * its rivals, as in `…/forward_lstm/…/kernel`. It may be among them itself. */
void shorten_name(Buf *out, Str text, const Rivals *rivals, int width);

/* Adds the words of a line that are names with scopes. */
void list_scoped_names(Rivals *names, Str line);
/* Adds the line, with each such word shortened. A column that follows one stays a column. */
void shorten_scoped_names(Buf *out, Str line, const Rivals *rivals, int width);

#endif
