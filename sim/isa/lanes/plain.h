// The usual vector instruction, whose lane function works on the registers in place.
#ifndef SIM_ISA_LANES_PLAIN_H
#define SIM_ISA_LANES_PLAIN_H

#include "sim/isa/lanes/build.h"

static inline void broadcast(VectorRegister *to, uint32_t word)
{
    for (unsigned i = 0; i < HALF_WAVE; i++)
        to->lanes[i] = word;
}

// `types` are those of the row's sources.
static inline void run_step(MachineWave *wave, const AluStep *step, const AluType *types,
                            LaneFunction *function)
{
    VectorRegister scalars[MAX_ALU_SOURCES][2];
    LaneWork work;
#pragma GCC unroll 3
    for (unsigned i = 0; i < MAX_ALU_SOURCES; i++) {
        const AluSource *source = &step->in[i];
        bool is_vector = source->vector != NO_VECTOR;
        work.in[i] = is_vector ? wave->vectors[source->vector].lanes : scalars[i]->lanes;
        work.steps[i] = is_vector ? HALF_WAVE : 0;
        if (is_vector || types[i] == ALU_NONE)
            continue;
        uint64_t value = scalar_read(wave, source->scalar);
        broadcast(&scalars[i][0], value);
        if (alu_width(types[i]) == 64)
            broadcast(&scalars[i][1], value >> 32);
    }
    work.out = wave->vectors[step->out.vector].lanes;
    work.lanes = wave->wave.exec;
    work.mask_in = scalar_read(wave, step->mask_in);
    work.parameter = step->parameter;
    work.mode = wave->mode;
    work.gfx = wave->code->gfx;
    work.row = step->row;
    work.shared = step->shared;
    function(&work);
    if (step->has_mask_out)
        scalar_write(wave, step->mask_out, work.mask_out);
}

static inline bool is_in_plain_mode(const MachineWave *wave, const Instruction *instruction)
{
    return G_LIKELY(!((wave->mode ^ PLAIN_MODE) & instruction->alu.mode_bits));
}

#endif
