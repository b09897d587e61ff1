/* What the help says beside the commands and the ops. Each list ends with an item of all zeroes. */
#ifndef TUI_COMMANDS_HELP_TABLES_H
#define TUI_COMMANDS_HELP_TABLES_H

#include "tui/session/session.h"

typedef enum SignPlace { IN_TREE = 1, IN_DRAWING = 2 } SignPlace;

typedef struct Sign {
    const char *look;
    unsigned places; /* of SignPlace */
    const char *meaning;
} Sign;

extern const Sign all_signs[];

typedef struct Topic {
    const char *name, *summary;
    const char *text;     /* or NULL */
    const char *commands; /* that belong to it, separated by spaces */
    unsigned signs;       /* of SignPlace */
} Topic;

extern const Topic all_topics[];

/* The line on a kind of op; empty if there is none. */
Str help_on_op(Str name);
/* The topic that is about what the screen shows now. Its commands are those that matter most. */
const Topic *topic_of_view(const Screen *screen);

#endif
