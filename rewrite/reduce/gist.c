#include "rewrite/reduce/gist.h"

#include "dialects/tf/op_table.h"
#include "ir/naming.h"
#include "ir/symbols.h"

#include <ctype.h>

typedef enum Weight { CHATTER, LOGGED_ERROR, ERROR, EXCEPTION, FATAL } Weight;

static const struct {
    const char *text;
    Weight weight;
} marks[] = {
    {"Check failed", FATAL}, {"Assertion ", FATAL},      {"LLVM ERROR", FATAL}, {"panicked", FATAL},
    {"Error: ", EXCEPTION},  {"Exception: ", EXCEPTION}, {"error: ", ERROR},    {"ERROR: ", ERROR},
};

/* Libraries log errors that they get over, after a date or a letter and a date. */
static bool is_logged(Str line) {
    return line.len > 4 && isdigit((unsigned char)line.ptr[1]) &&
           isdigit((unsigned char)line.ptr[2]) && isdigit((unsigned char)line.ptr[3]);
}

/* An indented line quotes source, and one that ends in a colon only announces the reason. */
static Weight weight_of(Str line) {
    if (isspace((unsigned char)line.ptr[0]) || str_ends(str_trim(line), STR(":")))
        return CHATTER;
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (str_find(line, str_of(marks[i].text)))
            return marks[i].weight != FATAL && is_logged(line) ? LOGGED_ERROR : marks[i].weight;
    return CHATTER;
}

static Str skip_brackets(Str text) {
    size_t length = 0;
    for (size_t depth = 0; length < text.len && (depth || !length); length++)
        depth += (size_t)((text.ptr[length] == '(') - (text.ptr[length] == ')'));
    return str_skip(text, length);
}

/* MLIR's locations are long, and change with every call that is gone. */
static void write_without_locations(Buf *out, Str line) {
    for (const char *at = NULL; (at = str_find(line, STR("loc(")));) {
        buf_add(out, str_between(line.ptr, at));
        line = skip_brackets(str_between(at + strlen("loc"), str_end(line)));
        line = str_skip(line, str_starts(line, STR(": ")) ? 2 : 0);
    }
    buf_add(out, line);
}

void gist_read(Gist *gist, Str log, bool crashed) {
    Str message = {0}, last = {0};
    Weight heaviest = LOGGED_ERROR;
    while (log.len) {
        Str line = str_cut(&log, '\n');
        if (!str_trim(line).len)
            continue;
        last = line;
        Weight weight = weight_of(line);
        /* Of chained exceptions, the last is the one that ended the program. */
        if (weight > heaviest || (weight == EXCEPTION && heaviest == EXCEPTION)) {
            heaviest = weight;
            message = line;
        }
    }
    Buf text = {0};
    write_without_locations(&text, str_trim(message.len || crashed ? message : last));
    gist->message = arena_str(&gist->arena, buf_str(&text));
    buf_free(&text);
}

static void learn(Gist *gist, Str name) {
    if (name.len && !map_get(&gist->names, name))
        map_pair(&gist->names, &gist->arena, arena_str(&gist->arena, name));
}

void gist_learn_names(Gist *gist, const Module *module) {
    each_nested (op, module->root) {
        learn(gist, op_node_name(op));
        learn(gist, op_symbol(op));
        for (uint32_t i = 0; op_symbol(op).len && op_body(op) && i < op_body(op)->head->arg_count;
             i++)
            learn(gist, argument_name(&op_body(op)->head->args[i]));
    }
}

static bool is_in_word(char c) {
    return isalnum((unsigned char)c) || (c && strchr("_./-", c));
}

static bool may_change(Gist *gist, Str word) {
    if (str_starts(word, STR("tf.")) || str_starts(word, STR("tfl.")) || tf_op_named(word))
        return false;
    bool has_letter = false;
    for (size_t i = 0; i < word.len; i++) {
        if (isdigit((unsigned char)word.ptr[i]) || word.ptr[i] == '/')
            return true;
        has_letter |= isalpha((unsigned char)word.ptr[i]) != 0;
    }
    return !has_letter || map_get(&gist->names, word);
}

static void write_lasting_words(Buf *out, Gist *gist, Str line) {
    out->len = 0;
    while (line.len) {
        Str word = {line.ptr, 0};
        while (word.len < line.len && is_in_word(line.ptr[word.len]))
            word.len++;
        line = str_skip(line, MAX(word.len, 1));
        word.len -= str_ends(word, STR("."));
        if (word.len && !may_change(gist, word))
            buf_printf(out, "%.*s ", STR_ARG(word));
    }
}

bool gist_is_in(Gist *gist, Str log) {
    Buf wanted = {0}, line = {0}, words = {0};
    write_lasting_words(&wanted, gist, gist->message);
    bool is_found = !wanted.len;
    while (log.len && !is_found) {
        line.len = 0;
        write_without_locations(&line, str_cut(&log, '\n'));
        write_lasting_words(&words, gist, buf_str(&line));
        is_found = str_eq(buf_str(&words), buf_str(&wanted));
    }
    buf_free(&wanted);
    buf_free(&line);
    buf_free(&words);
    return is_found;
}

void gist_free(Gist *gist) {
    table_free(&gist->names);
    arena_free(&gist->arena);
}
