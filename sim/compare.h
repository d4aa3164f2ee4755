// Compares the lanes of one execution of a value.
#ifndef SIM_COMPARE_H
#define SIM_COMPARE_H

#include "sim/observer.h"

// In rising order of evidence.
typedef enum __attribute__((packed)) {
    SEEN_NEVER,
    SEEN_UNDEFINED, // no lane was defined
    SEEN_ALONE,     // one lane was, so there was nothing to compare
    SEEN_UNIFORM,
    SEEN_DIVERGENT,
} Seen;

// Two lanes that differ in one element.
typedef struct {
    uint32_t element;
    ScalarType type;
    unsigned lanes[2];
    Lane values[2];
} LaneDifference;

// An undefined lane is no evidence. *difference is set for SEEN_DIVERGENT.
Seen compare_lanes(const Sample *sample, LaneDifference *difference);

// Whether two lanes differ if the bits that came from inactive lanes are taken as they are.
bool find_stale_difference(const Sample *sample, LaneDifference *difference);

#endif
