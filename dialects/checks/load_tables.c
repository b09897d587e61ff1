/* `verify load`: static tables that are read, and that nothing can fill. */
#include "dialects/analysis/tables.h"
#include "dialects/checks/load.h"
#include "dialects/tf/ops/context.h"

static bool passes_handle_on(const Op *op) {
    return row_has(op_row(op), TFOP_PASSES_ON) || executor_op(op) == EXEC_ENTER ||
           is_sound_switch(op);
}

/* Appends the lookups in a table. Returns false if its handle goes anywhere else, as to a call. */
static bool is_only_read(const Op *table, OpList *lookups) {
    OpList pending = {0};
    Table seen = {0};
    bool only_read = op_outer(table) != table;
    vec_push(&pending, op_outer(table));
    while (only_read && pending.count) {
        const Op *node = vec_pop(&pending);
        each_result (value, node) {
            for (Use *use = type_is_control(value->type) ? NULL : value->uses; use;
                 use = use->next) {
                if (row_has(op_row(use->user), TFOP_LOOKS_UP))
                    vec_push(lookups, op_outer(use->user));
                else if (!passes_handle_on(use->user))
                    only_read = false;
                else if (set_add(&seen, use->user))
                    vec_push(&pending, op_outer(use->user));
            }
        }
    }
    vec_free(&pending);
    table_free(&seen);
    return only_read;
}

/* A graph with no outputs may be a part of a model, or be run for its other nodes. */
static void report_unfilled(Diagnostics *d, Op *table, const OpList *lookups, const Masks *needs) {
    Op *lookup = lookups->items[0];
    vec_each (other, lookups)
        lookup = mask_of(needs, lookup) ? lookup : *other;
    Diagnostic *problem =
        report(d, table, "is a table that nothing fills, so a lookup in it fails");
    add_note(d, problem, lookup,
             "%s reads it; pruning or freezing may have dropped its initializer",
             label_of(d, lookup));
    if (!mask_of(needs, lookup))
        as_warning(d, problem);
}

void verify_tables_are_filled(Diagnostics *d, const Op *main_graph, const OpList *tables) {
    Table may_be_filled = {0};
    OpList lookups = {0};
    Masks needs = {0};
    vec_each (table, tables)
        if (table_identity(*table) && !is_only_read(*table, &lookups))
            set_add(&may_be_filled, table_identity(*table));
    if (lookups.count && op_body(main_graph)->last)
        spread_to_inputs(&needs, op_body(main_graph)->last, 1);
    vec_each (table, tables) {
        lookups.count = 0;
        if (table_identity(*table) && !set_slot(&may_be_filled, table_identity(*table))->item &&
            is_only_read(*table, &lookups) && lookups.count)
            report_unfilled(d, *table, &lookups, &needs);
    }
    table_free(&may_be_filled);
    vec_free(&lookups);
    vec_free(&needs);
}
