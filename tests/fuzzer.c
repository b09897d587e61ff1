/* A libFuzzer target for a reader, or for commands: ISLET_FUZZ says which. */
#include "dialects/formats/graphdef/graphdef.h"
#include "ir/text/print.h"
#include "rewrite/passes/passes.h"
#include "tui/commands/command.h"

#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

void out_of_memory(void) {
    abort();
}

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
static void exercise(Session *s, Str commands) {
    const Module *module = session_module(s);
    Buf before = text_now(s);
    run_all(s, commands, false);
    export_now(s);
    run_all(s, STR("verify; print; diff opened; undo all; print"), true);
    Buf after = text_now(s);
    if (session_module(s) == module && !str_eq(buf_str(&before), buf_str(&after)))
        abort();
    buf_free(&before);
    buf_free(&after);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char for_a_file[] = "verify; tree; info; draw; fix all; canonicalize; "
                                     "functionalize; run; lower; fold; coarsen; split";
    const char *target = getenv("ISLET_FUZZ");
    bool is_script = target && strcmp(target, "commands") == 0;
    int file = memfd_create("input", 0);
    Buf path = {0}, error = {0};
    buf_printf(&path, "/proc/self/fd/%d", file);
    Session s = {.pass = &canonicalize_pass, .running.most_firings = 2000};
    if (write(file, data, size) == (ssize_t)size &&
        document_open(&s.document, is_script ? "docs/examples/collatz.mlir" : buf_cstr(&path),
                      &error)) {
        exercise(&s, is_script ? (Str){(const char *)data, size} : str_of(for_a_file));
    }
    session_free(&s);
    buf_free(&path);
    buf_free(&error);
    close(file);
    return 0;
}
