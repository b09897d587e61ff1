#include "ir/op.h"

#include "ir/module.h"

Op *op_create(const OpSpec *spec) {
    Module *module = spec->kind->module;
    size_t size = sizeof(Op) + spec->result_count * sizeof(Value) +
                  spec->region_count * sizeof(Region) + spec->piece_count * sizeof(Piece);
    Op *op = arena_alloc(&module->arena, size);
    op->kind = spec->kind;
    op->id = module->op_count++;
    if (op_has(op, TRAIT_LISTED))
        vec_push(&module->listed, op);
    op->attrs = spec->attrs ? spec->attrs : module->no_attrs;
    if (spec->location.len)
        op_set_location(op, spec->location);
    op->operand_count = (uint32_t)spec->operand_count;
    op->result_count = (uint32_t)spec->result_count;
    op->region_count = (uint16_t)spec->region_count;
    op->operands = arena_array(&module->arena, Use, spec->operand_count);
    for (uint32_t i = 0; i < op->operand_count; i++) {
        Value *value = spec->operands ? spec->operands[i] : NULL;
        op->operands[i] = (Use){.value = value, .type = value ? value->type : NULL, .user = op};
    }
    for (uint32_t i = 0; i < op->result_count; i++) {
        const Type *type = spec->result_types ? spec->result_types[i] : module->unknown_type;
        op->results[i] = (Value){.type = type, .index = i, .definer = FROM_OP};
    }
    each_region (region, op)
        region->offset = (uint32_t)((char *)region - (char *)op);
    return op;
}

Block *block_create(Module *module) {
    static const BlockHead no_head;
    Block *block = arena_new(&module->arena, Block);
    block->head = &no_head;
    return block;
}

Block *region_add_block(Region *region) {
    Block **end = &region->first;
    while (*end)
        end = &(*end)->next;
    *end = block_create(op_module(region_op(region)));
    (*end)->region = region;
    return *end;
}

static Value *new_row(Module *module, ValueRow row, size_t count) {
    ValueRow *start = arena_alloc(&module->arena, sizeof row + count * sizeof(Value));
    *start = row;
    return (Value *)(start + 1);
}

BlockHead *block_head_create(Module *module, Block *block, const Type *const *types, size_t count) {
    BlockHead *head = arena_new(&module->arena, BlockHead);
    head->args = new_row(module, (ValueRow){.owner.block = block}, count);
    head->arg_count = (uint32_t)count;
    for (uint32_t i = 0; i < count; i++)
        head->args[i] = (Value){.type = types ? types[i] : module->unknown_type,

                                .index = i,
                                .definer = FROM_BLOCK};
    return head;
}

Value *value_undefined(Module *module, const char *wanted, const Type *type) {
    Value *value = new_row(module, (ValueRow){.owner.wanted = wanted}, 1);
    *value = (Value){.type = type, .definer = FROM_NOWHERE};
    return value;
}

static void use_link(Use *use) {
    use->next = use->value->uses;
    use->link = &use->value->uses;
    if (use->next)
        use->next->link = &use->next;
    use->value->uses = use;
}

void use_unlink(Use *use) {
    if (!use->link)
        return;
    *use->link = use->next;
    if (use->next)
        use->next->link = use->link;
    use->link = NULL;
}

void use_set(Use *use, Value *value, const Type *type) {
    use_unlink(use);
    use->value = value;
    use->type = type;
    use->user->flags &= (uint16_t)~OP_IN_ORDER;
    if (op_is_live(use->user))
        use_link(use);
}

void op_link_operands(Op *op) {
    op->flags |= OP_LIVE;
    each_operand (use, op)
        use_link(use);
}

void op_unlink_operands(Op *op) {
    op->flags &= (uint16_t) ~(OP_LIVE | OP_IN_ORDER);
    each_operand (use, op)
        use_unlink(use);
}

static void set_live(Op *root, bool live) {
    for (Op *op = root; op; op = op_walk(op, root)) {
        if (live)
            op_link_operands(op);
        else
            op_unlink_operands(op);
    }
}

void op_place(Op *op, Block *block, Op *before) {
    if (op->block) {
        *(op->prev ? &op->prev->next : &op->block->first) = op->next;
        *(op->next ? &op->next->prev : &op->block->last) = op->prev;
    }
    op->block = block;
    op->prev = op->next = NULL;
    if (block) {
        op->next = before;
        op->prev = before ? before->prev : block->last;
        *(op->prev ? &op->prev->next : &block->first) = op;
        *(before ? &before->prev : &block->last) = op;
    }
    /* A block has no region while the parser is still inside it. */
    bool live = block && (!block->region || op_is_live(block_op(block)));
    if (live != op_is_live(op))
        set_live(op, live);
}

/* The first op in `block` or in the blocks and regions that follow it. */
static Op *first_op_from(const Region *region, const Block *block) {
    const Region *end = op_regions(region_op(region)) + region_op(region)->region_count;
    for (;;) {
        for (; block; block = block->next)
            if (block->first)
                return block->first;
        if (++region == end)
            return NULL;
        block = region->first;
    }
}

Op *op_walk_past(const Op *op, const Op *root) {
    for (; op != root; op = block_op(op->block)) {
        Op *next = op->next ? op->next : first_op_from(op->block->region, op->block->next);
        if (next)
            return next;
    }
    return NULL;
}

Op *op_walk(const Op *op, const Op *root) {
    op_prefetch_ahead(op);
    Op *child = op->region_count ? first_op_from(op_regions(op), op_body(op)) : NULL;
    return child ? child : op_walk_past(op, root);
}

bool op_contains(const Op *outer, const Op *inner) {
    while (inner && inner != outer)
        inner = op_parent(inner);
    return inner != NULL;
}

Op *op_ancestor_in(const Op *op, const Block *block) {
    while (op && op->block != block)
        op = op_parent(op);
    return (Op *)op;
}

static bool within(Arity arity, uint32_t count) {
    return count >= arity.min && count <= arity.max;
}

bool op_fits_its_kind(const Op *op) {
    const OpDef *def = op->kind->def;
    return def && within(def->operands, op->operand_count) &&
           within(def->results, op->result_count) && within(def->regions, op->region_count);
}

bool op_is_well_formed(const Op *op) {
    return !(op->flags & (OP_VERBATIM | OP_BROKEN)) && op_fits_its_kind(op);
}

/* A restore op has a result for each variable, and each of its users asks this. */
static bool passes_results_on(Op *terminator, const Op *inner) {
    enum { FEW_RESULTS = 8 };
    if (terminator->flags & OP_IN_ORDER)
        return terminator->operands->value == inner->results;
    each_result (value, inner)
        if (terminator->operands[value->index].value != value)
            return false;
    if (inner->result_count > FEW_RESULTS && op_is_live(terminator))
        terminator->flags |= OP_IN_ORDER;
    return true;
}

Op *op_wrapped(const Op *op) {
    const Block *body = op_has(op, TRAIT_WRAPPER) ? op_body(op) : NULL;
    if (!body || body->next || body->head->arg_count || !body->first)
        return NULL;
    Op *inner = body->first, *terminator = body->last;
    if (inner->next != terminator || !op_has(terminator, TRAIT_TERMINATOR) ||
        terminator->operand_count != inner->result_count)
        return NULL;
    return passes_results_on(terminator, inner) ? inner : NULL;
}

Op *op_inner(const Op *op) {
    Op *wrapped = op_wrapped(op);
    return wrapped ? wrapped : (Op *)op;
}

Op *op_outer(const Op *op) {
    Op *parent = op_parent(op);
    return op_wrapped(parent) ? parent : (Op *)op;
}
