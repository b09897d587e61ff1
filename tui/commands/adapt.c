/* `adapt TARGET`: the pass, a check of its result, and what to do about the rest. */
#include "dialects/analysis/recursion.h"
#include "dialects/tf/variables.h"
#include "rewrite/graph/surgery.h"
#include "rewrite/passes/adapt/cuts.h"
#include "tui/commands/handlers.h"

enum { LONGEST_CUT = 8 };

/* Of a model that is checked unasked. */
enum { MOST_OPS = 1 << 22, MOST_ELEMENTS_OF_ONE = 1 << 27 };
#define MOST_ELEMENTS 0x1p32
#define MOST_MULTIPLY_ADDS 0x1p40

/* The line runs the command when it is chosen. */
static void offer(Session *s, const char *command, const char *reason) {
    listing_add(&s->results, STYLE_PLAIN, "Next: `%s`, %s.", command, reason)->command =
        arena_str(&s->results.arena, str_of(command)).ptr;
}

static bool is_other_float(const Type *type) {
    Dtype dtype = dtype_of(type);
    return (dtype_is_real(dtype) && dtype != DTYPE_F32) || dtype == DTYPE_C128;
}

static bool reads_other_float(const Op *op) {
    each_operand (use, op)
        if (is_other_float(use->type))
            return true;
    return op->result_count && is_other_float(op->results->type);
}

static void offer_general_steps(Session *s) {
    bool freezes = false, narrows = false;
    vec_each (problem, &s->problems.list) {
        const Op *op = op_inner((*problem)->op);
        freezes |= refusal_of(*problem) && is_variable(op);
        narrows |= refusal_of(*problem) && reads_other_float(op);
    }
    if (freezes)
        offer(s, "freeze", "which turns the variables into constants");
    if (narrows)
        offer(s, "float32", "if single precision is enough");
}

/* Returns how many refused ops the cut would leave out. */
static size_t offer_cut(Session *s, const char *verb, const ValueList *values, size_t refused,
                        const char *place) {
    if (!values->count || values->count > LONGEST_CUT)
        return 0;
    Buf command = {0}, reason = {0};
    buf_puts(&command, verb);
    vec_each (value, values) {
        buf_char(&command, ' ');
        command_quote_word(&command, running_name(s, node_of_value(*value)));
    }
    buf_printf(&reason, "which leaves the %s-processing, with %zu of them, to your own code", place,
               refused);
    offer(s, buf_cstr(&command), buf_cstr(&reason));
    buf_free(&command);
    buf_free(&reason);
    return refused;
}

/* Returns how many ops are refused for an unknown size, which no recipe can cure. */
static size_t advise_on_shapes(Session *s) {
    size_t count = 0;
    vec_each (problem, &s->problems.list)
        count += refusal_of(*problem) == REFUSED_DYNAMIC;
    if (count)
        listing_add(&s->results, STYLE_PLAIN,
                    "A static shape is wanted for %zu of them. If the unknown size is an input's, "
                    "pin it with `shape INPUT SHAPE` and adapt again.",
                    count);
    return count;
}

static void list_what_is_left(Session *s, const OpList *refused) {
    listing_add(&s->results, STYLE_STRONG, "%s still refuses %zu node%s:", s->check->name,
                refused->count, plural(refused->count));
    list_refused_kinds(s);
    offer_general_steps(s);
    size_t dynamic = advise_on_shapes(s);
    session_infer(s, NULL);
    Cuts cuts = cuts_around(refused, session_module(s), session_flow(s), &s->inference);
    size_t rest = refused->count - offer_cut(s, "inputs", &cuts.inputs, cuts.before, "pre");
    rest -= offer_cut(s, "outputs", &cuts.outputs, cuts.after, "post");
    if (rest && dynamic < refused->count)
        listing_add(&s->results, STYLE_PLAIN,
                    "No cut is evident for %zu of them. A recipe of your own can replace an op.",
                    rest);
    cuts_free(&cuts);
}

static bool has_vast_values(Session *s) {
    double total = 0;
    each_nested (op, session_module(s)->root) {
        for (uint32_t i = 0; !op->region_count && i < op->result_count; i++) {
            const Tensor *known = inferred_tensor(&s->inference, &op->results[i]);
            int64_t count = known ? shape_count(&known->shape) : 0;
            if (count > MOST_ELEMENTS_OF_ONE || (total += (double)MAX(count, 0)) > MOST_ELEMENTS)
                return true;
        }
    }
    return false;
}

static bool is_costly_to_run(Session *s) {
    const Op *main = main_function(session_module(s));
    if (!main)
        return false;
    Recursion sizes = {0};
    Costs costs = {0};
    session_infer(s, NULL);
    count_model_costs(s, main, &costs, NULL);
    bool is_costly = (double)costs.all.cost.multiply_adds > MOST_MULTIPLY_ADDS ||
                     expanded_size(&sizes, main) > MOST_OPS || has_vast_values(s);
    costs_free(&costs);
    recursion_free(&sizes);
    return is_costly;
}

/* The comparison is with the file as it was opened, so an earlier edit may be why it fails. */
static void check_result(Session *s) {
    if (is_costly_to_run(s)) {
        session_remark(s,
                       "The result is not checked, since that would take long; `check` does it.");
        s->remark_matters = true;
    } else if (!cmd_check(s, (Args){0}) && !interrupted) {
        session_remark(s, "`check` says: %s.", buf_cstr(&s->error));
        s->remark_matters = true;
        s->error.len = 0;
    }
}

/* A model that keeps its variables goes back as a SavedModel, which `optimize` would take apart. */
static bool run_adapting_pass(Session *s, Command command) {
    Module *module = session_module(s);
    if (module->saved_resources && module_has_variables(module)) {
        command.pass = &cure_pass;
        session_remark(
            s, "The model keeps its variables, so it is not optimized; save it as a folder.");
        s->remark_matters = true;
    }
    return cmd_own_pass(s, (Args){&command});
}

bool cmd_adapt(Session *s, Args args) {
    if (!session_choose_target(s, args.words[0]))
        return false;
    take_as_converter_does(s, FREEZE_SAVED_UNWRITTEN);
    if (!run_adapting_pass(s, *args.command))
        return false;
    if (journal_has_uncommitted(&session_module(s)->journal))
        check_result(s);
    Pace pace = until_interrupted();
    if (interrupted || !session_check(s, &pace))
        return session_fail_interrupted(s);
    OpList refused = {0};
    vec_each (problem, &s->problems.list)
        if (refusal_of(*problem) && (*problem)->severity == SEVERITY_ERROR)
            vec_push(&refused, (*problem)->op);
    s->found_errors |= refused.count > 0;
    if (refused.count)
        list_what_is_left(s, &refused);
    else
        session_remark(s, "%s refuses nothing.", s->check->name);
    if (!s->screen)
        write_problems(s, &s->problems, NULL);
    vec_free(&refused);
    return true;
}
