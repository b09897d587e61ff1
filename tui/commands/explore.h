/* The functions that the table in explore.c names, by the file that defines them. */
#ifndef TUI_COMMANDS_EXPLORE_H
#define TUI_COMMANDS_EXPLORE_H

#include "tui/commands/handlers.h"

/* find.c */
Handler cmd_query, cmd_select, cmd_filter, cmd_group, cmd_trivia;
/* trace.c */
Handler cmd_trace, cmd_path, cmd_origin, cmd_callees, cmd_callers;
/* compare.c */
Handler cmd_diff, cmd_first;
/* stages.c */
Handler cmd_history;

/* Free the query even if it fails. */
bool parse_query(Session *s, Args args, Query *query);

#endif
