/* Finds what differs between the two graphs, and so has to be tested. */
#include "dialects/analysis/flow.h"
#include "dialects/analysis/structural_diff.h"
#include "dialects/runtime/equivalence/comparison.h"

static void find_edits(Comparison *c) {
    const Module *module = c->ports.module;
    uint64_t *prints[SIDES];
    for (Side side = NOW; side < SIDES; side++) {
        show_side(&c->ports, side);
        prints[side] = fingerprint_ops(module);
    }
    for (size_t id = 0; id < module->op_count; id++)
        c->is_changed[NOW][id] = c->is_changed[OPENED][id] = prints[NOW][id] != prints[OPENED][id];
    free(prints[NOW]);
    free(prints[OPENED]);
}

static void find_differences(Comparison *c) {
    Snapshot snapshots[SIDES] = {0};
    for (Side side = NOW; side < SIDES; side++) {
        OpList roots = {0};
        list_top_level(c->ports.modules[side], &roots);
        snapshot_take(&snapshots[side], &roots);
        vec_free(&roots);
    }
    snapshots_compare(&snapshots[OPENED], &snapshots[NOW]);
    for (Side side = NOW; side < SIDES; side++) {
        vec_each (item, &snapshots[side].items)
            c->is_changed[side][op_inner(item->op)->id] = item->differs;
        snapshot_free(&snapshots[side]);
    }
}

/* The constants that have changed or are read by a change, and those that something is compared
 * with. */
static void find_thresholds(Comparison *c, const bool *is_changed) {
    ValueMap sources = {0};
    each_nested (op, c->ports.module->root) {
        if (is_changed[op->id])
            sampler_add_threshold(&c->trial.sampler, op);
        if (!is_changed[op->id] && !row_has(op_row(op), TFOP_COMPARES))
            continue;
        each_operand (use, op)
            sampler_add_threshold(
                &c->trial.sampler,
                value_op(value_inside_island(value_source_cached(&sources, use->value))));
    }
    value_map_free(&sources);
}

/* Only a bound input rules a branch out. One that is fed could have been fed otherwise. */
static void find_what_can_run(Comparison *c, Side side) {
    Activity *possible = &c->possible[side];
    *possible = activity_create(c->ports.module);
    Tensor *unknown = tensor_unknown(NULL);
    FeedList feeds = {0};
    vec_each (input, &c->ports.inputs) {
        if (!input->values[side])
            continue;
        vec_push(&feeds, (Feed){input->values[side], input->is_bound ? input->fixed : unknown});
        if (input->fixed || !input->has_default)
            raise_level(&possible->fed, of_value(input->values[side]), LEVEL_NUMBERS);
    }
    note_what_can_run(possible, c->ports.functions[side], feeds.items, feeds.count);
    c->trial.constants[side] = &possible->constants;
    vec_free(&feeds);
    tensor_release(unknown);
}

static void prepare_side(Comparison *c, Side side) {
    show_side(&c->ports, side);
    find_thresholds(c, c->is_changed[side]);
    find_what_can_run(c, side);
    Evidence evidence = {&c->possible[side], .variables = LEVEL_NUMBERS};
    vec_each (target, &c->ports.targets[side])
        vec_push(&evidence.roots, (Root){*target, LEVEL_NUMBERS});
    list_gaps(&c->gaps[side], &evidence, c->ports.module, c->is_changed[side]);
    vec_free(&evidence.roots);
}

void comparison_prepare(Comparison *c) {
    for (Side side = NOW; side < SIDES; side++)
        c->is_changed[side] = mem_zeroed(c->ports.modules[side]->op_count, sizeof(bool));
    (ports_are_of_two_files(&c->ports) ? find_differences : find_edits)(c);
    prepare_side(c, OPENED);
    forcing_prepare(&c->trial.forcing, c->ports.module, &c->possible[OPENED]);
    prepare_side(c, NOW);
    forcing_match(&c->trial.forcing, c->ports.module);
}
