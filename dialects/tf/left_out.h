/* Attributes that the IR implies or must have, but that a saved node does without while they have
 * their default values. An older TensorFlow refuses an attribute that it does not know. */
#ifndef DIALECTS_TF_LEFT_OUT_H
#define DIALECTS_TF_LEFT_OUT_H

#include "dialects/tf/op_table.h"

/* The names of those that an edit has dropped. */
#define DROPPED_ATTRS "tf._dropped"

/* Whether the IR has a value for it even where a node states none. */
bool attr_is_always_implied(const Op *op, const TfAttr *attr);

/* For an import: the node that the op was made from lacks this attribute of its signature. */
void note_unstated_attr(const Op *op, const TfAttr *attr);
/* For an import: its node lacks the same ones as that of the other op. */
void copy_unstated_attrs(const Op *op, const Op *other);
bool attr_was_dropped(const Op *op, Str name);
/* Whether it was dropped, or never stated. */
bool attr_is_left_out(const Op *op, const TfAttr *attr);
/* Keeps one that has its default value out of the saved node. It edits through the journal. */
void drop_default_attr(Op *op, const TfAttr *attr);

#endif
