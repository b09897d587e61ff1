/* Moving between the stages of a dump, or the MetaGraphs of a SavedModel. */
#include "tui/commands/handlers.h"
#include "tui/screen/view_stages.h"

static void list_stage(Session *s, size_t index) {
    write_stage(&s->results.draft, &s->document, index);
    listing_end_line(&s->results);
}

bool cmd_stages(Session *s, Args args) {
    if (s->screen)
        stages_view_open(s->screen, false);
    for (size_t i = 0; !s->screen && i < s->document.stages.count; i++)
        list_stage(s, i);
    if (s->screen && s->document.stages.count > 1)
        session_remark(
            s, ":first op=NAME, dialect=NAME or is=error goes to the first stage with one.");
    return true;
}

static void list_changes(Session *s, bool all) {
    size_t hidden = 0;
    for (size_t i = 0; i < s->history.changes.count; i++) {
        const StageChange *change = &s->history.changes.items[i];
        if (change->is_unchanged && !all) {
            hidden++;
            continue;
        }
        list_stage(s, i);
        buf_spaces(&s->results.draft, 8);
        buf_add(&s->results.draft, change->summary);
        listing_end_line(&s->results);
    }
    if (hidden)
        session_remark(s, "%zu stage%s changed nothing; `history all` lists every one.", hidden,
                       plural(hidden));
}

bool cmd_history(Session *s, Args args) {
    if (args.count && !str_is(args.words[0], "all"))
        return fail(&s->error, "usage: history %s", args.command->usage);
    history_refresh(&s->history, &s->document);
    while (!interrupted && history_advance(&s->history, &s->document))
        continue;
    if (s->screen)
        stages_view_open(s->screen, args.count > 0);
    else
        list_changes(s, args.count > 0);
    return !interrupted || session_fail_interrupted(s);
}

bool go_to_stage(Session *s, size_t index) {
    Document *document = &s->document;
    Stage *stage = &document->stages.items[index];
    Buf cause = {0};
    sigset_t usual = session_make_stoppable(s);
    bool ok = document_load(document, stage, &cause) ||
              fail(&s->error, "%s: %s", stage->title, buf_cstr(&cause));
    signals_release(&usual);
    buf_free(&cause);
    if (!ok)
        return false;
    document->current = index;
    session_forget_module(s);
    if (s->screen)
        screen_close_view(s->screen);
    session_remark(s, "Stage %zu of %zu: %s", index + 1, document->stages.count, stage->title);
    return true;
}

static bool go_to_number(Session *s, size_t number) {
    size_t count = s->document.stages.count;
    if (number < 1 || number > count)
        return fail(&s->error, "there %s %zu stage%s, and this is number %zu",
                    count == 1 ? "is" : "are", count, plural(count), s->document.current + 1);
    return go_to_stage(s, number - 1);
}

bool cmd_stage(Session *s, Args args) {
    size_t number = 0;
    return count_argument(s, args, &number) && go_to_number(s, number);
}

bool cmd_adjacent_stage(Session *s, Args args) {
    return go_to_number(s, s->document.current + 1 + (size_t)args.command->direction);
}

static bool has_tag(Str tags, Str wanted) {
    while (tags.len)
        if (str_eq(str_cut(&tags, ','), wanted))
            return true;
    return false;
}

static bool is_subset(Str part, Str whole) {
    while (part.len)
        if (!has_tag(whole, str_cut(&part, ',')))
            return false;
    return true;
}

bool cmd_tags(Session *s, Args args) {
    Buf tags = {0};
    size_t index = 0;
    for (; index < s->document.stages.count; index++, tags.len = 0) {
        const Stage *stage = &s->document.stages.items[index];
        meta_graph_tags(&tags, stage->container
                                   ? container_meta_graph(stage->container, stage->graph_index)
                                   : NULL);
        if (is_subset(args.words[0], buf_str(&tags)) && is_subset(buf_str(&tags), args.words[0]))
            break;
    }
    buf_free(&tags);
    if (index == s->document.stages.count)
        return fail(&s->error, "no MetaGraph has exactly the tags %s; `stages` lists them",
                    args.words[0].ptr);
    return go_to_stage(s, index);
}
