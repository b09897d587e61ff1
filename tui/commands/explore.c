/* Commands that find nodes, regroup the tree, trace dependencies and compare modules. */
#include "tui/commands/explore.h"

const Command exploring_commands[] = {
    {"find", "[TERM...]", "F", cmd_query,
     "List the nodes that match every term: part of a name; name=, op=, dialect=, type=, device=, "
     "frame=, function= or ATTRIBUTE= with a value, a glob or a /regex/; is=dynamic, is=unused, "
     "is=error or is=warning. A leading ! means not.",
     "find op=Const frame=loop !value=1"},
    {"filter", "[TERM...]", "&", cmd_filter,
     "Show only the matching nodes in the tree. Alone, show all again.", "filter op=Switch"},
    {"select", "TERM...", NULL, cmd_select,
     "Mark the matching nodes and no others. An edit then takes `marked` for NODE.",
     "select op=Identity"},
    {"group", "[control|scope|device|order]", "#", cmd_group,
     "Arrange the tree by loops and conds, by name scope, by device or as in the file. Alone, take "
     "the next of these.",
     "group scope"},
    {"trivia", "[hide|show]", "H", cmd_trivia,
     "Hide constants and Identities, or show them again. A hidden constant appears at its user.",
     "trivia hide"},
    {"upstream", "[NODE]", "a", cmd_trace,
     "Show what a node depends on, as a tree. Control edges and back edges are marked.",
     "upstream loop/Less", COMPLETE_NODE, false},
    {"downstream", "[NODE]", "A", cmd_trace, "The same for what depends on it.", "downstream zero",
     COMPLETE_NODE, true},
    {"path", "[NODE] [NODE]", "O", cmd_path,
     "Show a shortest way from one node to another. With one node, from the nearest input to it.",
     "path n steps", COMPLETE_NODE},
    {"origin", "[NODE] [DIM]", NULL, cmd_origin,
     "Follow each dynamic dimension, or number DIM from 0, upstream to where it first appears.",
     NULL, COMPLETE_NODE},
    {"callees", "[NODE]", "J", cmd_callees,
     "Go into the function that a node calls. With several, pick one.", NULL, COMPLETE_NODE},
    {"callers", "[NODE]", "K", cmd_callers,
     "Go to what calls the function that a node is in. With several, pick one.", NULL,
     COMPLETE_NODE},
    {"diff", "[opened|previous|PATH]", "=", cmd_diff,
     "Compare by structure with the file as opened, the previous stage or another file. Alone: as "
     "opened, or the previous stage if this one is unedited.",
     "diff opened", COMPLETE_PATH},
    {"history", "[all]", NULL, cmd_history,
     "List the stages that changed something, or all, with what each did to the op counts.",
     "history all"},
    {"first", "TERM...", NULL, cmd_first,
     "Go to the first stage in which a node matches. is=error finds where verification first "
     "fails.",
     "first dialect=tf"},
    {0},
};
