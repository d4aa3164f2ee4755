// How ops evaluate the operations of sim/value/cross_lane.h.
#ifndef SIM_LLVM_MACHINE_CROSS_LANE_H
#define SIM_LLVM_MACHINE_CROSS_LANE_H

#include "sim/llvm/machine/wave.h"
#include "sim/value/cross_lane.h"

#define OPERAND(position) (1U << (position))

// The detail of a cross-lane op.
typedef struct {
    const CrossLaneOp *operation;
    unsigned operand_count;
    uint16_t data, uniform; // the sets of OPERAND with ROLE_DATA and ROLE_UNIFORM
    bool old_is_unspecified;
    bool is_whole_quad; // helper lanes are sure to take part
} CrossLaneCall;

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

#endif
