/* One command's work on one node or many, and the operands that its words stand for. */
#ifndef TUI_COMMANDS_EDITING_H
#define TUI_COMMANDS_EDITING_H

#include "rewrite/edits/edits.h"
#include "tui/commands/command.h"

/* A lookup goes over the function, so the words are read once for all the nodes in one. */
typedef struct OperandCache {
    bool is_filled;
    const Op *function;
    NewNode new;
    Vec(size_t) own_places; /* among the operands, of the node that is edited */
    Buf failure;
    Vec(NumpyFile *) files; /* by word */
    Arena arena;
} OperandCache;

typedef struct Editing {
    Session *s;
    Str first; /* the word for the nodes */
    Args rest; /* the words after it, and in `after_first` the same as they were typed */
    Batch batch;
    OperandCache operands;
    NodeRef successor;     /* of the last node, if a new op has taken its place */
    bool has_retyped;      /* the nodes were given another element type */
    bool has_moved_cursor; /* to a node that the edit made */
    bool has_warned;
} Editing;

typedef bool NodeEdit(Editing *e, NodeRef node);

/* editing.c */

/* Of several nodes, it skips those on which the edit fails and says so. It fails if all do. */
bool edit_nodes(Session *s, Args args, const NodeRefs *targets, NodeEdit *edit);
/* The same for the nodes that the first word stands for, or else for the cursor's. */
bool edit_each(Session *s, Args args, NodeEdit *edit);

/* operand_words.c. These give NULL on failure, and else what lasts until the next call. */

/* What the word of `rest` with this index means at a node. */
const Operand *editing_source(Editing *e, NodeRef node, size_t index);
/* From a kind, operands and settings. With `reads_node`, the node is the first operand, or stands
 * for each `_`. */
NewNode *editing_new_node(Editing *e, NodeRef node, bool reads_node);
void operand_cache_free(OperandCache *cache);

#endif
