/* Commands that edit nodes. */
#include "rewrite/edits/edits.h"
#include "dialects/tf/literal.h"
#include "dialects/tf/variables.h"
#include "ir/naming.h"
#include "rewrite/edits/fixes.h"
#include "rewrite/edits/results.h"
#include "tui/commands/editing.h"
#include "tui/commands/handlers.h"
#include "tui/session/targets.h"

static bool find_all(Session *s, Args args, NodeRefs *nodes) {
    for (size_t i = 0; i < args.count; i++)
        if (!session_find_targets(s, args.words[i], nodes))
            return false;
    return true;
}

static void tell_declared(Session *s, size_t count, const char *noun) {
    session_remark(s, "Declared %zu %s%s.", count, noun, plural(count));
}

bool cmd_outputs(Session *s, Args args) {
    NodeRefs nodes = {0};
    bool ok = find_all(s, args, &nodes) && declare_outputs(nodes.items, nodes.count, &s->error);
    if (ok)
        tell_declared(s, nodes.count, "output");
    vec_free(&nodes);
    return ok;
}

/* Whoever feeds the saved graph needs to know a name that they did not type. */
static void tell_new_names(Session *s, const Op *function, const NodeRefs *nodes) {
    for (size_t i = 0; i < nodes->count; i++) {
        NodeRef node = nodes->items[i];
        Str name = argument_name(&op_body(function)->head->args[i]);
        if (node_is_argument(node) || str_eq(name, op_node_name(node.op)))
            continue;
        session_remark(s, "Input %zu is called %.*s.", i, STR_ARG(name));
        s->remark_matters = true;
    }
}

bool cmd_inputs(Session *s, Args args) {
    NodeRefs nodes = {0};
    bool ok = find_all(s, args, &nodes) && nodes.count;
    const Op *function = ok ? op_function(nodes.items[0].op) : NULL;
    ok = ok && declare_inputs(nodes.items, nodes.count, &s->error);
    if (ok) {
        tell_declared(s, nodes.count, "input");
        tell_new_names(s, function, &nodes);
    }
    vec_free(&nodes);
    return ok;
}

bool split_setting(Session *s, Str word, Str *name, Str *value) {
    *value = word;
    *name = str_trim(str_cut(value, '='));
    *value = str_trim(*value);
    return (name->len && value->len) ||
           fail(&s->error, "expected a name, '=' and a value, not %s", word.ptr);
}

static bool bind_one(Editing *e, NodeRef node) {
    return bind_node(&e->batch, &e->s->flow, node, e->rest.words[0], &e->s->error);
}

bool cmd_bind(Session *s, Args args) {
    for (size_t i = 0; i < args.count; i++) {
        Str words[2];
        session_flow(s);
        if (!split_setting(s, args.words[i], &words[0], &words[1]) ||
            !edit_each(s, (Args){args.command, words, 2}, bind_one))
            return false;
    }
    return true;
}

static bool rewire_one(Editing *e, NodeRef node) {
    uint32_t index = 0;
    if (!str_to_count(e->rest.words[0], &index))
        return fail(&e->s->error, "INDEX is the number of an input, from 0, not %s",
                    e->rest.words[0].ptr);
    const Operand *source = editing_source(e, node, 1);
    return source &&
           rewire_node(&e->batch, e->operands.new.flow, node, index, source, &e->s->error);
}

bool cmd_rewire(Session *s, Args args) {
    return edit_each(s, args, rewire_one);
}

static bool change_control_edge(Editing *e, NodeRef node, bool (*change)(NodeRef, NodeRef, Buf *)) {
    const Operand *source = editing_source(e, node, 0);
    if (source && operand_is_literal(source))
        return fail(&e->s->error, "there is no node called %s", e->rest.words[0].ptr);
    return source && change(node, source->node, &e->s->error);
}

static bool wait_one(Editing *e, NodeRef node) {
    return change_control_edge(e, node, add_control_edge);
}

bool cmd_wait(Session *s, Args args) {
    return edit_each(s, args, wait_one);
}

static bool unwait_one(Editing *e, NodeRef node) {
    return change_control_edge(e, node, remove_control_edge);
}

bool cmd_unwait(Session *s, Args args) {
    return edit_each(s, args, unwait_one);
}

static bool bypass_one(Editing *e, NodeRef node) {
    return bypass_node(&e->batch, node, &e->s->error);
}

bool cmd_bypass(Session *s, Args args) {
    return edit_each(s, args, bypass_one);
}

static bool delete_one(Editing *e, NodeRef node) {
    return delete_node(&e->batch, node, &e->s->error);
}

bool cmd_delete(Session *s, Args args) {
    return edit_each(s, args, delete_one);
}

/* Custom ops are allowed, so `verify` would let a misspelt kind pass. */
static bool warn_if_custom(Session *s, const Op *op) {
    if (op->kind->dialect != &tf_dialect || tf_signature(op) || s->remark.len ||
        custom_output_types(op))
        return true;
    Str similar = tf_similar_op(op->kind->short_name);
    session_remark(s, "TensorFlow has no op called %s, so it is taken for a custom one.",
                   op->kind->short_name.ptr);
    if (similar.len)
        session_remark(s, "Did you mean %.*s?", STR_ARG(similar));
    s->remark_matters = true;
    return true;
}

static void note_successor(Editing *e, NodeRef old, NodeRef successor) {
    if (successor.op == old.op)
        return;
    e->successor = successor;
    if (session_is_marked(e->s, old.op))
        session_set_marked(e->s, successor.op, true);
}

static bool kind_one(Editing *e, NodeRef node) {
    NodeRef successor = node;
    if (!set_kind(&e->batch, &successor, e->rest.words[0], &e->s->error))
        return false;
    note_successor(e, node, successor);
    return warn_if_custom(e->s, op_inner(successor.op));
}

bool cmd_kind(Session *s, Args args) {
    return edit_each(s, args, kind_one);
}

static bool set_one(Editing *e, NodeRef node) {
    NodeRef successor = node;
    Str name, value;
    for (size_t i = 0; i < e->rest.count; i++)
        if (!split_setting(e->s, e->rest.words[i], &name, &value) ||
            !set_attribute(&e->batch, &successor, name, value, &e->s->error))
            return false;
    note_successor(e, node, successor);
    return true;
}

bool cmd_set(Session *s, Args args) {
    return edit_each(s, args, set_one);
}

static bool unset_one(Editing *e, NodeRef node) {
    return unset_attribute(&e->batch, node, e->rest.words[0], &e->s->error);
}

/* If none has the attribute, all stay, for the error. */
static void narrow_to_holders(NodeRefs *nodes, Str attribute) {
    size_t count = 0;
    vec_each (node, nodes)
        if (dict_find(op_inner(node->op)->attrs, attribute))
            nodes->items[count++] = *node;
    nodes->count = count ? count : nodes->count;
}

/* Nobody expects all the nodes that `*` matches to have the attribute. */
bool cmd_unset(Session *s, Args args) {
    NodeRefs nodes = {0};
    bool ok = session_find_targets(s, args.words[0], &nodes);
    if (ok && str_find(args.words[0], STR("*")))
        narrow_to_holders(&nodes, args.words[1]);
    ok = ok && edit_nodes(s, args, &nodes, unset_one);
    vec_free(&nodes);
    return ok;
}

typedef const Type *TypeParser(Module *module, Str text, const Type *old, Buf *error);

static bool change_type(Editing *e, NodeRef node, TypeParser *parse) {
    if (!node.value)
        return refuse(&e->s->error, node, "has no results");
    const Type *type =
        parse(session_module(e->s), e->rest.words[0], held_type(node.value->type), &e->s->error);
    return type && set_type(&e->batch, node, type, &e->s->error);
}

static bool type_one(Editing *e, NodeRef node) {
    e->has_retyped = true;
    return change_type(e, node, parse_short_type);
}

bool cmd_type(Session *s, Args args) {
    return edit_each(s, args, type_one);
}

static bool shape_one(Editing *e, NodeRef node) {
    return change_type(e, node, parse_shape);
}

bool cmd_shape(Session *s, Args args) {
    return edit_each(s, args, shape_one);
}

static bool rename_one(Editing *e, NodeRef node) {
    return rename_node(node, e->rest.words[0], &e->s->error);
}

bool cmd_rename(Session *s, Args args) {
    return edit_each(s, args, rename_one);
}

/* Of many new nodes, the first to lack something speaks for all. */
static void tell_of_new_node(Editing *e, Buf *warning) {
    Session *s = e->s;
    if (warning->len && !e->has_warned) {
        session_remark(s, "%s.", buf_cstr(warning));
        s->remark_matters = e->has_warned = true;
    }
    warn_if_custom(s, op_inner(s->cursor.op));
}

static bool insert_one(Editing *e, NodeRef node) {
    Session *s = e->s;
    Buf warning = {0};
    e->has_moved_cursor = true;
    const NewNode *added = editing_new_node(e, node, true);
    bool ok = added && insert_after_node(&e->batch, node, added, &s->cursor, &warning, &s->error);
    if (ok)
        tell_of_new_node(e, &warning);
    buf_free(&warning);
    return ok;
}

bool cmd_insert(Session *s, Args args) {
    return edit_each(s, args, insert_one);
}

/* The function that the node is to be in: that of its first operand, unless the name says. */
static bool add_one(Editing *e, NodeRef function) {
    Session *s = e->s;
    NewNode *added = editing_new_node(e, function, false);
    if (!added)
        return false;
    Str symbol = e->first;
    added->name = str_cut(&symbol, '@');
    for (size_t i = added->operands.count; !symbol.len && i--;)
        if (!operand_is_literal(&added->operands.items[i]))
            function.op = op_function(added->operands.items[i].node.op);
    Buf warning = {0};
    e->has_moved_cursor = true;
    bool ok = add_node(&e->batch, function.op, added, &s->cursor, &warning, &s->error);
    if (ok)
        tell_of_new_node(e, &warning);
    buf_free(&warning);
    return ok;
}

bool cmd_add(Session *s, Args args) {
    const char *at_sign = str_find(args.words[0], STR("@"));
    NodeRef function = node_of_op(main_function(session_module(s)));
    if (at_sign == args.words[0].ptr || !args.words[0].len)
        return fail(&s->error, "the new node's name is missing");
    if (at_sign && !session_find_node(s, str_of(at_sign), &function))
        return false;
    if (!function.op)
        return fail(&s->error, "there is no function to add a node to");
    return edit_nodes(s, args, &(NodeRefs){.items = &function, .count = 1}, add_one);
}

static bool duplicate_one(Editing *e, NodeRef node) {
    Session *s = e->s;
    e->has_moved_cursor = true;
    if (!duplicate_node(node, &s->cursor, &s->error))
        return false;
    const Op *op = op_inner(node.op);
    if (!s->remark.len && resource_key(op) &&
        resource_key(op) == resource_key(op_inner(s->cursor.op))) {
        session_remark(
            s, "The copy has the same shared_name, and so the same state; `set` it another to "
               "part them.");
        s->remark_matters = true;
    }
    return true;
}

bool cmd_duplicate(Session *s, Args args) {
    return edit_each(s, args, duplicate_one);
}

bool cmd_fix(Session *s, Args args) {
    bool all = args.count ? str_is(args.words[0], "all") : !s->cursor.op;
    NodeRef node = {0};
    if (!all && !session_find_node(s, args.count ? args.words[0] : STR("."), &node))
        return false;
    Pace pace = until_interrupted();
    if (!session_check(s, &pace))
        return session_fail_interrupted(s);
    const Diagnostics *problems = &s->problems;
    /* With no cursor to go by, a bare `fix` means the first problem that has a cure. */
    for (size_t i = 0; all && !args.count && !node.op && i < problems->list.count; i++)
        if (fix_title(problems->list.items[i]))
            node = node_of_op(op_outer(problems->list.items[i]->op));
    Fixing fixing = {session_module(s), s->check, node.op, &interrupted};
    apply_fixes(&fixing, s->check ? NULL : problems, session_flow(s));
    if (fixing.count == 1)
        session_remark(s, "Fixed: %s.", fixing.last->title);
    else if (fixing.count)
        session_remark(s, "Applied %zu fixes.", fixing.count);
    bool may_cure = s->check && s->check->target && (!node.op || op_is_live(node.op));
    if (may_cure && !cure_refusals(s, node.op))
        return false;
    if (s->check && s->check->has_fixes && !s->check->is_default)
        replay_verify(s, s->check->name);
    if (journal_has_uncommitted(&fixing.module->journal) || fixing.count)
        return true;
    if (all)
        session_remark(s, "No problem has an evident cure.");
    return all || refuse(&s->error, node, "has no problem with an evident cure");
}

static bool mark_one(Editing *e, NodeRef node) {
    session_set_marked(e->s, node.op, !session_is_marked(e->s, node.op));
    return true;
}

bool cmd_mark(Session *s, Args args) {
    return edit_each(s, args, mark_one);
}

bool cmd_unmark(Session *s, Args args) {
    s->marked.count = 0;
    return true;
}
