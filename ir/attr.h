/* Attributes. They are immutable and interned by spelling: 1.0 and 1.00 are different pointers. */
#ifndef IR_ATTR_H
#define IR_ATTR_H

#include "ir/number.h"

typedef struct Attr Attr;

typedef enum AttrKind {
    ATTR_UNIT,
    ATTR_BOOL,
    ATTR_INTEGER,
    ATTR_FLOAT,
    ATTR_STRING,
    ATTR_TYPE,
    ATTR_SYMBOL,
    ATTR_ARRAY,
    ATTR_DICT,
    ATTR_DENSE,
    ATTR_DIALECT,
    ATTR_OTHER, /* array<>, affine_map<>, a resource without data: only the text is known */
} AttrKind;

/* Where generic syntax writes an entry of an op's dictionary. */
typedef enum Placement { IN_ATTRIBUTES, IN_PROPERTIES, IN_SUCCESSORS } Placement;

typedef struct Entry {
    Str name; /* empty in an array */
    const Attr *value;
    Placement placement;
} Entry;

typedef Vec(Entry) EntryList;

typedef struct Integers {
    const int64_t *items;
    size_t count;
} Integers;

struct Attr {
    AttrKind kind;
    bool is_raw; /* dense: `text` is the elements' bytes, all or one, and outlives the module */
    uint32_t count;
    /* Of an array or a dictionary, or the parameters of a dialect attribute that has some. */
    const Entry *entries;
    /* A number's literal, a string's bytes, a symbol's name, what stands between the brackets of
     * dense<>, a resource's hexadecimal digits, what follows a dialect attribute's name, or all of
     * another attribute. */
    Str text;
    Str name;         /* dialect: "tf_type.shape"; dense: its resource, if it has one */
    const Type *type; /* NULL if none is written */

    /* What the text means, worked out once when it is interned. */
    Number number; /* of an integer or a float */
    /* Of [1, 2], array<i32: 1, 2>, or a dialect attribute that goes on as <1x?>. `items` is NULL
     * for anything else. */
    Integers integers;
};

#define each_entry(entry, attr) \
    for (const Entry *entry = (attr)->entries; entry < (attr)->entries + (attr)->count; entry++)

/* Copies what `prototype` points to, except text that lies in the module's source. */
const Attr *attr_intern(Module *module, const Attr *prototype);
const Attr *attr_unit(Module *module);
const Attr *attr_bool(Module *module, bool value);
const Attr *attr_integer(Module *module, int64_t value, const char *type);
/* The type is f32 or f64. */
const Attr *attr_float(Module *module, double value, const char *type);
const Attr *attr_string(Module *module, Str bytes);
const Attr *attr_symbol(Module *module, Str name);
const Attr *attr_type(Module *module, const Type *type);
const Attr *attr_array(Module *module, const Entry *entries, size_t count);
const Attr *attr_dict(Module *module, const Entry *entries, size_t count);

/* These take NULL, or an attribute of another kind, as absent. */
static inline bool attr_is(const Attr *attr, AttrKind kind) {
    return attr && attr->kind == kind;
}
const Attr *dict_get(const Attr *dict, const char *name);
const Attr *dict_find(const Attr *dict, Str name);
int64_t attr_to_int(const Attr *attr, int64_t absent);
/* Of an integer or a float. */
double attr_to_double(const Attr *attr, double absent);
static inline Integers attr_integers(const Attr *attr) {
    return attr ? attr->integers : (Integers){0};
}
bool attr_is_true(const Attr *attr);
/* A string's bytes or a symbol's name; else empty. */
Str attr_to_str(const Attr *attr);
/* Whether it is an integer of this type. One written without a type is an i64. */
bool attr_is_integer(const Attr *attr, const char *type);

/* The dictionary with one entry set, or removed if its value is NULL. An entry that is replaced
 * keeps its position and placement. */
const Attr *dict_with(Module *module, const Attr *dict, Entry entry);

#endif
