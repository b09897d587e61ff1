/* Lookup tables: which a graph uses, and which nodes fill them. No edge leads from a lookup to the
 * node that fills its table, since that is run once beforehand. */
#ifndef DIALECTS_ANALYSIS_TABLES_H
#define DIALECTS_ANALYSIS_TABLES_H

#include "dialects/analysis/dependence.h"

/* The same for all nodes that make a handle to one table; NULL for any other node. */
const void *table_identity(const Op *node);
/* Adds the identities of the tables that the nodes with one of these bits use. */
void find_needed_tables(const Op *graph, const Masks *masks, Mask bits, Table *needed);
/* Appends the nodes that fill the tables which the nodes with a mask use, and the NoOps by which a
 * caller runs those. */
void list_table_initializers(const Op *graph, const Masks *needs, OpList *initializers);
/* Whether it is such a NoOp, for any table. A caller knows it by its name. */
bool runs_table_initializers(const Op *node);

#endif
