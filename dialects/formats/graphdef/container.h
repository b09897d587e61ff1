/* A GraphDef file, or the MetaGraph or SavedModel around one. */
#ifndef DIALECTS_FORMATS_GRAPHDEF_CONTAINER_H
#define DIALECTS_FORMATS_GRAPHDEF_CONTAINER_H

#include "dialects/formats/graphdef/proto.h"

typedef struct Container {
    Message *root; /* a GraphDef, MetaGraph or SavedModel */
    Buf text;      /* the file, if it is a text proto, without what it was wrapped in */
    Buf binary;    /* the file, if large tensors lie in it */
    Arena arena;
} Container;

/* Whether it has nothing but white space and comments. */
bool container_text_is_empty(Str text);
/* The schema of the text proto that this text begins or holds, or NULL. */
const Schema *container_text_schema(Str text);
/* Takes the contents. `name` only breaks ties between schemas. Call container_free regardless. */
bool container_read(Container *container, Buf *contents, Str name, Buf *error);
void container_free(Container *container);

size_t container_graph_count(const Container *container);
/* NULL for a bare GraphDef. */
const MetaGraph *container_meta_graph(const Container *container, size_t index);
const GraphDef *container_graph(const Container *container, size_t index);
/* "GraphDef", "MetaGraph" or "SavedModel". */
const char *container_kind(const Container *container);
/* Separated by commas. */
void meta_graph_tags(Buf *out, const MetaGraph *meta);

#endif
