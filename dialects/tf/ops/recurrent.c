/* The fused LSTM and GRU cells, in f32, and the shapes of cuDNN's networks. */
#include "dialects/tf/ops/numerics.h"

#include <math.h>

/* The sizes of a cell, and its inputs. */
typedef struct Cell {
    int64_t steps, batch, features, units;
    Tensor *const *in; /* from x on */
    uint32_t first;    /* the number of x */
} Cell;

/* Makes an input's sizes agree with a cell's. A vector has no `columns`. */
static bool merge_sizes(OpContext *ctx, uint32_t input, int64_t *rows, int64_t *columns) {
    Shape shape;
    return ctx_shape_of_rank(ctx, input, columns ? 2 : 1, &shape) &&
           ctx_merge_size(ctx, rows, shape.dims[0], "the needed and the given size") &&
           (!columns ||
            ctx_merge_size(ctx, columns, shape.dims[1], "the needed and the given size"));
}

/* For some gates, which read the features and the state. */
static bool merge_weights(OpContext *ctx, Cell *cell, uint32_t weights, uint32_t bias, int gates) {
    int64_t rows = size_add(cell->features, cell->units),
            columns = size_multiply(cell->units, gates);
    if (!merge_sizes(ctx, cell->first + weights, &rows, &columns) ||
        !merge_sizes(ctx, cell->first + bias, &columns, NULL))
        return false;
    if (size_is_known(columns) && columns % gates)
        return ctx_reject(ctx, "its weights must have columns for %d gates", gates);
    size_merge(&cell->units, size_divide(columns, gates));
    ctx->multiply_adds =
        size_add(ctx->multiply_adds, shape_count(&SHAPE(cell->steps, cell->batch, rows, columns)));
    return true;
}

/* A block takes the number of steps, and then a sequence as x. */
static bool open_cell(OpContext *ctx, Cell *cell, bool is_block) {
    Shape x;
    if (!ctx_shape_of_rank(ctx, is_block, 2 + is_block, &x))
        return false;
    *cell = (Cell){is_block ? x.dims[0] : 1, shape_dim(&x, -2), shape_dim(&x, -1), SIZE_UNKNOWN,
                   ctx->in + is_block,       is_block};
    return true;
}

static float sigmoid(float x) {
    return 1 / (1 + expf(-x));
}

/* The gates before their activations: the bias, plus x and a state times the weights. */
static void weigh(OpContext *ctx, const Cell *cell, Tensor *gates, Matrix x, Matrix state,
                  const Tensor *weights, const Tensor *bias) {
    Matrix all = matrix_at(weights, 0, cell->features + cell->units, (int64_t)bias->count);
    Matrix sums = matrix_at(gates, 0, cell->batch, all.columns);
    for (size_t row = 0; row < (size_t)cell->batch; row++)
        memcpy(tensor_at(gates, row * bias->count), bias->data, bias->count * sizeof(float));
    matrix_multiply_add(ctx, sums, x, matrix_rows(all, 0, cell->features));
    matrix_multiply_add(ctx, sums, state, matrix_rows(all, cell->features, cell->units));
}

/* Makes the results. NULL if there is nothing to compute. */
static Tensor *allocate_gates(OpContext *ctx, const Cell *cell, int gates, bool *ok) {
    *ok = blas_load(ctx);
    for (uint32_t i = 0; *ok && i < ctx->op->result_count; i++)
        *ok = ctx_output_zeros(ctx, i);
    if (!*ok || !ctx->out[0]->count)
        return NULL;
    Tensor *tensor = tensor_allocate(ctx->pool, DTYPE_F32, &SHAPE(cell->batch, cell->units, gates));
    *ok = tensor;
    return tensor;
}

/* LSTM. */

enum {
    LSTM_X,
    LSTM_STATE,
    LSTM_OUTPUT,
    LSTM_WEIGHTS,
    PEEP_INPUT,
    PEEP_FORGET,
    PEEP_OUTPUT,
    LSTM_BIAS
};
enum { OUT_INPUT, OUT_STATE, OUT_FORGET, OUT_OUTPUT, OUT_CANDIDATE, OUT_SQUASHED, OUT_HIDDEN };

typedef struct LstmKind {
    bool is_block;
    int candidate, forget; /* their places among the gates, between the input and the output gate */
} LstmKind;

static bool plan_lstm(OpContext *ctx, Cell *cell) {
    const LstmKind *kind = ctx->row->variant;
    if (!open_cell(ctx, cell, kind->is_block) ||
        !merge_sizes(ctx, cell->first + LSTM_STATE, &cell->batch, &cell->units) ||
        !merge_sizes(ctx, cell->first + LSTM_OUTPUT, &cell->batch, &cell->units))
        return false;
    for (uint32_t i = PEEP_INPUT; ctx_bool(ctx, "use_peephole") && i <= PEEP_OUTPUT; i++)
        if (!merge_sizes(ctx, cell->first + i, &cell->units, NULL))
            return false;
    return merge_weights(ctx, cell, LSTM_WEIGHTS, LSTM_BIAS, 4) &&
           (!kind->is_block || ctx_need_rank(ctx, 0, 0, 0));
}

static bool lstm_rule(OpContext *ctx) {
    Cell cell;
    if (!plan_lstm(ctx, &cell))
        return false;
    for (uint32_t i = 0; i < ctx->op->result_count; i++)
        ctx->shapes[i] =
            cell.first ? SHAPE(cell.steps, cell.batch, cell.units) : SHAPE(cell.batch, cell.units);
    return true;
}

/* Writes one step of every result, from `start` on. */
static void open_lstm_gates(OpContext *ctx, const Cell *cell, const float *gates,
                            const float *old_states, int64_t start) {
    const LstmKind *kind = ctx->row->variant;
    float forget_bias = (float)ctx_float(ctx, "forget_bias"),
          clip = (float)ctx_float(ctx, "cell_clip");
    bool peeps = ctx_bool(ctx, "use_peephole");
    for (int64_t at = 0, units = cell->units; at < cell->batch * units; at++) {
        const float *gate = gates + at / units * 4 * units + at % units;
        float peeping[3] = {0}, old = old_states[at], out[OUT_HIDDEN + 1];
        for (int i = 0; peeps && i < 3; i++)
            peeping[i] = ((const float *)cell->in[PEEP_INPUT + i]->data)[at % units];
        out[OUT_INPUT] = sigmoid(gate[0] + old * peeping[0]);
        out[OUT_CANDIDATE] = tanhf(gate[kind->candidate * units]);
        out[OUT_FORGET] = sigmoid(gate[kind->forget * units] + forget_bias + old * peeping[1]);
        float state = out[OUT_INPUT] * out[OUT_CANDIDATE] + out[OUT_FORGET] * old;
        out[OUT_STATE] = clip > 0 ? MAX(-clip, MIN(clip, state)) : state;
        out[OUT_SQUASHED] = tanhf(out[OUT_STATE]);
        out[OUT_OUTPUT] = sigmoid(gate[3 * units] + out[OUT_STATE] * peeping[2]);
        out[OUT_HIDDEN] = out[OUT_OUTPUT] * out[OUT_SQUASHED];
        for (size_t i = 0; i < COUNT_OF(out); i++)
            ((float *)ctx->out[i]->data)[start + at] = out[i];
    }
}

static bool lstm(OpContext *ctx) {
    Cell cell;
    if (!plan_lstm(ctx, &cell))
        return false;
    int64_t steps = cell.first ? ctx_size(ctx, 0, 0) : 1, size = cell.batch * cell.units;
    if (steps < 0 || steps > cell.steps)
        return ctx_reject(ctx, "it cannot take %lld steps", (long long)steps);
    bool ok = true;
    Tensor *gates = allocate_gates(ctx, &cell, 4, &ok);
    for (int64_t step = 0; gates && step < steps; step++) {
        int64_t previous = MAX(step - 1, 0) * size;
        const Tensor *hidden = step ? ctx->out[OUT_HIDDEN] : cell.in[LSTM_OUTPUT];
        const Tensor *states = step ? ctx->out[OUT_STATE] : cell.in[LSTM_STATE];
        weigh(ctx, &cell, gates,
              matrix_at(cell.in[LSTM_X], step * cell.batch * cell.features, cell.batch,
                        cell.features),
              matrix_at(hidden, previous, cell.batch, cell.units), cell.in[LSTM_WEIGHTS],
              cell.in[LSTM_BIAS]);
        open_lstm_gates(ctx, &cell, gates->data, tensor_at(states, (size_t)previous), step * size);
    }
    tensor_release(gates);
    return ok;
}

/* GRU. */

enum { GRU_X, GRU_STATE, GATE_WEIGHTS, CANDIDATE_WEIGHTS, GATE_BIAS, CANDIDATE_BIAS };

static bool plan_gru(OpContext *ctx, Cell *cell) {
    return open_cell(ctx, cell, false) && merge_sizes(ctx, GRU_STATE, &cell->batch, &cell->units) &&
           merge_weights(ctx, cell, GATE_WEIGHTS, GATE_BIAS, 2) &&
           merge_weights(ctx, cell, CANDIDATE_WEIGHTS, CANDIDATE_BIAS, 1);
}

static bool gru_rule(OpContext *ctx) {
    Cell cell;
    if (!plan_gru(ctx, &cell))
        return false;
    for (uint32_t i = 0; i < ctx->op->result_count; i++)
        ctx->shapes[i] = SHAPE(cell.batch, cell.units);
    return true;
}

static bool gru(OpContext *ctx) {
    Cell cell;
    bool ok = plan_gru(ctx, &cell);
    Tensor *gates = ok ? allocate_gates(ctx, &cell, 2, &ok) : NULL;
    if (!gates)
        return ok;
    int64_t units = cell.units, count = cell.batch * units;
    const float *old = ctx->in[GRU_STATE]->data, *sums = gates->data;
    float *reset = ctx->out[0]->data, *update = ctx->out[1]->data;
    float *candidate = ctx->out[2]->data, *state = ctx->out[3]->data;
    Matrix x = matrix_at(ctx->in[GRU_X], 0, cell.batch, cell.features);
    weigh(ctx, &cell, gates, x, matrix_at(ctx->in[GRU_STATE], 0, cell.batch, units),
          ctx->in[GATE_WEIGHTS], ctx->in[GATE_BIAS]);
    for (int64_t i = 0; i < count; i++) {
        reset[i] = sigmoid(sums[i + i / units * units]);
        update[i] = sigmoid(sums[i + i / units * units + units]);
        state[i] = reset[i] * old[i];
    }
    weigh(ctx, &cell, ctx->out[2], x, matrix_at(ctx->out[3], 0, cell.batch, units),
          ctx->in[CANDIDATE_WEIGHTS], ctx->in[CANDIDATE_BIAS]);
    for (int64_t i = 0; i < count; i++) {
        candidate[i] = tanhf(candidate[i]);
        state[i] = update[i] * (old[i] - candidate[i]) + candidate[i];
    }
    tensor_release(gates);
    return true;
}

/* Gradients, and the ops that only a GPU runs. */

/* Each result is the gradient of an input, from the one that the variant numbers. */
static bool gradients_rule(OpContext *ctx) {
    const uint32_t *first = ctx->row->variant;
    for (uint32_t i = 0; i < ctx->op->result_count; i++)
        ctx->shapes[i] = *ctx_shape(ctx, *first + i);
    return true;
}

static bool lstm_cell_gradient_rule(OpContext *ctx) {
    Cell cell;
    if (!plan_lstm(ctx, &cell))
        return false;
    ctx->shapes[0] = SHAPE(cell.batch, cell.units);
    ctx->shapes[1] = SHAPE(cell.batch, size_multiply(cell.units, 4));
    for (uint32_t i = 0; i < 3; i++)
        ctx->shapes[2 + i] = *ctx_shape(ctx, PEEP_INPUT + i);
    return true;
}

static bool gru_gradient_rule(OpContext *ctx) {
    Cell cell;
    if (!plan_gru(ctx, &cell))
        return false;
    ctx->shapes[0] = SHAPE(cell.batch, cell.features);
    ctx->shapes[1] = ctx->shapes[2] = SHAPE(cell.batch, cell.units);
    return ctx_give_shape(ctx, 3, SHAPE(cell.batch, size_multiply(cell.units, 2)));
}

static bool cudnn_rule(OpContext *ctx) {
    Shape *output = &ctx->shapes[0], *hidden = &ctx->shapes[1];
    if (!ctx_shape_of_rank(ctx, 0, 3, output) || !ctx_shape_of_rank(ctx, 1, 3, hidden) ||
        !ctx_need_rank(ctx, 3, 1, 1))
        return false;
    bool is_bidirectional = str_is(ctx_string(ctx, "direction"), "bidirectional");
    output->dims[2] = size_multiply(hidden->dims[2], 1 + is_bidirectional);
    if (!str_is(ctx_string(ctx, "rnn_mode"), "lstm"))
        return ctx_give_shape(ctx, 2, SHAPE_SCALAR);
    /* A projection narrows only the hidden state. */
    return ctx_shape_of_rank(ctx, 2, 3, &ctx->shapes[2]) &&
           (ctx_int(ctx, "num_proj") ||
            ctx_merge_shape(ctx, &ctx->shapes[2], hidden, "the two states"));
}

static bool cudnn_size_rule(OpContext *ctx) {
    return ctx_give_shape(ctx, 0, SHAPE(1));
}

static bool cudnn_packing_rule(OpContext *ctx) {
    return ctx_give_shape(ctx, 0, shape_of_rank(1));
}

/* It gives matrices, and then biases. */
static bool cudnn_unpacking_rule(OpContext *ctx) {
    int64_t matrices = MAX(ctx_int(ctx, "num_params_weights"), 0);
    for (uint32_t i = 0, count = ctx->op->result_count; i < count; i++)
        ctx->shapes[i] = shape_of_rank(i < (matrices ? matrices : count / 2) ? 2 : 1);
    return true;
}

static const LstmKind single_step = {false, 1, 2};
static const uint32_t from_first = 0, from_second = 1;

const OpRow recurrent_rows[] = {
    {"LSTMBlockCell", lstm_rule, lstm, TFOP_WIDENS, &single_step},
    {"LSTMBlockCellGrad", lstm_cell_gradient_rule, NULL, 0, &single_step},
    {"BlockLSTM", lstm_rule, lstm, TFOP_WIDENS, &(const LstmKind){true, 1, 2}},
    {"BlockLSTMV2", lstm_rule, lstm, TFOP_WIDENS, &(const LstmKind){true, 2, 1}},
    {"BlockLSTMGrad", gradients_rule, NULL, 0, &from_second},
    {"BlockLSTMGradV2", gradients_rule, NULL, 0, &from_second},
    {"GRUBlockCell", gru_rule, gru},
    {"GRUBlockCellGrad", gru_gradient_rule},
    {"CudnnRNN", cudnn_rule},
    {"CudnnRNNV2", cudnn_rule},
    {"CudnnRNNV3", cudnn_rule},
    {"CudnnRNNBackprop", gradients_rule, NULL, 0, &from_first},
    {"CudnnRNNBackpropV2", gradients_rule, NULL, 0, &from_first},
    {"CudnnRNNBackpropV3", gradients_rule, NULL, 0, &from_first},
    {"CudnnRNNParamsSize", cudnn_size_rule},
    {"CudnnRNNCanonicalToParams", cudnn_packing_rule},
    {"CudnnRNNCanonicalToParamsV2", cudnn_packing_rule},
    {"CudnnRNNParamsToCanonical", cudnn_unpacking_rule},
    {"CudnnRNNParamsToCanonicalV2", cudnn_unpacking_rule},
    {0},
};
