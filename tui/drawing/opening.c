#include "tui/drawing/opening.h"

#include "dialects/builtin/func.h"
#include "dialects/tf/calls.h"
#include "tui/drawing/diagram.h"

enum { COMFORTABLE_BOXES = 240, MOST_BOXES = 600 };

static size_t count_boxes(const Part *part) {
    size_t count = !part->is_open;
    for (size_t i = 0; part->is_open && i < part->children.count; i++)
        count += count_boxes(part->children.items[i]);
    return count;
}

static void close_all(Part *part) {
    for (size_t i = 0; part->is_open && i < part->children.count; i++)
        close_all(part->children.items[i]);
    part->is_open = false;
}

static void open_path(Part *group) {
    for (; group; group = group->parent)
        group->is_open = true;
}

void part_open(Parts *parts, Part *group) {
    open_path(group);
    if (count_boxes(parts->root) <= COMFORTABLE_BOXES)
        return;
    do {
        close_all(parts->root);
        open_path(group ? group : parts->root);
        group = group ? group->parent : NULL;
    } while (group && count_boxes(parts->root) > MOST_BOXES);
}

Figure *part_box(Part *part) {
    for (part = part_shown_for(part); !part->box;)
        part = part->children.items[0];
    return part->box;
}

static Part *kept_if(Parts *parts, Part *part) {
    if (part && count_boxes(parts->root) <= MOST_BOXES)
        return part;
    parts_free(parts);
    return NULL;
}

static bool has_layers(const Parts *parts) {
    const Op *graph = function_graph(parts->function);
    const Block *body = graph && op_body(graph) ? op_body(graph) : op_body(parts->function);
    size_t nodes = 0, groups = 0;
    vec_each (part, &parts->all) {
        nodes += (*part)->kind == PART_NODE;
        groups += part_is_group(*part) && *part != parts->root && !(*part)->is_run;
    }
    bool has_saver = op_module(parts->function)->saved_resources != NULL;
    return has_saver || (groups && (nodes > MOST_NEARBY || !block_is_small(body)));
}

static Part *lookup(const Parts *parts, NodeRef node) {
    return node.op ? parts_lookup(parts, diagram_subject(node)) : NULL;
}

static bool stands_for_whole(const Parts *parts, NodeRef node) {
    if (!node.op || op_has(node.op, TRAIT_SYMBOL_TABLE))
        return true;
    bool is_frame = is_function(node.op) || executor_op(node.op) == EXEC_GRAPH ||
                    op_has(node.op, TRAIT_TERMINATOR);
    return is_frame && !node_is_argument(node) && op_function(node.op) == parts->function;
}

Part *parts_start_at_layers(Parts *parts, Session *s, NodeRef node) {
    if (!parts_find(parts, s, main_function(session_module(s))) || !has_layers(parts))
        return kept_if(parts, NULL);
    return kept_if(parts, stands_for_whole(parts, node) ? parts->root : lookup(parts, node));
}

static bool is_functional_construct(const Part *part) {
    return part->kind >= PART_LOOP && part->node.op && part->is_shown;
}

static Part *construct_at(Part *part) {
    while (part && !is_functional_construct(part))
        part = part->parent;
    return part;
}

static Part *first_construct(Part *part) {
    if (is_functional_construct(part))
        return part;
    Part *found = NULL;
    for (size_t i = 0; !found && i < part->children.count; i++)
        found = first_construct(part->children.items[i]);
    return found;
}

Part *parts_start_at_construct(Parts *parts, Session *s, NodeRef node, bool takes_any) {
    Part *part =
        parts_find(parts, s, main_function(session_module(s))) ? lookup(parts, node) : NULL;
    Op *own = node.op ? op_function(node.op) : NULL;
    if (!part && own && call_kind(op_inner(node.op)) > CALL_PLAIN) {
        parts_free(parts);
        part = parts_find(parts, s, own) ? lookup(parts, node) : NULL;
    }
    Part *construct = construct_at(part);
    if (!construct && takes_any && parts->root)
        part = construct = first_construct(parts->root);
    if (construct)
        part_open(parts, construct);
    return kept_if(parts, construct ? part : NULL);
}

static void copy_openness(Part *to, const Part *from) {
    to->is_open = from->is_open;
    for (size_t i = 0; to->is_open && i < to->children.count; i++) {
        Part *child = to->children.items[i];
        vec_each (old, &from->children)
            if (part_is_group(child) && str_eq(child->name, (*old)->name))
                copy_openness(child, *old);
    }
}

bool parts_refresh(Parts *parts, Session *s) {
    Parts old = *parts;
    *parts = (Parts){0};
    if (op_is_live(old.function) && parts_find(parts, s, old.function))
        copy_openness(parts->root, old.root);
    parts_free(&old);
    return kept_if(parts, parts->root) != NULL;
}
