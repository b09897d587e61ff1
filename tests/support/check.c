#include "tests/support/check.h"

#include "dialects/dialects.h"
#include "ir/support/file.h"
#include "ir/text/parse.h"
#include "ir/text/scan.h"

#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct Cleanup {
    void (*release)(void *);
    void *subject;
} Cleanup;

static Arena arena;
static Vec(Cleanup) cleanups;
static char *scratch_folder;

void out_of_memory(void) {
    abort();
}

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line) {
    if ((strstr(text, part) != NULL) == wanted)
        return;
    fprintf(stderr, "expected %s\"%s\" in:\n%s\n", wanted ? "" : "no ", part, text);
    _fail(file, line);
}

void at_end_of_test(void (*release)(void *), void *subject) {
    vec_push(&cleanups, (Cleanup){release, subject});
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    return remove(path);
}

int end_test(void **state) {
    enum { OPEN_FOLDERS = 8 };
    while (cleanups.count) {
        Cleanup cleanup = vec_pop(&cleanups);
        cleanup.release(cleanup.subject);
    }
    vec_free(&cleanups);
    if (scratch_folder)
        nftw(scratch_folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    scratch_folder = NULL;
    arena_free(&arena);
    return 0;
}

const char *text_of(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Str text = arena_vprintf(&arena, format, arguments);
    va_end(arguments);
    return text.ptr;
}

const char *kept(Buf *text) {
    Str copy = arena_str(&arena, buf_str(text));
    buf_free(text);
    return copy.ptr;
}

const char *replaced(const char *text, const char *old, const char *replacement) {
    assert_contains(text, old);
    const char *at = strstr(text, old);
    return at ? text_of("%.*s%s%s", (int)(at - text), text, replacement, at + strlen(old)) : text;
}

size_t occurrences(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void release_module(void *module) {
    module_free(module);
}

Module *parsed(const char *text) {
    return parsed_in(all_dialects, text);
}

Module *parsed_in(const Dialect *const *dialects, const char *text) {
    Module *module = module_create(dialects);
    at_end_of_test(release_module, module);
    buf_puts(&module->source, text);
    buf_cstr(&module->source);
    Buf error = {0};
    parse_module(module, &error);
    assert_string_equal(kept(&error), "");
    return module;
}

const char *printed(Module *module, Form form) {
    Buf text = {0};
    print_module(&text, module, form);
    return kept(&text);
}

static int by_name(const void *a, const void *b) {
    return str_compare(((const Entry *)a)->name, ((const Entry *)b)->name);
}

static void outline_op(Buf *out, const Op *op, const size_t *positions) {
    buf_printf(out, "%s in %zu %.*s", op->kind->name.ptr, positions[op_parent(op)->id],
               STR_ARG(op_has(op, TRAIT_TERMINATOR) ? STR("") : op_location(op)));
    each_operand (use, op) {
        const Value *value = use->value;
        const Op *owner =
            value->definer == FROM_BLOCK ? block_op(value_block(value)) : value_op(value);
        buf_printf(out, " %d:%zu#%u:%s", value->definer, owner ? positions[owner->id] : 0,
                   value->index, use->type->text.ptr);
    }
    each_result (value, op)
        buf_printf(out, " -> %s", value->type->text.ptr);
    Entry *entries = arena_copy(&arena, op->attrs->entries, op->attrs->count * sizeof(Entry));
    qsort(entries, op->attrs->count, sizeof *entries, by_name);
    for (uint32_t i = 0; i < op->attrs->count; i++) {
        buf_printf(out, " %.*s=", STR_ARG(entries[i].name));
        print_attr_to(out, op_module(op), entries[i].value);
    }
    buf_char(out, '\n');
}

static const char *outline(Module *module) {
    size_t *positions = arena_array(&arena, size_t, module->op_count), count = 0;
    each_nested (op, module->root)
        positions[op->id] = ++count;
    Buf text = {0};
    each_nested (op, module->root)
        outline_op(&text, op, positions);
    return kept(&text);
}

void assert_same_ir(Module *a, Module *b) {
    assert_string_equal(outline(a), outline(b));
}

const char *problems_in(Module *module, const Check *check) {
    Diagnostics problems = {0};
    Flow flow = {0};
    Buf text = {0};
    checks_run(&problems, module, &flow, check);
    vec_each (problem, &problems.list)
        diagnostic_write(&text, *problem, "in", NULL);
    diagnostics_free(&problems);
    flow_free(&flow);
    return kept(&text);
}

const char *abbreviated(const char *text) {
    Buf out = {0};
    for (const char *at = text; *at; at++) {
        bool alone = (at == text || strchr(" (", at[-1])) && !char_is(at[1], CHAR_WORD);
        if (alone && (*at == 'F' || *at == 'C'))
            buf_puts(&out, *at == 'F' ? "tensor<f32>" : "!tf_executor.control");
        else
            buf_char(&out, *at);
    }
    return kept(&out);
}

const char *graph_with(const char *lines) {
    return abbreviated(text_of("func.func @main(%%a: F, %%b: F, %%p: tensor<i1>) {\n"
                               "  tf_executor.graph {\n%s\n  }\n  return\n}\n",
                               lines));
}

const char *scratch_path(const char *name) {
    if (!scratch_folder) {
        const char *base = getenv("TMPDIR");
        scratch_folder = mkdtemp((char *)text_of("%s/islet-test-XXXXXX", base ? base : P_tmpdir));
        assert_non_null(scratch_folder);
    }
    return text_of("%s/%s", scratch_folder, name);
}

const char *scratch_bytes(const char *name, Str contents) {
    const char *path = scratch_path(name);
    Buf error = {0};
    file_make_folder(text_of("%.*s", (int)(file_base_name(path) - path), path), 0777, &error);
    file_write_bytes(path, contents, &error);
    assert_string_equal(kept(&error), "");
    return path;
}

const char *scratch_file(const char *name, const char *contents) {
    return scratch_bytes(name, str_of(contents));
}

Str bytes_of(const char *path) {
    Buf contents = {0}, error = {0};
    file_read(path, &contents, &error);
    size_t size = contents.len;
    const char *bytes = kept(&contents);
    assert_string_equal(kept(&error), "");
    return (Str){bytes, size};
}

const char *contents_of(const char *path) {
    return bytes_of(path).ptr;
}

const char *islet_path(void) {
    const char *given = getenv("ISLET");
    char *path = realpath(given ? given : "build/islet", NULL);
    assert_non_null(path);
    at_end_of_test(free, path);
    return path;
}

Outcome run_program(const char *input, const char *const *arguments) {
    const char *out = scratch_path(".out"), *err = scratch_path(".err");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, input, O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out, O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err, O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    pid_t child = 0;
    int status =
        posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    assert_int_equal(status, 0);
    waitpid(child, &status, 0);
    Outcome outcome = {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
                       contents_of(out), contents_of(err)};
    assert_lacks(outcome.err, "Sanitizer");
    assert_lacks(outcome.err, "runtime error");
    return outcome;
}

const char *output_of(const char *commands, const char *path) {
    Outcome outcome = run_islet("-c", commands, path);
    if (outcome.status != 0)
        fail_msg("'%s' exited with %d: %s", commands, outcome.status, outcome.err);
    return outcome.out;
}

void assert_in_order(const char *text, const char *const *parts) {
    for (; *parts; parts++) {
        assert_contains(text, *parts);
        text = strstr(text, *parts) + strlen(*parts);
    }
}
