/* Reads the words that give an op its operands and attributes. */
#include "ir/symbols.h"
#include "ir/text/scan.h"
#include "tui/commands/editing.h"
#include "tui/commands/handlers.h"
#include "tui/session/targets.h"

typedef struct Word {
    size_t index;
    Str text;  /* unquoted */
    Str typed; /* with its quotes, which make a string of it */
} Word;

static Word take_word(Editing *e, Str *rest, size_t index) {
    const char *start = rest->ptr;
    Str text = command_take_word(&e->operands.arena, rest);
    return (Word){index, text, str_trim(str_between(start, rest->ptr))};
}

static bool read_array(Editing *e, size_t index, Operand *literal) {
    Session *s = e->s;
    NumpyFile **file = vec_reach(&e->operands.files, index);
    if (!*file || !(*file)->arrays.count) {
        Buf path = {0};
        *file = *file ? *file : arena_new(&e->operands.arena, NumpyFile);
        bool ok = file_argument(s, literal->text, &path) && numpy_read(path.data, *file, &s->error);
        buf_free(&path);
        if (!ok) {
            numpy_free(*file);
            *file = NULL;
            return false;
        }
    }
    literal->array = (*file)->arrays.items;
    return (*file)->arrays.count == 1 || fail(&s->error, "%s has %zu arrays, and an operand is one",
                                              literal->text.ptr + 1, (*file)->arrays.count);
}

static bool add_literal(Editing *e, Word word) {
    bool is_file = str_starts(word.typed, STR("@"));
    Operand literal = literal_operand(session_module(e->s), is_file ? word.text : word.typed);
    if (is_file && !read_array(e, word.index, &literal))
        return false;
    vec_push(&e->operands.new.operands, literal);
    if (!e->operands.new.flow)
        e->operands.new.flow = session_flow(e->s);
    return true;
}

static bool add_nodes(Editing *e, NodeRef near, Str text) {
    NodeRefs nodes = {0};
    bool ok = session_find_targets_near(e->s, near, text, &nodes);
    for (size_t i = 0; ok && i < nodes.count; i++)
        vec_push(&e->operands.new.operands, (Operand){nodes.items[i]});
    vec_free(&nodes);
    return ok;
}

static bool names_a_node(NodeRef near, Str text) {
    NodeRef found = {0};
    if (op_function(near.op))
        nodes_lookup_in(op_function(near.op), &text, 1, &found);
    return found.op;
}

/* A word that could be both a node's name and a literal means the node. */
static bool add_operand(Editing *e, NodeRef near, Word word) {
    Session *s = e->s;
    if (str_starts(word.typed, STR("@")))
        return add_literal(e, word);
    if (!looks_like_literal(session_module(s), literal_operand(session_module(s), word.typed).text))
        return add_nodes(e, near, word.text);
    if (strchr("\"'", *word.typed.ptr)) {
        if (word.text.len && add_nodes(e, near, word.text))
            return true;
        s->error.len = 0;
    } else if (names_a_node(near, word.text)) {
        if (!s->remark.len)
            session_remark(s, "%s means the node of that name; a value takes a type, as in 1:i32.",
                           word.text.ptr);
        return add_nodes(e, near, word.text);
    }
    return add_literal(e, word);
}

static bool is_setting(Word word) {
    size_t length = 0;
    while (length < word.typed.len && (char_is(word.typed.ptr[length], CHAR_LETTER | CHAR_DIGIT) ||
                                       strchr("_.", word.typed.ptr[length])))
        length++;
    return length && str_starts(str_trim(str_skip(word.typed, length)), STR("="));
}

static bool add_setting(Editing *e, Word word, bool can_be_named) {
    NewNode *new = &e->operands.new;
    Setting setting;
    if (!split_setting(e->s, word.text, &setting.name, &setting.text))
        return false;
    if (str_is(setting.name, "value") &&
        (str_is(new->kind, "Const") || str_is(new->kind, "tf.Const")))
        return add_literal(e, take_word(e, &setting.text, word.index));
    if (can_be_named && str_is(setting.name, "name"))
        new->name = command_take_word(&e->operands.arena, &setting.text);
    else
        vec_push(&new->settings, setting);
    return true;
}

static void read_new_node(Editing *e, NodeRef node, bool reads_node) {
    OperandCache *cache = &e->operands;
    Str rest = e->rest.after_first;
    cache->new.kind = take_word(e, &rest, 0).text;
    if (reads_node)
        vec_push(&cache->new.operands, (Operand){node});
    for (size_t i = 1; rest.len && !e->s->error.len; i++) {
        Word word = take_word(e, &rest, i);
        if (reads_node && str_is(word.typed, "_") && !names_a_node(node, word.text)) {
            vec_push(&cache->own_places, cache->new.operands.count - 1);
            vec_push(&cache->new.operands, (Operand){node});
        } else if (is_setting(word)) {
            add_setting(e, word, reads_node);
        } else {
            add_operand(e, node, word);
        }
    }
    Operands *operands = &cache->new.operands;
    if (cache->own_places.count)
        memmove(operands->items, operands->items + 1, --operands->count * sizeof(Operand));
    else if (reads_node)
        vec_push(&cache->own_places, 0);
}

/* Whether the words must be read anew; if not, their failure is repeated. */
static bool enters_function(Editing *e, NodeRef node) {
    OperandCache *cache = &e->operands;
    if (cache->is_filled && cache->function == op_function(node.op)) {
        buf_add(&e->s->error, buf_str(&cache->failure));
        return false;
    }
    cache->is_filled = true;
    cache->function = op_function(node.op);
    cache->new.operands.count = cache->new.settings.count = cache->own_places.count = 0;
    return true;
}

static bool words_are_sound(Editing *e) {
    e->operands.failure.len = 0;
    buf_add(&e->operands.failure, buf_str(&e->s->error));
    return !e->s->error.len;
}

const Operand *editing_source(Editing *e, NodeRef node, size_t index) {
    if (enters_function(e, node)) {
        Str rest = e->rest.after_first;
        Word word = take_word(e, &rest, 0);
        while (word.index < index)
            word = take_word(e, &rest, word.index + 1);
        if (add_operand(e, node, word) && e->operands.new.operands.count > 1)
            fail(&e->s->error, "SOURCE is one node, and %s means %zu", word.text.ptr,
                 e->operands.new.operands.count);
    }
    return words_are_sound(e) ? e->operands.new.operands.items : NULL;
}

NewNode *editing_new_node(Editing *e, NodeRef node, bool reads_node) {
    if (enters_function(e, node))
        read_new_node(e, node, reads_node);
    if (!words_are_sound(e))
        return NULL;
    vec_each (place, &e->operands.own_places)
        e->operands.new.operands.items[*place].node = node;
    return &e->operands.new;
}

void operand_cache_free(OperandCache *cache) {
    vec_each (file, &cache->files)
        if (*file)
            numpy_free(*file);
    vec_free(&cache->files);
    vec_free(&cache->new.operands);
    vec_free(&cache->new.settings);
    vec_free(&cache->own_places);
    buf_free(&cache->failure);
    arena_free(&cache->arena);
}
