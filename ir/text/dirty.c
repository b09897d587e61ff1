#include "ir/text/dirty.h"

#include "ir/text/name_table.h"
#include "ir/text/scan.h"

static void mark_inside(Dirty *dirty, const Op *op) {
    for (; op && !(dirty->by_op[op->id] & DIRTY_INSIDE); op = op_parent(op))
        dirty->by_op[op->id] |= DIRTY_INSIDE;
}

static void mark(Dirty *dirty, const Op *op, unsigned how) {
    dirty->by_op[op->id] |= (uint8_t)how;
    mark_inside(dirty, op_parent(op));
}

static void mark_with_users(Dirty *dirty, const Op *op, unsigned how) {
    mark(dirty, op, how);
    each_result (value, op)
        each_use (use, value)
            mark(dirty, use->user, DIRTY_EDITED);
}

static void mark_change(Dirty *dirty, const Change *change) {
    const Op *op = change->op;
    op_prefetch_ahead(op);
    if (change->kind == CHANGE_PLACE) {
        mark(dirty, op, DIRTY_PLACED);
        if (change->other.place.block)
            mark_inside(dirty, block_op(change->other.place.block));
    } else if (change->kind == CHANGE_NAME) {
        mark_with_users(dirty, op, DIRTY_EDITED);
    } else {
        mark(dirty, op, DIRTY_EDITED);
    }
}

/* Names that clash. */

static const Region *region_of(const Value *value) {
    return (value->definer == FROM_BLOCK ? value_block(value) : value_owner(value)->block)->region;
}

static bool is_in_scope(const Value *value, const Region *region) {
    for (; region != region_of(value); region = region_op(region)->block->region)
        if (op_has(region_op(region), TRAIT_ISOLATED))
            return false;
    return true;
}

static bool has_moved(const Dirty *dirty, const Value *value) {
    const Op *op = value_owner(value);
    while (op && !(dirty->by_op[op->id] & DIRTY_PLACED))
        op = op_parent(op);
    return op != NULL;
}

static void define(Dirty *dirty, NameTable *names, Value *value) {
    if (!value->name || value->pack > 1)
        return;
    Definition *definition = name_table_add(names, scan_name(value->name));
    Value *earlier = definition->value;
    bool clashes = earlier && is_in_scope(earlier, region_of(value)) &&
                   (has_moved(dirty, earlier) || has_moved(dirty, value));
    bool keeps_name =
        !clashes || !value_op(value) || (value_op(earlier) && !has_moved(dirty, value));
    const Op *loser = keeps_name ? value_op(earlier) : value_op(value);
    if (clashes && loser)
        mark_with_users(dirty, loser, DIRTY_EDITED | DIRTY_RENAMED);
    if (keeps_name)
        definition->value = value;
}

/* Defines names in the order that a reader of the text would. */
static void find_clashes(Dirty *dirty, NameTable *names, const Op *parent) {
    each_region (region, parent) {
        each_block (block, region) {
            for (uint32_t i = 0; i < block->head->arg_count; i++)
                define(dirty, names, &block->head->args[i]);
            each_op (op, block) {
                if (!op_has(op, TRAIT_ISOLATED) || dirty->by_op[op->id] || !op->end)
                    find_clashes(dirty, names, op);
                each_result (value, op)
                    define(dirty, names, value);
            }
        }
    }
}

/* Comments that would be lost. */

static void collect_comments(Dirty *dirty, const Module *module, uint32_t from, uint32_t to) {
    const char *at = module->source.data + from, *end = module->source.data + to;
    if (from >= to || !memchr(at, '/', to - from))
        return;
    while (at < end) {
        const char *next = *at == '"'            ? scan_string(at)
                           : scan_at_comment(at) ? scan_line(at)
                                                 : NULL;
        if (scan_at_comment(at))
            vec_push(&dirty->stray_comments, str_between(at, next));
        at = next ? next : at + 1;
    }
}

/* Definitions of aliases stand among what leads up to a top-level op, and must survive it. */
static void collect_lead(Dirty *dirty, const Module *module, const Op *op) {
    Str lead = str_trim((Str){module->source.data + op_lead(op), op->start - op_lead(op)});
    while (lead.len)
        vec_push(&dirty->stray_comments, str_trim(str_cut(&lead, '\n')));
}

static uint32_t past_trailing_comment(const Module *module, uint32_t offset) {
    return (uint32_t)(scan_trailing_comment(module->source.data + offset) - module->source.data);
}

static void collect_from_op(Dirty *dirty, const Module *module, const Op *op) {
    bool erased = !op_is_live(op);
    uint32_t from = op->start;
    if (erased)
        collect_lead(dirty, module, op);
    each_region (region, op) {
        if (!region->close)
            continue;
        bool braces_too = erased && region->tail;
        collect_comments(dirty, module, from,
                         braces_too ? past_trailing_comment(module, region->open + 1)
                                    : region->open);
        from = braces_too ? region->tail : region->close;
    }
    bool trailing_too = erased && !(op->flags & OP_WRAPPED);
    collect_comments(dirty, module, from,
                     trailing_too ? past_trailing_comment(module, op->end) : op->end);
}

static int by_position(const void *a, const void *b) {
    const char *first = ((const Str *)a)->ptr, *second = ((const Str *)b)->ptr;
    return (first > second) - (first < second);
}

static void collect_stray_comments(Dirty *dirty, const Module *module) {
    bool *done = mem_zeroed(module->op_count, sizeof *done);
    vec_each (change, &module->journal.changes) {
        const Op *root = change->op;
        bool erased = !root->block;
        if (!erased && !((dirty->by_op[root->id] & DIRTY_EDITED) && op_is_live(root)))
            continue;
        for (const Op *op = root; op && !done[op->id]; op = erased ? op_walk(op, root) : NULL) {
            done[op->id] = true;
            if (op->end && (erased || !(op->flags & OP_VERBATIM)))
                collect_from_op(dirty, module, op);
        }
    }
    free(done);
    vec_sort(&dirty->stray_comments, by_position);
}

/* Tests a block at a time, which the compiler vectorises. strstr is far slower. */
static bool has_two_slashes(Str text) {
    enum { BLOCK = 256 };
    for (; text.len > BLOCK; text = str_skip(text, BLOCK)) {
        uint8_t found = 0;
        for (size_t i = 0; i < BLOCK; i++)
            found |= (uint8_t)((text.ptr[i] == '/') & (text.ptr[i + 1] == '/'));
        if (found)
            return true;
    }
    return str_find(text, STR("//")) != NULL;
}

void dirty_compute(Dirty *dirty, Module *module) {
    *dirty = (Dirty){0};
    if (!module->journal.changes.count || !module->source.len)
        return;
    dirty->by_op = mem_zeroed(module->op_count, 1);
    bool any_placed = false;
    vec_each (change, &module->journal.changes) {
        mark_change(dirty, change);
        any_placed |=
            (change->kind == CHANGE_PLACE || change->kind == CHANGE_NAME) && op_is_live(change->op);
    }
    if (any_placed && module->has_duplicate_names) {
        NameTable names = name_table_create(module->source.len);
        find_clashes(dirty, &names, module->root);
        name_table_free(&names);
    }
    if (module->leads.count || has_two_slashes(buf_str(&module->source)))
        collect_stray_comments(dirty, module);
}

void dirty_free(Dirty *dirty) {
    free(dirty->by_op);
    vec_free(&dirty->stray_comments);
}
