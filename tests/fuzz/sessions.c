/* The targets whose inputs go as they are to a session: as its file, its commands or their files.
 */
#include "dialects/formats/graphdef/graphdef.h"
#include "dialects/formats/graphdef/proto.h"
#include "ir/text/print.h"
#include "rewrite/passes/passes.h"
#include "tests/fuzz/fuzz.h"
#include "tui/commands/command.h"

/* Besides what reaches outside, those are left out that read files or lift a limit. */
static bool may_run(Str text) {
    static const char *const others[] = {"errors", "lesson", "limit", "diff", "recipes"};
    Arena arena = {0};
    Str name = command_take_word(&arena, &text);
    const Command *command = command_find(name);
    bool may = command && !command_has(command, CMD_REACHES_OUTSIDE);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        may &= !str_is(name, others[i]);
    arena_free(&arena);
    return may;
}

static void run_all(Session *s, Str commands, bool is_trusted) {
    while (commands.len) {
        Str command = command_take(&commands);
        if (is_trusted || may_run(command))
            command_run(s, command);
        listing_free(&s->results);
    }
}

static Buf text_now(const Session *s) {
    Buf text = {0};
    print_module(&text, session_module(s), FORM_GENERIC);
    return text;
}

static void export_now(const Session *s) {
    const Stage *stage = document_stage(&s->document);
    Arena arena = {0};
    Buf out = {0};
    const GraphDef *graph = export_graph(stage->module, &stage->source, &arena, &out);
    if (graph)
        proto_print_text(&out, &graph->base);
    buf_free(&out);
    arena_free(&arena);
}

/* Whatever the commands do, undo must lead back to the module as it was. */
static void exercise(Session *s, Str commands, bool is_trusted) {
    const Module *module = session_module(s);
    Buf before = text_now(s);
    run_all(s, commands, is_trusted);
    if (stage_is_modified(document_stage(&s->document))) {
        export_now(s);
        run_all(s, STR("verify; print; diff opened; undo all; print"), true);
    }
    Buf after = text_now(s);
    if (session_module(s) == module && !str_eq(buf_str(&before), buf_str(&after)))
        found_fault("undo does not lead back to the module as it was");
    buf_free(&before);
    buf_free(&after);
}

static void open_and_exercise(const char *path, Str commands, bool is_trusted) {
    Buf error = {0};
    Session s = {.pass = &canonicalize_pass, .running.most_firings = 2000};
    if (document_open(&s.document, path, &error))
        exercise(&s, commands, is_trusted);
    else if (!error.len)
        found_fault("%s does not open, and no error says why", path);
    session_free(&s);
    buf_free(&error);
}

void try_commands(const char *path, const char *format, ...) {
    Buf commands = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&commands, format, arguments);
    va_end(arguments);
    open_and_exercise(path, buf_str(&commands), true);
    buf_free(&commands);
}

/* The targets. */

void fuzz_graph(Str input) {
    try_commands(scratch_write("graph", input),
                 "verify; print; tree; info; draw; save %s; fix all; canonicalize; functionalize; "
                 "run; lower; fold; coarsen; split",
                 scratch_path("saved.pbtxt"));
}

void fuzz_commands(Str input) {
    open_and_exercise("docs/examples/collatz.mlir", input, false);
}

/* The input's length picks what else must cope with its damaged nodes. */
void fuzz_text_proto(Str input) {
    static const char *const others[] = {
        "draw",     "run",           "shapes; infer", "functionalize; lower",
        "optimize", "verify tflite", "canonicalize",  "freeze"};
    try_commands(scratch_write("graph.pbtxt", input),
                 "verify; print; tree; info; save %s; %s; select is=error; delete marked; fix all",
                 scratch_path("saved.pbtxt"), others[input.len % COUNT_OF(others)]);
}

void fuzz_adapt(Str input) {
    const char *target = input.len % 4 ? "tflite" : "xla";
    try_commands(scratch_write("graph.mlir", input), "limit 20000; adapt %s", target);
}

void fuzz_program(Str input) {
    try_commands(
        scratch_write("program.py", input),
        "verify; tree; feed n=6; feed a=7; feed b=2; feed x=3; run; why; functionalize; run");
}

/* Adds a node that the recipe is for, and replaces it. */
static void write_trial_of(Buf *commands, const Recipe *recipe) {
    Arena arena = {0};
    const char *kind = recipe->replacement.kind;
    buf_printf(commands, "add operand Const [3,2]; type operand %s; %s",
               dtype_name(recipe->written ? recipe->written : DTYPE_F32),
               command_line(&arena, "add trial", str_of(kind)));
    for (uint32_t i = 0; i < op_body(recipe->function)->head->arg_count; i++)
        buf_puts(commands, " operand");
    buf_printf(commands, "; %s; run trial; ", command_line(&arena, "replace", str_of(kind)));
    arena_free(&arena);
}

/* Most of the commands read all the built-in recipes, which only a sound file is worth. */
void fuzz_recipes(Str input) {
    static const char model[] = "tests/inputs/recipes/model.pbtxt";
    const char *path = scratch_write("recipes.mlir", input);
    RecipeBook book = {0};
    Buf error = {0}, commands = {0};
    const RecipeFile *file = book_load(&book, path, &error);
    if (file && file->recipes.count)
        write_trial_of(&commands, vec_last(&file->recipes));
    if (file)
        try_commands(model, "recipes %s; %s %s", path, buf_cstr(&commands),
                     input.len % 8 ? "replace MySwish" : "recipes; adapt tflite");
    else if (!error.len)
        found_fault("%s does not load, and no error says why", path);
    book_free(&book);
    buf_free(&error);
    buf_free(&commands);
}

void fuzz_op_list(Str input) {
    const char *path = scratch_write("ops", input);
    try_commands("tests/inputs/targets/new.pbtxt", "verify %s; adapt %s", path, path);
}

void fuzz_log(Str input) {
    const char *path = scratch_write("converter.log", input);
    try_commands("tests/inputs/logs/model.pbtxt", "errors %s", path);
    try_commands("docs/examples/collatz.mlir", "errors %s", path);
    try_commands(path, "verify; stages; history all; next-stage; diff; first is=error; print");
}

/* Their seeds. */

/* A file of many cases has a line before each, which begins with `mark`. */
static void seed_cases(const char *path, Str mark) {
    Buf contents = {0}, one = {0};
    read_or_abort(path, &contents);
    for (Str rest = buf_str(&contents); rest.len;) {
        Str line = str_cut(&rest, '\n');
        if (!str_starts(line, mark))
            buf_printf(&one, "%.*s\n", STR_ARG(line));
        if (one.len && (str_starts(line, mark) || !rest.len)) {
            add_seed(buf_str(&one));
            one.len = 0;
        }
    }
    buf_free(&contents);
    buf_free(&one);
}

/* What the manual gives to -c, and what a lesson shows. */
void seed_commands(const char *path) {
    const Str marks[] = {STR("-c '"), STR("show: ")};
    Buf contents = {0};
    read_or_abort(path, &contents);
    for (Str rest = buf_str(&contents); rest.len;) {
        Str line = str_cut(&rest, '\n');
        for (size_t i = 0; i < COUNT_OF(marks); i++) {
            const char *mark = str_find(line, marks[i]);
            Str script = mark ? str_between(mark + marks[i].len, str_end(line)) : STR("");
            if (script.len)
                add_seed(str_cut(&script, '\''));
        }
    }
    buf_free(&contents);
}

void seed_program(const char *path) {
    seed_cases(path, STR("-- "));
}

void seed_log(const char *path) {
    seed_cases(path, STR("== "));
}

/* Each recipe by itself, after the file's aliases. */
void seed_recipes(const char *path) {
    Buf text = {0}, one = {0};
    read_or_abort(path, &text);
    const char *first = strstr(text.data, "func.func");
    for (const char *start = first, *end = NULL; start; start = end) {
        end = strstr(start + 1, "func.func");
        one.len = 0;
        buf_add(&one, str_between(text.data, first));
        buf_add(&one, end ? str_between(start, end) : str_of(start));
        add_seed(buf_str(&one));
    }
    buf_free(&text);
    buf_free(&one);
}

/* Whole, and cut short at both ends. */
void seed_text_proto(const char *path) {
    Buf text = {0};
    read_or_abort(path, &text);
    add_seed(buf_str(&text));
    add_seed((Str){text.data + text.len / 4, text.len / 2});
    buf_free(&text);
}

/* As it is, and in binary if it is an OpList. */
void seed_op_list(const char *path) {
    Buf text = {0}, unused = {0};
    Arena arena = {0};
    read_or_abort(path, &text);
    add_seed(buf_str(&text));
    const Message *list =
        proto_parse_text(&arena, &signature_list__descriptor, buf_str(&text), &unused);
    if (list)
        add_seed(bytes_str(proto_packed(&arena, list)));
    arena_free(&arena);
    buf_free(&text);
    buf_free(&unused);
}
