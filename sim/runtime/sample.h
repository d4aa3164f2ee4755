// The lanes of one execution of an instruction, and how they compare.
#ifndef SIM_RUNTIME_SAMPLE_H
#define SIM_RUNTIME_SAMPLE_H

#include "sim/runtime/site.h"
#include "sim/value/registers.h"

typedef struct Wave Wave;

// Valid during the callback. A conditional branch shows its condition, and any other instruction
// without a result has no elements.
typedef struct {
    const Wave *wave;
    Site site;
    Mask exec; // all lanes for a member of a whole-wave region
    uint32_t element_count;
    const Reg *elements;
    uint8_t *frame; // that holds their registers
} Sample;

ScalarType sample_type(const Sample *sample, uint32_t element);
Lane sample_lane(const Sample *sample, uint32_t element, unsigned lane);

// True only if all active lanes are equal and unmarked. Cheap, and may miss some that are.
bool sample_is_plainly_uniform(const Sample *sample);

typedef enum __attribute__((packed)) {
    SEEN_NEVER,
    SEEN_UNDEFINED, // no lane was defined
    SEEN_ALONE,     // one lane was, so there was nothing to compare
    SEEN_UNIFORM,
    SEEN_DIVERGENT,
} Seen;

// What two sightings add up to: the one that is more evidence.
Seen seen_combine(Seen a, Seen b);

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
