/* Calls an op's rule and kernel, with all that they may take for granted. */
#include "dialects/tf/instantiation.h"
#include "dialects/tf/ops/budget.h"
#include "dialects/tf/ops/elementwise.h"
#include "dialects/tf/ops/store.h"

#include <limits.h>

bool op_has_placeholders(const Op *op) {
    each_entry (entry, op->attrs) {
        if (with_bindings(op_module(op), entry->value, NULL))
            continue;
        const TfAttr *known = tf_attr_named(tf_signature(op), entry->name);
        if (!known || known->role != ROLE_DERIVED)
            return true;
    }
    return false;
}

/* The signature. */

/* Whether all of an argument's values have the one dtype that its attribute names. */
static bool has_type_attr(const TfArg *arg) {
    return arg->type_attr && (!arg->is_list || arg->count_attr);
}

/* The dtype that the first such input gives to a type attribute, or DTYPE_NONE. */
static Dtype bound_dtype(const OpContext *ctx, TfSide inputs, const char *attr) {
    uint32_t index = 0;
    vec_each (arg, inputs.args) {
        uint32_t end = index + tf_arg_size(inputs, arg);
        bool binds = has_type_attr(arg) && strcmp(arg->type_attr, attr) == 0;
        for (; index < end; index++)
            if (binds && ctx->in[index]->dtype)
                return ctx->in[index]->dtype;
    }
    return DTYPE_NONE;
}

static bool has_all_values(TfSide side) {
    uint32_t total = 0;
    vec_each (arg, side.args) {
        if (arg->count_attr && !side.is_results && !tf_arg_size(side, arg) && side.args->count == 1)
            return false;
        total += tf_arg_size(side, arg);
    }
    return total == side.count;
}

static bool check_allowed(OpContext *ctx, const TfArg *arg, Dtype dtype) {
    const TfAttr *attr =
        has_type_attr(arg) ? tf_attr_named(tf_signature(ctx->op), str_of(arg->type_attr)) : NULL;
    return !dtype || !attr || !attr->types || (attr->types >> dtype & 1) ||
           ctx_reject(ctx, "its %s cannot be %s", arg->name, dtype_name(dtype));
}

static bool check_input(OpContext *ctx, TfSide inputs, const TfArg *arg, Dtype dtype) {
    Dtype wanted =
        has_type_attr(arg) ? bound_dtype(ctx, inputs, arg->type_attr) : (Dtype)arg->dtype;
    if (dtype && wanted && dtype != wanted)
        return ctx_reject(ctx, "its %s must be %s", arg->name, dtype_name(wanted));
    return check_allowed(ctx, arg, dtype);
}

static bool check_inputs(OpContext *ctx, TfSide inputs) {
    uint32_t index = 0;
    vec_each (arg, inputs.args)
        for (uint32_t end = index + tf_arg_size(inputs, arg); index < end; index++)
            if (!check_input(ctx, inputs, arg, ctx->in[index]->dtype))
                return false;
    return true;
}

/* The inputs know best, since a generic function has a variant stand in for its types. */
static bool resolve_results(OpContext *ctx, TfSide inputs, TfSide results) {
    uint32_t index = 0;
    vec_each (arg, results.args) {
        Dtype dtype =
            has_type_attr(arg) ? bound_dtype(ctx, inputs, arg->type_attr) : (Dtype)arg->dtype;
        if (!dtype && has_type_attr(arg) && op_attr(ctx->op, arg->type_attr))
            dtype = ctx_dtype(ctx, arg->type_attr);
        for (uint32_t end = index + tf_arg_size(results, arg); index < end; index++) {
            ctx->dtypes[index] = dtype ? dtype : ctx->dtypes[index];
            if (ctx->dtypes[index] != DTYPE_VARIANT && !check_allowed(ctx, arg, ctx->dtypes[index]))
                return false;
        }
    }
    return true;
}

static bool check_signature(OpContext *ctx) {
    const TfOp *signature = tf_signature(ctx->op);
    if (!signature)
        return ctx->op->result_count == 1 || ctx_fail(ctx, "needs one result");
    TfSide inputs = tf_operands(ctx->op, signature), results = tf_results(ctx->op, signature);
    if (inputs.count != ctx->in_count || !has_all_values(inputs) || !has_all_values(results))
        return ctx_fail(ctx, "has the wrong number of inputs or results; verify tells how");
    return check_inputs(ctx, inputs) && resolve_results(ctx, inputs, results);
}

/* The dtypes of all the inputs as one number; 0 if there are too many. */
static uint64_t packed_dtypes(const OpContext *ctx) {
    enum { BITS = 5, MOST_PACKED = 12 };
    _Static_assert(DTYPE_COUNT <= 1 << BITS, "a dtype must fit");
    uint64_t packed = ctx->in_count <= MOST_PACKED && ctx->op->result_count <= MEMO_RESULTS;
    for (uint32_t i = 0; packed && i < ctx->in_count; i++)
        packed = packed << BITS | ctx->in[i]->dtype;
    return packed;
}

static bool settle_dtypes(OpContext *ctx) {
    OpMemo *memo = ctx->memo;
    uint64_t packed = memo ? packed_dtypes(ctx) : 0;
    if (packed && memo->checked == packed) {
        ctx->dtypes = memo->results;
        return true;
    }
    each_result (value, ctx->op)
        ctx->dtypes[value->index] = dtype_of(value->type);
    if (ctx->row && !check_signature(ctx))
        return false;
    if (packed) {
        memo->checked = packed;
        memcpy(memo->results, ctx->dtypes, ctx->op->result_count * sizeof(Dtype));
    }
    return true;
}

/* The kernel. */

static bool can_run_kernel(const OpContext *ctx) {
    if (!ctx->row->kernel || (row_has(ctx->row, TFOP_HAS_STATE) && !ctx->store))
        return false;
    for (uint32_t i = 0; !row_has(ctx->row, TFOP_TAKES_ANY) && i < ctx->in_count; i++)
        if (!tensor_is_dense(ctx->in[i]))
            return false;
    return kernel_is_affordable(ctx);
}

static bool is_narrow(const Tensor *tensor) {
    return tensor_is_dense(tensor) && dtype_widened(tensor->dtype) != tensor->dtype;
}

static void widen_inputs(OpContext *ctx, TensorList *widened) {
    bool any_narrow = false;
    for (uint32_t i = 0; i < ctx->in_count; i++)
        any_narrow |= is_narrow(ctx->in[i]);
    for (uint32_t i = 0; any_narrow && i < ctx->in_count; i++)
        vec_push(widened, is_narrow(ctx->in[i])
                              ? tensor_cast(ctx->in[i], dtype_widened(ctx->in[i]->dtype))
                              : tensor_share(ctx->in[i]));
    ctx->in = any_narrow ? widened->items : ctx->in;
}

static void finish_result(OpContext *ctx, uint32_t index) {
    Tensor *result = ctx->out[index];
    if (!result || !tensor_is_dense(result))
        return;
    if (row_has(ctx->row, TFOP_WIDENS) && result->dtype != ctx->dtypes[index] &&
        dtype_is_number(ctx->dtypes[index]))
        tensor_store(&ctx->out[index], tensor_cast(result, ctx->dtypes[index]));
    else if (result->dtype == DTYPE_STRING && result->references == 1 && !result->base)
        tensor_own_strings(result);
}

static void drop_results(OpContext *ctx) {
    for (uint32_t i = 0; i < ctx->op->result_count; i++)
        tensor_store(&ctx->out[i], NULL);
}

/* One that fails without a complaint leaves its results unknown. */
static bool call_kernel(OpContext *ctx) {
    if (ctx->row->kernel(ctx) && !ctx->was_stopped)
        return true;
    if (ctx->was_stopped)
        ctx_fail(ctx, "was interrupted");
    ctx->was_stopped = false;
    drop_results(ctx);
    return !ctx->complaint->text.len;
}

static bool run_kernel(OpContext *ctx) {
    TensorList widened = {0};
    if (row_has(ctx->row, TFOP_WIDENS))
        widen_inputs(ctx, &widened);
    bool ok = call_kernel(ctx);
    for (uint32_t i = 0; i < ctx->op->result_count; i++)
        finish_result(ctx, i);
    ctx->in = ctx->given;
    if (widened.count)
        tensor_list_free(&widened);
    return ok;
}

/* An unknown input is to blame, if there is a kernel that could have used its value. */
static Value *cause_of_unknown(const OpContext *ctx, Value *result) {
    for (uint32_t i = 0; ctx->row && ctx->row->kernel && i < ctx->in_count; i++)
        if (ctx->in[i]->kind == TENSOR_UNKNOWN && ctx->in[i]->about.cause)
            return ctx->in[i]->about.cause;
    return result;
}

Tensor *ctx_delegate(const OpContext *ctx, const char *kind, Tensor *const *in, uint32_t count) {
    /* The op lends its attributes, but it need not have one result as the row's own op has. */
    union {
        Op op;
        char room[sizeof(Op) + sizeof(Value)];
    } stand_in = {*ctx->op};
    stand_in.op.kind = module_kind(op_module(ctx->op), str_of(kind));
    stand_in.op.result_count = 1;
    stand_in.op.results[0] = (Value){.type = ctx->op->operands[0].type};
    const OpRow *row = op_row(&stand_in.op);
    Tensor *result = NULL;
    Shape shape = SHAPE_UNRANKED;
    Dtype dtype = in[0]->dtype;
    OpContext inner = {&stand_in.op,
                       row,
                       in,
                       count,
                       &result,
                       ctx->complaint,
                       NULL,
                       ctx->pool,
                       .stop = ctx->stop,
                       .shapes = &shape,
                       .dtypes = &dtype,
                       .given = in,
                       .infers = ctx->infers};
    bool ok = !row || !row->shape || row->shape(&inner);
    if (ok && row && !ctx->infers && can_run_kernel(&inner))
        ok = run_kernel(&inner);
    arena_free(&inner.scratch);
    if (!ok) {
        tensor_store(&result, NULL);
    } else if (!result) {
        result = tensor_abstract(dtype, &shape);
        result->about.cause = cause_of_unknown(&inner, NULL);
    }
    return result;
}

/* Repetition. The rule of an elementwise op reads only dtypes and shapes, so in a loop it need not
 * run again. */

/* The dtype and shape of a small dense tensor as one number; 0 for any other. */
static ALWAYS_INLINE uint64_t form_of(const Tensor *tensor) {
    enum { BITS = 14, MOST_SIZES = 4 };
    if (!tensor_is_dense(tensor) || tensor->shape.rank > MOST_SIZES)
        return 0;
    uint64_t form = 0;
    for (int i = 0; i < tensor->shape.rank; i++) {
        uint64_t size = (uint64_t)tensor->shape.dims[i] + 1;
        if (size >> BITS)
            return 0;
        form = form << BITS | size;
    }
    return form << CHAR_BIT | tensor->dtype;
}

/* Whether run_kernel has nothing to do to such an input or result. */
static bool is_plain(const Tensor *tensor) {
    return tensor && tensor_is_numeric(tensor) && !is_narrow(tensor);
}

static void remember_forms(const OpContext *ctx) {
    OpMemo *memo = ctx->memo;
    if (!memo || !row_has(ctx->row, TFOP_ELEMENTWISE) || ctx->in_count > MEMO_INPUTS ||
        ctx->op->result_count != 1 || !is_plain(ctx->out[0]))
        return;
    for (uint32_t i = 0; i < ctx->in_count; i++) {
        memo->forms[i] = form_of(ctx->in[i]);
        if (!memo->forms[i] || !is_plain(ctx->in[i]))
            return;
    }
    memo->shape = ctx->shapes[0];
    memo->is_settled = true;
    if (ctx->row->kernel == elementwise_kernel && !memo->shape.rank)
        memo->formula = ctx->row->variant;
}

static bool has_remembered_forms(const OpContext *ctx) {
    const OpMemo *memo = ctx->memo;
    if (!memo || !memo->is_settled)
        return false;
    for (uint32_t i = 0; i < ctx->in_count; i++)
        if (form_of(ctx->in[i]) != memo->forms[i])
            return false;
    return true;
}

/* The whole. */

static bool apply_table_rules(OpContext *ctx) {
    const TfOp *signature = tf_signature(ctx->op);
    if (!signature || !has_all_values(tf_operands(ctx->op, signature)) ||
        tf_operands(ctx->op, signature).count != ctx->in_count)
        return true;
    for (uint32_t i = 0; i < MIN(signature->outputs.count, ctx->op->result_count); i++) {
        const TfArg *output = &signature->outputs.items[i];
        if (output->shape_rule == SHAPE_RULE_SCALAR)
            ctx->shapes[i].rank = 0;
        else if (output->shape_rule != SHAPE_RULE_NONE)
            ctx->shapes[i] = *ctx_shape(ctx, output->shape_input);
        if (output->shape_rule == SHAPE_RULE_BROADCAST &&
            !ctx_broadcast(ctx, &ctx->shapes[i], ctx_shape(ctx, 1)))
            return false;
    }
    return true;
}

static bool apply_row(OpContext *ctx) {
    if (!settle_dtypes(ctx))
        return false;
    if (ctx->row && ctx->row->shape ? !ctx->row->shape(ctx)
                                    : ctx->infers && !apply_table_rules(ctx))
        return false;
    if (ctx->infers)
        return true;
    if (!ctx->row || !can_run_kernel(ctx)) {
        store_forget_touched(ctx);
        return true;
    }
    bool ok = kernel_has_memory(ctx) && run_kernel(ctx);
    remember_forms(ctx);
    return ok;
}

static void make_missing_results(OpContext *ctx) {
    each_result (value, ctx->op) {
        Tensor **result = &ctx->out[value->index];
        if (!*result) {
            *result = tensor_abstract(ctx->dtypes[value->index], &ctx->shapes[value->index]);
            (*result)->about.cause = cause_of_unknown(ctx, value);
        }
    }
}

static ALWAYS_INLINE bool conclude(OpContext *ctx, bool ok) {
    if (!ok)
        drop_results(ctx);
    else if (ctx->op->result_count != 1 || !ctx->out[0])
        make_missing_results(ctx);
    ctx->shapes = NULL;
    ctx->dtypes = NULL;
    if (ctx->scratch.chunks)
        arena_free(&ctx->scratch);
    return ok;
}

static bool apply(OpContext *ctx) {
    enum { FEW = 4 };
    Shape few_shapes[FEW];
    Dtype few_dtypes[FEW];
    uint32_t count = ctx->op->result_count;
    ctx->given = ctx->in;
    ctx->multiply_adds = 0;
    ctx->shapes = count <= FEW ? few_shapes : arena_array(&ctx->scratch, Shape, count);
    ctx->dtypes = count <= FEW ? few_dtypes : arena_array(&ctx->scratch, Dtype, count);
    for (uint32_t i = 0; i < count; i++)
        ctx->shapes[i].rank = UNRANKED;
    if (ctx->memo) {
        ctx->memo->is_settled = false;
        ctx->memo->formula = NULL;
    }
    return conclude(ctx, apply_row(ctx));
}

bool op_compute(OpContext *ctx) {
    ctx->infers = false;
    if (!has_remembered_forms(ctx))
        return apply(ctx);
    ctx->given = ctx->in;
    ctx->shapes = &ctx->memo->shape;
    ctx->dtypes = ctx->memo->results;
    return conclude(ctx, call_kernel(ctx));
}

Tensor *op_compute_scalar(const OpMemo *memo, const Tensor *x, const Tensor *y, TensorPool *pool) {
    if (!tensor_is_dense(x) || !tensor_is_dense(y) || x->shape.rank || y->shape.rank ||
        x->dtype != memo->forms[0] || y->dtype != x->dtype)
        return NULL;
    Tensor *result = tensor_allocate_scalar(pool, memo->results[0]);
    memo->formula->loop(&(Span){x->dtype, 1, result->data, x->data, y->data});
    return result;
}

bool op_infer(OpContext *ctx) {
    ctx->infers = true;
    return apply(ctx);
}

OpContext ctx_on_list(const Op *op, TensorList *tensors, Complaint *complaint) {
    for (uint32_t i = 0; i < op->result_count; i++)
        vec_push(tensors, NULL);
    return (OpContext){op,
                       op_row(op),
                       tensors->items,
                       op->operand_count,
                       vec_from(tensors, op->operand_count),
                       complaint};
}

int64_t op_multiply_adds(const Op *op, const Shape *operands) {
    TensorList tensors = {0};
    for (uint32_t i = 0; i < op->operand_count; i++)
        vec_push(&tensors, tensor_abstract(DTYPE_NONE, &operands[i]));
    Complaint complaint = {0};
    OpContext ctx = ctx_on_list(op, &tensors, &complaint);
    bool fits = op_infer(&ctx);
    buf_free(&complaint.text);
    tensor_list_free(&tensors);
    return fits ? ctx.multiply_adds : 0;
}
