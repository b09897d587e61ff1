/* No run of keys and clicks, in any view, ends the program. */
#include "tests/support/random.h"
#include "tests/support/terminal.h"

enum { SEEDS = 3, PRESSES = 150 };

static const char *random_press(Random *random, int columns, int rows) {
    /* All but those that save, quit, or open a prompt that can hand its text back. */
    static const char keys[] =
        "jjjjjkkkgGhl-+\t\r\riobnNeEpyIvaAOJKVW@YL][BmduuUrsf=H#.,>t<PTZ}{!?";
    static const char *const lines[] = {"close",           "bypass",        "delete",
                                        "unmark",          "close",         "insert . Abs",
                                        "insert . Enter",  "duplicate",     "step 1 coarsen",
                                        "step 1 fold",     "undo all",      "search Sw",
                                        "filter op=Merge", "filter name=*", "step 1 functionalize"};
    uint32_t sort = random_below(random, 8);
    if (sort > 1)
        return text_of("%c", keys[random_below(random, sizeof keys - 1)]);
    /* Each n answers a question, which would take some of the line and leave the rest as keys. */
    if (sort)
        return text_of("nnn:%s\r", lines[random_below(random, COUNT_OF(lines))]);
    uint32_t x = 1 + random_below(random, (size_t)columns);
    uint32_t y = 1 + random_below(random, (size_t)rows);
    return text_of("\033[<0;%u;%uM\033[<0;%u;%um", x, y, x, y);
}

static void press_at_random(const char *const *arguments) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Random random = {seed};
        int columns = seed % 2 ? 80 : 160, rows = seed % 2 ? 24 : 50;
        Terminal *t = terminal_launch((Launch){columns, rows, arguments});
        see(t, "help");
        terminal_type(t, ":limit 2000\r");
        for (int i = 0; i < PRESSES; i++) {
            terminal_type(t, random_press(&random, columns, rows));
            terminal_settle(t, 0);
        }
        terminal_type(t, "nnn:last\r");
        see(t, "there is no command called last");
    }
}

static void press_on_copy(const char *path) {
    press_at_random(
        (const char *[]){scratch_file(strrchr(path, '/') + 1, contents_of(path)), NULL});
}

static void a_graph_survives(void **state) {
    press_on_copy(EXAMPLE);
    press_on_copy(COND);
}

static void a_model_survives(void **state) {
    press_at_random((const char *[]){"docs/examples/gestures/saved", NULL});
    press_at_random((const char *[]){"docs/examples/training/model-20.meta", NULL});
}

static void a_dump_survives(void **state) {
    press_on_copy("docs/examples/passes.log");
}

static void a_lesson_survives(void **state) {
    press_at_random((const char *[]){"--learn", "invariants", NULL});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_graph_survives),
        TEST(a_model_survives),
        TEST(a_dump_survives),
        TEST(a_lesson_survives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
