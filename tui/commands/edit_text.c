/* Editing an op as text: on the prompt, in the user's editor, or given with the command. */
#include "ir/text/print.h"
#include "ir/text/scan.h"
#include "rewrite/edits/edits.h"
#include "tui/commands/handlers.h"
#include "tui/screen/screen.h"
#include "tui/session/state.h"
#include "tui/session/targets.h"

#include <errno.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#define COMPLAINT "// islet: "

/* Without comments or line breaks, so that it fits the prompt or a script. */
static void add_as_one_line(Buf *out, const char *text) {
    for (const char *at = scan_trivia(text), *end = NULL; *at; at = end) {
        end = scan_trivia(at);
        if (end > at) {
            buf_puts(out, *end ? " " : "");
            continue;
        }
        end = *at == '"' && scan_string(at) ? scan_string(at) : at + 1;
        buf_add(out, str_between(at, end));
    }
}

static bool apply_text(Session *s, NodeRef node, Buf *text) {
    Journal *journal = &session_module(s)->journal;
    size_t mark = journal_mark(journal);
    s->replay.len = s->error.len = 0;
    s->first_id = session_module(s)->op_count;
    buf_puts(&s->replay, "edit ");
    write_node_word(&s->replay, node);
    buf_char(&s->replay, ' ');
    add_as_one_line(&s->replay, buf_cstr(text));
    bool ok = replace_with_text(node, buf_str(text), &s->cursor, &s->error);
    if (!ok)
        journal_rollback(journal, mark);
    return ok;
}

/* Text that was given up on comes back the next time that the same op is edited. */
static void start_text(Session *s, const Op *op, Buf *text) {
    if (s->draft_op == op)
        buf_add(text, buf_str(&s->draft));
    else
        print_op_text(text, op);
    s->draft_op = NULL;
}

static bool keep_draft(Session *s, const Op *op, Str text) {
    s->draft_op = op;
    s->draft.len = 0;
    buf_add(&s->draft, text);
    return fail(&s->error, "%sedit it again to get your text back", s->error.len ? "; " : "");
}

static bool edit_on_prompt(Session *s, NodeRef node) {
    Buf whole = {0}, line = {0}, typed = {0};
    start_text(s, node.op, &whole);
    add_as_one_line(&line, buf_cstr(&whole));
    bool ok = false;
    while (!ok && prompt_read(s->screen, PROMPT_TEXT, NULL, NULL, &line)) {
        ok = apply_text(s, node, &line);
        typed.len = s->screen->message.len = 0;
        buf_add(&typed, buf_str(&line));
        styled(&s->screen->message, STYLE_ERROR, buf_str(&s->error));
    }
    ok = ok || !typed.len || keep_draft(s, node.op, buf_str(&typed));
    buf_free(&whole);
    buf_free(&line);
    buf_free(&typed);
    return ok;
}

/* The shell splits $EDITOR into words, as other programs have it do; the path stays one word. */
static bool run_editor(const char *path) {
    char *arguments[] = {"sh", "-c",         "exec ${VISUAL:-${EDITOR:-vi}} \"$1\" </dev/tty",
                         "sh", (char *)path, NULL};
    pid_t child = 0;
    int status = 1;
    terminal_suspend();
    if (posix_spawnp(&child, "sh", NULL, NULL, arguments, environ) == 0)
        while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
        }
    terminal_resume();
    interrupted = false;
    return status == 0;
}

static bool edit_once(Session *s, const char *path, Buf *text) {
    Buf file = {0};
    if (s->error.len)
        buf_printf(&file, COMPLAINT "%s\n", buf_cstr(&s->error));
    buf_add(&file, buf_str(text));
    s->error.len = 0;
    bool ok = file_write_bytes(path, buf_str(&file), &s->error) &&
              (run_editor(path) || fail(&s->error, "the editor failed; set EDITOR"));
    buf_free(&file);
    if (!file_read(path, &file, &s->error))
        return false;
    Str edited = buf_str(&file);
    if (str_starts(edited, STR(COMPLAINT)))
        str_cut(&edited, '\n');
    ok = ok && !str_eq(str_trim(edited), str_trim(buf_str(text)));
    text->len = 0;
    buf_add(text, edited);
    buf_free(&file);
    return ok;
}

static bool edit_in_editor(Session *s, NodeRef node) {
    Buf path = {0}, text = {0}, name = {0};
    bool is_draft = s->draft_op == node.op, ok = false;
    start_text(s, node.op, &text);
    buf_puts(&text, is_draft ? "" : "\n");
    buf_printf(&name, "edit-%ld.mlir", (long)getpid());
    if (!state_path(&path, buf_cstr(&name)))
        fail(&s->error, "there is nowhere to put the text; set HOME or XDG_STATE_HOME");
    for (bool again = !s->error.len; again && edit_once(s, buf_cstr(&path), &text); is_draft = true)
        again = !(ok = apply_text(s, node, &text)) &&
                session_confirm(s, "%s. Edit it again?", buf_cstr(&s->error));
    unlink(buf_cstr(&path));
    ok = ok || (is_draft ? keep_draft(s, node.op, buf_str(&text)) : !s->error.len);
    buf_free(&path);
    buf_free(&text);
    buf_free(&name);
    return ok;
}

/* `ask` gets the text from the user, if the words do not have it. */
static bool edit_as_text(Session *s, Args args, bool (*ask)(Session *, NodeRef)) {
    NodeRef node;
    if (!session_find_node(s, args.count ? args.words[0] : STR("."), &node))
        return false;
    node = node_of_op(node.op);
    if (args.count < 2)
        return s->screen ? ask(s, node)
                         : fail(&s->error, "without the screen, give the text: edit NODE TEXT");
    Buf text = {0};
    buf_add(&text, args.after_first);
    bool ok = apply_text(s, node, &text) || (s->screen && keep_draft(s, node.op, buf_str(&text)));
    buf_free(&text);
    return ok;
}

bool cmd_edit(Session *s, Args args) {
    return edit_as_text(s, args, edit_on_prompt);
}

bool cmd_editor(Session *s, Args args) {
    return edit_as_text(s, args, edit_in_editor);
}
