/* How often a loop goes round, where a counter with a known start, step and limit decides that. */
#ifndef DIALECTS_ANALYSIS_TRIP_COUNT_H
#define DIALECTS_ANALYSIS_TRIP_COUNT_H

#include "dialects/analysis/shapes/inference.h"

typedef enum TripBound { TRIPS_UNKNOWN, TRIPS_AT_MOST, TRIPS_EXACTLY } TripBound;

typedef struct TripCount {
    TripBound bound;
    int64_t count; /* of runs of the body */
} TripCount;

TripCount while_trip_count(const Inference *inference, const Op *loop);
TripCount frame_trip_count(const Inference *inference, const Op *loop_cond);

/* Whether the body of a While gives back this argument as it came. */
bool while_keeps_value(const Op *loop, uint32_t index);
/* What a graph fetches for one of its results; any other value itself. */
Value *value_inside_graph(Value *value);

#endif
