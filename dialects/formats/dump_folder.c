/* Finds the stages in a folder of dumps, in the order in which they were written. */
#include "dialects/formats/formats.h"
#include "ir/text/scan.h"

/* What "after_MetaOptimizer_iteration_1_remapper_ITEM_REPEAT.pbtxt" says of its place. */
typedef struct GrapplerStep {
    uint64_t item, repeat, iteration;
    size_t rank; /* 0 before the iteration; then its optimizers, and last its result */
} GrapplerStep;

typedef struct Dump {
    const char *path;
    Str folder, stem; /* the stem is its name without what says before or after */
    int group, phase;
    uint64_t number; /* of its pass, or else when the first file with its stem was written */
    bool is_grappler;
    GrapplerStep step;
} Dump;

/* Takes "NUMBER_" or "NUMBER." off a name. */
static uint64_t take_number(const char **at) {
    char *end = NULL;
    uint64_t number = strtoull(*at, &end, 10);
    *at = end + (*end == '_');
    return number;
}

static bool read_grappler_step(const char *name, GrapplerStep *step) {
    static const char *const optimizers[] = {"model_pruner",
                                             "tfg_optimizer",
                                             "implementation_selector",
                                             "function_optimizer",
                                             "common_subgraph_elimination",
                                             "debug_stripper",
                                             "constant_folding",
                                             "shape_optimizer",
                                             "auto_mixed_precision",
                                             "pin_to_host",
                                             "arithmetic_optimizer",
                                             "layout",
                                             "remapper",
                                             "loop_optimizer",
                                             "dependency_optimizer",
                                             "memory_optimizer",
                                             "autoparallel",
                                             "scoped_allocator"};
    const char *at = strstr(name, "_MetaOptimizer_");
    if (!at)
        return false;
    at += strlen("_MetaOptimizer_");
    step->iteration = UINT64_MAX;
    if (str_starts(str_of(at), STR("iteration_"))) {
        at += strlen("iteration_");
        step->iteration = take_number(&at);
    }
    size_t known = 0;
    while (known < COUNT_OF(optimizers) && !str_starts(str_of(at), str_of(optimizers[known])))
        known++;
    step->rank = str_starts(str_of(name), STR("before")) ? 0 : 1 + known + char_is(*at, CHAR_DIGIT);
    while (*at && !(at[-1] == '_' && char_is(*at, CHAR_DIGIT)))
        at++;
    step->item = take_number(&at);
    step->repeat = take_number(&at);
    return true;
}

static int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int by_iteration(const Dump *x, const Dump *y) {
    int order = str_compare(x->folder, y->folder);
    order = order ? order : x->is_grappler - y->is_grappler;
    order = order ? order : compare_numbers(x->step.item, y->step.item);
    order = order ? order : compare_numbers(x->step.repeat, y->step.repeat);
    return order ? order : compare_numbers(x->step.iteration, y->step.iteration);
}

static int by_grappler_step(const void *a, const void *b) {
    const Dump *x = a, *y = b;
    int order = by_iteration(x, y);
    return order ? order : compare_numbers(x->step.rank, y->step.rank);
}

/* If a result is older than its input, the folder is a copy, and only the names tell the order. */
static void forget_false_times(Dump *dumps, size_t count) {
    bool is_copy = false;
    const Dump *input = NULL;
    for (size_t i = 0; i < count; i++) {
        input = dumps[i].is_grappler && !dumps[i].step.rank ? &dumps[i] : input;
        is_copy |= input && !by_iteration(input, &dumps[i]) && dumps[i].number < input->number;
    }
    for (size_t i = 0; is_copy && i < count; i++)
        dumps[i].number = dumps[i].is_grappler ? 0 : dumps[i].number;
}

static Dump describe_dump(const char *path) {
    static const char *const phases[] = {"_initial", "_before", "_after", "_final"};
    Str name = str_of(file_base_name(path));
    Dump dump = {.path = path, .folder = str_between(path, name.ptr), .stem = name};
    dump.is_grappler = read_grappler_step(name.ptr, &dump.step);
    for (int i = 0; !dump.is_grappler && i < (int)COUNT_OF(phases); i++) {
        const char *at = str_find(name, str_of(phases[i]));
        if (at)
            dump = (Dump){path, dump.folder, str_between(name.ptr, at), .phase = i};
    }
    char *end = NULL;
    dump.number = strtoull(name.ptr, &end, 16);
    bool is_numbered = char_is(name.ptr[0], CHAR_DIGIT) && strchr("._-", *end);
    dump.group = str_find(name, STR("before_all"))    ? 0
                 : str_find(name, STR("crash_repro")) ? 3
                 : is_numbered                        ? 1
                                                      : 2;
    if (!is_numbered) {
        FileStamp stamp = file_stamp(path);
        dump.number = (uint64_t)stamp.seconds * 1000000000U + (uint64_t)stamp.nanoseconds;
    }
    return dump;
}

static int by_pass_order(const void *a, const void *b) {
    const Dump *x = a, *y = b;
    int order = str_compare(x->folder, y->folder);
    order = order ? order : x->group - y->group;
    order = order ? order : compare_numbers(x->number, y->number);
    order = order ? order : by_grappler_step(x, y);
    order = order ? order : str_compare(x->stem, y->stem);
    return order                  ? order
           : x->phase != y->phase ? x->phase - y->phase
                                  : strverscmp(x->path, y->path);
}

static bool is_dump(const char *path) {
    const Format *format = format_of_path(path);
    return format && format->load && format != format_named("Python") &&
           file_base_name(path)[0] != '.';
}

bool stages_find_in_folder(Document *document, Buf *error) {
    PathList files = {0};
    Vec(Dump) dumps = {0};
    Table earliest = {0};
    Arena *arena = &document->arena;
    bool ok = folder_list(document->path, &files, arena, error);
    const char *separator = str_ends(str_of(document->path), STR("/")) ? "" : "/";
    vec_each (file, &files)
        if (is_dump(*file))
            vec_push(
                &dumps,
                describe_dump(arena_printf(arena, "%s%s%s", document->path, separator, *file).ptr));
    vec_sort(&dumps, by_grappler_step);
    forget_false_times(dumps.items, dumps.count);
    /* Copying a folder changes its times, and "after" must not then come before "before". */
    vec_sort(&dumps, by_pass_order);
    vec_each (dump, &dumps) {
        Pair *first = map_pair(&earliest, arena, str_between(dump->path, str_end(dump->stem)));
        first->value = first->value ? first->value : dump;
        dump->number = ((const Dump *)first->value)->number;
    }
    vec_sort(&dumps, by_pass_order);
    vec_each (dump, &dumps)
        vec_push(&document->stages,
                 (Stage){.title = file_base_name(dump->path), .path = dump->path});
    table_free(&earliest);
    vec_free(&dumps);
    vec_free(&files);
    return ok && (document->stages.count ||
                  fail(error, "this folder holds no saved_model.pb, and no .mlir or .pbtxt dumps"));
}
