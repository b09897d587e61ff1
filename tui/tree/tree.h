/* The module as a tree of rows, with loops and conds from the flow analysis. Rows are made when
 * their parent is first looked into, and all are made anew when the module changes. */
#ifndef TUI_TREE_TREE_H
#define TUI_TREE_TREE_H

#include "dialects/analysis/flow.h"
#include "dialects/analysis/shapes/inference.h"
#include "ir/support/pace.h"
#include "tui/session/exploring.h"
#include "tui/session/listing.h"

typedef enum RowKind {
    ROW_OP,
    ROW_PORT, /* an input or output of a model */
    ROW_ARGUMENT,
    ROW_BLOCK, /* a heading, where an op has several blocks */
    ROW_LOOP,
    ROW_VARIABLE,
    ROW_INVARIANTS,
    ROW_CONDITION,
    ROW_COND,
    ROW_BRANCH, /* of a cond; or a loop's body, or what follows its last iteration */
    ROW_GROUP,  /* a name scope or a device */
    ROW_LAYER,
} RowKind;

typedef struct Port {
    Str key; /* in the signature, or empty */
    NodeRef node;
    bool is_output, is_guess;
} Port;

typedef enum LayerKind {
    LAYER_SCOPE, /* its row's op is the one that gives its output */
    LAYER_PART,  /* a function of a While, If or Case */
    LAYER_ASIDE, /* what is not on the way to the outputs */
} LayerKind;

typedef struct ModelLayer {
    Str name;
    LayerKind kind;
    Str path; /* the scope that names below it begin with, or empty */
} ModelLayer;

/* Whether a row unfolds into the functions that its op calls, and tree_find leads there. */
typedef enum Calls { CALLS_NOTHING, CALLS_AGAIN, CALLS_AT_HOME } Calls;

typedef struct Row {
    struct Row *parent, *prev, *next, *first, *last;
    Op *op; /* of a row that is not an op's own: its Merge, first Enter or first Switch */
    union {
        const Context *context;
        Value *argument;
        const Block *block;
        const struct Group *group;
        const Port *port;
        ModelLayer *layer;
        const Op *call; /* of a function: its home, or NULL */
    } of;
    uint32_t level;  /* one more than its depth; 0 until that is asked for */
    uint32_t number; /* of a variable; or how many a loop has, or how many nodes a group has */
    uint32_t errors, warnings;            /* its own and those below it */
    uint32_t first_problem, own_problems; /* an index into the session's list, and a count */
    uint32_t place;                       /* in the search index, from 1; or 0 */
    uint32_t nodes;                       /* these two count what is below it too, by layers */
    uint64_t parameters;
    uint8_t kind, calls;
    bool is_built, has_error, has_warning, has_rewrite;
    bool is_hidden; /* its parent does not list it, as with a stand-in from tree_find */
    bool is_layered : 1, starts_open : 1, has_loop : 1, is_supply : 1;
    bool is_repeat : 1, is_toggled : 1; /* a repeat keeps its own fold, since its op has others */
} Row;

typedef struct Group {
    Str name;
    uint32_t level; /* how many groups are around it */
} Group;

typedef enum Folding { FOLD_DEFAULT, FOLD_ALL, FOLD_NONE } Folding;

/* All zeroes is an empty tree. */
typedef struct Tree {
    Arrangement *arrangement;   /* or NULL; call tree_invalidate when it changes */
    const Inference *inference; /* for the text of the rows */
    Module *module;
    const Flow *flow;
    Pace *pace; /* or NULL; once it has stopped, rows are missing */
    uint64_t version;
    size_t journal_mark;
    bool is_patched;     /* by tree_patch, so `flow` is of the module before that */
    bool is_preview;     /* long blocks are cut short */
    uint64_t generation; /* grows whenever the rows are thrown away */
    Arena arena;
    Row *root;
    Row **by_op;
    size_t op_capacity;
    struct ContextRows *by_context;
    const Op *main;
    Vec(Row *) repeated_calls; /* whose rows have been made */
    /* What the user has folded outlives the rows. By op, a bit for each row that it can stand for.
     */
    Folding folding;
    Vec(uint32_t) toggled;
} Tree;

/* Throws the rows away, unless they are up to date. */
void tree_update(Tree *tree, Module *module, const Flow *flow);
/* The same for a first look, with rows for only the start of each block. If the arrangement is by
 * order, `flow` need not have run. */
void tree_preview(Tree *tree, Module *module, const Flow *flow);
/* The quick way to show a small edit: rows go with their ops, and come beside those of their
 * neighbours in the text. Loops, conds and groups stay as they were until the next update. If it
 * returns false, the tree must be updated before any other use. */
bool tree_patch(Tree *tree);
/* Takes over the rows of another tree of the same module, and leaves it the old ones to free. */
void tree_exchange_rows(Tree *tree, Tree *other);
/* Makes the next update throw them away. */
void tree_invalidate(Tree *tree);
void tree_free(Tree *tree);

bool row_can_fold(const Row *row);
bool row_is_open(const Tree *tree, const Row *row);
void row_set_open(Tree *tree, Row *row, bool open);
void tree_set_folding(Tree *tree, Folding folding);
/* Opens the rows above it. */
void tree_reveal(Tree *tree, const Row *row);

/* Which rows a walk enters: the open ones, all, or those that have a problem below them. */
typedef enum Reach { REACH_VISIBLE, REACH_ALL, REACH_PROBLEMS } Reach;

/* These step through the rows. NULL is the end. */
Row *tree_first(Tree *tree);
Row *tree_last(Tree *tree, Reach reach);
Row *tree_next(Tree *tree, Row *row, Reach reach);
Row *tree_previous(Tree *tree, Row *row, Reach reach);
/* The row after `row` among those that have been made below `top`. */
Row *row_walk(const Row *row, const Row *top);

/* The row of an argument or op, or of the nearest op around it that has one; or NULL. A node
 * that the arrangement hides gets a stand-in, so that other views can put the cursor on it. */
Row *tree_find(Tree *tree, NodeRef node);
NodeRef row_node(const Row *row);
/* The name scope that it stands for, without a slash at its end; or empty. */
Str row_scope(const Row *row);
/* How many rows it is inside. */
uint32_t row_depth(Row *row);

/* A row's columns, styled. */
typedef struct RowText {
    Buf name, what, type, controls;
} RowText;

void row_text(Tree *tree, Row *row, RowText *text);
/* The same, without the scopes that the rows above it name. */
void row_relative_text(Tree *tree, Row *row, RowText *text);
void row_text_free(RowText *text);
/* What a search looks at: its name and its kind of op, on lines of their own. */
void row_search_text(Buf *out, const Row *row);

#endif
