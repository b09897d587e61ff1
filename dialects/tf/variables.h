/* Which ops are variables, and when two ops stand for the same one. */
#ifndef DIALECTS_TF_VARIABLES_H
#define DIALECTS_TF_VARIABLES_H

#include "dialects/tensor/dtype.h"
#include "dialects/tensor/shape.h"
#include "ir/op.h"

/* In a frozen graph, the output `v/next` is what the variable `v` would hold after the run. */
#define NEXT_VALUE "next"

bool module_has_variables(const Module *module);
/* What a handle holds, if its type says; else the type itself. */
const Type *held_type(const Type *type);

/* These take the op itself, not its island. */

/* A ref variable or a VarHandleOp. */
bool is_variable(const Op *op);
/* What a variable is declared to hold. */
Dtype variable_declared_dtype(const Op *op);
Shape variable_declared_shape(const Op *op);
/* Whether the operand of a tf op must be a ref, and not the value behind one. */
bool use_wants_ref(const Use *use);
/* Whether the op makes a new resource each time that it runs. */
bool is_anonymous_resource(const Op *op);
/* Whether it is a ref variable that has no shared_name, and so goes by the name of its node. */
bool variable_goes_by_node_name(const Op *op);
/* What TensorFlow finds the op's variable, table or queue under. Within a module, two ops have the
 * same resource just if they have the same key. NULL if no other op can name its resource. */
const Attr *resource_key(const Op *op);
/* The key, or else the op itself. Not for an anonymous variable. */
const void *variable_identity(const Op *op);

#endif
