/* The parts of `verify load`. */
#ifndef DIALECTS_CHECKS_LOAD_H
#define DIALECTS_CHECKS_LOAD_H

#include "dialects/checks/checks.h"

/* Of the device, and of the attributes that TensorFlow's import reads. */
void verify_node_attrs(Diagnostics *d, Op *op, bool is_in_main);
void verify_constant(Diagnostics *d, Op *constant);
/* `tables` lists the ops of the module that make a static table. */
void verify_tables_are_filled(Diagnostics *d, const Op *main_graph, const OpList *tables);

#endif
