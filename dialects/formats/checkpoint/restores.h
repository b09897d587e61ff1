/* Which entries of a checkpoint a model's own restore ops give to each of its resources. */
#ifndef DIALECTS_FORMATS_CHECKPOINT_RESTORES_H
#define DIALECTS_FORMATS_CHECKPOINT_RESTORES_H

#include "dialects/formats/graphdef/graphdef.h"
#include "dialects/tf/saved_resources.h"

typedef struct Restored {
    Str key, part; /* as bundle_read takes them */
    bool is_cast, is_reshaped;
} Restored;

typedef struct Restore {
    Restored items[2];
    uint32_t count;
} Restore;

/* All zeroes is empty. */
typedef struct Restores {
    Table by_node;            /* the NodeDef that makes the resource */
    Table by_resource;        /* of Pair: its resource_key, as text */
    Vec(NodeDef *) resources; /* until one is missed by its node, and they go into by_resource */
    Arena arena;
} Restores;

/* Follows the node with this name, or if that is empty each one called restore_all.
 * The graph must last as long as the result. */
void restores_find(Restores *restores, const GraphDef *graph, const char *restore_op);
/* For an op of a module that was imported from that graph, whatever edits it has had; or NULL. */
const Restore *restores_lookup(Restores *restores, const GraphSource *source, const Op *resource);
void restores_free(Restores *restores);

#endif
