#include "ir/number.h"

#include "ir/text/scan.h"

#include <errno.h>
#include <float.h>
#include <math.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "tensors are copied as they lie in files");

/* The layout of a float that C has no type for. */
typedef struct SmallFloat {
    const char *name;
    int exponent_bits, fraction_bits, bias;
    enum { IEEE, NAN_AT_TOP, NAN_AT_MINUS_ZERO } specials;
} SmallFloat;

static const SmallFloat *small_float(const Type *type) {
    static const SmallFloat formats[] = {
        {"f16", 5, 10, 15, IEEE},
        {"bf16", 8, 7, 127, IEEE},
        {"f8E5M2", 5, 2, 15, IEEE},
        {"f8E4M3FN", 4, 3, 7, NAN_AT_TOP},
        {"f8E4M3FNUZ", 4, 3, 8, NAN_AT_MINUS_ZERO},
        {"f8E4M3B11FNUZ", 4, 3, 11, NAN_AT_MINUS_ZERO},
        {"f8E5M2FNUZ", 5, 2, 16, NAN_AT_MINUS_ZERO},
    };
    for (size_t i = 0; type->bits < 32 && i < COUNT_OF(formats); i++)
        if (type_is(type, formats[i].name))
            return &formats[i];
    return NULL;
}

static double widen(const SmallFloat *format, uint64_t bits) {
    uint64_t sign = 1ULL << (format->exponent_bits + format->fraction_bits),
             one = 1ULL << format->fraction_bits;
    uint64_t magnitude = bits & (sign - 1), fraction = bits & (one - 1);
    int exponent = (int)(magnitude >> format->fraction_bits);
    double value = ldexp((double)(exponent ? one + fraction : fraction),
                         MAX(exponent, 1) - format->bias - format->fraction_bits);
    if (format->specials == IEEE && magnitude >= sign - one)
        value = fraction ? NAN : INFINITY;
    if (format->specials == NAN_AT_TOP ? magnitude == sign - 1
                                       : format->specials == NAN_AT_MINUS_ZERO && bits == sign)
        value = NAN;
    return bits & sign ? -value : value;
}

/* Rounds to the nearest, and ties to even. */
static uint64_t narrow(const SmallFloat *format, double value) {
    uint64_t sign = 1ULL << (format->exponent_bits + format->fraction_bits),
             one = 1ULL << format->fraction_bits;
    uint64_t nan = format->specials == IEEE         ? sign - one / 2
                   : format->specials == NAN_AT_TOP ? sign - 1
                                                    : sign;
    uint64_t overflow = format->specials == IEEE ? sign - one : nan,
             bits = isnan(value) ? nan : overflow;
    if (isfinite(value)) {
        int exponent = value == 0 ? 1 : MAX(ilogb(value) + format->bias, 1);
        uint64_t units =
            (uint64_t)rint(ldexp(fabs(value), format->bias + format->fraction_bits - exponent));
        bits = MIN((uint64_t)(exponent - 1) * one + units, overflow);
    }
    return signbit(value) && (bits || format->specials != NAN_AT_MINUS_ZERO) ? bits | sign : bits;
}

size_t number_size(const Type *type) {
    if (type->kind == TYPE_INTEGER)
        return type->bits <= 64 ? (type->bits + 7) / 8 : 0;
    bool is_known = type->bits == 32 || type->bits == 64 || small_float(type);
    return type->kind == TYPE_FLOAT && is_known ? type->bits / 8 : 0;
}

static Number from_bits(const Type *type, uint64_t bits) {
    unsigned unused = 64 - MAX(type->bits, 1U);
    if (type->kind == TYPE_INTEGER && type->bits == 1)
        return (Number){.integer = bits != 0};
    if (type->kind == TYPE_INTEGER)
        return (Number){.integer = type->is_unsigned ? (int64_t)(bits << unused >> unused)
                                                     : (int64_t)(bits << unused) >> unused};
    if (type->bits == 64)
        return (Number){.integer = (int64_t)bits};
    if (type->bits < 32)
        return (Number){.real = widen(small_float(type), bits)};
    float single = 0;
    memcpy(&single, &bits, sizeof single);
    return (Number){.real = single};
}

static uint64_t to_bits(const Type *type, Number number) {
    if (type->kind == TYPE_INTEGER || type->bits == 64)
        return (uint64_t)number.integer;
    if (type->bits < 32)
        return narrow(small_float(type), number.real);
    float single = (float)number.real;
    uint32_t bits = 0;
    memcpy(&bits, &single, sizeof bits);
    return bits;
}

Number number_load(const Type *type, const void *bytes) {
    uint64_t bits = 0;
    memcpy(&bits, bytes, (type->bits + 7) / 8);
    return from_bits(type, bits);
}

void number_store(const Type *type, Number number, void *bytes) {
    uint64_t bits = to_bits(type, number);
    memcpy(bytes, &bits, (type->bits + 7) / 8);
}

bool number_fit(const Type *from, Number number, const Type *to, Number *result) {
    double real = number_to_double(from, number);
    if (to->kind == TYPE_FLOAT) {
        *result = from_bits(to, to_bits(to, (Number){.real = real}));
        return !isfinite(result->real) == !isfinite(real) && !isnan(result->real) == !isnan(real);
    }
    if (from->kind == TYPE_FLOAT) {
        if (real != floor(real) || real < -0x1p63 || real >= 0x1p64)
            return false;
        number.integer = real < 0 ? (int64_t)real : (int64_t)(uint64_t)real;
    }
    *result = from_bits(to, (uint64_t)number.integer);
    return result->integer == number.integer && (number_to_double(to, *result) < 0) == (real < 0);
}

static const char *parse_integer_literal(const char *at, const Type *type, Number *number) {
    bool negative = *at == '-';
    char *end = NULL;
    errno = 0;
    uint64_t magnitude = strtoull(at + negative, &end, at[negative + 1] == 'x' ? 16 : 10);
    uint64_t largest = UINT64_MAX >> (64 - MAX(type->bits, 1U));
    bool is_signed = negative || str_starts(type->text, STR("si"));
    if (errno || *end == '.' || magnitude > (is_signed ? largest / 2 + negative : largest) ||
        (negative && type->is_unsigned))
        return NULL;
    *number = from_bits(type, negative ? -magnitude : magnitude);
    return end;
}

static const char *parse_float_bits(const char *at, const Type *type, Number *number) {
    const Type as_integer = {.kind = TYPE_INTEGER, .bits = type->bits, .is_unsigned = true};
    const char *end = parse_integer_literal(at, &as_integer, number);
    if (end)
        *number = from_bits(type, (uint64_t)number->integer);
    return end;
}

const char *number_parse(const char *at, const Type *type, Number *number) {
    if (type->bits == 1 && (scan_at_word(at, "true") || scan_at_word(at, "false"))) {
        number->integer = *at == 't';
        return scan_while(at, CHAR_WORD);
    }
    if (!number_size(type) || !char_is(at[*at == '-'], CHAR_DIGIT))
        return NULL;
    if (type->kind == TYPE_INTEGER)
        return parse_integer_literal(at, type, number);
    if (strncmp(at + (*at == '-'), "0x", 2) == 0)
        return parse_float_bits(at, type, number);
    char *end = NULL;
    *number = from_bits(type, to_bits(type, (Number){.real = strtod(at, &end)}));
    return end;
}

void number_print_shortest(Buf *out, double value, bool is_single) {
    char text[2 * sizeof "-1.2345678901234567e-308"]; /* gcc -O1 cannot see that half would do */
    for (int digits = is_single ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (is_single ? (float)strtod(text, NULL) == (float)value : strtod(text, NULL) == value)
            break;
    }
    buf_puts(out, isnan(value) ? "nan" : text);
}

/* MLIR wants a decimal point, and has only the bits for what is not finite. */
static void print_float(Buf *out, const Type *type, double value) {
    if (!isfinite(value)) {
        buf_printf(out, "0x%0*llX", (int)type->bits / 4,
                   (unsigned long long)to_bits(type, (Number){.real = value}));
        return;
    }
    Buf text = {0};
    number_print_shortest(&text, value, type->bits < 64);
    Str exponent = buf_str(&text), digits = str_cut(&exponent, 'e');
    buf_add(out, digits);
    buf_puts(out, str_find(digits, STR(".")) ? "" : ".0");
    buf_puts(out, exponent.len ? "e" : "");
    buf_add(out, exponent);
    buf_free(&text);
}

void number_print(Buf *out, const Type *type, Number number) {
    if (type->kind == TYPE_FLOAT)
        print_float(out, type, number.real);
    else if (type->bits == 1)
        buf_puts(out, number.integer ? "true" : "false");
    else if (type->is_unsigned)
        buf_printf(out, "%llu", (unsigned long long)number.integer);
    else
        buf_int(out, number.integer);
}
