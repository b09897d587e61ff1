/* Between the files of the part of `adapt` that turns a TensorArray or a TensorList into a plain
 * tensor, with a row for each item. Both are called lists here. The tensor goes the way that the
 * list went, which for an array is the way of its flow. */
#ifndef REWRITE_PASSES_ADAPT_LISTS_LISTS_H
#define REWRITE_PASSES_ADAPT_LISTS_LISTS_H

#include "rewrite/passes/adapt/adapt.h"

/* handovers.c: where a value goes on unchanged, through an Identity, a Switch, a call or the like.
 */

typedef struct Handover {
    Use *from;
    Value *to;
    struct Handover *next_from, *next_to; /* with the same `from`, or the same `to` */
} Handover;

/* All zeroes is empty. */
typedef struct Handovers {
    Table ends; /* by use and by value */
    Arena arena;
} Handovers;

void handovers_find(Handovers *handovers, Module *module);
void handovers_free(Handovers *handovers);
const Handover *handovers_from(Handovers *handovers, const Use *use);
const Handover *handovers_to(Handovers *handovers, const Value *value);

#define each_handover_from(each, handovers, use) \
    for (const Handover *each = handovers_from(handovers, use); each; each = each->next_from)
#define each_handover_to(each, handovers, value) \
    for (const Handover *each = handovers_to(handovers, value); each; each = each->next_to)

/* rows.c: what takes the place of each op. */

enum ListOpFlag {
    LIST_CREATES = 1 << 0,
    LIST_WRITES = 1 << 1,  /* its first result is the list afterwards */
    LIST_RESIZES = 1 << 2, /* whether or not the list is one that grows */
    LIST_OF_ARRAY = 1 << 3,
    LIST_TAKES_ROWS = 1 << 4, /* `item` holds several */
    LIST_SPLITS = 1 << 5,     /* `item` holds all, end to end, and `index` their lengths */
};

typedef struct ListStep ListStep;

typedef struct ListOp {
    const char *kind;
    void (*build)(ListStep *step);
    unsigned flags;
    /* Its operands, counting from 1. The index may also be indices, lengths or a size. */
    uint32_t list, index, item;
} ListOp;

/* Takes the op inside a node. NULL for one that is not known to work on lists. */
const ListOp *list_op(const Op *op);

/* By a number from its ListOp; NULL for 0. */
static inline Value *list_operand(const Op *op, uint32_t number) {
    return number ? op_operand(op, number - 1) : NULL;
}

/* web.c: the ops of one list, and the values between them. */

typedef struct Web {
    Adapting *adapting;
    Handovers *handovers;
    OpList ops;         /* those inside the nodes */
    ValueList versions; /* the values that are the list, or the array's flow */
    ValueList handles;  /* of an array */
    Table members;      /* all of these */
    Dtype dtype;
    Shape element;
    bool changes_length;

    /* What prevents the rewrite. It continues a sentence about the culprit. */
    const char *obstacle;
    Op *culprit;
    bool lacks_shape; /* the culprit's items have no static shape */
} Web;

/* Returns whether the list can be a tensor. Call web_free in any case. */
bool web_gather(Web *web, Op *creator);
void web_free(Web *web);
/* Notes the first obstacle, and returns false. */
bool web_refuse(Web *web, Op *culprit, const char *obstacle);
/* A size, as inferred. */
int64_t web_length(const Web *web, const Value *version);
/* Of the tensor that stands for a version. */
Shape web_shape(const Web *web, const Value *version);

/* order.c. Whether each read of an array has, behind its flow, all the writes that it sees. */
bool web_is_ordered(Web *web);

/* One op of a web, while it is replaced. */
struct ListStep {
    Emitter emitter;
    const Web *web;
    Value *list, *index, *item; /* its operands, or NULL */
};

#endif
