/* The drawing and whole runs, saved as SVG. */
#include "ir/support/file.h"
#include "tests/support/terminal.h"

#define LIT "fill=\"#fde68a\""
#define LIVE_TOKEN "<circle r=\"6.5\""
#define DEAD_SIGN "M-6-6H6V6"

static const char *skip_attributes(const char *at) {
    while (*at == ' ') {
        at += 1 + strcspn(at + 1, "=<> ");
        assert_memory_equal(at, "=\"", 2);
        at += 2 + strcspn(at + 2, "\"<&");
        assert_int_equal(*at++, '"');
    }
    return at;
}

static const char *skip_character(const char *at) {
    assert_true(*at == '\n' || (*at >= ' ' && *at <= '~' && *at != '>'));
    if (*at != '&')
        return at + 1;
    assert_int_equal(at[1], '#');
    char *end = NULL;
    long code = strtol(at + 2, &end, 10);
    assert_true((code >= ' ' && code < 0xD800) || (code >= 0xE000 && code <= 0xFFFD) ||
                (code >= 0x10000 && code <= 0x10FFFF));
    assert_int_equal(*end, ';');
    return end + 1;
}

/* Takes a strict subset of XML, and returns what follows the element. */
static const char *skip_element(const char *at) {
    assert_int_equal(*at++, '<');
    Str name = {at, strspn(at, "abcdefghijklmnopqrstuvwxyz")};
    assert_true(name.len);
    at = skip_attributes(str_end(name));
    if (strncmp(at, "/>", 2) == 0)
        return at + 2;
    assert_int_equal(*at++, '>');
    while (strncmp(at, "</", 2) != 0)
        at = *at == '<' ? skip_element(at) : skip_character(at);
    assert_int_equal(strncmp(at + 2, text_of("%.*s>", STR_ARG(name)), name.len + 1), 0);
    return at + name.len + 3;
}

static const char *picture(const char *name) {
    const char *svg = contents_of(scratch_path(name));
    assert_string_equal(skip_element(svg), "\n");
    return svg;
}

static const char *saved(const char *before, const char *word, const char *file) {
    output_of(text_of("%s; save %s %s", before, scratch_path("a.svg"), word), file);
    return picture("a.svg");
}

static void a_drawing_has_shapes_in_place_of_glyphs(void **state) {
    const char *svg = saved("draw", "", EXAMPLE);
    assert_contains(svg, ">LoopCond</text>");
    assert_lacks(svg, "Moment");
    for (int glyph = L'─'; glyph <= L'╿'; glyph++)
        assert_lacks(svg, text_of("&#%d;", glyph));
}

static void it_is_what_was_last_drawn(void **state) {
    assert_contains(saved("draw", "", EXAMPLE), ">LoopCond<");
    assert_lacks(saved("draw-loop loop/cond/add", "", EXAMPLE), ">LoopCond<");
    assert_contains(saved("info", "", "docs/examples/gestures/saved"), " nodes</text>");
}

/* The legend has one of each. */
static void a_moment_has_its_tokens_and_a_caption(void **state) {
    const char *svg = saved("feed n=2; break dead; run", "", EXAMPLE);
    assert_true(occurrences(svg, LIVE_TOKEN) > 1);
    assert_true(occurrences(svg, DEAD_SIGN) > 1);
    assert_int_equal(occurrences(svg, LIT), 2);
    assert_contains(svg, ">Moment ");
    assert_lacks(svg, "<animate");
}

static void an_animation_has_its_still_parts_once(void **state) {
    const char *svg = saved("feed n=2", "run", EXAMPLE);
    assert_int_equal(occurrences(svg, ">LoopCond</text>"), 1);
    assert_in_order(svg, (const char *[]){">Moment 0<", ">Moment 1<", "Finished.", NULL});
    const char *first = strstr(svg, ">Moment 0<"), *shown = "<g visibility=\"visible\"";
    while (first[-1] != '\n')
        first--;
    assert_memory_equal(first, shown, strlen(shown));
    assert_lacks(first + 1, shown);
}

static void frames_repeat_the_choices_of_the_run(void **state) {
    const char *choices = "feed n=2; shuffle 5; start; fire 9";
    const char *moment = saved(choices, "", EXAMPLE);
    output_of(text_of("%s; save %s frames", choices, scratch_path("f.svg")), EXAMPLE);
    const char *first = picture("f-000.svg"), *ninth = picture("f-009.svg");
    assert_memory_equal(first, ninth, strcspn(first, "\n"));
    assert_int_equal(occurrences(ninth, "\n"), occurrences(moment, "\n"));
    for (Str rest = str_of(strstr(moment, "fires now")); rest.len;) {
        Str line = str_cut(&rest, '\n');
        if (!str_find(line, STR("Moment")))
            assert_contains(ninth, text_of("%.*s", STR_ARG(line)));
    }
}

static void the_run_stays_where_it_was(void **state) {
    const char *commands = "feed n=6; start; fire 7; %s; fire; ready";
    const char *save = text_of("save %s run", scratch_path("a.svg"));
    assert_string_equal(output_of(replaced(commands, "%s", save), EXAMPLE),
                        output_of(replaced(commands, "%s; ", ""), EXAMPLE));
}

static void a_run_goes_into_calls(void **state) {
    assert_contains(saved("functionalize; feed n=2; draw-loop loop/cond/add", "run", EXAMPLE),
                    " in loop #0");
    assert_contains(saved("info", "run", "docs/examples/gestures/saved"), ">filters_1<");
}

static void a_long_or_failing_run_says_so(void **state) {
    const char *path = scratch_path("a.svg");
    Outcome outcome = run_islet("-c", text_of("feed n=27; save %s run", path), EXAMPLE);
    assert_contains(text_of("%s%s", outcome.out, outcome.err), "too long");
    assert_int_equal(occurrences(picture("a.svg"), ">Moment "), 500);
    outcome = run_islet("-c", text_of("save %s run", path), EXAMPLE);
    assert_contains(text_of("%s%s", outcome.out, outcome.err), "the run fails");
    assert_contains(picture("a.svg"), "The run fails");
}

static void text_from_a_file_stays_text(void **state) {
    const char *file = scratch_file(
        "odd.pbtxt", "node { name: '<a>&\\377\\001\\357\\277\\277' op: 'Const'\n"
                     "  attr { key: 'dtype' value { type: DT_STRING } }\n"
                     "  attr { key: 'value' value { tensor { dtype: DT_STRING\n"
                     "    tensor_shape {} string_val: ']]></g>\\033' } } } }\n"
                     "node { name: 'out' op: 'Identity' input: '<a>&\\377\\001\\357\\277\\277'\n"
                     "  attr { key: 'T' value { type: DT_STRING } } }\n");
    const char *svg = saved("start out", "run", file);
    assert_contains(svg, "&#60;a&#62;&#38;");
    assert_lacks(svg, "<a>");
}

static void wrong_words_write_nothing(void **state) {
    const char *path = scratch_path("a.svg");
    assert_contains(run_islet("-c", text_of("save %s marked", path), EXAMPLE).err, "usage");
    assert_contains(run_islet("-c", text_of("save-and-quit %s", path), EXAMPLE).err, "picture");
    assert_false(file_exists(path));
}

static void the_screen_saves_all_of_the_drawing_and_not_the_graph(void **state) {
    Terminal *terminal = terminal_open(EXAMPLE, 80, 24);
    terminal_type(terminal, ":kind loop/Less LessEqual; goto loop/cond/add\rW");
    terminal_type(terminal, text_of(":save %s\r", scratch_path("a.svg")));
    see(terminal, "Saved the drawing");
    const char *shown = picture("a.svg");
    assert_string_equal(shown,
                        saved("kind loop/Less LessEqual; draw-loop loop/cond/add", "", EXAMPLE));
    see(terminal, "collatz.mlir [+]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_drawing_has_shapes_in_place_of_glyphs),
        TEST(it_is_what_was_last_drawn),
        TEST(a_moment_has_its_tokens_and_a_caption),
        TEST(an_animation_has_its_still_parts_once),
        TEST(frames_repeat_the_choices_of_the_run),
        TEST(the_run_stays_where_it_was),
        TEST(a_run_goes_into_calls),
        TEST(a_long_or_failing_run_says_so),
        TEST(text_from_a_file_stays_text),
        TEST(wrong_words_write_nothing),
        TEST(the_screen_saves_all_of_the_drawing_and_not_the_graph),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
