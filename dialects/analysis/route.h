/* Shortest ways from node to node. One that enters a function by a call leaves it by that call. */
#ifndef DIALECTS_ANALYSIS_ROUTE_H
#define DIALECTS_ANALYSIS_ROUTE_H

#include "dialects/analysis/trace.h"

/* These fill an empty list with a shortest route, in the direction that values flow, and along data
 * edges alone if they lead there. Each arc has the kind of the edge that leaves it. They return
 * false if there is none, or if the tracer's pace stops them. */
bool route_between(Tracer *tracer, NodeRef from, Arc to, Arcs *route);
/* `inputs` gets the Placeholders, and the arguments that no call gives, that a node depends on, the
 * nearest first. The route is from that one. */
bool route_from_input(Tracer *tracer, Arc to, NodeRefs *inputs, Arcs *route);

#endif
