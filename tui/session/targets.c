#include "tui/session/targets.h"

#include "ir/naming.h"
#include "ir/symbols.h"
#include "ir/text/print.h"
#include "tui/commands/command.h"

#include <fnmatch.h>

bool session_is_marked(const Session *s, const Op *op) {
    return op->id < s->marked.count && s->marked.items[op->id];
}

void session_set_marked(Session *s, const Op *op, bool marked) {
    while (s->marked.count <= op->id)
        vec_push(&s->marked, false);
    s->marked.items[op->id] = marked;
}

static bool is_wanted(Session *s, const Op *op, const char *pattern, Buf *name) {
    if (!pattern)
        return session_is_marked(s, op);
    name->len = 0;
    if (op_outer(op) == op && !op_has(op, TRAIT_TERMINATOR) && executor_op(op) != EXEC_SINK)
        buf_add(name, op_node_name(op));
    return name->len && fnmatch(pattern, buf_cstr(name), 0) == 0;
}

/* With no pattern, the marked ones. */
static bool find_matching(Session *s, const char *pattern, NodeRefs *targets) {
    size_t before = targets->count;
    Buf name = {0};
    each_nested (op, session_module(s)->root)
        if (is_wanted(s, op, pattern, &name))
            vec_push(targets, node_of_op(op));
    buf_free(&name);
    return targets->count > before ||
           (pattern ? fail(&s->error, "no node's name matches %s", pattern)
                    : fail(&s->error, "no node is marked"));
}

/* Makes the targets from `first` on mean this output, and drops those that lack it. */
static bool pick_outputs(Session *s, uint32_t index, NodeRefs *targets, size_t first) {
    size_t matched = targets->count;
    targets->count = first;
    for (size_t i = first; i < matched; i++) {
        NodeRef node = targets->items[i];
        if (index < node_output_count(node))
            targets->items[targets->count++] = (NodeRef){node.op, &node.op->results[index]};
    }
    size_t dropped = matched - targets->count;
    if (targets->count == first)
        return fail(&s->error, "no node whose name matches has an output %u", index);
    if (dropped)
        session_remark(s, "Skipped %zu node%s with no output %u.", dropped, plural(dropped), index);
    s->remark_matters |= dropped > 0;
    return true;
}

static bool find_pattern(Session *s, Buf *pattern, NodeRefs *targets) {
    size_t first = targets->count;
    uint32_t index = 0;
    Str name = buf_str(pattern);
    bool is_indexed = take_output_index(&name, &index);
    pattern->len = name.len;
    return find_matching(s, buf_cstr(pattern), targets) &&
           (!is_indexed || pick_outputs(s, index, targets, first));
}

bool session_find_targets_near(Session *s, NodeRef near, Str word, NodeRefs *targets) {
    Buf part = {0};
    bool ok = true;
    do {
        part.len = 0;
        buf_add(&part, str_cut(&word, ','));
        NodeRef node, from = str_starts(buf_str(&part), STR(".:")) || str_is(buf_str(&part), "^.")
                                 ? s->cursor
                                 : near;
        if (str_is(buf_str(&part), "marked"))
            ok = find_matching(s, NULL, targets);
        else if (strpbrk(buf_cstr(&part), "*?"))
            ok = find_pattern(s, &part, targets);
        else if ((ok = session_find_node_near(s, from, buf_str(&part), &node)))
            vec_push(targets, node);
    } while (ok && word.len);
    buf_free(&part);
    return ok;
}

bool session_find_targets(Session *s, Str word, NodeRefs *targets) {
    return session_find_targets_near(s, s->cursor, word, targets);
}

void write_node_word(Buf *out, NodeRef node) {
    Module *module = op_module(node.op);
    const Op *function = op_function(node.op);
    Str name = node_is_argument(node)              ? argument_name(node.value)
               : op_has(node.op, TRAIT_TERMINATOR) ? STR("")
                                                   : op_node_name(node.op);
    Buf word = {0};
    if (name.len)
        buf_add(&word, name);
    else if (node.value)
        print_value_to(&word, module, node.value);
    else if (node.op != function)
        buf_printf(&word, "#%u", node.op->id);
    if (function && (function != main_function(module) || !word.len))
        buf_printf(&word, "@%.*s", STR_ARG(op_symbol(function)));
    if (name.len && !node_is_argument(node) && node.value && node.value->index &&
        !type_is_control(node.value->type))
        buf_printf(&word, ":%u", node.value->index);
    command_quote_word(out, buf_str(&word));
    buf_free(&word);
}
