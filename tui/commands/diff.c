/* Commands that compare the module with another, and the stages of a dump with each other. */
#include "tui/commands/handlers.h"
#include "tui/screen/screen.h"

/* The diff. */

static void list_item(Listing *out, const Item *item, bool is_new, Str *scope) {
    if (!str_eq(item->scope, *scope))
        listing_add(out, STYLE_STRUCTURE, "@%.*s", STR_ARG(item->scope));
    *scope = item->scope;
    const Item *present = is_new ? item : item->partner;
    for (Str rest = item->text; rest.len;) {
        Str line = str_cut(&rest, '\n');
        listing_add(out, is_new ? STYLE_ADDED : STYLE_REMOVED, "%c %.*s", is_new ? '+' : '-',
                    STR_ARG(line))
            ->node = node_of_op(present ? present->op : NULL);
    }
}

/* In the new order. What was removed comes before the next op that outlived it. */
static void list_differences(Session *s, ModuleDiff *c, const char *other) {
    if (!c->differs) {
        session_remark(s, "Nothing differs from %s.", other);
        return;
    }
    Listing *out = &s->results;
    listing_add(out, STYLE_STRONG, "Since %s", other);
    module_diff_write_summary(&out->draft, c);
    listing_end_line(out);
    snapshot_print_differences(&c->new);
    Str scope = {0};
    const Item *old = c->old.items.items;
    size_t next = 0, count = c->old.items.count;
    vec_each (item, &c->new.items) {
        size_t reached = item->partner ? (size_t)(item->partner - old) : 0;
        for (; next < count &&
               (next < reached || (!old[next].partner && str_eq(old[next].scope, item->scope)));
             next++)
            if (!old[next].partner)
                list_item(out, &old[next], false, &scope);
        next += item->partner && next == reached;
        if (item->differs && item->partner)
            list_item(out, item->partner, false, &scope);
        if (item->differs)
            list_item(out, item, true, &scope);
    }
    for (; next < count; next++)
        if (!old[next].partner)
            list_item(out, &old[next], false, &scope);
}

static bool diff_with_opened(Session *s, ModuleDiff *c) {
    Module *module = session_module(s);
    Journal *journal = &module->journal;
    uint64_t version = journal->version;
    snapshot_take_module(&c->new, module);
    journal_rewind(journal, 0);
    snapshot_take_module(&c->old, module);
    c->differs = snapshots_compare(&c->old, &c->new);
    snapshot_print_differences(&c->old);
    journal_forward(journal, 0);
    journal->version = version;
    list_differences(s, c, "the file as opened");
    return true;
}

static bool diff_with_file(Session *s, ModuleDiff *c, Str word) {
    Document other;
    Buf path = {0}, cause = {0};
    bool ok = session_open_document(s, &other, path_argument(&path, word), &cause) ||
              fail(&s->error, "%s: %s", word.ptr, buf_cstr(&cause));
    if (ok) {
        snapshot_take_module(&c->old, document_stage(&other)->module);
        snapshot_take_module(&c->new, session_module(s));
        c->differs = snapshots_compare(&c->old, &c->new);
        snapshot_print_differences(&c->old);
        list_differences(s, c, word.ptr);
    }
    document_close(&other);
    buf_free(&path);
    buf_free(&cause);
    return ok;
}

static bool diff_with_previous(Session *s, ModuleDiff *c) {
    bool ok = history_diff_with_previous(c, &s->document) ||
              fail(&s->error, "no earlier stage holds what this one does");
    if (ok) {
        snapshot_print_differences(&c->old);
        list_differences(s, c, "the previous stage");
    }
    history_unload(&s->history, &s->document);
    return ok;
}

bool cmd_diff(Session *s, Args args) {
    bool is_unedited_stage =
        s->document.stages.count > 1 && !session_module(s)->journal.revisions.count;
    Str word = args.count ? args.words[0] : str_of(is_unedited_stage ? "previous" : "opened");
    Pace pace = until_interrupted();
    ModuleDiff c = {.old.pace = &pace, .new.pace = &pace};
    bool ok = str_is(word, "opened")     ? diff_with_opened(s, &c)
              : str_is(word, "previous") ? diff_with_previous(s, &c)
                                         : diff_with_file(s, &c, word);
    ok = ok && (!interrupted || session_fail_interrupted(s));
    if (s->screen && ok && !c.differs)
        screen_close_view(s->screen);
    module_diff_free(&c);
    return ok;
}

static NodeRef first_match(Session *s, const Query *query, Module *module) {
    Flow flow = {0};
    Inference inference = {0};
    Diagnostics problems = {0};
    NodeRefs matches = {0};
    if (query->needs_flow)
        flow_update(&flow, module);
    if (query->needs_problems)
        checks_run_sharing(&problems, module, &flow, &inference, s->check);
    if (query->needs_shapes)
        inference_update(&inference, module, NULL);
    query_run(query, module, &flow, &inference, &problems, &matches);
    inference_free(&inference);
    NodeRef first = matches.count ? matches.items[0] : (NodeRef){0};
    vec_free(&matches);
    diagnostics_free(&problems);
    flow_free(&flow);
    return first;
}

bool cmd_first(Session *s, Args args) {
    Document *document = &s->document;
    Query query = {0};
    NodeRef found = {0};
    size_t index = 0;
    bool ok = parse_query(s, args, &query);
    history_unload(&s->history, document);
    for (; ok && !interrupted && index < document->stages.count; index++) {
        Stage *stage = &document->stages.items[index];
        ok = document_load(document, stage, &s->error);
        found = ok ? first_match(s, &query, stage->module) : found;
        if (found.op)
            break;
        document_unload(document, stage);
    }
    query_free(&query);
    if (!found.op)
        return ok && fail(&s->error, interrupted ? "interrupted" : "no stage has such a node");
    go_to_stage(s, index);
    s->cursor = found;
    if (s->screen)
        session_remark(s, "(= shows what it changed)");
    else
        listing_add(&s->results, STYLE_PLAIN, "%zu  %s", index + 1,
                    document_stage(document)->title);
    return true;
}
