// Gives a statement its meaning. Each family of instructions has a file.
#ifndef SIM_ISA_EXECUTE_BIND_H
#define SIM_ISA_EXECUTE_BIND_H

#include "sim/isa/machine/wave.h"

typedef struct {
    MachineCode *code;
    const Disassembly *encoding;
    Statement *statement;
    Instruction *instruction;
    bool is_unmodelled;     // in this form
    bool exceeds_registers; // that the kernel's descriptor asks for
} Binder;

// Each fills in the instruction and returns its handler, or NULL if the mnemonic is not its own.
typedef Execute *Bind(Binder *b);
Bind bind_clock, bind_control, bind_scalar, bind_cross_lane, bind_matrix, bind_graphics,
    bind_memory, bind_alu;

// The second half of a VOPD pair, after bind_alu has made the first.
Execute *bind_second_alu(Binder *b);

// operands.c. What does not fit makes the instruction unmodelled.

static inline bool bind_is(const Binder *b, const char *names)
{
    return words_contain(names, b->statement->mnemonic, strlen(b->statement->mnemonic));
}

// Of the kind OPERAND_OTHER if there is none.
const AsmOperand *bind_operand(const Binder *b, unsigned index);
void bind_require(Binder *b, bool condition);

// These note the registers that they name, for the check on waits.
void bind_touch(Binder *b, RegisterSpan span);
// A constant is read as this type. OPERAND_OFF reads as zero.
ScalarOperand bind_scalar_source(Binder *b, const AsmOperand *operand, AluType type);
ScalarOperand bind_scalar_destination(Binder *b, const AsmOperand *operand, unsigned words);
// NO_VECTOR for OPERAND_OFF.
uint16_t bind_vector(Binder *b, const AsmOperand *operand, unsigned words);
// The same for what a load writes later.
uint16_t bind_loaded_vector(Binder *b, const AsmOperand *operand, unsigned words,
                            RegisterHalf half);
// A whole register or a scalar, without modifiers.
AluSource bind_source(Binder *b, const AsmOperand *operand, AluType type);

// vcc or exec, as wide as the wave.
AsmOperand bind_mask_register(const Binder *b, unsigned first);
static inline unsigned bind_mask_words(const Binder *b)
{
    return b->code->descriptor.wave_size / 32;
}

#define NO_SCALAR_SOURCE ((ScalarOperand){0, SGPR_ZERO, SGPR_ZERO})

// Reads "lt" and the like, up to a "_", as a set of outcomes. Returns what follows, or NULL.
const char *parse_predicate(const char *text, unsigned *predicate);

#endif
