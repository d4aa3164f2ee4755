// The parts of the engine that program.c puts together.
#ifndef SIM_ISA_PARTS_H
#define SIM_ISA_PARTS_H

#include "sim/isa/machine/wave.h"
#include "sim/isa/program.h"

// engine.c
extern const Engine machine_engine;
void set_constant_registers(MachineWave *wave);

// assembler.c: an object file of this text. The error holds LLVM's first complaint.
GBytes *assemble_in_process(const char *text, unsigned gfx, const char *features, GError **error);

// start.c: gives a wave the registers that its descriptor asks for. First those that are the same
// in every workgroup, and then the others.
void prepare_kernel(MachineWave *wave);
void start_kernel(MachineWave *wave);

// places.c: these move the values that have a ValuePlace.
void place_arguments(MachineWave *wave);
void collect_returned(MachineWave *wave);

// variables.c: makes the executable's variables, and the windows that lead to them.
void make_variables(MachineCode *code, const MachineEntry *entry);

#endif
