// The indexed view of one function: its values, its blocks and the edges between them.
#ifndef IR_FUNCTION_H
#define IR_FUNCTION_H

#include "ir/module.h"
#include "ir/version/api.h"

typedef struct IrBlock IrBlock;

// An argument or an instruction, with or without a result.
typedef struct IrValue {
    LLVMValueRef llvm;
    IrFunction *function;
    IrBlock *block;    // NULL for an argument
    uint32_t index;    // in function->values
    LLVMOpcode opcode; // as ir_opcode gives it; 0 for an argument

    const char *name, *text; // read these through ir/text.h
    uint32_t line;           // read this through ir/position.h
} IrValue;

struct IrBlock {
    LLVMBasicBlockRef llvm;
    IrFunction *function;
    uint32_t index; // in function->blocks; the entry is 0
    IrValue *instructions;
    uint32_t instruction_count;
    uint32_t phi_count; // the phis lead the instructions
    // One entry per edge, so a block can stand twice. Successors are in the terminator's order.
    IrBlock **successors, **predecessors;
    uint32_t successor_count, predecessor_count;

    const char *name; // read this through ir/text.h
};

struct IrFunction {
    LLVMValueRef llvm;
    IrModule *module;
    uint32_t index;  // in module->functions
    char *name;      // unescaped and without @; a nameless function has its number
    IrValue *values; // the arguments, then the instructions in the order of the text
    uint32_t value_count, argument_count;
    IrBlock *blocks;
    uint32_t block_count;

    IrBlock **edges;
    void **by_llvm; // a hash table of the values and blocks, with `by_llvm_mask + 1` places
    size_t by_llvm_mask;
    struct IrDominators *dominators, *post_dominators;
    struct IrCycles *cycles;
    const char *text;
    uint32_t line;
};

IrFunction *ir_function_new(IrModule *module, LLVMValueRef llvm, uint32_t index);

// A control-flow graph alone, for its cycles and dominators: the blocks have no instructions.
typedef struct {
    uint32_t from, to;
} IrEdge;
IrFunction *ir_function_of_edges(uint32_t block_count, const IrEdge *edges, uint32_t edge_count);

void ir_function_free(IrFunction *function);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IrFunction, ir_function_free)

// The argument or instruction of this function, or NULL for a constant, a global and the like.
IrValue *ir_function_value(const IrFunction *function, LLVMValueRef llvm);
IrBlock *ir_function_block(const IrFunction *function, LLVMBasicBlockRef llvm);

static inline IrValue *ir_block_terminator(const IrBlock *block)
{
    return &block->instructions[block->instruction_count - 1];
}

bool ir_value_has_result(const IrValue *value);

// The operand that picks the successor of a conditional `br` or a `switch`; otherwise NULL.
LLVMValueRef ir_branch_condition(const IrValue *value);

// The name of an LLVM value, unescaped; empty if it has none.
const char *ir_raw_name(LLVMValueRef value);

#endif
