/* The styled text in boxes and on outlines. */
#ifndef TUI_DRAWING_LABELS_H
#define TUI_DRAWING_LABELS_H

#include "tui/drawing/folds.h"
#include "tui/drawing/parts.h"
#include "tui/session/listing.h"

/* With `in_crowd`, a name that only repeats the kind of op keeps its scope, as in conv1/Conv2D.
 * `scopes` tell it from another box, and may be empty. */
void write_node_label(Buf *out, NodeRef node, bool in_crowd, Str scopes);
void write_part_label(Buf *out, const Part *part, Str scopes);
/* Of a group that is open. */
void write_part_title(Buf *out, const Part *part);
Style part_style(const Part *part);
void write_fold_name(Buf *out, const Fold *fold);
/* With `may_have_more`, the fold's count is only a lower bound. */
void write_fold_label(Buf *out, const Fold *fold, bool may_have_more);
/* What stands before the label of a node in a branch. */
void write_branch_badge(Buf *out, const Context *branch);
void write_construct_title(Buf *out, const Context *construct);
Style construct_style(const Context *construct);

#endif
