// The handler of the usual vector instruction, whose lane function works on the registers in place.
#include "sim/isa/lanes/build.h"

static inline void broadcast(VectorRegister *to, uint32_t word)
{
    for (unsigned i = 0; i < HALF_WAVE; i++)
        to->lanes[i] = word;
}

static inline void run_step(MachineWave *wave, const AluStep *step)
{
    VectorRegister scalars[MAX_ALU_SOURCES][2];
    LaneWork work;
#pragma GCC unroll 3
    for (unsigned i = 0; i < MAX_ALU_SOURCES; i++) {
        const AluSource *source = &step->in[i];
        bool is_vector = source->vector != NO_VECTOR;
        work.in[i] = is_vector ? wave->vectors[source->vector].lanes : scalars[i]->lanes;
        work.steps[i] = is_vector ? HALF_WAVE : 0;
        if (is_vector)
            continue;
        uint64_t value = scalar_read(wave, source->scalar);
        broadcast(&scalars[i][0], value);
        if (source->words == 2)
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
    step->function(&work);
    if (step->has_mask_out)
        scalar_write(wave, step->mask_out, work.mask_out);
}

static const Instruction *run_plain(MachineWave *wave, const Instruction *instruction)
{
    const AluOperation *operation = &instruction->alu;
    if (G_UNLIKELY((wave->mode ^ PLAIN_MODE) & operation->mode_bits))
        return OF_KIT(run_any)(wave, instruction);
    run_step(wave, &operation->steps[0]);
    if (operation->step_count == 2)
        run_step(wave, &operation->steps[1]);
    return instruction->next;
}

const LaneKit OF_KIT(kit) = {
    {OF_KIT(integer_rows), OF_KIT(float_rows)}, run_plain, OF_KIT(run_any), OF_KIT(transfer)};
