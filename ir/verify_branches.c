/* Dominance between the blocks of one region, which lowered dumps can have. */
#include "ir/text/scan.h"
#include "ir/verify.h"

typedef struct Node {
    Str label;
    const Block *block;
    Vec(struct Node *) successors;
    const struct Node *reached_avoiding;
} Node;

typedef struct Cfg {
    Vec(Node) nodes;
    Table by_label;
    Vec(Node *) stack;
} Cfg;

static void link_successors(Diagnostics *d, Cfg *cfg, Node *node) {
    const Attr *labels = node->block->last ? op_attr(node->block->last, "^") : NULL;
    Str rest = labels ? labels->text : STR("");
    for (str_cut(&rest, '^'); rest.len; str_cut(&rest, '^')) {
        Str label = scan_name(rest.ptr);
        Node *target = map_get(&cfg->by_label, label);
        if (target)
            vec_push(&node->successors, target);
        else
            report(d, node->block->last, "branches to ^%.*s, which is not defined", STR_ARG(label));
    }
}

/* Whatever the entry reaches without passing through `avoided` is not dominated by it. */
static void reach_avoiding(Cfg *cfg, const Node *avoided) {
    vec_push(&cfg->stack, cfg->nodes.items);
    while (cfg->stack.count) {
        Node *node = vec_pop(&cfg->stack);
        if (node == avoided || node->reached_avoiding == avoided)
            continue;
        node->reached_avoiding = avoided;
        vec_each (successor, &node->successors)
            vec_push(&cfg->stack, *successor);
    }
}

static void verify_uses(Diagnostics *d, Cfg *cfg, const Node *home, const Value *value) {
    each_use (use, value) {
        const Op *user = use->user;
        while (user->block && user->block->region != home->block->region)
            user = op_parent(user);
        if (!user->block || user->block == home->block)
            continue;
        if (cfg->nodes.items->reached_avoiding != home)
            reach_avoiding(cfg, home);
        const Node *node = map_get(&cfg->by_label, user->block->head->label);
        if (node->reached_avoiding == home)
            report_use(d, use,
                       "uses %s, but can be reached without passing ^%.*s, which defines it",
                       label_of_use(d, use), STR_ARG(home->label));
    }
}

void verify_branches(Diagnostics *d, const Region *region) {
    Cfg cfg = {0};
    each_block (block, region)
        vec_push(&cfg.nodes, (Node){.label = block->head->label, .block = block});
    vec_each (node, &cfg.nodes) {
        Slot *slot = map_slot(&cfg.by_label, node->label);
        if (slot->item)
            report(d, region_op(region), "has two blocks called ^%.*s", STR_ARG(node->label));
        table_put(&cfg.by_label, slot, node);
    }
    vec_each (node, &cfg.nodes)
        link_successors(d, &cfg, node);
    for (size_t i = 1; i < cfg.nodes.count; i++) {
        const Node *node = &cfg.nodes.items[i];
        for (uint32_t k = 0; k < node->block->head->arg_count; k++)
            verify_uses(d, &cfg, node, &node->block->head->args[k]);
        each_op (op, node->block)
            each_result (value, op)
                verify_uses(d, &cfg, node, value);
    }
    vec_each (node, &cfg.nodes)
        vec_free(&node->successors);
    vec_free(&cfg.nodes);
    vec_free(&cfg.stack);
    table_free(&cfg.by_label);
}
