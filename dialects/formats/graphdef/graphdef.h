/* Between a GraphDef and tf_executor IR. */
#ifndef DIALECTS_FORMATS_GRAPHDEF_GRAPHDEF_H
#define DIALECTS_FORMATS_GRAPHDEF_GRAPHDEF_H

#include "dialects/formats/graphdef/values.h"
#include "dialects/tf_executor/executor.h"
#include "ir/support/signals.h"

/* The element types of a custom op's outputs, as TFLite's exporters state them. */
#define OUTPUT_TYPES "_output_types"

/* Attributes that carry through MLIR what it has no other place for. */
#define OUTPUT_NAMES "tf._output_names" /* of a function, or of an unknown op in one */
#define UNIQUE_ID "tf._resource_arg_unique_id"
#define SHADOWED_DEVICE "tf._device_attr" /* an attribute called device, beside the field */
#define STANDS_FOR_ARGUMENT "tf._stands_for_argument" /* see argument_controls.c */

/* What an op was made from. */
typedef struct SourceMessage {
    const Message *message; /* a NodeDef or FunctionDef, or NULL */
    uint32_t position;      /* in its list */
} SourceMessage;

/* All zeroes for a module that was not imported. */
typedef struct GraphSource {
    const GraphDef *graph;
    Vec(SourceMessage) by_op; /* for a node in an island, by the op inside */
} GraphSource;

extern const FormatRules graphdef_rules;

/* Fills an empty module. Any GraphDef can be imported; it must last as long as the module.
 * A signal that is waiting leaves the module incomplete. */
void import_graph(Module *module, const GraphDef *graph, GraphSource *source);
/* Returns NULL, saying which op is in the way and what to do, if the module is no GraphDef.
 * The result shares what was not edited with the source. */
GraphDef *export_graph(Module *module, const GraphSource *source, Arena *arena, Buf *error);

/* Before version 22, a Placeholder's empty shape meant any shape. */
static inline bool has_legacy_placeholders(const GraphDef *graph) {
    return !graph->versions || graph->versions->producer < 22;
}

/* Whether it has a size below -1, which the IR has as unknown. */
bool shape_is_malformed(const ShapeProto *shape);

/* The op of a GraphDef that an executor op stands for, without "Ref"; or NULL. */
const char *executor_node_op(ExecutorOp which);

/* Between the files of the import. */

typedef struct Importer {
    Module *module;
    GraphSource *source;
    const char *function; /* being imported; "" for the graph itself */
    Table functions;      /* of Pair: FunctionDef by name */
    Table kinds;          /* of NodeKind */
    Arena arena;
    uint32_t missing_count;
    size_t inputs_read, listed_results;       /* the second, of the nodes that have many */
    const struct Node *recent_nodes[1 << 12]; /* by a hash of their kind and attributes */
    Pace pace;
} Importer;

typedef struct NodeList {
    NodeDef *const *defs;
    size_t count;
    const BlockHead *arguments; /* of a function; or NULL */
    const FunctionDef *function;
    Op *owner; /* the function that is made of it */
} NodeList;

/* A function's nodes, with an Identity for each argument that some node waits for. */
NodeList import_function_nodes(Arena *arena, const FunctionDef *function);
/* Whether TensorFlow takes the two for one: the order of nodes and of maps does not count. */
bool functions_are_equal(const FunctionDef *a, const FunctionDef *b);
/* Adds the nodes to a graph's block, and returns what the function fetches. */
void import_nodes(Importer *importer, NodeList list, Block *block, ValueList *fetched);
void import_note_source(Importer *importer, const Op *op, const void *message, size_t position);

/* Between the files of the export. */

/* What edits have done to the types of an op's results, or to any in a function. */
enum Retyping { RETYPED = 1 << 0, RESHAPED = 1 << 1 };

typedef struct Exporter {
    ValueWriter writer;
    const GraphSource *source;
    Buf *error;
    bool in_function;
    Str *names;             /* by node */
    const BlockHead *head;  /* of the function that is being exported */
    Str *arguments;         /* their names */
    const uint8_t *retyped; /* by op: enum Retyping */
    Table taken;            /* of Pair: the names in this graph or function */
    Pace pace;
} Exporter;

/* For an Identity that the import made for an argument, and that is unedited: that argument. For
 * any other node, NULL. */
const Value *export_awaited_argument(const Op *node);
/* Gives each node of a graph its name. */
void export_name_nodes(Exporter *e, const Op *graph);
/* A valid name like `wanted` that nothing else has. */
Str export_claim_name(Exporter *e, Str wanted);
/* How a node's inputs name a value. */
char *export_tensor_name(Exporter *e, const Value *value);
/* What a function calls one of its results. */
Str export_output_name(Arena *arena, const Op *function, uint32_t index);
/* NULL, with an error, if it cannot be done. */
NodeDef *export_node(Exporter *e, const Op *node);
/* By op: enum Retyping. */
const uint8_t *export_find_retyped_ops(const Module *module, Arena *arena);
/* A node's _output_shapes, or NULL if it is to have none. `old` is what its source has, or NULL. */
AttrValue *export_output_shapes(Exporter *e, const Op *op, AttrValue *old);
/* Corrects what an argument or result of a function says of the contents of its handle. */
void export_handle_data(Exporter *e, const Op *function, const Type *type, ArgDef *arg);
/* The op whose attributes and source a node has. */
const Op *export_node_subject(const Op *node);
SourceMessage export_source_of(const Exporter *e, const Op *op);
/* Starts an error with the op's label. Returns NULL. */
void *export_refuse(Exporter *e, const Op *op, const char *format, ...) PRINTF_LIKE(3);

#endif
