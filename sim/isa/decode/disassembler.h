// LLVM's disassembler, for one code object and wave size. It is slow, so each address is decoded
// once. Threads may share it.
#ifndef SIM_ISA_DECODE_DISASSEMBLER_H
#define SIM_ISA_DECODE_DISASSEMBLER_H

#include "sim/isa/object/code_object.h"

typedef struct Disassembler Disassembler;

enum { MAX_INSTRUCTION_WORDS = 4 };

typedef struct {
    uint32_t words[MAX_INSTRUCTION_WORDS];
    unsigned size; // in bytes; 0 if there is no instruction
    char text[256];
} Disassembly;

// Fails if wavesim's LLVM lacks the AMDGPU target.
Disassembler *disassembler_new(CodeObject *object, unsigned wave_size, GError **error);
Disassembler *disassembler_ref(Disassembler *disassembler);
void disassembler_unref(Disassembler *disassembler);

Disassembly disassemble(Disassembler *disassembler, uint64_t address);

#endif
