/* Literal operands: which words are ones, and the dtype that each gets from its op. */
#include "dialects/tensor/types.h"
#include "dialects/tf/literal.h"
#include "dialects/tf/verify.h"
#include "rewrite/edits/operands.h"
#include "rewrite/edits/results.h"

static const Type *unranked(Module *module, Dtype dtype) {
    return type_tensor(module, dtype_to_type(module, (int)dtype), UNRANKED, NULL);
}

Operand literal_operand(Module *module, Str word) {
    const char *colon = word.len ? memrchr(word.ptr, ':', word.len) : NULL;
    const Type *type =
        colon ? parse_short_type(module, str_trim(str_between(colon + 1, str_end(word))),
                                 unranked(module, DTYPE_F32), NULL)
              : NULL;
    if (!type || type->kind != TYPE_TENSOR || !dtype_of(type))
        return (Operand){.text = arena_str(&module->arena, word)};
    return (Operand){.text = arena_str(&module->arena, str_trim(str_between(word.ptr, colon))),
                     .type = type};
}

bool looks_like_literal(Module *module, Str text) {
    Number number;
    return text.len && (strchr("[\"'", *text.ptr) || str_starts(text, STR("dense<")) ||
                        parse_number_literal(text, type_named(module, "f64"), &number));
}

/* The dtype that its spelling suggests. */
static Dtype natural_dtype(Module *module, const Operand *literal) {
    if (literal->array)
        return literal->array->tensor->dtype;
    Str text = literal->text;
    text = str_skip(text, str_starts(text, STR("dense<")) ? strlen("dense<") : 0);
    if (strpbrk(text.ptr, "\"'"))
        return DTYPE_STRING;
    char first = text.ptr[strspn(text.ptr, "[ ")];
    if (first && strchr("tTfF", first))
        return DTYPE_BOOL;
    if (strpbrk(text.ptr, ".eEnN"))
        return DTYPE_F32;
    Buf ignored = {0};
    bool fits =
        parse_tensor_literal(module, literal->text, unranked(module, DTYPE_I32), false, &ignored);
    buf_free(&ignored);
    return fits ? DTYPE_I32 : DTYPE_I64;
}

/* Of two dtypes, the one that is likelier to hold the values of both. */
static Dtype wider(Dtype a, Dtype b) {
    if (dtypes[a].class != dtypes[b].class)
        return dtypes[a].class > dtypes[b].class ? a : b;
    return dtypes[a].size >= dtypes[b].size ? a : b;
}

const TfArg *call_argument(const Call *call, uint32_t index) {
    if (!call->signature || (call->signature->traits & TF_OTHER_ARGUMENTS))
        return NULL;
    vec_each (argument, call->side.args) {
        uint32_t size = tf_arg_size(call->side, argument);
        if (index < size)
            return argument;
        index -= size;
    }
    return NULL;
}

/* DTYPE_NONE for a literal without a type. */
static Dtype own_dtype(const Operand *operand) {
    const Type *type = operand_is_literal(operand) ? operand->type : operand->node.value->type;
    return type ? dtype_of(type) : DTYPE_NONE;
}

/* What the operands that share a type attribute say of it. */
typedef struct Shared {
    Dtype given, natural;
} Shared;

static Shared shared_dtype(const Call *call, const char *type_attr) {
    Shared shared = {0};
    for (uint32_t i = 0; !shared.given && i < call->side.count; i++) {
        const TfArg *argument = call_argument(call, i);
        const Operand *operand = &call->operands[i];
        if (!argument || !argument->type_attr || strcmp(argument->type_attr, type_attr) != 0)
            continue;
        shared.given = own_dtype(operand);
        if (!shared.given && operand_is_literal(operand))
            shared.natural = wider(shared.natural, natural_dtype(call->module, operand));
    }
    return shared;
}

/* The `dtype` of an op on a variable is that of what its first operand holds. */
static Dtype held_dtype(const Call *call, const TfAttr *attr) {
    const Value *handle = call->operands->node.value;
    return handle && strcmp(attr->name, "dtype") == 0 && held_type(handle->type) != handle->type
               ? dtype_of(held_type(handle->type))
               : DTYPE_NONE;
}

static Dtype allowed_dtype(const Call *call, const TfAttr *attr, Dtype natural) {
    const Attr *usual = tf_default(call->module, attr);
    const Dtype choices[] = {natural,   attr_is(usual, ATTR_TYPE) ? dtype_of(usual->type) : natural,
                             DTYPE_F32, DTYPE_I32,
                             DTYPE_I64, DTYPE_C64};
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (choices[i] && tf_attr_allows_type(attr, dtype_to_type(call->module, (int)choices[i])))
            return choices[i];
    return natural;
}

static Dtype dtype_for_attr(const Call *call, const TfAttr *attr) {
    Shared shared = shared_dtype(call, attr->name);
    const Attr *stated = op_attr(call->side.op, attr->name);
    return shared.given                 ? shared.given
           : attr_is(stated, ATTR_TYPE) ? dtype_of(stated->type)
           : held_dtype(call, attr)     ? held_dtype(call, attr)
           : call->usual                ? call->usual
                                        : allowed_dtype(call, attr, shared.natural);
}

/* DTYPE_NONE if the op leaves it to each literal. */
static Dtype dtype_for_argument(const Call *call, const TfArg *argument) {
    if (argument && argument->dtype)
        return (Dtype)argument->dtype;
    const TfAttr *attr = argument && argument->type_attr
                             ? tf_attr_named(call->signature, str_of(argument->type_attr))
                             : NULL;
    return attr && strcmp(attr->kind, "type") == 0 ? dtype_for_attr(call, attr) : call->usual;
}

/* Takes over the tensor, which may be NULL. */
static const Attr *constant_of_tensor(Module *module, Tensor *owned) {
    const Attr *constant = owned ? tensor_to_attr(module, owned) : NULL;
    tensor_release(owned);
    return constant;
}

/* Real numbers, for an operand that is complex. */
static const Attr *complex_constant(Module *module, Str text, const Type *type, Buf *error) {
    const Attr *real = parse_tensor_literal(
        module, text, type_with_element(module, type, type_named(module, "f64")), true, error);
    Tensor *tensor = real ? tensor_from_attr(real) : NULL;
    const Attr *constant =
        tensor ? constant_of_tensor(module, tensor_cast(tensor, dtype_of(type))) : NULL;
    tensor_release(tensor);
    return constant;
}

static const Attr *constant_of(Module *module, const Operand *literal, Dtype dtype, Buf *error) {
    const Type *type = literal->type
                           ? literal->type
                           : unranked(module, dtype ? dtype : natural_dtype(module, literal));
    const Attr *constant =
        literal->array
            ? constant_of_tensor(module, numpy_convert(literal->array, dtype_of(type), error))
        : dtype_is_complex(dtype_of(type)) && !str_starts(literal->text, STR("dense<"))
            ? complex_constant(module, literal->text, type, error)
            : parse_tensor_literal(module, literal->text, type, true, error);
    if (constant && shapes_compatible(constant->type, type))
        return constant;
    if (!error->len)
        fail(error, "the value does not fit the type %s", type->text.ptr);
    return NULL;
}

bool call_constants(const Call *call, Constants *constants, Buf *error) {
    const TfArg *last = NULL;
    Dtype dtype = dtype_for_argument(call, last);
    for (uint32_t i = 0; i < call->side.count; i++) {
        vec_push(constants, NULL);
        if (!operand_is_literal(&call->operands[i]))
            continue;
        const TfArg *argument = call_argument(call, i);
        if (argument != last)
            dtype = dtype_for_argument(call, last = argument);
        vec_last(constants) = constant_of(call->module, &call->operands[i], dtype, error);
        if (!vec_last(constants))
            return argument &&
                   fail(error, ", for the %s of %s", argument->name, call->signature->name);
    }
    return true;
}
