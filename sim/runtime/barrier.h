// The workgroup's side of its barrier. wave.h has that of a wave.
#ifndef SIM_RUNTIME_BARRIER_H
#define SIM_RUNTIME_BARRIER_H

#include "sim/runtime/wave.h"

// Lets the waves go on whose barrier all have signalled. False if there is none.
bool barrier_release(Worker *worker);

#endif
