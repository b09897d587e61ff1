/* Judges an op by the kernels that XLA has for the CPU. */
#include "dialects/checks/targets/xla.h"

#include "dialects/analysis/dependence.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/inputs.h"
#include "dialects/tf/ops/row.h"

enum { MOST_TYPE_ATTRS = 5 };

typedef struct TypeLimit {
    const char *attr;
    TypeSet types;
} TypeLimit;

typedef struct Kernel {
    const char *name;
    unsigned constant_inputs; /* a bit for each argument that must be known when compiling */
    TypeLimit limits[MOST_TYPE_ATTRS];
} Kernel;

/* Sorted by name. */
static const Kernel kernels[] = {
#include "dialects/checks/targets/xla_table.inc"
};

static int compare_to_kernel(const void *name, const void *kernel) {
    return strcmp(name, ((const Kernel *)kernel)->name);
}

static const Kernel *kernel_named(const char *name) {
    return bsearch(name, kernels, COUNT_OF(kernels), sizeof *kernels, compare_to_kernel);
}

/* Types. */

static bool allows(TypeSet types, const Type *type) {
    return !dtype_of(type) || (types >> dtype_of(type) & 1);
}

/* The first type of the attribute that the limit leaves out, or NULL. */
static const Type *refused_type(const Op *op, const TypeLimit *limit) {
    const TfAttr *declared = tf_attr_named(tf_signature(op), str_of(limit->attr));
    const Attr *attr = declared ? tf_derive_attr(op, tf_signature(op), declared) : NULL;
    attr = attr ? attr : tf_attr(op, limit->attr);
    if (attr_is(attr, ATTR_ARRAY))
        each_entry (entry, attr)
            if (attr_is(entry->value, ATTR_TYPE) && !allows(limit->types, entry->value->type))
                return entry->value->type;
    return attr_is(attr, ATTR_TYPE) && !allows(limit->types, attr->type) ? attr->type : NULL;
}

static Refusal types_refusal(const Op *op, const Kernel *kernel, Buf *why) {
    for (size_t i = 0; i < MOST_TYPE_ATTRS && kernel->limits[i].attr; i++) {
        const Type *type = refused_type(op, &kernel->limits[i]);
        if (!type)
            continue;
        buf_printf(why, "has no XLA kernel for %s = %s", kernel->limits[i].attr,
                   dtype_name(dtype_of(type)));
        return REFUSED_DTYPE;
    }
    return NOT_REFUSED;
}

/* Whether it can pass between TensorFlow and the compiled program. */
static bool crosses_boundary(const Type *type) {
    return dtype_of(type) != DTYPE_STRING && dtype_of(type) != DTYPE_VARIANT;
}

static bool is_output(const Value *value) {
    each_use (use, value)
        if (executor_op(use->user) == EXEC_FETCH && is_entry_graph(op_parent(use->user)))
            return true;
    return false;
}

static Refusal boundary_refusal(const Op *op, Buf *why) {
    bool is_input = is_placeholder(op) && !op->operand_count;
    each_result (value, op_outer(op))
        if (!crosses_boundary(value->type) && (is_input || is_output(value))) {
            buf_printf(why, "is an %s of %s, which a program compiled by XLA cannot have",
                       is_input ? "input" : "output", dtype_name(dtype_of(value->type)));
            return REFUSED_DTYPE;
        }
    return NOT_REFUSED;
}

/* Operands that must be known. */

static const char *why_unknown(unsigned taints) {
    if (taints & TAINT_LOOP)
        return "it comes from a variable of a loop";
    if (taints & TAINT_RANDOM)
        return "it is random";
    if (taints & TAINT_PASSED)
        return "it comes from an input's value, which XLA does not follow into a While or a Case";
    return NULL;
}

static Refusal operands_refusal(const Judge *judge, const Op *op, const Kernel *kernel, Buf *why) {
    each_operand (use, op) {
        const TfArg *argument = kernel->constant_inputs ? use_argument(use) : NULL;
        if (!argument ||
            !(kernel->constant_inputs >> (argument - tf_signature(op)->inputs.items) & 1))
            continue;
        const char *reason = why_unknown(xla_taints(judge->state, use->value));
        if (reason && !xla_tolerates_unknown(op, argument->name)) {
            buf_printf(why, "needs its %s when XLA compiles, but %s", argument->name, reason);
            return REFUSED_NOT_CONSTANT;
        }
    }
    return NOT_REFUSED;
}

/* Kinds. */

/* A loop is blamed once, at its LoopCond. */
static Refusal executor_refusal(const Op *op, Buf *why) {
    ExecutorOp which = executor_op(op);
    bool is_cond = (is_sound_switch(op) || which == EXEC_MERGE) && !loop_variable_of(op);
    if (!is_cond && which != EXEC_LOOP_COND)
        return NOT_REFUSED;
    buf_printf(why, "is part of a v1 %s, which XLA takes only as %s; `functionalize` makes one",
               is_cond ? "cond" : "loop", is_cond ? "an If or a Case" : "a While");
    return REFUSED_CONTROL_FLOW;
}

static Refusal kind_refusal(const Op *op, Buf *why) {
    if (!row_has(op_row(op), TFOP_VARIABLE)) {
        buf_puts(why, "has no XLA kernel");
        return REFUSED_KIND;
    }
    /* A loader makes the resource variables of a model, and passes them in. */
    if (op_module(op)->saved_resources && op->result_count && type_is_resource(op->results->type))
        return NOT_REFUSED;
    buf_puts(why, "makes a variable, which XLA cannot; `freeze` makes it a constant");
    return REFUSED_KIND;
}

static bool is_folded(const Judge *judge, const Op *op) {
    each_result (value, op)
        if (xla_taints(judge->state, value))
            return false;
    return op->result_count && !call_kind(op);
}

static Refusal tf_refusal(const Judge *judge, const Op *op, Buf *why) {
    const Kernel *kernel = tf_signature(op) ? kernel_named(tf_signature(op)->name) : NULL;
    if (!kernel)
        return kind_refusal(op, why);
    Refusal refusal = types_refusal(op, kernel, why);
    refusal = refusal ? refusal : operands_refusal(judge, op, kernel, why);
    return refusal ? refusal : xla_kernel_refusal(judge, op, why);
}

/* Such ops become arguments, or exist only in MLIR. */
static bool needs_no_kernel(const Op *op) {
    return op->kind->dialect != &tf_dialect || is_direct_call(op) || op->region_count ||
           (is_placeholder(op) && !op->operand_count);
}

static Refusal xla_refusal(Judge *judge, const Op *op, Buf *why) {
    if (!xla_reaches(judge->state, op) || (op->kind->def && !op_is_well_formed(op)))
        return NOT_REFUSED;
    if (executor_op(op) != NOT_EXECUTOR)
        return executor_refusal(op, why);
    bool is_compiled = !needs_no_kernel(op) && !is_folded(judge, op);
    Refusal refusal = is_compiled ? tf_refusal(judge, op, why) : NOT_REFUSED;
    return refusal ? refusal : boundary_refusal(op, why);
}

static const char *mistranslation(const Judge *judge, const Op *op) {
    return xla_reaches(judge->state, op) && xla_may_drop_write(judge, op)
               ? "may write past the end of its list, which XLA then drops; make the list as long "
                 "as it will get"
               : NULL;
}

static void xla_begin(Judge *judge) {
    judge->state = xla_analyse(judge);
}

static void xla_end(Judge *judge) {
    xla_analysis_free(judge->state);
}

static bool has_kind(const Target *target, const char *name) {
    (void)target;
    return kernel_named(name);
}

const Target xla_target = {
    "xla", xla_begin, xla_end, xla_refusal, .mistranslation = mistranslation, .has_kind = has_kind};
