/* What is known about one node, as lines. Those of edges lead to the node at the other end. */
#ifndef TUI_TREE_DETAIL_H
#define TUI_TREE_DETAIL_H

#include "tui/session/session.h"
#include "tui/tree/tree.h"

typedef struct LineRange {
    size_t first, count;
} LineRange;

/* How many edges of each direction, and attributes, the screen lists. `show` lists all. */
enum { EDGES_AT_A_GLANCE = 100, EDGES_IN_FOCUS = 2000 };

typedef struct Detail {
    Listing *out;
    Session *session;
    const Flow *flow;        /* may be from before the last edit */
    size_t most_edges;       /* of each direction */
    bool shows_all;          /* SSA names, traits, default attributes and locations too */
    int width;               /* that names are shortened to fit; or 0 */
    const Row *row;          /* that is being described, or NULL */
    Pace *pace;              /* for summing up many numbers, which the screen otherwise puts off */
    LineRange inputs, users; /* filled in */
    size_t put_off_at;       /* filled in: the line where a summary is still to come, or 0 */
    const char *heading;     /* for the next line */
} Detail;

void describe_node(Detail *detail, NodeRef node);
/* Its frame and the predicates that it runs under. */
void describe_when(Detail *detail, NodeRef node);
void describe_row(Detail *detail, Tree *tree, Row *row);
/* Its sign, its message and its fix, styled. */
void write_problem(Buf *out, const Diagnostic *problem);
/* A few words for an attribute's value, styled. */
void preview_attr(Buf *out, Module *module, const Attr *attr);

#endif
