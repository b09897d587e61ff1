#include "ir/verify.h"
#include "ir/dense.h"
#include "ir/op_cache.h"
#include "ir/order.h"
#include "ir/symbols.h"

typedef struct Verifier {
    Diagnostics *d;
    bool *defined;     /* by op: the walk has passed it */
    const Op **passed; /* by op_cache_index: recent self-contained ops without a problem */
    /* For uses that come too early. By op, and made on first need. */
    uint8_t *sort_states;
    Table examined; /* blocks, tagged if they have a cycle */
} Verifier;

const char *attr_kind_phrase(AttrKind kind) {
    static const char *const phrases[] = {
        [ATTR_UNIT] = "a bare name",
        [ATTR_BOOL] = "true or false",
        [ATTR_INTEGER] = "an integer",
        [ATTR_FLOAT] = "a float",
        [ATTR_STRING] = "a string",
        [ATTR_TYPE] = "a type",
        [ATTR_SYMBOL] = "a symbol",
        [ATTR_ARRAY] = "an array",
        [ATTR_DICT] = "a dictionary",
        [ATTR_DENSE] = "a dense tensor",
        [ATTR_DIALECT] = "a dialect attribute",
        [ATTR_OTHER] = "another kind of attribute",
    };
    return phrases[kind];
}

const Attr *optional_attr(Diagnostics *d, Op *op, const char *name, AttrKind kind) {
    const Attr *attr = op_attr(op, name);
    if (!attr || attr->kind == kind || (kind == ATTR_BOOL && attr_is_integer(attr, "i1")))
        return attr;
    report(d, op, "needs %s for its attribute %s, not %s", attr_kind_phrase(kind), name,
           attr_kind_phrase(attr->kind));
    return NULL;
}

const Attr *require_attr(Diagnostics *d, Op *op, const char *name, AttrKind kind) {
    if (!op_attr(op, name))
        report(d, op, "lacks the attribute %s, which must be %s", name, attr_kind_phrase(kind));
    return optional_attr(d, op, name, kind);
}

bool verify_operands_match(Diagnostics *d, Op *op, const Type *const *types, uint32_t count,
                           const char *what, const Op *whose) {
    size_t errors = d->errors;
    if (op->operand_count != count)
        report(d, op, "passes %u value%s, but %s has %u %s%s", op->operand_count,
               plural(op->operand_count), label_of(d, whose), count, what, plural(count));
    for (uint32_t i = 0; op->operand_count == count && i < count; i++)
        if (!types_agree(op->operands[i].type, types[i]))
            report_use(d, &op->operands[i], "passes %s, but %s %u of %s is %s",
                       op->operands[i].type->text.ptr, what, i, label_of(d, whose),
                       types[i]->text.ptr);
    return d->errors == errors;
}

/* Values. */

static void note_definition(Diagnostics *d, Diagnostic *diagnostic, const Use *use) {
    const Value *value = use->value;
    Op *owner = value_owner(value);
    add_note(d, diagnostic, owner, "%s is defined here", label_of_use(d, use));
}

/* Ops that islet does not know may hold graphs, in which order means nothing. */
static bool order_matters(const Block *block) {
    const Op *owner = block_op(block);
    return owner->kind->def && !op_has(owner, TRAIT_SYMBOL_TABLE);
}

/* Why the use cannot see its value, or NULL. */
static const char *why_out_of_reach(const Verifier *v, const Use *use) {
    const Op *definer = value_op(use->value), *user = use->user;
    const Block *block = definer ? definer->block : value_block(use->value);
    for (; user->block->region != block->region; user = op_parent(user)) {
        if (op_has(op_parent(user), TRAIT_ISOLATED))
            return op_contains(op_parent(user), block_op(block))
                       ? "which is defined inside another op and cannot be seen from here"
                       : "which is defined outside this function";
    }
    if (!definer || user->block != block || v->defined[definer->id] || !order_matters(block))
        return NULL;
    return user == definer ? "which is its own result" : "before that is defined";
}

static bool sorting_would_help(Verifier *v, const Use *use) {
    const Op *definer = value_op(use->value);
    if (!definer || !op_ancestor_in(use->user, definer->block) ||
        op_function(use->user) != op_function(definer))
        return false;
    if (!v->sort_states)
        v->sort_states = mem_zeroed(op_module(definer)->op_count, 1);
    Slot *slot = set_slot(&v->examined, definer->block);
    if (!slot->item) {
        table_put(&v->examined, slot, definer->block);
        slot->tag = block_has_cycle(definer->block, v->sort_states, v->d->pace);
    }
    return !slot->tag;
}

const Fault fault_used_early = {"a value is used before its definition"};

static void report_out_of_reach(Verifier *v, const Use *use, const char *why) {
    Diagnostic *diagnostic = report_use(v->d, use, "uses %s, %s", label_of_use(v->d, use), why);
    note_definition(v->d, diagnostic, use);
    if (sorting_would_help(v, use))
        diagnostic->fault = &fault_used_early;
}

/* Two operands that have changed places are one slip. */
static bool follows_swapped_operand(const Use *use) {
    const Use *previous = use > use->user->operands ? use - 1 : NULL;
    return previous && previous->type == use->value->type && previous->value->type == use->type;
}

static void verify_use(Verifier *v, const Use *use) {
    Diagnostics *d = v->d;
    const Value *value = use->value;
    if (value->definer == FROM_NOWHERE) {
        if (!op_module(use->user)->is_fragment)
            report_use(d, use, "uses %s, which is not defined", label_of_use(d, use));
        return;
    }
    if (value_op(value) && !op_is_live(value_op(value))) {
        report_use(d, use, "uses %s, which has been deleted", label_of_use(d, use));
        return;
    }
    const char *why = why_out_of_reach(v, use);
    if (why)
        report_out_of_reach(v, use, why);
    else if (!types_agree(use->type, value->type) && !follows_swapped_operand(use))
        note_definition(d,
                        report_use(d, use, "expects %s to be %s, but it is %s",
                                   label_of_use(d, use), use->type->text.ptr,
                                   value->type->text.ptr),
                        use);
}

/* Structure. */

static void verify_arity(Diagnostics *d, Op *op, Arity arity, uint32_t count, const char *what) {
    if (count < arity.min || count > arity.max)
        report(d, op, "has %u %s%s, but needs %s%u", count, what, plural(count),
               arity.min == arity.max ? ""
               : count < arity.min    ? "at least "
                                      : "at most ",
               count < arity.min ? arity.min : arity.max);
}

static void verify_block_end(Diagnostics *d, Op *op, const Block *block) {
    const char *wanted = op->kind->def->terminator;
    Op *last = block->last;
    if (!last)
        report(d, op, "has an empty block, which must end with %s",
               wanted ? wanted : "a terminator");
    else if (last->flags & OP_BROKEN)
        return;
    else if (wanted ? last->kind != op->kind->terminator
                    : last->kind->def && !op_has(last, TRAIT_TERMINATOR))
        add_note(d,
                 report(d, last, "ends the body of %s, where %s%s is expected", op->kind->name.ptr,
                        wanted ? "" : "a terminator such as ",
                        wanted ? wanted : op_module(op)->conventions.example_terminator),
                 op, "the body belongs to %s", label_of(d, op));
}

static void report_arities(Diagnostics *d, Op *op) {
    const OpDef *def = op->kind->def;
    verify_arity(d, op, def->operands, op->operand_count, "operand");
    verify_arity(d, op, def->results, op->result_count, "result");
    verify_arity(d, op, def->regions, op->region_count, "region");
}

static void report_wrong_parent(Diagnostics *d, Op *op, const Op *parent) {
    bool is_unknown = (parent->flags & OP_BROKEN) || (!parent->block && op_module(op)->is_fragment);
    if (!is_unknown)
        report(d, op, "must stand directly inside %s, not in %s", op->kind->parent->name.ptr,
               parent->block ? parent->kind->name.ptr : "the file");
}

static void verify_placement(Diagnostics *d, Op *op, const Op *parent) {
    if (op->kind->parent && op->kind->parent != parent->kind)
        report_wrong_parent(d, op, parent);
    if (op_has(op, TRAIT_TERMINATOR) && op->next)
        report(d, op, "must be the last op of its block, but %s follows it", label_of(d, op->next));
}

static void verify_blocks(Diagnostics *d, Op *op) {
    each_region (region, op) {
        if (op_has(op, TRAIT_ONE_BLOCK) && (!region->first || region->first->next))
            report(d, op, "needs exactly one block in its region, but has %s",
                   region->first ? "several" : "none");
        each_block (block, region)
            if (!op_has(op, TRAIT_SYMBOL_TABLE))
                verify_block_end(d, op, block);
    }
}

static void verify_symbol(Diagnostics *d, Op *op) {
    Str name = op_symbol(op);
    Op *first = name.len ? symbol_lookup(op_parent(op), name) : NULL;
    if (first && first != op)
        add_note(d, report(d, op, "is defined a second time"), first,
                 "the first definition is here");
}

static void verify_constants(Diagnostics *d, Op *op) {
    each_entry (entry, op->attrs) {
        Buf cause = {0};
        if (entry->value->kind == ATTR_DENSE && !entry->value->is_raw &&
            !dense_check(entry->value, &cause))
            report(d, op, "has a constant, %.*s, that %s (%s)", STR_ARG(entry->name),
                   buf_cstr(&cause), entry->value->type->text.ptr);
        buf_free(&cause);
    }
}

/* The definition is asked about each op, since its answer may depend on the operands' values. */
static void verify_own_rules(const Verifier *v, Op *op, bool is_well_formed) {
    const OpDef *def = op->kind->def;
    bool is_cacheable =
        def && def->is_self_contained && !op->region_count && def->is_self_contained(op);
    const Op **passed = is_cacheable ? &v->passed[op_cache_index(op)] : NULL;
    if (passed && ops_are_alike(*passed, op))
        return;
    size_t problems = v->d->list.count;
    verify_constants(v->d, op);
    if (def && def->verify && is_well_formed)
        def->verify(v->d, op);
    if (passed && v->d->list.count == problems)
        *passed = op;
}

static void verify_rules(const Verifier *v, Op *op, const Op *parent) {
    Diagnostics *d = v->d;
    const OpDef *def = op->kind->def;
    if (op->flags & (OP_VERBATIM | OP_BROKEN))
        return;
    bool is_well_formed = op_is_well_formed(op);
    if (def) {
        if (!is_well_formed)
            report_arities(d, op);
        verify_placement(d, op, parent);
        verify_blocks(d, op);
    } else if (op->kind->dialect && op->kind->dialect->lists_all_ops) {
        report(d, op, "is not an op of the %s dialect", op->kind->dialect->name);
    }
    verify_own_rules(v, op, is_well_formed);
    if (!op_has(parent, TRAIT_SYMBOL_TABLE))
        return;
    verify_symbol(d, op);
    for (const Dialect *const *dialect = op_module(op)->dialects; *dialect; dialect++)
        if ((*dialect)->verify_attributes)
            (*dialect)->verify_attributes(d, op);
}

static void verify_regions(Verifier *v, const Op *parent) {
    const OpDef *def = parent->kind->def;
    void (*verify_child)(Diagnostics *, Op *) =
        def && def->verify_child && op_is_well_formed(parent) ? def->verify_child : NULL;
    each_region (region, parent) {
        each_block (block, region) {
            each_op_paced (op, block, v->d->pace) {
                each_operand (use, op)
                    verify_use(v, use);
                if (verify_child)
                    verify_child(v->d, op);
                verify_rules(v, op, parent);
                if (op->region_count)
                    verify_regions(v, op);
                v->defined[op->id] = true;
            }
        }
        if (region->first && region->first->next)
            verify_branches(v->d, region);
    }
}

void verify_ir(Diagnostics *d, Module *module) {
    d->check = "syntax";
    vec_each (error, &module->syntax_errors)
        if (pace_step(d->pace) && error->op && op_is_live(error->op))
            report_sentence(d, error->op, "%s", error->message)->offset = error->offset;
    d->check = "ir";
    const Op *passed[OP_CACHE_SIZE] = {0};
    Verifier verifier = {d, mem_zeroed(module->op_count, sizeof(bool)), passed};
    verify_regions(&verifier, module->root);
    free(verifier.defined);
    free(verifier.sort_states);
    table_free(&verifier.examined);
}
