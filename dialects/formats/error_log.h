/* Finds the nodes that a converter's error log is about. */
#ifndef DIALECTS_FORMATS_ERROR_LOG_H
#define DIALECTS_FORMATS_ERROR_LOG_H

#include "ir/diagnostic.h"

typedef struct Finding {
    Op *op;
    const char *message;
    OpList others;   /* that the same message names */
    bool is_by_kind; /* the log names only its kind */
} Finding;

/* All zeroes is empty. It belongs to one module. */
typedef struct ErrorLog {
    Vec(Finding) findings; /* the likeliest first */
    Pace *pace;            /* of error_log_read, or NULL */
    Arena arena;
} ErrorLog;

/* `model_path` is what the log would call the module's own file. `text` may be as it was
 * captured: see log/text.h. */
void error_log_read(ErrorLog *log, Module *module, const char *model_path, Str text);
/* Adds the findings whose ops are still in the module. */
void error_log_report(Diagnostics *d, const ErrorLog *log);
void error_log_free(ErrorLog *log);

#endif
