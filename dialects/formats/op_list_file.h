/* Reads a file that lists the ops of a target: their names, or an OpList in either encoding. */
#ifndef DIALECTS_FORMATS_OP_LIST_FILE_H
#define DIALECTS_FORMATS_OP_LIST_FILE_H

#include "dialects/checks/targets/op_list.h"

/* NULL, with an error, if the file is no such list. `warning` gets a sentence on names that are
 * not TensorFlow's, which may be custom ops or slips. */
TargetList *read_target_list(const char *path, Buf *warning, Buf *error);

#endif
