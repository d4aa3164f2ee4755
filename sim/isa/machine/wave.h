// A wave's registers. They hold plain bits: nothing in machine code is undef or poison.
#ifndef SIM_ISA_MACHINE_WAVE_H
#define SIM_ISA_MACHINE_WAVE_H

#include "sim/isa/machine/code.h"
#include "sim/isa/machine/site.h"
#include "sim/isa/machine/waits.h"
#include "sim/runtime/wave.h"

// Rounds to nearest and keeps subnormals.
enum { PLAIN_MODE = 3 << MODE_DENORMAL_SINGLE | 3 << MODE_DENORMAL_OTHERS };

typedef struct {
    _Alignas(VECTOR_BYTES) uint32_t lanes[MAX_LANES];
} VectorRegister;

typedef struct Hostcall Hostcall;

// Deeper calls are not followed.
enum { MAX_KNOWN_CALLS = 64 };

struct MachineWave {
    Wave wave; // its `exec` follows the two scalar registers
    MachineCode *code;
    const Instruction *next;
    VectorRegister *vectors;
    uint32_t mode;
    uint32_t scalars[SGPR_COUNT];
    const Instruction *last_jump; // through a register, so in a called function its return
    const Instruction *calls[MAX_KNOWN_CALLS]; // Wave.depth of them, the outermost first
    Hostcall *hostcall;                        // once it has called the host
    uint64_t clock;                            // what it last read from one
    Waits waits;
    Site host_site;                // with Wave.host: the call of the assembly
    Marks loaded_marks[MAX_LANES]; // of all that each lane has read from memory
};

static inline uint64_t scalar_read(const MachineWave *wave, ScalarOperand operand)
{
    return operand.constant | wave->scalars[operand.low] |
           (uint64_t)wave->scalars[operand.high] << 32;
}

static inline void scalar_write(MachineWave *wave, ScalarOperand operand, uint64_t value)
{
    wave->scalars[operand.low] = value;
    wave->scalars[operand.high] = value >> 32;
    if (operand.low / 2 == SGPR_EXEC / 2)
        wave->wave.exec =
            (wave->scalars[SGPR_EXEC] | (Mask)wave->scalars[SGPR_EXEC + 1] << 32) & wave->wave.all;
}

static inline ScalarOperand scalar_pair(unsigned first)
{
    return (ScalarOperand){0, first, first + 1};
}

// Those of exec, or of vcc, that the wave size uses.
static inline void mask_write(MachineWave *wave, unsigned first, Mask mask)
{
    scalar_write(wave, (ScalarOperand){0, first, wave->wave.size == 64 ? first + 1 : SGPR_DISCARD},
                 mask);
}

// The first word of a source in one lane, without its modifiers.
static inline uint32_t source_word(const MachineWave *wave, const AluSource *source, unsigned lane)
{
    return source->vector == NO_VECTOR ? (uint32_t)scalar_read(wave, source->scalar)
                                       : wave->vectors[source->vector].lanes[lane];
}

static inline Site wave_site(const MachineWave *wave, const Instruction *instruction)
{
    return wave->wave.host ? wave->host_site : machine_site(instruction);
}

// Ends the run at an instruction. Returns NULL.
#define machine_fault(machine_wave, instruction, lane, ...)                                        \
    wave_fault(&(machine_wave)->wave, wave_site(machine_wave, instruction), lane, __VA_ARGS__)

#endif
