/* Gives an op that has its channels first (NCHW, NCDHW) the form with channels last, between two
 * transposes. reorder.c and `optimize` then remove those that lie between such ops. */
#include "ir/tryout.h"
#include "rewrite/graph/emit_axes.h"
#include "rewrite/passes/adapt/adapt.h"
#include "rewrite/passes/optimize/transposes.h"

/* A letter for each operand: `i` is an image, `v` a vector with an item for each axis, and `-`
 * neither. Those past the end are neither. */
typedef struct ImageOp {
    const char *kind, *operands;
    bool gives_no_image; /* else its first result is one */
} ImageOp;

static const ImageOp image_ops[] = {
    {"AvgPool", "i"},
    {"AvgPool3D", "i"},
    {"AvgPool3DGrad", "vi"},
    {"AvgPoolGrad", "vi"},
    {"BiasAdd", "i"},
    {"BiasAddGrad", "i", true},
    {"Conv2D", "i"},
    {"Conv2DBackpropFilter", "i-i", true},
    {"Conv2DBackpropInput", "v-i"},
    {"Conv3D", "i"},
    {"Conv3DBackpropFilterV2", "i-i", true},
    {"Conv3DBackpropInputV2", "v-i"},
    {"DepthToSpace", "i"},
    {"DepthwiseConv2dNative", "i"},
    {"DepthwiseConv2dNativeBackpropFilter", "i-i", true},
    {"DepthwiseConv2dNativeBackpropInput", "v-i"},
    {"FusedBatchNorm", "i"},
    {"FusedBatchNormV2", "i"},
    {"FusedBatchNormV3", "i"},
    {"MaxPool", "i"},
    {"MaxPool3D", "i"},
    {"MaxPool3DGrad", "iii"},
    {"MaxPoolGrad", "iii"},
    {"MaxPoolV2", "ivv"},
    {"SpaceToDepth", "i"},
};

static Str format_of(const Op *op) {
    return attr_to_str(op_attr(op, "data_format"));
}

static const ImageOp *with_channels_first(const Op *op) {
    if (!op || !(str_is(format_of(op), "NCHW") || str_is(format_of(op), "NCDHW")))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(image_ops); i++)
        if (str_is(op->kind->short_name, image_ops[i].kind))
            return &image_ops[i];
    return NULL;
}

/* To a bias, NCHW only means that axis 1 has the channels. */
static int image_rank(Emitter *e) {
    return str_starts(e->op->kind->short_name, STR("BiasAdd"))
               ? emit_shape(e, emit_input(e, 0)).rank
               : (int)format_of(e->op).len;
}

static Shape to_channels_last(int rank) {
    Shape order = {rank};
    for (int i = 1; i < rank; i++)
        order.dims[i] = i + 1 < rank ? i + 1 : 1;
    return order;
}

/* Of a list attribute that has the same number of items for each axis. */
static const Attr *with_reordered(Emitter *e, const Attr *attrs, const char *name,
                                  const Shape *order) {
    const Attr *list = dict_get(attrs, name);
    size_t count = attr_is(list, ATTR_ARRAY) ? list->count : 0, run = count / (size_t)order->rank;
    e->failed |= count % (size_t)order->rank != 0;
    if (!count || e->failed)
        return attrs;
    Entry *items = arena_copy(&e->arena, list->entries, count * sizeof(Entry));
    for (size_t i = 0; i < count; i++)
        items[i] = list->entries[(size_t)order->dims[i / run] * run + i % run];
    return dict_with(e->module, attrs, (Entry){str_of(name), attr_array(e->module, items, count)});
}

static const Attr *channels_last_attrs(Emitter *e, const ImageOp *image_op, const Shape *order) {
    static const char *const lists[] = {"ksize", "strides", "dilations", "explicit_paddings"};
    const Attr *attrs = carried_attrs(e, image_op->kind);
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        attrs = with_reordered(e, attrs, lists[i], order);
    Str format = str_is(format_of(e->op), "NCHW") ? STR("NHWC") : STR("NDHWC");
    return dict_with(e->module, attrs, (Entry){STR("data_format"), attr_string(e->module, format)});
}

/* The sizes of a transposed convolution may be only its height and width. */
static Value *reordered_vector(Emitter *e, Value *vector, const Shape *order) {
    Shape shape = emit_shape(e, vector);
    if (shape_dim(&shape, 0) == 2)
        return vector;
    const Tensor *known = emit_known(e, vector);
    if (!known || known->count != (size_t)order->rank || known->dtype != DTYPE_I32)
        return shape_dim(&shape, 0) == order->rank
                   ? EMIT(e, "GatherV2", vector, emit_ints(e, *order), emit_int(e, 0))
                   : NULL;
    Shape list = {order->rank};
    for (int i = 0; i < order->rank; i++)
        list.dims[i] = tensor_integer(known, (size_t)i);
    return emit_ints(e, order_apply(order, &list));
}

static bool put_channels_last(Emitter *e, const Replacement *self) {
    const ImageOp *image_op = with_channels_first(e->op);
    if (!image_op || image_rank(e) < 2)
        return false;
    Shape order = to_channels_last(image_rank(e));
    ValueList operands = {0};
    const char *role = image_op->operands;
    each_operand (use, e->op) {
        vec_push(&operands, *role == 'i'   ? emit_transpose(e, use->value, order)
                            : *role == 'v' ? reordered_vector(e, use->value, &order)
                                           : use->value);
        role += *role != '\0';
    }
    Value *results = emit_op(e, image_op->kind, channels_last_attrs(e, image_op, &order),
                             operands.items, operands.count);
    vec_free(&operands);
    if (!results)
        return false;
    emit_result(e, image_op->gives_no_image ? results
                                            : emit_transpose(e, results, order_inverse(&order)));
    for (uint32_t i = 1; i < e->op->result_count; i++)
        emit_result(e, emit_needs_result(e, i) ? results + i : NULL);
    return true;
}

const Replacement channel_replacements[] = {
    {ANY_KIND,
     {"put channels last", "It computes the same on an image whose channels have been moved to the "
                           "end, and are moved back afterwards."},
     put_channels_last},
    {0},
};

/* The part. A network that changed its layout only for some ops would be full of transposes. */

typedef struct Converting {
    Adapting *adapting;
    bool converts_all;
} Converting;

static bool has_channels_first(const Op *node) {
    return with_channels_first(node_op(node));
}

/* Most graphs have no such op, and need no analyses. */
static void begin(Rewriter *rewriter) {
    Converting converting = {0};
    each_nested (node, rewriter->module->root) {
        if (!has_channels_first(node) || converting.converts_all)
            continue;
        if (!converting.adapting)
            adapting_begin(rewriter);
        converting.adapting = rewriter->state;
        converting.converts_all = rewriter->target->has_channels_last ||
                                  adapting_refusal(rewriter->state, node) == REFUSED_ATTRIBUTE;
    }
    rewriter->state = mem_zeroed(1, sizeof converting);
    *(Converting *)rewriter->state = converting;
}

static void end(Rewriter *rewriter) {
    Converting *converting = rewriter->state;
    rewriter->state = converting->adapting;
    if (converting->adapting)
        adapting_end(rewriter);
    free(converting);
}

static bool convert(Adapting *adapting, Op *node) {
    Emitter e = emitter_for(node, &adapting->flow, &adapting->inference);
    bool ok =
        emitter_check_node(&e) && put_channels_last(&e, channel_replacements) && emitter_finish(&e);
    vec_each (made, &e.made)
        ok = ok && !(op_is(op_inner(*made), "tf.Transpose") && adapting_refusal(adapting, *made));
    emitter_free(&e);
    return ok;
}

static const Pattern *find(Rewriter *rewriter, const Op *node) {
    const Converting *converting = rewriter->state;
    Tryout tryout = tryout_begin(rewriter->module);
    bool ok = converting->converts_all && convert(converting->adapting, (Op *)node);
    tryout_take_back(rewriter->module, tryout);
    return ok ? &channel_replacements->pattern : NULL;
}

static void apply(Rewriter *rewriter, Op *node) {
    convert(((Converting *)rewriter->state)->adapting, node);
}

const Pass channels_part = {"adapt",
                            "adapt",
                            .find = find,
                            .apply = apply,
                            .visits = VISITS_ONCE_BACKWARDS,
                            .may_match = has_channels_first,
                            .begin = begin,
                            .end = end};
