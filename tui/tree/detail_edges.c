/* A node's inputs, results and users. */
#include "dialects/tf/calls.h"
#include "ir/naming.h"
#include "ir/text/print.h"
#include "tui/drawing/canvas.h"
#include "tui/tree/detail_parts.h"

static bool is_data(const Type *type) {
    return !type_is_control(type) && !type_is_token(type);
}

/* Names. A list's items have none of their own. */

static Str name_among(const TfArgs *args, uint32_t index) {
    for (size_t i = 0; i < args->count && !args->items[i].is_list; i++)
        if (i == index)
            return str_of(args->items[i].name);
    return (Str){0};
}

static Str parameter_name(const Use *use) {
    const Op *call = use->user, *callee = callee_of(call, callee_count(call) - 1);
    uint32_t index = use_index(use) - first_call_argument(call);
    const BlockHead *head = callee ? op_body(callee)->head : NULL;
    return head && index < head->arg_count ? argument_name(&head->args[index]) : (Str){0};
}

static Str input_name(const Use *use) {
    const TfOp *signature = detail_signature(use->user);
    if (call_kind(use->user) && use_index(use) >= first_call_argument(use->user))
        return parameter_name(use);
    if (!signature || (signature->traits & TF_OTHER_ARGUMENTS))
        return (Str){0};
    if (!tf_signature(use->user))
        return name_among(&signature->inputs, use_index(use));
    const TfArg *argument = use_argument(use);
    return argument ? str_of(argument->name) : (Str){0};
}

static Str result_name(const Op *op, uint32_t index) {
    const TfOp *signature = detail_signature(op_inner(op));
    return signature ? name_among(&signature->outputs, index) : (Str){0};
}

/* Edges. */

typedef struct Edges {
    UseList uses;
    bool are_inputs;
    int name_width;
    Vec(const Use *) at_fault; /* sorted by address */
} Edges;

static int by_address(const void *a, const void *b) {
    uintptr_t x = (uintptr_t) * (const Use *const *)a, y = (uintptr_t) * (const Use *const *)b;
    return (x > y) - (x < y);
}

static void gather_faults(const Detail *detail, Edges *edges) {
    const Diagnostics *problems = &detail->session->problems;
    if (!edges->uses.count || !session_problems_are_current(detail->session))
        return;
    for (size_t i = 0; i < MIN(problems->list.count, MOST_PROBLEMS_SEARCHED); i++)
        if (problems->list.items[i]->use)
            vec_push(&edges->at_fault, problems->list.items[i]->use);
    vec_sort(&edges->at_fault, by_address);
}

static Style style_of(const Edges *edges, const Use *use) {
    if (edges->at_fault.count && bsearch((const void *)&use, (const void *)edges->at_fault.items,
                                         edges->at_fault.count, sizeof(const Use *), by_address))
        return STYLE_ERROR;
    return type_is_control(use->type) ? STYLE_CONTROL : STYLE_PLAIN;
}

/* Starts the line, up to the name of the other end. */
static Style start_edge(Detail *detail, const Edges *edges, const Use *use, uint32_t number) {
    Buf *line = detail_line(detail), name = {0};
    Style style = style_of(edges, use);
    if (!is_data(use->type)) {
        buf_spaces(line, edges->name_width ? (size_t)edges->name_width + 1 : 0);
        styled(line, style, str_of(type_is_token(use->type) ? "  ⟲ " : "  ┄ "));
    } else {
        styledf(line, STYLE_FAINT, "%u ", number);
        if (edges->name_width) {
            styled(&name, STYLE_KIND, input_name(use));
            styled_shortened(line, buf_str(&name), edges->name_width);
            buf_spaces(line,
                       1 + (size_t)MAX(edges->name_width - (int)text_width(buf_str(&name)), 0));
        }
        styled(line, STYLE_FAINT, str_of(edges->are_inputs ? "← " : "→ "));
    }
    styled(line, style, str_of(style == STYLE_ERROR ? "✗ " : ""));
    buf_free(&name);
    return style;
}

static void write_token_kind(Buf *out, const Type *type) {
    styled(out, STYLE_FAINT, str_of(type_is_token(type) ? "back edge" : "control"));
}

static void describe_input(Detail *detail, const Edges *edges, uint32_t index) {
    const Use *use = edges->uses.items[index];
    Buf name = {0}, right = {0};
    styled_value(&name, start_edge(detail, edges, use, index), detail_module(detail), use->value);
    if (is_data(use->type))
        detail_write_inferred(&right, detail, use->value);
    else
        write_token_kind(&right, use->type);
    detail_end_fitted(detail, &name, &right, node_of_value(use->value));
}

static bool are_twins(const UseList *uses, size_t first, size_t second) {
    const Use *a = uses->items[first], *b = second < uses->count ? uses->items[second] : NULL;
    return b && a->user == b->user && a->value == b->value && !type_is_control(a->type);
}

static void describe_user(Detail *detail, const Edges *edges, uint32_t index) {
    const Use *use = edges->uses.items[index];
    Buf name = {0}, right = {0};
    Style style = start_edge(detail, edges, use, value_op(use->value) ? use->value->index : 0);
    styled_op(&name, style, op_has(use->user, TRAIT_TERMINATOR) ? use->user : op_outer(use->user));
    if (are_twins(&edges->uses, index, index + 1) ||
        (index && are_twins(&edges->uses, index, index - 1)))
        styledf(&name, STYLE_FAINT, " as input %u", use_index(use));
    if (!is_data(use->type))
        write_token_kind(&right, use->type);
    else if (!detail->shows_all)
        styled(&right, STYLE_KIND, use->user->kind->short_name);
    detail_end_fitted(detail, &name, &right, node_of_op(op_outer(use->user)));
}

static void describe_edges(Detail *detail, Edges *edges) {
    enum { WIDEST_NAME = 14 };
    LineRange *range = edges->are_inputs ? &detail->inputs : &detail->users;
    *range = (LineRange){detail->out->lines.count, MIN(edges->uses.count, detail->most_edges)};
    detail->heading = edges->are_inputs ? "inputs" : "users";
    gather_faults(detail, edges);
    for (size_t i = 0; edges->are_inputs && !detail->shows_all && i < range->count; i++)
        if (is_data(edges->uses.items[i]->type))
            edges->name_width =
                MAX(edges->name_width, (int)MIN(input_name(edges->uses.items[i]).len, WIDEST_NAME));
    for (uint32_t i = 0; i < range->count; i++)
        (edges->are_inputs ? describe_input : describe_user)(detail, edges, i);
    if (edges->uses.count > range->count)
        detail_say_more(detail);
    vec_free(&edges->uses);
    vec_free(&edges->at_fault);
}

void describe_inputs(Detail *detail, const Op *op) {
    UseList uses = {0};
    NumberedOperands operands = numbered_operands_of(op);
    if (executor_op(op_inner(op)) == EXEC_ISLAND)
        node_inputs(op, &uses);
    else
        for (uint32_t i = 0; i < operands.count && i <= detail->most_edges; i++)
            vec_push(&uses, numbered_operand(operands, i));
    if (executor_op(op) == EXEC_SINK && op->operand_count)
        vec_push(&uses, op->operands);
    describe_edges(detail, &(Edges){uses, .are_inputs = true});
}

static int by_result_and_user(const void *a, const void *b) {
    const Use *x = *(Use *const *)a, *y = *(Use *const *)b;
    if (x->value != y->value)
        return x->value->index < y->value->index ? -1 : 1;
    return x->user != y->user ? (x->user->id < y->user->id ? -1 : 1) : (x > y) - (x < y);
}

void describe_users(Detail *detail, const Value *values, uint32_t count) {
    UseList uses = {0};
    for (uint32_t i = 0; i < count; i++)
        for (Use *use = values[i].uses; use && uses.count <= detail->most_edges; use = use->next)
            vec_push(&uses, use);
    vec_sort(&uses, by_result_and_user);
    describe_edges(detail, &(Edges){uses});
}

/* Results. */

void describe_value(Detail *detail, Value *value) {
    Buf name = {0}, right = {0};
    detail_line(detail);
    styled_value(&name, STYLE_PLAIN, detail_module(detail), value);
    detail_write_inferred(&right, detail, value);
    detail_end_fitted(detail, &name, &right, node_of_value(value));
}

/* The file keeps its own type until `infer` writes the inferred one. */
void describe_stated(Detail *detail, const Value *value) {
    if (inferred_type(&detail->session->inference, detail_module(detail), value) == value->type)
        return;
    Buf *line = detail_line(detail), type = {0};
    styled(line, STYLE_FAINT, STR("    stated as"));
    buf_char(line, MARKUP_RIGHT);
    styled_type(&type, value->type);
    styled(line, STYLE_FAINT, STR(""));
    strip_markup(line, buf_str(&type));
    detail_end(detail, (NodeRef){0});
    buf_free(&type);
}

const Value *detail_only_result(const Op *op) {
    return op->result_count && is_data(op->results->type) &&
                   (op->result_count == 1 || !is_data(op->results[1].type))
               ? op->results
               : NULL;
}

void describe_results(Detail *detail, const Op *op) {
    detail->heading = "results";
    for (uint32_t i = 0; i < MIN(op->result_count, detail->most_edges); i++) {
        const Value *value = &op->results[i];
        if (!is_data(value->type))
            continue;
        Buf name = {0}, right = {0};
        styledf(detail_line(detail), STYLE_FAINT, "%u %s", i, detail->shows_all ? "  " : "");
        if (detail->shows_all)
            print_value_to(&name, detail_module(detail), value);
        else
            styled(&name, STYLE_KIND, result_name(op, i));
        detail_write_inferred(&right, detail, value);
        detail_end_fitted(detail, &name, &right, (NodeRef){0});
        if (detail->shows_all)
            describe_stated(detail, value);
    }
}
