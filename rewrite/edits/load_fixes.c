#include "rewrite/edits/load_fixes.h"

#include "ir/name_index.h"
#include "rewrite/edits/edits.h"
#include "rewrite/graph/surgery.h"

void fix_lost_colocations(const Diagnostic *d, const Flow *flow) {
    EntryList kept = {0};
    each_entry (group, op_attr(d->op, "_class")) {
        Str target = colocation_target(group->value);
        if (!target.ptr || (target.len && !str_eq(node_name_make_unique(d->op, target), target)))
            vec_push(&kept, *group);
    }
    set_on_both_halves(d->op, STR("_class"),
                       kept.count ? attr_array(op_module(d->op), kept.items, kept.count) : NULL);
    vec_free(&kept);
}

void fix_malformed_device(const Diagnostic *d, const Flow *flow) {
    set_on_both_halves(d->op, STR("device"), attr_string(op_module(d->op), STR("")));
}

/* Saving then works them out from the inputs. */
void fix_false_counts(const Diagnostic *d, const Flow *flow) {
    const Attr *attrs = d->op->attrs;
    each_entry (entry, attrs)
        if (attr_miscounts_inputs(d->op, entry))
            edit_set_attr(d->op, entry->name, NULL);
}

/* Any edit has the function written anew. */
void fix_spelling(const Diagnostic *d, const Flow *flow) {
    edit_set_location(d->op, op_location(d->op));
}

bool is_about_constant_with_inputs(const Diagnostic *d) {
    if (d->use || d->fault || !op_has(d->op, TRAIT_CONSTANT) || !wrapping_island(d->op) ||
        !has_flexible_operands(d->op))
        return false;
    each_operand (use, d->op)
        if (!is_node(value_op(use->value)) || !op_is_live(value_op(use->value)))
            return false;
    return d->op->operand_count > 0;
}

/* Such an input is a control input that has lost its mark, and keeps the constant in its loop or
 * branch. */
void fix_constant_with_inputs(const Diagnostic *d, const Flow *flow) {
    Op *node = op_outer(d->op);
    each_operand (use, d->op)
        add_control(node, type_is_control(use->value->type) ? use->value
                                                            : control_of_value(node, use->value));
    edit_set_operands(d->op, NULL, 0);
}
