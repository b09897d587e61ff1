/* The costs of a model, as lines of `info`. */
#ifndef TUI_SESSION_COST_TEXT_H
#define TUI_SESSION_COST_TEXT_H

#include "dialects/analysis/shapes/costs.h"
#include "tui/session/listing.h"

/* `1,790` and `9.1 kB`. */
void write_count(Buf *out, int64_t count);
void write_bytes(Buf *out, int64_t bytes);

/* With what they assume and leave out. */
void list_total_costs(Listing *out, const Costs *costs);
/* A table under its own heading, unless there are no scopes. */
void list_scope_costs(Listing *out, const Costs *costs);

#endif
