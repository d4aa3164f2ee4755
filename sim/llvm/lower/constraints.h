// The operands of a call of inline assembly: their constraints, their registers, and their text.
#ifndef SIM_LLVM_LOWER_CONSTRAINTS_H
#define SIM_LLVM_LOWER_CONSTRAINTS_H

#include "ir/module.h"
#include "sim/isa/fragment.h"

typedef enum { ASSEMBLY_OUTPUT, ASSEMBLY_INPUT, ASSEMBLY_CLOBBER } AssemblyRole;

enum { NOT_TIED = -1 };

typedef struct {
    AssemblyRole role;
    char *code;    // "v" or "{s[0:1]}"
    bool is_early; // an output that shares no register with an input
    bool is_indirect;
    int tied;          // the other operand that has its register
    unsigned position; // among the call's operands, or the fields of its result
    LLVMTypeRef type;
    unsigned width;        // in bits
    LLVMValueRef constant; // if it goes into the text instead of a register
    OperandKind file;      // OPERAND_OTHER for none
    bool is_placed;        // by its code
    RegisterSpan span;
} AssemblyOperand;

// Holds AssemblyOperand, in the order in which the text numbers them.
GArray *assembly_operands(const IrModule *module, LLVMValueRef call);

static inline AssemblyOperand *assembly_operand(const GArray *operands, unsigned index)
{
    return &g_array_index(operands, AssemblyOperand, index);
}

// Gives them registers that the text does not name. False if one can have none.
bool assembly_place_operands(GArray *operands, const char *text);

// The text with its operands filled in, or NULL if it names one in a way that is not known. With
// `names_halves`, one of 16 bits is the low half of its VGPR. Free with g_free.
char *assembly_fill_in(const GArray *operands, const char *text, bool names_halves);

#endif
