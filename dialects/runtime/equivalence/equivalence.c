/* The trials: how many there are, and what each adds to the verdict. */
#include "dialects/runtime/equivalence/comparison.h"

/* A small graph gets the usual number of trials, and one with something left to test the most. A
 * large one gets a trial for each range of inputs, unless even that is too much work. */
enum { FEWEST_TRIALS = 2, USUAL_TRIALS = 128, UNFORCED_TRIALS = 160, MOST_TRIALS = 2000 };
enum { FEWEST_FORCED = 64, FORCED_BY_OPERANDS = 100 };
enum { USUAL_WORK = 20000000, MOST_WORK = 300000000 };
enum { FIRINGS_ALWAYS_ALLOWED = 50000, ALLOWED_GROWTH = 8, SCHEDULES_TRIED = 32 };

/* Learning from a trial that shows no difference. */

static bool is_comparable(const Tensor *value) {
    return value->kind == TENSOR_CONTROL || has_real_numbers(value) ||
           (tensor_is_dense(value) && !value->count);
}

static Str excuse_for(Comparison *c, size_t index, const Tensor *value) {
    Buf out = {0};
    if (value->kind == TENSOR_UNKNOWN) {
        show_side(&c->ports, NOW);
        describe_unknown(&out, value->about.cause);
    } else {
        write_observed(&out, c, index);
        buf_printf(&out, " was %s on both sides in every trial; %s",
                   tensor_is_numeric(value)     ? "NaN or infinite"
                   : value->kind == TENSOR_DEAD ? "dead"
                                                : "a handle",
                   "feed inputs that give it real numbers, or check other nodes");
    }
    Str kept = arena_str(&c->trial.arena, buf_str(&out));
    buf_free(&out);
    return kept;
}

static bool is_written(const Outcome *outcome, size_t index) {
    return index < outcome->values.count && outcome->values.items[index];
}

static void note_compared(Comparison *c, const Outcome *outcomes) {
    bool has_compared = !c->ports.outputs.count;
    for (size_t i = 0; i < observed_count(c); i++) {
        if (!is_written(&outcomes[NOW], i) && !is_written(&outcomes[OPENED], i))
            continue;
        const Tensor *value = outcome_value(&c->trial, &outcomes[NOW], i);
        Observed *observed = vec_reach(&c->observed, i);
        observed->matters = true;
        observed->is_compared |= is_comparable(value);
        has_compared |= is_comparable(value);
        double error = deviation_of(outcome_value(&c->trial, &outcomes[OPENED], i), value).largest;
        c->largest_error = MAX(c->largest_error, error);
        if (!observed->is_compared && !observed->excuse.len)
            observed->excuse = excuse_for(c, i, value);
        c->may_shuffle |= i >= c->ports.outputs.count;
    }
    c->agreed += has_compared;
}

static void note_tested(Comparison *c, const Outcome *outcome, Side side) {
    Evidence evidence = {&outcome->activity, .variables = LEVEL_NUMBERS};
    size_t outputs = c->ports.outputs.count;
    for (size_t i = outputs; i < outcome->values.count; i++)
        if (is_written(outcome, i) && !is_comparable(outcome->values.items[i]))
            evidence.variables = LEVEL_LIVE;
    for (size_t i = 0; i < c->ports.targets[side].count; i++) {
        bool is_real = i < outputs && has_real_numbers(outcome->values.items[i]);
        is_real |= evidence.variables == LEVEL_NUMBERS &&
                   set_slot(&c->ports.next_values, c->ports.targets[side].items[i].value)->item;
        vec_push(&evidence.roots,
                 (Root){c->ports.targets[side].items[i], is_real ? LEVEL_NUMBERS : LEVEL_LIVE});
    }
    show_side(&c->ports, side);
    close_gaps(&c->gaps[side], &evidence, c->is_changed[side]);
    vec_free(&evidence.roots);
}

static void note_obstacle(Comparison *c, const Outcome *opened) {
    if (c->obstacle.len)
        return;
    if (opened->ending != UNDECIDED)
        buf_printf(&c->obstacle, "%s fails: ", c->ports.reference);
    buf_add(&c->obstacle, buf_str(&opened->failure));
}

static void note_sensitive(Comparison *c, size_t index) {
    c->too_sensitive++;
    if (c->obstacle.len)
        return;
    write_observed(&c->obstacle, c, index);
    describe_sensitivity(&c->obstacle);
}

static bool shows_agreement(Judgement judgement) {
    return judgement.verdict == OUTPUTS_AGREE && !judgement.is_sensitive;
}

static void learn(Comparison *c, const Outcome *outcomes) {
    const Outcome *opened = &outcomes[OPENED], *now = &outcomes[NOW];
    if (outcome_fails(opened))
        note_obstacle(c, opened);
    else if (!c->trial.forcing.seed)
        note_compared(c, outcomes);
    /* Its inputs may be too small for its windows and strides. */
    if (opened->ending == REJECTED && !c->agreed)
        sampler_try_larger(&c->trial.sampler);
    bool is_evidence = opened->ending == FINISHED && now->ending == FINISHED &&
                       opened->assertions == now->assertions &&
                       (!opened->assertions || shows_agreement(judge_values(c, opened, now)));
    for (Side side = NOW; is_evidence && side < SIDES; side++)
        if (c->gaps[side].count)
            note_tested(c, &outcomes[side], side);
}

/* Trials. */

static bool is_stopped(const Comparison *c) {
    return c->trial.spec->stop && *c->trial.spec->stop;
}

static bool has_gaps(const Comparison *c) {
    return c->gaps[NOW].count || c->gaps[OPENED].count;
}

static void report_gaps(Comparison *c) {
    Side side = c->gaps[NOW].count ? NOW : OPENED;
    show_side(&c->ports, side);
    describe_gaps(&c->report->sentence, &c->gaps[side],
                  side == NOW ? ""
                              : arena_printf(&c->trial.arena, ", of %s,", c->ports.reference).ptr);
}

static void report_forced_difference(Comparison *c) {
    static const char *const finding = "the graphs differ when their branches are forced";
    if (has_gaps(c))
        report_gaps(c);
    buf_printf(&c->report->sentence,
               has_gaps(c) ? " (%s)" : "%s; feed inputs that lead into the changed ones", finding);
}

/* A wide range of inputs may ask for a very long loop, which is then passed over. */
uint64_t comparison_firings_allowed(const Comparison *c) {
    uint64_t limit =
                 c->trial.spec->most_firings ? c->trial.spec->most_firings : DEFAULT_MOST_FIRINGS,
             usual = FIRINGS_ALWAYS_ALLOWED +
                     ALLOWED_GROWTH * MAX(c->most_firings_seen, c->ports.module->op_count);
    return c->trial.sampler.trial ? MIN(usual, limit) : limit;
}

static bool opened_graph_races(Comparison *c, const Outcome *opened) {
    bool races = false;
    for (uint64_t schedule = 1; !races && schedule <= SCHEDULES_TRIED; schedule++) {
        Outcome other = trial_run(&c->trial, OPENED, c->trial.spec->most_firings, schedule);
        races = judge_runs(c, opened, &other).verdict != OUTPUTS_AGREE;
        outcome_free(&other);
    }
    return races;
}

/* An edge that kept two effects in order is missed only when they fire in another. */
static void try_another_schedule(Comparison *c, const Outcome *opened) {
    Outcome shuffled = trial_run(&c->trial, NOW, c->trial.spec->most_firings, c->trials);
    Judgement judgement = judge_runs(c, opened, &shuffled);
    if (judgement.verdict != OUTPUTS_AGREE) {
        c->races = opened_graph_races(c, opened);
        if (!c->races)
            c->verdict = report_judgement(c, judgement, opened, &shuffled, c->trials);
    }
    outcome_free(&shuffled);
}

static void compare_outcomes(Comparison *c, const Outcome *outcomes) {
    Judgement judgement = judge_runs(c, &outcomes[OPENED], &outcomes[NOW]);
    if (judgement.is_sensitive) {
        note_sensitive(c, judgement.index);
    } else if (judgement.verdict == OUTPUTS_AGREE) {
        learn(c, outcomes);
        if (c->may_shuffle && !c->races && !c->trial.forcing.seed)
            try_another_schedule(c, &outcomes[OPENED]);
    } else if (c->trial.forcing.seed) {
        /* No input is known to lead there, so this is no proof of a difference. */
        c->verdict = CANNOT_COMPARE;
        report_forced_difference(c);
    } else {
        c->verdict = report_judgement(c, judgement, &outcomes[OPENED], &outcomes[NOW], 0);
    }
}

static void run_trial(Comparison *c, size_t number, bool is_forced) {
    c->trial.forcing.seed = is_forced ? number : 0;
    c->trial.forcing.goes_by_name = c->forced >= FORCED_BY_OPERANDS;
    *(is_forced ? &c->forced : &c->trials) += 1;
    trial_begin(&c->trial, number);
    c->noisy_runs = 0;
    vec_each (observed, &c->observed)
        observed->drift = (Drift){0};
    Outcome outcomes[SIDES] = {0};
    outcomes[OPENED] = trial_run(&c->trial, OPENED, comparison_firings_allowed(c), 0);
    if (outcomes[OPENED].ending == ENDLESS) {
        note_obstacle(c, &outcomes[OPENED]);
    } else {
        /* Only the narrow ranges set the measure, or it would grow from trial to trial. */
        if (number < 2)
            c->most_firings_seen = MAX(c->most_firings_seen, outcomes[OPENED].firings);
        outcomes[NOW] = trial_run(&c->trial, NOW, c->trial.spec->most_firings, 0);
        if (!is_stopped(c))
            compare_outcomes(c, outcomes);
    }
    outcome_free(&outcomes[NOW]);
    outcome_free(&outcomes[OPENED]);
}

static const Observed *first_uncompared(const Comparison *c) {
    vec_each (observed, &c->observed)
        if (observed->matters && !observed->is_compared)
            return observed;
    return NULL;
}

static bool has_random_inputs(const Comparison *c) {
    vec_each (input, &c->ports.inputs)
        if (!input->fixed && input->is_read)
            return true;
    return false;
}

static bool has_random_variables(const Comparison *c) {
    vec_each (variable, &c->trial.variables)
        if (!(*variable)->bound && !(*variable)->is_saved)
            return true;
    return false;
}

static bool is_random(const Comparison *c) {
    return has_random_inputs(c) || has_random_variables(c);
}

/* One forced trial may reach a branch with inputs that hide its change. */
static bool wants_more_forced(const Comparison *c) {
    return c->forced && c->forced < FEWEST_FORCED && c->trial.work < MOST_WORK && is_random(c);
}

static bool wants_trial(const Comparison *c, size_t number) {
    if (c->verdict != OUTPUTS_AGREE || is_stopped(c))
        return false;
    if (wants_more_forced(c))
        return true;
    bool has_values = c->agreed && !first_uncompared(c);
    if (number && !is_random(c))
        return has_values && has_gaps(c) && number < MOST_TRIALS && c->trial.work < MOST_WORK;
    if (number < FEWEST_TRIALS)
        return true;
    if (!has_values || has_gaps(c) || number < SAMPLE_RANGES)
        return number < MOST_TRIALS && c->trial.work < MOST_WORK;
    return number < USUAL_TRIALS && c->trial.work < USUAL_WORK;
}

/* Branches are forced only after inputs have had their chance to lead there. */
static bool wants_forcing(const Comparison *c, size_t number) {
    if (!number || !has_gaps(c))
        return wants_more_forced(c);
    bool is_late = number >= UNFORCED_TRIALS || c->trial.work > MOST_WORK / 2;
    return !is_random(c) || (is_late && number % 3);
}

static void report_agreement(const Comparison *c) {
    size_t outputs = c->ports.outputs.count, variables = 0;
    for (size_t i = outputs; i < c->observed.count; i++)
        variables += c->observed.items[i].matters;
    buf_printf(&c->report->sentence, "%zu output%s", outputs, plural(outputs));
    if (variables)
        buf_printf(&c->report->sentence, " and %zu variable%s", variables, plural(variables));
    if (is_random(c))
        buf_printf(&c->report->sentence, " compared, in %zu of %zu trials with random %s",
                   c->agreed, c->trials,
                   !has_random_variables(c) ? "inputs"
                   : has_random_inputs(c)   ? "inputs and variables"
                                            : "variables");
    else
        buf_puts(&c->report->sentence, " compared, on the given feeds");
    if (c->forced)
        buf_printf(&c->report->sentence, ", and %zu more with branches forced", c->forced);
    describe_rounding(&c->report->sentence, c->largest_error);
    if (c->too_sensitive)
        buf_printf(&c->report->sentence,
                   "; in %zu they differed, but rounding alone moves them as far",
                   c->too_sensitive);
}

static Verdict conclude(Comparison *c) {
    if (is_stopped(c))
        return CANNOT_COMPARE;
    if (c->verdict != OUTPUTS_AGREE)
        return c->verdict;
    if (first_uncompared(c))
        buf_add(&c->report->sentence, first_uncompared(c)->excuse);
    else if (!c->agreed)
        buf_add(&c->report->sentence, buf_str(&c->obstacle));
    else if (has_gaps(c))
        report_gaps(c);
    else if (!c->has_changes || !has_random_inputs(c) || !report_hidden_difference(c))
        return report_agreement(c), OUTPUTS_AGREE;
    return CANNOT_COMPARE;
}

static void comparison_free(Comparison *c) {
    for (Side side = NOW; side < SIDES; side++) {
        activity_free(&c->possible[side]);
        vec_free(&c->gaps[side]);
        free(c->is_changed[side]);
    }
    vec_free(&c->observed);
    buf_free(&c->obstacle);
    trial_free(&c->trial);
    ports_free(&c->ports);
}

Verdict check_equivalence(const RunSpec *spec, Reference reference, CheckReport *report) {
    Comparison c = {.trial = {&c.ports, spec, {spec->seed}, .runs = &report->runs},
                    .report = report};
    Verdict verdict = CANNOT_COMPARE;
    if (ports_match(&c.ports, spec, reference, &report->sentence)) {
        comparison_prepare(&c);
        c.has_changes = has_gaps(&c);
        for (size_t number = 0; wants_trial(&c, number); number++)
            run_trial(&c, number, wants_forcing(&c, number));
        verdict = conclude(&c);
    }
    comparison_free(&c);
    return verdict;
}
