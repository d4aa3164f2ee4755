// Which lanes run next, within a function and across calls.
#ifndef SIM_LLVM_MACHINE_SCHEDULE_H
#define SIM_LLVM_MACHINE_SCHEDULE_H

#include "sim/llvm/machine/wave.h"

// Starts the first slot that has lanes, or returns from the function if none has.
const Op *schedule_next(Wave *wave);

// Starts the entry block of the frame on top.
const Op *schedule_entry(Wave *wave);
// The same for a wave that starts, which has no fuel yet. It will resume at the op `first`.
void schedule_start(Wave *wave, uint32_t first);

// Ends some of the active lanes for good. The others go on after `op`.
const Op *schedule_end_lanes(Wave *wave, const Op *op, Mask lanes);

// calls.c: all lanes have left the function on top.
const Op *call_finish(Wave *wave);

// frame.c: frames are kept for reuse, with their constants in place.
Frame *frame_push(Wave *wave, const Code *code, Mask lanes);
void frame_pop(Wave *wave);
void frames_free(Worker *worker);

#endif
