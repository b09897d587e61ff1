#include "dialects/formats/log/names.h"

#include "ir/diagnostic.h"
#include "ir/naming.h"
#include "ir/support/file.h"
#include "ir/symbols.h"
#include "ir/text/scan.h"

#include <ctype.h>

enum { DEEPEST_PATH = 32, MOST_WRAPPERS = 4 };

typedef struct Named {
    Str name;
    Op *op;
} Named;

typedef struct ScopedName {
    Str name;
    const Op *function;
} ScopedName;

static bool is_in_scope(const void *item, const void *key) {
    const Named *named = item;
    const ScopedName *wanted = key;
    return str_eq(named->name, wanted->name) && op_function(named->op) == wanted->function;
}

static Slot *namesake_slot(LogNames *names, Str name, const Op *function) {
    return table_find(&names->namesakes, hash_mix(hash_str(name), (uintptr_t)function), is_in_scope,
                      &(ScopedName){name, function});
}

static void add_node(LogNames *names, Op *op, Str name) {
    Table *table = &names->nodes;
    Slot *slot = map_slot(table, name);
    if (slot->item) {
        table = &names->namesakes;
        slot = namesake_slot(names, name, op_function(op));
    }
    if (slot->item)
        return;
    Named *named = arena_new(&names->arena, Named);
    *named = (Named){name, op};
    table_put(table, slot, named);
}

static Str without_number(Str text) {
    while (text.len && char_is(text.ptr[text.len - 1], CHAR_DIGIT))
        text.len--;
    return text;
}

static void add_if_absent(LogNames *names, Table *table, Str key, const void *value) {
    Pair *pair = map_pair(table, &names->arena, key);
    pair->value = pair->value ? pair->value : (void *)value;
}

/* An import adds a digit to a function's name, and each tracing gives it another number. */
static void add_function(LogNames *names, Op *function, Str symbol) {
    map_pair(&names->functions, &names->arena, symbol)->value = function;
    add_if_absent(names, &names->functions, without_number(symbol), function);
    if (without_number(symbol).len < symbol.len)
        add_if_absent(names, &names->functions, (Str){symbol.ptr, symbol.len - 1}, function);
}

/* What "AddV2" has in common with "ADD", and "Conv2D" with "CONV_2D". */
static void write_folded(Buf *out, Str kind) {
    Str stem = without_number(kind);
    if (stem.len < kind.len && str_ends(stem, STR("V")))
        kind.len = stem.len - 1;
    for (size_t i = 0; i < kind.len; i++)
        if (kind.ptr[i] != '_')
            buf_char(out, (char)toupper((unsigned char)kind.ptr[i]));
}

static void add_kind(LogNames *names, const OpKind *kind) {
    Buf folded = {0};
    write_folded(&folded, kind->short_name);
    add_if_absent(names, &names->folded_kinds, arena_str(&names->arena, buf_str(&folded)), kind);
    buf_free(&folded);
    add_if_absent(names, &names->kinds, kind->name, kind);
    if (kind->short_name.len && kind->short_name.ptr[0] < 'a')
        add_if_absent(names, &names->kinds, kind->short_name, kind);
}

bool log_may_name(const Op *op) {
    return op_outer(op) == op && !op_has(op, TRAIT_TERMINATOR) && !op_has(op, TRAIT_ISOLATED);
}

void log_names_index(LogNames *names, Module *module, const char *model_path, Pace *pace) {
    *names = (LogNames){module, str_of(file_base_name(model_path))};
    Table kinds = {0};
    each_nested_paced (op, module->root, pace) {
        if (op_has(op, TRAIT_ISOLATED) && op_symbol(op).len)
            add_function(names, op, op_symbol(op));
        if (!log_may_name(op))
            continue;
        if (set_add(&kinds, op_inner(op)->kind))
            add_kind(names, op_inner(op)->kind);
        Str name = op_node_name(op);
        if (name.len)
            add_node(names, op, name);
    }
    table_free(&kinds);
}

static Op *node_in(LogNames *names, Str name, const Op *function) {
    const Named *named = map_get(&names->nodes, name);
    if (named && op_function(named->op) != function)
        named = namesake_slot(names, name, function)->item;
    return named ? named->op : NULL;
}

static Op *callee_of(LogNames *names, const Op *call) {
    Str symbol = call ? attr_to_str(op_attr(op_inner(call), "f")) : (Str){0};
    return symbol.len ? map_value(&names->functions, symbol) : NULL;
}

/* Prefers the node in `function`, or behind the calls by which a signature wraps its function. */
static Op *node_near(LogNames *names, Str name, const Op *function) {
    const Named *first = map_get(&names->nodes, name);
    for (int i = 0; first && function && i < MOST_WRAPPERS; i++) {
        Op *op = node_in(names, name, function);
        if (op)
            return op;
        Op *call = node_in(names, STR("StatefulPartitionedCall"), function);
        function = callee_of(names, call ? call : node_in(names, STR("PartitionedCall"), function));
    }
    return first ? first->op : NULL;
}

/* What importing, inlining and lowering put before a name: "import_1", "while/body/_3". */
static bool is_added_scope(Str scope) {
    Str stem = without_number(scope);
    stem.len -= stem.len < scope.len && str_ends(stem, STR("_"));
    return str_is(stem, "import") || str_ends(stem, STR("PartitionedCall")) ||
           (str_ends(stem, STR("/")) && stem.len < scope.len);
}

static Op *node_by_path(LogNames *names, Str path, const Op *function) {
    Op *op = node_near(names, path, function);
    const char *start = path.ptr, *end = str_end(path);
    Str rest = path;
    for (int depth = 0; !op && depth < DEEPEST_PATH; depth++) {
        Str scope = str_between(start, str_end(str_cut(&rest, '/')));
        if (!rest.len)
            break;
        Op *callee = callee_of(names, node_near(names, scope, function));
        if (callee || is_added_scope(scope)) {
            function = callee ? callee : function;
            start = rest.ptr;
            op = node_near(names, str_between(start, end), function);
        } else if (!depth && scope.len && str_find(rest, STR("/"))) {
            /* An import's scope can be any word, if enough is left to be sure of. */
            op = node_near(names, rest, function);
        }
    }
    return op;
}

Op *log_names_node(LogNames *names, Str path, Str function) {
    const Op *scope = function.len ? map_value(&names->functions, function) : NULL;
    if (function.len && !scope)
        scope = map_value(&names->functions, without_number(function));
    Op *op = node_by_path(names, path, scope);
    /* Converters name the nodes that they derive "name/_7" or "name__7". */
    Str stem = without_number(path);
    if (!op && stem.len > 2 && (str_ends(stem, STR("/_")) || str_ends(stem, STR("__"))))
        op = node_by_path(names, (Str){stem.ptr, stem.len - 2}, scope);
    return op;
}

const OpKind *log_names_kind(LogNames *names, Str word) {
    static const char *const prefixes[] = {"tf.", "tfg.", "Flex", "_"};
    const OpKind *kind = map_value(&names->kinds, word);
    for (size_t i = 0; !kind && i < COUNT_OF(prefixes); i++)
        if (word.ptr[0] == prefixes[i][0] && str_starts(word, str_of(prefixes[i])))
            kind = map_value(&names->kinds, str_skip(word, strlen(prefixes[i])));
    return kind;
}

const OpKind *log_names_builtin(LogNames *names, Str word) {
    for (size_t i = 0; i < word.len; i++)
        if (word.ptr[i] >= 'a')
            return NULL;
    Buf folded = {0};
    write_folded(&folded, word);
    const OpKind *kind = folded.len ? map_value(&names->folded_kinds, buf_str(&folded)) : NULL;
    buf_free(&folded);
    return kind;
}

static void write_position(Buf *out, Str file, uint32_t line) {
    size_t folder = file.len;
    while (folder && !strchr("/\\\"", file.ptr[folder - 1]))
        folder--;
    out->len = 0;
    buf_add(out, str_skip(file, folder));
    buf_char(out, ':');
    buf_int(out, line);
}

static void add_position(LogNames *names, Op *op, Str file, uint32_t line, Buf *key) {
    write_position(key, file, line);
    if (!map_get(&names->positions, buf_str(key)))
        add_if_absent(names, &names->positions, arena_str(&names->arena, buf_str(key)),
                      op_outer(op));
}

static void index_positions(LogNames *names) {
    Buf location = {0}, key = {0};
    each_nested (op, names->module->root) {
        if (names->module->source.len && op->end)
            add_position(names, op, names->file_name, op_position(op).line, &key);
        location.len = 0;
        if (!op_has(op, TRAIT_ISOLATED) && op_location(op).len)
            location_expand(&location, names->module, op_location(op));
        const char *text = buf_cstr(&location), *innermost = strstr(text, ".py\":");
        if (innermost)
            add_position(names, op, str_between(text, innermost + strlen(".py")),
                         (uint32_t)strtoul(innermost + strlen(".py\":"), NULL, 10), &key);
    }
    names->has_positions = true;
    buf_free(&location);
    buf_free(&key);
}

Op *log_names_position(LogNames *names, Str file, uint32_t line) {
    if (!names->has_positions)
        index_positions(names);
    Buf key = {0};
    write_position(&key, str_is(file, "-") ? names->file_name : file, line);
    Op *op = map_value(&names->positions, buf_str(&key));
    buf_free(&key);
    return op;
}

void log_names_free(LogNames *names) {
    table_free(&names->nodes);
    table_free(&names->namesakes);
    table_free(&names->functions);
    table_free(&names->kinds);
    table_free(&names->folded_kinds);
    table_free(&names->positions);
    arena_free(&names->arena);
}
