/* Infers the results of one op from its row: by its rule, and by its kernel on what is known. */
#include "dialects/analysis/shapes/engine.h"
#include "dialects/tensor/types.h"
#include "dialects/tf/variables.h"

static OpContext context_for(Inferrer *e, const Op *op, Tensor *const *in, Tensor **out) {
    e->complaint = (Complaint){e->complaint.text};
    e->complaint.text.len = 0;
    return (OpContext){op,
                       op_row(op),
                       in,
                       op->operand_count,
                       out,
                       &e->complaint,
                       .most_elements = MOST_KNOWN_INTEGERS};
}

/* Elements. */

static bool is_worth_computing(const Inferrer *e) {
    bool any = false;
    vec_each (result, &e->out) {
        Dtype dtype = (*result)->dtype;
        int64_t most = dtype_is_integer(dtype) || dtype == DTYPE_BOOL ? MOST_KNOWN_INTEGERS
                                                                      : MOST_KNOWN_OTHERS;
        if ((*result)->contents || dtypes[dtype].class == CLASS_OPAQUE)
            return false;
        any |= !tensor_is_dense(*result) && shape_count(&(*result)->shape) <= most;
    }
    return any;
}

static bool are_dense(const TensorList *tensors) {
    vec_each (tensor, tensors)
        if (!tensor_is_dense(*tensor))
            return false;
    return true;
}

/* A kernel that fails, as on a division by zero, says nothing about shapes. */
static void run_kernel(Inferrer *e, const Op *op, const TensorList *in, bool is_on_sizes) {
    TensorList out = {0};
    (void)vec_reach(&out, op->result_count);
    OpContext ctx = context_for(e, op, in->items, out.items);
    for (uint32_t i = 0, count = op_compute(&ctx) ? op->result_count : 0; i < count; i++) {
        Tensor *result = out.items[i], **known = &e->out.items[i];
        if (tensor_is_dense(result) && !is_on_sizes)
            tensor_store(known, tensor_share(result));
        else if (tensor_is_dense(result) && result->dtype == DTYPE_I64)
            tensor_store(known, tensor_of_sizes((*known)->dtype, &result->shape, result->data));
    }
    tensor_list_free(&out);
}

/* The kernel takes unknown sizes for numbers like any other, which it only moves about. */
static void move_sizes(Inferrer *e, const Op *op) {
    const TfOp *signature = tf_signature(op);
    const char *moved = signature ? signature->outputs.items[0].type_attr : NULL;
    if (!moved || !dtype_is_integer(e->out.items[0]->dtype))
        return;
    TensorList in = {0};
    bool is_possible = true, tells_any = false;
    vec_each (arg, &signature->inputs) {
        bool is_moved = arg->type_attr && strcmp(arg->type_attr, moved) == 0;
        for (uint32_t n = tf_arg_size(tf_operands(op, signature), arg); n && is_possible; n--) {
            Tensor *given = e->in.items[in.count];
            vec_push(&in, is_moved ? infer_sizes_of(given) : tensor_share(given));
            is_possible = vec_last(&in) && tensor_is_dense(vec_last(&in));
            tells_any |= is_moved && given->count;
        }
    }
    if (is_possible && tells_any)
        run_kernel(e, op, &in, true);
    tensor_list_free(&in);
}

static Tensor *broadcast_sizes(const Tensor *tensor, const Shape *shape) {
    Tensor *sizes = infer_sizes_of(tensor);
    if (sizes)
        tensor_store(&sizes, tensor_broadcast(sizes, shape));
    return sizes;
}

/* The kernel would wrap around. */
static int64_t unless_too_large(int64_t size, Dtype dtype) {
    Number unused;
    return !size_is_known(size) || number_fit(&dtypes[DTYPE_I64].number, (Number){size},
                                              &dtypes[dtype].number, &unused)
               ? size
               : SIZE_UNKNOWN;
}

static void combine_sizes(Inferrer *e, const OpRow *row) {
    Tensor **result = e->out.items;
    if (e->in.count != 2 || !shape_is_known(&(*result)->shape) ||
        !dtype_is_integer(e->in.items[0]->dtype))
        return;
    Tensor *a = broadcast_sizes(e->in.items[0], &(*result)->shape),
           *b = broadcast_sizes(e->in.items[1], &(*result)->shape);
    Tensor *sizes = a && b ? tensor_of_sizes((*result)->dtype, &a->shape, a->data) : NULL;
    for (size_t i = 0; sizes && i < sizes->count; i++)
        ((int64_t *)sizes->data)[i] = unless_too_large(
            row->on_sizes(((const int64_t *)a->data)[i], ((const int64_t *)b->data)[i]),
            sizes->dtype);
    if (sizes)
        tensor_store(result, sizes);
    tensor_release(a);
    tensor_release(b);
}

static void infer_elements(Inferrer *e, const Op *op, const OpRow *row) {
    if (!row || !row->kernel || row_has(row, TFOP_HAS_STATE | TFOP_INPUT) ||
        tf_has(op, TF_STATEFUL) || !is_worth_computing(e))
        return;
    if (are_dense(&e->in))
        run_kernel(e, op, &e->in, false);
    else if (row_has(row, TFOP_MOVES) && e->out.items[0]->kind == TENSOR_UNKNOWN)
        move_sizes(e, op);
    else if (row->on_sizes && row_has(row, TFOP_ELEMENTWISE))
        combine_sizes(e, row);
}

void infer_gather_inputs(Inferrer *e, const Instance *instance, const Op *op) {
    e->in.count = 0;
    each_operand (use, op)
        vec_push(&e->in, infer_fact(e, instance, use->value).tensor);
}

bool infer_apply_row(Inferrer *e, const Op *op) {
    e->out.count = 0;
    (void)vec_reach(&e->out, op->result_count);
    e->out.count = op->result_count;
    OpContext ctx = context_for(e, op, e->in.items, e->out.items);
    if (!op_infer(&ctx))
        return false;
    infer_elements(e, op, ctx.row);
    vec_each (result, &e->out) {
        /* Here a cause is the variable that a handle or a ref stands for. */
        if ((*result)->references == 1)
            (*result)->about.cause = NULL;
        *result = infer_intern(e, *result);
    }
    return true;
}

/* Variables. Each has the shape that it declares, unless some assignment may give it another. */

static Tensor *as_variable(Inferrer *e, const Tensor *declared, Value *variable, bool is_reshaped) {
    Tensor *tensor = tensor_abstract(declared->dtype, &declared->shape);
    tensor->about.cause = variable;
    if (declared->contents)
        tensor_set_contents(tensor, declared->contents);
    if (is_reshaped)
        *(tensor->contents ? &tensor->contents->element : &tensor->shape) = SHAPE_UNRANKED;
    return infer_intern(e, tensor);
}

static bool is_reshaped(Inferrer *e, const Op *variable) {
    return e->reshapes_any ||
           (e->reshaped.count && set_slot(&e->reshaped, variable_identity(variable))->item);
}

/* Every restore gives a handle a value of unknown shape, so that alone is no sign. A ref is checked
 * unless the graph's author has asked otherwise. */
static bool may_reshape(const Op *op, const Tensor *variable, const Tensor *value) {
    const Attr *validates = tf_attr(op, "validate_shape");
    if (!validates || attr_is_true(validates))
        return false;
    const Shape *declared = variable->contents ? &variable->contents->element : &variable->shape;
    Shape both = value->shape;
    if (!shape_merge(&both, declared))
        return true;
    return variable->dtype != DTYPE_RESOURCE &&
           (!shape_is_known(declared) || !shape_equal(&both, &value->shape));
}

static void note_assignment(Inferrer *e, const Op *op) {
    if (e->in.count != 2 || !may_reshape(op, e->in.items[0], e->in.items[1]))
        return;
    const Op *variable = value_op(e->in.items[0]->about.cause);
    if (variable)
        set_add(&e->reshaped, variable_identity(variable));
    else
        e->reshapes_any = true;
}

/* The whole. */

/* A container may feed a node that it names. */
static bool may_be_fed(const Op *op) {
    return op_is_pinned(op) || op_is_pinned(op_outer(op));
}

static void settle_result(Inferrer *e, Instance *instance, Op *op, Value *result, Fact fact) {
    fact.tensor = e->out.items[result->index];
    if (row_has(op_row(op), TFOP_VARIABLE)) {
        fact.is_doubted |= is_reshaped(e, op);
        fact.tensor = as_variable(e, fact.tensor, result, is_reshaped(e, op));
    } else if (row_has(op_row(op), TFOP_ASSIGNS) && e->in.count) {
        fact.tensor = as_variable(e, fact.tensor, e->in.items[0]->about.cause, false);
    } else if (fact.tensor->count && may_be_fed(op)) {
        fact.tensor = infer_without_elements(e, fact.tensor);
    }
    infer_settle(e, instance, result, fact);
}

static bool has_table_rule(const Op *op) {
    if (tf_signature(op))
        vec_each (output, &tf_signature(op)->outputs)
            if (output->shape_rule)
                return true;
    return false;
}

void infer_plain_op(Inferrer *e, Instance *instance, Op *op, Fact around) {
    bool is_generic = instance->unit->is_generic;
    if (!(op_row(op) || has_table_rule(op)) || (is_generic && op_has_placeholders(op))) {
        infer_unknown_results(e, instance, op, around);
        return;
    }
    infer_gather_inputs(e, instance, op);
    if (row_has(op_row(op), TFOP_ASSIGNS))
        note_assignment(e, op);
    bool fits = infer_apply_row(e, op), is_rejection = !fits && !is_generic;
    if (fits) {
        each_result (result, op)
            settle_result(e, instance, op, result, around);
    } else {
        around.liveness = MAX(around.liveness, is_rejection ? AFTER_FAILURE : LIVE);
        infer_unknown_results(e, instance, op, around);
    }
    infer_op_slots(e, instance, op)->is_rejection = false;
    if (is_rejection)
        infer_reject(e, instance, op, around.liveness);
}

void shape_by_rule(const Op *op, const Type **types) {
    TensorList in = {0}, out = {0};
    each_operand (use, op) {
        Shape shape = shape_of_type(use->value->type);
        vec_push(&in, tensor_abstract(dtype_of(use->value->type), &shape));
    }
    (void)vec_reach(&out, op->result_count);
    Complaint ignored = {0};
    bool fits =
        op_infer(&(OpContext){op, op_row(op), in.items, op->operand_count, out.items, &ignored});
    for (uint32_t i = 0; fits && i < op->result_count; i++)
        types[i] = shape_to_type(op_module(op), &out.items[i]->shape, type_element(types[i]));
    buf_free(&ignored.text);
    tensor_list_free(&in);
    tensor_list_free(&out);
}
