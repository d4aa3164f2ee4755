// Questions about the past of a recorded wave.
#ifndef VIZ_RECORD_HISTORY_H
#define VIZ_RECORD_HISTORY_H

#include "viz/record/recording.h"

// For how many steps each lane was active.
typedef struct {
    uint32_t steps[MAX_LANES];
} Activity;

// Fills a new recording's splits, rejoins and activity.
void history_index(Recording *recording);

// From `first` up to but not including `end`, in constant time.
Activity history_activity(const Recording *recording, uint32_t first, uint32_t end);

void steps_sort(GArray *steps);

// The first of some rising steps at or after `step`, and the last before it; or NO_STEP.
uint32_t steps_from(const GArray *steps, uint32_t step);
uint32_t steps_before(const GArray *steps, uint32_t step);

// The visit before this one in the same call, or NULL.
const Visit *history_earlier(const Recording *recording, const Visit *visit);

// The last visit before this one in the same call that had the lane, or NULL.
const Visit *history_of_lane(const Recording *recording, const Visit *visit, unsigned lane);

// For each of `lanes`, the last step up to `step` that gave it this value, or NO_STEP. In the
// function of that step, only the current call counts.
void history_writes(const Recording *recording, const IrValue *value, uint32_t step, Mask lanes,
                    uint32_t writes[MAX_LANES]);

// The nearest step from `step` on, in `direction` (1 or -1), that executes the instruction with all
// of `signs`; or NO_STEP. NULL stands for any instruction.
uint32_t history_find(const Recording *recording, const VizInstruction *instruction, Sign signs,
                      uint32_t step, int direction);

// The same for a step that writes some of the registers, in one of `lanes` if they are vectors.
uint32_t history_find_register(const Recording *recording, RegisterRange registers, Mask lanes,
                               uint32_t step, int direction);

// The first step from `step` on at which the wave comes to a line of the user's, or NO_STEP.
uint32_t history_find_line(const Recording *recording, uint32_t line, uint32_t step);

// The step that shows a finding best, or NO_STEP if this wave does not show it.
uint32_t history_find_flag(const Recording *recording, const VizFlag *flag);

// The finding that a step shows, or NULL.
const VizFlag *history_flag_at(const Recording *recording, uint32_t step);

// Adds the lanes that wait during a step to `waiting`, by block index of the step's function.
// Machine code does not say where they wait.
void history_waiting(const Recording *recording, uint32_t step, Mask *waiting);

#endif
