/* What is known of ops that are not in TensorFlow's registry. */
#include "dialects/formats/graphdef/graphdef.h"
#include "rewrite/edits/edits.h"

static const TfArg detection_inputs[] = {{"box_encodings", .dtype = DTYPE_F32},
                                         {"class_predictions", .dtype = DTYPE_F32},
                                         {"anchors", .dtype = DTYPE_F32}};

static const TfArg detection_outputs[] = {{"boxes", .dtype = DTYPE_F32},
                                          {"classes", .dtype = DTYPE_F32},
                                          {"scores", .dtype = DTYPE_F32},
                                          {"count", .dtype = DTYPE_F32}};

static const TfAttr detection_attrs[] = {{"max_detections", "int"},
                                         {"max_classes_per_detection", "int"},
                                         {"num_classes", "int"},
                                         {"nms_score_threshold", "float"},
                                         {"nms_iou_threshold", "float"},
                                         {"y_scale", "float"},
                                         {"x_scale", "float"},
                                         {"h_scale", "float"},
                                         {"w_scale", "float"},
                                         {"detections_per_class", "int", .has_default = true},
                                         {"use_regular_nms", "bool", .has_default = true}};

/* TFLite's converter registers this one itself, and refuses an int where it has a float. */
const TfOp *converter_op_named(Str name) {
    static const TfOp detection = {"TFLite_Detection_PostProcess",
                                   .inputs = {detection_inputs, COUNT_OF(detection_inputs)},
                                   .outputs = {detection_outputs, COUNT_OF(detection_outputs)},
                                   .attrs = {detection_attrs, COUNT_OF(detection_attrs)}};
    return str_is(name, detection.name) ? &detection : NULL;
}

const TfAttr *custom_attr_named(Str name) {
    static const TfAttr attrs[] = {{OUTPUT_TYPES, "list(type)"}, {"_output_shapes", "list(shape)"}};
    return tf_attr_named(&(TfOp){.attrs = {attrs, COUNT_OF(attrs)}}, name);
}
