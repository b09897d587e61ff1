/* What a failed run says, less all that changes as the graph shrinks. */
#ifndef REWRITE_REDUCE_GIST_H
#define REWRITE_REDUCE_GIST_H

#include "ir/module.h"

/* All zeroes has no message, and any log matches it. */
typedef struct Gist {
    Str message; /* the line that gives the reason, without its locations */
    Table names; /* of Pair: every name that the module has had */
    Arena arena;
} Gist;

/* The last words of a program that crashed say nothing, unless they are an error. */
void gist_read(Gist *gist, Str log, bool crashed);
/* Call it for the module of each log, the first included. */
void gist_learn_names(Gist *gist, const Module *module);
/* Whether a line of the log is the message, but for names, numbers, paths and locations. */
bool gist_is_in(Gist *gist, Str log);
void gist_free(Gist *gist);

#endif
