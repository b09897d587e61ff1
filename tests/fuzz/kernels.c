/* Kernels and shape rules. The bytes choose a few ops and vary a call of each, which is verified,
 * computed and inferred. What inference says from part of the inputs must hold of the results.
 * With ISLET_FUZZ_SHOW set, each call is printed. */
#include "dialects/analysis/shapes/engine.h"
#include "dialects/tensor/types.h"
#include "dialects/tf/verify.h"
#include "ir/support/random.h"
#include "ir/text/parse.h"
#include "ir/text/print.h"
#include "tests/fuzz/calls.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/blur.h"

enum { MOST_CALLS = 3, MOST_VARIATIONS = 8, BLURRINGS = 4, LARGEST_RESULT = 1 << 12 };

typedef struct Trial {
    Module *module;
    Store store;
    TensorList values; /* all results so far */
    Blur blur;
    Inferrer inferrer;
} Trial;

static void show(const char *title, Tensor *const *tensors, size_t count) {
    if (!getenv("ISLET_FUZZ_SHOW"))
        return;
    Buf text = {0};
    for (size_t i = 0; i < count; i++) {
        buf_puts(&text, i ? ", " : "");
        tensor_print_type(&text, tensors[i]);
        buf_char(&text, ' ');
        tensor_print(&text, tensors[i], MOST_DIMENSIONS);
    }
    fprintf(stderr, "  %s: %s\n", title, buf_cstr(&text));
    buf_free(&text);
}

static void show_op(const Op *op) {
    if (!getenv("ISLET_FUZZ_SHOW"))
        return;
    Buf text = {0};
    print_op_excerpt(&text, op, true);
    fprintf(stderr, "%s\n", buf_cstr(&text));
    buf_free(&text);
}

static const Type *type_for(Module *module, Dtype dtype, const Shape *shape) {
    return shape_to_type(module, shape, dtype_to_type(module, dtype ? (int)dtype : DTYPE_F32));
}

static Op *op_for(const OpCall *call) {
    Module *module = call->module;
    ValueList operands = {0};
    TypeList results = {0};
    vec_each (input, &call->inputs)
        vec_push(&operands, value_undefined(module, NULL,
                                            type_for(module, (*input)->dtype, &(*input)->shape)));
    vec_each (dtype, &call->results)
        vec_push(&results, type_for(module, *dtype, &SHAPE_UNRANKED));
    Str name = arena_printf(&module->arena, "tf.%s", call->signature->name);
    Op *op = op_create(&(OpSpec){module_kind(module, name), operands.items, operands.count,
                                 results.items, results.count, .attrs = call->attrs});
    op_place(op, op_body(module->root), NULL);
    vec_free(&operands);
    vec_free(&results);
    return op;
}

/* Leaves the claims in the inferrer's `out`. */
static bool infer(Trial *trial, const Op *op, const TensorList *inputs, bool blurs) {
    Inferrer *e = &trial->inferrer;
    e->in.count = 0;
    vec_each (input, inputs) {
        Tensor *known = !blurs && (*input)->kind <= TENSOR_UNKNOWN && !(*input)->about.cause
                            ? tensor_share(*input)
                            : blurred(&trial->blur, *input);
        vec_push(&e->in, infer_intern(e, known));
    }
    show("inferred from", e->in.items, e->in.count);
    bool fits = infer_apply_row(e, op);
    show("claims", e->out.items, fits ? e->out.count : 0);
    return fits;
}

static bool has_dense_result(const Op *op, Tensor *const *results) {
    for (uint32_t i = 0; results && i < op->result_count; i++)
        if (tensor_is_dense(results[i]))
            return true;
    return false;
}

/* Like TensorFlow's, their rules believe a stated shape that their kernels need not look at. */
static bool trusts_stated_shape(const Op *op) {
    return op_is(op, "tf.TensorListGetItem") || op_is(op, "tf.TensorListPopBack");
}

/* Any value goes into an empty slice, but the rule rejects one that fits no other. */
static bool assumes_elements(const Op *op) {
    return str_ends(op->kind->name, STR("StridedSliceUpdate")) ||
           str_ends(op->kind->name, STR("StridedSliceAssign"));
}

/* TensorFlow refuses to load some ops that its kernels take, and so does inference. But what it
 * takes when it knows all, it must take when it knows less. `results` is NULL after a failure. */
static void check_rule(Trial *trial, const Op *op, const TensorList *inputs,
                       Tensor *const *results) {
    bool must_fit = false;
    for (int round = 0; round <= BLURRINGS; round++) {
        bool fits = infer(trial, op, inputs, round > 0);
        must_fit |= !round && fits && has_dense_result(op, results) && !assumes_elements(op);
        if (must_fit && !fits)
            found_fault("%s runs, but its rule says it %s", op->kind->name.ptr,
                        buf_cstr(&trial->inferrer.complaint.text));
        for (uint32_t i = 0; fits && results && i < op->result_count; i++)
            if (tensor_is_dense(results[i]) && !trusts_stated_shape(op) &&
                !claim_holds(&trial->blur, trial->inferrer.out.items[i], results[i]))
                found_fault("the rule of %s is wrong about result %u", op->kind->name.ptr, i);
    }
}

/* Reads all of a result, so that the sanitizers see one that is too short or already freed. */
static void touch(const Tensor *tensor) {
    if (tensor_is_dense(tensor) && (shape_count(&tensor->shape) != (int64_t)tensor->count ||
                                    !tensors_are_equal(tensor, tensor)))
        found_fault("a result's elements do not fit its shape");
}

/* One that a kernel may overwrite, if it has numbers. */
static Tensor *private_copy(Tensor *tensor) {
    if (!tensor_is_numeric(tensor) || !tensor->count)
        return tensor_share(tensor);
    Tensor *copy = tensor_allocate(NULL, tensor->dtype, &tensor->shape);
    memcpy(copy->data, tensor->data, tensor->count * dtypes[tensor->dtype].size);
    return copy;
}

/* A loop remembers an op's checks, reuses memory and computes in place. The results must stay. */
static void check_repetition(const Op *op, const TensorList *inputs, Tensor *const *results) {
    OpMemo memo = {0};
    TensorPool *pool = tensor_pool_create();
    for (int round = 0; round < 2; round++) {
        TensorList tensors = {0};
        Complaint complaint = {0};
        vec_each (input, inputs)
            vec_push(&tensors, private_copy(*input));
        OpContext ctx = ctx_on_list(op, &tensors, &complaint);
        ctx.pool = pool;
        ctx.memo = &memo;
        ctx.may_overwrite = true;
        ctx.most_elements = LARGEST_RESULT;
        if (!op_compute(&ctx))
            found_fault("in a loop, %s %s", op->kind->name.ptr, buf_cstr(&complaint.text));
        show("in a loop", ctx.out, op->result_count);
        for (uint32_t i = 0; i < op->result_count; i++)
            if (tensor_is_dense(results[i]) && !tensors_agree(results[i], ctx.out[i]))
                found_fault("in a loop, %s has another result %u", op->kind->name.ptr, i);
        tensor_list_free(&tensors);
        buf_free(&complaint.text);
    }
    tensor_pool_release(pool);
}

/* As in a run, only an op that asks for a ref gets one. */
static void read_refs(OpCall *call, const OpRow *row) {
    vec_each (input, &call->inputs) {
        size_t index = (size_t)(input - call->inputs.items);
        bool keeps = row_has(row, TFOP_TAKES_REF) &&
                     (!index || (index < call->signature->inputs.count &&
                                 call->signature->inputs.items[index].is_ref));
        if (!keeps && tensor_follows_variable(*input))
            tensor_store(input, token_read(*input, false));
    }
}

static void make_call(Trial *trial, OpCall *call, bool is_checked) {
    Op *op = op_for(call);
    read_refs(call, op_row(op));
    show_op(op);
    show("inputs", call->inputs.items, call->inputs.count);
    Tensor **results = (Tensor **)mem_zeroed(op->result_count + 1, sizeof(Tensor *));
    Complaint complaint = {0};
    bool ok =
        op_compute(&(OpContext){op, op_row(op), call->inputs.items, op->operand_count, results,
                                &complaint, &trial->store, .most_elements = LARGEST_RESULT});
    if (!ok && !complaint.text.len)
        found_fault("%s fails, and does not say why", op->kind->name.ptr);
    show(ok ? "results" : buf_cstr(&complaint.text), results, ok ? op->result_count : 0);
    for (uint32_t i = 0; ok && i < op->result_count; i++) {
        touch(results[i]);
        vec_push(&trial->values, results[i]);
    }
    if (is_checked) {
        Diagnostics problems = {0};
        verify_tf_op(&problems, op);
        diagnostics_free(&problems);
        check_rule(trial, op, &call->inputs, ok ? results : NULL);
        if (ok && !row_has(op_row(op), TFOP_HAS_STATE))
            check_repetition(op, &call->inputs, results);
    }
    free((void *)results);
    buf_free(&complaint.text);
    tensor_list_free(&call->inputs);
    vec_free(&call->results);
}

static Tensor *replayed_input(Trial *trial, const SampleInput *input) {
    TensorKind kind = input->tensor->kind;
    if (kind != TENSOR_HANDLE && kind != TENSOR_REF)
        return tensor_share(input->tensor);
    size_t count = trial->store.resources.count;
    Resource *resource = count ? trial->store.resources.items[input->resource % count] : NULL;
    return resource && (kind == TENSOR_HANDLE || resource->kind == RESOURCE_VARIABLE)
               ? resource_token(kind, resource)
               : tensor_unknown(NULL);
}

/* The calls that set up its state are made first, unless there is some already. */
static OpCall call_of_sample(Trial *trial, const Sample *sample) {
    if (sample->earlier && !trial->store.resources.count) {
        OpCall earlier = call_of_sample(trial, sample->earlier);
        make_call(trial, &earlier, false);
    }
    OpCall call = {trial->module, sample->signature,
                   parse_attr_text(trial->module, sample->attrs, NULL)};
    if (!call.attrs)
        found_fault("cannot read %s", sample->attrs);
    vec_each (input, &sample->inputs)
        vec_push(&call.inputs, replayed_input(trial, input));
    vec_each (dtype, &sample->results)
        vec_push(&call.results, *dtype);
    return call;
}

static void choose_and_call(Trial *trial, Str *bytes) {
    const SampledOp *op = &sampled_ops()->items[choose(bytes, sampled_ops()->count)];
    size_t which = choose(bytes, 256);
    OpCall call = {trial->module, op->signature, trial->module->no_attrs};
    if (op->samples.count && which < 240)
        call = call_of_sample(trial, op->samples.items[which % op->samples.count]);
    else
        call_invent(bytes, &call);
    for (int i = 0; i < MOST_VARIATIONS && choose(bytes, 8); i++)
        call_vary(bytes, &call, &trial->values);
    make_call(trial, &call, true);
}

void fuzz_kernels(Str input) {
    Trial trial = {module_create(all_dialects), .blur = {hash_str(input)}};
    Inferrer *e = &trial.inferrer;
    e->module = trial.module;
    for (int i = 0; i < MOST_CALLS && input.len; i++)
        choose_and_call(&trial, &input);
    tensor_list_free(&e->owned);
    table_free(&e->tensors);
    vec_free(&e->in);
    vec_free(&e->out);
    buf_free(&e->complaint.text);
    arena_free(&e->arena);
    tensor_list_free(&trial.values);
    vec_free(&trial.blur.symbols);
    store_free(&trial.store);
    module_free(trial.module);
}

/* Each op's first few samples as they are. */
void seed_kernels(void) {
    enum { SEEDS_FOR_AN_OP = 12 };
    for (size_t i = 0; i < sampled_ops()->count; i++) {
        size_t count = MIN(sampled_ops()->items[i].samples.count, SEEDS_FOR_AN_OP);
        for (size_t which = 0; which < MAX(count, 1); which++)
            add_seed((Str){(char[]){(char)(i >> 8), (char)i, (char)which}, 3});
    }
}

/* Bytes at the end of a call vary it further, and a plain mutation seldom adds enough of them. */
bool mutate_kernels(Str input, uint64_t random, Buf *out) {
    if (random_next(&random) % 3)
        return false;
    size_t kept = random_next(&random) % 2 ? input.len : MIN(input.len, 3);
    buf_add(out, (Str){input.ptr, kept});
    for (uint64_t count = 4 + random_next(&random) % 16; count; count--)
        buf_char(out, (char)random_next(&random));
    return true;
}
