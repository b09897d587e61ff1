#include "tui/session/session.h"

#include "rewrite/edits/fixes.h"
#include "rewrite/passes/passes.h"
#include "tui/screen/keys.h"
#include "tui/screen/screen.h"

volatile sig_atomic_t interrupted;

const char *session_file(const Session *s) {
    const char *path = document_stage(&s->document)->path;
    return strcmp(path, "-") == 0 ? "<stdin>" : path;
}

void session_forget_module(Session *s) {
    s->cursor = (NodeRef){0};
    s->explaining = NULL;
    s->draft_op = NULL;
    s->marked.count = 0;
    s->problems_version = 0;
    error_log_free(&s->log);
    flow_free(&s->flow);
    inference_free(&s->inference);
    running_free(&s->running);
    exploring_forget_module(&s->exploring);
    if (s->screen)
        s->screen->tree.module = NULL;
}

void session_replace_document(Session *s, Document document) {
    session_forget_module(s);
    history_free(&s->history);
    document_close(&s->retired);
    s->retired = s->document;
    s->document = document;
}

bool session_problems_are_current(const Session *s) {
    return s->problems_version == session_module(s)->journal.version;
}

/* Each cure has to be tried, which would hold up the keys in a large module. */
static void name_cures(Session *s, Diagnostics *found) {
    bool is_quick = !s->screen || !screen_is_large(s->screen);
    if (s->check && s->check->target && is_quick)
        name_cures_of_refusals(session_rewriter(s, &cure_pass), found);
}

bool session_check(Session *s, Pace *pace) {
    if (session_problems_are_current(s))
        return true;
    Module *module = session_module(s);
    Diagnostics found = {.pace = pace};
    checks_run_sharing(&found, module, &s->flow, &s->inference, s->check);
    found.pace = NULL;
    if (pace_is_stopped(pace)) {
        diagnostics_free(&found);
        return false;
    }
    /* A lesson's graph is there to be run, and not converted. */
    if (s->lesson.steps.count)
        drop_warnings_of_variables(&found);
    name_cures(s, &found);
    if (s->explaining && s->explained_version == module->journal.version) {
        Rewriter rewriter = session_rewriter(s, s->explaining);
        rewriter.only = s->explained_op;
        pass_explain(rewriter, &found);
    }
    error_log_report(&found, &s->log);
    diagnostics_free(&s->problems);
    s->problems = found;
    s->problems_version = module->journal.version;
    return true;
}

const Diagnostics *session_problems(Session *s) {
    session_check(s, NULL);
    return &s->problems;
}

static bool is_not_interrupted(void *user) {
    keys_listen();
    return !interrupted;
}

Pace until_interrupted(void) {
    return (Pace){is_not_interrupted};
}

sigset_t hold_interruption(void) {
    sigset_t usual = signals_hold();
    if (interrupted)
        raise(SIGINT);
    return usual;
}

sigset_t session_make_stoppable(const Session *s) {
    sigset_t usual;
    sigprocmask(SIG_BLOCK, NULL, &usual);
    return s->screen ? hold_interruption() : usual;
}

bool session_open_document(const Session *s, Document *document, const char *path, Buf *error) {
    sigset_t usual = session_make_stoppable(s);
    bool ok = document_open(document, path, error);
    signals_release(&usual);
    return ok;
}

bool session_analyse(Session *s, Pace *pace) {
    Module *module = session_module(s);
    Flow flow = {0};
    if (!flow_is_current(&s->flow, module))
        flow_analyse(&flow, module, pace);
    /* A key that was answered meanwhile may have needed one, and holds on to it. */
    if (!pace_is_stopped(pace) && !flow_is_current(&s->flow, module))
        SWAP(s->flow, flow);
    flow_free(&flow);
    return !pace_is_stopped(pace);
}

bool session_infer(Session *s, Pace *pace) {
    return inference_update(&s->inference, session_module(s), pace);
}

const Inference *session_shapes(Session *s) {
    Pace pace = until_interrupted();
    if (!s->screen || !screen_is_large(s->screen))
        session_infer(s, &pace);
    return &s->inference;
}

const Flow *session_flow(Session *s) {
    flow_update(&s->flow, session_module(s));
    return &s->flow;
}

Rewriter session_rewriter(Session *s, const Pass *pass) {
    return (Rewriter){.module = session_module(s),
                      .pass = pass,
                      .stop = &interrupted,
                      .target = session_target(s),
                      .recipes = &s->recipes,
                      .inexact = &s->inexact};
}

bool session_find_node(Session *s, Str text, NodeRef *node) {
    return node_lookup(session_module(s), &s->cursor, text, node, &s->error);
}

bool session_find_node_near(Session *s, NodeRef near, Str text, NodeRef *node) {
    return node_lookup(session_module(s), str_is(text, ".") ? &s->cursor : &near, text, node,
                       &s->error);
}

void session_remark(Session *s, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buf_puts(&s->remark, s->remark.len ? " " : "");
    buf_vprintf(&s->remark, format, arguments);
    va_end(arguments);
}

bool session_fail_interrupted(Session *s) {
    listing_free(&s->results);
    s->remark.len = 0;
    return fail(&s->error, "interrupted");
}

bool session_confirm(Session *s, const char *format, ...) {
    if (!s->screen)
        return true;
    Buf question = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&question, format, arguments);
    va_end(arguments);
    bool yes = screen_ask(s->screen, buf_cstr(&question), "yn") == 'y';
    buf_free(&question);
    return yes;
}

void session_free(Session *s) {
    running_free(&s->running);
    exploring_forget_module(&s->exploring);
    history_free(&s->history);
    lesson_free(&s->lesson);
    document_close(&s->document);
    document_close(&s->retired);
    flow_free(&s->flow);
    inference_free(&s->inference);
    error_log_free(&s->log);
    diagnostics_free(&s->problems);
    session_free_targets(s);
    listing_free(&s->results);
    vec_free(&s->marked);
    vec_free(&s->inexact);
    book_free(&s->recipes);
    Buf *buffers[] = {&s->draft, &s->replay,          &s->replay_prefix, &s->remark,
                      &s->error, &s->last_conversion, &s->converter_log};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buf_free(buffers[i]);
}
