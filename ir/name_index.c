/* A function's names are gathered when they are first asked for, and then follow the journal.
 * Entries are never removed, so a lookup checks that the op which it finds still has the name. */
#include "ir/name_index.h"

#include "ir/naming.h"

typedef struct Holder {
    const Op *op;
    const Value *argument; /* or NULL, if the op itself has the name */
    struct Holder *next;
} Holder;

typedef struct Name {
    const Op *scope;
    Str text;
    Holder *holders;
    size_t last_number;        /* that was put after it, in the command that began at `state` */
    uint64_t state, reversals; /* a tryout that is taken back leaves no number used */
} Name;

typedef struct NameIndex {
    Table names, scopes;
    JournalPosition position;
    Arena arena;
} NameIndex;

static const Op *scope_of(const Op *op) {
    const Op *function = op_function(op);
    return function ? function : op_module(op)->root;
}

static bool same_name(const void *item, const void *key) {
    const Name *a = item, *b = key;
    return a->scope == b->scope && str_eq(a->text, b->text);
}

static Slot *name_slot(NameIndex *index, const Op *scope, Str text) {
    return table_find(&index->names, hash_mix(hash_str(text), scope->id), same_name,
                      &(Name){scope, text});
}

/* An argument may be called after the tensor that it took the place of, as in x:0. */
static Str name_held_by(Holder holder) {
    if (!holder.argument)
        return op_node_name(holder.op);
    Str name = argument_name(holder.argument);
    return str_cut(&name, ':');
}

static void add_holder(NameIndex *index, const Op *scope, Holder holder) {
    Str text = name_held_by(holder);
    if (!text.len)
        return;
    Slot *slot = name_slot(index, scope, text);
    if (!slot->item)
        table_put(&index->names, slot,
                  arena_copy(&index->arena, &(Name){scope, text}, sizeof(Name)));
    Name *name = slot->item;
    holder.next = name->holders;
    if (!holder.next || holder.next->op != holder.op || holder.next->argument != holder.argument)
        name->holders = arena_copy(&index->arena, &holder, sizeof holder);
}

static void add_op(NameIndex *index, const Op *scope, const Op *op) {
    if (op != scope && !op_has(op, TRAIT_TERMINATOR))
        add_holder(index, scope, (Holder){op_inner(op)});
    for (uint32_t i = 0; op == scope && op_body(op) && i < op_body(op)->head->arg_count; i++)
        add_holder(index, scope, (Holder){op, &op_body(op)->head->args[i]});
}

static void add_tree(NameIndex *index, const Op *scope, const Op *root) {
    for (const Op *op = root; op; op = (op_wrapped(op) ? op_walk_past : op_walk)(op, root))
        add_op(index, scope, op);
}

static void follow_change(NameIndex *index, const Change *change) {
    bool may_name = change->kind == CHANGE_PLACE || change->kind == CHANGE_LOCATION ||
                    change->kind == CHANGE_ATTRS || change->kind == CHANGE_HEAD;
    const Op *scope = may_name && op_is_live(change->op) ? scope_of(change->op) : NULL;
    if (!scope || !set_slot(&index->scopes, scope)->item)
        return;
    if (change->kind == CHANGE_PLACE)
        add_tree(index, scope, change->op);
    else
        add_op(index, scope, change->op);
}

static NameIndex *index_for(const Op *scope) {
    Module *module = op_module(scope);
    const Journal *journal = &module->journal;
    if (module->name_index && !journal_follows_on(journal, module->name_index->position))
        name_index_free(module);
    if (!module->name_index) {
        module->name_index = mem_zeroed(1, sizeof(NameIndex));
        module->name_index->position = journal_position(journal);
    }
    NameIndex *index = module->name_index;
    while (index->position.changes < journal->changes.count)
        follow_change(index, &journal->changes.items[index->position.changes++]);
    if (set_add(&index->scopes, scope))
        add_tree(index, scope, scope);
    return index;
}

void name_index_follow_rollback(Module *module, uint64_t reversals, size_t end) {
    const Journal *journal = &module->journal;
    NameIndex *index = module->name_index;
    if (!index || index->position.reversals != reversals)
        return;
    for (size_t i = journal->changes.count; i < end; i++)
        follow_change(index, &journal->changes.items[i]);
    index->position = (JournalPosition){MIN(index->position.changes, journal->changes.count),
                                        journal_position(journal).reversals};
}

static bool still_holds(Holder holder, const Name *name) {
    if (!op_is_live(holder.op) || scope_of(holder.op) != name->scope)
        return false;
    if (holder.argument &&
        holder.argument - holder.argument->index != op_body(holder.op)->head->args)
        return false;
    return str_eq(name_held_by(holder), name->text);
}

/* NULL if the name is free. */
static Name *taken_name(const Op *scope, Str text) {
    Name *name = name_slot(index_for(scope), scope, text)->item;
    while (name && name->holders && !still_holds(*name->holders, name))
        name->holders = name->holders->next;
    return name && name->holders ? name : NULL;
}

bool node_name_is_taken(const Op *near, Str name) {
    return taken_name(scope_of(near), name) != NULL;
}

Str node_name_make_unique(const Op *near, Str wanted) {
    Module *module = op_module(near);
    Name *stem = taken_name(scope_of(near), wanted);
    if (!stem)
        return wanted;
    /* Each command counts from 1, so that a script gets the names that its author did. */
    if (stem->state != journal_state(&module->journal) ||
        stem->reversals != module->journal.reversals)
        stem->last_number = 0;
    stem->state = journal_state(&module->journal);
    stem->reversals = module->journal.reversals;
    Str numbered;
    do
        numbered = arena_printf(&module->arena, "%.*s_%zu", STR_ARG(wanted), ++stem->last_number);
    while (taken_name(stem->scope, numbered));
    return numbered;
}

void name_index_free(Module *module) {
    NameIndex *index = module->name_index;
    if (!index)
        return;
    table_free(&index->names);
    table_free(&index->scopes);
    arena_free(&index->arena);
    free(index);
    module->name_index = NULL;
}
