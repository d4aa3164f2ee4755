// The IR engine. A program is a function, with all it can call, lowered to wave code. It can be run
// many times.
#ifndef SIM_LLVM_PROGRAM_H
#define SIM_LLVM_PROGRAM_H

#include "ir/target.h"
#include "sim/llvm/describe/signature.h"
#include "sim/llvm/describe/site.h"
#include "sim/llvm/machine/options.h"
#include "sim/runtime/wave.h"

// Fails for IR that llc would reject, such as a DPP control that the GPU does not have. What is
// merely not modelled is found when a run reaches it.
Program *program_new(const IrFunction *entry, ProgramOptions options, GError **error);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

ProgramOptions program_options(const Program *program);
const Executable *program_executable(const Program *program);
const Signature *program_signature(const Program *program);

// run_kernel on the program's executable.
Outcome *run_program(const Program *program, const Launch *launch, RunOptions options);

// The functions that the program may run, the entry first.
uint32_t program_function_count(const Program *program);
const IrFunction *program_function(const Program *program, uint32_t index);

// Whether an instruction lies in one of them.
bool program_has_instruction(const Program *program, LLVMValueRef instruction);

// Whether one of them has an atomic or volatile load or store, which may look plain in machine
// code.
bool program_has_ordered_access(const Program *program);
// Whether one of them calls OpenCL's printf.
bool program_has_opencl_printf(const Program *program);

// The names of all intrinsics that have a meaning here, without type suffixes.
GPtrArray *modelled_intrinsics(void);

#endif
