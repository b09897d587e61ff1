/* The lists of ops that are built in. */
#include "dialects/checks/targets/op_list.h"

static const ListedOp onnx_ops[] = {
#include "dialects/checks/targets/lists/onnx.inc"
};

static const ListedOp tfjs_ops[] = {
#include "dialects/checks/targets/lists/tfjs.inc"
};

static const ListedOp tf1_ops[] = {
#include "dialects/checks/targets/lists/tf1.inc"
};

#define LIST(name, source, ...)                                                    \
    {#name,                                                                        \
     list_judge_begin,                                                             \
     list_judge_end,                                                               \
     list_refusal,                                                                 \
     &name##_list,                                                                 \
     .caveat = "The list " #name " is from " source ". It goes by op kind alone.", \
     .has_kind = list_has_kind,                                                    \
     __VA_ARGS__},                                                                 \
        name##_ops, COUNT_OF(name##_ops)

const TargetList onnx_list = {LIST(onnx, ONNX_SOURCE, ), .is_converter = true};
const TargetList tfjs_list = {LIST(tfjs, TFJS_SOURCE, .has_channels_last = true),
                              .is_converter = true};
const TargetList tf1_list = {LIST(tf1, TF1_SOURCE, )};
