#include "tui/session/failure.h"

#include "dialects/formats/formats.h"
#include "ir/support/escape.h"

#include <unistd.h>

/* A smaller graph should take no longer than the first, but the machine may be busier. */
enum { FIRST_RUN_SECONDS = 3600, SLOWDOWN = 3, SPARE_SECONDS = 5 };
/* What timeout(1) ends with. */
enum { STATUS_OF_TIMEOUT = 124 };

static void find_suspects(Failure *failure, const Conversion *conversion) {
    ErrorLog log = {0};
    error_log_read(&log, session_module(failure->session), conversion->copy,
                   buf_str(&conversion->result.log));
    failure->suspects.count = 0;
    vec_each (finding, &log.findings) {
        vec_push(&failure->suspects, finding->op);
        vec_each (other, &finding->others)
            vec_push(&failure->suspects, *other);
    }
    error_log_free(&log);
}

static bool run(Failure *failure, Converter converter, bool is_bare, Conversion *conversion) {
    Session *s = failure->session;
    Stage *stage = document_stage(&s->document);
    const Format *opened = stage->format;
    gist_learn_names(&failure->gist, stage->module);
    stage->format = is_bare && opened->wraps_graph ? format_named("GraphDef") : opened;
    bool was_tried = converter_run(s, &converter, conversion);
    stage->format = opened;
    failure->runs += was_tried;
    Buf plain = {0};
    strip_terminal_codes(&plain, buf_str(&conversion->result.log));
    buf_cstr(&plain);
    buf_free(&conversion->result.log);
    conversion->result.log = plain;
    return was_tried;
}

/* An earlier reduction leaves a graph that can only be saved alone. */
static bool run_first(Failure *failure, Conversion *conversion) {
    Session *s = failure->session;
    Converter converter = {failure->command,
                           failure->most_seconds > 0 ? failure->most_seconds : FIRST_RUN_SECONDS,
                           "first run; seconds"};
    if (run(failure, converter, false, conversion))
        return true;
    if (interrupted || conversion->result.seconds > 0 ||
        !document_stage(&s->document)->format->wraps_graph)
        return false;
    conversion_free(conversion);
    s->error.len = 0;
    failure->is_bare = true;
    return run(failure, converter, true, conversion);
}

bool failure_observe(Failure *failure) {
    Buf *error = &failure->session->error;
    Conversion conversion = {0};
    const ProcessResult *result = &conversion.result;
    bool ok = run_first(failure, &conversion);
    if (ok && process_succeeded(result))
        ok = fail(error, "the converter succeeds on this model, so there is no failure to keep");
    else if (ok && (result->end == PROCESS_TIMED_OUT || result->end == PROCESS_INTERRUPTED))
        ok = fail(error,
                  "the first run had not ended after %.0f s, so nothing was changed; if the "
                  "converter hangs, make that a failure, as in timeout 60 COMMAND",
                  result->seconds);
    if (ok) {
        gist_read(&failure->gist, buf_str(&result->log),
                  result->end == PROCESS_SIGNALLED || result->code == STATUS_OF_TIMEOUT);
        find_suspects(failure, &conversion);
        failure->first = (ProcessResult){result->end, result->code, result->seconds};
        failure->most_seconds = SLOWDOWN * result->seconds + SPARE_SECONDS;
    }
    conversion_free(&conversion);
    return ok;
}

static Judgement judgement_on(Failure *failure, const ProcessResult *result) {
    failure->timeouts += result->end == PROCESS_TIMED_OUT;
    if (result->end == PROCESS_INTERRUPTED)
        return JUDGED_STOP;
    return result->end == failure->first.end && result->code == failure->first.code &&
                   gist_is_in(&failure->gist, buf_str(&result->log))
               ? JUDGED_SAME
               : JUDGED_OTHER;
}

Judgement failure_judge(Failure *failure, bool is_bare, size_t size) {
    if (interrupted)
        return JUDGED_STOP;
    Session *s = failure->session;
    Conversion conversion = {0};
    Str progress = arena_printf(&conversion.arena, "run %zu, down to %zu node%s; seconds",
                                failure->runs + 1, size, plural(size));
    if (!s->screen && isatty(STDERR_FILENO))
        fprintf(stderr, "%.*s\n", STR_ARG(str_cut(&(Str){progress.ptr, progress.len}, ';')));
    Converter converter = {failure->command, failure->most_seconds, progress.ptr};
    bool was_tried = run(failure, converter, is_bare || failure->is_bare, &conversion);
    Judgement judgement = was_tried     ? judgement_on(failure, &conversion.result)
                          : interrupted ? JUDGED_STOP
                                        : JUDGED_OTHER;
    s->error.len = 0;
    if (judgement == JUDGED_SAME)
        find_suspects(failure, &conversion);
    conversion_free(&conversion);
    return judgement;
}

void failure_free(Failure *failure) {
    gist_free(&failure->gist);
    vec_free(&failure->suspects);
}
