/* The stages of a dump, with what each changed. They are compared while no key waits. */
#ifndef TUI_SCREEN_VIEW_STAGES_H
#define TUI_SCREEN_VIEW_STAGES_H

#include "tui/screen/screen.h"

/* Unless `shows_all`, stages that turn out to have changed nothing are hidden. */
void stages_view_open(Screen *screen, bool shows_all);
/* Its number and title, styled. */
void write_stage(Buf *out, const Document *document, size_t index);

#endif
