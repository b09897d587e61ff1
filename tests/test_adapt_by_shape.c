/* Each replacement that depends on shapes or attributes, against the kernel of the op that it
 * replaces, on random instances of the lines in a file. */
#include "tests/support/editing.h"

#include <ctype.h>

enum { TRIALS = 4 };

static Str random_choice(Random *random, Str choices) {
    size_t count = 1;
    for (size_t i = 0; i < choices.len; i++)
        count += choices.ptr[i] == '|';
    for (size_t skipped = random_below(random, count); skipped; skipped--)
        str_cut(&choices, '|');
    return str_cut(&choices, '|');
}

static Str instantiated(Random *random, Str line) {
    Buf chosen = {0}, text = {0};
    while (line.len) {
        Str plain = str_cut(&line, '('), choice = random_choice(random, str_cut(&line, ')'));
        buf_printf(&chosen, "%.*s%.*s", STR_ARG(plain), STR_ARG(choice));
    }
    uint32_t sizes[UCHAR_MAX + 1];
    for (int letter = 0; letter <= UCHAR_MAX; letter++)
        sizes[letter] = (isupper(letter) ? 5 : 1) + random_below(random, 3);
    for (const char *at = kept(&chosen); *at; at++)
        if (*at == '$')
            buf_printf(&text, "%u", sizes[(unsigned char)*++at]);
        else
            buf_printf(&text, "%c", *at);
    return str_of(kept(&text));
}

static void add_item(Buf *list, const char *item) {
    buf_printf(list, "%s%s", list->len ? ", " : "", item);
}

/* A function that applies the op, from a line without its kinds. */
static const char *function_of(Str kind, Str line) {
    Str dtypes_left = str_trim(str_cut(&line, ';')), attrs = str_cut(&line, ';');
    Buf arguments = {0}, body = {0}, operands = {0}, types = {0}, results = {0}, returned = {0};
    for (int i = 0; line.len; i++) {
        Str operand = str_trim(str_cut(&line, ';'));
        const char *text = text_of("%.*s", STR_ARG(operand)), *stated = strstr(text, "tensor<");
        const char *type = stated ? stated : text_of("tensor<%s>", text);
        if (stated)
            buf_printf(&body, "%%in%d = \"tf.Const\"() {value = %s} : () -> %s\n", i, text, type);
        else
            add_item(&arguments, text_of("%%in%d: %s", i, type));
        add_item(&operands, text_of("%%in%d", i));
        add_item(&types, type);
    }
    int count = 0;
    for (; dtypes_left.len; count++) {
        Str dtype = str_cut(&dtypes_left, ' ');
        add_item(&results, text_of("tensor<*x%.*s>", STR_ARG(dtype)));
        add_item(&returned, text_of("%%out#%d", count));
    }
    const char *result_types = kept(&results);
    return text_of("func.func @main(%s) -> (%s) {\n%s"
                   "%%out:%d = \"tf.%.*s\"(%s) {%.*s} : (%s) -> (%s)\nreturn %s : %s\n}\n",
                   kept(&arguments), result_types, kept(&body), count, STR_ARG(kind),
                   kept(&operands), STR_ARG(attrs), kept(&types), result_types, kept(&returned),
                   result_types);
}

/* A target that has every op that replacements are made of, but for this one. */
static const char *target_without(Str kind) {
    const char *names = contents_of("tests/inputs/adapt/plain_ops.txt");
    const char *line = text_of("\n%.*s\n", STR_ARG(kind));
    return scratch_file("ops.txt", strstr(names, line) ? replaced(names, line, "\n") : names);
}

static bool refuses(Session *s, const char *target) {
    return strstr(perform(s, text_of("verify %s", target)), "error:");
}

static void try_instance(const char *function, const char *target) {
    Session *s = opened(scratch_file("in.mlir", function));
    perform(s, "wrap");
    if (!refuses(s, target))
        fail_msg("The target takes this as it is:\n%s", function);
    const char *error = attempt(s, text_of("adapt %s; check", target));
    if (*error || refuses(s, target))
        fail_msg("%s\n%s", *error ? error : "It is still refused.", function);
    assert_lacks(problems_now(s), "error");
}

/* Adapts random instances of the file's lines to a target; with none, to one that lacks their op.
 */
static void try_lines(const char *path, const char *target) {
    Random random = {20};
    for (Str lines = bytes_of(path); lines.len;) {
        Str line = str_cut(&lines, '\n');
        for (Str kinds = str_cut(&line, ';'); kinds.len && kinds.ptr[0] != '#';) {
            Str kind = str_cut(&kinds, ' ');
            for (int i = 0; i < TRIALS; i++)
                try_instance(function_of(kind, instantiated(&random, line)),
                             target ? target : target_without(kind));
        }
    }
}

static void replacements_compute_what_their_ops_do(void **state) {
    try_lines("tests/inputs/adapt/by_shape.txt", NULL);
}

static void ops_on_too_many_axes_are_done_on_fewer(void **state) {
    try_lines("tests/inputs/adapt/by_rank.txt", "tflite");
}

static const char *adapted_for_tflite(const char *kind, const char *line) {
    Session *s = opened(scratch_file("in.mlir", function_of(str_of(kind), str_of(line))));
    perform(s, "wrap; adapt tflite");
    assert_false(refuses(s, "tflite"));
    return text_now(s);
}

static void what_tflite_would_mistranslate_is_replaced(void **state) {
    const char *text = adapted_for_tflite(
        "NonMaxSuppressionV3", "i32; ; 6x4xf32; 6xf32; dense<4> : tensor<i32>; f32; f32");
    assert_contains(text, "pad_to_max_output_size = true");
    assert_contains(text, "tf.GatherV2");
    const char *one_block =
        "f32; ; ?x4x4x3xf32; dense<2> : tensor<1xi32>; dense<0> : tensor<1x2xi32>";
    const char *two_blocks =
        "f32; ; ?x4x4x3xf32; dense<2> : tensor<2xi32>; dense<0> : tensor<2x2xi32>";
    assert_lacks(adapted_for_tflite("SpaceToBatchND", one_block), "tf.SpaceToBatchND");
    assert_contains(adapted_for_tflite("SpaceToBatchND", two_blocks), "tf.SpaceToBatchND");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(replacements_compute_what_their_ops_do),
        TEST(ops_on_too_many_axes_are_done_on_fewer),
        TEST(what_tflite_would_mistranslate_is_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
