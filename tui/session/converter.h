/* Runs a converter on a temporary copy of the module. */
#ifndef TUI_SESSION_CONVERTER_H
#define TUI_SESSION_CONVERTER_H

#include "tui/session/scratch.h"
#include "tui/session/session.h"

typedef struct Converter {
    /* `tflite` or `xla`, for islet's own script; or else a line for the shell. There `{}` is the
     * path of the copy, in the format that was opened; `{}.pb`, `{}.pbtxt` and `{}.mlir` ask for
     * that one. The line gets $ISLET_MODEL, $ISLET_INPUTS, $ISLET_OUTPUTS and $ISLET_FOLDER. */
    Str command;
    double most_seconds;  /* or 0 for no limit */
    const char *progress; /* shown before the count of seconds; or NULL */
} Converter;

/* All zeroes is an empty one. */
typedef struct Conversion {
    ProcessResult result;
    Scratch scratch;
    const char *copy;    /* in the scratch folder; its path, which the log may mention */
    Str inputs, outputs; /* the names, separated by commas */
    Buf line;            /* for the shell */
    Arena arena;
} Conversion;

bool converter_is_built_in(Str command);

/* Saves the module as it is now, runs the converter on that, and removes the copy. It fails, with
 * a sentence in the session's `error`, only if the converter could not be tried: the module cannot
 * be saved, or there is no such program. Call conversion_free regardless. */
bool converter_run(Session *s, const Converter *converter, Conversion *conversion);
void conversion_free(Conversion *conversion);

/* The same in steps, for a caller with files of its own in the folder. It ends them with
 * scratch_remove. */
bool conversion_prepare(Session *s, const Converter *converter, Conversion *conversion);
bool conversion_run(Session *s, const Converter *converter, Conversion *conversion);
/* The path of a file in the folder. */
const char *conversion_file(Conversion *conversion, const char *name);

#endif
