#include "dialects/analysis/structural_diff.h"

#include "dialects/tf_executor/executor.h"
#include "ir/naming.h"
#include "ir/symbols.h"
#include "ir/text/print.h"

enum { CONTROL_PORT = 1 << 30, FIRST_ARGUMENT_PORT = 1 << 29 };

void list_top_level(const Module *module, OpList *ops) {
    for (Op *op = op_walk(module->root, module->root); op;) {
        bool holds_symbols = op_has(op, TRAIT_SYMBOL_TABLE);
        if (!holds_symbols && !op_has(op, TRAIT_OBSOLETE))
            vec_push(ops, op);
        op = (holds_symbols ? op_walk : op_walk_past)(op, module->root);
    }
}

/* Snapshots. */

typedef struct Recorder {
    Snapshot *snapshot;
    const Item **by_op; /* of one module */
    Table attr_hashes;  /* in the tags */
    UseList uses;
    Buf text;
} Recorder;

/* Unlike hash_mix, it spreads well enough for sums of hashes to stay distinct. */
static uint32_t combine(uint32_t hash, uint32_t more) {
    uint32_t pair[] = {hash, more};
    return hash_str((Str){(const char *)pair, sizeof pair});
}

/* A constant in a resource prints as its name alone. */
static void add_resource_data(Buf *text, const Attr *attr) {
    if (attr->kind == ATTR_DENSE && attr->name.len)
        buf_add(text, attr->text);
    each_entry (entry, attr)
        add_resource_data(text, entry->value);
}

/* By its text, since a GraphDef holds as bytes what MLIR spells out. */
static uint32_t hash_attr(Recorder *r, Module *module, const Attr *attr) {
    Slot *slot = set_slot(&r->attr_hashes, attr);
    if (!slot->item) {
        r->text.len = 0;
        print_attr_to(&r->text, module, attr);
        add_resource_data(&r->text, attr);
        table_put(&r->attr_hashes, slot, (void *)attr);
        slot->tag = hash_str(buf_str(&r->text));
    }
    return slot->tag;
}

static uint32_t hash_content(Recorder *r, const Op *op) {
    uint32_t hash = hash_str(op->kind->name);
    each_entry (entry, op->attrs)
        hash += combine(hash_str(entry->name), hash_attr(r, op_module(op), entry->value));
    each_result (value, op)
        hash = combine(hash, hash_str(value->type->text));
    for (const Piece *piece = op->flags & OP_VERBATIM ? op_pieces(op) : NULL; piece;
         piece = piece->hole == HOLE_END ? NULL : piece + 1)
        hash = combine(hash, hash_str(str_trim(piece->text)));
    return hash;
}

static void record(Recorder *r, Op *op, Str scope) {
    /* A merged island has the location of one of its ops, and the name belongs to that op. */
    bool is_nameless = op_has(op_inner(op), TRAIT_TERMINATOR | TRAIT_WRAPPER);
    Str name = is_nameless ? STR("") : op_node_name(op);
    vec_push(&r->snapshot->items, (Item){.op = op,
                                         .kind = op_inner(op)->kind->name,
                                         .scope = scope,
                                         .name = name.len ? hash_str(name) : 0,
                                         .content = hash_content(r, op_inner(op))});
}

static ItemInput input_of(Recorder *r, Value *value) {
    value = value_inside_island(value);
    bool is_argument = value->definer == FROM_BLOCK;
    const Op *op = is_argument ? value_owner(value) : value_op(value);
    return (ItemInput){op && op_is_live(op) ? r->by_op[op_outer(op)->id] : NULL,
                       type_is_control(value->type)
                           ? CONTROL_PORT
                           : value->index + (is_argument ? FIRST_ARGUMENT_PORT : 0)};
}

static void record_inputs(Recorder *r, Item *item) {
    numbered_operands(item->op, &r->uses);
    item->inputs = arena_array(&r->snapshot->arena, ItemInput, r->uses.count);
    uint32_t ancestry = item->content;
    vec_each (use, &r->uses) {
        ItemInput input = item->inputs[item->input_count++] = input_of(r, (*use)->value);
        bool has_ancestry = input.source && input.port - FIRST_ARGUMENT_PORT >= FIRST_ARGUMENT_PORT;
        ancestry = combine(ancestry + input.port, has_ancestry ? input.source->ancestry : 0);
    }
    item->ancestry = ancestry;
}

/* Does so for the items from `first` on that are of its module, and returns where they end. */
static size_t record_inputs_in_module(Recorder *r, size_t first) {
    Item *items = r->snapshot->items.items;
    const Module *module = op_module(items[first].op);
    size_t end = first;
    r->by_op = mem_zeroed(module->op_count, sizeof(Item *));
    for (; end < r->snapshot->items.count && op_module(items[end].op) == module; end++)
        r->by_op[items[end].op->id] = &items[end];
    for (size_t i = first; i < end && pace_step(r->snapshot->pace); i++) {
        record_inputs(r, &items[i]);
    }
    free(r->by_op);
    return end;
}

void snapshot_take(Snapshot *snapshot, const OpList *roots) {
    Recorder r = {snapshot};
    vec_each (root, roots)
        for (Op *op = *root; op && pace_step(snapshot->pace); op = op_walk(op, *root))
            if (op_outer(op) == op)
                record(&r, op, op_symbol(*root));
    for (size_t done = 0; done < snapshot->items.count;)
        done = record_inputs_in_module(&r, done);
    table_free(&r.attr_hashes);
    vec_free(&r.uses);
    buf_free(&r.text);
}

/* Pairing. Each key is weaker than the one before; 0 means that an item has none. */

typedef uint32_t Key(const Item *item);

static uint32_t by_name_and_ancestry(const Item *item) {
    return combine(item->name, item->ancestry);
}

static uint32_t by_name(const Item *item) {
    return item->name;
}

static uint32_t by_ancestry(const Item *item) {
    return item->ancestry;
}

static uint32_t by_content(const Item *item) {
    return item->content;
}

static uint32_t by_kind(const Item *item) {
    return hash_str(item->kind);
}

static bool any_item(const void *item, const void *key) {
    return true;
}

static Slot *slot_for(Table *table, Key *key, const Item *item) {
    uint32_t hash = item->partner ? 0 : key(item);
    return hash ? table_find(table, combine(hash, hash_str(item->scope)), any_item, NULL) : NULL;
}

/* Items with one key are paired in the order of the text. A slot's tag is the next in line. */
static void pair_by(Key *key, Snapshot *old, Snapshot *new) {
    Table table = {0};
    uint32_t *next = mem_zeroed(old->items.count + 1, sizeof *next);
    for (uint32_t number = (uint32_t)old->items.count; number && pace_step(new->pace); number--) {
        Slot *slot = slot_for(&table, key, &old->items.items[number - 1]);
        if (!slot)
            continue;
        next[number] = slot->item ? slot->tag : 0;
        table_put(&table, slot, old);
        slot->tag = number;
    }
    vec_each (item, &new->items) {
        if (!pace_step(new->pace))
            break;
        Slot *slot = slot_for(&table, key, item);
        if (!slot || !slot->item || !slot->tag)
            continue;
        item->partner = &old->items.items[slot->tag - 1];
        item->partner->partner = item;
        slot->tag = next[slot->tag];
    }
    table_free(&table);
    free(next);
}

static bool is_like_partner(const Item *item) {
    const Item *other = item->partner;
    if (!other || item->content != other->content || item->input_count != other->input_count ||
        (item->name && other->name && item->name != other->name))
        return false;
    for (uint32_t i = 0; i < item->input_count; i++) {
        const Item *source = item->inputs[i].source, *wanted = other->inputs[i].source;
        if (item->inputs[i].port != other->inputs[i].port ||
            (source ? !wanted || source->partner != wanted : wanted != NULL))
            return false;
    }
    return true;
}

/* Most ops of most modules are as they were, and need no table to find each other. */
static void pair_common_start(Snapshot *old, Snapshot *new) {
    for (size_t i = 0; i < MIN(old->items.count, new->items.count); i++) {
        Item *a = &old->items.items[i], *b = &new->items.items[i];
        if (a->name != b->name || a->ancestry != b->ancestry || !str_eq(a->scope, b->scope))
            return;
        a->partner = b;
        b->partner = a;
    }
}

bool snapshots_compare(Snapshot *old, Snapshot *new) {
    static Key *const keys[] = {by_name_and_ancestry, by_name, by_ancestry, by_content, by_kind};
    pair_common_start(old, new);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        pair_by(keys[i], old, new);
    if (pace_is_stopped(new->pace))
        return false;
    bool differs = false;
    vec_each (item, &old->items)
        differs |= item->differs = !is_like_partner(item);
    vec_each (item, &new->items)
        differs |= item->differs = !item->partner || item->partner->differs;
    return differs;
}

void snapshot_print_differences(Snapshot *snapshot) {
    Buf text = {0};
    vec_each (item, &snapshot->items) {
        if (!item->differs || !pace_step(snapshot->pace))
            continue;
        text.len = 0;
        print_op_excerpt(&text, item->op, !op_wrapped(item->op));
        if (item->name)
            buf_printf(&text, " // %.*s", STR_ARG(op_node_name(item->op)));
        item->text = arena_str(&snapshot->arena, buf_str(&text));
    }
    buf_free(&text);
}

void snapshot_free(Snapshot *snapshot) {
    vec_free(&snapshot->items);
    arena_free(&snapshot->arena);
}
