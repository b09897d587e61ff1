/* Shrinking a model on which a converter fails, and blanking it for a bug report. */
#include "rewrite/reduce/reduce.h"

#include "dialects/analysis/lookup.h"
#include "dialects/formats/formats.h"
#include "ir/naming.h"
#include "ir/tryout.h"
#include "rewrite/graph/surgery.h"
#include "tui/commands/handlers.h"
#include "tui/screen/screen.h"
#include "tui/session/failure.h"

enum { MOST_NAMED = 4, LONGEST_QUOTE = 200 };

/* A script repeats a reduction from its record, and so runs no converter. The record has the size
 * of the module and then, after a comma each, the judgement of every run: `n`, or `y` with the
 * places of the suspects, as in 2041,y.12.40,n,y. */
typedef struct Reducer {
    Session *session;
    Failure failure;
    Str record; /* what is left of it, when it is repeated */
} Reducer;

static OpList ops_in_order(const Module *module) {
    OpList ops = {0};
    each_nested (op, module->root)
        vec_push(&ops, op);
    return ops;
}

static void record_failure(Reduction *reduction) {
    enum { MOST_RECORDED = 8 };
    Reducer *reducer = reduction->context;
    const OpList *named = &reducer->failure.suspects;
    OpList ops = ops_in_order(reduction->module);
    buf_puts(&reducer->session->replay, ",y");
    reduction->suspects.count = 0;
    for (size_t i = 0; i < MIN(named->count, MOST_RECORDED); i++) {
        for (size_t place = 0; place < ops.count; place++) {
            if (ops.items[place] != named->items[i])
                continue;
            buf_printf(&reducer->session->replay, ".%zu", place);
            vec_push(&reduction->suspects, named->items[i]);
        }
    }
    vec_free(&ops);
}

static Judgement judge_by_running(Reduction *reduction) {
    Reducer *reducer = reduction->context;
    Judgement judgement =
        failure_judge(&reducer->failure, reduction->is_bare, reduction->best_size);
    if (judgement == JUDGED_SAME)
        record_failure(reduction);
    else if (judgement == JUDGED_OTHER)
        buf_puts(&reducer->session->replay, ",n");
    return judgement;
}

static Judgement judge_by_record(Reduction *reduction) {
    Reducer *reducer = reduction->context;
    Str places = str_cut(&reducer->record, ','), judgement = str_cut(&places, '.');
    if (!str_is(judgement, "y"))
        return str_is(judgement, "n") ? JUDGED_OTHER : JUDGED_STOP;
    OpList ops = ops_in_order(reduction->module);
    reduction->suspects.count = 0;
    for (uint32_t place = 0; str_to_count(str_cut(&places, '.'), &place) && place < ops.count;)
        vec_push(&reduction->suspects, ops.items[place]);
    vec_free(&ops);
    return JUDGED_SAME;
}

static bool freeze(Reduction *reduction) {
    Session *s = ((Reducer *)reduction->context)->session;
    bool ok = take_as_converter_does(s, FREEZE_ALWAYS);
    s->remark.len = 0;
    return ok;
}

static Reduction reduction_for(Reducer *reducer, Judgement (*judge)(Reduction *)) {
    Session *s = reducer->session;
    bool has_variables = document_stage(&s->document)->format->wraps_graph;
    return (Reduction){session_module(s), judge, has_variables ? freeze : NULL, reducer};
}

/* Constants are seldom at fault, so they count only if nothing else is left. */
static OpList find_culprits(const Module *module) {
    OpList culprits = {0};
    for (int round = 0; round < 2 && !culprits.count; round++)
        each_nested (op, module->root)
            if (is_node(op) && op->next && (round || !op_has(op_inner(op), TRAIT_CONSTANT)))
                vec_push(&culprits, op);
    return culprits;
}

static void tell_culprits(Session *s) {
    OpList culprits = find_culprits(session_module(s));
    Buf names = {0};
    for (size_t i = 0; culprits.count <= MOST_NAMED && i < culprits.count; i++) {
        buf_puts(&names, i ? ", " : "");
        buf_printf(&names, "%.*s ", STR_ARG(op_inner(culprits.items[i])->kind->short_name));
        op_label(&names, culprits.items[i]);
    }
    if (names.len) {
        session_remark(s, "It fails on %s.", buf_cstr(&names));
        s->cursor = node_of_op(vec_last(&culprits));
        if (s->screen)
            screen_close_view(s->screen);
    }
    buf_free(&names);
    vec_free(&culprits);
}

static void tell_result(Session *s, const Reduction *reduction, const Failure *failure,
                        size_t size) {
    tell_culprits(s);
    session_remark(s, "%s %zu node%s to %zu in %zu runs.",
                   reduction->was_stopped ? "Stopped early, having reduced" : "Reduced", size,
                   plural(size), reduction->best_size, failure->runs);
    if (failure->timeouts)
        session_remark(s, "%zu ran out of time.", failure->timeouts);
    if ((reduction->is_bare || failure->is_bare) &&
        document_stage(&s->document)->format->wraps_graph)
        session_remark(s, "It is now a bare graph: save it as NAME.pb.");
    Buf end = {0};
    Str message = failure->gist.message;
    process_describe_end(&end, &failure->first);
    session_remark(s, "The converter %s%s%.*s%s", buf_cstr(&end), message.len ? ": " : ".",
                   (int)MIN(message.len, LONGEST_QUOTE), message.ptr,
                   message.len > LONGEST_QUOTE ? "..." : "");
    buf_free(&end);
    if (!s->screen) {
        listing_add(&s->results, STYLE_PLAIN, "%s", buf_cstr(&s->remark));
        s->remark.len = 0;
    }
}

/* islet's own converters take no more words here, since nothing is kept of what they make. */
static Str converter_named(Buf *line, Str typed) {
    Str rest = typed, first = str_cut(&rest, ' ');
    return shell_argument(line, converter_is_built_in(first) ? first : typed);
}

bool cmd_reduce(Session *s, Args args) {
    Str typed = args.count ? args.typed : buf_str(&s->last_conversion);
    if (!typed.len)
        return fail(&s->error, "name a converter, as in reduce tflite or reduce ./to_onnx {}");
    Buf line = {0};
    Reducer reducer = {s, {s, converter_named(&line, typed)}};
    Reduction reduction = reduction_for(&reducer, judge_by_running);
    size_t size = reduction_size(reduction.module);
    bool ok = failure_observe(&reducer.failure);
    if (ok) {
        s->replay.len = 0;
        buf_printf(&s->replay, "reduced %zu", size);
        record_failure(&reduction);
        reduce_module(&reduction);
        s->keeps_partial_result = true;
        tell_result(s, &reduction, &reducer.failure, size);
    }
    failure_free(&reducer.failure);
    vec_free(&reduction.suspects);
    buf_free(&line);
    return ok;
}

bool cmd_reduced(Session *s, Args args) {
    Reducer reducer = {s, .record = args.words[0]};
    Reduction reduction = reduction_for(&reducer, judge_by_record);
    uint32_t size = 0;
    bool fits = str_to_count(str_cut(&reducer.record, ','), &size) &&
                size == reduction_size(reduction.module) &&
                judge_by_record(&reduction) == JUDGED_SAME;
    if (fits)
        reduce_module(&reduction);
    vec_free(&reduction.suspects);
    return (fits && !reducer.record.len) ||
           fail(&s->error, "this is not the record of a reduction of this graph");
}

static bool save_blanked(Session *s, const char *path, Failure *failure) {
    Stage *stage = document_stage(&s->document), whole = *stage;
    /* With no source to copy from, a save writes only what the ops themselves say. */
    stage->source = (GraphSource){0};
    stage->container = NULL;
    Tryout tryout = tryout_begin(stage->module);
    bool ok = blank_module(stage->module, &s->error);
    Judgement judgement = ok && failure->runs
                              ? failure_judge(failure, true, reduction_size(stage->module))
                              : JUDGED_SAME;
    if (judgement != JUDGED_SAME)
        ok = fail(&s->error, judgement == JUDGED_STOP
                                 ? "not saved: interrupted"
                                 : "not saved: without its names and weights, the graph does not "
                                   "fail in the same way");
    sigset_t usual = session_make_stoppable(s);
    ok = ok && document_save_copy(&s->document, path, &s->error);
    signals_release(&usual);
    tryout_take_back(stage->module, tryout);
    *stage = whole;
    return ok;
}

bool cmd_blank(Session *s, Args args) {
    Buf path = {0}, line = {0};
    Failure failure = {s, converter_named(&line, args.after_first)};
    const Format *format = format_of_path(path_argument(&path, args.words[0]));
    bool ok = ((format && format->save == protobuf_save_graphdef) ||
               fail(&s->error, "not saved: end the name with .pb or .pbtxt")) &&
              may_write_copy(s, path.data) && (args.count == 1 || failure_observe(&failure)) &&
              save_blanked(s, path.data, &failure);
    if (ok)
        session_remark(s, "Saved %s without names or weights%s.", path.data,
                       failure.runs ? "; it fails in the same way" : "");
    failure_free(&failure);
    buf_free(&path);
    buf_free(&line);
    return ok;
}
