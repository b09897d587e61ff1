/* Takes the pictures for the docs from the real program.
 *     screenshots FOLDER                           all of them
 *     screenshots PICTURE FILE COLUMNS ROWS KEYS   one of your own */
#include "ir/support/file.h"
#include "tests/support/terminal.h"
#include "tui/drawing/svg.h"

enum { QUIET_MS = 300, FRAME_MS = 1500 };

/* Between keys, it ends one frame of an animation. */
#define FRAME "\f"

typedef struct Shot {
    const char *name, *file;
    int columns, rows;
    const char *keys;
    const char *lesson; /* that follows `file` on the command line, or NULL */
} Shot;

#define MODEL "docs/examples/repair/model.pb"
#define READ_LOG ":errors docs/examples/repair/error.log\r"

static const Shot shots[] = {
    {"tflite", "docs/examples/gestures/saved", 136, 22, ":verify tflite\rqe"},
    {"picker", "docs/examples/gestures/saved", 110, 24, "\020conv"},
    {"tree", EXAMPLE, 136, 31, ":goto loop/cond/add\r"},
    {"shapes", "tests/inputs/network.mlir", 136, 21, ":goto halves\r"},
    {"error", "docs/examples/wrong-type.mlir", 136, 16, ""},
    {"rewrites", "docs/examples/islands.mlir", 136, 20, "r"},
    {"steps", "docs/examples/islands.mlir", 136, 26, FRAME "s" FRAME "s" FRAME "s" FRAME "s" FRAME},
    {"repair-log", MODEL, 136, 9, READ_LOG "p"},
    {"repair-cond", MODEL, 136, 32, READ_LOG ":goto noise/mul\r"},
    {"repair-fold", MODEL, 136, 26, ":bind is_training=false\r:rewrites fold\r"},
    {"repair-done", MODEL, 136, 16,
     ":bind is_training=false; fold; outputs scores; prune\r:goto noise/Merge\r"},
    {"functionalize", "tests/inputs/sum-loop.mlir", 136, 30, ":functionalize\r+/While\r"},
    {"running", EXAMPLE, 136, 34,
     ":feed n=3; start; iterate\r" FRAME "." FRAME "." FRAME "." FRAME "." FRAME "t" FRAME "t" FRAME
     "t" FRAME "x"},
    {"lesson", "--learn", 100, 30, ".}:hint\r", "switch"},
    {"program", "docs/examples/collatz.py", 136, 44, ":feed n=6; start; fire 28\r"},
    {"graph", "tests/inputs/sum-loop.mlir", 100, 60,
     ":feed n=3; start; iterate; iterate; iterate; fire 5\rV+" FRAME "." FRAME "." FRAME "." FRAME
     "." FRAME "." FRAME "." FRAME "." FRAME "." FRAME "."},
    {"graph-layers", "docs/examples/gestures/saved", 100, 32, "Vj\r"},
    {"graph-cond", "--learn", 100, 34, ":wait hundred on_false; start\r...", "merge"},
    {"filter", EXAMPLE, 136, 18, "&op=Switch\r"},
    {"groups", EXAMPLE, 136, 24, "#H/halve\r"},
    {"trace", EXAMPLE, 136, 20, ":goto loop/cond/Merge\ra"},
    {"diff", EXAMPLE, 136, 14, ":bypass loop/cond/add; kind loop/Less LessEqual\r="},
    {"stages", "docs/examples/passes.log", 136, 17, ":history\rjj"},
    {"source", EXAMPLE, 136, 31, ":goto loop/Switch\r@"},
};

static void begin_frame(Buf *svg, size_t frame, size_t count) {
    bool *shows = mem_zeroed(count, sizeof *shows);
    shows[frame] = true;
    svg_begin_timed_group(svg, shows, count, FRAME_MS);
    free(shows);
}

static void draw_frames(Buf *svg, Terminal *terminal, Str keys) {
    size_t count = 1;
    for (size_t i = 0; i < keys.len; i++)
        count += keys.ptr[i] == *FRAME;
    for (size_t frame = 0; frame < count; frame++) {
        Str typed = str_cut(&keys, *FRAME);
        terminal_type(terminal, text_of("%.*s", STR_ARG(typed)));
        terminal_settle(terminal, QUIET_MS);
        if (count > 1)
            begin_frame(svg, frame, count);
        terminal_draw_svg(terminal, svg);
        buf_puts(svg, count > 1 ? "</g>\n" : "");
    }
}

static bool take(const Shot *shot, const char *path) {
    Terminal *terminal = terminal_launch(
        (Launch){shot->columns, shot->rows, (const char *[]){shot->file, shot->lesson, NULL}});
    see(terminal, " help");
    Buf svg = {0}, error = {0};
    terminal_begin_svg(&svg, shot->columns, shot->rows);
    draw_frames(&svg, terminal, str_of(shot->keys));
    svg_end(&svg);
    bool ok = file_write_bytes(path, str_of(kept(&svg)), &error);
    fprintf(stderr, "%s\n", ok ? path : kept(&error));
    end_test(NULL);
    return ok;
}

int main(int argc, char **argv) {
    if (argc == 6) {
        Shot shot = {"", argv[2], (int)strtol(argv[3], NULL, 10), (int)strtol(argv[4], NULL, 10),
                     argv[5]};
        return !take(&shot, argv[1]);
    }
    bool ok = argc == 2;
    for (size_t i = 0; ok && i < COUNT_OF(shots); i++)
        ok = take(&shots[i], text_of("%s/%s.svg", argv[1], shots[i].name));
    return !ok;
}
