#include "tui/drawing/diagram.h"

Net *diagram_add_net(Diagram *d, Figure *from, Value *value, Stroke stroke) {
    Net *net = arena_new(&d->arena, Net);
    *net = (Net){from, value, stroke, (int)d->nets.count + 1};
    vec_push(&d->nets, net);
    return net;
}

Figure *diagram_find(const Diagram *d, NodeRef subject) {
    vec_each (box, &d->boxes) {
        NodeRef node = (*box)->node;
        if (node_is_argument(node) || node_is_argument(subject)
                ? node.value == subject.value
                : fold_has(&(*box)->fold, subject.op))
            return *box;
    }
    return NULL;
}

void diagram_free(Diagram *d) {
    vec_each (layer, &d->layers)
        vec_free(&layer->figures);
    vec_free(&d->boxes);
    vec_free(&d->nets);
    vec_free(&d->links);
    vec_free(&d->hops);
    vec_free(&d->layers);
    vec_free(&d->outlines);
    buf_free(&d->trail);
    arena_free(&d->arena);
    *d = (Diagram){0};
}
