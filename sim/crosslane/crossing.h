// Operations that look at other lanes or at the exec mask (docs/cross-lane.md).
//
// Each has one row in a table beside its meaning: routes.c for those that move values between
// lanes, masks.c for those that make or read lane masks, reductions.c for wave.reduce.
#ifndef SIM_CROSSLANE_CROSSING_H
#define SIM_CROSSLANE_CROSSING_H

#include "sim/machine/wave.h"

typedef struct CrossLaneOp CrossLaneOp;

// One op on its way to a result in `lane`.
typedef struct {
    Wave *wave;
    const Op *op;
    const CrossLaneOp *cross_lane;
    unsigned lane;
    Word scalars[MAX_OPERANDS]; // the operands that must be uniform
    Marks steering;             // the marks of what decided the result; they mark all of it
    bool for_all; // the result is that of all lanes; a meaning may set this when it sees so
    bool tracing; // lanes of data stand for where they come from
} Exchange;

// Which GPUs have an operation. With no CPU named, all are allowed.
typedef enum {
    ON_ALL,
    FROM_GFX8,
    FROM_GFX10,
    FROM_GFX11,
    FROM_GFX12,
    ON_GFX950,
    ON_GFX950_AND_GFX1250
} Availability;

#define OPERAND(position) (1 << (position))

struct CrossLaneOp {
    const char *name;
    Lane (*meaning)(Exchange *x);
    Availability availability;
    uint8_t data;     // the operands that have the result's type, and are split with it
    uint8_t uniform;  // the operands that must be uniform
    bool wave_wide;   // all lanes get the same result
    const char *fold; // the Operation of a reduction
    // Returns why llc would reject a call, or NULL. Optional.
    const char *(*reject)(LLVMValueRef call, const GpuTarget *target);
};

// NULL if there is none.
const CrossLaneOp *cross_lane_find(const char *name, size_t length);
bool crossing_is_available(const CrossLaneOp *cross_lane, const GpuTarget *target);

// The tables, each ended by a row without a name.
extern const CrossLaneOp route_operations[], mask_operations[], reduction_operations[];
extern const CrossLaneOp *const cross_lane_tables[]; // all of them, then NULL

// Where each lane's result comes from, when that depends only on the mask and on uniform operands.
// It is 0 in the lanes that are in none of the masks.
typedef struct Route {
    const Op *op;
    Mask exec;
    uint64_t selects; // the uniform operands
    uint8_t data;     // the operand that is moved
    Mask moved, undefined;
    Mask kept; // these have their own operand 0
    uint32_t sources[MAX_LANES];
} Route;

// The route of such an op, which the worker remembers.
const Route *cross_lane_route(Wave *wave, const Op *op);

// run_cross_lane for some of the active lanes of such an op.
const Op *run_cross_lane_in(Wave *wave, const Op *op, Mask lanes);

// How many neighbouring lanes a permute can reach. On gfx10 and gfx11 each half is on its own.
static inline unsigned cross_lane_permute_span(const Wave *wave)
{
    unsigned generation = wave->worker->program->target.generation;
    return generation == 10 || generation == 11 ? 32 : wave->size;
}

// An operand in the lane being computed.
Lane exchange_own(const Exchange *x, unsigned operand);

// The same, for an operand that decides where the result comes from.
Word exchange_steer(Exchange *x, unsigned operand);

// An operand in another lane. An inactive lane's register is stale: undef garbage.
Lane exchange_from(Exchange *x, unsigned operand, unsigned source);

Lane exchange_undefined(const Exchange *x, Marks marks);

static inline bool exchange_is_active(const Exchange *x, unsigned lane)
{
    return has_lane(x->wave->exec, lane);
}

#endif
