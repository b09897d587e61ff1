/* Compares one run with values that were computed before, here or by another program. */
#include "dialects/runtime/equivalence/equivalence.h"
#include "dialects/runtime/equivalence/trial.h"
#include "dialects/runtime/explain.h"
#include "dialects/tensor/summary.h"

typedef struct Fetched {
    Tensor *value;
    Drift drift;
    uint64_t moment;
    Closeness closeness;
} Fetched;

static void on_firing(void *noise, const Task *task) {
    noise_add(noise, task);
}

static Run *run_with(const RunSpec *given, Noise *noise, CheckReport *report) {
    static const Observer observer = {on_firing};
    RunSpec spec = *given;
    spec.decide = NULL;
    spec.user = noise;
    spec.observer = &observer;
    spec.releases_values = true;
    Run *run = run_create(&spec);
    run_to_end(run);
    report->runs++;
    return run;
}

static bool fetch(const RunSpec *spec, Fetched *fetched, CheckReport *report) {
    Noise none = {0};
    Run *run = run_with(spec, &none, report);
    bool ok = !run_has_failed(run) && !run_ready_count(run);
    buf_add(&report->sentence, buf_str(&run->error));
    for (size_t i = 0; ok && i < spec->target_count; i++) {
        Tensor *value = fetched[i].value = run_value(run, run->targets.items[i]);
        ok = value && value->kind != TENSOR_UNKNOWN;
        if (ok) {
            fetched[i].moment = run_node(run, run->targets.items[i])->last.moment;
        } else if (value) {
            describe_unknown(&report->sentence, value->about.cause);
        } else {
            write_value_name(&report->sentence, spec->targets[i].value);
            buf_puts(&report->sentence, " is stuck");
        }
    }
    run_free(run);
    return ok;
}

static void measure_drift(const RunSpec *spec, Fetched *fetched, Noise *noise,
                          CheckReport *report) {
    Run *run = run_with(spec, noise, report);
    for (size_t i = 0; i < spec->target_count; i++) {
        Tensor *noisy = run_value(run, run->targets.items[i]);
        drift_add(&fetched[i].drift, fetched[i].value, noisy);
        tensor_release(noisy);
    }
    run_free(run);
}

/* Of those that are furthest from close, the first to be computed. */
static size_t judge_all(const RunSpec *spec, Tensor *const *expected, Fetched *fetched,
                        const Noise *noise) {
    size_t worst = 0;
    for (size_t i = 0; i < spec->target_count; i++) {
        Fetched *each = &fetched[i];
        each->closeness = closeness_of(expected[i], each->value, each->drift, noise);
        if (each->closeness > fetched[worst].closeness ||
            (each->closeness == fetched[worst].closeness && each->moment < fetched[worst].moment))
            worst = i;
    }
    return worst;
}

static Verdict report_agreement(const RunSpec *spec, Tensor *const *expected,
                                const Fetched *fetched, CheckReport *report) {
    Buf *out = &report->sentence;
    double largest = 0;
    size_t with_nan = 0;
    for (size_t i = 0; i < spec->target_count; i++) {
        double error = deviation_of(expected[i], fetched[i].value).largest;
        largest = MAX(largest, error);
        with_nan += tensor_finiteness(expected[i]) == HAS_NAN;
    }
    buf_printf(out, "%zu value%s compared, on the given feeds", spec->target_count,
               plural(spec->target_count));
    describe_rounding(out, largest);
    report->largest_error = largest;
    if (with_nan)
        buf_printf(out, "; there are NaNs on both sides in %zu", with_nan);
    return OUTPUTS_AGREE;
}

static Verdict judge(const RunSpec *spec, Tensor *const *expected, Fetched *fetched,
                     CheckReport *report) {
    Noise noise = {0};
    size_t worst = judge_all(spec, expected, fetched, &noise);
    while (fetched[worst].closeness != CLOSE && noise.seed++ < noisy_runs_needed(&noise)) {
        measure_drift(spec, fetched, &noise, report);
        worst = judge_all(spec, expected, fetched, &noise);
    }
    if (spec->stop && *spec->stop)
        return CANNOT_COMPARE;
    if (fetched[worst].closeness == CLOSE)
        return report_agreement(spec, expected, fetched, report);
    report->node = spec->targets[worst];
    write_value_name(&report->sentence, report->node.value);
    if (fetched[worst].closeness == TOO_SENSITIVE) {
        describe_sensitivity(&report->sentence);
        return CANNOT_COMPARE;
    }
    describe_deviation(&report->sentence, expected[worst], fetched[worst].value);
    size_t later = 0;
    for (size_t i = 0; i < spec->target_count; i++)
        later += i != worst && fetched[i].closeness == APART;
    if (later)
        buf_printf(&report->sentence, "; it is the first of %zu that differ", later + 1);
    return OUTPUTS_DIFFER;
}

Verdict check_expected(const RunSpec *spec, Tensor *const *expected, CheckReport *report) {
    Fetched *fetched = mem_zeroed(spec->target_count, sizeof *fetched);
    Verdict verdict =
        fetch(spec, fetched, report) ? judge(spec, expected, fetched, report) : CANNOT_COMPARE;
    for (size_t i = 0; i < spec->target_count; i++)
        tensor_release(fetched[i].value);
    free(fetched);
    return verdict;
}
