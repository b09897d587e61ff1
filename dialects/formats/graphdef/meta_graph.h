/* Updates what surrounds a graph after edits: signatures, collections, the saver and the objects.
 */
#ifndef DIALECTS_FORMATS_GRAPHDEF_META_GRAPH_H
#define DIALECTS_FORMATS_GRAPHDEF_META_GRAPH_H

#include "dialects/formats/graphdef/edit_map.h"

/* The default one, or else the first that takes and gives something; or NULL. */
const SignatureEntry *usual_signature(const MetaGraph *meta);
/* Pins the nodes and functions that a loader needs, in a module that has just been imported,
 * and marks the outputs of the usual signature. */
void meta_graph_pin_needed_ops(Module *module, const GraphSource *source, const MetaGraph *meta);

/* The exported graph, with its registered gradients and debug info under the new names. */
GraphDef *graphdef_apply_edits(EditMap *map);
/* A copy of `old` around the exported graph. Returns NULL, with the reason, if a loader would fail
 * on it, or would read another model from it than the others. */
MetaGraph *meta_graph_apply_edits(EditMap *map, const MetaGraph *old, Buf *remarks, Buf *error);

/* Between the files of this folder. */

typedef Vec(const MappedNode *) MappedNodeList;

/* Carries into the objects of a TF2 SavedModel what it can of the edits at the top level, and fails
 * if the two still differ. `loaded` has the nodes that a loader uses, and is used up. */
bool object_graph_apply_edits(EditMap *map, const MetaGraph *old, MetaGraph *meta,
                              MappedNodeList *loaded, Buf *error);
/* Adds to `carried` the MappedNode of each input of the signature whose new shape `meta` now has.
 */
void object_graph_set_input_shapes(EditMap *map, const ServingSignature *old, MetaGraph *meta,
                                   Table *carried);

#endif
