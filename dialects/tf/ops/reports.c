/* The ops that reach the world outside a run: by failing, by printing, or through files. */
#include "dialects/tf/ops/store.h"

enum { MOST_PRINTED = 1 << 20, USUALLY_SHOWN = 3 };

static void print_data(Buf *out, const OpContext *ctx, uint32_t first) {
    int64_t most = attr_to_int(op_attr(ctx->op, "summarize"), USUALLY_SHOWN);
    for (uint32_t i = first; i < ctx->in_count; i++) {
        buf_puts(out, i > first ? " " : "");
        tensor_print(out, ctx->in[i], (size_t)most);
    }
}

static bool assertion_rule(OpContext *ctx) {
    return ctx_need_rank(ctx, 0, 0, 0);
}

static bool check_assertion(OpContext *ctx) {
    if (!tensor_is_dense(ctx->in[0]) || tensor_is_true(ctx->in[0]))
        return true;
    ctx_fail(ctx, ctx->in_count > 1 ? "failed: " : "failed");
    print_data(&ctx->complaint->text, ctx, 1);
    return false;
}

static bool has_printed_enough(OpContext *ctx) {
    int64_t most = attr_to_int(op_attr(ctx->op, "first_n"), -1);
    return ctx->store->printed.len >= MOST_PRINTED ||
           (most >= 0 && store_find(ctx, RESOURCE_VARIABLE)->count++ >= most);
}

static bool print(OpContext *ctx) {
    Buf *out = &ctx->store->printed;
    if (!has_printed_enough(ctx)) {
        buf_add(out, attr_to_str(op_attr(ctx->op, "message")));
        print_data(out, ctx, ctx->op->result_count > 0);
        buf_char(out, '\n');
    }
    return !ctx->op->result_count || ctx_give(ctx, 0, tensor_share(ctx->in[0]));
}

static bool print_text(OpContext *ctx) {
    const Tensor *text = ctx->in[0];
    if (text->dtype != DTYPE_STRING || text->count != 1)
        return print(ctx);
    if (!has_printed_enough(ctx)) {
        buf_add(&ctx->store->printed, *tensor_string(text, 0));
        buf_char(&ctx->store->printed, '\n');
    }
    return true;
}

/* Checkpoints. A run neither reads nor writes one. */

static bool names_rule(OpContext *ctx, int64_t count) {
    Shape names, slices;
    return ctx_need_rank(ctx, 0, 0, 0) && ctx_shape_of_rank(ctx, 1, 1, &names) &&
           ctx_shape_of_rank(ctx, 2, 1, &slices) &&
           ctx_merge_size(ctx, names.dims, count, "the numbers of names and of tensors") &&
           ctx_merge_size(ctx, slices.dims, count, "the numbers of slices and of tensors");
}

static bool save_rule(OpContext *ctx) {
    return names_rule(ctx, ctx->in_count - 3);
}

/* "4 6 0,2:-" takes two rows from the first of a 4x6 tensor, and all of its columns. */
static Shape shape_of_slice(Str text) {
    Shape shape = SHAPE_SCALAR;
    uint32_t size = 0;
    Str word = str_cut(&text, ' ');
    for (; text.len && str_to_count(word, &size); word = str_cut(&text, ' '))
        shape_append(&shape, size);
    for (int axis = 0; axis < shape.rank; axis++) {
        Str extent = str_cut(&word, ':');
        if (str_is(extent, "-"))
            continue;
        str_cut(&extent, ',');
        if (!str_to_count(extent, &size))
            return SHAPE_UNRANKED;
        shape.dims[axis] = size;
    }
    return shape.rank && !text.len && !word.len ? shape : SHAPE_UNRANKED;
}

static bool give_slices(OpContext *ctx) {
    const Tensor *slices = ctx->in[2];
    for (size_t i = 0; i < MIN(slices->count, ctx->op->result_count); i++)
        ctx->shapes[i] = shape_of_slice(((const Str *)slices->data)[i]);
    return true;
}

static bool restore_rule(OpContext *ctx) {
    return names_rule(ctx, ctx->op->result_count) && give_slices(ctx);
}

static bool restore_slice_rule(OpContext *ctx) {
    return ctx_need_rank(ctx, 0, 0, 0) && ctx_need_rank(ctx, 1, 0, 0) &&
           ctx_need_rank(ctx, 2, 0, 0) && give_slices(ctx);
}

static bool merge_rule(OpContext *ctx) {
    return ctx_need_rank(ctx, 0, 1, 1) && ctx_need_rank(ctx, 1, 0, 0);
}

const OpRow reports_rows[] = {
    {"Assert", assertion_rule, check_assertion, ON_HANDLE | TFOP_ASSERTS},
    {"Print", rule_like_input, print, ON_HANDLE},
    {"PrintV2", NULL, print_text, ON_HANDLE},
    {"SaveV2", save_rule},
    {"SaveSlices", save_rule},
    {"RestoreV2", restore_rule},
    {"RestoreSlice", restore_slice_rule},
    {"MergeV2Checkpoints", merge_rule},
    {0},
};
