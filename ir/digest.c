#include "ir/digest.h"

/* `large` has the digests of large attributes in its tags, since many ops may share one. */
static uint32_t of_attr(Table *large, const Attr *attr) {
    enum { LARGE = 1 << 12 };
    Slot *slot = attr->text.len >= LARGE ? set_slot(large, attr) : NULL;
    uint32_t digest = slot && slot->item ? slot->tag : hash_str(attr->text);
    if (slot && !slot->item) {
        table_put(large, slot, (void *)attr);
        slot->tag = digest;
    }
    digest = hash_mix(digest + attr->kind, attr->type ? hash_str(attr->type->text) : 0);
    each_entry (entry, attr)
        digest = hash_mix(digest + hash_str(entry->name), of_attr(large, entry->value));
    return digest;
}

static uint32_t of_identity(const Op *op) {
    return op ? hash_mix(hash_str(op->kind->name) + op->start, hash_str(op_location(op))) : 0;
}

static uint32_t of_value(const Value *value) {
    const Op *owner = value && value->definer != FROM_NOWHERE ? value_owner(value) : NULL;
    return owner ? hash_mix(of_identity(op_inner(owner)), value->index) : 0;
}

static uint32_t of_operands(const Op *op) {
    uint32_t digest = 0;
    each_operand (use, op)
        digest = hash_mix(digest + 1, of_value(use->value));
    return digest;
}

static uint32_t of_contents(Table *large, const Op *op) {
    uint32_t digest = hash_mix(of_identity(op) + of_operands(op), of_attr(large, op->attrs));
    each_result (value, op)
        digest = hash_mix(digest + 1, hash_str(value->type->text));
    return digest;
}

static uint32_t of_new_op(Table *large, const Op *op) {
    uint32_t digest = of_contents(large, op);
    each_nested (inner, op)
        digest += of_contents(large, inner);
    return digest;
}

static bool is_same_entry(Entry a, Entry b) {
    return a.value == b.value && str_eq(a.name, b.name);
}

/* It leaves out the ends that have not changed, so that a rename does not read the weights. */
static uint32_t of_new_attrs(Table *large, const Attr *attrs, const Attr *old) {
    uint32_t first = 0, end = attrs->count, old_end = old->count, digest = attrs->count;
    while (first < MIN(end, old_end) && is_same_entry(attrs->entries[first], old->entries[first]))
        first++;
    while (first < MIN(end, old_end) &&
           is_same_entry(attrs->entries[end - 1], old->entries[old_end - 1]))
        end--, old_end--;
    for (uint32_t i = first; i < end; i++)
        digest +=
            hash_mix(hash_str(attrs->entries[i].name), of_attr(large, attrs->entries[i].value));
    return digest;
}

/* What stands now in the place that was changed. The op's identity covers its kind and location. */
static uint32_t of_outcome(Table *large, const Change *change) {
    const Op *op = change->op;
    switch (change->kind) {
    case CHANGE_PLACE:
        return op_is_live(op) && !change->other.place.block ? of_new_op(large, op) : op_is_live(op);
    case CHANGE_OPERAND:
    case CHANGE_OPERAND_DROP:
        return hash_mix(change->index, of_value(op_operand(op, change->index)));
    case CHANGE_OPERAND_LIST:
        return of_operands(op);
    case CHANGE_ATTRS:
        return of_new_attrs(large, op->attrs, change->other.attrs);
    case CHANGE_TYPE:
        return hash_str(change->other.use.value->type->text);
    default:
        return 0;
    }
}

uint32_t digest_of_last_revision(const Module *module) {
    const Journal *journal = &module->journal;
    Table large = {0};
    uint32_t digest = 0;
    for (size_t i = journal_last_revision(journal); i < journal->changes.count; i++) {
        const Change *change = &journal->changes.items[i];
        digest += hash_mix(of_identity(change->op) + change->kind, of_outcome(&large, change));
    }
    table_free(&large);
    return digest;
}
