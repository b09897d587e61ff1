/* What a function computes for its user. */
#ifndef TUI_DRAWING_MODEL_OUTPUTS_H
#define TUI_DRAWING_MODEL_OUTPUTS_H

#include "ir/module.h"

/* Appends the outputs, and returns whether the function itself declares them. */
bool list_model_outputs(const Op *function, ValueList *outputs);

#endif
