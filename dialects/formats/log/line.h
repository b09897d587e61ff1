/* Splits a line of a log into words, and tells how gravely it speaks. It knows no graph. */
#ifndef DIALECTS_FORMATS_LOG_LINE_H
#define DIALECTS_FORMATS_LOG_LINE_H

#include "ir/support/table.h"

typedef enum LogLevel {
    LOG_LISTING, /* a stack frame, source code or IR */
    LOG_PLAIN,
    LOG_INFO,
    LOG_WARNING,
    LOG_ERROR,
    LOG_EXCEPTION,
} LogLevel;

enum WordRole {
    WORD_NODE = 1 << 0,        /* introduces a node's name */
    WORD_OP = 1 << 1,          /* introduces a name or a kind */
    WORD_TYPE = 1 << 2,        /* introduces a kind */
    WORD_NAME = 1 << 3,        /* "name", which may be the name of anything */
    WORD_PREPOSITION = 1 << 4, /* as in "of node" */
    WORD_VERB = 1 << 5,        /* follows a subject */
    WORD_TROUBLE = 1 << 6,
    WORD_DOUBT = 1 << 7,   /* may mean trouble, as "not" does */
    WORD_FILLER = 1 << 8,  /* gives no reason */
    WORD_SUPPORT = 1 << 9, /* speaks of what a tool can convert */
    WORD_INFO = 1 << 10,
    WORD_WARNING = 1 << 11,
    WORD_ERROR = 1 << 12,
};

typedef struct LogWord {
    Str text;
    unsigned roles;
} LogWord;

/* All zeroes is ready for a log's first line. */
typedef struct LogLine {
    Str text;
    Vec(LogWord) words; /* none in a listing or at LOG_INFO */
    unsigned roles;     /* of all its words */
    LogLevel level;
    bool states_level;   /* as against a level that its words suggest */
    bool source_follows; /* it is a Python stack frame */
    Table vocabulary;
} LogLine;

/* `text` must be followed by a line break or a NUL. */
void log_line_read(LogLine *line, Str text);
/* What a line says, without its level, its source's position and the exception's class. */
Str log_line_gist(Str text);
void log_line_free(LogLine *line);

#endif
