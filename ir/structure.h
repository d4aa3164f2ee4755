// The shapes of control flow that structurizecfg takes and makes.
#ifndef IR_STRUCTURE_H
#define IR_STRUCTURE_H

#include "ir/verdicts.h"

// The first reachable switch, or NULL.
const IrValue *ir_find_switch(const IrFunction *function);

// The header of some irreducible cycle, or NULL.
const IrBlock *ir_find_irreducible_cycle(const IrFunction *function);

// structurizecfg skips a region on the false edge, and goes round a loop on it.
typedef enum { EDGES_IN_ANY_ORDER, EDGES_IN_ORDER } EdgeOrder;

// Whether the function is in structurizecfg's form, as far as the verdicts call its branches
// divergent: each such branch either closes a loop, or skips a region and lands on the block where
// all lanes rejoin. No path gets to that block but through the branch.
bool ir_is_structured(const IrFunction *function, const Verdicts *verdicts, EdgeOrder order);

#endif
