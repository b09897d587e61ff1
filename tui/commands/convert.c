/* Runs a converter, marks what its log names, and compares its numbers with islet's. */
#include "dialects/formats/numpy/numpy.h"
#include "dialects/runtime/equivalence/equivalence.h"
#include "ir/support/escape.h"
#include "tui/commands/handlers.h"
#include "tui/screen/screen.h"
#include "tui/session/converter.h"

#include <ctype.h>

typedef struct Converting {
    Session *s;
    Converter converter;
    Conversion conversion;
    Buf line;
    Buf kept_path; /* for the .tflite file, or empty */
    Buf mlir;      /* the copy, if it is MLIR and has failed */

    /* What islet's own script has left. */
    Buf flatbuffer;
    NumpyFile inputs, outputs;
} Converting;

static bool read_words(Converting *c, Str typed) {
    Arena arena = {0};
    Str rest = typed, target = command_take_word(&arena, &rest);
    bool ok = true;
    if (!converter_is_built_in(target)) {
        shell_argument(&c->line, typed);
    } else {
        buf_add(&c->line, target);
        if (rest.len && str_is(target, "tflite"))
            path_argument(&c->kept_path, command_take_word(&arena, &rest));
        ok = (!rest.len &&
              (!c->kept_path.len || str_ends(buf_str(&c->kept_path), STR(".tflite")))) ||
             fail(&c->s->error, "usage: convert tflite [OUT.tflite], or convert xla");
    }
    c->converter.command = buf_str(&c->line);
    arena_free(&arena);
    return ok &&
           (str_trim(c->converter.command).len ||
            fail(&c->s->error, "name a converter, as in convert tflite or convert ./to_onnx {}"));
}

/* Exchanging files with the script. */

static bool write_feeds(Converting *c) {
    NumpyFile file = {.is_archive = true};
    vec_each (feed, &c->s->running.feeds)
        if (tensor_is_dense(feed->tensor))
            numpy_add(&file, feed->node, tensor_share(feed->tensor));
    bool ok = !file.arrays.count ||
              numpy_write(conversion_file(&c->conversion, "fed.npz"), &file, &c->s->error);
    numpy_free(&file);
    return ok;
}

static bool read_products(Converting *c) {
    Conversion *conversion = &c->conversion;
    Buf *error = &c->s->error;
    const char *flatbuffer = conversion_file(conversion, "model.tflite");
    return (!file_exists(flatbuffer) || file_read(flatbuffer, &c->flatbuffer, error)) &&
           (!process_succeeded(&conversion->result) ||
            (numpy_read(conversion_file(conversion, "inputs.npz"), &c->inputs, error) &&
             numpy_read(conversion_file(conversion, "outputs.npz"), &c->outputs, error)));
}

static bool run_converter(Converting *c) {
    bool is_built_in = converter_is_built_in(c->converter.command);
    bool ok = conversion_prepare(c->s, &c->converter, &c->conversion) &&
              (!is_built_in || write_feeds(c)) &&
              conversion_run(c->s, &c->converter, &c->conversion) &&
              (!is_built_in || read_products(c));
    /* The converter may have removed it. */
    if (ok && !process_succeeded(&c->conversion.result) &&
        str_ends(str_of(c->conversion.copy), STR(".mlir")) && file_exists(c->conversion.copy))
        ok = file_read(c->conversion.copy, &c->mlir, &c->s->error);
    scratch_remove(&c->conversion.scratch);
    c->s->converter_log.len = 0;
    strip_terminal_codes(&c->s->converter_log, buf_str(&c->conversion.result.log));
    return ok;
}

/* Comparing. */

/* The inputs that the other side ran on, and none of the session's other feeds. */
static bool feed_inputs(Converting *c, NamedFeeds *feeds) {
    vec_each (array, &c->inputs.arrays) {
        NodeRef node;
        if (!session_find_node_near(c->s, (NodeRef){main_function(session_module(c->s))},
                                    array->name, &node))
            return false;
        if (node.value)
            vec_push(feeds, (NamedFeed){array->name, array_in_dtype_of(array, node.value)});
    }
    return true;
}

static Verdict compare_outputs(Converting *c, CheckReport *report) {
    Session *s = c->s;
    NamedFeeds feeds = {0};
    NameList names = {0};
    TensorList expected = {0};
    RunPlan plan = {0};
    Verdict verdict = CANNOT_COMPARE;
    vec_each (array, &c->outputs.arrays)
        vec_push(&names, array->name);
    if (names.count && feed_inputs(c, &feeds) && run_plan_make(s, &names, &feeds, &plan)) {
        for (size_t i = 0; i < names.count && plan.targets.items[i].value; i++)
            vec_push(&expected,
                     array_in_dtype_of(&c->outputs.arrays.items[i], plan.targets.items[i].value));
        if (expected.count == names.count)
            verdict = check_expected(&plan.spec, expected.items, report);
    }
    buf_add(&report->sentence, buf_str(&s->error));
    s->error.len = 0;
    run_plan_free(&plan);
    tensor_list_free(&expected);
    vec_free(&names);
    feeds_free(&feeds);
    return verdict;
}

static const char *origin_of_inputs(const Converting *c) {
    size_t fed = 0;
    vec_each (array, &c->inputs.arrays) {
        Str name = array->name;
        name.len -= str_ends(name, STR(":0")) ? strlen(":0") : 0;
        vec_each (feed, &c->s->running.feeds)
            fed += str_eq(feed->node, name) || str_eq(feed->node, array->name);
    }
    return !fed                           ? "random inputs"
           : fed < c->inputs.arrays.count ? "fed and random inputs"
                                          : "the fed inputs";
}

/* Continues a sentence that says what was converted. */
static bool judge_numbers(Converting *c, Buf *outcome) {
    CheckReport report = {0};
    Verdict verdict = compare_outputs(c, &report);
    const char *sentence = buf_cstr(&report.sentence);
    if (verdict == OUTPUTS_AGREE && report.largest_error == 0)
        buf_printf(outcome, ". Its outputs equal islet's on %s", origin_of_inputs(c));
    else if (verdict == OUTPUTS_AGREE)
        buf_printf(outcome, ". Its outputs agree with islet's on %s, to within %.2g",
                   origin_of_inputs(c), report.largest_error);
    else if (verdict == CANNOT_COMPARE)
        buf_printf(outcome, ". Its numbers were not compared: %s", sentence);
    else
        buf_printf(outcome, ", but on %s its numbers (\"was\") differ from islet's (\"now\"): %s",
                   origin_of_inputs(c), sentence);
    if (verdict == OUTPUTS_DIFFER && c->s->screen && report.node.op)
        screen_jump(c->s->screen, report.node);
    buf_free(&report.sentence);
    return verdict != OUTPUTS_DIFFER;
}

/* Telling the outcome. */

static void list_log(Session *s) {
    listing_add_text(&s->results, str_trim(buf_str(&s->converter_log)), false);
}

/* By the id of each op of the copy, the op that it was printed from; or NULL if the two do not
 * match. The caller frees it. */
static Op **pair_with_originals(const Module *copy, const Module *module) {
    Op **originals = mem_zeroed(copy->op_count, sizeof(Op *));
    Op *original = op_walk(module->root, module->root);
    each_nested (op, copy->root) {
        if (!original || !str_eq(op->kind->name, original->kind->name)) {
            free(originals);
            return NULL;
        }
        originals[op->id] = original;
        original = op_walk(original, module->root);
    }
    return originals;
}

/* A compiler of MLIR speaks of the lines of the copy, which edits have moved from the file's. */
static bool read_log_against_copy(Converting *c, Str log) {
    Session *s = c->s;
    Document copy = {0};
    Buf ignored = {0};
    Op **originals = NULL;
    if (document_open_text(&copy, c->conversion.copy, buf_str(&c->mlir), &ignored))
        originals = pair_with_originals(document_stage(&copy)->module, session_module(s));
    if (originals)
        error_log_read(&s->log, document_stage(&copy)->module, c->conversion.copy, log);
    for (size_t i = 0; originals && i < s->log.findings.count; i++) {
        Finding *finding = &s->log.findings.items[i];
        finding->op = originals[finding->op->id];
        vec_each (other, &finding->others)
            *other = originals[(*other)->id];
    }
    free(originals);
    buf_free(&ignored);
    document_close(&copy);
    return s->log.findings.count > 0;
}

static void blame(Converting *c, Buf *outcome) {
    Session *s = c->s;
    Str log = str_of(buf_cstr(&s->converter_log));
    size_t count = c->mlir.len && read_log_against_copy(c, log) ? go_to_findings(s)
                                                                : mark_what_log_names(s, "", log);
    if (!count) {
        buf_printf(outcome, ". %s; `reduce` can find the culprit",
                   str_trim(log).len ? "Its log names no node" : "It wrote nothing");
        list_log(s);
        return;
    }
    const Finding *first = s->log.findings.items;
    buf_printf(outcome, ". Its log names %s%zu node%s", first->is_by_kind ? "the kind of " : "",
               count, plural(count));
    /* This sentence takes the place of the problem at the cursor. */
    if (s->screen)
        buf_printf(outcome, " (:log shows it all): %s", first->message);
}

static bool tell_outcome(Converting *c, Buf *outcome) {
    const ProcessResult *result = &c->conversion.result;
    bool has_converted = c->flatbuffer.len > 0;
    if (has_converted)
        buf_printf(outcome, "converted to %zu bytes of TFLite", c->flatbuffer.len);
    if (has_converted && c->kept_path.len)
        buf_printf(outcome, " in %s", buf_cstr(&c->kept_path));
    if (!has_converted || !process_succeeded(result)) {
        buf_puts(outcome, has_converted ? ", but its interpreter " : "the converter ");
        process_describe_end(outcome, result);
    }
    if (process_succeeded(result))
        return !converter_is_built_in(c->converter.command) || judge_numbers(c, outcome);
    blame(c, outcome);
    return false;
}

static bool conclude(Converting *c) {
    Session *s = c->s;
    Buf outcome = {0};
    error_log_free(&s->log);
    s->problems_version = 0;
    /* An earlier log would seem to be this one's. */
    if (s->screen && s->screen->view == &results_view)
        screen_go_back(s->screen);
    bool ok = tell_outcome(c, &outcome);
    if (ok)
        outcome.data[0] = (char)toupper(outcome.data[0]);
    if (interrupted)
        ok = session_fail_interrupted(s);
    else if (!ok)
        fail(&s->error, "%s", buf_cstr(&outcome));
    else if (s->screen)
        session_remark(s, "%s.", buf_cstr(&outcome));
    else
        listing_add(&s->results, STYLE_PLAIN, "%s.", buf_cstr(&outcome));
    buf_free(&outcome);
    return ok;
}

/* A file that is named again by a repeat is the user's own from the last time. */
static bool may_write(Converting *c, bool is_repeat) {
    const char *path = buf_cstr(&c->kept_path);
    return !*path || is_repeat || !file_exists(path) ||
           session_confirm(c->s, "%s exists. Replace it?", path) ||
           fail(&c->s->error, "not converted");
}

static bool keep_flatbuffer(Converting *c) {
    return !c->kept_path.len || !c->flatbuffer.len ||
           file_write_bytes(buf_cstr(&c->kept_path), buf_str(&c->flatbuffer), &c->s->error);
}

bool cmd_convert(Session *s, Args args) {
    Converting c = {s};
    Str typed = args.count ? args.typed : buf_str(&s->last_conversion);
    bool is_repeat = str_eq(typed, buf_str(&s->last_conversion));
    bool ok = read_words(&c, typed) && may_write(&c, is_repeat);
    if (ok && !is_repeat) {
        s->last_conversion.len = 0;
        buf_add(&s->last_conversion, typed);
    }
    ok = ok && run_converter(&c) &&
         (c.conversion.result.end != PROCESS_INTERRUPTED || session_fail_interrupted(s)) &&
         keep_flatbuffer(&c) && conclude(&c);
    conversion_free(&c.conversion);
    buf_free(&c.line);
    buf_free(&c.mlir);
    buf_free(&c.kept_path);
    buf_free(&c.flatbuffer);
    numpy_free(&c.inputs);
    numpy_free(&c.outputs);
    return ok;
}

bool cmd_log(Session *s, Args args) {
    list_log(s);
    return s->results.lines.count ||
           fail(&s->error, s->last_conversion.len ? "the converter wrote nothing"
                                                  : "there is no log until convert has run");
}
