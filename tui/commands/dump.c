/* Writes what a run has fetched to a NumPy file. */
#include "dialects/formats/numpy/numpy.h"
#include "ir/naming.h"
#include "tui/commands/handlers.h"

static bool refuse(Session *s, Str name, const Tensor *value) {
    if (!value || value->kind == TENSOR_DEAD)
        return fail(&s->error, "%s has no value: it is %s", name.ptr, value ? "dead" : "stuck");
    if (value->kind != TENSOR_UNKNOWN)
        return fail(&s->error, "%s is a %s, which NumPy cannot hold", name.ptr,
                    value->kind == TENSOR_LIST ? "list" : "handle");
    Buf cause = {0};
    if (value->about.cause) {
        buf_puts(&cause, ", because of ");
        value_label(&cause, session_module(s), value->about.cause);
    }
    fail(&s->error, "%s is unknown%s", name.ptr, buf_cstr(&cause));
    buf_free(&cause);
    return false;
}

static bool has_trailing_zero(const Tensor *tensor) {
    for (size_t i = 0; tensor->dtype == DTYPE_STRING && i < tensor->count; i++)
        if (str_ends(((const Str *)tensor->data)[i], STR("\0")))
            return true;
    return false;
}

static void add_array(Session *s, const Output *output, Tensor *value, NumpyFile *file) {
    if (numpy_find(file, output->word))
        return;
    numpy_add(file, output->word, tensor_share(value));
    if (has_trailing_zero(value)) {
        s->remark_matters = true;
        session_remark(s, "NumPy will drop the zero bytes that end strings of %s.",
                       output->name.ptr);
    }
}

/* A node that ran only for its effect is left out. */
static bool add_output(Session *s, const Run *run, const Output *output, NumpyFile *file) {
    if (str_starts(output->word, STR("^")))
        return true;
    Tensor *value = run_value(run, output->node);
    bool ok = true;
    if (value && tensor_is_dense(value))
        add_array(s, output, value, file);
    else if (!value || value->kind != TENSOR_CONTROL)
        ok = refuse(s, output->name, value);
    tensor_release(value);
    return ok;
}

static bool gather_outputs(Session *s, const Run *run, NumpyFile *file) {
    Outputs outputs = {0};
    running_outputs(s, run, &outputs);
    bool ok = true;
    vec_each (output, &outputs)
        ok = ok && add_output(s, run, output, file);
    vec_free(&outputs);
    if (ok && !file->arrays.count)
        return fail(&s->error, "the run has fetched no value");
    return ok && (file->is_archive || file->arrays.count == 1 ||
                  fail(&s->error, "a .npy file holds one array, so name a .npz for these %zu",
                       file->arrays.count));
}

bool cmd_dump(Session *s, Args args) {
    if (!numpy_is_path(args.words[0]))
        return fail(&s->error, "the name must end in .npz, or in .npy for one value");
    const Run *run = existing_run(s);
    if (!run)
        return false;
    if (run_has_failed(run) || run_ready_count(run))
        return fail(&s->error, "the run has %s", run_has_failed(run) ? "failed" : "not finished");
    Buf path = {0};
    NumpyFile file = {.is_archive = str_ends(args.words[0], STR(".npz"))};
    sigset_t usual = session_make_stoppable(s);
    bool ok = gather_outputs(s, run, &file) &&
              numpy_write(path_argument(&path, args.words[0]), &file, &s->error);
    signals_release(&usual);
    if (ok && s->screen)
        session_remark(s, "Wrote %zu array%s to %s.", file.arrays.count, plural(file.arrays.count),
                       path.data);
    numpy_free(&file);
    buf_free(&path);
    return ok;
}
