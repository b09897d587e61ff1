/* Counts, element types and attributes, from the op table. MLIR is held to what the dialect says,
 * and a GraphDef to what the registry says. */
#include "dialects/tf/verify.h"

#include "dialects/tensor/types.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/entry.h"
#include "dialects/tf/ops/context.h"
#include "dialects/tf/verifiers/stated.h"

static const char *noun(TfSide side) {
    return side.is_results ? "result" : "operand";
}

static bool verify_count(Diagnostics *d, Op *op, TfSide side) {
    uint32_t fixed = 0, total = 0;
    bool has_list = false;
    vec_each (arg, side.args) {
        fixed += !arg->is_list;
        has_list |= arg->is_list;
        total += tf_arg_size(side, arg);
    }
    if (total == side.count)
        return true;
    if (side.count < fixed || !has_list)
        report(d, op, "has %u %s%s, but needs %s%u", side.count, noun(side), plural(side.count),
               has_list ? "at least " : "", fixed);
    else
        report(d, op, "has %u %ss, which do not divide among its lists as its attributes say",
               side.count, noun(side));
    return false;
}

/* Only the registry sets a least length for a list. */
static bool verify_list_lengths(Diagnostics *d, Op *op, TfSide side, const TfOp *signature) {
    vec_each (arg, side.args) {
        const char *name = arg->count_attr ? arg->count_attr : arg->type_attr;
        const TfAttr *attr = arg->is_list && name ? tf_attr_named(signature, str_of(name)) : NULL;
        if (attr && (int64_t)tf_arg_size(side, arg) < attr->registry.minimum)
            return refuse(d, op, "needs a list of at least %d as its %s, not of %u",
                          attr->registry.minimum, arg->name, tf_arg_size(side, arg));
    }
    return true;
}

static const char *describe_set(Diagnostics *d, Module *module, TypeSet set) {
    Buf text = {0};
    for (int dtype = 1; set >> dtype; dtype++)
        if (set >> dtype & 1 && dtype_to_type(module, dtype))
            buf_printf(&text, "%s%s",
                       !text.len           ? ""
                       : set >> dtype == 1 ? " or "
                                           : ", ",
                       dtype_to_type(module, dtype)->text.ptr);
    const char *kept = arena_str(&d->arena, buf_str(&text)).ptr;
    buf_free(&text);
    return kept;
}

static TypeSet set_of(const Type *type) {
    int dtype = type_to_dtype(type_element(type)) % DTYPE_REF_OFFSET;
    return dtype ? 1U << dtype : 0;
}

/* What the registry allows for one value of an argument. */
static TypeSet registry_types(TfSide side, const TfOp *signature, const TfArg *arg,
                              uint32_t position) {
    const TfAttr *attr = arg->type_attr ? tf_attr_named(signature, str_of(arg->type_attr)) : NULL;
    if (!attr)
        return arg->dtype ? 1U << arg->dtype : 0;
    const Attr *value = op_attr(side.op, attr->name);
    value =
        value || strcmp(attr->kind, "type") != 0 ? value : tf_derive_attr(side.op, signature, attr);
    if (attr_is(value, ATTR_ARRAY))
        value = position < value->count ? value->entries[position].value : NULL;
    TypeSet stated = attr_is(value, ATTR_TYPE) ? set_of(value->type) : 0;
    return stated && (!attr->types || (stated & attr->types)) ? stated : attr->types;
}

/* So it is in a function that has type attributes of its own. */
static bool has_stand_in_types(const Op *op) {
    const Op *function = op_function(op);
    return function && op_attr(function, GENERIC_SIGNATURE);
}

static void verify_types(Diagnostics *d, Op *op, TfSide side, const TfOp *signature) {
    Module *module = op_module(op);
    uint32_t index = 0;
    vec_each (arg, side.args) {
        for (uint32_t k = 0, size = tf_arg_size(side, arg); k < size; k++, index++) {
            const Type *type = tf_side_type(side, index);
            TypeSet allowed = module->rules.follows_op_registry
                                  ? registry_types(side, signature, arg, k)
                                  : arg->dialect_types;
            bool is_foreign =
                type->kind == TYPE_UNKNOWN || (module->rules.follows_op_registry && !set_of(type));
            if (!allowed || is_foreign || (type->kind == TYPE_TENSOR && (allowed & set_of(type))))
                continue;
            if (has_stand_in_types(op))
                return;
            const char *wanted = __builtin_popcount(allowed) > 20
                                     ? "a TensorFlow type"
                                     : describe_set(d, module, allowed);
            if (side.is_results)
                report(d, op, "must give a tensor of %s as its %s, not %s", wanted, arg->name,
                       type->text.ptr);
            else
                report_use(d, &op->operands[index], "needs a tensor of %s as its %s, but %s is %s",
                           wanted, arg->name, label_of_use(d, &op->operands[index]),
                           type->text.ptr);
            return;
        }
    }
}

/* `shared` is the first type among the arguments that have one element type. */
static bool verify_constraints(Diagnostics *d, Op *op, TfSide side, const Type **shared) {
    uint32_t index = 0;
    vec_each (arg, side.args) {
        if (!arg->is_list && !arg->refused_ranks && !arg->shares_element) {
            index++;
            continue;
        }
        for (uint32_t end = index + tf_arg_size(side, arg); index < end; index++) {
            const Type *type = tf_side_type(side, index);
            if (!need_rank_outside(d, side, index, arg->refused_ranks))
                return false;
            if (!arg->shares_element || !set_of(type))
                continue;
            *shared = *shared ? *shared : type;
            if (set_of(type) != set_of(*shared))
                return refuse(d, op, "needs its %s, %s, to have the element type of %s", arg->name,
                              type->text.ptr, (*shared)->text.ptr);
        }
    }
    return true;
}

static bool has_kind(const Attr *value, Str kind) {
    static const struct {
        const char *name;
        AttrKind kind;
    } kinds[] = {{"int", ATTR_INTEGER},
                 {"float", ATTR_FLOAT},
                 {"bool", ATTR_BOOL},
                 {"string", ATTR_STRING},
                 {"type", ATTR_TYPE}};
    if (str_starts(kind, STR("list"))) {
        bool fits = value->kind == ATTR_ARRAY ||
                    (value->kind == ATTR_OTHER && str_starts(value->text, STR("array")));
        for (uint32_t i = 0; kind.len > strlen("list") && i < value->count; i++)
            fits &= has_kind(value->entries[i].value,
                             (Str){kind.ptr + strlen("list("), kind.len - strlen("list()")});
        return fits;
    }
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (str_is(kind, kinds[i].name))
            return value->kind == kinds[i].kind ||
                   (kinds[i].kind == ATTR_BOOL && attr_is_integer(value, "i1"));
    if (str_is(kind, "func"))
        return value->kind == ATTR_SYMBOL || value->kind == ATTR_DIALECT ||
               value->kind == ATTR_OTHER;
    if (str_is(kind, "shape"))
        return attr_is_shape(value) || str_starts(attr_to_str(value), STR("tfshape$"));
    return !str_is(kind, "tensor") ||
           (value->kind != ATTR_TYPE && value->type && type_is_shaped(value->type));
}

static bool is_choice(Str value, const char *choices) {
    for (Str rest = str_of(choices); rest.len;)
        if (str_eq(str_cut(&rest, '|'), value))
            return true;
    return !value.len && (choices[0] == '|' || str_ends(str_of(choices), STR("|")));
}

/* A number, or one in a list, that is not of this type; or NULL. */
static const Attr *mistyped_number(const Attr *value, const char *type) {
    each_entry (item, value)
        if (mistyped_number(item->value, type))
            return item->value;
    const char *implied = value->kind == ATTR_FLOAT ? "f64" : "i64";
    bool is_number = value->kind == ATTR_INTEGER || value->kind == ATTR_FLOAT;
    return is_number && !(value->type ? type_is(value->type, type) : strcmp(implied, type) == 0)
               ? value
               : NULL;
}

static bool keeps_to(const TfAttr *attr, const TfLimits *limits, const Attr *value, Buf *why) {
    if (str_is(value->name, "tf_type.placeholder"))
        return true;
    if (!has_kind(value, str_of(attr->kind)))
        return fail(why, "needs a value of kind %s for its attribute %s, not %s", attr->kind,
                    attr->name, attr_kind_phrase(value->kind));
    if (limits->choices && value->kind == ATTR_STRING && !is_choice(value->text, limits->choices))
        return fail(why, "has %s = \"%.*s\", which is not one of %s", attr->name,
                    STR_ARG(value->text), limits->choices);
    if (limits->minimum && value->kind != ATTR_OTHER &&
        (value->kind == ATTR_ARRAY ? value->count : attr_to_int(value, 0)) < limits->minimum)
        return fail(why, "needs %s at least %d for its attribute %s",
                    value->kind == ATTR_ARRAY ? "a list of" : "a value of", limits->minimum,
                    attr->name);
    const Attr *number = limits->number ? mistyped_number(value, limits->number) : NULL;
    return !number || fail(why, "needs the type %s for the %.*s in its attribute %s",
                           limits->number, STR_ARG(number->text), attr->name);
}

bool tf_attr_accepts(const TfAttr *attr, const Attr *value, Buf *why) {
    return keeps_to(attr, &attr->registry, value, why);
}

bool tf_attr_allows_type(const TfAttr *attr, const Type *type) {
    return !attr->types || (attr->types & set_of(type));
}

static void verify_attr(Diagnostics *d, Op *op, const TfOp *signature, const TfAttr *attr) {
    bool follows_registry = op_module(op)->rules.follows_op_registry;
    const Attr *value = op_attr(op, attr->name);
    bool is_required = attr->role == ROLE_REQUIRED ||
                       (follows_registry && !attr->has_default && !attr->only_in_dialect);
    /* The dialect's own attributes, such as is_stateless, were not always demanded. */
    is_required &= !(attr->only_in_dialect && op_module(op)->spelling.old_ops);
    if (!value && is_required &&
        !(attr->role != ROLE_REQUIRED && tf_derive_attr(op, signature, attr)))
        report(d, op, "lacks the attribute %s, of kind %s", attr->name, attr->kind);
    Buf why = {0};
    if (value && (attr->role >= ROLE_OPTIONAL || follows_registry) &&
        !keeps_to(attr, follows_registry ? &attr->registry : &attr->dialect, value, &why))
        report(d, op, "%s", buf_cstr(&why));
    buf_free(&why);
}

static void verify_in_dialect(Diagnostics *d, Op *op, const TfSide sides[2]) {
    const Type *shared = NULL;
    if (verify_constraints(d, op, sides[0], &shared) &&
        verify_constraints(d, op, sides[1], &shared) && op_row(op) && op_row(op)->verify &&
        !op_has_placeholders(op))
        op_row(op)->verify(d, op);
}

/* Where types are not written, those of such an op may be mere stand-ins. */
static bool has_untyped_input(const Op *op) {
    each_operand (use, op)
        if (use->value->definer == FROM_NOWHERE)
            return op_module(op)->rules.derives_types;
    return false;
}

void verify_tf_op(Diagnostics *d, Op *op) {
    const TfOp *signature = tf_signature(op);
    size_t errors = d->errors;
    vec_each (attr, &signature->attrs)
        verify_attr(d, op, signature, attr);
    if (has_untyped_input(op))
        return;
    TfSide sides[] = {tf_operands(op, signature), tf_results(op, signature)};
    for (size_t i = 0; i < COUNT_OF(sides) && !(signature->traits & TF_OTHER_ARGUMENTS); i++)
        if (verify_count(d, op, sides[i]) && d->errors == errors &&
            (!op_module(op)->rules.follows_op_registry ||
             verify_list_lengths(d, op, sides[i], signature)))
            verify_types(d, op, sides[i], signature);
    if (d->errors == errors)
        verify_tf_traits(d, op, signature);
    if (d->errors == errors)
        verify_tf_callees(d, op);
    if (d->errors == errors && !op_module(op)->rules.follows_op_registry &&
        !(signature->traits & TF_OTHER_ARGUMENTS) && !has_stand_in_types(op))
        verify_in_dialect(d, op, sides);
}

/* Whether a row's verifier could read a constant, a function, or what the op stands in. */
static bool may_look_around(const Op *op) {
    each_operand (use, op)
        if (op_has(value_op(use->value), TRAIT_CONSTANT))
            return true;
    return !tf_has(op, TF_IN_REGISTRY) || tf_has(op, TF_NAMES_FUNCTIONS);
}

bool tf_op_is_self_contained(const Op *op) {
    const OpRow *row = op_row(op);
    return !call_kind(op) && !has_untyped_input(op) &&
           !(row && row->verify && may_look_around(op)) && !has_stand_in_types(op);
}
