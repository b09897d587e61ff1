/* Keeping the edits that are not yet saved, and restoring those that an earlier islet has left. */
#include "ir/digest.h"
#include "tui/commands/handlers.h"
#include "tui/screen/screen.h"
#include "tui/session/edit_log.h"

#include <sys/stat.h>

/* Keeping. */

/* A stream cannot be read again, so the log gets a copy of it. */
bool open_with_edit_log(Session *s, const char *path, Buf *error) {
    bool is_stream = strcmp(path, "-") == 0 ||
                     (file_exists(path) && !file_is_folder(path) && !file_stamp(path).inode);
    Buf contents = {0}, ignored = {0};
    bool ok = (!is_stream || file_read(path, &contents, error)) &&
              document_open_as(&s->document, path, (Str){contents.data, contents.len}, error);
    kept_clear_needless();
    s->edit_log = ok ? edit_log_start(&s->document) : NULL;
    if (ok && is_stream && edit_log_keep_contents(s->edit_log, buf_str(&contents), &ignored))
        edit_log_write(s->edit_log, &s->document, &ignored);
    buf_free(&contents);
    buf_free(&ignored);
    return ok;
}

void write_edit_log(Session *s) {
    if (s->edit_log && s->edit_log->document_path != s->document.path) {
        edit_log_end(s->edit_log, false);
        s->edit_log = NULL;
    }
    if (!s->edit_log && s->screen && !s->lesson.steps.count)
        s->edit_log = edit_log_start(&s->document);
    if (!s->edit_log || s->untrusted_depth || s->quitting)
        return;
    Buf cause = {0};
    bool ok = edit_log_write(s->edit_log, &s->document, &cause);
    if (!ok && !s->edit_log->has_failed)
        session_remark(s, "A crash would lose unsaved edits: %s.", buf_cstr(&cause));
    s->edit_log->has_failed = !ok;
    buf_free(&cause);
}

static bool keep_copy(Session *s, size_t index) {
    Stage *stage = &s->document.stages.items[index];
    const char *copy = kept_copy(&s->edit_log->files, index);
    /* Memory may have run out in the middle of a command. */
    journal_abandon(&stage->module->journal);
    mode_t usual = umask(S_IRWXG | S_IRWXO);
    bool ok = stage_write_mlir(stage, copy, &s->error);
    umask(usual);
    if (ok)
        session_remark(s, "Unsaved edits are kept in %s.", copy);
    return ok;
}

bool end_edit_log(Session *s) {
    bool keeps = s->edit_log && !s->quitting && document_is_modified(&s->document);
    bool ok = !keeps || edit_log_write(s->edit_log, &s->document, &s->error) ||
              fail(&s->error, "; the unsaved edits may be lost");
    for (size_t i = 0; keeps && ok && i < s->document.stages.count; i++)
        ok = !stage_is_modified(&s->document.stages.items[i]) || keep_copy(s, i);
    s->remark_matters |= keeps;
    edit_log_end(s->edit_log, keeps);
    s->edit_log = NULL;
    return ok;
}

/* Repeating the commands. */

typedef struct Replay {
    Session *s;
    Str script;
    EditContext context; /* of the next command */
    bool has_context;
    bool has_digests; /* which a script of release 0.1 has not */
    Str deviant;      /* the first command whose outcome is not what it was */
    /* By stage: from this id on, ops may not have the ids that they had. 0 if all do. */
    uint32_t *first_doubtful;
    Arena arena;
} Replay;

/* Previews and trials use up ids, so the count is brought to where it stood. */
static void enter_context(Replay *r) {
    enum { MOST_SKIPPED_IDS = 1 << 27 };
    Session *s = r->s;
    Module *module = session_module(s);
    if (r->context.first_id > module->op_count &&
        r->context.first_id - module->op_count < MOST_SKIPPED_IDS)
        module->op_count = r->context.first_id;
    Str function = arena_printf(&r->arena, "@%.*s", STR_ARG(r->context.function));
    if (!session_find_node(s, function, &s->cursor))
        s->cursor = (NodeRef){0};
    s->error.len = 0;
}

static bool replay_in_context(Replay *r, Str command) {
    Session *s = r->s;
    const Module *module = session_module(s);
    uint32_t *doubtful = &r->first_doubtful[s->document.current];
    if (*doubtful && has_made_up_number(module, arena_str(&r->arena, command).ptr, *doubtful))
        return fail(&s->error, "a number in it may now mean another op");
    enter_context(r);
    uint32_t first_id = module->op_count;
    size_t revisions = module->journal.revisions.count;
    const Op *function = s->cursor.op;
    bool ok = command_run_untrusted(s, command);
    /* It stood there only to say what names mean, and the screen would go to it. */
    if (s->cursor.op == function)
        s->cursor = (NodeRef){0};
    if (ok && !r->deviant.len &&
        (module->journal.revisions.count == revisions ||
         digest_of_last_revision(module) != r->context.digest))
        r->deviant = command;
    bool makes_ops = r->context.end_id > r->context.first_id;
    if (!*doubtful && makes_ops &&
        (first_id != r->context.first_id || module->op_count != r->context.end_id))
        *doubtful = r->context.first_id;
    return ok;
}

/* The edit is the last command of its line. Those before it choose a target or the like. */
static bool replay_line(Replay *r, Str line) {
    if (edit_context_read(&r->context, line, &r->arena))
        return r->has_context = r->has_digests = true;
    bool ok = true;
    while (ok && line.len) {
        Str command = command_take(&line);
        ok = (r->has_context && !line.len ? replay_in_context(r, command)
                                          : command_run_untrusted(r->s, command)) &&
             (!interrupted || session_fail_interrupted(r->s));
    }
    r->has_context = false;
    return ok;
}

/* A last line without its end was being written when islet died. */
static bool replay(Replay *r) {
    Str script = r->script;
    r->first_doubtful = arena_array(&r->arena, uint32_t, r->s->document.stages.count);
    bool ok = true;
    for (size_t number = 1; ok && str_find(script, STR("\n")); number++)
        ok = replay_line(r, str_cut(&script, '\n')) || fail(&r->s->error, " (line %zu)", number);
    return ok;
}

/* Checking the result. */

static bool differs_from_copy(const Session *s, const Module *module, const char *path) {
    Document copy = {0};
    Buf ignored = {0};
    ModuleDiff diff = {.differs = true};
    if (module && session_open_document(s, &copy, path, &ignored)) {
        snapshot_take_module(&diff.old, document_stage(&copy)->module);
        snapshot_take_module(&diff.new, module);
        diff.differs = snapshots_compare(&diff.old, &diff.new);
    }
    bool differs = diff.differs;
    module_diff_free(&diff);
    document_close(&copy);
    buf_free(&ignored);
    return differs;
}

/* Returns false, with a warning, if the modules may not be what they were. */
static bool tell_result(Replay *r, KeptFiles *kept) {
    Session *s = r->s;
    Buf copies = {0};
    for (size_t i = 0; i < s->document.stages.count; i++) {
        const char *copy = kept_copy(kept, i);
        if (file_exists(copy) &&
            (r->has_digests ? r->deviant.len
                            : differs_from_copy(s, s->document.stages.items[i].module, copy)))
            buf_printf(&copies, " The earlier result is in %s.", copy);
    }
    bool is_same = !r->deviant.len && !copies.len;
    Str command = r->deviant, name = command.len ? str_cut(&command, ' ') : STR("a command");
    if (is_same)
        session_remark(s, "The edits are restored, and not yet saved.");
    else
        session_remark(s,
                       "Check the restored edits: %.*s did not do what it did before, so islet or "
                       "a file that it reads has changed.%s",
                       STR_ARG(name), buf_cstr(&copies));
    s->remark_matters = !is_same;
    buf_free(&copies);
    return is_same;
}

/* Restoring. */

bool has_unsaved_edits(const Session *s) {
    KeptFiles kept = {0};
    bool exists = kept_find_abandoned(&kept, s->document.path);
    kept_close(&kept);
    return exists;
}

static bool has_revisions(const Document *document) {
    vec_each (stage, &document->stages)
        if (stage->module && stage->module->journal.revisions.count)
            return true;
    return false;
}

static void take_back_everything(Session *s, size_t current) {
    vec_each (stage, &s->document.stages) {
        if (!stage->module)
            continue;
        Journal *journal = &stage->module->journal;
        journal->revisions.count = journal->undone_revisions.count = 0;
        journal->undone_changes.count = 0;
        journal_abandon(journal);
    }
    if (s->document.current != current)
        go_to_stage(s, current);
}

static bool script_is_for(const Document *document, Str script) {
    Buf heading = {0};
    kept_write_heading(&heading, document);
    bool matches =
        file_stamp(document->stages.items->path).inode && str_starts(script, buf_str(&heading));
    buf_free(&heading);
    return matches;
}

static bool restore_on_file(Replay *r, Buf *cause) {
    Session *s = r->s;
    size_t current = s->document.current;
    if (!script_is_for(&s->document, r->script))
        return fail(cause, r->script.len ? "the file has changed" : "no commands were kept");
    s->edit_log = s->screen ? edit_log_start(&s->document) : NULL;
    if ((!current || go_to_stage(s, 0)) && replay(r))
        return true;
    buf_add(cause, buf_str(&s->error));
    take_back_everything(s, current);
    return false;
}

/* If the script has not seen the file as it is now, a save must ask before it replaces that. */
static void note_foreign_change(Document *document, Str script) {
    Buf heading = {0};
    kept_write_heading(&heading, document);
    vec_each (stage, &document->stages)
        stage->stamp = str_find(script, buf_str(&heading)) ? stage->stamp : (FileStamp){0};
    buf_free(&heading);
}

/* The file is no longer the original, so no state of the history counts as saved. */
static void count_as_modified(Document *document) {
    vec_each (stage, &document->stages)
        if (stage->module && stage->home)
            stage->saved_state = UINT64_MAX;
}

/* Opens the session's document anew, with the contents of a kept file, and a log that has them. */
static bool reopen_from(Replay *r, const char *kept_path, Buf *cause) {
    Session *s = r->s;
    Buf contents = {0};
    Document document = {0};
    bool ok = file_read(kept_path, &contents, cause) &&
              document_open_as(&document, s->document.path, buf_str(&contents), cause);
    note_foreign_change(&document, r->script);
    EditLog *log = ok && s->screen ? edit_log_start(&document) : NULL;
    ok = ok && (!log || edit_log_keep_contents(log, buf_str(&contents), cause));
    buf_free(&contents);
    if (!ok) {
        edit_log_end(log, false);
        document_close(&document);
        return false;
    }
    session_replace_document(s, document);
    edit_log_end(s->edit_log, false);
    s->edit_log = log;
    return true;
}

static bool restore_on_original(Replay *r, KeptFiles *kept, Buf *cause) {
    Session *s = r->s;
    if (!reopen_from(r, kept_original(kept), cause))
        return false;
    if (replay(r)) {
        count_as_modified(&s->document);
        return true;
    }
    buf_add(cause, buf_str(&s->error));
    session_forget_module(s);
    SWAP(s->document, s->retired);
    return false;
}

/* A script without digests may have been made with other passes. Its copy is then the work as the
 * user left it, and is all of the document if that is one file of MLIR. */
static bool restore_copy_instead(Replay *r, KeptFiles *kept, Buf *cause) {
    Session *s = r->s;
    const Stage *stage = s->document.stages.items;
    const char *copy = kept_copy(kept, 0);
    bool is_one_mlir_file = s->document.stages.count == 1 && !stage->container &&
                            !stage->excerpt.len && !stage->program.len;
    if (r->has_digests || !is_one_mlir_file || !file_exists(copy) ||
        !differs_from_copy(s, stage->module, copy) || !reopen_from(r, copy, cause))
        return false;
    count_as_modified(&s->document);
    session_remark(s, "The edits are restored without their undo history, and not yet saved.");
    return true;
}

static bool refuse_to_restore(Session *s, KeptFiles *kept, Str cause) {
    fail(&s->error, "The edits cannot be repeated: %.*s.", STR_ARG(cause));
    size_t said = s->error.len;
    for (size_t i = 0; i < s->document.stages.count; i++)
        if (file_exists(kept_copy(kept, i)))
            fail(&s->error, " Their result is in %s.", kept_copy(kept, i));
    if (s->error.len == said)
        fail(&s->error, " Their commands are in %s.", kept_script(kept));
    return false;
}

typedef enum Restored { NOT_RESTORED, RESTORED, RESTORED_OTHERWISE } Restored;

/* Repeats all of the commands or none. They go into a new log, as they do when they are typed. */
static Restored restore(Session *s, KeptFiles *kept) {
    EditLog *before = s->edit_log;
    s->edit_log = NULL;
    Buf script = {0}, cause = {0};
    bool ok = (!has_revisions(&s->document) || fail(&cause, "there are other edits")) &&
              file_read(kept_script(kept), &script, &cause);
    Replay r = {s, buf_str(&script)};
    ok = ok && (file_exists(kept_original(kept)) ? restore_on_original(&r, kept, &cause)
                                                 : restore_on_file(&r, &cause));
    if (!ok)
        SWAP(before, s->edit_log);
    edit_log_end(before, false);
    listing_free(&s->results);
    s->error.len = s->remark.len = 0;
    bool is_as_left = ok && (restore_copy_instead(&r, kept, &cause) || tell_result(&r, kept));
    if (!ok)
        refuse_to_restore(s, kept, buf_str(&cause));
    arena_free(&r.arena);
    buf_free(&script);
    buf_free(&cause);
    if (!ok)
        return NOT_RESTORED;
    return is_as_left ? RESTORED : RESTORED_OTHERWISE;
}

/* A script may never save what it has restored, so only the screen lets go of the files. */
static bool is_kept_anew(Session *s) {
    Buf ignored = {0};
    bool is_kept = s->edit_log && edit_log_write(s->edit_log, &s->document, &ignored);
    buf_free(&ignored);
    return is_kept;
}

bool cmd_recover(Session *s, Args args) {
    static const char question[] =
        "This file has unsaved edits from last time. Restore them? (No discards them.)";
    KeptFiles kept = {0};
    if (!kept_find_abandoned(&kept, s->document.path))
        return fail(&s->error, "no unsaved edits are kept for this file");
    int answer = s->screen ? screen_ask(s->screen, question, "ync") : 'y';
    Restored restored = answer == 'y' ? restore(s, &kept) : NOT_RESTORED;
    bool is_done = answer == 'n' || (restored && is_kept_anew(s));
    if (is_done)
        (restored == RESTORED_OTHERWISE ? kept_delete_but_copies : kept_delete)(&kept);
    kept_close(&kept);
    if (is_done && has_unsaved_edits(s))
        session_remark(s,
                       "Another islet has left edits of it too; :open! and :recover offer them.");
    return answer != 'y' || restored;
}
