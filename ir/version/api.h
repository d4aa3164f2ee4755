// Where the C APIs of the LLVMs that wavesim builds with differ. No other file tests that version.
#ifndef IR_VERSION_API_H
#define IR_VERSION_API_H

#include <llvm-c/Core.h>
#include <llvm/Config/llvm-config.h>
#include <stdbool.h>

enum { IR_LLVM_MAJOR = LLVM_VERSION_MAJOR };

// "22.1.8", of the library in use. Free with g_free.
char *ir_llvm_version(void);

// The opcode of an instruction. Every `br` has IR_BRANCH, with or without a condition.
LLVMOpcode ir_opcode(LLVMValueRef instruction);
#if LLVM_VERSION_MAJOR >= 23
#define IR_BRANCH LLVMUncondBr
#else
#define IR_BRANCH LLVMBr
#endif

LLVMBuilderRef ir_builder_new(LLVMModuleRef module);

// The value of a function's string attribute such as "target-cpu", or NULL. Free with g_free.
char *ir_string_attribute(LLVMValueRef function, const char *name);

// What becomes of subnormal floats, or of those of other formats, as "denormal-fp-math" spells it.
// Free with g_free.
char *ir_denormal_modes(LLVMValueRef function, bool single);

// Where those modes let a function flush them to zero.
typedef struct {
    bool results, inputs;
} Flushing;
Flushing ir_flushing(LLVMValueRef function, bool single);

#endif
