/* Writes the graph as MLIR text, which is then read like any other. */
#include "dialects/formats/program/graph.h"
#include "ir/text/scan.h"

static const char *const tensor_types[] = {
    [SCALAR_BOOL] = "tensor<i1>",
    [SCALAR_INT] = "tensor<i32>",
    [SCALAR_FLOAT] = "tensor<f32>",
    [SCALAR_TEXT] = "tensor<!tf_type.string>",
};

static const struct {
    const char *name;
    int results; /* with the control token */
} executor_ops[] = {
    [PART_OP] = {"island", 2},
    [PART_SWITCH] = {"Switch", 3},
    [PART_MERGE] = {"Merge", 3},
    [PART_ENTER] = {"Enter", 2},
    [PART_INVARIANT] = {"Enter", 2},
    [PART_SOURCE] = {"NextIteration.Source", 3},
    [PART_SINK] = {"NextIteration.Sink", 0},
    [PART_LOOP_COND] = {"LoopCond", 2},
    [PART_EXIT] = {"Exit", 2},
};

static int result_count(const Part *part) {
    return part->type ? executor_ops[part->kind].results : 1;
}

static void write_name(Buf *out, const Part *part) {
    buf_char(out, '%');
    for (size_t i = 0; i < part->full_name.len; i++)
        buf_char(out, part->full_name.ptr[i] == '/' ? '.' : part->full_name.ptr[i]);
}

static void write_result(Buf *out, const Part *part, uint32_t index) {
    write_name(out, part);
    if (result_count(part) > 1)
        buf_printf(out, "#%u", index);
}

static void write_values(Buf *out, Wire *const *wires, size_t count) {
    for (size_t i = 0; i < count; i++) {
        buf_puts(out, i ? ", " : "");
        write_result(out, wires[i]->part, wires[i]->index);
    }
}

static void write_types(Buf *out, Wire *const *wires, size_t count) {
    for (size_t i = 0; i < count; i++)
        buf_printf(out, "%s%s", i ? ", " : "", tensor_types[wire_type(wires[i])]);
}

static void write_controls(Buf *out, const Part *part, const char *lead) {
    const Part *controls[] = {part->pivot, part->awaited == part->pivot ? NULL : part->awaited};
    for (size_t i = 0; i < COUNT_OF(controls); i++) {
        if (!controls[i])
            continue;
        buf_puts(out, lead);
        write_result(out, controls[i], (uint32_t)result_count(controls[i]) - 1);
        lead = ", ";
    }
}

static void write_literal(Buf *out, const Syntax *literal) {
    buf_puts(out, " {value = dense<");
    if (literal->type == SCALAR_TEXT) {
        buf_char(out, '"');
        string_encode(out, literal->text);
        buf_char(out, '"');
    } else if (literal->type == SCALAR_BOOL) {
        buf_puts(out, literal->number > 0 ? "true" : "false");
    } else if (literal->type == SCALAR_INT) {
        buf_int(out, (int64_t)literal->number);
    } else {
        buf_printf(out, "%.8e", literal->number);
    }
    buf_printf(out, "> : %s}", tensor_types[literal->type]);
}

static void write_island(Buf *out, const Part *part) {
    write_controls(out, part, "(");
    buf_printf(out, "%s wraps \"tf.%s\"(", part->pivot || part->awaited ? ")" : "", part->op);
    write_values(out, part->inputs, part->input_count);
    buf_char(out, ')');
    if (part->literal)
        write_literal(out, part->literal);
    else if (part->attrs.len)
        buf_printf(out, " {%.*s}", STR_ARG(part->attrs));
    buf_puts(out, " : (");
    write_types(out, part->inputs, part->input_count);
    buf_printf(out, ") -> %s", part->type ? tensor_types[part->type] : "()");
}

static void write_control_flow(Buf *out, const Part *part) {
    size_t first = part->kind == PART_SINK;
    if (first) {
        buf_char(out, '[');
        write_values(out, part->inputs, 1);
        buf_char(out, ']');
    }
    if (part->input_count) {
        buf_char(out, ' ');
        write_values(out, part->inputs + first, part->input_count - first);
    }
    write_controls(out, part, ", ");
    if (part->kind == PART_ENTER || part->kind == PART_INVARIANT)
        buf_printf(out, " frame \"%.*s\"%s", STR_ARG(part->attrs),
                   part->kind == PART_INVARIANT ? " constant" : "");
    buf_printf(out, " : %s", tensor_types[part->type]);
}

static void write_location(Buf *out, const Part *part, const char *file) {
    buf_printf(out, " loc(\"%.*s\"(\"", STR_ARG(part->full_name));
    string_encode(out, str_of(file));
    buf_printf(out, "\":%u:1))", part->line);
}

static void write_part(Buf *out, const Part *part, const char *file) {
    buf_puts(out, "    ");
    if (result_count(part)) {
        write_name(out, part);
        if (result_count(part) > 1)
            buf_printf(out, ":%d", result_count(part));
        buf_puts(out, " = ");
    }
    buf_printf(out, "tf_executor.%s", executor_ops[part->kind].name);
    (part->kind == PART_OP ? write_island : write_control_flow)(out, part);
    write_location(out, part, file);
    buf_char(out, '\n');
}

/* All that the program computes stays, but not the Switches and Merges that lead nowhere. */
static void choose_kept(ProgramGraph *g) {
    for (size_t i = g->parts.count; i--;) {
        Part *part = g->parts.items[i];
        part->is_kept |= part->kind == PART_SINK || part->kind == PART_EXIT || !part->type;
        if (!part->is_kept)
            continue;
        for (size_t j = 0; j < part->input_count; j++)
            part->inputs[j]->part->is_kept = true;
        if (part->pivot)
            part->pivot->is_kept = true;
        if (part->awaited)
            part->awaited->is_kept = true;
    }
}

static void name_parts(ProgramGraph *g) {
    vec_each (item, &g->parts) {
        Part *part = *item;
        if (part->kind == PART_SINK)
            part->full_name = part->inputs[0]->part->full_name;
        else if (part->is_kept && !part->full_name.len)
            part_claim_name(g, part,
                            arena_printf(&g->program->arena, "%.*s%.*s", STR_ARG(part->scope),
                                         STR_ARG(part->name)));
    }
}

static void write_names(Buf *out, const char *list, const WireList *wires) {
    buf_printf(out, "%s = \"", list);
    for (size_t i = 0; i < wires->count; i++)
        buf_printf(out, "%s%.*s", i ? "," : "", STR_ARG(wires->items[i]->part->full_name));
    buf_char(out, '"');
}

static void write_head(Buf *out, const ProgramGraph *g) {
    buf_puts(out, "func.func @main(");
    for (size_t i = 0; i < g->inputs.count; i++) {
        const Part *input = g->inputs.items[i]->part;
        buf_puts(out, i ? ", " : "");
        write_name(out, input);
        buf_printf(out, ": %s", tensor_types[input->type]);
    }
    buf_puts(out, ") -> (");
    write_types(out, g->outputs.items, g->outputs.count);
    buf_puts(out, ") attributes {tf.entry_function = {");
    if (g->end)
        buf_printf(out, "control_outputs = \"%.*s\", ", STR_ARG(g->end->full_name));
    write_names(out, "inputs", &g->inputs);
    write_names(out, ", outputs", &g->outputs);
    buf_puts(out, "}} {\n  ");
    /* No variable can be called `return`. */
    if (g->outputs.count)
        buf_printf(out, "%%return:%zu = ", g->outputs.count);
    buf_puts(out, "tf_executor.graph {\n");
}

static void write_tail(Buf *out, const ProgramGraph *g) {
    const WireList *outputs = &g->outputs;
    buf_puts(out, "    tf_executor.fetch ");
    write_values(out, outputs->items, outputs->count);
    if (g->end)
        write_name(out, g->end);
    buf_puts(out, g->end ? " : !tf_executor.control" : " : ");
    write_types(out, outputs->items, outputs->count);
    buf_puts(out, "\n  }\n  return");
    for (size_t i = 0; i < outputs->count; i++)
        buf_printf(out, "%s %%return#%zu", i ? "," : "", i);
    buf_puts(out, outputs->count ? " : " : "");
    write_types(out, outputs->items, outputs->count);
    buf_puts(out, "\n}\n");
}

void program_graph_write(ProgramGraph *g, const char *file, Buf *out) {
    choose_kept(g);
    name_parts(g);
    write_head(out, g);
    vec_each (part, &g->parts)
        if ((*part)->is_kept && (*part)->kind != PART_INPUT)
            write_part(out, *part, file);
    write_tail(out, g);
}
