/* Reading the dialect's custom syntax. */
#include "dialects/tf_executor/executor.h"
#include "ir/text/parser.h"

static void add_control_result(Parser *p) {
    draft_add_result(p, control_type(p->module));
}

static void parse_control_operands(Parser *p) {
    size_t first = draft_operand_count(p);
    if (parse_sees(p, '(') && parse_operands_in_parentheses(p))
        draft_type_operands(p, first, control_type(p->module));
}

static void require_operands(Parser *p, size_t count, const char *what) {
    if (draft_operand_count(p) < count)
        parse_expected(p, what);
}

/* The short forms give one type: that of the first `data_count` operands, before the controls. */
static const Type *parse_data_type(Parser *p, size_t data_count) {
    const Type *type = parse_type(p);
    if (parse_sees(p, ','))
        parse_fail(p, "expected one type, or a whole signature with '->'");
    draft_type_operands(p, 0, type);
    draft_type_operands(p, data_count, control_type(p->module));
    return type;
}

/* Reads the colon, and then the long form's signature if that is what follows. */
static bool parse_long_form(Parser *p) {
    parse_expect(p, ':');
    bool is_long = parse_sees_signature(p);
    if (is_long)
        parse_signature(p);
    return is_long;
}

static void set_second_operand_type(Parser *p, const char *type) {
    if (!p->error)
        p->operands.items[p->draft->operands + 1].type = type_named(p->module, type);
}

void executor_parse_graph(Parser *p) {
    const Block *body = parse_body(p, NULL, 0);
    if (body && executor_op(body->last) == EXEC_FETCH)
        for (uint32_t i = 0, count = data_operand_count(body->last); i < count; i++)
            draft_add_result(p, body->last->operands[i].type);
    /* Without a sound fetch the results cannot be known, and the fault is not here. */
    if (body && sound_executor_op(body->last) != EXEC_FETCH)
        draft_guess_results(p, 0);
    parse_optional_attrs(p);
}

void executor_parse_island(Parser *p) {
    parse_control_operands(p);
    const Block *body =
        parse_accept_word(p, "wraps") ? parse_wrapped_op(p) : parse_body(p, NULL, 0);
    if (body && (body->last->flags & OP_BROKEN))
        draft_guess_results(p, 1);
    else if (body)
        each_operand (use, body->last)
            draft_add_result(p, use->type);
    add_control_result(p);
    parse_optional_attrs(p);
}

void executor_parse_switch(Parser *p) {
    parse_operands(p);
    require_operands(p, 2, "the data and a predicate");
    if (!parse_long_form(p)) {
        const Type *type = parse_data_type(p, 1);
        set_second_operand_type(p, "tensor<i1>");
        draft_add_result(p, type);
        draft_add_result(p, type);
        add_control_result(p);
    }
    parse_optional_attrs(p);
}

void executor_parse_switch_n(Parser *p) {
    parse_operand(p);
    parse_expect(p, ',');
    parse_operand(p);
    parse_expect_word(p, "of");
    int64_t count = parse_integer(p);
    if (count < 1 || count >= MAX_RESULTS)
        parse_fail(p, "the number of outputs must be from 1 to %d", MAX_RESULTS - 1);
    draft_add_property(p, "num_outs", attr_integer(p->module, count, "i64"));
    parse_control_operands(p);
    parse_expect(p, ':');
    const Type *type = parse_data_type(p, 1);
    set_second_operand_type(p, "tensor<i32>");
    while (!p->error && count--)
        draft_add_result(p, type);
    add_control_result(p);
    parse_optional_attrs(p);
}

void executor_parse_merge(Parser *p) {
    size_t count = parse_operands(p);
    if (!parse_long_form(p)) {
        if (count < 2)
            parse_fail(p, "a Merge with a single type needs two data operands");
        draft_add_result(p, parse_data_type(p, 2));
        draft_add_result(p, type_named(p->module, "tensor<i32>"));
        add_control_result(p);
    }
    parse_optional_attrs(p);
}

static void parse_one_in_one_out(Parser *p, bool has_long_form) {
    if (!has_long_form)
        parse_expect(p, ':');
    if (!has_long_form || !parse_long_form(p)) {
        draft_add_result(p, parse_data_type(p, 1));
        add_control_result(p);
    }
    parse_optional_attrs(p);
}

static void parse_data_and_controls(Parser *p) {
    parse_operands(p);
    require_operands(p, 1, "a value such as %0");
}

void executor_parse_enter(Parser *p) {
    parse_data_and_controls(p);
    parse_expect_word(p, "frame");
    draft_add_property(p, "frame_name", attr_string(p->module, parse_string(p)));
    int64_t parallel = parse_accept_word(p, "parallel_iterations") ? parse_integer(p)
                                                                   : DEFAULT_PARALLEL_ITERATIONS;
    draft_add_property(p, "is_constant", attr_bool(p->module, parse_accept_word(p, "constant")));
    draft_add_property(p, "parallel_iterations", attr_integer(p->module, parallel, "i64"));
    parse_one_in_one_out(p, true);
}

void executor_parse_exit(Parser *p) {
    parse_data_and_controls(p);
    parse_one_in_one_out(p, false);
}

void executor_parse_loop_cond(Parser *p) {
    parse_data_and_controls(p);
    parse_one_in_one_out(p, true);
}

void executor_parse_source(Parser *p) {
    parse_expect(p, ':');
    draft_add_result(p, parse_type(p));
    draft_add_result(p, token_type(p->module));
    add_control_result(p);
    parse_optional_attrs(p);
}

void executor_parse_sink(Parser *p) {
    parse_expect(p, '[');
    parse_operand(p);
    parse_expect(p, ']');
    parse_operands(p);
    require_operands(p, 2, "the value for the next iteration");
    parse_expect(p, ':');
    parse_data_type(p, 2);
    if (!p->error)
        p->operands.items[p->draft->operands].type = token_type(p->module);
    parse_optional_attrs(p);
}

void executor_parse_control_trigger(Parser *p) {
    parse_operands(p);
    draft_type_operands(p, 0, control_type(p->module));
    add_control_result(p);
    parse_optional_attrs(p);
}
