/* Drops the attributes that a list of ops lacks, where they only have their default values. */
#include "dialects/checks/targets/op_list.h"
#include "dialects/tf/left_out.h"
#include "rewrite/passes/adapt/adapt.h"

static bool has_spare_attr(Rewriter *rewriter, const Op *op) {
    return op_outer(op) == op && target_spare_attr(rewriter->target, op_inner(op));
}

static void drop_spare_attrs(Rewriter *rewriter, Op *node) {
    Op *op = op_inner(node);
    for (const TfAttr *attr = NULL; (attr = target_spare_attr(rewriter->target, op));)
        drop_default_attr(op, attr);
}

static const Pattern patterns[] = {
    {"drop default attributes",
     "The target does not know these attributes, and they have their default values.",
     has_spare_attr, drop_spare_attrs},
    {0},
};

const Pass spare_attrs_part = {"spare-attrs", "spare-attrs", patterns};
