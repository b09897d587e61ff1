#include "tui/commands/help_tables.h"

#include "tui/screen/view_trace.h"
#include "tui/screen/views.h"
#include "tui/session/op_help.h"

enum { IN_BOTH = IN_TREE | IN_DRAWING };

const Sign all_signs[] = {
    {"▾ ▸", IN_TREE, "An open row, a collapsed row."},
    {"▸ body 84 nodes", IN_DRAWING, "A collapsed box."},
    {"in out", IN_TREE, "An input of the model, an output."},
    {"↻", IN_BOTH, "A loop."},
    {"◇", IN_BOTH, "A cond."},
    {"← →", IN_TREE, "A data edge from an input, to a user."},
    {"┄", IN_TREE, "A control edge: wait for that node, but take no value from it."},
    {"⟲", IN_TREE, "A back edge, to the next iteration."},
    {"── ▼", IN_DRAWING,
     "A data edge, with its shape; + if it stands for more. Lines that cross do not join."},
    {"╌╌ ▽", IN_DRAWING, "A control edge."},
    {"══", IN_DRAWING, "A back edge, from a NextIteration to its Merge."},
    {"━━", IN_DRAWING, "The outline of a loop or a cond."},
    {"━ ▾ dense ━", IN_DRAWING, "The outline of a box that is open."},
    {"← →", IN_DRAWING, "At the window's edge: the picture goes on."},
    {"T F", IN_DRAWING, "The outputs of a Switch."},
    {"T: F:", IN_DRAWING, "The node is on the true side of its cond, or on the false side."},
    {"⋮", IN_DRAWING, "The node has inputs (above) or users (below) that are not drawn."},
    {"✗ !", IN_BOTH, "An error, a warning; on what is collapsed, one inside it."},
    {"┃", IN_TREE, "At the right edge: where these rows are among all."},
    {"»", IN_TREE, "A rewrite applies here."},
    {"*", IN_BOTH, "A marked node."},
    {"·", IN_TREE, "An op with no name."},
    {"…", IN_BOTH, "Text is left out here."},
    {"[+]", IN_BOTH, "In the top line: there are unsaved changes."},
    {"►", IN_BOTH, "In a run: the node is ready to fire."},
    {"● †", IN_TREE, "In a run: it last fired live, or dead."},
    {"✓ †", IN_DRAWING, "On a box in a run: it last fired live, or dead."},
    {"○", IN_TREE, "In a run: it waits for more inputs."},
    {"#2.0", IN_DRAWING,
     "The tag of the tokens beside it: iteration 0 of a loop, in 2 of the outer."},
    {"●3 †", IN_DRAWING, "On an edge in a run: a live token with its value, a dead one."},
    {0},
};

enum { TREE, DRAWING, SOURCE, PROBLEMS, REWRITES, TRACES, RUNS, LISTS };

const Topic all_topics[] = {
    [TREE] = {"the-tree", "The model as rows that open, with the details of one.", NULL,
              "picker search choose to-input to-user back next-problem draw info prompt undo save "
              "quit",
              IN_TREE},
    [DRAWING] = {"the-drawing", "The graph as boxes and lines.",
                 "j and k follow an edge, h and l go sideways, and Enter opens a collapsed box. + "
                 "and - draw boxes with borders or without.",
                 "picker search draw-loop to-input to-user back next-problem value fire prompt "
                 "quit",
                 IN_DRAWING},
    [SOURCE] = {"the-source", "The MLIR text, which follows the cursor.", NULL,
                "picker search next-match next-problem edit undo draw prompt quit"},
    [PROBLEMS] = {"mending", "From a problem to its cure.",
                  "In the list of problems, Enter goes to the node.",
                  "problems next-problem fix verify adapt convert check undo save"},
    [REWRITES] = {"rewriting", "Passes, a rewrite at a time or to the end.",
                  "In the list of rewrites, Enter applies the selected one.",
                  "rewrites step pass canonicalize optimize changes undo redo"},
    [TRACES] = {"tracing", "What a node depends on, and what depends on it.",
                "In a trace, l and h open and collapse a row.",
                "upstream downstream path origin why callers callees"},
    [RUNS] = {"running", "Execute the graph, at once or an op at a time.", NULL,
              "feed run start fire unfire wave iterate continue break why value stop", IN_TREE},
    [LISTS] = {"lists", "What a command prints, and this help.",
               "Enter goes to what a line is about.",
               "search next-match previous-match page-down page-up picker prompt quit"},
    {"signs", "Every sign of the tree and the drawing.", NULL, "", IN_BOTH},
    {"nodes", "How to name a node in a command.",
     "NODE is a node's name (while/Exit), one of its outputs (split:1), its control output "
     "(^init), a node of a function (add@function), a %value, or . for the cursor. Edits also "
     "take names with commas between them, a pattern with * or ?, and `marked`.",
     "goto find select mark"},
    {"types", "How to read shapes and element types.",
     "3x8xf32 is a static shape, f32 a scalar, and *xf32 has an unknown rank. ? is an unknown "
     "size. `batch` is the open first size of an input, and tokens.1 is axis 1 of the input "
     "`tokens`. Attributes and the items of lists keep the ? that the file states, even where "
     "that is the batch. resource<...> is a variable's handle, and variant<...> a list.",
     "shapes origin shape type infer"},
    {"loops", "Frames, iterations and While.",
     "In TensorFlow 1 a loop is a frame. Each variable comes in through an Enter, meets its next "
     "value at a Merge, and is sent by a Switch to the body or to an Exit; a NextIteration takes "
     "it round again. In TensorFlow 2 a loop is one While that calls two functions.",
     "draw-loop why iterate functionalize lower"},
    {"conds", "Branches, dead values, If and Case.",
     "A Switch gives its input to one output and a dead value to the other. An op with a dead "
     "input does not compute, and its outputs are dead too, until a Merge passes on the one input "
     "that is live. In TensorFlow 2 a cond is one If or Case that calls a function for each "
     "branch.",
     "draw-loop why bind fold functionalize lower"},
    {"islands", "How MLIR wraps the ops of a graph.",
     "An island holds ops that run in order once all its inputs have come. It gives their results, "
     "and a control output for others to wait on.",
     "coarsen split wrap unwrap wait unwait"},
    {"converting", "Get a model through TFLite, XLA or another converter.", NULL,
     "verify errors convert adapt freeze optimize check reduce save"},
    {0},
};

Str help_on_op(Str name) {
    const char *summary = op_summary(name);
    return str_of(summary ? summary : "");
}

const Topic *topic_of_view(const Screen *screen) {
    const View *view = screen->view;
    bool is_tree = view == &tree_view || view == &detail_view;
    return &all_topics[view == &graph_view                       ? DRAWING
                       : is_tree && session_run(screen->session) ? RUNS
                       : is_tree                                 ? TREE
                       : view == &source_view                    ? SOURCE
                       : view == &problems_view                  ? PROBLEMS
                       : view == &rewrites_view                  ? REWRITES
                       : screen_shows_trace(screen)              ? TRACES
                                                                 : LISTS];
}
