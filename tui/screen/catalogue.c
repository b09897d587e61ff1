#include "tui/screen/catalogue.h"

#include "dialects/builtin/func.h"
#include "dialects/tf/calls.h"
#include "ir/naming.h"
#include "ir/symbols.h"
#include "tui/session/op_help.h"
#include "tui/tree/scopes.h"

enum { SLICE = 256, BYTES_IN_SLICE = 32768, MOST_HITS = 500, MOST_SCOPES_AROUND = 32 };

static Findable *add(Catalogue *c, FindableKind kind, Str name) {
    vec_push(&c->entries, (Findable){name, fuzzy_letters(name), .kind = (uint8_t)kind});
    return &vec_last(&c->entries);
}

/* Finds the entry of a scope or an op kind, or adds it. The name must last. */
static Findable *entry_named(Catalogue *c, FindableKind kind, Str name) {
    Table *table = kind == FINDABLE_SCOPE ? &c->scopes : &c->kinds;
    Slot *slot = map_slot(table, name);
    if (!slot->item) {
        table_put(table, slot, arena_copy(&c->arena, &name, sizeof name));
        slot->tag = (uint32_t)c->entries.count;
        add(c, kind, name);
    }
    return &c->entries.items[slot->tag];
}

/* A scope stands at its first node, or else at one that is on the model's path. */
static void enter_scopes(Catalogue *c, Op *op, Str name, bool is_on_path) {
    for (int i = 0; i < MOST_SCOPES_AROUND && (name = name_scope(name)).len; i++) {
        Findable *scope = entry_named(c, FINDABLE_SCOPE, name);
        if (scope->of.op && scope->is_on_path >= is_on_path)
            return;
        scope->of.op = op;
        scope->is_on_path = is_on_path;
        c->path_has_scopes |= is_on_path;
    }
}

static void enter_function(Catalogue *c, Op *function) {
    add(c, FINDABLE_FUNCTION, arena_printf(&c->arena, "@%.*s", STR_ARG(op_symbol(function))))
        ->of.op = function;
    const Block *body = op_body(function);
    for (uint32_t i = 0; body && i < body->head->arg_count; i++) {
        Str name = argument_name(&body->head->args[i]);
        if (name.len)
            add(c, FINDABLE_ARGUMENT, arena_str(&c->arena, name))->of.argument =
                &body->head->args[i];
    }
}

/* Names are copied so that they lie together, which makes ranking several times faster. */
static void enter(Catalogue *c, Op *op) {
    if (is_function(op)) {
        enter_function(c, op);
        return;
    }
    if (op_is_usual_output(op))
        vec_push(&c->needed, op);
    if (op_outer(op) != op || op_has(op, TRAIT_TERMINATOR) || executor_op(op) == EXEC_SINK)
        return;
    entry_named(c, FINDABLE_OP_KIND, op_inner(op)->kind->short_name)->count++;
    Str name = op_node_name(op);
    if (!name.len)
        return;
    name = arena_str(&c->arena, name);
    enter_scopes(c, op, name, false);
    add(c, FINDABLE_NODE, name)->of.op = op;
}

static bool is_on_path(const Catalogue *c, const Op *op) {
    return op->id < c->is_on_path.count && c->is_on_path.items[op->id];
}

static void need(Catalogue *c, Op *op) {
    if (op && !is_on_path(c, op))
        vec_push(&c->needed, op);
}

static void follow(Catalogue *c, Op *op) {
    if (is_on_path(c, op))
        return;
    *vec_reach(&c->is_on_path, op->id) = true;
    /* A scope that only holds variables and constants is not where its layer computes. */
    if (op_outer(op) == op && !op_has(op, TRAIT_TERMINATOR) && op_inner(op)->operand_count)
        enter_scopes(c, op, op_node_name(op), true);
    each_operand (use, op)
        need(c, value_op(use->value));
    each_region (region, op)
        each_block (block, region)
            need(c, block->last);
    need(c, op_inner(op));
    for (uint32_t i = 0; i < callee_count(op); i++)
        need(c, callee_of(op, i));
}

void catalogue_open(Catalogue *c, Module *module) {
    if (c->module == module && c->version == module->journal.version)
        return;
    catalogue_free(c);
    *c = (Catalogue){module, module->journal.version, .next = op_walk(module->root, module->root)};
    /* Growing it in the middle of the work would keep a key waiting. */
    vec_reserve(&c->entries, module->op_count);
    each_command (command, group)
        add(c, FINDABLE_COMMAND, str_of(command->name))->of.command = command;
    for (const Topic *topic = all_topics; topic->name; topic++)
        add(c, FINDABLE_TOPIC, str_of(topic->name))->of.topic = topic;
    for (size_t i = 0; op_help_name(i).len; i++)
        entry_named(c, FINDABLE_OP_KIND, op_help_name(i));
    need(c, main_function(module));
}

NodeRef entry_node(const Findable *entry) {
    return entry->kind == FINDABLE_ARGUMENT   ? node_of_value(entry->of.argument)
           : entry->kind >= FINDABLE_FUNCTION ? node_of_op(entry->of.op)
                                              : (NodeRef){0};
}

static int depth_of(Str name) {
    int depth = 0;
    while (depth < MOST_SCOPES_AROUND && (name = name_scope(name)).len)
        depth++;
    return depth;
}

/* Among matches that are about as good, this decides. A letter is worth about 24. */
static int standing(const Catalogue *c, const Findable *entry) {
    enum {
        FOR_COMMAND = 20,
        FOR_KIND = 10,
        FOR_PATH = 10,
        FOR_SCOPE = 2,
        FOR_SCOPE_ASIDE = -16,
        FOR_LEVEL = -2,
        FOR_ABSENT_KIND = -40
    };
    switch (entry->kind) {
    case FINDABLE_COMMAND:
        return FOR_COMMAND;
    case FINDABLE_TOPIC:
        return FOR_KIND;
    case FINDABLE_OP_KIND:
        return entry->count ? FOR_KIND : FOR_ABSENT_KIND;
    case FINDABLE_FUNCTION:
    case FINDABLE_ARGUMENT: /* their names are long, and made of those of scopes */
        return FOR_PATH * (is_on_path(c, entry_node(entry).op) - 1);
    case FINDABLE_SCOPE: /* Keras keeps a layer's variables in another of nearly the same name */
        if (c->path_has_scopes && !entry->is_on_path)
            return FOR_SCOPE_ASIDE + FOR_LEVEL * depth_of(entry->name);
        return FOR_SCOPE + FOR_PATH * entry->is_on_path + FOR_LEVEL * depth_of(entry->name);
    default:
        return FOR_PATH * is_on_path(c, entry_node(entry).op) + FOR_LEVEL * depth_of(entry->name);
    }
}

/* A command or a topic is also found by a phrase of its help, as if by half as good a name. */
static int score_of(Catalogue *c, const Findable *entry) {
    enum { SHORTEST_PHRASE = 3, FOR_LETTER_IN_HELP = 14 };
    Fuzzy *fuzzy = &c->fuzzy;
    int score = fuzzy->letters & ~entry->letters ? NO_MATCH : fuzzy_score(fuzzy, entry->name);
    if (score != NO_MATCH)
        return score + standing(c, entry);
    if (entry->kind > FINDABLE_TOPIC || fuzzy->text.len < SHORTEST_PHRASE)
        return NO_MATCH;
    const char *help =
        entry->kind == FINDABLE_COMMAND ? entry->of.command->help : entry->of.topic->summary;
    return fuzzy_find_exact(fuzzy, str_of(help)) ? FOR_LETTER_IN_HELP * (int)fuzzy->text.len
                                                 : NO_MATCH;
}

static bool is_better(const Catalogue *c, Hit a, Hit b) {
    return a.score != b.score
               ? a.score > b.score
               : c->entries.items[a.entry].name.len < c->entries.items[b.entry].name.len;
}

/* Returns whether it matches. */
static bool rank(Catalogue *c, uint32_t index) {
    Hit hit = {index, score_of(c, &c->entries.items[index])};
    if (hit.score == NO_MATCH)
        return false;
    c->match_count++;
    if (c->hits.count < MOST_HITS)
        vec_push(&c->hits, hit);
    else if (!is_better(c, hit, vec_last(&c->hits)))
        return true;
    size_t at = c->hits.count - 1;
    for (; at && is_better(c, hit, c->hits.items[at - 1]); at--)
        c->hits.items[at] = c->hits.items[at - 1];
    c->hits.items[at] = hit;
    return true;
}

void catalogue_ask(Catalogue *c, Str text) {
    fuzzy_set(&c->fuzzy, str_trim(text));
    c->ranked = c->match_count = c->hits.count = 0;
}

void catalogue_suggest(Catalogue *c, FindableKind kind, Str name) {
    for (uint32_t i = 0; i < c->entries.count && c->entries.items[i].kind <= FINDABLE_OP_KIND; i++)
        if (c->entries.items[i].kind == kind && str_eq(c->entries.items[i].name, name))
            vec_push(&c->hits, (Hit){i});
}

/* What has been entered is ranked first, so that there is something to show. That is done again
 * once the model's path is known. */
bool catalogue_work(Catalogue *c) {
    if (c->fuzzy.text.len && c->ranked < c->entries.count) {
        for (size_t cost = 0; cost < BYTES_IN_SLICE && c->ranked < c->entries.count; c->ranked++) {
            size_t passes = rank(c, (uint32_t)c->ranked) ? c->fuzzy.text.len + 1 : 1;
            cost += passes * (c->entries.items[c->ranked].name.len + 1);
        }
        return true;
    }
    if (!c->next && !c->needed.count)
        return false;
    for (int i = 0; i < SLICE && c->next; i++, c->next = op_walk(c->next, c->module->root))
        enter(c, c->next);
    for (int i = 0; i < SLICE && !c->next && c->needed.count; i++)
        follow(c, vec_pop(&c->needed));
    if (c->fuzzy.text.len && !c->next && !c->needed.count)
        catalogue_ask(c, c->fuzzy.text);
    return true;
}

void catalogue_free(Catalogue *c) {
    vec_free(&c->entries);
    arena_free(&c->arena);
    table_free(&c->scopes);
    table_free(&c->kinds);
    vec_free(&c->needed);
    vec_free(&c->is_on_path);
    fuzzy_free(&c->fuzzy);
    vec_free(&c->hits);
}
