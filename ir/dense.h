/* The elements of a dense<...> attribute, decoded on demand. A splat is never expanded. */
#ifndef IR_DENSE_H
#define IR_DENSE_H

#include "ir/attr.h"
#include "ir/number.h"

typedef struct Dense {
    const Type *type;
    const Type *number; /* of an element, or of each half of a complex one; NULL for strings */
    size_t width;       /* numbers in an element */
    size_t count;       /* elements in the tensor */
    size_t stored;      /* elements that were decoded: 1 for a splat */
    Str bytes;
    Vec(Str) strings;
    Buf owned;
    Arena arena;
} Dense;

/* Decodes at most `most` elements. Call dense_free even if it fails. `error` may be NULL. */
bool dense_decode(const Attr *attr, size_t most, Dense *dense, Buf *error);
void dense_free(Dense *dense);
/* Whether the literal fits its type. Cheaper than decoding it. */
bool dense_check(const Attr *attr, Buf *error);
/* Whether its elements are written out as decimals or strings, and not as bytes. */
bool dense_is_decimal(const Attr *attr);
/* Like number_parse, but a float needs a decimal point unless it is given as bits. */
const char *dense_parse_number(const char *at, const Type *type, Number *number);

/* Number `index`, counting both halves of complex elements. */
static inline Number dense_number(const Dense *dense, size_t index) {
    size_t position = dense->stored == 1 ? index % dense->width : index;
    return number_load(dense->number,
                       dense->bytes.ptr + position * ((dense->number->bits + 7) / 8));
}

/* The bytes of one element of a shaped type, or 0 if they are not numbers. */
size_t dense_element_size(const Type *type);
/* `bytes` holds every element or one, and must last as long as the module. */
const Attr *dense_from_bytes(Module *module, const Type *type, Str bytes);
const Attr *dense_from_strings(Module *module, const Type *type, const Str *strings, size_t count);

void dense_print_element(Buf *out, const Dense *dense, size_t index);
/* The decoded elements in nested brackets, with "..." if there are more. */
void dense_print(Buf *out, const Dense *dense);
/* What goes between the angle brackets, for an attribute that holds bytes. */
void dense_print_raw(Buf *out, const Attr *attr, bool elide);

/* "0x...", with its quotes. */
void print_hex_string(Buf *out, Str bytes);

#endif
