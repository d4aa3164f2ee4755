// The IR engine's part of a wave, and what handlers use to work on it.
#ifndef SIM_LLVM_MACHINE_WAVE_H
#define SIM_LLVM_MACHINE_WAVE_H

#include "sim/llvm/machine/code.h"
#include "sim/runtime/wave.h"

// One activation of a function.
typedef struct Frame {
    const Code *code;
    uint8_t *registers;
    Mask *waiting;          // by slot
    uint64_t *pending;      // a bit per slot that has lanes
    uint32_t first_word;    // no word of `pending` before this one has a bit
    Mask live;              // lanes that have not returned
    struct Frame *caller;   // or the next spare frame
    const Op *call;         // in the caller
    Mask call_lanes;        // the caller's mask
    Mask uncalled;          // those of its lanes that still have another function to call
    uint32_t private_count; // private objects on entry
    bool has_arguments;     // its parameters still hold those of the launch
    bool has_invariants;    // with that, so do the results of the code's invariant ops
} Frame;

// What the waves of one worker share.
typedef struct {
    Frame **spare_frames;    // by Code.index
    struct Route *routes;    // of cross-lane ops that ran lately; NULL before the first
    GHashTable *messages;    // what work-items are about to print; NULL until one does
    Marks printed_marks;     // of all that went into a message
    GHashTable *call_counts; // of stand-ins, by callee and work-item; NULL until one is called
    // Room for the vector handlers: a result until it is blended in, and the places of an access.
    Register *scratch;
    uint32_t *indices;
} IrWorker;

typedef struct {
    Wave wave;
    uint8_t *registers; // the frame's
    KeepSet keep;       // what holds now
    bool goes_straight; // the current branch sends all live lanes one way
    bool saturates;     // MODE.FP16_OVFL
    Register *scratch;  // the worker's
    Frame *frame;
    Mask *taken;    // by edge of the current branch
    Mask contested; // bit i: edge i found other lanes waiting; the last bit stands for the rest
    const Op *resume;
    const IrValue *resume_origin; // the instruction that the wave then stands at
    uint64_t token_count;
    struct AssemblyRun *assembly; // NULL until it runs inline assembly
    Register *item_ids[3];        // by dimension; NULL until they are asked for
} IrWave;

static inline IrWave *ir_wave(const Wave *wave)
{
    return (IrWave *)wave;
}

static inline IrWorker *ir_worker(const Wave *wave)
{
    return wave->worker->engine_state;
}

static inline const Program *wave_program(const Wave *wave)
{
    return (const Program *)wave->worker->executable;
}

static inline Register *wave_register(const Wave *wave, Reg reg)
{
    return register_at(ir_wave(wave)->registers, reg);
}

static inline Lane wave_read(const Wave *wave, Reg reg, unsigned lane)
{
    return register_read(wave_register(wave, reg), reg.type, lane);
}

static inline void wave_write(Wave *wave, Reg reg, unsigned lane, Lane value)
{
    register_write(wave_register(wave, reg), reg.type, lane, value);
}

static inline bool must_keep(const Wave *wave, const Op *op)
{
    return op->keep & ir_wave(wave)->keep;
}

// Gives all active lanes one result.
static inline void wave_fill(Wave *wave, const Op *op, Lane value)
{
    register_fill(wave_register(wave, op->result), op->result.type, wave->exec, must_keep(wave, op),
                  value);
}

// Gives the active lanes of an i1 result these unmarked values.
static inline void wave_set_truth(Wave *wave, const Op *op, Mask truth)
{
    Register *result = wave_register(wave, op->result);
    Mask kept = must_keep(wave, op) ? ~wave->exec : 0;
    result->truth = (result->truth & kept) | (truth & ~kept);
    result->marked &= kept;
}

// Notes where the wave will resume.
static inline void wave_pause_at(Wave *wave, const Op *op, const IrValue *origin)
{
    ir_wave(wave)->resume = op;
    ir_wave(wave)->resume_origin = origin;
}

static inline void wave_set_exec(Wave *wave, Mask exec)
{
    wave->exec = exec;
    const Frame *frame = ir_wave(wave)->frame;
    ir_wave(wave)->keep = (exec == frame->live ? 0 : KEEP_LEFT) | frame->pending[0]
                                                                      << KEEP_SLOT_SHIFT;
}

// The inputs of an op, for observers. They never hear of helper lanes.
static inline Sample op_sample(const Wave *wave, const Op *op, Mask lanes)
{
    return (Sample){wave,
                    op_site(op),
                    lanes & ~wave->helpers,
                    op->inputs.count,
                    op->inputs.regs,
                    ir_wave(wave)->registers};
}

static inline Perturbation op_perturbation(const Wave *wave, const Op *op)
{
    return wave_perturbation(wave, op - ir_wave(wave)->frame->code->ops);
}

// Seeded bits of a type, with `marks`.
static inline Lane wave_garbage_of(const Wave *wave, const Op *op, unsigned lane, Marks marks,
                                   ScalarType type)
{
    uint64_t key = stir(wave_seed(wave), op->origin->index);
    return garbage_lane(stir(key, wave->place.first_item + lane), marks, type.width);
}

// The same for an op's result.
static inline Lane wave_garbage(const Wave *wave, const Op *op, unsigned lane, Marks marks)
{
    return wave_garbage_of(wave, op, lane, marks, op->result.type);
}

// moves.c: notes the gap, and makes the op's outputs undef.
void wave_leave_unmodelled(Wave *wave, const Op *op, const char *cause, bool has_effect);

// wave_uniform_operand for a register. `position` counts the call's operands.
static inline Lane wave_read_uniform(Wave *wave, const Op *op, Reg reg, unsigned position)
{
    return wave_uniform_operand(wave, op_site(op), position, wave_register(wave, reg), reg.type);
}

#endif
