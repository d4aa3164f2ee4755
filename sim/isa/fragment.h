// A few instructions that a wave of another engine runs: its inline assembly. They share that
// wave's memory, mask and barrier, and have registers of their own.
#ifndef SIM_ISA_FRAGMENT_H
#define SIM_ISA_FRAGMENT_H

#include "sim/isa/machine/wave.h"

// Registers are numbered as in a RegisterSpan.
enum {
    FIRST_VGPR = VECTOR_SPAN,
    FIRST_AGPR = 2 * VECTOR_SPAN,
    FRAGMENT_REGISTERS = 3 * VECTOR_SPAN
};

static inline unsigned first_of_file(OperandKind file)
{
    return file == OPERAND_VGPR ? FIRST_VGPR : file == OPERAND_AGPR ? FIRST_AGPR : 0;
}

typedef struct {
    MachineCode *code;
    unsigned access; // a set of AccessKind: those of all its instructions
    bool crosses_lanes, has_vector_work, has_matrix, has_barrier;
    bool needs[FRAGMENT_REGISTERS]; // those that it reads before any instruction has written them
    // By register: the first and the last instruction that names it, from 1 on; or 0.
    uint32_t first_use[FRAGMENT_REGISTERS], last_use[FRAGMENT_REGISTERS];
    GArray *vectors; // uint16_t: those of them that are no scalars
} Fragment;

// The error says what is not modelled, in words that can follow "inline assembly".
Fragment *fragment_new(const char *text, const GpuTarget *target, uint32_t mode, GError **error);
void fragment_free(Fragment *fragment);

MachineWave *fragment_wave_new(void);
void fragment_wave_free(MachineWave *wave);

// The registers hold garbage, whose bits `flip` inverts.
void fragment_start(MachineWave *wave, const Fragment *fragment, const Wave *host, Site site,
                    uint32_t flip);
// The same for one vector register that the fragment does not name.
void fragment_spoil(MachineWave *wave, unsigned number, uint32_t flip);
// True once it has ended. Otherwise the host has faulted, waits, or has no fuel.
bool fragment_resume(MachineWave *wave, Wave *host);

static inline uint32_t *fragment_word(MachineWave *wave, unsigned number, unsigned lane)
{
    return number < FIRST_VGPR ? &wave->scalars[number]
                               : &wave->vectors[number - FIRST_VGPR].lanes[lane];
}

#endif
