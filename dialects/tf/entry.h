/* The names of a function's inputs and outputs, in its tf.entry_function attribute. */
#ifndef DIALECTS_TF_ENTRY_H
#define DIALECTS_TF_ENTRY_H

#include "ir/module.h"

#define ENTRY_FUNCTION "tf.entry_function"
/* The signature, as a text proto, of a function that has attributes of its own. */
#define GENERIC_SIGNATURE "tf._signature"
#define GRADIENT "tf.gradient"
#define IS_STATEFUL "tf.signature.is_stateful"

/* Whether it stands for a graph whose nodes a session fetches, and not for a function to call. */
bool is_entry_function(const Op *function);

/* `list` is "inputs", "outputs" or "control_outputs". Names are separated by commas. */
Str entry_names(const Op *function, const char *list);
Str entry_name(const Op *function, const char *list, uint32_t index);
/* Edits through the journal. */
void entry_set_names(Op *function, const char *list, Str names);

#endif
