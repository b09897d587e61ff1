/* Commands that sum up the document: its interface, its costs and its ops. */
#include "dialects/analysis/bodies.h"
#include "dialects/analysis/likely_outputs.h"
#include "dialects/builtin/func.h"
#include "dialects/formats/formats.h"
#include "dialects/formats/graphdef/meta_graph.h"
#include "dialects/tf/entry.h"
#include "dialects/tf/inputs.h"
#include "dialects/tf/op_table.h"
#include "ir/kind_counts.h"
#include "ir/naming.h"
#include "ir/symbols.h"
#include "rewrite/edits/edits.h"
#include "rewrite/graph/surgery.h"
#include "tui/commands/handlers.h"
#include "tui/screen/screen.h"
#include "tui/session/cost_text.h"
#include "tui/session/shape_text.h"

enum { MOST_LISTED = 20, NAME_COLUMN = 40, KEY_COLUMN = 22 };

static void add_heading(Listing *out, const char *title) {
    listing_end_line(out);
    listing_add(out, STYLE_STRUCTURE, "%s", title);
}

static void pad_draft(Listing *out, size_t width) {
    buf_spaces(&out->draft, 2 + width - MIN(text_width(buf_str(&out->draft)), width));
}

static Str kind_of(NodeRef node) {
    return node_is_argument(node) ? STR("argument") : op_inner(node.op)->kind->name;
}

static void draft_name(Listing *out, NodeRef node) {
    buf_puts(&out->draft, "  ");
    if (node.value && (node_is_argument(node) || node.value->index))
        styled_value(&out->draft, STYLE_PLAIN, op_module(node.op), node.value);
    else
        styled_op(&out->draft, STYLE_PLAIN, node.op);
    const Op *function = op_function(node.op);
    if (function && function != node.op && !symbol_is_public(function))
        styled_op(&out->draft, STYLE_FAINT, function);
}

static Line *list_node_in_columns(Session *s, NodeRef node, size_t name_width, size_t kind_width) {
    Listing *out = &s->results;
    draft_name(out, node);
    pad_draft(out, name_width);
    styled(&out->draft, STYLE_KIND, kind_of(node));
    if (node.value && !type_is_control(node.value->type)) {
        buf_spaces(&out->draft, 2 + kind_width - MIN(kind_of(node).len, kind_width));
        styled_inferred_type(&out->draft, session_shapes(s), node.value);
    }
    Line *line = listing_end_line(out);
    line->node = node;
    return line;
}

Line *list_node(Session *s, NodeRef node) {
    return list_node_in_columns(s, node, NAME_COLUMN, 0);
}

/* Frees the list. */
static void list_some(Session *s, NodeRefs *nodes) {
    size_t count = MIN(nodes->count, MOST_LISTED), name_width = 0, kind_width = 0;
    for (size_t i = 0; i < count; i++) {
        draft_name(&s->results, nodes->items[i]);
        name_width = MAX(name_width, text_width(buf_str(&s->results.draft)));
        s->results.draft.len = 0;
        kind_width = MAX(kind_width, kind_of(nodes->items[i]).len);
    }
    for (size_t i = 0; i < count; i++)
        list_node_in_columns(s, nodes->items[i], MIN(name_width, NAME_COLUMN), kind_width);
    if (count < nodes->count)
        listing_add(&s->results, STYLE_FAINT, "  … and more");
    vec_free(nodes);
}

static void list_inputs(Session *s, const Op *function) {
    add_heading(&s->results, "Inputs");
    ValueList inputs = {0};
    NodeRefs nodes = {0};
    list_function_inputs(function, &inputs);
    vec_each (input, &inputs)
        vec_push(&nodes, node_of_value(*input));
    list_some(s, &nodes);
    vec_free(&inputs);
}

static void list_outputs(Session *s, const Op *function) {
    const Op *graph = function_graph(function), *end = op_body(graph ? graph : function)->last;
    NodeRefs nodes = {0};
    add_heading(&s->results,
                !graph || end->operand_count ? "Outputs" : "Likely outputs (none is declared)");
    for (uint32_t i = 0; end && i < end->operand_count; i++)
        if (node_of_value(op_operand(end, i)).op)
            vec_push(&nodes, node_of_value(op_operand(end, i)));
    OpList likely = {0};
    if (graph && !end->operand_count)
        list_likely_outputs(graph, &likely, NULL);
    vec_each (node, &likely)
        vec_push(&nodes, node_of_op(*node));
    vec_free(&likely);
    list_some(s, &nodes);
}

Str session_tensor_name(Session *s, const TensorInfo *info) {
    const Stage *stage = document_stage(&s->document);
    return tensor_name_now(stage->module, &stage->source, info ? info->name : "",
                           &s->results.arena);
}

/* No op if the graph has no such tensor. */
static NodeRef node_now(Session *s, const TensorInfo *info) {
    NodeRef node = {0};
    Buf ignored = {0};
    bool is_found =
        node_lookup(session_module(s), NULL, session_tensor_name(s, info), &node, &ignored);
    buf_free(&ignored);
    return is_found ? node : (NodeRef){0};
}

/* What the signature states is shown where inference does not even know the rank. */
static void write_tensor_type(Session *s, const TensorInfo *info) {
    Module *module = session_module(s);
    const Value *value = node_now(s, info).value;
    if (value && inferred_shape(&s->inference, value).rank != UNRANKED)
        styled_inferred_type(&s->results.draft, &s->inference, value);
    else
        styled_type(
            &s->results.draft,
            import_shaped_type(module, import_dtype(module, (int)info->dtype), info->tensor_shape));
}

static void list_tensors(Session *s, const char *side, TensorInfoEntry *const *entries,
                         size_t count, int name_width) {
    Listing *out = &s->results;
    for (size_t i = 0; i < count; i++) {
        const TensorInfo *info = entries[i]->value;
        Str name = session_tensor_name(s, info);
        styledf(&out->draft, STYLE_PLAIN, "    %s %s", side, entries[i]->key);
        pad_draft(out, KEY_COLUMN);
        if (info && info->dtype) {
            styledf(&out->draft, STYLE_PLAIN, "%-*s  ", name_width, name.ptr);
            write_tensor_type(s, info);
        }
        listing_end_line(out)->command = name.len ? command_line(&out->arena, "goto", name) : NULL;
    }
}

static size_t widest_name(Session *s, TensorInfoEntry *const *entries, size_t count) {
    size_t width = 0;
    for (size_t i = 0; i < count; i++) {
        size_t length = session_tensor_name(s, entries[i]->value).len;
        width = MAX(width, MIN(length, NAME_COLUMN));
    }
    return width;
}

static void list_signature(Session *s, const ServingSignature *signature) {
    size_t inputs = widest_name(s, signature->inputs, signature->n_inputs),
           outputs = widest_name(s, signature->outputs, signature->n_outputs);
    int width = (int)MAX(inputs, outputs);
    list_tensors(s, "in ", signature->inputs, signature->n_inputs, width);
    list_tensors(s, "out", signature->outputs, signature->n_outputs, width);
}

static void list_signature_entry(Session *s, const SignatureEntry *entry) {
    listing_add(&s->results, STYLE_STRONG, "  %s", entry->key)->command =
        command_line(&s->results.arena, "signature", str_of(entry->key));
    if (entry->value)
        list_signature(s, entry->value);
}

/* Those other than `shown`, which may be NULL. */
static void list_signatures(Session *s, const SignatureEntry *shown) {
    const MetaGraph *meta = stage_meta_graph(document_stage(&s->document));
    if (meta && meta->n_signature_def > (shown != NULL))
        add_heading(&s->results, shown ? "Other signatures" : "Signatures");
    for (size_t i = 0; meta && i < meta->n_signature_def; i++)
        if (meta->signature_def[i] != shown)
            list_signature_entry(s, meta->signature_def[i]);
}

/* The one that says what the model computes, unless outputs are declared. Or NULL. */
static const SignatureEntry *model_signature(Session *s, const Op *main) {
    const Op *graph = main ? function_graph(main) : NULL,
             *fetch = graph ? op_body(graph)->last : NULL;
    return fetch && !fetch->operand_count
               ? usual_signature(stage_meta_graph(document_stage(&s->document)))
               : NULL;
}

static int by_count_then_name(const void *a, const void *b) {
    const KindCount *x = a, *y = b;
    return x->count != y->count ? (x->count < y->count) - (x->count > y->count)
                                : str_compare(x->kind->name, y->kind->name);
}

static void list_kinds(Session *s, bool of_model, Pace *pace) {
    Listing *out = &s->results;
    KindCounts counts = {0};
    each_nested_paced (op, session_module(s)->root, pace)
        if (!op_wrapped(op) && !op_has(op, TRAIT_TERMINATOR | TRAIT_ISOLATED) &&
            executor_op(op) != EXEC_GRAPH && op_is_in_model(&s->exploring.calls, op) == of_model)
            kind_counts_add(&counts, op->kind);
    vec_sort(&counts.list, by_count_then_name);
    if (of_model || counts.list.count)
        add_heading(out, of_model ? "Ops" : "Ops that the outputs do not need");
    vec_each (item, &counts.list) {
        styledf(&out->draft, STYLE_PLAIN, "%8zu  ", item->count);
        listing_add(out, STYLE_KIND, "%s", item->kind->name.ptr)->command =
            command_line(&out->arena, "instances", item->kind->name);
    }
    kind_counts_free(&counts);
}

/* The functions, the loops or the conds. */
typedef struct Census {
    NodeRefs of_model;
    size_t others;
} Census;

static void count_in(Census *census, const CallIndex *calls, Op *op) {
    if (op_is_in_model(calls, op))
        vec_push(&census->of_model, node_of_op(op));
    else
        census->others++;
}

static void list_count(Listing *out, size_t count, size_t others, const char *noun,
                       const char *command) {
    styledf(&out->draft, STYLE_PLAIN, "%8zu  %s%s", count, noun, plural(count));
    if (others)
        styledf(&out->draft, STYLE_FAINT, ", and %zu that the outputs do not need", others);
    listing_end_line(out)->command = command;
}

/* Frees the census. */
static void list_census(Listing *out, Census *census, const char *noun, const char *command) {
    size_t count = census->of_model.count;
    list_count(out, count, census->others, noun, command);
    for (size_t i = 0; i < MIN(count, MOST_LISTED); i++) {
        NodeRef node = census->of_model.items[i];
        buf_spaces(&out->draft, 12);
        styled_op(&out->draft, STYLE_PLAIN, node.op);
        styledf(&out->draft, STYLE_KIND, "  %s", op_inner(node.op)->kind->short_name.ptr);
        listing_end_line(out)->node = node;
    }
    if (count > MOST_LISTED)
        listing_add(out, STYLE_FAINT, "%12s… and more", "")->command = command;
    vec_free(&census->of_model);
}

static void list_structure(Session *s, const Op *main, Pace *pace) {
    const CallIndex *calls = &s->exploring.calls;
    Census loops = {0}, conds = {0};
    size_t functions = 0, needed = 0;
    vec_each (item, &session_flow(s)->contexts) {
        const Context *context = *item;
        if (context->kind == CONTEXT_FRAME)
            count_in(&loops, calls, context->loop_cond ? context->loop_cond : context->opener);
        else if (context_is_cond(context))
            count_in(&conds, calls, context->opener);
    }
    each_nested_paced (op, session_module(s)->root, pace) {
        if (op->region_count && is_function(op)) {
            functions++;
            needed += op == main || op_is_in_model(calls, op);
        } else if (op_outer(op) == op && bodies_kind(op) > CALL_PLAIN) {
            count_in(op_has_branches(op) ? &conds : &loops, calls, op);
        }
    }
    add_heading(&s->results, "Structure");
    list_count(&s->results, needed, functions - needed, "function", "instances func.func");
    list_census(&s->results, &loops, "loop", "find is=loop");
    list_census(&s->results, &conds, "cond", "find is=cond");
}

const char *count_model_costs(Session *s, const Op *main, Costs *costs, Pace *pace) {
    const Op *graph = function_graph(main);
    Op *fetch = graph ? op_body(graph)->last : NULL;
    bool has_outputs = !fetch || fetch->operand_count;
    const SignatureEntry *signature = model_signature(s, main);
    OpList roots = {0};
    for (size_t i = 0; signature && i < signature->value->n_outputs; i++) {
        Op *node = node_now(s, signature->value->outputs[i]->value).op;
        if (node && op_parent(node) == graph)
            vec_push(&roots, node);
    }
    const char *key = roots.count ? signature->key : NULL;
    if (fetch && has_outputs)
        vec_push(&roots, fetch);
    costs_count(costs, &s->inference, main, &roots, pace);
    vec_free(&roots);
    return key;
}

static void list_costs(Session *s, const Op *main, Costs *costs, Pace *pace) {
    const char *signature = count_model_costs(s, main, costs, pace);
    const Op *graph = function_graph(main), *fetch = graph ? op_body(graph)->last : NULL;
    listing_end_line(&s->results);
    if (signature)
        listing_add(&s->results, STYLE_STRUCTURE, "Cost of %s", signature);
    else
        listing_add(&s->results, STYLE_STRUCTURE,
                    !fetch || fetch->operand_count ? "Cost" : "Cost of the whole graph");
    list_total_costs(&s->results, costs);
}

bool cmd_info(Session *s, Args args) {
    Pace pace = until_interrupted();
    call_index_find_model(&s->exploring.calls, session_module(s), &pace);
    if (pace.is_stopped || !session_infer(s, &pace) || !session_analyse(s, &pace))
        return session_fail_interrupted(s);
    const Stage *stage = document_stage(&s->document);
    Module *module = stage->module;
    Listing *out = &s->results;
    listing_add(out, STYLE_STRONG, "%s: %s%s", stage->title, stage->format->name,
                stage->container && stage->container->text.len ? " as text" : "");
    const Op *main = main_function(module);
    const SignatureEntry *signature = model_signature(s, main);
    if (signature) {
        add_heading(out, "Signature");
        list_signature_entry(s, signature);
    } else if (main) {
        list_inputs(s, main);
        list_outputs(s, main);
    }
    Costs costs = {0};
    if (main)
        list_costs(s, main, &costs, &pace);
    list_structure(s, main, &pace);
    list_kinds(s, true, &pace);
    list_scope_costs(out, &costs);
    list_signatures(s, signature);
    list_kinds(s, false, &pace);
    costs_free(&costs);
    return !pace.is_stopped || session_fail_interrupted(s);
}

bool cmd_instances(Session *s, Args args) {
    Pace pace = until_interrupted();
    each_nested_paced (op, session_module(s)->root, &pace)
        if (str_eq(op->kind->name, args.words[0]) || str_eq(op->kind->short_name, args.words[0]))
            list_node(s, node_of_op(op_outer(op)));
    if (pace.is_stopped)
        return session_fail_interrupted(s);
    return s->results.lines.count || fail(&s->error, "there is no %s op", args.words[0].ptr);
}

/* A signature may feed a node in the middle of the graph, such as one behind a parser. */
static bool cut_at_signature_inputs(Session *s, const ServingSignature *signature) {
    Vec(NodeRef) nodes = {0};
    bool needs_cut = false;
    for (size_t i = 0; i < signature->n_inputs; i++) {
        NodeRef node = node_now(s, signature->inputs[i]->value);
        if (node.op)
            vec_push(&nodes, node);
        needs_cut |= node.op && is_node(node.op) && !is_placeholder(node.op) &&
                     op_inner(node.op)->operand_count;
    }
    bool ok = !needs_cut || declare_inputs(nodes.items, nodes.count, &s->error);
    vec_free(&nodes);
    return ok;
}

bool cmd_signature(Session *s, Args args) {
    const MetaGraph *meta = stage_meta_graph(document_stage(&s->document));
    const ServingSignature *signature = NULL;
    for (size_t i = 0; meta && i < meta->n_signature_def; i++)
        if (str_is(args.words[0], meta->signature_def[i]->key))
            signature = meta->signature_def[i]->value;
    if (!signature || !signature->n_outputs)
        return fail(&s->error,
                    "there is no signature called %s that has outputs; `info` lists them",
                    args.words[0].ptr);
    NodeRef *nodes = mem_zeroed(signature->n_outputs, sizeof *nodes);
    bool ok = true;
    for (size_t i = 0; ok && i < signature->n_outputs; i++) {
        const TensorInfo *info = signature->outputs[i]->value;
        ok = node_lookup(session_module(s), NULL, session_tensor_name(s, info), &nodes[i],
                         &s->error);
    }
    ok = ok && declare_outputs(nodes, signature->n_outputs, &s->error) &&
         cut_at_signature_inputs(s, signature);
    if (ok)
        session_remark(s, "The graph's outputs are now those of %s.", args.words[0].ptr);
    free(nodes);
    return ok;
}

bool declare_usual_signature(Session *s) {
    const SignatureEntry *usual = usual_signature(stage_meta_graph(document_stage(&s->document)));
    Str key = str_of(usual ? usual->key : "");
    return usual && cmd_signature(s, (Args){.words = &key, .count = 1});
}
