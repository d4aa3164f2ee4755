// Which store a load from private memory reads. Unoptimised code keeps every variable there.
#ifndef VIZ_RECORD_STORES_H
#define VIZ_RECORD_STORES_H

#include "viz/record/recording.h"

// The step that wrote what a lane reads first at step `load`, looking through copies; or NO_STEP.
// The first question about a lane takes a run.
uint32_t stores_find(Recording *recording, uint32_t load, unsigned lane);

#endif
