/* Finds a module's ops by what a log calls them: a name, a kind or a position. */
#ifndef DIALECTS_FORMATS_LOG_NAMES_H
#define DIALECTS_FORMATS_LOG_NAMES_H

#include "ir/module.h"
#include "ir/support/pace.h"

typedef struct LogNames {
    Module *module;
    Str file_name;          /* the module's own, without its folder */
    Table nodes, namesakes; /* the first node of each name; later ones, by function too */
    Table functions, kinds, folded_kinds; /* pairs */
    Table positions;                      /* pairs for "file:line", made when first needed */
    bool has_positions;
    Arena arena;
} LogNames;

/* Whether a log could be about this op, as against what merely holds or ends others. */
bool log_may_name(const Op *op);

void log_names_index(LogNames *names, Module *module, const char *model_path, Pace *pace);
/* `path` may lead through an import's scope and through calls. `function` may be empty. */
Op *log_names_node(LogNames *names, Str path, Str function);
/* A kind that some op has, with or without its dialect. */
const OpKind *log_names_kind(LogNames *names, Str word);
/* The same for a kind in capitals, as runtimes call their builtins: "CONV_2D". */
const OpKind *log_names_builtin(LogNames *names, Str word);
/* The op on a line of the module's own text, or that a line of Python made. */
Op *log_names_position(LogNames *names, Str file, uint32_t line);
void log_names_free(LogNames *names);

#endif
