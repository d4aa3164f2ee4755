// Operations that look at other lanes or at the exec mask (docs/cross-lane.md).
//
// Each has one row in a table beside its meaning: routes.c for those that move values between
// lanes, masks.c for those that make or read lane masks, and reductions.c for wave.reduce.
#ifndef SIM_VALUE_CROSS_LANE_H
#define SIM_VALUE_CROSS_LANE_H

#include "sim/value/operation.h"

enum { MAX_CROSS_LANE_OPERANDS = 6 };

typedef struct CrossLaneOp CrossLaneOp;
typedef struct Exchange Exchange;

// How a meaning reaches the wave of an engine.
typedef struct {
    Lane (*read)(const Exchange *x, unsigned operand, unsigned lane);
    Mask (*marked_lanes)(const Exchange *x, unsigned operand);
    // Seeded bits of the result's type.
    Lane (*garbage)(const Exchange *x, unsigned lane, Marks marks);
    // The result rests on what lane `source` holds. May be NULL.
    void (*routed)(const Exchange *x, unsigned source);
} LaneAccess;

// One execution of an operation, on its way to one element of the result in `lane`.
struct Exchange {
    const CrossLaneOp *operation;
    const LaneAccess *access;
    void *context;   // for `access`
    Mask exec, idle; // idle lanes run only because of whole-wave mode
    unsigned size;   // of the wave
    unsigned gfx;
    ScalarType type, source; // of the result and of the first operand
    unsigned operand_count;
    OpFlags flags;
    Perturbation perturbation;
    bool old_is_unspecified; // the first operand stands for whatever its register held
    Word scalars[MAX_CROSS_LANE_OPERANDS]; // the operands that must be uniform
    unsigned lane, element;
    // What the meaning found:
    Marks steering; // the marks of what decided the result; they mark all of it
    bool for_all;   // the result is that of all lanes
};

// The operations that have a faster handler or a rule of their own somewhere.
typedef enum {
    CROSS_OTHER,
    CROSS_FIXED_ROUTE, // each lane's source follows from the mask and from uniform operands
    CROSS_READ_FIRST,
    CROSS_READ_LANE,
    CROSS_WRITE_LANE,
    CROSS_BALLOT,
    CROSS_COMPARE_INTEGERS,
    CROSS_COUNT_LOW,
    CROSS_COUNT_HIGH,
    CROSS_PULL,
    CROSS_PUSH,
    CROSS_CONTROL_FLOW,
} CrossLaneKind;

struct CrossLaneOp {
    const char *intrinsic;
    Lane (*meaning)(Exchange *x);
    CrossLaneKind kind;
    bool wave_wide;   // all lanes get the same result
    OperationId fold; // of a reduction
    // Optional: why the GPU has no such instruction, or NULL. `constants` has those of the operands
    // that are.
    const char *(*reject)(const uint64_t *constants, unsigned count, unsigned gfx);
};

// NULL if there is none.
const CrossLaneOp *cross_lane_find(const char *intrinsic, size_t length);

// The tables, each ended by a row without a meaning.
extern const CrossLaneOp route_operations[], mask_operations[], reduction_operations[];
extern const CrossLaneOp *const cross_lane_tables[]; // all of them, then NULL

// The result in one lane. It also gets the `common` marks.
Lane cross_lane_evaluate(Exchange *x, unsigned lane, Marks common);

// How many neighbouring lanes a permute can reach. On gfx10, gfx11 and gfx13 each half is on its
// own.
unsigned cross_lane_permute_span(unsigned gfx, unsigned wave_size);

// An operand in any lane, active or not.
static inline Lane exchange_read(const Exchange *x, unsigned operand, unsigned lane)
{
    return x->access->read(x, operand, lane);
}

// An operand in the lane being computed.
static inline Lane exchange_own(const Exchange *x, unsigned operand)
{
    return exchange_read(x, operand, x->lane);
}

// The same, for an operand that decides where the result comes from.
Word exchange_steer(Exchange *x, unsigned operand);

// An operand in another lane. An inactive lane's register
// is stale: undef garbage.
Lane exchange_from(Exchange *x, unsigned operand, unsigned source);

static inline Lane exchange_undefined(const Exchange *x, Marks marks)
{
    return x->access->garbage(x, x->lane, marks);
}

static inline bool exchange_is_active(const Exchange *x, unsigned lane)
{
    return has_lane(x->exec, lane);
}

#endif
