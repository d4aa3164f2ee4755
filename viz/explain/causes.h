// Follows two lanes of IR that differ back through operands, joins, loop exits and private memory
// to where the difference began.
#ifndef VIZ_EXPLAIN_CAUSES_H
#define VIZ_EXPLAIN_CAUSES_H

#include "viz/explain/explain.h"

typedef enum {
    CAUSE_OPERAND, // it differs
    CAUSE_ROUNDS,  // the lanes bring it from different rounds of a cycle
    CAUSE_JOIN,    // they came to a phi by different edges
    CAUSE_RETURNS, // they returned separately
    CAUSE_STORES,  // they load what different stores wrote
    CAUSE_ROUTE,   // they read different lanes
    CAUSE_SOURCE,  // none of these
} DifferenceCause;

// Why one step differs.
typedef struct {
    uint32_t step;
    unsigned lanes[2];
    LaneCell cells[2];
    bool
        is_first_time; // the chain came to this instruction again, and went to its first difference
    DifferenceCause kind;
    const IrValue *operand;    // with the first two kinds
    LaneCell operand_cells[2]; // the same
    const IrBlock *from[2];    // with CAUSE_JOIN
    uint32_t parting;          // the step of the branch that parted the lanes, or NO_STEP
} Cause;

// At most `limit` Causes, from a step with SIGN_DIFFERS. Each is what the one before leads to.
GArray *causes_of(Recording *recording, uint32_t step, const unsigned lanes[2], guint limit);

// The step of the branch that parted two lanes before one of them ran `step` alone, or NO_STEP.
uint32_t causes_parting(const Recording *recording, uint32_t step, Mask pair);

// The clause for a cause that ends a chain: "it is a work-item id"; or NULL. Free with g_free.
char *cause_describe_end(const Recording *recording, const Cause *cause);

// Each of these has a file, and adds to the links.
void explain_in_ir(GArray *links, Recording *recording, uint32_t step, const unsigned lanes[2]);
void explain_in_source(GArray *links, Recording *recording, Watch watch, uint32_t step,
                       const unsigned lanes[2]);
void explain_in_machine_code(GArray *links, Recording *recording, uint32_t step, unsigned lane);

// Makes the text a sentence.
void links_add(GArray *links, uint32_t step, const char *format, ...) G_GNUC_PRINTF(3, 4);

#endif
