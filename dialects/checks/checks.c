#include "dialects/checks/checks.h"

#include "dialects/analysis/node_names.h"

static void check_ir(Diagnostics *d, Module *module, Flow *flow, Inference *inference) {
    verify_ir(d, module);
    if (module->rules.names_every_node)
        verify_names_are_unique(d, module);
}

const Check all_checks[] = {
    {"ir", check_ir, .is_default = true, .has_fixes = true},
    {"flow", check_flow, .is_default = true, .has_fixes = true},
    {"shapes", check_shapes, .is_default = true, .has_fixes = true},
    {"load", check_load, .is_default = true, .has_fixes = true},
    {"export", check_export, .has_fixes = true},
    {"converted", check_converted, .count_kinds = count_unconverted},
    {0},
};

const Check *check_named(Str name) {
    for (const Check *check = all_checks; check->name; check++)
        if (str_is(name, check->name))
            return check;
    return NULL;
}

Check check_for_target(const Target *target) {
    return (Check){target->name, .has_fixes = true, .target = target};
}

static void run_chosen(Diagnostics *d, Module *module, Flow *flow, Inference *inference,
                       const Check *chosen, bool with_defaults) {
    Pace *pace = d->pace;
    diagnostics_free(d);
    d->pace = pace;
    for (const Check *check = all_checks; check->name; check++) {
        if (check == chosen || (with_defaults && check->is_default)) {
            d->check = check->name;
            check->run(d, module, flow, inference);
        }
    }
    if (with_defaults)
        excuse_uncalled_functions(d, module);
    if (chosen && chosen->target) {
        d->check = target_label(chosen->target);
        check_refusals(d, module, flow, inference, chosen->target);
    }
    diagnostics_sort(d);
}

void checks_run_sharing(Diagnostics *d, Module *module, Flow *flow, Inference *inference,
                        const Check *only) {
    run_chosen(d, module, flow, inference, only, only == DEFAULT_CHECKS || only->target);
}

void checks_run(Diagnostics *d, Module *module, Flow *flow, const Check *only) {
    Inference inference = {0};
    checks_run_sharing(d, module, flow, &inference, only);
    inference_free(&inference);
}

void checks_run_with_defaults(Diagnostics *d, Module *module, Flow *flow, const Check *extra) {
    Inference inference = {0};
    run_chosen(d, module, flow, &inference, extra, true);
    inference_free(&inference);
}

void checks_run_structural(Diagnostics *d, Module *module, Flow *flow) {
    checks_run(d, module, flow, check_named(STR("ir")));
    d->check = "flow";
    check_flow(d, module, flow, NULL);
    diagnostics_sort(d);
}
