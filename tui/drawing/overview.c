/* Makes the boxes, outlines and lines for the parts of a model, as far as they are open. */
#include "tui/drawing/diagram.h"
#include "tui/drawing/labels.h"

typedef enum Progress { UNSEEN, ON_PATH, DONE } Progress;

/* All the wires from one box to another. */
typedef struct Bundle {
    const Wire *wire; /* the one with the most dimensions; NULL if there is none */
    bool has_more, leads_back;
} Bundle;

typedef struct Overview {
    Diagram *d;
    const Inference *inference;
    uint32_t enclosure_count;
    Bundle *bundles; /* by sender and then by receiver */
    Progress *progress;
} Overview;

static void assign_box(Part *part, Figure *box) {
    part->box = box;
    vec_each (child, &part->children)
        assign_box(*child, box);
}

static NodeRef first_node(const Part *part) {
    while (!part->node.op)
        part = part->children.items[0];
    return part->node;
}

static void add_box(Overview *o, Part *part, const Enclosure *enclosure) {
    Figure *box = arena_new(&o->d->arena, Figure);
    *box = (Figure){first_node(part), .part = part, .is_folded = part_is_group(part),
                    .enclosure = enclosure, .index = o->d->boxes.count};
    assign_box(part, box);
    vec_push(&o->d->boxes, box);
}

static void add_children(Overview *o, Part *group, const Enclosure *around) {
    group->box = NULL;
    vec_each (item, &group->children) {
        Part *child = *item;
        if (!child->is_open) {
            add_box(o, child, around);
            continue;
        }
        Enclosure *enclosure = arena_new(&o->d->arena, Enclosure);
        *enclosure = (Enclosure){.part = child, .first = o->enclosure_count++};
        add_children(o, child, enclosure);
        enclosure->last = o->enclosure_count - 1;
    }
}

/* The box that shows a node's problems and marks, or NULL. */
static Figure *box_for(Part *part) {
    Part *shown = part->node.op && part->kind != PART_OUTPUT ? part_shown_for(part) : NULL;
    return shown ? shown->box : NULL;
}

static void list_members(Diagram *d, const Parts *parts) {
    vec_each (part, &parts->all)
        if (box_for(*part))
            box_for(*part)->fold.count++;
    vec_each (box, &d->boxes)
        (*box)->fold = (Fold){.nodes = arena_array(&d->arena, NodeRef, (*box)->fold.count + 1)};
    vec_each (part, &parts->all) {
        Figure *box = box_for(*part);
        if (box)
            box->fold.nodes[box->fold.count++] = (*part)->node;
    }
    vec_each (box, &d->boxes)
        fold_sort(&(*box)->fold);
}

static Bundle *bundle_between(const Overview *o, size_t from, size_t to) {
    return &o->bundles[from * o->d->boxes.count + to];
}

static int rank_of(const Overview *o, const Wire *wire) {
    return inferred_shape(o->inference, wire->value).rank;
}

static void add_to_bundle(const Overview *o, const Wire *wire) {
    if (!wire->from->is_shown || !wire->to->is_shown || wire->from->box == wire->to->box)
        return;
    Bundle *bundle = bundle_between(o, wire->from->box->index, wire->to->box->index);
    bundle->leads_back = wire->leads_back && (!bundle->wire || bundle->leads_back);
    bundle->has_more |= bundle->wire && bundle->wire->value != wire->value;
    if (!bundle->wire || rank_of(o, wire) > rank_of(o, bundle->wire))
        bundle->wire = wire;
}

/* Two scopes may feed each other though no nodes do. The recursion is as deep as there are boxes.
 */
static void break_cycles(const Overview *o, size_t from) {
    o->progress[from] = ON_PATH;
    for (size_t to = 0; to < o->d->boxes.count; to++) {
        Bundle *bundle = bundle_between(o, from, to);
        if (!bundle->wire || bundle->leads_back)
            continue;
        bundle->leads_back = o->progress[to] == ON_PATH;
        if (o->progress[to] == UNSEEN)
            break_cycles(o, to);
    }
    o->progress[from] = DONE;
}

/* The nets of the sender begin at `first`. All that leads back from it is one net. */
static Net *net_for(Diagram *d, size_t first, Figure *from, const Bundle *bundle) {
    Stroke stroke = bundle->leads_back ? STROKE_BACK : STROKE_DATA;
    for (size_t i = first; i < d->nets.count; i++) {
        Net *net = d->nets.items[i];
        bool is_same = net->value == bundle->wire->value && net->has_more == bundle->has_more;
        if (net->stroke == stroke && (is_same || bundle->leads_back))
            return net;
    }
    Net *net = diagram_add_net(d, from, bundle->wire->value, stroke);
    net->has_more = bundle->has_more;
    return net;
}

static void link_users(const Overview *o, Figure *from) {
    size_t first_net = o->d->nets.count;
    vec_each (to, &o->d->boxes) {
        const Bundle *bundle = bundle_between(o, from->index, (*to)->index);
        if (bundle->wire)
            vec_push(&o->d->links,
                     (Link){net_for(o->d, first_net, from, bundle), *to, bundle->wire->to->node});
    }
}

void diagram_gather_parts(Diagram *d, Parts *parts, const Inference *inference) {
    Overview o = {d, inference};
    d->omits_constants = true;
    add_children(&o, parts->root, NULL);
    list_members(d, parts);
    o.bundles = mem_zeroed(d->boxes.count * d->boxes.count + 1, sizeof *o.bundles);
    o.progress = mem_zeroed(d->boxes.count + 1, sizeof *o.progress);
    vec_each (wire, &parts->wires)
        add_to_bundle(&o, wire);
    for (size_t i = 0; i < d->boxes.count; i++)
        if (o.progress[i] == UNSEEN)
            break_cycles(&o, i);
    vec_each (box, &d->boxes)
        link_users(&o, *box);
    diagram_name_boxes(d);
    free(o.bundles);
    free(o.progress);
}
