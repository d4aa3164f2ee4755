// How ops run inline assembly, on the machine-code engine.
#ifndef SIM_LLVM_MACHINE_ASSEMBLY_H
#define SIM_LLVM_MACHINE_ASSEMBLY_H

#include "sim/isa/fragment.h"
#include "sim/llvm/machine/code.h"

// The register of one word of an operand.
typedef struct {
    uint16_t number;
    uint8_t width;     // of the bits that belong to the operand
    uint32_t position; // of an input among the call's operands
} AssemblyWord;

typedef struct {
    const Fragment *fragment;
    AssemblyWord *inputs, *outputs;      // one for each of the op's
    bool may_change[FRAGMENT_REGISTERS]; // outputs and clobbers
    bool takes_pointer, crosses_lanes;
    bool reads_unset;                             // a register that is no input
    const char *left_to_backend, *left_to_passes; // as in Outcome
} AssemblyCall;

Handler run_assembly; // inputs and outputs; detail: the AssemblyCall

typedef struct AssemblyRun AssemblyRun;
void assembly_run_free(AssemblyRun *run);

#define UNDECLARED_REGISTER "inline assembly that uses a register which it does not declare"

#endif
