/* Makes a node another op, and carries its attributes, operands and results over. */
#include "dialects/analysis/evaluate.h"
#include "dialects/tensor/types.h"
#include "dialects/tf/literal.h"
#include "dialects/tf/verify.h"
#include "ir/naming.h"
#include "ir/text/scan.h"
#include "rewrite/edits/edits.h"
#include "rewrite/edits/results.h"

typedef struct KindChange {
    NodeRef node;
    Op *op;
    const TfOp *old, *new; /* NULL for an op that the table lacks */
    Str new_name;
    const Attr *values; /* the old op's attributes, with those that it leaves unsaid */
    const Attr *attrs;  /* the new op's */
    Buf *error;
} KindChange;

/* Names. */

/* What different ops call the same attribute or input. */
static const char *const SYNONYMS[] = {
    "transpose_a adj_x",
    "transpose_b adj_y",
    "grad_a grad_x",
    "grad_b grad_y",
    "keep_dims keepdims",
    "axis dim dims concat_dim split_dim",
    "epsilon variance_epsilon",
    "alpha leakyrelu_alpha",
    "dilations rates",
    "adaptative adaptive",
    "out_type output_type",
    "num num_split",
};

/* These choose among kernels, or add checks, and change no result. */
static const char HINTS[] = "a_is_sparse b_is_sparse grad_a grad_b grad_x grad_y is_filter_const "
                            "use_cudnn_on_gpu validate_indices";

static bool mean_the_same(Str a, const char *b) {
    for (size_t i = 0; i < COUNT_OF(SYNONYMS); i++)
        if (word_is_among(a, SYNONYMS[i]) && word_is_among(str_of(b), SYNONYMS[i]))
            return true;
    return str_is(a, b);
}

static Str family_of(const TfOp *signature) {
    Str name = str_of(signature->name);
    if (name.len > 2 && name.ptr[name.len - 2] == 'V' &&
        char_is(name.ptr[name.len - 1], CHAR_DIGIT))
        name.len -= 2;
    if (word_is_among(name, "StatelessIf StatelessCase StatelessWhile"))
        return str_skip(name, strlen("Stateless"));
    if (str_is(name, "StatefulPartitionedCall"))
        return STR("PartitionedCall");
    return word_is_among(name, "BatchMatMul SparseMatMul") ? STR("MatMul") : name;
}

/* Versions of one op compute the same. */
static bool are_versions(const KindChange *c) {
    const TfOp *from = c->old, *to = c->new;
    return from && to && str_eq(family_of(from), family_of(to));
}

static const TfAttr *counterpart(const TfOp *signature, Str name) {
    const TfAttr *found = tf_attr_named(signature, name);
    for (size_t i = 0; !found && i < signature->attrs.count; i++)
        if (mean_the_same(name, signature->attrs.items[i].name))
            found = &signature->attrs.items[i];
    return found;
}

/* Operands. */

static const Attr *value_called(const KindChange *c, const char *name, Str *own_name) {
    each_entry (entry, c->values) {
        *own_name = entry->name;
        if (mean_the_same(entry->name, name))
            return entry->value;
    }
    return NULL;
}

/* A number or a list of integers as a constant for an input; NULL for anything else. */
static const Attr *as_constant(Module *module, const Attr *value, const TfArg *input) {
    Buf text = {0}, ignored = {0};
    int64_t number = 0;
    for (size_t i = 0; attr_nth_integer(value, i, &number); i++)
        buf_printf(&text, "%s%lld", i ? "," : "[", (long long)number);
    if (text.len)
        buf_char(&text, ']');
    else if (attr_is(value, ATTR_FLOAT))
        number_print_shortest(&text, attr_to_double(value, 0), true);
    else if (attr_is(value, ATTR_INTEGER))
        buf_int(&text, attr_to_int(value, 0));
    const Type *element = input->dtype
                              ? dtype_to_type(module, input->dtype)
                              : type_named(module, attr_is(value, ATTR_FLOAT) ? "f32" : "i32");
    const Attr *constant =
        text.len ? parse_tensor_literal(module, buf_str(&text),
                                        type_tensor(module, element, 0, NULL), false, &ignored)
                 : NULL;
    buf_free(&text);
    buf_free(&ignored);
    return constant;
}

/* It waits for the op's first input, to be in the same frame. */
static Value *insert_operand(const KindChange *c, const Attr *constant, const char *name) {
    Op *node = c->node.op;
    bool is_anchored = is_node(node) && c->op->operand_count && value_op(op_operand(c->op, 0));
    Value *anchor = is_anchored ? control_of_value(node, op_operand(c->op, 0)) : NULL;
    return insert_constant(node, derived_name(op_module(node), op_node_name(node), name), constant,
                           &anchor, is_anchored)
        ->results;
}

/* Appends the operands of the old op's input of this name. */
static bool take_input(const KindChange *c, const char *name, ValueList *operands) {
    uint32_t first = 0;
    vec_each (input, &c->old->inputs) {
        uint32_t size = tf_arg_size(tf_operands(c->op, c->old), input);
        if (first + size > c->op->operand_count)
            return false;
        if (mean_the_same(str_of(input->name), name)) {
            for (uint32_t i = 0; i < size; i++)
                vec_push(operands, op_operand(c->op, first + i));
            return true;
        }
        first += size;
    }
    return false;
}

/* Concat has its axis first and ConcatV2 last. */
static void reorder_operands(const KindChange *c) {
    ValueList operands = {0};
    bool found = c->old->inputs.count == c->new->inputs.count;
    vec_each (input, &c->new->inputs)
        found = found && take_input(c, input->name, &operands);
    if (found && operands.count == c->op->operand_count)
        edit_set_operands(c->op, operands.items, operands.count);
    vec_free(&operands);
}

/* TopK's attribute k is an input of TopKV2. */
static void make_operands_of_attrs(KindChange *c) {
    Module *module = op_module(c->op);
    for (size_t i = c->old->inputs.count; i == c->op->operand_count && i < c->new->inputs.count;
         i++) {
        const TfArg *input = &c->new->inputs.items[i];
        Str name = {0};
        const Attr *value = value_called(c, input->name, &name);
        const Attr *constant = value ? as_constant(module, value, input) : NULL;
        if (!constant)
            return;
        edit_add_operand(c->op, insert_operand(c, constant, input->name));
        c->values = dict_with(module, c->values, (Entry){name});
    }
}

static void make_attrs_of_operands(KindChange *c) {
    Module *module = op_module(c->op);
    for (size_t i = c->old->inputs.count; i == c->op->operand_count && i > c->new->inputs.count;
         i--) {
        const TfAttr *attr = counterpart(c->new, str_of(c->old->inputs.items[i - 1].name));
        int64_t number = 0;
        if (!attr || strcmp(attr->kind, "int") != 0 ||
            !evaluate_scalar(c->op->operands[i - 1].value, &number))
            return;
        c->attrs = dict_with(module, c->attrs,
                             (Entry){str_of(attr->name), attr_integer(module, number, "i64")});
        edit_drop_operand(&c->op->operands[i - 1]);
    }
}

/* Attributes. */

static bool same_value(const Attr *a, const Attr *b) {
    if (!a || !b || a == b)
        return a == b;
    if (a->kind == ATTR_BOOL || b->kind == ATTR_BOOL)
        return attr_is_true(a) == attr_is_true(b);
    if (a->kind == ATTR_INTEGER && b->kind == ATTR_INTEGER)
        return attr_to_int(a, 0) == attr_to_int(b, 0);
    if (a->kind == ATTR_FLOAT && b->kind == ATTR_FLOAT)
        return (float)attr_to_double(a, 0) == (float)attr_to_double(b, 0);
    bool same = a->kind == ATTR_ARRAY && b->kind == ATTR_ARRAY && a->count == b->count;
    for (uint32_t i = 0; same && i < a->count; i++)
        same = same_value(a->entries[i].value, b->entries[i].value);
    return same;
}

static const Attr *all_values(const Op *op, const TfOp *signature) {
    Module *module = op_module(op);
    const Attr *values = op->attrs;
    for (size_t i = 0; signature && i < signature->attrs.count; i++) {
        const TfAttr *attr = &signature->attrs.items[i];
        const Attr *derived = tf_derive_attr(op, signature, attr);
        if (!op_attr(op, attr->name))
            values = dict_with(
                module, values,
                (Entry){str_of(attr->name), derived ? derived : tf_default(module, attr)});
    }
    return values;
}

static bool refuse_to_drop(const KindChange *c, Str name, const char *why) {
    return refuse(c->error, c->node,
                  "has the attribute %.*s, %s %.*s; if it may go, `unset` it first", STR_ARG(name),
                  why, STR_ARG(c->new_name));
}

/* Types and counts follow from the operands and results. */
static bool is_implied(const KindChange *c, const Entry *entry, const TfAttr *from) {
    if (!c->old)
        return entry->value->kind == ATTR_TYPE || tf_attr_describes(&c->new->inputs, entry->name);
    return from && (from->role == ROLE_DERIVED || from->only_in_dialect ||
                    tf_attr_describes(&c->old->inputs, entry->name) ||
                    tf_attr_describes(&c->old->outputs, entry->name));
}

/* An adjoint is also conjugated. */
static bool conjugates(const KindChange *c, const Entry *entry, const TfAttr *to) {
    return str_starts(entry->name, STR("adj_")) != str_starts(str_of(to->name), STR("adj_")) &&
           attr_is_true(entry->value) && c->op->operand_count &&
           type_element(type_without_ref(op_module(c->op), c->op->operands->type))->kind ==
               TYPE_COMPLEX;
}

/* The new op needs it only where its operands will not say the same. */
static void carry_implied_attr(KindChange *c, const Entry *entry, const TfAttr *to) {
    Str name = str_of(to->name);
    bool is_wanted = tf_attr_describes(&c->new->outputs, name)
                         ? !c->old || !tf_attr_describes(&c->old->inputs, entry->name)
                         : to->role != ROLE_DERIVED || dict_find(c->op->attrs, entry->name);
    if (is_wanted && !tf_attr_describes(&c->new->inputs, name))
        c->attrs = dict_with(op_module(c->op), c->attrs, (Entry){name, entry->value});
}

static bool carry_attr(KindChange *c, const Entry *entry) {
    Module *module = op_module(c->op);
    const TfAttr *from = tf_attr_named(c->old, entry->name), *to = counterpart(c->new, entry->name);
    Buf why = {0};
    bool fits = to && tf_attr_accepts(to, entry->value, &why);
    bool is_stated = dict_find(c->op->attrs, entry->name);
    buf_free(&why);
    if (is_implied(c, entry, from)) {
        if (fits)
            carry_implied_attr(c, entry, to);
        return true;
    }
    if (fits && conjugates(c, entry, to))
        return refuse_to_drop(c, entry->name, "which for complex numbers has another meaning in");
    if (fits && (is_stated || !same_value(entry->value, tf_default(module, to))))
        c->attrs = dict_with(module, c->attrs, (Entry){str_of(to->name), entry->value});
    if (fits || same_value(entry->value, tf_default(module, from)) ||
        word_is_among(entry->name, HINTS))
        return true;
    return refuse_to_drop(c, entry->name,
                          to ? "whose value is not allowed in" : "which has no counterpart in");
}

/* The device, notes such as _class, and a function's own attributes belong to no kind. */
static bool is_common(const KindChange *c, Str name) {
    return !tf_attr_named(c->old, name) && !tf_attr_named(c->new, name) &&
           (str_is(name, "device") || str_is(name, "name") || str_starts(name, STR("_")) ||
            str_find(name, STR(".")));
}

static bool carry_attrs(KindChange *c) {
    each_entry (entry, c->values) {
        bool is_segments = str_ends(entry->name, STR("SegmentSizes")) ||
                           str_ends(entry->name, STR("_segment_sizes"));
        if (is_segments ? c->new->traits &(TF_OPERAND_SEGMENTS | TF_RESULT_SEGMENTS)
                        : is_common(c, entry->name))
            c->attrs = dict_with(op_module(c->op), c->attrs, (Entry){entry->name, entry->value});
        else if (!is_segments && !carry_attr(c, entry))
            return false;
    }
    return true;
}

/* An op that the table lacks keeps every attribute. Nothing will derive a custom op's T or N. */
static void keep_attrs(KindChange *c, bool is_custom) {
    each_entry (entry, c->values)
        if (dict_find(c->op->attrs, entry->name) ||
            (is_custom && is_implied(c, entry, tf_attr_named(c->old, entry->name))))
            c->attrs = dict_with(op_module(c->op), c->attrs, (Entry){entry->name, entry->value});
}

/* The results now say what these did. */
static void omit_derived_attrs(Op *op) {
    const TfOp *signature = tf_signature(op);
    for (size_t i = 0; signature && i < signature->attrs.count; i++) {
        const TfAttr *attr = &signature->attrs.items[i];
        if (attr->role == ROLE_DERIVED &&
            op_attr(op, attr->name) == tf_derive_attr(op, signature, attr))
            edit_set_attr(op, str_of(attr->name), NULL);
    }
}

/* The whole. */

static bool is_plain_change(const Op *op, const OpKind *kind, Str name) {
    Module *module = op_module(op);
    bool is_control_flow =
        executor_op(op) != NOT_EXECUTOR || kind->dialect == &executor_dialect ||
        word_is_among(kind->short_name,
                      "NextIteration RefNextIteration RefSwitch RefMerge RefEnter RefExit") ||
        module_kind(module,
                    arena_printf(&module->arena, "tf_executor.%.*s", STR_ARG(kind->short_name)))
            ->def;
    return !is_control_flow && !op->region_count && !op_has(op, TRAIT_TERMINATOR) &&
           is_bare_word(name);
}

bool set_kind(Batch *batch, NodeRef *node, Str name, Buf *error) {
    Op *op = editable_op(*node, error);
    if (!op)
        return false;
    Module *module = op_module(op);
    const OpKind *kind = module_kind(
        module,
        str_find(name, STR(".")) ? name : arena_printf(&module->arena, "tf.%.*s", STR_ARG(name)));
    if (!is_plain_change(op, kind, name))
        return refuse(error, *node,
                      "can become only another plain op; for control flow, `insert` the new op and "
                      "`bypass` the old");
    if (kind == op->kind)
        return true;
    KindChange c = {*node,
                    op,
                    tf_signature(op),
                    tf_kind(kind) ? tf_kind(kind)->signature : NULL,
                    kind->short_name,
                    all_values(op, tf_signature(op)),
                    module->no_attrs,
                    error};
    if (are_versions(&c)) {
        reorder_operands(&c);
        make_operands_of_attrs(&c);
        make_attrs_of_operands(&c);
    }
    if (!c.new)
        keep_attrs(&c, kind->dialect == &tf_dialect);
    else if (!carry_attrs(&c))
        return false;
    edit_set_kind(op, kind);
    edit_set_attrs(op, c.attrs);
    TypeList types = {0};
    list_result_types(op, are_versions(&c), &types);
    bool ok = set_result_types(&batch->retyper, node, &types, error);
    vec_free(&types);
    if (ok)
        omit_derived_attrs(op_inner(node->op));
    if (ok && !are_versions(&c) && c.new)
        vec_push(&batch->altered, op_inner(node->op));
    return ok;
}
