/* Decides which words of a line stand for a node or an op kind, and which are only English. */
#ifndef DIALECTS_FORMATS_LOG_MENTIONS_H
#define DIALECTS_FORMATS_LOG_MENTIONS_H

#include "dialects/formats/log/line.h"
#include "dialects/formats/log/names.h"

typedef enum Emphasis {
    EMPHASIS_CALLER, /* only a call on the way to the node */
    EMPHASIS_BARE,
    EMPHASIS_MARKED,  /* in quotes, or written as a tensor */
    EMPHASIS_SUBJECT, /* called a node, or the location of a diagnostic */
} Emphasis;

typedef struct Mention {
    Op *op;
    Emphasis emphasis;
} Mention;

typedef struct Mentions {
    Vec(Mention) nodes;
    Vec(const OpKind *) kinds;
    size_t other_words; /* that could be part of a reason */
} Mentions;

/* Replaces the contents. `is_about_ops` says that the message so far speaks of ops. */
void mentions_find(Mentions *found, LogNames *names, const LogLine *line, bool is_about_ops);
void mentions_free(Mentions *found);

#endif
