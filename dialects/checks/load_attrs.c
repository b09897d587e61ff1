/* `verify load`: devices, attributes and constants that TensorFlow cannot read. */
#include "dialects/checks/load.h"
#include "dialects/tensor/mangled.h"
#include "dialects/tf/instantiation.h"
#include "dialects/tf/op_table.h"
#include "ir/dense.h"

/* A quantized constant is kept as text, which is too slow to go through after every edit. */
enum { LONGEST_QUANTIZED_TEXT = 1 << 16 };

const Fault fault_malformed_device = {"a device's name does not parse"};
const Fault fault_false_count = {"an attribute miscounts the inputs"};

/* Devices. */

/* A build may have any type of device, so only the form is judged. */
static bool is_device_part(Str part) {
    Str key = str_cut(&part, ':');
    uint32_t number = 0;
    if (str_is(key, "job") || str_is(key, "device"))
        return part.len > 0;
    return !key.len || str_is(part, "*") || str_to_count(part, &number);
}

static void verify_device(Diagnostics *d, Op *op, Str device) {
    for (Str rest = device; rest.len;) {
        if (!is_device_part(str_cut(&rest, '/'))) {
            report(d, op, "has the device \"%.*s\", which is not like /job:a/task:0/device:CPU:0",
                   STR_ARG(device))
                ->fault = &fault_malformed_device;
            return;
        }
    }
}

/* Attributes. */

static int64_t count_in(const Attr *value) {
    return attr_is(value, ATTR_ARRAY) ? value->count : attr_to_int(value, -1);
}

bool attr_miscounts_inputs(const Op *op, const Entry *entry) {
    const TfOp *signature = tf_signature(op);
    if (!signature || count_in(entry->value) < 0 || !op->operand_count ||
        !tf_attr_describes(&signature->inputs, entry->name))
        return false;
    const Attr *derived = tf_derive_attr(op, signature, tf_attr_named(signature, entry->name));
    return count_in(derived) >= 0 && count_in(derived) != count_in(entry->value);
}

static bool is_ref_for_type_attr(const Op *op, const Entry *entry) {
    return entry->value->kind == ATTR_TYPE && type_is_ref(entry->value->type) &&
           tf_attr_named(tf_signature(op), entry->name);
}

void verify_node_attrs(Diagnostics *d, Op *op, bool is_in_main) {
    each_entry (entry, op->attrs) {
        if (entry->value->kind == ATTR_STRING && str_is(entry->name, "device"))
            verify_device(d, op, entry->value->text);
        else if (is_in_main && attr_placeholder(entry->value).len &&
                 tf_attr_named(tf_signature(op), entry->name))
            report(d, op, "leaves its %.*s to a caller, but is in no function",
                   STR_ARG(entry->name));
        else if (!is_in_main && entry->value->kind == ATTR_UNIT &&
                 str_starts(entry->name, STR("_")))
            report(d, op, "has no value for its %.*s, which every attribute in a function needs",
                   STR_ARG(entry->name));
        else if (is_ref_for_type_attr(op, entry))
            report(d, op, "has a ref type as its %.*s, which no attribute may be",
                   STR_ARG(entry->name));
        else if (attr_miscounts_inputs(op, entry))
            report(d, op, "has another number of inputs than the %lld that its %.*s gives",
                   (long long)count_in(entry->value), STR_ARG(entry->name))
                ->fault = &fault_false_count;
    }
}

/* Constants. One whose elements fit its shape has become dense, unless it is quantized. */

static void verify_elements(Diagnostics *d, Op *constant, const Attr *value, size_t count) {
    MangledSize given = mangled_size(value);
    size_t size = mangled_dtype_name(dtype_of(value->type)) ? dtypes[dtype_of(value->type)].size
                                                            : dense_element_size(value->type);
    size_t values = given.values / (value->type->element->kind == TYPE_COMPLEX ? 2 : 1);
    if (count && size && given.bytes && (given.bytes % size || given.bytes / size != count))
        report(d, constant, "holds %zu bytes, but %s has %zu element%s of %zu", given.bytes,
               value->type->text.ptr, count, plural(count), size);
    else if (!given.bytes && values > count)
        as_warning(d, report(d, constant, "lists %zu values, but %s has room for only %zu", values,
                             value->type->text.ptr, count));
}

void verify_constant(Diagnostics *d, Op *constant) {
    const Attr *value = op_attr(constant, "value");
    Dtype held = value ? dtype_of(value->type) : DTYPE_NONE,
          stated = constant->result_count ? dtype_of(constant->results->type) : DTYPE_NONE;
    if (held && stated && stated != DTYPE_VARIANT && held != stated)
        report(d, constant, "has the dtype %s, but its value is of %s", dtype_name(stated),
               dtype_name(held));
    if (!attr_is(value, ATTR_DIALECT) || !value->type || value->type->kind != TYPE_TENSOR ||
        (mangled_dtype_name(dtype_of(value->type)) && value->text.len > LONGEST_QUANTIZED_TEXT))
        return;
    Shape shape = shape_of_type(value->type);
    for (int i = 0; i < shape.rank; i++) {
        if (shape.dims[i] < 0) {
            report(d, constant, "is a constant, but dimension %d of its value has no size", i);
            return;
        }
    }
    if (type_element_count(value->type) >= 0)
        verify_elements(d, constant, value, (size_t)type_element_count(value->type));
}
