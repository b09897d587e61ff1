/* What a dialect tells the core about its ops, types and attributes. */
#ifndef IR_DIALECT_H
#define IR_DIALECT_H

#include "ir/attr.h"

typedef struct Op Op;
typedef struct Parser Parser;
typedef struct Printer Printer;
typedef struct Diagnostics Diagnostics;

enum Trait {
    TRAIT_TERMINATOR = 1 << 0,
    TRAIT_ISOLATED = 1 << 1,     /* its regions cannot see values from outside */
    TRAIT_SYMBOL_TABLE = 1 << 2, /* holds symbols, in any order and with no terminator */
    TRAIT_ONE_BLOCK = 1 << 3,    /* each region has exactly one */
    TRAIT_WRAPPER = 1 << 4,      /* stands for the op inside it when it holds only one */
    TRAIT_CONSTANT = 1 << 5,     /* its result is its `value` attribute */
    TRAIT_OBSOLETE = 1 << 6,     /* means nothing, and today's syntax leaves it out */
    TRAIT_LISTED = 1 << 7,       /* in the module's `listed`, so that it is found without a walk */
};

typedef struct Arity {
    uint32_t min, max;
} Arity;

#define EXACTLY(count) \
    { count, count }
#define AT_LEAST(count) \
    { count, UINT32_MAX }

typedef struct OpDef {
    const char *name;
    Arity operands, results, regions;
    unsigned traits;
    const char *parent;     /* the kind of op that it must stand in, if any */
    const char *terminator; /* the kind of op that must end its blocks, if any */
    /* Reads the custom syntax that follows the name. */
    void (*parse)(Parser *parser);
    /* Writes the name and the custom syntax; or nothing, and returns false, if that syntax cannot
     * express the op. Called only for an op whose arities hold. */
    bool (*print)(Printer *printer, const Op *op);
    /* Called only for an op whose arities hold. */
    void (*verify)(Diagnostics *diagnostics, Op *op);
    /* Optional. Whether `verify` looks at nothing but this op's attributes and declared types, and
     * not, say, at a constant operand. If so, it is skipped where an op like this one has passed.
     */
    bool (*is_self_contained)(const Op *op);
    /* Optional. Checks an op that stands directly in one of this kind. */
    void (*verify_child)(Diagnostics *diagnostics, Op *child);
    struct {
        const char *old, *today;
    } renamed; /* an attribute that generic syntax once called by another name */
    const char *summary;
} OpDef;

/* Another name under which files write an op. */
typedef struct OpAlias {
    const char *alias, *name;
    bool is_old;
} OpAlias;

/* A type or an attribute of the dialect. */
typedef struct NameDef {
    const char *name;
    bool has_parameters; /* a list of types, or of attributes, may follow in angle brackets */
    const char *today;   /* what it is called now, if that is something else */
} NameDef;

/* What the core takes from whichever dialect has it. Each may be NULL. */
typedef struct Conventions {
    const char *name_attribute;                  /* names a node whose location does not */
    const char *example_op, *example_terminator; /* for messages */
} Conventions;

/* Each list ends with an item whose first member is NULL. */
typedef struct Dialect {
    const char *name;
    const char *old_name; /* the prefix that its types and attributes once had */
    const OpDef *ops;
    const OpAlias *aliases;
    const NameDef *types; /* if given, no others exist */
    const NameDef *attrs;
    bool lists_all_ops;
    bool is_default_inside; /* in the regions of its ops, an op that names no dialect is its own */
    const char *control_suffix; /* %arg with this after it is the control token of that argument */
    Conventions conventions;
    /* For ops that `ops` does not list: a definition, or NULL. `info` is for the dialect's use. */
    const OpDef *(*find_op)(Module *module, Str name, const void **info);
    /* Checks an op, of any dialect, that may carry this dialect's attributes. */
    void (*verify_attributes)(Diagnostics *diagnostics, Op *op);
    /* The name that the dialect's attributes give to a function's argument, or empty. */
    Str (*name_argument)(const Op *function, uint32_t index);
    /* Whether an attribute of this name gives a symbol as a string. */
    bool (*names_symbol)(Str attribute);
    /* Adds today's spelling of an attribute that is no longer read, or returns false. */
    bool (*respell)(Buf *out, const Attr *attr);
} Dialect;

/* An op name, interned in its module. */
typedef struct OpKind {
    Str name;       /* today's, terminated */
    Str short_name; /* without the dialect */
    Module *module;
    const Dialect *dialect; /* NULL if unknown */
    const OpDef *def;       /* NULL if unknown */
    const void *info;
    const struct OpKind *terminator; /* of its blocks, or NULL */
    const struct OpKind *parent;     /* that it must stand in, or NULL */
    unsigned traits;
    uint32_t id;  /* small, for side tables */
    Str spelling; /* how this file writes it in custom syntax */
} OpKind;

#endif
