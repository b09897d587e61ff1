#include "tests/support/editing.h"

#include "ir/naming.h"
#include "rewrite/passes/passes.h"
#include "tui/commands/command.h"
#include "tui/commands/complete.h"

static void release_session(void *session) {
    session_free(session);
    free(session);
}

Session *opened(const char *path) {
    Session *s = mem_zeroed(1, sizeof *s);
    s->pass = &canonicalize_pass;
    at_end_of_test(release_session, s);
    if (!document_open(&s->document, path, &s->error))
        fail_msg("%s: %s", path, buf_cstr(&s->error));
    return s;
}

Session *opened_text(const char *name, const char *text) {
    return opened(scratch_file(name, abbreviated(text)));
}

Session *example_with(const char *old, const char *replacement) {
    return opened_text("in.mlir", replaced(contents_of(EXAMPLE), old, replacement));
}

Session *saved_as(Session *s, const char *name) {
    perform(s, text_of("save %s", scratch_path(name)));
    return opened(scratch_path(name));
}

/* What the command has to say is appended to `said`, diagnostics included. */
static bool run_quietly(Session *s, Str command, Buf *said) {
    char *diagnostics = NULL;
    size_t size = 0;
    FILE *real = stderr;
    s->remark.len = s->error.len = 0;
    stderr = open_memstream(&diagnostics, &size);
    bool ok = command_run(s, command);
    fclose(stderr);
    stderr = real;
    buf_add(said, (Str){diagnostics, size});
    free(diagnostics);
    vec_each (line, &s->results.lines) {
        strip_markup(said, line->text);
        buf_char(said, '\n');
    }
    listing_free(&s->results);
    buf_add(said, buf_str(&s->remark));
    return ok;
}

static const char *run_until_failure(Session *s, const char *commands) {
    Buf said = {0};
    bool ok = true;
    for (Str rest = str_of(commands); ok && rest.len;) {
        said.len = 0;
        ok = run_quietly(s, command_take(&rest), &said);
    }
    const char *text = kept(&said);
    assert_int_equal(ok, s->error.len == 0);
    return text;
}

const char *attempt(Session *s, const char *commands) {
    run_until_failure(s, commands);
    return text_of("%s", buf_cstr(&s->error));
}

const char *perform(Session *s, const char *commands) {
    const char *said = run_until_failure(s, commands);
    if (s->error.len)
        fail_msg("'%s' failed: %s", commands, buf_cstr(&s->error));
    return said;
}

const char *refusal(Session *s, const char *command) {
    const char *before = text_now(s), *error = attempt(s, command);
    if (!*error)
        fail_msg("'%s' was not refused", command);
    assert_string_equal(text_now(s), before);
    return error;
}

const char *text_now(Session *s) {
    return printed(session_module(s), FORM_SOURCE);
}

const char *problems_now(Session *s) {
    return problems_in(session_module(s), DEFAULT_CHECKS);
}

static void add_node_line(Buf *out, Op *node) {
    UseList inputs = {0};
    numbered_operands(node, &inputs);
    if (executor_op(node) != EXEC_FETCH) {
        op_label(out, node);
        buf_puts(out, " = ");
    }
    Str kind = op_inner(node)->kind->short_name;
    kind = str_cut(&kind, '.');
    buf_printf(out, "%.*s(", STR_ARG(kind));
    vec_each (use, &inputs) {
        buf_puts(out, use > inputs.items ? ", " : "");
        buf_puts(out, type_is_control((*use)->type) ? "^" : "");
        value_label(out, op_module(node), (*use)->value);
    }
    buf_puts(out, ")\n");
    vec_free(&inputs);
}

const char *nodes_now(Session *s) {
    Buf text = {0};
    each_nested (op, session_module(s)->root)
        if (enclosing_node(op) == op && executor_op(op) != EXEC_SINK)
            add_node_line(&text, op);
    return kept(&text);
}

/* Names an op by its number, or one of its results or arguments by its %name. */
static void add_random_node(Buf *out, Random *random, Module *module) {
    OpList ops = {0};
    each_nested (op, module->root)
        if (op_outer(op) == op && (!op_has(op, TRAIT_TERMINATOR) || !random_below(random, 3)))
            vec_push(&ops, op);
    const Op *op = ops.count ? ops.items[random_below(random, ops.count)] : module->root;
    const BlockHead *head = op_body(op) ? op_body(op)->head : NULL;
    if (head && head->arg_count && random_below(random, 8))
        print_value_to(out, module, &head->args[random_below(random, head->arg_count)]);
    else
        buf_printf(out, random_below(random, 10) ? "#%u" : "^#%u", op->id);
    vec_free(&ops);
}

const char *random_edit(Random *random, Module *module) {
    /* Each $ becomes a node. */
    static const char forms[] =
        "bind $=1|bind $=true|bind $=false|bind $=[1,2]|inputs $|inputs $ $|outputs $|outputs $ $|"
        "rewire $ 0 $|rewire $ 1 $|wait $ $|unwait $ $|bypass $|delete $|duplicate $|"
        "insert $ Neg|insert $ AddV2 $|insert $ Mul 2|rewire $ 1 3|insert $ Enter|"
        "insert $ Switch $|insert $ Merge $|"
        "kind $ Sub|kind $ Const|kind $ PartitionedCall|set $ device=/cpu:0|set $ value=2|"
        "set $ T=i64|set $ frame_name=other|unset $ value|unset $ frame_name|unset $ sym_name|"
        "type $ f16|shape $ 2x?|shape $ *|rename $ fresh|rename $ %fresh|"
        "edit $ %new = tf_executor.ControlTrigger {}|edit $ %new = \"tf.X\"(%a) : (i1) -> i1|"
        "fix all|fix all|step|canonicalize|coarsen|split|prune|unwrap|wrap|inline|fold|simplify|"
        "undo|redo";
    Str rest = str_of(forms), form = str_cut(&rest, '|');
    for (uint32_t skip = random_below(random, occurrences(forms, "|") + 1); skip; skip--)
        form = str_cut(&rest, '|');
    Buf command = {0};
    for (size_t i = 0; i < form.len; i++) {
        if (form.ptr[i] == '$')
            add_random_node(&command, random, module);
        else
            buf_char(&command, form.ptr[i]);
    }
    return kept(&command);
}

const char *completed(Session *s, const char *line) {
    Completions completions = {0};
    complete_line(s, str_of(line), &completions);
    const char *text =
        text_of("%.*s%s", (int)completions.start, line, buf_cstr(&completions.certain));
    completions_free(&completions);
    return text;
}
