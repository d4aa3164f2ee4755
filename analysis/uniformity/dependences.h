// Which instruction's verdict depends on which value, indexed for the two ways divergence spreads.
#ifndef ANALYSIS_UNIFORMITY_DEPENDENCES_H
#define ANALYSIS_UNIFORMITY_DEPENDENCES_H

#include "analysis/uniformity/rules.h"
#include "ir/cycles.h"

typedef struct Dependences Dependences;

typedef struct {
    const uint32_t *indices; // in the function's values
    uint32_t count;
} Users;

// `rules` has one rule per value.
Dependences *dependences_new(const IrFunction *function, const Rule *rules);
void dependences_free(Dependences *dependences);

Users dependences_users(const Dependences *dependences, const IrValue *value);

// Removes one dependence of an instruction after the cycle on a value inside it, and returns that
// instruction; NULL if none is left. Takes logarithmic time, however deep cycles nest.
const IrValue *dependences_take_user_after(Dependences *dependences, const IrCycle *cycle);

// Whether a phi's operand comes from a block that the entry reaches.
bool is_live_incoming(const IrValue *phi, unsigned operand);

#endif
