// The loads of a wave that may still be outstanding.
//
// A load takes effect at once here. A GPU promises its registers only once a wait has counted it
// off, so touching them sooner is an error. Vector loads come back in order among themselves, and
// so do those from LDS; scalar loads come back in any order.
#ifndef SIM_ISA_MACHINE_WAITS_H
#define SIM_ISA_MACHINE_WAITS_H

#include "sim/isa/machine/instruction.h"

// A counter holds no more than this, so a wave stalls rather than have more outstanding.
enum { MOST_OUTSTANDING = 63, MAX_PENDING_LOADS = 2 * MOST_OUTSTANDING + SGPR_COUNT };

typedef struct {
    const Instruction *load;
    WaitCounter counter;
    uint32_t issued; // that counter's operations up to it
} PendingLoad;

typedef struct {
    RegisterFilter filter;               // of all that are pending
    uint32_t issued[COUNTER_SCALAR + 1]; // by WaitCounter
    unsigned counters;                   // a set of WaitCounter: those of all that are pending
    unsigned count;
    PendingLoad pending[MAX_PENDING_LOADS];
} Waits;

RegisterFilter filter_add(RegisterFilter filter, RegisterSpan span);

static inline void waits_reset(Waits *waits)
{
    waits->filter = (RegisterFilter){0};
    waits->counters = waits->count = 0;
}

// Counts an instruction. `returning` is the set of counters that tell when its registers are there.
void waits_issue(Waits *waits, const Instruction *instruction, unsigned returning);
// Waits until no more than `most` operations of a counter are outstanding.
void waits_until(Waits *waits, WaitCounter counter, unsigned most);

static inline bool waits_may_conflict(const Waits *waits, const Instruction *instruction)
{
    return (waits->filter.scalars & instruction->filter.scalars) |
           (waits->filter.vectors & instruction->filter.vectors);
}

// A load whose registers the instruction touches too soon, or NULL. Sets the first such register.
const PendingLoad *waits_find_conflict(const Waits *waits, const Instruction *instruction,
                                       unsigned *shared);

#endif
