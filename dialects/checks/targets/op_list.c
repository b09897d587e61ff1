#include "dialects/checks/targets/op_list.h"

static Refusal refusal(Judge *judge, const Op *op, Buf *why) {
    TargetList *list = (TargetList *)judge->target->variant;
    Str name = op->kind->short_name;
    if (map_get(&list->ops, str_starts(name, STR("NextIteration.")) ? STR("NextIteration") : name))
        return NOT_REFUSED;
    buf_printf(why, "is not in %s", list->target.name);
    return REFUSED_KIND;
}

TargetList *target_list_create(const char *name) {
    TargetList *list = mem_zeroed(1, sizeof *list);
    list->target =
        (Target){arena_str(&list->arena, str_of(name)).ptr, .refusal = refusal, .variant = list};
    return list;
}

void target_list_add(TargetList *list, Str name) {
    map_pair(&list->ops, &list->arena, arena_str(&list->arena, name));
}

void target_list_free(TargetList *list) {
    if (!list)
        return;
    table_free(&list->ops);
    arena_free(&list->arena);
    free(list);
}
