/* A sign of life on the bottom line while a key takes long to answer. A timer writes it, so slow
 * code needs to know nothing of it. */
#ifndef TUI_SCREEN_PROGRESS_H
#define TUI_SCREEN_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

void progress_start(void);
/* From now on the sign comes within a frame, and not after half a second; or no longer. */
void progress_be_prompt(bool wanted);
bool progress_is_shown(void);
/* Shows the sign at once, with other words on how to stop. */
void progress_tell(const char *how_to_stop);
/* Shows a number beside the sign, until this is called with NULL. */
void progress_count(const uint64_t *count, const char *unit);
/* If the sign was shown, the next refresh redraws its line. */
void progress_stop(void);

#endif
