/* A target that is a list of the ops that it has. */
#ifndef DIALECTS_CHECKS_TARGETS_OP_LIST_H
#define DIALECTS_CHECKS_TARGETS_OP_LIST_H

#include "dialects/checks/targets/target.h"

typedef struct TargetList {
    Target target;
    Table ops; /* of Pair, by name */
    Arena arena;
} TargetList;

TargetList *target_list_create(const char *name);
void target_list_add(TargetList *list, Str name);
void target_list_free(TargetList *list);

#endif
