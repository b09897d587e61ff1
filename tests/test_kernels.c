/* Each kernel against the values that TensorFlow computed (see tests/kernels), and each shape rule
 * against the shapes of those values. An argument names one family. */
#include "dialects/formats/document.h"
#include "dialects/runtime/run.h"
#include "ir/naming.h"
#include "tests/support/blur.h"
#include "tests/support/check.h"

#include <complex.h>
#include <glob.h>
#include <math.h>

enum { BLURRINGS = 24 };

typedef struct Trial {
    Blur blur;
    Buf faults;
} Trial;

static void add_fault(Trial *trial, const Op *op, const char *fault) {
    buf_printf(&trial->faults, "%.*s: %s\n", STR_ARG(op_node_name(op)), fault);
}

static const char *text_of_tensor(const Tensor *tensor) {
    Buf text = {0};
    tensor_print_type(&text, tensor);
    buf_puts(&text, " ");
    tensor_print(&text, tensor, 12);
    return kept(&text);
}

/* Shape rules. */

static void check_rule_once(Trial *trial, const Task *task) {
    const Node *node = task->node;
    TensorList inputs = {0}, claims = {0};
    for (uint32_t i = 0; i < node->data_count; i++)
        vec_push(&inputs, blurred(&trial->blur, task->inputs[i]));
    for (uint32_t i = 0; i < node->inner->result_count; i++)
        vec_push(&claims, NULL);
    Complaint complaint = {0};
    OpContext ctx = {node->inner,      node->row,    inputs.items,
                     node->data_count, claims.items, &complaint};
    if (!op_infer(&ctx))
        add_fault(trial, node->op, text_of("its rule says it %s", buf_cstr(&complaint.text)));
    for (size_t i = 0; i < claims.count; i++)
        if (claims.items[i] && tensor_is_dense(node->outputs[i]) &&
            !claim_holds(&trial->blur, claims.items[i], node->outputs[i]))
            add_fault(trial, node->op,
                      text_of("its rule claims %s of %s", text_of_tensor(claims.items[i]),
                              text_of_tensor(node->outputs[i])));
    buf_free(&complaint.text);
    tensor_list_free(&inputs);
    tensor_list_free(&claims);
}

static void check_rule(void *user, const Task *task) {
    Trial *trial = user;
    const Node *node = task->node;
    if (!node->row || !node->data_count || row_has(node->row, TFOP_CALLS))
        return;
    size_t known_faults = trial->faults.len;
    for (int i = 0; i < BLURRINGS && trial->faults.len == known_faults; i++)
        check_rule_once(trial, task);
}

/* Kernels. */

static double tolerance(Dtype dtype) {
    uint32_t bits = dtypes[dtype].number.bits;
    return dtype == DTYPE_BF16 ? 2e-2 : bits < 32 ? 4e-3 : bits == 32 ? 1e-4 : 1e-9;
}

static bool is_near(double got, double want, double share) {
    return isfinite(want) ? fabs(got - want) <= share * (fabs(want) + 0.25)
                          : got == want || (isnan(got) && isnan(want));
}

static bool matches(const Tensor *got, const Tensor *want) {
    if (!tensor_is_dense(got) || got->dtype != want->dtype ||
        !shape_equal(&got->shape, &want->shape))
        return false;
    if (!dtype_is_real(want->dtype) && !dtype_is_complex(want->dtype))
        return tensors_are_equal(got, want);
    for (size_t i = 0; i < want->count; i++) {
        double complex a = tensor_complex(got, i), b = tensor_complex(want, i);
        if (!is_near(creal(a), creal(b), tolerance(want->dtype)) ||
            !is_near(cimag(a), cimag(b), tolerance(want->dtype)))
            return false;
    }
    return true;
}

/* `end` waits for the results, and for the values that they must have. */
static void compare_results(Trial *trial, const Run *run, const Op *end) {
    Str scope = op_node_name(end);
    scope.len -= strlen("run");
    for (uint32_t i = 0; i < end->operand_count / 2; i++) {
        Str names[] = {str_of(text_of("%.*sgot_%u", STR_ARG(scope), i)),
                       str_of(text_of("%.*swant_%u", STR_ARG(scope), i))};
        NodeRef nodes[2];
        nodes_lookup_in(run->spec.function, names, 2, nodes);
        assert_true(nodes[0].op && nodes[1].op);
        Tensor *got = run_value(run, nodes[0]), *want = run_value(run, nodes[1]);
        if (!got || !matches(got, want))
            add_fault(
                trial, nodes[0].op,
                text_of("%s, not %s", got ? text_of_tensor(got) : "nothing", text_of_tensor(want)));
        tensor_release(got);
        tensor_release(want);
    }
}

static void run_case(Trial *trial, Op *function, Op *end, bool must_fail) {
    NodeRef target = node_of_op(end);
    Observer observer = {.fired = check_rule};
    Run *run = run_create(&(RunSpec){.function = function,
                                     .targets = &target,
                                     .target_count = 1,
                                     .most_firings = DEFAULT_MOST_FIRINGS,
                                     .user = trial,
                                     .observer = &observer});
    if (run_to_end(run) == must_fail)
        add_fault(trial, end, must_fail ? "it does not fail" : buf_cstr(&run->error));
    else if (!must_fail)
        compare_results(trial, run, end);
    run_free(run);
}

static size_t run_family(Trial *trial, const char *path) {
    Document document;
    Buf error = {0};
    if (!document_open(&document, path, &error))
        fail_msg("%s: %s", path, kept(&error));
    Op *function = main_function(document_stage(&document)->module);
    size_t count = 0;
    each_op (node, op_body(op_body(function)->first)) {
        bool must_fail = str_ends(op_node_name(node), STR("/fail"));
        if (must_fail || str_ends(op_node_name(node), STR("/run"))) {
            run_case(trial, function, node, must_fail);
            count++;
        }
    }
    document_close(&document);
    return count;
}

static const char *family = "*";

static void kernels_and_rules_follow_tensorflow(void **state) {
    glob_t files;
    assert_int_equal(glob(text_of("tests/inputs/kernels/%s.pb", family), 0, NULL, &files), 0);
    Trial trial = {.blur = {1}};
    for (size_t i = 0; i < files.gl_pathc; i++)
        assert_true(run_family(&trial, files.gl_pathv[i]) > 0);
    globfree(&files);
    vec_free(&trial.blur.symbols);
    const char *faults = kept(&trial.faults);
    fputs(faults, stderr);
    assert_int_equal(occurrences(faults, "\n"), 0);
}

int main(int argc, char **argv) {
    family = argc > 1 ? argv[1] : family;
    const struct CMUnitTest tests[] = {TEST(kernels_and_rules_follow_tensorflow)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
