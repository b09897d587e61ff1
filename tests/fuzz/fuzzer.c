/* What libFuzzer calls, the table of targets, and their files. */
#include "ir/support/file.h"
#include "ir/support/table.h"
#include "tests/fuzz/fuzz.h"

#include <ftw.h>
#include <glob.h>

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

typedef struct FuzzTarget {
    const char *name;
    void (*run)(Str input);
    const char *seed_files;
    void (*seed)(const char *path); /* adds the seeds that one of those gives */
    bool (*mutate)(Str input, uint64_t random, Buf *out); /* optional */
    void (*make_seeds)(void);                             /* in place of files */
} FuzzTarget;

static void seed_whole(const char *path) {
    Buf contents = {0};
    read_or_abort(path, &contents);
    add_seed(buf_str(&contents));
    buf_free(&contents);
}

static const FuzzTarget targets[] = {
    {"mlir", fuzz_graph, "{docs/examples,tui/lessons,tests/inputs}/{,*/}*.mlir", seed_whole},
    {"graphdef", fuzz_graph, "{docs/examples/repair,tests/inputs/tflite}/*.pb", seed_whole},
    {"commands", fuzz_commands, "{docs/*.md,tui/lessons/*.{mlir,py}}", seed_commands},
    {"adapt", fuzz_adapt, "tests/inputs/{behaviour,lists,optimize,targets}/*.mlir", seed_whole},
    {"textproto", fuzz_text_proto, "{docs/examples,tests/inputs}/{,*/}*.pbtxt", seed_text_proto},
    {"checkpoint", fuzz_checkpoint, "{docs/examples,tests/inputs/checkpoints}/*/{,*/,*/*/}*.index",
     seed_checkpoint, mutate_checkpoint},
    {"numpy", fuzz_numpy, "tests/inputs/numpy/*.np[yz]", seed_whole},
    {"program", fuzz_program, "{{docs/examples,tui/lessons}/*.py,tests/inputs/programs/*.txt}",
     seed_program},
    {"recipes", fuzz_recipes, "{rewrite,tests/inputs}/recipes/*.mlir", seed_recipes},
    {"oplist", fuzz_op_list, "tests/inputs/{targets/old_ops.pbtxt,adapt/plain_ops.txt}",
     seed_op_list},
    {"log", fuzz_log, "{docs/examples/{,*/}*.log,tests/inputs/logs/*.txt}", seed_log},
    {"kernels", fuzz_kernels, .mutate = mutate_kernels, .make_seeds = seed_kernels},
};

static const FuzzTarget *target;
static const char *corpus, *scratch;
static Arena paths;
static Table scratch_paths;

void out_of_memory(void) {
    found_fault("out of memory");
}

void found_fault(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    abort();
}

/* Files. */

void read_or_abort(const char *path, Buf *contents) {
    Buf error = {0};
    if (!file_read(path, contents, &error))
        found_fault("cannot read %s: %s", path, buf_cstr(&error));
}

/* file_write would wait for the disk. */
static void write_or_abort(const char *path, Str contents) {
    FILE *file = fopen(path, "wbe");
    if (!file || (contents.len && fwrite(contents.ptr, contents.len, 1, file) != 1) || fclose(file))
        found_fault("cannot write %s", path);
}

const char *scratch_path(const char *name) {
    if (!map_get(&scratch_paths, str_of(name)))
        map_pair(&scratch_paths, &paths, arena_str(&paths, str_of(name)))->value =
            (char *)arena_printf(&paths, "%s/%s", scratch, name).ptr;
    return map_value(&scratch_paths, str_of(name));
}

const char *scratch_write(const char *name, Str contents) {
    write_or_abort(scratch_path(name), contents);
    return scratch_path(name);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    return remove(path);
}

static void remove_scratch(void) {
    nftw(scratch, remove_entry, 2, FTW_DEPTH | FTW_PHYS);
}

void add_seed(Str contents) {
    static unsigned count;
    write_or_abort(arena_printf(&paths, "%s/seed-%u", corpus, count++).ptr, contents);
}

void visit_files(const char *pattern, void (*visit)(const char *path)) {
    glob_t files;
    if (glob(pattern, GLOB_BRACE, NULL, &files) != 0)
        found_fault("no file fits %s: run the fuzzer from the top of the repository", pattern);
    for (size_t i = 0; i < files.gl_pathc; i++)
        visit(files.gl_pathv[i]);
    globfree(&files);
}

/* libFuzzer's calls. */

static const FuzzTarget *target_named(const char *name) {
    for (size_t i = 0; name && i < COUNT_OF(targets); i++)
        if (strcmp(targets[i].name, name) == 0)
            return &targets[i];
    fputs("The targets are:", stderr);
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        fprintf(stderr, " %s", targets[i].name);
    fputc('\n', stderr);
    exit(2);
}

/* The first folder among the arguments is the corpus, which gets the seeds. */
int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    target = target_named(getenv("ISLET_FUZZ"));
    const char *temporary = getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp";
    scratch = mkdtemp((char *)arena_printf(&paths, "%s/islet-fuzz-XXXXXX", temporary).ptr);
    if (!scratch)
        found_fault("cannot make a folder in %s", temporary);
    atexit(remove_scratch);
    for (int i = 1; !corpus && i < *argc; i++)
        corpus = file_is_folder((*argv)[i]) ? (*argv)[i] : NULL;
    if (corpus && target->make_seeds)
        target->make_seeds();
    else if (corpus)
        visit_files(target->seed_files, target->seed);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    target->run((Str){(const char *)data, size});
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    Buf out = {0};
    if (target->mutate && target->mutate((Str){(char *)data, size}, seed, &out) &&
        out.len <= max_size) {
        size = out.len;
        memcpy(data, out.data, size);
    } else {
        size = LLVMFuzzerMutate(data, size, max_size);
    }
    buf_free(&out);
    return size;
}
