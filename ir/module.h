/* A module owns one piece of IR: its source text, its ops, what is interned, and its journal. */
#ifndef IR_MODULE_H
#define IR_MODULE_H

#include "ir/journal.h"
#include "ir/support/table.h"

/* `#name = ...` or `!name = ...`. A location keeps only its text. */
typedef struct Alias {
    Str name; /* with its sigil */
    Str text;
    const Attr *attr; /* of a type alias, the type as an attribute */
} Alias;

typedef struct SyntaxError {
    Op *op;
    uint32_t offset;
    const char *message;
} SyntaxError;

/* How a source spells an op in a way that other readers refuse or pass over, which the IR does not
 * show. It lasts until an edit has the op's function written anew. */
typedef struct SourceFault {
    Op *op;
    const char *message; /* continues a sentence whose subject is the op */
    bool is_harmless;
} SourceFault;

/* The habits of the source, which edited lines follow. */
typedef struct Spelling {
    bool old_ops;   /* under an old alias */
    bool old_types; /* with the old name of their dialect */
    bool crlf;
} Spelling;

/* What holds for a module because of the format that it was read from. All false for IR text. */
typedef struct FormatRules {
    /* Ops, their attributes and their effects are as the runtime registers them, which can differ
     * from what the dialect says. */
    bool follows_op_registry;
    bool names_every_node;  /* edges go by name, so each node needs a valid one of its own */
    bool fetches_nodes;     /* a caller picks nodes by name, and only what they need runs */
    bool derives_types;     /* types are not written, but follow from attributes and inputs */
    bool shapes_are_hints;  /* shapes that disagree are no error */
    bool states_visibility; /* a function that looks public is public */
} FormatRules;

/* The attributes that an op's source does not state: a bit for each that its kind declares. */
typedef struct UnstatedAttrs {
    const OpKind *kind;
    uint64_t bits;
} UnstatedAttrs;

struct Module {
    Arena arena;
    const Dialect *const *dialects; /* ends with NULL */
    Conventions conventions;        /* of all its dialects together */
    Op *root;                       /* stands for the file, and holds its top-level ops */
    uint32_t op_count;              /* of all ever created: the size of a side table */
    OpList listed;                  /* all ever created with TRAIT_LISTED */
    Journal journal;
    /* By op, and only as long as they need to be, since many modules have none of these. */
    Vec(uint32_t) ancestors; /* 0 for none */
    Vec(bool) pinned, usual_outputs;
    Vec(UnstatedAttrs) unstated_attrs;
    Vec(uint32_t) leads;            /* one more than the offset; 0 for the usual one */
    Vec(uint32_t) location_numbers; /* one more than the index; 0 for none */
    /* A wrapper, its op and its terminator share one. */
    Vec(Str) locations;
    Vec(Str) location_names; /* what op_node_name found in those; no pointer until it is asked */

    Buf source;          /* terminated; empty if the module was not read from text */
    uint32_t first_line; /* of the source, in the file that it is part of */
    FormatRules rules;
    struct SavedResources
        *saved_resources; /* what its format keeps beside the IR, or NULL; not owned */
    bool is_excerpt;      /* a part cut from a larger module, so symbols may be missing */
    bool is_dump;         /* of a pass, so an excerpt surely had a module around it */
    bool is_fragment;     /* one op cut from a function, so values and its parent are missing too */
    bool is_generated;    /* the user wrote another file, whose lines the locations give */
    bool has_duplicate_names; /* two values may have one name, so moving one may make them clash */
    bool may_be_unsorted;     /* some op has been seen to use a value that is defined later */
    Spelling spelling;
    uint64_t first_free_number; /* no value in the source is called %N for N at or above this */
    Vec(Alias *) alias_order;
    Table aliases;     /* by name, which no two share: the first so many of them */
    Vec(Str) trailers; /* {-# ... #-} */
    Table blobs;       /* of Pair: the hexadecimal digits of each resource in those, as a Str */
    Vec(SyntaxError) syntax_errors;
    Vec(SourceFault) source_faults;
    size_t repeated_bytes;     /* of constants, which the source gives only by their number */
    Vec(uint32_t) line_starts; /* as far as they have been needed */

    Table kinds, types, attrs;
    Table constants;  /* of Pair: attributes that a dialect has parsed from its own tables */
    Table name_lists; /* lists of names in strings, once a dialect has taken them apart */
    const Type *unknown_type, *last_named;
    const Attr *no_attrs;
    Buf scratch;

    Table symbols;
    JournalPosition symbols_position;
    bool has_duplicate_symbols;
    struct NameIndex *name_index; /* NULL until a free name is asked for */
};

typedef struct Position {
    uint32_t line, column;
} Position;

/* An empty module whose root has one block. */
Module *module_create(const Dialect *const *dialects);
void module_free(Module *module);

/* The definition of a name such as #loc1 or !type, or NULL. */
const Alias *module_alias(Module *module, Str name);

/* Text that lasts as long as the module: itself if it lies in the source, else a copy. */
Str module_keep(Module *module, Str text);
const Dialect *module_dialect(const Module *module, Str name);
/* The kind that a name stands for, under any of its spellings. */
OpKind *module_kind(Module *module, Str name);
Position module_position(Module *module, uint32_t offset);
/* Does ahead of time what module_position needs for offsets up to this one. */
void module_index_lines(Module *module, uint32_t offset);

static inline uint32_t op_location_number(const Op *op) {
    const Module *module = op_module(op);
    return op->id < module->location_numbers.count ? module->location_numbers.items[op->id] : 0;
}

/* "loc(...)" as text, or empty. */
static inline Str op_location(const Op *op) {
    uint32_t number = op_location_number(op);
    return number ? op_module(op)->locations.items[number - 1] : (Str){0};
}

/* Bypasses the journal. The text must last as long as the module. */
void op_set_location(const Op *op, Str location);
/* Where the white space, comments and aliases that lead up to an op begin in the source. */
uint32_t op_lead(const Op *op);
void op_set_lead(const Op *op, uint32_t lead);

/* Records that an edit has put an op in another's place, so it keeps that one's source and pin. */
void op_inherit(const Op *successor, const Op *old);
/* The id of the op that this one ultimately stands for. */
uint32_t op_ancestor_id(const Op *op);

/* A pinned node or function is one that something outside the IR needs by name, as a model's
 * signatures do. Passes keep it as they keep an output, and its successors are pinned
 * too. */
void op_pin(const Op *op);
bool op_is_pinned(const Op *op);
/* What the file says that the model computes, where the user declares no outputs. */
void op_mark_usual_output(const Op *op);
bool op_is_usual_output(const Op *op);

/* The nearest op at or around `op` that is a symbol and isolated: its function. Or NULL. */
Op *op_function(const Op *op);
/* By op: the functions that the journal has touched. The caller frees it. */
bool *find_edited_functions(const Module *module);

#endif
