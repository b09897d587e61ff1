/* The converter or runtime that the session works towards. */
#include "dialects/formats/op_list_file.h"
#include "tui/commands/command.h"

static TargetList *read_list(Session *s, Str word) {
    Buf path = {0}, cause = {0};
    TargetList *list = read_target_list(path_argument(&path, word), &cause);
    if (!list)
        fail(&s->error, "cannot read %s: %s", path.data, buf_cstr(&cause));
    buf_free(&path);
    buf_free(&cause);
    return list;
}

bool session_choose_target(Session *s, Str word) {
    const Target *builtin = target_named(word);
    if (!builtin || builtin != session_target(s)) {
        TargetList *list = builtin ? NULL : read_list(s, word);
        if (!builtin && !list)
            return false;
        ChosenTarget *chosen = mem_zeroed(1, sizeof *chosen);
        *chosen = (ChosenTarget){check_for_target(list ? &list->target : builtin), list, s->chosen};
        s->chosen = chosen;
    }
    if (s->check != &s->chosen->check)
        s->problems_version = 0;
    s->check = &s->chosen->check;
    return true;
}

const Target *session_target(const Session *s) {
    return s->chosen ? s->chosen->check.target : NULL;
}

void session_free_targets(Session *s) {
    while (s->chosen) {
        ChosenTarget *chosen = s->chosen;
        s->chosen = chosen->earlier;
        target_list_free(chosen->list);
        free(chosen);
    }
}
