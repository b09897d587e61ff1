/* Replaces an op with text that the user wrote. */
#include "ir/naming.h"
#include "ir/text/parse.h"
#include "ir/text/print.h"
#include "rewrite/edits/edits.h"

typedef struct Names {
    Table values; /* of Pair, by the text that prints them */
    Arena arena;
    Buf text;
    Module *module;
} Names;

static Pair *entry_for(Names *names, const Value *value) {
    names->text.len = 0;
    print_value_to(&names->text, names->module, value);
    names->text.len -= str_ends(buf_str(&names->text), STR("#0")) ? 2 : 0;
    Pair *pair = map_get(&names->values, buf_str(&names->text));
    return pair ? pair
                : map_pair(&names->values, &names->arena,
                           arena_str(&names->arena, buf_str(&names->text)));
}

static void declare(Names *names, Value *value) {
    Pair *pair = entry_for(names, value);
    pair->value = pair->value ? pair->value : value;
}

/* Later ops count too, since the order is mended afterwards. */
static void declare_visible(Names *names, const Op *place) {
    for (const Op *at = place; at->block; at = op_parent(at)) {
        each_block (block, at->block->region) {
            for (uint32_t i = 0; i < block->head->arg_count; i++)
                declare(names, &block->head->args[i]);
            each_op (op, block)
                for (uint32_t i = 0; op != at && i < op->result_count; i++)
                    declare(names, &op->results[i]);
        }
        if (op_has(op_parent(at), TRAIT_ISOLATED))
            return;
    }
}

static void bind_outside_values(Names *names, Op *root) {
    for (Op *op = root; op; op = op_walk(op, root)) {
        each_operand (use, op) {
            Value *value =
                use->value->definer == FROM_NOWHERE ? entry_for(names, use->value)->value : NULL;
            if (value)
                use_set(use, value, use->type);
        }
    }
}

/* A number at or past the first free one was made up by the printer, and may stand for any op. */
static void drop_made_up_names(const Module *module, Op *root) {
    for (Op *op = root; op; op = op_walk(op, root)) {
        bool made_up = !module->source.len;
        each_result (value, op)
            made_up |= value->name && value->name[0] >= '0' && value->name[0] <= '9' &&
                       strtoull(value->name, NULL, 10) >= module->first_free_number;
        each_result (value, op) {
            value->name = made_up ? NULL : value->name;
            value->pack = made_up ? 0 : value->pack;
        }
    }
}

/* The successor of a result is the new one of the same name, or else the last op's in the same
 * place. */
static void find_successors(Names *names, const Op *old, const OpList *ops, ValueList *successors) {
    table_free(&names->values);
    vec_each (op, ops)
        each_result (value, *op)
            declare(names, value);
    Op *last = vec_last(ops);
    each_result (value, old) {
        Value *successor = entry_for(names, value)->value;
        if (type_is_control(value->type) && !(successor && type_is_control(successor->type)))
            successor = control_result(last);
        else if (!successor && value->index < last->result_count)
            successor = &last->results[value->index];
        vec_push(successors,
                 successor && type_is_control(successor->type) == type_is_control(value->type)
                     ? successor
                     : NULL);
    }
}

/* The name is in the location, which nobody wants to type. */
static void inherit_node_name(Op *successor, const Op *old) {
    Str name = op_node_name(old);
    if (name.len && !op_location(op_inner(successor)).len && !op_node_name(successor).len &&
        !(op_inner(successor)->flags & OP_VERBATIM))
        set_node_name(successor, name);
}

bool replace_with_text(NodeRef node, Str text, NodeRef *replacement, Buf *error) {
    if (!node.op->block)
        return refuse(error, node, "is the whole module; `edit` one of its functions");
    Op *old = node.op;
    Names names = {.module = op_module(old)};
    size_t mark = journal_mark(&names.module->journal);
    OpList ops = {0};
    ValueList successors = {0};
    bool ok = parse_loose_ops(names.module, text, &ops, error) &&
              (ops.count || fail(error, "the text has no op in it; `delete` removes one"));
    if (ok) {
        declare_visible(&names, old);
        vec_each (op, &ops)
            bind_outside_values(&names, *op);
        find_successors(&names, old, &ops, &successors);
        vec_each (op, &ops) {
            drop_made_up_names(names.module, *op);
            edit_insert_before(*op, old);
        }
        for (uint32_t i = 0; i < successors.count; i++)
            if (successors.items[i])
                replace_and_propagate(&old->results[i], successors.items[i]);
        *replacement =
            node_of_op(successors.count && successors.items[0] ? value_op(successors.items[0])
                                                               : vec_last(&ops));
        op_inherit(op_inner(replacement->op), op_inner(old));
        inherit_node_name(replacement->op, old);
        edit_erase(old);
        propagate_types(replacement->op);
        revise_stale_types(&(Batch){0}, names.module, mark);
    }
    vec_free(&ops);
    vec_free(&successors);
    table_free(&names.values);
    arena_free(&names.arena);
    buf_free(&names.text);
    return ok;
}

static const Use *untyped_use(const Op *op) {
    each_operand (use, op)
        if (use->type->kind == TYPE_UNKNOWN && !(op->flags & (OP_VERBATIM | OP_BROKEN)) && !op->end)
            return use;
    return NULL;
}

bool changes_can_be_written(Module *module, size_t mark, Buf *error) {
    const Journal *journal = &module->journal;
    for (size_t i = mark; !module->rules.derives_types && i < journal->changes.count; i++) {
        const Change *change = &journal->changes.items[i];
        if (change->kind != CHANGE_PLACE || change->other.place.block || !op_is_live(change->op))
            continue;
        const Use *use = untyped_use(change->op);
        if (!use && op_body(change->op) && op_body(change->op)->last)
            use = untyped_use(op_body(change->op)->last);
        if (use) {
            buf_puts(error, "nothing was changed: the file does not state the type of ");
            value_label(error, module, value_inside_island(use->value));
            return false;
        }
    }
    return true;
}
