#include "dialects/analysis/query.h"

#include "dialects/analysis/bodies.h"
#include "dialects/analysis/call_index.h"
#include "ir/naming.h"
#include "ir/symbols.h"
#include "ir/text/print.h"

#include <ctype.h>
#include <fnmatch.h>
#include <regex.h>

typedef struct Term Term;

typedef struct Matcher {
    Module *module;
    const Flow *flow;
    const Inference *inference;
    Table with_errors, with_warnings;
    CallIndex calls;
    bool **in_loop; /* for each term about frames: by id, the functions that such a loop runs */
    Buf printed, terminated;
} Matcher;

typedef bool Test(Matcher *m, const Term *term, NodeRef node);

typedef enum Syntax { EXACT, PART, GLOB, REGEX } Syntax;

struct Term {
    Test *test;
    Str key, pattern; /* terminated */
    Syntax syntax;
    regex_t regex;
    size_t index;
    bool is_negated, ignores_case;
};

Str op_device(const Op *op) {
    Str device = attr_to_str(op_attr(op_inner(op), "device"));
    return device.len ? device : attr_to_str(op_attr(op, "device"));
}

bool type_is_dynamic(const Type *type) {
    if (type->kind != TYPE_TENSOR)
        return false;
    for (int i = 0; i < type->rank; i++)
        if (type->dims[i] == DYNAMIC)
            return true;
    return type->rank == UNRANKED;
}

static bool fits(Matcher *m, const Term *term, Str text) {
    if (term->ignores_case || term->syntax >= GLOB) {
        m->terminated.len = 0;
        buf_add(&m->terminated, text);
        for (size_t i = 0; term->ignores_case && i < text.len; i++)
            m->terminated.data[i] = (char)tolower((unsigned char)text.ptr[i]);
        text = buf_str(&m->terminated);
    }
    if (term->syntax == EXACT)
        return str_eq(text, term->pattern);
    if (term->syntax == PART)
        return text.len && str_find(text, term->pattern);
    return term->syntax == GLOB ? fnmatch(term->pattern.ptr, buf_cstr(&m->terminated), 0) == 0
                                : regexec(&term->regex, buf_cstr(&m->terminated), 0, NULL, 0) == 0;
}

static bool test_name(Matcher *m, const Term *term, NodeRef node) {
    m->printed.len = 0;
    if (node_is_argument(node))
        value_label(&m->printed, m->module, node.value);
    else
        op_label(&m->printed, node.op);
    return fits(m, term, buf_str(&m->printed));
}

static bool test_op(Matcher *m, const Term *term, NodeRef node) {
    const OpKind *kind = op_inner(node.op)->kind;
    return node_is_argument(node) ? fits(m, term, STR("argument"))
                                  : fits(m, term, kind->name) || fits(m, term, kind->short_name);
}

static bool test_dialect(Matcher *m, const Term *term, NodeRef node) {
    Str name = op_inner(node.op)->kind->name;
    return !node_is_argument(node) && fits(m, term, str_cut(&name, '.'));
}

static const Type *type_of(const Matcher *m, const Value *value) {
    return inferred_type(m->inference, m->module, value);
}

static bool test_type(Matcher *m, const Term *term, NodeRef node) {
    for (uint32_t i = 0; i < node_output_count(node); i++) {
        const Type *type = type_of(m, &node.value[i]);
        Str inside = type->kind == TYPE_TENSOR
                         ? str_between(type->text.ptr + strlen("tensor<"), str_end(type->text) - 1)
                         : type->text;
        if (fits(m, term, type->text) || fits(m, term, inside) ||
            fits(m, term, type_element(type)->text))
            return true;
    }
    return false;
}

static bool test_rank(Matcher *m, const Term *term, NodeRef node) {
    for (uint32_t i = 0; i < node_output_count(node); i++) {
        const Type *type = type_of(m, &node.value[i]);
        if (type->kind != TYPE_TENSOR || type->rank == UNRANKED)
            continue;
        m->printed.len = 0;
        buf_int(&m->printed, type->rank);
        if (fits(m, term, buf_str(&m->printed)))
            return true;
    }
    return false;
}

static bool test_dimension(Matcher *m, const Term *term, NodeRef node) {
    for (uint32_t i = 0; i < node_output_count(node); i++) {
        Shape shape = inferred_shape(m->inference, &node.value[i]);
        for (int axis = 0; axis < shape.rank; axis++) {
            m->printed.len = 0;
            inference_print_size(&m->printed, m->inference, shape.dims[axis]);
            if (fits(m, term, buf_str(&m->printed)))
                return true;
        }
    }
    return false;
}

static bool test_device(Matcher *m, const Term *term, NodeRef node) {
    return !node_is_argument(node) && fits(m, term, op_device(node.op));
}

static bool is_fitting_while(Matcher *m, const Term *term, Op *op) {
    return bodies_kind(op) == CALL_WHILE && test_name(m, term, node_of_op(op_outer(op)));
}

/* Looks no further than the op's own function. */
static bool is_in_fitting_loop(Matcher *m, const Term *term, const Op *op) {
    for (Op *around = op_parent(op); around; around = op_parent(around))
        if (is_fitting_while(m, term, around))
            return true;
    const Op *in_graph = enclosing_node(op);
    for (const Context *context = in_graph ? flow_node(m->flow, in_graph)->context : NULL; context;
         context = context->frame->parent)
        if (context->frame->kind == CONTEXT_FRAME && fits(m, term, context->frame->name))
            return true;
    return false;
}

static const bool *functions_in_loop(Matcher *m, const Term *term) {
    bool **reached = &m->in_loop[term->index];
    if (*reached)
        return *reached;
    OpList callers = {0};
    *reached = mem_zeroed(m->module->op_count, sizeof(bool));
    call_index_update(&m->calls, m->module, NULL);
    vec_each (site, &m->calls.sites)
        if (is_fitting_while(m, term, site->caller) || is_in_fitting_loop(m, term, site->caller))
            vec_push(&callers, site->caller);
    mark_functions_reached(&callers, *reached, NULL);
    vec_free(&callers);
    return *reached;
}

static bool test_frame(Matcher *m, const Term *term, NodeRef node) {
    const Op *function = op_function(node.op);
    return is_in_fitting_loop(m, term, node.op) ||
           (node_is_argument(node) && is_fitting_while(m, term, node.op)) ||
           (function && functions_in_loop(m, term)[function->id]);
}

static bool is_loop(Matcher *m, const Term *term, NodeRef node) {
    return !node_is_argument(node) && op_is_loop(node.op);
}

static bool is_cond(Matcher *m, const Term *term, NodeRef node) {
    if (node_is_argument(node))
        return false;
    const Context *cond =
        enclosing_node(node.op) == node.op ? flow_node(m->flow, node.op)->construct : NULL;
    return op_has_branches(node.op) || (cond && context_is_cond(cond) && cond->opener == node.op);
}

static bool is_in_model(Matcher *m, const Term *term, NodeRef node) {
    call_index_find_model(&m->calls, m->module, NULL);
    return op_is_in_model(&m->calls, node.op);
}

static bool test_function(Matcher *m, const Term *term, NodeRef node) {
    const Op *function = op_function(node.op);
    return function && fits(m, term, op_symbol(function));
}

/* A value fits with its type or without: `3 : i64` is also 3, and so is dense<3>. */
static bool test_attribute(Matcher *m, const Term *term, NodeRef node) {
    const Attr *attr = dict_find(op_inner(node.op)->attrs, term->key);
    if (!attr || node_is_argument(node))
        return false;
    if (!attr->is_raw && fits(m, term, attr->text) && (attr->text.len || attr->kind == ATTR_STRING))
        return true;
    m->printed.len = 0;
    print_attr_excerpt(&m->printed, m->module, attr);
    Str text = buf_str(&m->printed), inside = text;
    str_cut(&inside, '<');
    return fits(m, term, text) ||
           (attr->kind == ATTR_DENSE && fits(m, term, str_cut(&inside, '>')));
}

static bool is_dynamic(Matcher *m, const Term *term, NodeRef node) {
    for (uint32_t i = 0; i < node_output_count(node); i++)
        if (type_is_dynamic(type_of(m, &node.value[i])))
            return true;
    return false;
}

static bool is_unranked(Matcher *m, const Term *term, NodeRef node) {
    for (uint32_t i = 0; i < node_output_count(node); i++)
        if (node.value[i].type->kind == TYPE_TENSOR && type_of(m, &node.value[i])->rank == UNRANKED)
            return true;
    return false;
}

static bool is_unused(Matcher *m, const Term *term, NodeRef node) {
    uint32_t count = node_is_argument(node) ? 1 : node.op->result_count;
    for (uint32_t i = 0; i < count; i++)
        if (node.value[i].uses)
            return false;
    return count > 0;
}

static bool has_error(Matcher *m, const Term *term, NodeRef node) {
    return !node_is_argument(node) && set_slot(&m->with_errors, node.op)->item;
}

static bool has_warning(Matcher *m, const Term *term, NodeRef node) {
    return !node_is_argument(node) && set_slot(&m->with_warnings, node.op)->item;
}

static const struct {
    const char *key, *state; /* only `is` has states */
    Test *test;
} tests[] = {
    {"name", NULL, test_name},         {"op", NULL, test_op},
    {"dialect", NULL, test_dialect},   {"type", NULL, test_type},
    {"rank", NULL, test_rank},         {"dim", NULL, test_dimension},
    {"device", NULL, test_device},     {"frame", NULL, test_frame},
    {"function", NULL, test_function}, {"is", "dynamic", is_dynamic},
    {"is", "unranked", is_unranked},   {"is", "unused", is_unused},
    {"is", "error", has_error},        {"is", "warning", has_warning},
    {"is", "loop", is_loop},           {"is", "cond", is_cond},
    {"is", "model", is_in_model},
};

static Test *test_for(Str key, Str pattern) {
    for (size_t i = 0; i < COUNT_OF(tests); i++)
        if (str_is(key, tests[i].key) && (!tests[i].state || str_is(pattern, tests[i].state)))
            return tests[i].test;
    return str_is(key, "is") ? NULL : test_attribute;
}

static bool is_between(Str text, char mark) {
    return text.len > 1 && text.ptr[0] == mark && text.ptr[text.len - 1] == mark;
}

static bool compile(Term *term, Buf *error) {
    int status = regcomp(&term->regex, term->pattern.ptr, REG_EXTENDED | REG_NOSUB);
    if (status == 0)
        return true;
    fail(error, "/%s/ is not a regular expression: ", term->pattern.ptr);
    size_t size = regerror(status, &term->regex, NULL, 0);
    regerror(status, &term->regex, buf_extend(error, size), size);
    error->len--;
    return false;
}

bool query_add(Query *query, Str word, Buf *error) {
    Term *term = arena_new(&query->arena, Term);
    term->is_negated = str_starts(word, STR("!"));
    Str pattern = str_skip(word, term->is_negated);
    bool has_key = pattern.len && memchr(pattern.ptr, '=', pattern.len);
    Str key = has_key ? str_trim(str_cut(&pattern, '=')) : STR("name");
    pattern = str_trim(pattern);
    bool is_regex = is_between(pattern, '/');
    if (is_regex || is_between(pattern, '"') || is_between(pattern, '\''))
        pattern = (Str){pattern.ptr + 1, pattern.len - 2};
    term->test = test_for(key, pattern);
    if (!term->test)
        return fail(
            error,
            "is= takes dynamic, unranked, unused, loop, cond, model, error or warning, not %.*s",
            STR_ARG(pattern));
    term->key = arena_str(&query->arena, str_skip(key, str_starts(key, STR(".")) ? 1 : 0));
    term->pattern = arena_str(&query->arena, pattern);
    term->syntax = is_regex                           ? REGEX
                   : strpbrk(term->pattern.ptr, "*?") ? GLOB
                   : has_key                          ? EXACT
                                                      : PART;
    term->index = query->terms.count;
    term->ignores_case = term->syntax != EXACT || term->test == test_op;
    for (size_t i = 0; i < pattern.len; i++)
        term->ignores_case &= !isupper((unsigned char)pattern.ptr[i]);
    if (is_regex && !compile(term, error))
        return false;
    query->needs_flow |= term->test == test_frame || term->test == is_cond;
    query->needs_shapes |= term->test == test_type || term->test == test_rank ||
                           term->test == test_dimension || term->test == is_dynamic ||
                           term->test == is_unranked;
    query->needs_problems |= term->test == has_error || term->test == has_warning;
    vec_push(&query->terms, term);
    return true;
}

static void consider(Matcher *m, const Query *query, NodeRef node, NodeRefs *matches) {
    vec_each (term, &query->terms)
        if ((*term)->test(m, *term, node) == (*term)->is_negated)
            return;
    vec_push(matches, node);
}

/* Of what only holds a graph together, just a part with a problem is worth finding. */
static bool is_node(const Query *query, const Op *op) {
    bool is_plumbing = op_has(op, TRAIT_TERMINATOR | TRAIT_SYMBOL_TABLE) ||
                       (executor_op(op) == EXEC_SINK && next_iteration_partner(op));
    return op_outer(op) == op && (!is_plumbing || query->needs_problems);
}

void query_run(const Query *query, Module *module, const Flow *flow, const Inference *inference,
               const Diagnostics *problems, NodeRefs *matches) {
    Matcher m = {.module = module, .flow = flow, .inference = inference};
    m.in_loop = mem_zeroed(query->terms.count + 1, sizeof(bool *));
    for (size_t i = 0; problems && i < problems->list.count && pace_step(query->pace); i++) {
        const Diagnostic *problem = problems->list.items[i];
        set_add(problem->severity == SEVERITY_ERROR ? &m.with_errors : &m.with_warnings,
                op_outer(problem->op));
    }
    each_nested_paced (op, module->root, query->pace) {
        if (is_node(query, op))
            consider(&m, query, node_of_op(op), matches);
        each_region (region, op)
            each_block (block, region)
                for (uint32_t i = 0; i < block->head->arg_count; i++)
                    consider(&m, query, (NodeRef){op, &block->head->args[i]}, matches);
    }
    for (size_t i = 0; i < query->terms.count; i++)
        free(m.in_loop[i]);
    free(m.in_loop);
    call_index_free(&m.calls);
    table_free(&m.with_errors);
    table_free(&m.with_warnings);
    buf_free(&m.printed);
    buf_free(&m.terminated);
}

void query_free(Query *query) {
    vec_each (term, &query->terms)
        if ((*term)->syntax == REGEX)
            regfree(&(*term)->regex);
    vec_free(&query->terms);
    arena_free(&query->arena);
}
