/* A target that is a list of the ops that it has, and perhaps of their attributes. */
#ifndef DIALECTS_CHECKS_TARGETS_OP_LIST_H
#define DIALECTS_CHECKS_TARGETS_OP_LIST_H

#include "dialects/checks/targets/target.h"
#include "dialects/tf/op_table.h"

typedef struct ListedAttr {
    const char *name;
    TypeSet types;
    const Str *choices; /* of a string; with none, any will do */
    size_t choice_count;
    int64_t minimum; /* of an integer, or of the length of a list */
    bool has_minimum, is_required;
} ListedAttr;

typedef struct ListedOp {
    const char *name;
    const ListedAttr *attrs;
    size_t attr_count;
} ListedOp;

typedef struct TargetList {
    Target target;
    const ListedOp *ops; /* sorted by name */
    size_t count;
    bool has_attrs;    /* else it goes by op kind alone */
    bool is_converter; /* it freezes variables, inlines calls and folds constants first */
    Arena arena;       /* of one that was created */
} TargetList;

extern const TargetList onnx_list, tfjs_list, tf1_list;

/* An empty one. The caller gives it ops from its arena. */
TargetList *target_list_create(const char *name);
/* Takes NULL too. */
void target_list_free(TargetList *list);
/* An attribute that the op would be saved with at its default value, and that the target's OpList
 * lacks. NULL if there is none, or the target is of another sort. */
const TfAttr *target_spare_attr(const Target *target, const Op *op);

/* Between the files of op lists. */

bool attr_is_spare(const ListedOp *listed, const Op *op, const TfAttr *attr);
Refusal refuse_unlisted_attrs(const Target *target, const ListedOp *listed, const Op *op, Buf *why);
bool list_has_kind(const Target *target, const char *name);
void list_judge_begin(Judge *judge);
void list_judge_end(Judge *judge);
Refusal list_refusal(Judge *judge, const Op *op, Buf *why);

#endif
