/* Replacements for the fused LSTM and GRU cells. */
#include "rewrite/graph/emit_axes.h"
#include "rewrite/passes/adapt/adapt.h"

enum { MOST_UNROLLED_STEPS = 512 };

static Value *weigh(Emitter *e, Value *x, Value *state, Value *weights, Value *bias) {
    Value *joined = emit_concat(e, (Value *[]){x, state}, 2, 1);
    return EMIT(e, "BiasAdd", EMIT(e, "MatMul", joined, weights), bias);
}

/* LSTM. */

/* The inputs from x on, and the results. */
enum { X, OLD_STATE, OLD_HIDDEN, WEIGHTS, PEEP_INPUT, PEEP_FORGET, PEEP_OUTPUT, BIAS, INPUTS };
enum { INPUT_GATE, STATE, FORGET_GATE, OUTPUT_GATE, CANDIDATE, SQUASHED, HIDDEN, RESULTS };

/* Their places between the input gate and the output gate. */
typedef struct GateOrder {
    int candidate, forget;
} GateOrder;

static Value *open_gate(Emitter *e, Value *sum, Value *state, Value *peephole) {
    if (ctx_bool(ATTRS_OF(e), "use_peephole"))
        sum = EMIT(e, "AddV2", sum, EMIT(e, "Mul", state, peephole));
    return EMIT(e, "Sigmoid", sum);
}

static void step_lstm(Emitter *e, const GateOrder *order, Value *const *in, Value **out) {
    double forget_bias = ctx_float(ATTRS_OF(e), "forget_bias");
    double clip = ctx_float(ATTRS_OF(e), "cell_clip");
    Value *sums = emit_split(e, weigh(e, in[X], in[OLD_HIDDEN], in[WEIGHTS], in[BIAS]), 1, 4);
    Value *forget = emit_part(sums, order->forget);
    if (forget_bias != 0)
        forget = EMIT(e, "AddV2", forget, emit_like(e, forget, forget_bias));
    out[INPUT_GATE] = open_gate(e, sums, in[OLD_STATE], in[PEEP_INPUT]);
    out[FORGET_GATE] = open_gate(e, forget, in[OLD_STATE], in[PEEP_FORGET]);
    out[CANDIDATE] = EMIT(e, "Tanh", emit_part(sums, order->candidate));
    Value *added = EMIT(e, "Mul", out[INPUT_GATE], out[CANDIDATE]);
    Value *state = EMIT(e, "AddV2", added, EMIT(e, "Mul", out[FORGET_GATE], in[OLD_STATE]));
    out[STATE] = clip > 0 ? emit_clamp(e, state, -clip, clip) : state;
    out[SQUASHED] = EMIT(e, "Tanh", out[STATE]);
    out[OUTPUT_GATE] = open_gate(e, emit_part(sums, 3), out[STATE], in[PEEP_OUTPUT]);
    out[HIDDEN] = EMIT(e, "Mul", out[OUTPUT_GATE], out[SQUASHED]);
}

static void read_inputs(const Emitter *e, uint32_t first, Value **in) {
    for (uint32_t i = 0; i < INPUTS; i++)
        in[i] = emit_input(e, first + i);
}

static bool build_lstm_cell(Emitter *e, const Replacement *self) {
    Value *in[INPUTS], *out[RESULTS];
    read_inputs(e, 0, in);
    step_lstm(e, self->variant, in, out);
    for (uint32_t i = 0; i < RESULTS; i++)
        emit_result(e, emit_needs_result(e, i) ? out[i] : NULL);
    return true;
}

/* The steps from seq_len_max on hold zeros. */
static Value *stack_steps(Emitter *e, const ValueList *steps, int64_t length) {
    Value *stacked = emit_pack(e, steps->items, steps->count, 0), *limit = emit_input(e, 0);
    if (emit_known_int(e, limit) > 0)
        return emit_pad(e, stacked, 0, 0, length - (int64_t)steps->count, NULL);
    Value *times = emit_reshape(e, emit_range(e, emit_int(e, length)), SHAPE(length, 1, 1));
    /* A look-up fails on a limit that is out of range, as the op does. */
    Value *checked = emit_gather(e, emit_range(e, emit_int(e, length + 1)), limit, 0);
    Value *is_taken = EMIT(e, "Less", times, checked);
    return EMIT(e, "SelectV2", is_taken, stacked, emit_like(e, stacked, 0));
}

static bool unroll_lstm(Emitter *e, const Replacement *self) {
    Value *in[INPUTS], *out[RESULTS];
    read_inputs(e, 1, in);
    Shape shape = emit_shape(e, in[X]);
    int64_t length = shape_dim(&shape, 0), limit = emit_known_int(e, emit_input(e, 0));
    if (length < 1 || length > MOST_UNROLLED_STEPS || limit > length)
        return false;
    ValueList steps[RESULTS] = {0};
    Value *sequence = emit_unpack(e, in[X], 0);
    for (int64_t step = 0; step < (limit > 0 ? limit : length); step++) {
        in[X] = emit_part(sequence, step);
        step_lstm(e, self->variant, in, out);
        in[OLD_STATE] = out[STATE];
        in[OLD_HIDDEN] = out[HIDDEN];
        for (size_t i = 0; i < RESULTS; i++)
            vec_push(&steps[i], out[i]);
    }
    for (uint32_t i = 0; i < RESULTS; i++) {
        emit_result(e, emit_needs_result(e, i) ? stack_steps(e, &steps[i], length) : NULL);
        vec_free(&steps[i]);
    }
    return true;
}

/* GRU. */

static bool build_gru_cell(Emitter *e, const Replacement *self) {
    enum { GATE_WEIGHTS = 2, CANDIDATE_WEIGHTS, GATE_BIAS, CANDIDATE_BIAS };
    Value *x = emit_input(e, X), *old = emit_input(e, OLD_STATE);
    Value *sums = weigh(e, x, old, emit_input(e, GATE_WEIGHTS), emit_input(e, GATE_BIAS));
    Value *reset = emit_split(e, EMIT(e, "Sigmoid", sums), 1, 2), *update = emit_part(reset, 1);
    Value *candidate = EMIT(e, "Tanh",
                            weigh(e, x, EMIT(e, "Mul", reset, old),
                                  emit_input(e, CANDIDATE_WEIGHTS), emit_input(e, CANDIDATE_BIAS)));
    Value *kept = EMIT(e, "Mul", update, EMIT(e, "Sub", old, candidate));
    emit_result(e, reset);
    emit_result(e, update);
    emit_result(e, candidate);
    return emit_last_result(e, EMIT(e, "AddV2", kept, candidate));
}

#define AS_GATES \
    { "cell as its gates", "These are the products and activations that the cell fuses." }
#define UNROLLED \
    { "LSTM unrolled", "The sequence has a fixed length, so each step can have its own cell." }

static const GateOrder candidate_first = {1, 2}, forget_first = {2, 1};

const Replacement cell_replacements[] = {
    {"LSTMBlockCell", AS_GATES, build_lstm_cell, &candidate_first},
    {"BlockLSTM", UNROLLED, unroll_lstm, &candidate_first},
    {"BlockLSTMV2", UNROLLED, unroll_lstm, &forget_first},
    {"GRUBlockCell", AS_GATES, build_gru_cell},
    {0},
};
