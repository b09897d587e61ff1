/* What a user can do to a node. An edit may leave the module broken, but changes nothing that it
 * was not asked to. One that fails may have made changes, for the caller to roll back; and the
 * caller restores the order of definitions afterwards. */
#ifndef REWRITE_EDITS_EDITS_H
#define REWRITE_EDITS_EDITS_H

#include "dialects/analysis/lookup.h"
#include "rewrite/edits/batch.h"
#include "rewrite/edits/operands.h"
#include "rewrite/graph/surgery.h"

/* Starts an error with the node's name, and returns false. */
bool refuse(Buf *error, NodeRef node, const char *format, ...) PRINTF_LIKE(3);

/* interface.c */

/* Makes these nodes the results of their function, in place of those it had. A node without data
 * results, or a control result, becomes a control output. */
bool declare_outputs(const NodeRef *nodes, size_t count, Buf *error);
/* Makes these nodes the arguments of their function, and erases what only they needed. Arguments
 * that are still used follow them. */
bool declare_inputs(const NodeRef *nodes, size_t count, Buf *error);
/* Drops the other arguments, which must have no uses. */
void keep_arguments(Op *function, const ValueList *kept);
/* Erases the other functions, but for those that this one leads to. */
void keep_only_callees(Op *function);
/* Leaves only the node, what it depends on and the functions that those call. */
bool reduce_to_node(NodeRef node, Buf *error);

/* edges.c */

/* Only a literal needs the flow, which is from before the command. */
bool rewire_node(Batch *batch, const Flow *flow, NodeRef node, uint32_t index,
                 const Operand *source, Buf *error);
bool add_control_edge(NodeRef node, NodeRef source, Buf *error);
bool remove_control_edge(NodeRef node, NodeRef source, Buf *error);
bool bypass_node(Batch *batch, NodeRef node, Buf *error);
bool delete_node(Batch *batch, NodeRef node, Buf *error);
bool duplicate_node(NodeRef node, NodeRef *copy, Buf *error);

/* new_node.c */

typedef struct Setting {
    Str name, text;
} Setting;

typedef struct NewNode {
    Str kind;
    Str name; /* must be free; or empty, for one to be made up */
    Operands operands;
    Vec(Setting) settings; /* its attributes */
    const Flow *flow;      /* from before the command; only literals need it */
} NewNode;

/* Adds a node that nothing reads yet, at the end of a function. `warning` gets what it lacks. */
bool add_node(Batch *batch, Op *function, const NewNode *new, NodeRef *added, Buf *warning,
              Buf *error);
/* The same after a node, whose users it takes over. */
bool insert_after_node(Batch *batch, NodeRef node, const NewNode *new, NodeRef *inserted,
                       Buf *warning, Buf *error);

/* custom_ops.c */

/* The signature of an op that TensorFlow lacks and a converter knows; or NULL. */
const TfOp *converter_op_named(Str name);
/* One of the attributes that state a custom op's results; or NULL. */
const TfAttr *custom_attr_named(Str name);

/* bind.c. A text is what the user typed. */

bool bind_node(Batch *batch, const Flow *flow, NodeRef node, Str value, Buf *error);

/* kind.c */

/* If the number of results changes, `node` becomes the op that has taken its place. */
bool set_kind(Batch *batch, NodeRef *node, Str kind, Buf *error);

/* properties.c */

/* The op whose attributes are meant, or NULL if they cannot be edited. */
Op *editable_op(NodeRef node, Buf *error);
/* An attribute's value for an op of this kind, which may be a custom one. `why` continues a
 * sentence about the op. */
const Attr *parse_attribute(Module *module, Str kind, Setting setting, Buf *why);
/* Of a NextIteration, the Source and the Sink both get it. NULL removes it. */
void set_on_both_halves(Op *op, Str name, const Attr *value);
/* `node` may be replaced, as in set_kind. */
bool set_attribute(Batch *batch, NodeRef *node, Str name, Str value, Buf *error);
bool unset_attribute(Batch *batch, NodeRef node, Str name, Buf *error);
/* Of a variable's handle, a type that is no handle's means what the variable holds. */
bool set_type(Batch *batch, NodeRef node, const Type *type, Buf *error);
/* Once the types have been revised: fails if a GraphDef could not hold the node's element type. */
bool check_element_type(NodeRef node, Buf *error);

/* stale_types.c */

/* Corrects, or makes unknown, the types that the changes since a journal mark may have made false.
 */
void revise_stale_types(Batch *batch, Module *module, size_t mark);

/* rename.c */

bool rename_node(NodeRef node, Str name, Buf *error);

/* text.c */

/* Replaces the op with those of the text. `replacement` gets the one that stands for it. */
bool replace_with_text(NodeRef node, Str text, NodeRef *replacement, Buf *error);

/* Checks the ops that were made since a journal mark. An op of an unknown dialect may not show its
 * types, and a new op must spell out those it uses. */
bool changes_can_be_written(Module *module, size_t mark, Buf *error);

#endif
