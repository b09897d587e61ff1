/* Records the calls that the tests of the kernels make. */
#include "dialects/formats/document.h"
#include "dialects/runtime/run.h"
#include "ir/naming.h"
#include "ir/text/print.h"
#include "tests/fuzz/calls.h"
#include "tests/fuzz/fuzz.h"

enum { MOST_SAMPLES = 256, MOST_EARLIER = 12 };

typedef struct Recording {
    const Run *run;
    const Sample *earlier;
    size_t earlier_count;
} Recording;

/* These last as long as the process. The samples share the documents' constants. */
static SampledOps ops;
static Table by_signature; /* of Pair */
static Vec(Document *) documents;
static Arena arena;

static SampleInput sample_input(const Store *store, Tensor *tensor) {
    if (tensor_is_dense(tensor))
        return (SampleInput){tensor_view(tensor, &tensor->shape, 0)};
    SampleInput input = {tensor_share(tensor)};
    while (input.resource < store->resources.count &&
           store->resources.items[input.resource] != tensor->about.resource)
        input.resource++;
    return input;
}

static Sample *sample_of(const Recording *recording, const Task *task) {
    const Op *op = task->node->inner;
    Buf attrs = {0};
    print_attr_to(&attrs, op_module(op), op->attrs);
    Sample *sample = arena_new(&arena, Sample);
    *sample = (Sample){tf_signature(op), arena_str(&arena, buf_str(&attrs)).ptr};
    buf_free(&attrs);
    for (uint32_t i = 0; i < task->node->data_count; i++)
        vec_push(&sample->inputs, sample_input(&recording->run->store, task->inputs[i]));
    each_result (value, op)
        vec_push(&sample->results, dtype_of(value->type));
    return sample;
}

static void record(void *user, const Task *task) {
    Recording *recording = user;
    const TfOp *signature = task->node->inner ? tf_signature(task->node->inner) : NULL;
    SampledOp *op = signature ? map_value(&by_signature, str_of(signature->name)) : NULL;
    bool has_state = row_has(task->node->row, TFOP_HAS_STATE);
    if (!op ||
        (has_state ? recording->earlier_count++ > MOST_EARLIER : op->samples.count >= MOST_SAMPLES))
        return;
    Sample *sample = sample_of(recording, task);
    vec_push(&op->samples, sample);
    if (has_state) {
        sample->earlier = recording->earlier;
        recording->earlier = sample;
    }
}

static void record_family(const char *path) {
    Document *document = arena_new(&arena, Document);
    Buf error = {0};
    if (!document_open(document, path, &error))
        found_fault("%s: %s", path, buf_cstr(&error));
    vec_push(&documents, document);
    Op *function = main_function(document_stage(document)->module);
    each_op (node, op_body(op_body(function)->first)) {
        if (!str_ends(op_node_name(node), STR("/run")))
            continue;
        NodeRef target = node_of_op(node);
        Recording recording = {0};
        Observer observer = {.fired = record};
        Run *run =
            run_create(&(RunSpec){function, &target, 1, .user = &recording,
                                  .most_firings = DEFAULT_MOST_FIRINGS, .observer = &observer});
        recording.run = run;
        run_to_end(run);
        run_free(run);
    }
}

const SampledOps *sampled_ops(void) {
    if (ops.count)
        return &ops;
    for (size_t i = 0; tf_op_at(i); i++) {
        const OpRow *row = op_row_named(str_of(tf_op_at(i)->name));
        if (row && !row_has(row, TFOP_CALLS))
            vec_push(&ops, (SampledOp){tf_op_at(i)});
    }
    vec_each (op, &ops)
        map_pair(&by_signature, &arena, str_of(op->signature->name))->value = op;
    visit_files("tests/inputs/kernels/*.pb", record_family);
    return &ops;
}
