/* What an op's results are, as far as its row of the op table tells; and the attributes that state
 * them a second time. Ops are the inner ones, not their islands. */
#ifndef REWRITE_EDITS_RESULTS_H
#define REWRITE_EDITS_RESULTS_H

#include "dialects/analysis/lookup.h"
#include "dialects/tf/op_table.h"
#include "dialects/tf/variables.h"
#include "rewrite/graph/retype.h"
#include "rewrite/graph/surgery.h"

/* The row of a tf op, or of the node that an executor op stands for; or NULL. */
const TfOp *node_signature(const Op *op);
/* The output of the signature that a result belongs to, or NULL. */
const TfArg *output_of_result(const Op *op, uint32_t index);
/* The element type that the op's kind or operands leave for an output. NULL if it is free to
 * choose, or if the operands disagree. */
const Type *forced_element(const Op *op, const TfArg *output);
/* The tensor type with this element, as a ref if the output is one. Subtypes stay if they can. */
const Type *with_output_element(Module *module, const Type *type, const TfArg *output,
                                const Type *element);

/* The list in which a custom op states its results' element types, or NULL. */
const Attr *custom_output_types(const Op *op);
/* Appends the result types that a tf op's kind, operands and attributes call for. Its present
 * results give what those leave open; with `keeps_choices`, even an element type that has a
 * default. */
void list_result_types(const Op *op, bool keeps_choices, TypeList *types);
/* An op that is never inserted, for asking the op table and the op's rule. */
const Op *model_op(Module *module, NewOp spec);
/* Gives a node these results. If their number changes, a new op takes the place of `node`. */
bool set_result_types(Retyper *retyper, NodeRef *node, const TypeList *types, Buf *error);

/* The handle with another held type; or `held`, if it is no such handle. */
const Type *with_held_type(Module *module, const Type *type, const Type *held);
/* Whether its attribute output_shapes is about its results, and not about a dataset's elements. */
bool lists_result_shapes(const Op *op);
/* Brings the attributes that state the type of a result or an argument in line with it. */
void restate_type(const Value *value);

#endif
