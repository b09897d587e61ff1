/* Replacements for the ops on hue and saturation. A hue is a share of the full circle. */
#include "rewrite/graph/emit_axes.h"
#include "rewrite/passes/adapt/adapt.h"

typedef struct Color {
    Value *hue, *saturation, *value; /* each with one channel */
} Color;

static int channel_axis(Emitter *e) {
    return emit_shape(e, emit_input(e, 0)).rank - 1;
}

/* 0 unless the divisor is positive. */
static Value *ratio(Emitter *e, Value *dividend, Value *divisor) {
    Value *zero = emit_like(e, divisor, 0), *is_positive = EMIT(e, "Greater", divisor, zero);
    Value *safe = EMIT(e, "SelectV2", is_positive, divisor, emit_like(e, divisor, 1));
    return EMIT(e, "SelectV2", is_positive, EMIT(e, "RealDiv", dividend, safe), zero);
}

static Value *fraction(Emitter *e, Value *x) {
    return EMIT(e, "Sub", x, EMIT(e, "Floor", x));
}

/* In sixths of the circle, if this is the strongest channel. */
static Value *hue_near(Emitter *e, Value *rgb, int channel, Value *range) {
    Value *lean =
        EMIT(e, "Sub", emit_part(rgb, (channel + 1) % 3), emit_part(rgb, (channel + 2) % 3));
    return EMIT(e, "AddV2", ratio(e, lean, range), emit_like(e, rgb, 2 * channel));
}

static Color read_rgb(Emitter *e) {
    Value *rgb = emit_split(e, emit_input(e, 0), channel_axis(e), 3);
    Value *high = EMIT(e, "Maximum", EMIT(e, "Maximum", rgb, emit_part(rgb, 1)), emit_part(rgb, 2));
    Value *low = EMIT(e, "Minimum", EMIT(e, "Minimum", rgb, emit_part(rgb, 1)), emit_part(rgb, 2));
    Value *range = EMIT(e, "Sub", high, low), *sixths = hue_near(e, rgb, 2, range);
    for (int channel = 1; channel >= 0; channel--) {
        Value *is_strongest = EMIT(e, "Equal", emit_part(rgb, channel), high);
        sixths = EMIT(e, "SelectV2", is_strongest, hue_near(e, rgb, channel, range), sixths);
    }
    Value *hue = fraction(e, EMIT(e, "RealDiv", sixths, emit_like(e, rgb, 6)));
    return (Color){hue, ratio(e, range, high), high};
}

static Value *per_channel(Emitter *e, const Value *like, const double *numbers) {
    Tensor *vector = like ? tensor_zeros(emit_dtype(like), &SHAPE(3)) : NULL;
    for (size_t i = 0; vector && i < 3; i++)
        tensor_set_real(vector, i, numbers[i]);
    return emit_constant(e, vector);
}

/* Each channel rises from `low` to `high` by a clipped triangle wave of the hue. */
static Value *mix_rgb(Emitter *e, Value *hue, Value *low, Value *high) {
    static const double centers[] = {3, 2, 4}, slopes[] = {1, -1, -1}, offsets[] = {-1, 2, 2};
    Value *sixths = EMIT(e, "Mul", hue, emit_like(e, hue, 6));
    Value *distances = EMIT(e, "Abs", EMIT(e, "Sub", sixths, per_channel(e, hue, centers)));
    Value *sloped = EMIT(e, "Mul", distances, per_channel(e, hue, slopes));
    Value *shares = emit_clamp(e, EMIT(e, "AddV2", sloped, per_channel(e, hue, offsets)), 0, 1);
    return EMIT(e, "AddV2", low, EMIT(e, "Mul", EMIT(e, "Sub", high, low), shares));
}

static Value *write_rgb(Emitter *e, Color color) {
    Value *paleness = EMIT(e, "Sub", emit_like(e, color.value, 1), color.saturation);
    return mix_rgb(e, color.hue, EMIT(e, "Mul", color.value, paleness), color.value);
}

static bool rgb_to_hsv(Emitter *e, const Replacement *self) {
    Color color = read_rgb(e);
    Value *channels[] = {color.hue, color.saturation, color.value};
    return emit_last_result(e, emit_concat(e, channels, 3, channel_axis(e)));
}

static bool hsv_to_rgb(Emitter *e, const Replacement *self) {
    Value *hsv = emit_split(e, emit_input(e, 0), channel_axis(e), 3);
    return emit_last_result(e, write_rgb(e, (Color){hsv, emit_part(hsv, 1), emit_part(hsv, 2)}));
}

static bool turn_hue(Emitter *e, const Replacement *self) {
    Color color = read_rgb(e);
    Value *hue = fraction(e, EMIT(e, "AddV2", color.hue, emit_input(e, 1)));
    Value *low =
        emit_expand(e, emit_reduce(e, "Min", emit_input(e, 0), channel_axis(e)), channel_axis(e));
    return emit_last_result(e, mix_rgb(e, hue, low, color.value));
}

static bool scale_saturation(Emitter *e, const Replacement *self) {
    Color color = read_rgb(e);
    color.saturation = emit_clamp(e, EMIT(e, "Mul", color.saturation, emit_input(e, 1)), 0, 1);
    return emit_last_result(e, write_rgb(e, color));
}

#define BY_CHANNEL \
    { "colour as arithmetic", "These are the op's own formulas, on each channel." }

const Replacement color_replacements[] = {
    {"RGBToHSV", BY_CHANNEL, rgb_to_hsv},
    {"HSVToRGB", BY_CHANNEL, hsv_to_rgb},
    {"AdjustHue", BY_CHANNEL, turn_hue},
    {"AdjustSaturation", BY_CHANNEL, scale_saturation},
    {0},
};
