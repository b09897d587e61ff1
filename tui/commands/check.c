/* Compares what the graph computes with what it did, or with another file. */
#include "dialects/formats/numpy/numpy.h"
#include "dialects/runtime/equivalence/equivalence.h"
#include "tui/commands/handlers.h"
#include "tui/screen/progress.h"
#include "tui/screen/screen.h"

typedef struct Checking {
    Session *s;
    NameList nodes;
    Buf path; /* of the other file, or empty */
    RunPlan plan;
    CheckReport report;
    Verdict verdict;
} Checking;

static bool read_words(Checking *c, Args args) {
    for (size_t i = 0; i < args.count; i++) {
        if (!str_starts(args.words[i], STR("@")))
            vec_push(&c->nodes, args.words[i]);
        else if (c->path.len)
            return fail(&c->s->error, "check compares with one file at a time");
        else if (!file_argument(c->s, args.words[i], &c->path))
            return false;
    }
    return true;
}

static bool make_plan(Checking *c, const NameList *targets) {
    return run_plan_make(c->s, targets, &c->s->running.feeds, &c->plan);
}

static bool check_with_opened(Checking *c) {
    if (!make_plan(c, &c->nodes))
        return false;
    c->verdict = check_equivalence(&c->plan.spec, (Reference){0}, &c->report);
    return true;
}

static bool check_with_graph(Checking *c) {
    Document other;
    Buf cause = {0};
    bool ok = (session_open_document(c->s, &other, c->path.data, &cause) ||
               fail(&c->s->error, "%s: %s", c->path.data, buf_cstr(&cause))) &&
              make_plan(c, &c->nodes);
    if (ok)
        c->verdict = check_equivalence(
            &c->plan.spec, (Reference){document_stage(&other)->module, c->path.data}, &c->report);
    document_close(&other);
    buf_free(&cause);
    return ok;
}

/* With arrays. */

typedef struct Expected {
    NameList names;
    TensorList tensors;
} Expected;

static bool expect(Checking *c, Str name, const NumpyArray *array, Expected *expected) {
    NodeRef node;
    if (!session_find_node(c->s, name, &node))
        return false;
    if (!node.value || type_is_control(node.value->type))
        return fail(&c->s->error, "%s has no value to compare", name.ptr);
    vec_push(&expected->names, running_name(c->s, node));
    vec_push(&expected->tensors, array_in_dtype_of(array, node.value));
    return true;
}

static bool expect_named(Checking *c, const NumpyFile *file, Expected *expected) {
    NodeRef node;
    if (!file->is_archive)
        return c->nodes.count == 1
                   ? expect(c, c->nodes.items[0], file->arrays.items, expected)
                   : fail(&c->s->error, "the array in %s has no name, so name one node",
                          c->path.data);
    vec_each (name, &c->nodes) {
        const NumpyArray *array = session_find_node(c->s, *name, &node)
                                      ? array_for_node(c->s, file, c->path.data, node)
                                      : NULL;
        if (!array || !expect(c, *name, array, expected))
            return false;
    }
    return true;
}

static bool expect_all(Checking *c, const NumpyFile *file, Expected *expected) {
    vec_each (array, &file->arrays)
        if (!expect(c, array->name, array, expected))
            return false;
    return expected->names.count || fail(&c->s->error, "%s has no arrays", c->path.data);
}

static bool check_with_arrays(Checking *c) {
    NumpyFile file = {0};
    Expected expected = {0};
    bool ok =
        numpy_read(c->path.data, &file, &c->s->error) &&
        (c->nodes.count || !file.is_archive ? expect_named : expect_all)(c, &file, &expected) &&
        make_plan(c, &expected.names);
    if (ok)
        c->verdict = check_expected(&c->plan.spec, expected.tensors.items, &c->report);
    vec_free(&expected.names);
    tensor_list_free(&expected.tensors);
    numpy_free(&file);
    return ok;
}

static bool tell_verdict(Checking *c) {
    Session *s = c->s;
    const char *sentence = buf_cstr(&c->report.sentence);
    if (interrupted)
        return session_fail_interrupted(s);
    if (s->screen && c->report.node.op)
        screen_jump(s->screen, c->report.node);
    if (c->verdict != OUTPUTS_AGREE)
        return fail(&s->error, "%s: %s",
                    c->verdict == OUTPUTS_DIFFER ? "the outputs differ" : "cannot compare",
                    sentence);
    if (s->screen)
        session_remark(s, "The outputs agree: %s.", sentence);
    else
        listing_add(&s->results, STYLE_PLAIN, "The outputs agree: %s.", sentence);
    return true;
}

bool cmd_check(Session *s, Args args) {
    Checking c = {s};
    progress_count(&c.report.runs, "runs");
    bool ok = read_words(&c, args) && (!c.path.len                       ? check_with_opened(&c)
                                       : numpy_is_path(buf_str(&c.path)) ? check_with_arrays(&c)
                                                                         : check_with_graph(&c));
    progress_count(NULL, NULL);
    ok = ok && tell_verdict(&c);
    vec_free(&c.nodes);
    buf_free(&c.path);
    buf_free(&c.report.sentence);
    run_plan_free(&c.plan);
    return ok;
}
