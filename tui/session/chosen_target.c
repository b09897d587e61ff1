/* The converter or runtime that the session works towards. */
#include "dialects/formats/op_list_file.h"
#include "ir/support/file.h"
#include "ir/support/suggest.h"
#include "tui/commands/command.h"

static void refuse_word(Session *s, Str word) {
    Suggestion suggestion = {.typed = word};
    fail(&s->error, "%.*s is no target (", STR_ARG(word));
    for (const Target *const *target = builtin_targets; *target; target++) {
        buf_printf(&s->error, "%s%s", (*target)->name, target[1] ? ", " : ") and no file");
        suggestion_consider(&suggestion, str_of((*target)->name));
    }
    for (const Check *check = all_checks; check->name; check++)
        if (!str_is(word, check->name))
            suggestion_consider(&suggestion, str_of(check->name));
    suggestion_offer(&suggestion, &s->error);
}

static TargetList *read_list(Session *s, Str word) {
    Buf path = {0}, warning = {0}, cause = {0};
    TargetList *list = NULL;
    if (str_is(word, "-") || !file_exists(path_argument(&path, word))) {
        refuse_word(s, word);
    } else {
        list = read_target_list(path.data, &warning, &cause);
        if (!list)
            fail(&s->error, "cannot read %s: %s", path.data, buf_cstr(&cause));
    }
    if (list && warning.len) {
        session_remark(s, "%s", buf_cstr(&warning));
        s->remark_matters = true;
    }
    buf_free(&path);
    buf_free(&warning);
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
    if (builtin && builtin->caveat) {
        session_remark(s, "%s", builtin->caveat);
        s->remark_matters = true;
    }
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
