// What the files of one engine share.
#ifndef SIM_LLVM_VECTOR_PARTS_H
#define SIM_LLVM_VECTOR_PARTS_H

#include "sim/llvm/machine/lanewise.h"
#include "sim/llvm/vector/chunk.h"
#include "sim/llvm/vector/handler_set.h"

// The handlers of a lanewise Operation.
typedef struct {
    OperationId id;
    Handler *any;
    Handler *plain,
        *flagged; // optional: for operands that fill their lanes, without and with flags
} HandlerRow;

Handler *ENGINE(choose_from_row)(const HandlerRow *row, const Op *op);

// NULL if `rows`, which end with one without an id, have none for the op.
Handler *ENGINE(find_row)(const HandlerRow *rows, const Op *op);

Chooser ENGINE(choose_32), ENGINE(choose_64); // arithmetic and comparisons, by lane size
Chooser ENGINE(choose_128);
Chooser ENGINE(choose_cast), ENGINE(choose_move), ENGINE(choose_pointer), ENGINE(choose_scalar);
Chooser ENGINE(choose_half), ENGINE(choose_function), ENGINE(choose_cross_lane),
    ENGINE(choose_buffer);
Chooser ENGINE(choose_load), ENGINE(choose_store), ENGINE(choose_atomic), ENGINE(choose_bytes);

// The flags that can change a lanewise op's result or marks.
static inline OpFlags telling_flags(const Op *op)
{
    bool floats = is_float(op->result.type) || is_float(op->operands[0].type);
    OpFlags of_floats = FLAGS_FLUSH_SINGLE | FLAGS_FLUSH_OTHERS | FLAG_TRACK_NONDETERMINISM;
    return op->flags & ~FLAGS_OPEN & ~(floats ? 0 : of_floats);
}

static inline bool is_operation(const Op *op, OperationId id)
{
    return ((const Operation *)op->detail)->id == id;
}

// Whether a handler cannot write straight over its result: must_keep holds, or it is an operand.
static inline bool holds_live_lanes(const Wave *wave, const Op *op)
{
    return op->keep & (ir_wave(wave)->keep | KEEP_OPERAND);
}

// Where a handler writes all lanes of its result: in place, if it may.
static inline Register *result_room(const Wave *wave, const Op *op)
{
    return holds_live_lanes(wave, op) ? ir_wave(wave)->scratch : wave_register(wave, op->result);
}

// Moves the active lanes of a result from result_room to their place, and has the reference
// compute the lanes in `redo` again.
const Op *ENGINE(settle)(Wave *wave, const Op *op, Mask redo);

SPECIALIZED const Op *finish(Wave *wave, const Op *op, const Register *room, Mask redo)
{
    return G_LIKELY(!redo && room != ir_wave(wave)->scratch) ? op + 1
                                                             : ENGINE(settle)(wave, op, redo);
}

// Ends a handler that wrote each lane.
SPECIALIZED const Op *finish_lanes(Wave *wave, const Op *op, Register *room, Mask redo)
{
    room->marked = 0;
    room->form = FORM_LANES;
    return finish(wave, op, room, redo);
}

// Ends a handler whose result fills `chunk` in all lanes.
SPECIALIZED const Op *finish_uniform(Wave *wave, const Op *op, Chunk chunk)
{
    Register *room = must_keep(wave, op) ? ir_wave(wave)->scratch : wave_register(wave, op->result);
    write_uniform(room, chunk);
    return finish(wave, op, room, 0);
}

// Ends a handler whose result is an i1.
SPECIALIZED const Op *finish_mask(Wave *wave, const Op *op, Mask truth, Mask redo)
{
    wave_set_truth(wave, op, truth);
    return G_LIKELY(!redo) ? op + 1 : run_lanewise_in(wave, op, redo);
}

#endif
