/* Chooses the main function, and gives its graph inputs and outputs. */
#include "dialects/formats/program/compiler.h"
#include "dialects/formats/program/program.h"

enum { MAX_PROGRAM_BYTES = 1 << 20 };

/* Best is one that no other function calls, then one that the file tries out, then `main`. */
static int claim_to_be_main(Program *p, const Definition *function) {
    return 4 * !map_value(&p->called, function->name) +
           2 * (map_value(&p->mentioned, function->name) != NULL) + str_is(function->name, "main");
}

static Definition *main_function(Program *p) {
    Definition *best = p->definitions.items[0];
    vec_each (function, &p->definitions)
        if (claim_to_be_main(p, *function) >= claim_to_be_main(p, best))
            best = *function;
    return best;
}

static void add_inputs(ProgramGraph *g, const Definition *function) {
    for (const Syntax *name = function->parameters; name; name = name->next) {
        Part input = {PART_INPUT, .type = name->type ? name->type : SCALAR_INT, .name = name->text};
        vec_push(&g->inputs, part_add(g, input, NULL, 0));
        part_claim_name(g, vec_last(&g->inputs)->part, name->text);
    }
}

/* An output waits for the prints and asserts, so that fetching it runs them. */
static void add_output(Compiler *c, Wire *value, const Syntax *returned) {
    ProgramGraph *g = &c->graph;
    Str name = returned && returned->kind == SYNTAX_NAME ? returned->text : STR("result");
    const Local *local = map_get(&c->function->locals, name);
    if (local && local->index < g->inputs.count)
        name = part_role(g, name, "out");
    Part output = {PART_OP, "Identity", wire_type(value), .awaited = compile_await_order(c),
                   .is_kept = true};
    vec_push(&g->outputs, part_add(g, output, &value, 1));
    part_claim_name(g, vec_last(&g->outputs)->part, name);
}

static void compile_main(Compiler *c) {
    ProgramGraph *g = &c->graph;
    c->function = main_function(c->program);
    context_enter(g, arena_copy(&c->program->arena,
                                &(Context){.scope = STR(""), .line = c->function->line},
                                sizeof(Context)));
    add_inputs(g, c->function);
    WireList results = {0};
    const Syntax *last = compile_body(c, c->function, &g->inputs, &results);
    const Syntax *returned = last ? last->a : NULL;
    returned = returned && returned->kind == SYNTAX_TUPLE ? returned->a : returned;
    for (size_t i = 0; i < results.count; i++, returned = returned ? returned->next : NULL)
        add_output(c, results.items[i], returned);
    if (!results.count && !c->order)
        program_fail(c->program, c->function->line,
                     "`%.*s` neither returns nor prints anything; end it with `return`",
                     STR_ARG(c->function->name));
    else if (!results.count)
        g->end =
            part_add(
                g, (Part){PART_OP, "NoOp", .name = STR("done"), .awaited = compile_await_order(c)},
                NULL, 0)
                ->part;
    vec_free(&results);
}

static void program_free(Program *p) {
    vec_each (function, &p->definitions)
        table_free(&(*function)->locals);
    vec_free(&p->definitions);
    vec_free(&p->tokens);
    table_free(&p->by_name);
    table_free(&p->globals);
    table_free(&p->called);
    table_free(&p->mentioned);
    arena_free(&p->arena);
}

Str program_plain_text(Arena *arena, Str text) {
    text = str_without_bom(text);
    char *plain = arena_alloc(arena, text.len + 1), *end = plain;
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] != '\n' || !i || text.ptr[i - 1] != '\r')
            *end++ = (char)(text.ptr[i] == '\r' ? '\n' : text.ptr[i]);
    return str_between(plain, end);
}

bool program_compile(Str text, const char *file, Buf *mlir, Buf *error) {
    if (text.len > MAX_PROGRAM_BYTES)
        return fail(error, "this program is longer than the 1 MiB that islet reads");
    Program program = {.error = error};
    Compiler compiler = {{&program}, &program};
    program_tokenize(&program, program_plain_text(&program.arena, text));
    program_parse(&program);
    if (!program.failed)
        compile_main(&compiler);
    if (!program.failed)
        program_graph_write(&compiler.graph, file, mlir);
    bool ok = !program.failed;
    program_graph_free(&compiler.graph);
    program_free(&program);
    return ok;
}
