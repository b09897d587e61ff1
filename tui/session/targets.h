/* The nodes that a word of a command stands for. */
#ifndef TUI_SESSION_TARGETS_H
#define TUI_SESSION_TARGETS_H

#include "tui/session/session.h"

/* Appends what a word means: a NODE; several with commas between them; those whose names match a
 * pattern with * or ? in it, and perhaps an output's index after it; or `marked`. Fails if it means
 * none. */
bool session_find_targets(Session *s, Str word, NodeRefs *targets);
/* The same, preferring the function of `near` to the cursor's. */
bool session_find_targets_near(Session *s, NodeRef near, Str word, NodeRefs *targets);
/* Adds a word that means the node whatever the cursor and the marks are. */
void write_node_word(Buf *out, NodeRef node);

bool session_is_marked(const Session *s, const Op *op);
void session_set_marked(Session *s, const Op *op, bool marked);

#endif
