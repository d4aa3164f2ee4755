#include "sim/isa/lanes/plain.h"

static const Instruction *run_plain(MachineWave *wave, const Instruction *instruction)
{
    const AluOperation *operation = &instruction->alu;
    if (!is_in_plain_mode(wave, instruction))
        return OF_KIT(run_any)(wave, instruction);
    for (const AluStep *step = operation->steps; step < operation->steps + operation->step_count;
         step++)
        run_step(wave, step, step->row->in, step->function);
    return instruction->next;
}

const LaneKit OF_KIT(kit) = {
    {OF_KIT(integer_rows), OF_KIT(float_rows)}, run_plain, OF_KIT(run_any), OF_KIT(transfer)};
