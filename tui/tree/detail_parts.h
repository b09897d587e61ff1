/* Between the files of the details. Each describe_ function adds whole lines, or none. */
#ifndef TUI_TREE_DETAIL_PARTS_H
#define TUI_TREE_DETAIL_PARTS_H

#include "dialects/tf/op_table.h"
#include "tui/tree/detail.h"

enum { MOST_PROBLEMS_SEARCHED = 10000 };

static inline Module *detail_module(const Detail *detail) {
    return session_module(detail->session);
}

/* detail_lines.c */

/* Only the first line of a section carries its heading. */
Buf *detail_line(Detail *detail);
Buf *detail_section(Detail *detail, const char *heading);
void detail_end(Detail *detail, NodeRef node);
void detail_say_more(Detail *detail);
/* Adds the text, cut if it is long, and frees it. */
void detail_cut(Buf *out, Style style, Buf *text);
/* Ends the line with a name, and with `right` at the right edge. The name is shortened to fit. Both
 * are styled, and are freed. */
void detail_end_fitted(Detail *detail, Buf *name, Buf *right, NodeRef node);
/* The type, after the elements if they are few and known. */
void detail_write_inferred(Buf *line, const Detail *detail, const Value *value);

/* detail.c */

/* That of a TensorFlow op, or of the one that an executor op stands for; or NULL. */
const TfOp *detail_signature(const Op *op);
void describe_context(Detail *detail, const Context *context);
/* The first of a row's own, if it has one. */
void describe_problem(Detail *detail, const Row *row, uint32_t others);
void describe_summary(Detail *detail, const char *summary);

/* detail_edges.c */

void describe_inputs(Detail *detail, const Op *op);
void describe_users(Detail *detail, const Value *values, uint32_t count);
void describe_results(Detail *detail, const Op *op);
/* A line with its name and type. */
void describe_value(Detail *detail, Value *value);
void describe_stated(Detail *detail, const Value *value);
/* The one result that is no token, if the op has just one; else NULL. */
const Value *detail_only_result(const Op *op);

/* detail_attrs.c */

void describe_attrs(Detail *detail, const Op *op, const Attr *dict);
void describe_signature(Detail *detail, const Op *op);
void describe_source(Detail *detail, const Op *op);

/* detail_values.c */

/* A StridedSlice as Python writes it, if its bounds are known. */
void describe_slice(Detail *detail, const Op *op);
void describe_run(Detail *detail, Op *op);
void describe_values(Detail *detail, NodeRef node);
void describe_weights(Detail *detail, NodeRef node);

/* detail_inside.c */

/* The nodes in the rows below one, as far as those have been made. */
typedef struct Inside {
    OpList nodes; /* by id */
    OpList weights;
    bool is_partial; /* there were too many to look at */
} Inside;

Inside inside_of(const Row *top);
void inside_free(Inside *inside);
void describe_problem_inside(Detail *detail, const Row *top);
/* The values that enter and leave, in the graph of one of the nodes. */
void describe_crossings(Detail *detail, const Inside *inside, Op *member);
void describe_weights_inside(Detail *detail, const Inside *inside);
void describe_kinds_inside(Detail *detail, const Inside *inside);

/* detail_calls.c */

void describe_call(Detail *detail, const Op *op);
void describe_function(Detail *detail, Op *function);
/* How often the loop of a frame goes round. */
void describe_frame_trips(Detail *detail, const Context *frame);

#endif
