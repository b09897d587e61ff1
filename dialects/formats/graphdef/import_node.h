/* A NodeDef on its way to being an op. Shared by the files of the import. */
#ifndef DIALECTS_FORMATS_GRAPHDEF_IMPORT_NODE_H
#define DIALECTS_FORMATS_GRAPHDEF_IMPORT_NODE_H

#include "dialects/formats/graphdef/graphdef.h"
#include "dialects/tensor/types.h"
#include "dialects/tf/op_table.h"
#include "ir/text/parse.h"

enum { FEW_RESULTS = 64 }; /* a node with more counts against a limit for the whole file */

typedef struct NodeKind {
    Str name;
    const OpKind *kind;
    const TfOp *signature;     /* of the op as the GraphDef names it */
    const FunctionDef *callee; /* if it names a function */
    ExecutorOp executor;
    bool is_stateless_variant;
} NodeKind;

typedef struct Node Node;

typedef struct Input {
    Node *node; /* NULL if it is an argument, or dangles */
    Value *argument;
    uint32_t index;
    bool is_control;
} Input;

struct Node {
    Str name;
    const NodeDef *def;
    const NodeKind *kind;
    const Node *model; /* an earlier one that is like it, or NULL */
    Input *inputs;
    Op *op, *inner, *source;   /* of a NextIteration, `op` is the Sink */
    Value *argument;           /* if this stands for one */
    Vec(const Type *) guesses; /* an unknown op's outputs, as its users would have them */
    EntryList output_names;
    size_t input_count, next_input;
    uint32_t hash; /* of its name */
    bool is_visited;
    bool has_too_many_results; /* so that it was given only the first */
    bool is_damaged;           /* its text has an error, so it may lack any input or attribute */
};

typedef struct Scope {
    Importer *importer;
    Module *module;
    NodeList list;
    Node *nodes;
    Table by_name;
    TypeList types;
    EntryList entries;
    const Type *control, *anything;
    const OpKind *island, *yield;
} Scope;

/* NULL if the name is, or if the node has no such attribute. */
const AttrValue *import_node_attr(const Node *node, const char *name);
/* How many values the node's attributes give to an argument of its signature. */
uint32_t import_arg_size(Scope *scope, const Node *node, const TfArg *arg);
bool import_has_undefined_input(const Node *node);
/* The element type that a node wants for a data input, or NULL. */
const Type *import_wanted_element(Scope *scope, const Node *node, uint32_t index);
/* Replaces the scope's `types` with those of the node's data results. */
void import_output_types(Scope *scope, Node *node);
/* The node's op must have its operands. */
void import_node_attrs(Scope *scope, const Node *node);
/* Counts results that only a number in the file gives, and says whether there is room for them. */
bool import_afford_results(Scope *scope, size_t count);

/* import_faults.c */

/* As import_graph_def does in the main graph: each gets its default, or else is an empty list. */
void import_fill_empty_attrs(Scope *scope, Node *node);
void import_note_fault(Scope *scope, Op *op, bool is_harmless, const char *format, ...)
    PRINTF_LIKE(4);
/* Why TensorFlow would not find an input that the import has found; or NULL. */
const char *import_misspelling(const Scope *scope, Input input, const char *text);
/* The node must have its ops. */
void import_check_spelling(Scope *scope, const Node *node);

/* The node must have its inputs. With no model, it may be one for later nodes. */
const Node *import_find_model(Importer *importer, const Node *node);
/* In the place of import_output_types. */
void import_types_of_model(Scope *scope, const Node *model);
/* In the place of import_node_attrs. False if it has no model, or one with other operand types. */
bool import_attrs_of_model(const Node *node);

#endif
