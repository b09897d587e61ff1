#include "tui/session/exploring.h"

#include "dialects/analysis/shapes/costs.h"
#include "dialects/formats/document.h"
#include "ir/symbols.h"
#include "tui/session/shape_text.h"
#include "tui/tree/detail.h"

const char *const grouping_names[] = {"control", "scope", "device", "order", "layers"};

static bool has_weights(const Module *module) {
    enum { LEAST_PARAMETERS = 256 };
    const Op *main = main_function(module), *graph = main ? function_graph(main) : NULL;
    uint64_t parameters = 0;
    for (const Op *node = graph ? op_body(graph)->first : NULL; node; node = node->next)
        parameters += MIN(stated_parameters(node), LEAST_PARAMETERS);
    return parameters >= LEAST_PARAMETERS;
}

static bool is_model(const Stage *stage) {
    enum { MOST_NODES_UNFOLDED = 100, MOST_WITH_WEIGHTS = 12 };
    const MetaGraph *meta = stage_meta_graph(stage);
    if (meta && (meta->n_signature_def || meta->saver_def))
        return true;
    const GraphDef *graph =
        stage->container ? container_graph(stage->container, stage->graph_index) : NULL;
    return graph && (graph->n_node > MOST_NODES_UNFOLDED ||
                     (graph->n_node > MOST_WITH_WEIGHTS && has_weights(stage->module)));
}

void arrangement_suit(Arrangement *arrangement, const Document *document) {
    arrangement->document = document;
    if (!arrangement->is_chosen)
        arrangement->grouping = is_model(document_stage(document)) ? BY_LAYERS : BY_CONTROL;
}

static bool is_trivial(const Op *op) {
    op = op_inner(op);
    return op_has(op, TRAIT_CONSTANT) || op_is(op, "tf.Const") || op_is(op, "tf.Identity");
}

bool arrangement_hides(Arrangement *arrangement, NodeRef node) {
    bool would_hide = arrangement->filter.len ? node.op->id < arrangement->first_new_id
                                              : arrangement->hides_trivia && is_trivial(node.op);
    return would_hide && !set_slot(&arrangement->shown, node_identity(node))->item;
}

void arrangement_show(Arrangement *arrangement, NodeRef node) {
    if (node_is_argument(node))
        set_add(&arrangement->shown, node.value);
    for (const Op *op = node.op; op && set_add(&arrangement->shown, op);)
        op = op_parent(op);
}

void arrangement_drop_filter(Arrangement *arrangement) {
    buf_free(&arrangement->filter);
    table_free(&arrangement->shown);
    arrangement->shown = (Table){0};
}

void exploring_forget_module(Exploring *exploring) {
    arrangement_drop_filter(&exploring->arrangement);
    vec_free(&exploring->trace.rows);
    table_free(&exploring->trace.open_nodes);
    tracer_free(&exploring->trace.tracer);
    exploring->trace = (Trace){0};
    vec_free(&exploring->erased_cursors);
    call_index_free(&exploring->calls);
}

/* Traces. */

Arc exploring_arc_at(Exploring *exploring, NodeRef node) {
    Trace *trace = &exploring->trace;
    uint64_t version = op_module(node.op)->journal.version;
    if (!trace->tracer.calls || trace->version != version) {
        tracer_free(&trace->tracer);
        trace->tracer.calls = &exploring->calls;
        trace->version = version;
        trace->arrival = (Arc){0};
    }
    if (op_function(trace->arrival.node.op) != op_function(node.op))
        trace->arrival = (Arc){0};
    return (Arc){node, .stack = trace->arrival.stack};
}

static bool arcs_of(Trace *trace, Arc from, Portion portion, Arcs *arcs) {
    return (trace->is_downstream ? arcs_downstream : arcs_upstream)(&trace->tracer, from, portion,
                                                                    arcs);
}

static TraceRow folded_row(Trace *trace, Arc arc, uint32_t depth) {
    bool has_arcs = arcs_of(trace, arc, (Portion){0, 0}, &(Arcs){0});
    return (TraceRow){arc, depth, .is_leaf = !has_arcs};
}

static uint32_t *open_count(Trace *trace, const TraceRow *row) {
    const void *identity = arc_identity(&trace->tracer, row->arc);
    Slot *slot = set_slot(&trace->open_nodes, identity);
    slot->tag = slot->item ? slot->tag : 0;
    table_put(&trace->open_nodes, slot, (void *)identity);
    return &slot->tag;
}

/* Such a row is unfolded only on request, so that a cycle ends. */
static bool is_repeat(Trace *trace, const TraceRow *row) {
    return !row->is_open && !row->listed && *open_count(trace, row);
}

static bool is_unexplored(Trace *trace, const TraceRow *row) {
    return !row->is_open && !row->is_leaf && !is_repeat(trace, row);
}

/* Appends the rows that take the place of a folded one. */
static void append_unfolded(Trace *trace, TraceRow row, TraceRows *rows) {
    Arcs arcs = {0};
    uint32_t depth = row.depth + !row.listed;
    if (!row.listed) {
        row.is_open = true;
        ++*open_count(trace, &row);
        vec_push(rows, row);
    }
    bool has_more = arcs_of(trace, row.arc, (Portion){row.listed, trace->portion}, &arcs);
    vec_each (arc, &arcs)
        vec_push(rows, folded_row(trace, *arc, depth));
    if (has_more)
        vec_push(rows, (TraceRow){row.arc, depth, .listed = row.listed + (uint32_t)arcs.count});
    vec_free(&arcs);
}

/* Puts the rows, which it frees, in the place of those in [start, end). */
static void replace_rows(Trace *trace, size_t start, size_t end, TraceRows *with) {
    TraceRows *rows = &trace->rows;
    size_t after = rows->count - end;
    vec_reserve(rows, start + with->count + after);
    memmove(rows->items + start + with->count, rows->items + end, after * sizeof(TraceRow));
    rows->count = start;
    vec_each (row, with)
        rows->items[rows->count++] = *row;
    rows->count += after;
    vec_free(with);
}

void trace_start(Trace *trace, Arc start, bool is_downstream, size_t portion) {
    vec_free(&trace->rows);
    table_free(&trace->open_nodes);
    trace->open_nodes = (Table){0};
    trace->portion = portion;
    trace->is_downstream = is_downstream;
    vec_push(&trace->rows, folded_row(trace, start, 0));
}

void trace_unfold_levels(Trace *trace, size_t enough) {
    for (uint32_t depth = 0; depth < enough && trace->rows.count < enough; depth++)
        for (size_t i = 0; i < trace->rows.count; i++) {
            const TraceRow *row = &trace->rows.items[i];
            if (row->depth == depth && !row->listed && is_unexplored(trace, row))
                trace_set_open(trace, i, true);
        }
}

/* The rows still to be looked at wait on a stack, so that unfolding one moves no others. */
bool trace_unfold_all(Trace *trace, size_t most) {
    TraceRows *rows = &trace->rows, stack = {0}, unfolded = {0};
    size_t before = rows->count;
    bool is_complete = true;
    while (rows->count)
        vec_push(&stack, vec_pop(rows));
    while (stack.count) {
        TraceRow row = vec_pop(&stack);
        bool opens = is_complete && is_unexplored(trace, &row);
        if (opens && rows->count + stack.count + 1 - before >= most)
            opens = is_complete = false;
        if (opens)
            append_unfolded(trace, row, &unfolded);
        else
            vec_push(rows, row);
        while (unfolded.count)
            vec_push(&stack, vec_pop(&unfolded));
    }
    vec_free(&stack);
    vec_free(&unfolded);
    return is_complete;
}

/* Returns the end of the rows that were under it. */
static size_t close_rows(Trace *trace, size_t index) {
    TraceRow *rows = trace->rows.items;
    size_t end = index;
    do {
        if (rows[end].is_open)
            --*open_count(trace, &rows[end]);
        rows[end++].is_open = false;
    } while (end < trace->rows.count && rows[end].depth > rows[index].depth);
    return end;
}

void trace_set_open(Trace *trace, size_t index, bool open) {
    TraceRow row = trace->rows.items[index];
    TraceRows rows = {0};
    if (row.is_leaf || row.is_open == open)
        return;
    if (open) {
        append_unfolded(trace, row, &rows);
        replace_rows(trace, index, index + 1, &rows);
    } else {
        replace_rows(trace, index + 1, close_rows(trace, index), &rows);
    }
}

void write_arc(Buf *out, const Inference *inference, Arc arc) {
    NodeRef node = arc.node;
    Module *module = op_module(node.op);
    const Op *inner = op_inner(node.op);
    Style style = arc.kind == ARC_CONTROL ? STYLE_CONTROL : STYLE_PLAIN;
    if (arc.kind != ARC_DATA)
        styled(out, arc.kind == ARC_BACK ? STYLE_STRUCTURE : STYLE_CONTROL,
               str_of(arc.kind == ARC_BACK ? "⟲ " : "┄ "));
    if (node.value && (node.value->index || node_is_argument(node)) && arc.kind != ARC_CONTROL)
        styled_value(out, style, module, node.value);
    else
        styled_op(out, style, node.op);
    Str kind = executor_op(inner) == NOT_EXECUTOR ? inner->kind->name : inner->kind->short_name;
    if (!op_has(inner, TRAIT_TERMINATOR))
        styledf(out, STYLE_KIND, "  %s", node_is_argument(node) ? "argument" : kind.ptr);
    if (!node_is_argument(node) && op_attr(inner, "value")) {
        buf_char(out, ' ');
        preview_attr(out, module, op_attr(inner, "value"));
    }
    if (node.value && !type_is_control(node.value->type)) {
        buf_puts(out, "  ");
        styled_inferred_type(out, inference, node.value);
    }
    const Op *function = arc.crosses ? op_function(node.op) : NULL;
    if (function)
        styledf(out, STYLE_FAINT, "  in @%.*s", STR_ARG(op_symbol(function)));
    if (function && arc.stack) {
        styled(out, STYLE_FAINT, STR(" by "));
        styled_op(out, STYLE_FAINT, arc.stack->call);
    }
}

void write_trace_row(Buf *out, const Inference *inference, Trace *trace, size_t index,
                     uint32_t hidden_depth) {
    enum { DEEPEST = 32 };
    const TraceRow *row = &trace->rows.items[index];
    uint32_t depth = row->depth - MIN(row->depth, hidden_depth);
    buf_spaces(out, 2 * (size_t)MIN(depth, DEEPEST));
    if (depth > DEEPEST || row->depth < hidden_depth)
        styledf(out, STYLE_FAINT, "(%u) ", row->depth);
    styled(out, STYLE_FAINT, str_of(row->is_leaf ? "  " : row->is_open ? "▾ " : "▸ "));
    if (row->listed)
        styledf(out, STYLE_FAINT, "more, after these %u", row->listed);
    else
        write_arc(out, inference, row->arc);
    if (is_repeat(trace, row))
        styled(out, STYLE_FAINT, STR("  (again)"));
}
