/* Between the files of this folder. A variable's handle or ref becomes its value, which flows along
 * the same edges. A write becomes an op that computes the new value, and what comes after the write
 * reads that. */
#ifndef REWRITE_EDITS_FREEZE_FREEZER_H
#define REWRITE_EDITS_FREEZE_FREEZER_H

#include "dialects/analysis/recursion.h"
#include "dialects/tf/saved_resources.h"
#include "rewrite/edits/edits.h"
#include "rewrite/edits/freeze/freeze.h"

typedef struct Variable {
    const void *identity;
    Op *op; /* the first that makes it */
    const Type *type;
    OpList nodes;         /* all that make it */
    Op *output;           /* gives its last value, if the main graph writes it */
    bool is_set_up;       /* an initialiser assigns it */
    Tensor *set_up_value; /* that, if it is a constant */
} Variable;

typedef struct Freezer {
    Freezing *freezing;
    Module *module;
    Table by_identity;
    Vec(Variable *) variables;
    bool takes_constants; /* for variables, where they are used as handles */
    Table copied;         /* the set of functions that have a copy */
    Flow flow;
    Recursion sizes;
    uint64_t most_ops, depth;
    Arena arena;
    Buf *error;
} Freezer;

/* A node reads a variable, writes it, or both. */
typedef struct Access {
    Variable *variable;
    Op *node;
    Use *read;      /* or NULL */
    Value *written; /* or NULL */
} Access;

/* A graph under conversion. */
typedef struct Scope {
    Freezer *freezer;
    Op *function;
    Table holdings;  /* which variable each value stands for */
    Table histories; /* of History */
    Vec(Access) accesses;
    Vec(Variable *) written;
    bool has_control_flow;
} Scope;

/* What becomes of one variable in a graph. */
typedef struct History {
    const Variable *variable;
    Value *first, *last;  /* `last` is NULL if it is not written */
    Vec(Access) accesses; /* while they are put in order */
} History;

/* freeze.c */

Variable *freezer_variable(Freezer *f, Op *op);
/* Fails with the node's name, `before`, the variable's name and `after`. */
bool freezer_refuse(Freezer *f, const Op *node, const char *before, const Variable *variable,
                    const char *after);

/* Hands over the users of a node's first result and of its control, and erases it. */
void freezer_replace_node(Op *node, Op *successor);
bool freezer_read_saved(Freezer *f, Op *resource, SavedValues *values);

/* handles.c */

/* These return NULL if the scope has none. */
Variable *scope_variable(Scope *scope, const Value *value);
History *scope_history(Scope *scope, const Variable *variable);
/* Records that a value stands for the variable, and gives it the variable's type. */
void scope_hold(Scope *scope, Value *value, Variable *variable);
void scope_add_access(Scope *scope, Access access);
bool scope_convert(Scope *scope);
void scope_free(Scope *scope);

/* accesses.c */

bool op_writes_variable(const Op *op);
/* Whether the op sets its variable to its second input. */
bool op_overwrites_variable(const Op *op);
/* Replaces a node whose first input was a variable with ops on values. The access has no node if
 * there are none for its kind. */
Access access_as_values(Op *node, Variable *variable);

/* calls.c */

bool scope_convert_call(Scope *scope, Op *node);

/* versions.c */

/* Gives each access the value of the last write before it. */
bool scope_order_accesses(Scope *scope);

/* initializers.c */

/* Bakes in what the loader does after restoring, and erases what the outputs do not need. */
bool freezer_take_setup(Freezer *f, Op *graph);
void freezer_prune(Freezer *f, Op *graph);

#endif
