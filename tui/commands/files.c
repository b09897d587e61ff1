/* Printing, saving and leaving. */
#include "dialects/formats/formats.h"
#include "ir/text/print.h"
#include "ir/text/scan.h"
#include "rewrite/edits/edits.h"
#include "tui/commands/handlers.h"
#include "tui/screen/screen.h"
#include "tui/session/edit_log.h"

#include <unistd.h>

bool cmd_print(Session *s, Args args) {
    if (args.count && !str_is(args.words[0], "generic"))
        return fail(&s->error, "usage: print [generic]");
    /* A terminal gets the text as lines, which are escaped; a file or a pipe gets its bytes. */
    Buf out = {.sink = s->screen || isatty(STDOUT_FILENO) ? NULL : stdout};
    print_module(&out, session_module(s), args.count ? FORM_GENERIC : FORM_SOURCE);
    buf_flush(&out);
    for (Str rest = buf_str(&out); rest.len && !interrupted;) {
        const char *start = rest.ptr;
        str_cut(&rest, '\n');
        listing_add_text(&s->results, str_between(start, rest.ptr), false);
    }
    buf_free(&out);
    return !interrupted || session_fail_interrupted(s);
}

static bool may_replace(Session *s, const char *path) {
    const Stage *stage = document_stage(&s->document);
    if (!stage->home || !file_same(path, stage->home))
        return !file_exists(path) || session_confirm(s, "%s exists. Replace it?", path) ||
               fail(&s->error, "not saved");
    if (!stage_is_stale(stage))
        return true;
    return (s->screen &&
            session_confirm(s, "%s has changed on disk since it was read. Replace it?", path)) ||
           fail(&s->error, "not saved: %s has changed on disk since it was read", path);
}

/* Under -c and -x the check is skipped if the module is unedited, and the format brings no new
 * rules. */
static void mention_errors(Session *s, const char *path, Buf *remarks) {
    const Module *module = session_module(s);
    const Format *format = format_of_path(path);
    bool has_new_rules =
        format && format->rules && format->rules != document_stage(&s->document)->format->rules;
    Pace pace = until_interrupted();
    bool checks = s->screen || has_new_rules || module->journal.changes.count;
    size_t errors = checks && session_check(s, &pace) ? s->problems.errors : 0;
    if (errors)
        buf_printf(remarks, " It has %zu error%s, which verify lists.", errors, plural(errors));
}

static bool save_and_tell(Session *s, const char *path, bool is_extract) {
    Buf remarks = {0};
    edit_log_prepare_for_save(s->edit_log, document_target(&s->document, path));
    sigset_t usual = session_make_stoppable(s);
    bool ok = (is_extract ? document_save_extract : document_save)(&s->document, path, &remarks,
                                                                   &s->error);
    signals_release(&usual);
    if (ok) {
        mention_errors(s, path, &remarks);
        session_remark(s, "Saved %s.%s", path, buf_cstr(&remarks));
        s->remark_matters |= remarks.len > 0;
    }
    buf_free(&remarks);
    return ok;
}

static bool save_to(Session *s, const char *path, bool is_forced) {
    if (!path)
        return fail(&s->error,
                    "this module has no file of its own: give one, as in save mended.mlir");
    return (is_forced || may_replace(s, document_target(&s->document, path))) &&
           save_and_tell(s, path, false);
}

static bool has_marks(const Session *s) {
    return s->marked.count && memchr(s->marked.items, true, s->marked.count);
}

/* The format that the path calls for, if it can hold just some nodes; or NULL. */
static const Format *format_for_marked(const char *path) {
    const Format *format = path ? format_of_path(path) : NULL;
    return format && format->save_selection ? format : NULL;
}

static bool save_marked(Session *s, const char *path, bool is_forced) {
    const Format *format = format_for_marked(path);
    if (!format)
        return fail(&s->error, "not saved: end the name with .dot, or use extract");
    if (!has_marks(s))
        return fail(&s->error, "not saved: no node is marked");
    Selection marked = {session_module(s), s->marked.items, s->marked.count};
    if (!is_forced && !may_replace(s, path))
        return false;
    sigset_t usual = session_make_stoppable(s);
    bool ok = format->save_selection(path, &marked, &s->error);
    signals_release(&usual);
    if (ok)
        session_remark(s, "Saved the marked nodes in %s.", path);
    return ok;
}

/* Only the screen asks: a script gets the whole graph unless it says `marked`. */
static bool save_what_is_meant(Session *s, const char *path, bool is_forced) {
    int answer = s->screen && format_for_marked(path) && has_marks(s)
                     ? screen_ask(s->screen, "Save only the marked nodes?", "ync")
                     : 'n';
    if (answer == 'c')
        return fail(&s->error, "not saved");
    return answer == 'y' ? save_marked(s, path, is_forced) : save_to(s, path, is_forced);
}

bool cmd_save(Session *s, Args args) {
    Str what = args.count > 1 ? args.words[1] : STR("");
    bool is_picture = args.count && path_is_picture(args.words[0]);
    if (args.count > 1 && !is_picture && !str_is(what, "marked"))
        return fail(&s->error, "usage: save [PATH] [marked], or save PATH.svg [run|frames]");
    Buf typed = {0};
    const char *path =
        args.count ? path_argument(&typed, args.words[0]) : document_stage(&s->document)->home;
    bool ok = is_picture       ? save_picture(s, path, what, args.is_forced)
              : args.count > 1 ? save_marked(s, path, args.is_forced)
                               : save_what_is_meant(s, path, args.is_forced);
    buf_free(&typed);
    return ok;
}

static bool is_own_file(Session *s, const char *path) {
    const Stage *stage = document_stage(&s->document);
    return file_same(document_target(&s->document, path), stage->path) &&
           !fail(&s->error, "not saved: %s is the file that is open", path);
}

bool may_write_copy(Session *s, const char *path) {
    return !is_own_file(s, path) && (!s->screen || !file_exists(path) || may_replace(s, path));
}

bool may_write_picture(Session *s, const char *path, bool is_forced) {
    return is_forced ? !is_own_file(s, path) : may_write_copy(s, path);
}

/* An extract leaves the container behind, and with it all that only the container needs. */
static bool reduce_without_pins(Module *module, NodeRef node, Buf *error) {
    size_t pinned = module->pinned.count;
    module->pinned.count = 0;
    bool ok = reduce_to_node(node, error);
    module->pinned.count = pinned;
    return ok;
}

bool cmd_extract(Session *s, Args args) {
    Stage *stage = document_stage(&s->document);
    Buf path = {0};
    NodeRef node;
    bool ok = session_find_node(s, args.count > 1 ? args.words[1] : STR("."), &node) &&
              may_write_copy(s, path_argument(&path, args.words[0])) &&
              reduce_without_pins(stage->module, node, &s->error) &&
              save_and_tell(s, path.data, true);
    journal_abandon(&stage->module->journal);
    buf_free(&path);
    return ok;
}

bool has_made_up_number(const Module *module, const char *command, uint32_t least_id) {
    for (const char *at = command; (at = strpbrk(at, "%#")); at++) {
        bool starts_word = at == command || !char_is(at[-1], CHAR_NAME);
        uint64_t least = least_id + (*at == '%' ? module->first_free_number : 0);
        if (starts_word && char_is(at[1], CHAR_DIGIT) && strtoull(at + 1, NULL, 10) >= least)
            return true;
    }
    return false;
}

static void warn_of_made_up_numbers(Session *s) {
    vec_each (revision, &session_module(s)->journal.revisions) {
        if (has_made_up_number(session_module(s), revision->label, 0)) {
            session_remark(
                s, "Check it first: \"%s\" has a number that may mean another op next time.",
                revision->label);
            s->remark_matters = true;
            return;
        }
    }
}

bool cmd_script(Session *s, Args args) {
    const Journal *journal = &session_module(s)->journal;
    Buf path = {0}, text = {0};
    if (s->document.current)
        buf_printf(&text, "stage %zu\n", s->document.current + 1);
    vec_each (revision, &journal->revisions)
        buf_printf(&text, "%s\n", revision->label);
    bool ok = !is_own_file(s, path_argument(&path, args.words[0])) && may_replace(s, path.data) &&
              file_write_bytes(path.data, buf_str(&text), &s->error);
    if (ok)
        session_remark(
            s, "Wrote %zu command%s to %s. Repeat them with islet -x %s -c 'save ...' FILE.",
            journal->revisions.count, plural(journal->revisions.count), path.data, path.data);
    if (ok)
        warn_of_made_up_numbers(s);
    buf_free(&path);
    buf_free(&text);
    return ok;
}

static void begin_other_file(Session *s) {
    /* The last conversion may name an output that belongs to the file before. */
    s->last_conversion.len = s->converter_log.len = 0;
    if (s->screen && s->document.stages.count > 1)
        buf_puts(&s->screen->queued, "stages");
    if (s->screen && has_unsaved_edits(s))
        session_remark(s, "Unsaved edits of it were kept; :recover restores them.");
}

static bool open_in_place(Session *s, const char *path, bool is_forced) {
    if (s->lesson.steps.count)
        return fail(&s->error, "a lesson has no file; `lesson NAME` changes to another");
    if (strcmp(path, "-") == 0)
        return fail(&s->error, "there is no file to read again");
    bool is_same = file_same(path, s->document.path);
    Document document;
    Buf reason = {0};
    bool ok = (session_open_document(s, &document, path, &reason) ||
               fail(&s->error, "cannot open %s: %s", path, buf_cstr(&reason))) &&
              (is_forced || !document_is_modified(&s->document) ||
               session_confirm(s, "There are unsaved changes. Discard them?") ||
               fail(&s->error, is_same ? "not reloaded" : "not opened"));
    buf_free(&reason);
    if (!ok) {
        document_close(&document);
        return false;
    }
    session_replace_document(s, document);
    if (s->screen && !is_same)
        screen_close_view(s->screen);
    session_remark(s, "%s %s.", is_same ? "Reloaded" : "Opened", s->document.path);
    if (!is_same)
        begin_other_file(s);
    return true;
}

bool cmd_open(Session *s, Args args) {
    Buf typed = {0};
    bool ok = open_in_place(s, args.count ? path_argument(&typed, args.words[0]) : s->document.path,
                            args.is_forced);
    buf_free(&typed);
    return ok;
}

static bool may_drop_other_stages(Session *s) {
    bool unsaved = false;
    vec_each (other, &s->document.stages)
        unsaved |= other != document_stage(&s->document) && stage_is_modified(other);
    return !unsaved || session_confirm(s, "Another stage has unsaved changes. Quit anyway?");
}

bool cmd_quit(Session *s, Args args) {
    s->quitting = args.is_forced;
    bool is_in_lesson = s->screen && s->lesson.steps.count;
    if (!args.is_forced && is_in_lesson && screen_shows_nodes(s->screen))
        return cmd_lessons(s, args);
    bool is_last_view = !s->screen || (is_in_lesson && screen_shows_lesson_list(s->screen));
    if (args.is_forced || (!is_last_view && screen_go_back(s->screen)) || !may_drop_other_stages(s))
        return true;
    const Stage *stage = document_stage(&s->document);
    int answer =
        s->screen && stage_is_modified(stage)
            ? screen_ask(s->screen, "There are unsaved changes. Save them before quitting?", "ync")
            : 'n';
    s->quitting = answer == 'n' || (answer == 'y' && save_to(s, stage->home, false));
    return !s->error.len;
}

bool cmd_save_and_quit(Session *s, Args args) {
    if (args.count && path_is_picture(args.words[0]))
        return fail(&s->error, "a picture does not keep the graph: use save for it");
    if ((args.count || stage_is_modified(document_stage(&s->document))) && !cmd_save(s, args))
        return false;
    s->quitting = args.is_forced || may_drop_other_stages(s);
    return true;
}
