// LLVM's disassembler, for one GPU and wave size. Only one thread may use it at a time.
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

// The object must outlive it. Fails if wavesim's LLVM lacks the AMDGPU target.
Disassembler *disassembler_new(const CodeObject *object, unsigned wave_size, GError **error);
void disassembler_free(Disassembler *disassembler);

Disassembly disassemble(const Disassembler *disassembler, uint64_t address);

#endif
