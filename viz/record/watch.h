// The lanes of an IR value, a source variable or registers, at any step.
#ifndef VIZ_RECORD_WATCH_H
#define VIZ_RECORD_WATCH_H

#include "viz/record/snapshots.h"

// In a LaneCell: the lane is not active, and its register holds something from before.
#define EARLIER_STEP (NO_STEP - 1)

// What there is to see of an instruction: its result or condition, or what it stores or returns.
// It may be nothing.
Watch watch_of_instruction(Listing *listing, const VizInstruction *instruction);

// What to follow from an instruction on: its register or its variable, or else itself.
Watch watch_to_keep(Listing *listing, const VizInstruction *instruction);

// Reads the name of a register, a source variable or an IR value. The error says what there is.
bool watch_parse(Listing *listing, const Program *program, const char *name, Watch *watch,
                 GError **error);

static inline bool same_watch(Watch a, Watch b)
{
    return a.instruction == b.instruction && a.variable == b.variable &&
           same_registers(a.registers, b.registers);
}

// Whether a step gives it a value.
bool watch_changes_at(const Recording *recording, Watch watch, uint32_t step);
// The nearest such step from `step` on, in `direction` (1 or -1); or NO_STEP.
uint32_t watch_find(const Recording *recording, Watch watch, uint32_t step, int direction);

// What such a step gives the lanes that execute it. With source, a condition is the source's.
void watch_result(Recording *recording, Watch watch, uint32_t step, Holding *holding);
// What all lanes hold after any step.
void watch_held(Recording *recording, Watch watch, uint32_t step, Holding *holding);

// variable_values.c: the same for some lanes of a variable.
void variable_held(Recording *recording, const DebugVariable *variable, uint32_t step, Mask lanes,
                   Holding *holding);

// register_values.c: and for registers, or with none for the result of the step.
void registers_held(Recording *recording, RegisterRange chosen, uint32_t step, Holding *holding);

// What the wrong lanes of a step with SIGN_WRONG_WRITE wrote, or else what the IR gives them.
void holding_of_wrong_write(const Recording *recording, uint32_t step, bool expected,
                            Holding *holding);

#endif
