// Instructions are decoded when a wave first comes to them, once for each address.
#ifndef SIM_ISA_EXECUTE_DECODE_H
#define SIM_ISA_EXECUTE_DECODE_H

#include "sim/isa/machine/wave.h"

// The instruction at an address, decoded or not. The second is for a caller that holds the lock.
const Instruction *instruction_at(MachineCode *code, uint64_t address);
const Instruction *instruction_place(MachineCode *code, uint64_t address);

// Decodes one at once. False if it is not modelled.
bool instruction_decode(const Instruction *instruction);

// Runs a wave as Engine.resume does.
void machine_wave_run(MachineWave *wave);

// Ends the run, and names the instruction.
Execute run_unknown;
// clocks.c: the same, unless the run goes on as a GPU would.
Execute run_clock;

// control.c: ends the wave, whose `next` is then this instruction.
Execute run_end;
Execute run_nothing;

#endif
