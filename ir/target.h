// What a function is compiled for: the GPU, the wave size, the calling convention and the
// workgroup shapes it may be launched with.
#ifndef IR_TARGET_H
#define IR_TARGET_H

#include "ir/function.h"
#include "ir/gpu/target.h"

#define IR_DEFAULT_TRIPLE "amdgcn-amd-amdhsa"
#define IR_DEFAULT_LAYOUT                                                                          \
    "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-"       \
    "p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-"     \
    "v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"

GpuTarget ir_target(const IrFunction *function);

// Whether the user's IR or options name the function's GPU.
bool ir_gpu_is_named(const IrFunction *function);

// 4, 5 or 6, by the module's flag. It decides the layout of the hidden kernel arguments.
unsigned ir_code_object_version(const IrModule *module);

// Whether the calling convention gives all lanes the same value for an argument.
bool ir_argument_is_scalar(const IrValue *argument);

// Gives a module that names no GPU the one of the module it was made from.
void ir_target_inherit(IrModule *module, const IrModule *original);

// Adds the -mtriple, -mcpu and -mattr that give an LLVM tool the module's target. `knows_families`
// says that it reads triples such as amdgpu11.
void ir_target_add_options(const IrModule *module, bool knows_families, GStrvBuilder *command);

// For ir_module_parse: settles the triple, CPU and features, and refuses unknown ones.
bool ir_target_choose(IrModule *module, const char *cpu, GError **error);
bool ir_target_check_functions(const IrModule *module, GError **error);

#endif
