/* How many numbers look at a glance. */
#ifndef TUI_SESSION_SUMMARY_TEXT_H
#define TUI_SESSION_SUMMARY_TEXT_H

#include "dialects/tensor/summary.h"
#include "tui/session/listing.h"

enum { SUMMARY_LINES = 3, SUMMED_UP_AT_ONCE = 1 << 18 /* numbers, between two keys */ };

/* Styled: the histogram between the least and the most; the mean and the share of zeros; and the
 * NaNs and infinities. A line that has nothing to say stays empty. */
void write_summary(Buf lines[SUMMARY_LINES], const Summary *summary);
/* Adds those that are not empty. */
void list_summary_lines(Listing *out, const Summary *summary);

#endif
