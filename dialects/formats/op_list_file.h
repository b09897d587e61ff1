/* Reads a file that lists the ops of a target. */
#ifndef DIALECTS_FORMATS_OP_LIST_FILE_H
#define DIALECTS_FORMATS_OP_LIST_FILE_H

#include "dialects/checks/targets/op_list.h"

/* NULL, with an error, if the file is no such list. */
TargetList *read_target_list(const char *path, Buf *error);

#endif
