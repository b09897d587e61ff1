#include "tui/drawing/labels.h"

#include "ir/naming.h"
#include "tui/drawing/canvas.h"
#include "tui/tree/detail.h"
#include "tui/tree/scopes.h"

enum { NAME_WIDTH = 22, SCOPE_WIDTH = 14, KIND_WIDTH = 22, TITLE_WIDTH = 38 };

static void add_name(Buf *out, Style style, Str name, int width) {
    Buf text = {0};
    styled(&text, style, name);
    styled_shortened(out, buf_str(&text), width);
    buf_free(&text);
}

static void write_scope(Buf *out, Str scope) {
    if (scope.len)
        add_name(out, STYLE_STRONG, name_last_part(scope), SCOPE_WIDTH);
}

static Str kind_of(const Op *node) {
    const Op *inner = op_inner(node);
    return executor_op(inner) == EXEC_SINK ? STR("NextIteration") : inner->kind->short_name;
}

/* A name often says the kind as well. */
void write_node_label(Buf *out, NodeRef node, bool in_crowd, Str scopes) {
    Buf name = {0}, part = {0};
    const Op *inner = op_inner(node.op);
    Str kind = kind_of(node.op);
    if (node_is_argument(node))
        value_label(&name, op_module(node.op), node.value);
    else if (node.op->result_count || op_node_name(node.op).len)
        op_label(&name, node.op);
    Str last = name_last_part(buf_str(&name));
    bool says_kind = str_starts(last, kind);
    if (scopes.len)
        add_name(out, STYLE_STRONG, scopes, TITLE_WIDTH);
    else if (says_kind && in_crowd &&
             (executor_op(inner) == NOT_EXECUTOR || enter_is_invariant(inner)))
        write_scope(out, (Str){name.data, name.len - last.len});
    styled(&part, says_kind ? STYLE_KIND : STYLE_STRONG, last);
    styled_shortened(out, buf_str(&part), NAME_WIDTH);
    part.len = 0;
    if (!says_kind && !node_is_argument(node))
        styledf(&part, STYLE_KIND, "%s%.*s", last.len ? " " : "", STR_ARG(kind));
    if (op_attr(inner, "value") && !node_is_argument(node)) {
        size_t without_value = part.len;
        buf_char(&part, ' ');
        preview_attr(&part, op_module(inner), op_attr(inner, "value"));
        /* A scrap of a long list of numbers says nothing. */
        if (text_width(buf_str(&part)) > 2 * (size_t)KIND_WIDTH)
            part.len = without_value;
    }
    styled_shortened(out, buf_str(&part), KIND_WIDTH);
    buf_free(&name);
    buf_free(&part);
}

Style construct_style(const Context *construct) {
    return construct->kind == CONTEXT_FRAME ? STYLE_STRUCTURE : STYLE_KIND;
}

static void write_cond_title(Buf *out, const Context *cond) {
    Buf predicate = {0};
    value_label(&predicate, op_module(cond->opener), cond->predicate);
    Style style = construct_style(cond);
    styled(out, style, STR("◇ "));
    Str name = cond->name.len ? name_last_part(cond->name) : STR("cond");
    add_name(out, style, str_is(name, "if") ? STR("cond") : name, NAME_WIDTH);
    styled(out, STYLE_FAINT,
           executor_op(cond->opener) == EXEC_SWITCH ? STR(" if ") : STR(" case "));
    add_name(out, STYLE_STRONG, name_last_part(buf_str(&predicate)), NAME_WIDTH);
    buf_free(&predicate);
}

void write_construct_title(Buf *out, const Context *construct) {
    if (construct->kind == CONTEXT_COND) {
        write_cond_title(out, construct);
        return;
    }
    styled(out, construct_style(construct), STR("↻ "));
    add_name(out, construct_style(construct), construct->name, TITLE_WIDTH);
}

void write_branch_badge(Buf *out, const Context *branch) {
    if (executor_op(branch->opener) == EXEC_SWITCH)
        styled(out, STYLE_STRUCTURE, branch->index ? STR("T: ") : STR("F: "));
    else
        styledf(out, STYLE_STRUCTURE, "%u: ", branch->index);
}

void write_fold_name(Buf *out, const Fold *fold) {
    styled(out, STYLE_STRUCTURE, STR(""));
    if (!fold->context)
        add_name(out, STYLE_STRUCTURE, fold->name, NAME_WIDTH);
    else if (fold->context->kind == CONTEXT_BRANCH)
        branch_name(out, fold->context);
    else
        write_construct_title(out, fold->context);
}

void write_fold_label(Buf *out, const Fold *fold, bool may_have_more) {
    styled(out, STYLE_STRUCTURE, STR("▸ "));
    write_fold_name(out, fold);
    styledf(out, STYLE_FAINT, " %zu%s nodes", fold->count, may_have_more ? "+" : "");
}

Style part_style(const Part *part) {
    return part->kind == PART_LOOP   ? STYLE_STRUCTURE
           : part->kind == PART_COND ? STYLE_KIND
                                     : STYLE_FAINT;
}

static void write_part_name(Buf *out, const Part *part, Str scopes) {
    static const char *const signs[PART_COND + 1] = {[PART_INPUT] = "in ",
                                                     [PART_OUTPUT] = "out ",
                                                     [PART_VARIABLE] = "var ",
                                                     [PART_LOOP] = "↻ ",
                                                     [PART_COND] = "◇ "};
    if (signs[part->kind])
        styled(out, STYLE_STRUCTURE, str_of(signs[part->kind]));
    add_name(out, STYLE_FAINT, scopes, TITLE_WIDTH);
    add_name(out, STYLE_STRONG, part->name,
             part->kind == PART_VARIABLE ? SCOPE_WIDTH : TITLE_WIDTH);
}

void write_part_title(Buf *out, const Part *part) {
    styled(out, STYLE_STRUCTURE, STR("▾ "));
    write_part_name(out, part, STR(""));
}

void write_part_label(Buf *out, const Part *part, Str scopes) {
    if (part_is_group(part))
        styled(out, STYLE_STRUCTURE, STR("▸ "));
    write_part_name(out, part, scopes);
    if (part_is_group(part)) {
        styledf(out, STYLE_FAINT, " %u node%s", part->size, plural(part->size));
    } else if (part->kind == PART_NODE &&
               !str_starts(name_last_part(part->name), kind_of(part->node.op))) {
        buf_puts(out, part->name.len ? " " : "");
        add_name(out, STYLE_KIND, kind_of(part->node.op), KIND_WIDTH);
    }
}
