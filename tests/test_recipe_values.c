/* Each built-in recipe against the kernel of the op that it replaces, on corner values. */
#include "dialects/builtin/func.h"
#include "dialects/tf/ops/context.h"
#include "rewrite/recipes/book.h"
#include "tests/support/check.h"

#include <complex.h>
#include <math.h>

enum { MOST_VALUES = 4 };

static const double reals[] = {
    0,     -0.0, 1e-30, -1e-30, 1e-8, -3e-5, 0.01,      0.249,    -0.251,   0.49,
    0.5,   -0.5, 0.75,  0.999,  1,    -1,    -0.999999, 1.00001,  1.5,      2,
    -2.5,  3.25, -3.75, 6,      9.1,  -20.2, 89.125,    -89.125,  1000.5,   1e10,
    -1e10, 3e38, -3e38, NAN,    0.3,  -0.7,  5.5,       INFINITY, -INFINITY};
/* For ops that combine the elements along an axis, where rounding depends on the order. */
static const double fractions[] = {0, 1, 0.5, 0.5, 0.5, 0.25, 0.9, 0.1, 0.7, 0, 0, 0, 0.4, 1, 0.8};
/* A narrower dtype keeps the low bits, and so has its own extremes among them. */
static const int64_t integers[] = {0,      1,         -1,        2,         -2,       3,   -7,
                                   31,     32,        100,       127,       -128,     255, 32767,
                                   -32768, INT32_MAX, INT32_MIN, INT64_MAX, INT64_MIN};

static const Dtype tested_dtypes[] = {DTYPE_F32, DTYPE_F64, DTYPE_I8,  DTYPE_I16, DTYPE_I32,
                                      DTYPE_I64, DTYPE_U8,  DTYPE_U16, DTYPE_U32, DTYPE_C64};

static bool is_among(const char *kind, const char *kinds) {
    return strstr(kinds, text_of(" %s ", kind)) != NULL;
}

static bool works_along_axis(const char *kind) {
    return is_among(kind, " AdjustContrastv2 Cross L2Loss LogSoftmax "
                          "SoftmaxCrossEntropyWithLogits ");
}

static void set_corner(Tensor *tensor, size_t index, size_t corner, const char *kind, bool first) {
    int64_t integer = integers[corner % COUNT_OF(integers)];
    bool divides = !first && is_among(kind, " Mod TruncateMod TruncateDiv ");
    if (works_along_axis(kind))
        tensor_set_real(tensor, index,
                        fractions[corner % COUNT_OF(fractions)] *
                            (dtype_is_integer(tensor->dtype) ? 10 : 1));
    else if (dtype_is_integer(tensor->dtype))
        tensor_set_integer(tensor, index, integer);
    else if (dtype_is_complex(tensor->dtype))
        tensor_set_complex(tensor, index,
                           fractions[corner % COUNT_OF(fractions)] * 40 - 20 +
                               (fractions[corner / 2 % COUNT_OF(fractions)] * 10 - 5) * I);
    else
        tensor_set_real(tensor, index, reals[corner % COUNT_OF(reals)]);
    /* What a NaN does as a bound depends on the processor. */
    if (!first && is_among(kind, " ClipByValue ") && isnan(tensor_real(tensor, index)))
        tensor_set_real(tensor, index, 0);
    /* A division by 0 fails, and one by -1 can overflow. */
    if (dtype_is_integer(tensor->dtype) && divides &&
        (tensor_integer(tensor, index) == 0 || tensor_integer(tensor, index) == -1))
        tensor_set_integer(tensor, index, 5);
}

/* The first input varies down the rows and the others along them, so that every pair meets. */
static Tensor *input_for(const char *kind, Dtype dtype, uint32_t index, uint32_t count) {
    const int64_t size = COUNT_OF(reals);
    Shape shape = SHAPE(size, size);
    if (count == 2 && tf_op_named(str_of(kind))->traits & TF_BROADCASTS)
        shape = index ? SHAPE(size) : SHAPE(size, 1);
    if (works_along_axis(kind))
        shape = count == 2 && *kind == 'S' ? SHAPE(5, 3) : SHAPE(2, 7, 3);
    if (index && is_among(kind, " AdjustContrastv2 "))
        shape = SHAPE_SCALAR;
    Tensor *tensor = tensor_zeros(dtype, &shape);
    bool is_square = (int64_t)tensor->count == size * size;
    for (size_t i = 0; i < tensor->count; i++)
        set_corner(tensor, i, (is_square && !index ? i / (size_t)size : i) + index * 5, kind,
                   !index);
    return tensor;
}

static Dtype actual_dtype(const Recipe *recipe, Dtype dtype, const Type *written) {
    return dtype_of(written) == recipe->written ? dtype : dtype_of(written);
}

/* A function that holds the one op. */
static Module *module_for(const Recipe *recipe, Dtype dtype, Tensor *const *inputs) {
    const Type *type = function_type(recipe->function);
    Buf arguments = {0}, operands = {0}, types = {0}, results = {0}, names = {0};
    for (uint32_t i = 0; i < type->input_count; i++) {
        Buf input = {0};
        tensor_print_type(&input, inputs[i]);
        const char *text = kept(&input), *comma = i ? ", " : "";
        buf_printf(&arguments, "%s%%a%u: tensor<%s>", comma, i, text);
        buf_printf(&operands, "%s%%a%u", comma, i);
        buf_printf(&types, "%stensor<%s>", comma, text);
    }
    for (uint32_t i = type->input_count; i < type->part_count; i++) {
        buf_printf(&results, "%stensor<*x%s>", results.len ? ", " : "",
                   dtype_name(actual_dtype(recipe, dtype, type->parts[i])));
        buf_printf(&names, "%s%%r%u", names.len ? ", " : "", i);
    }
    const char *result_types = kept(&results), *result_names = kept(&names);
    return parsed(text_of("func.func @f(%s) -> (%s) {\n%s = \"tf.%s\"(%s) : (%s) -> (%s)\n"
                          "return %s : %s\n}\n",
                          kept(&arguments), result_types, result_names, recipe->replacement.kind,
                          kept(&operands), kept(&types), result_types, result_names, result_types));
}

static Tensor *value_in(const Value *value, Tensor *const *inputs, Tensor *const *values) {
    return value_op(value) ? values[value_op(value)->id * MOST_VALUES + value->index]
                           : inputs[value->index];
}

static TensorList evaluate(const Module *module, Tensor *const *inputs) {
    const Block *body = op_body(op_body(module->root)->first);
    size_t count = (size_t)module->op_count * MOST_VALUES;
    TensorList values = {mem_zeroed(count, sizeof(Tensor *)), count, count}, results = {0};
    for (const Op *op = body->first; op != body->last; op = op->next) {
        Tensor *in[MOST_VALUES];
        each_operand (use, op)
            in[use_index(use)] = value_in(use->value, inputs, values.items);
        Complaint complaint = {0};
        if (!op_compute(&(OpContext){op, op_row(op), in, op->operand_count,
                                     &values.items[(size_t)op->id * MOST_VALUES], &complaint}))
            fail_msg("%s %s", op->kind->name.ptr, kept(&complaint.text));
    }
    each_operand (use, body->last)
        vec_push(&results, tensor_share(value_in(use->value, inputs, values.items)));
    tensor_list_free(&values);
    return results;
}

static bool is_close(const Recipe *recipe, const Tensor *got, const Tensor *wanted, size_t i) {
    if (!dtype_fraction_bits(wanted->dtype))
        return tensor_integer(got, i) == tensor_integer(wanted, i);
    double rounding = ldexp(4, -dtype_fraction_bits(wanted->dtype));
    double absolute = works_along_axis(recipe->replacement.kind) ? rounding : 0x1p-126;
    double complex a = tensor_complex(got, i), b = tensor_complex(wanted, i);
    if (!isfinite(creal(b)))
        return isnan(creal(b)) ? isnan(creal(a)) : a == b;
    return cabs(a - b) <=
           MAX(recipe->relative_error, rounding) * cabs(b) + MAX(recipe->absolute_error, absolute);
}

static bool agrees(const Recipe *recipe, const Tensor *got, const Tensor *wanted) {
    const char *name = recipe->replacement.pattern.name;
    if (!tensor_is_dense(got) || !tensor_is_dense(wanted) || got->count != wanted->count ||
        got->shape.rank != wanted->shape.rank || got->dtype != wanted->dtype) {
        print_error("%s gives another kind of %s\n", name, dtype_name(wanted->dtype));
        return false;
    }
    for (size_t i = 0; i < wanted->count; i++) {
        if (is_close(recipe, got, wanted, i))
            continue;
        print_error("%s gives %.17g for %.17g at %zu, in %s\n", name, tensor_real(got, i),
                    tensor_real(wanted, i), i, dtype_name(wanted->dtype));
        return false;
    }
    return true;
}

static bool replaces_well(RecipeBook *book, const Recipe *recipe, Dtype dtype) {
    const Type *type = function_type(recipe->function);
    TensorList inputs = {0};
    vec_reserve(&inputs, MOST_VALUES);
    for (uint32_t i = 0; i < type->input_count; i++)
        vec_push(&inputs,
                 input_for(recipe->replacement.kind, actual_dtype(recipe, dtype, type->parts[i]), i,
                           type->input_count));
    Module *module = module_for(recipe, dtype, inputs.items);
    TensorList wanted = evaluate(module, inputs.items);
    ReplaceRequest request = {str_of(recipe->replacement.pattern.name)};
    Buf error = {0};
    bool ok = replace_by_hand((Rewriter){module, .recipes = book}, &request, &error);
    if (!ok)
        print_error("%s: %s\n", dtype_name(dtype), kept(&error));
    TensorList got = evaluate(module, inputs.items);
    for (size_t i = 0; i < wanted.count; i++)
        ok = ok && agrees(recipe, got.items[i], wanted.items[i]);
    buf_free(&request.obstacle);
    tensor_list_free(&inputs);
    tensor_list_free(&wanted);
    tensor_list_free(&got);
    return ok;
}

static void each_recipe_computes_its_op(void **state) {
    RecipeBook book = {0};
    ReplacementList all = {0};
    size_t tried = 0, wrong = 0;
    book_list(&book, (Str){0}, &all);
    vec_each (each, &all) {
        for (size_t i = 0; recipe_of(*each) && i < COUNT_OF(tested_dtypes); i++) {
            if (!recipe_serves(recipe_of(*each), tested_dtypes[i]))
                continue;
            tried++;
            wrong += !replaces_well(&book, recipe_of(*each), tested_dtypes[i]);
        }
    }
    vec_free(&all);
    book_free(&book);
    assert_true(tried > 100);
    assert_int_equal(wrong, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(each_recipe_computes_its_op)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
