/* Recovers what a program printed from the forms in which logs are kept. */
#ifndef DIALECTS_FORMATS_LOG_TEXT_H
#define DIALECTS_FORMATS_LOG_TEXT_H

#include "ir/support/pace.h"
#include "ir/support/str.h"

/* Fills an empty buffer, and terminates it. Undoes UTF-16, JSON, Python's escapes, terminal codes,
 * timestamps, and the prefix that a CI system puts before each line. `pace` may be NULL. */
void log_text_recover(Buf *out, Str captured, Pace *pace);
/* Turns UTF-16 into UTF-8. Returns false, and writes nothing, for other text. */
bool log_text_from_utf16(Buf *out, Str text);
/* Whether it has a pass dump or an error that quotes an op. */
bool log_text_quotes_ir(Str text);

#define LOG_DUMP_TITLE "IR Dump "
#define LOG_CURRENT_OPERATION "see current operation:"

#endif
