// OpenCL's barriers and fences take flags that name the memory which they order. Older device
// libraries ignore those. The definitions here put them on each fence, as an annotation (MMRA).
#ifndef IR_FENCES_H
#define IR_FENCES_H

#include "ir/module.h"

// OpenCL C to read ahead of a source file.
extern const char ir_fence_prelude[];

// The same for IR that calls such built-ins. The libraries must be linked afterwards.
void ir_define_fences(LLVMModuleRef module);

typedef enum {
    FENCE_LOCAL = 1,
    FENCE_GLOBAL = 2,
    FENCE_BOTH = FENCE_LOCAL | FENCE_GLOBAL
} FenceSpaces;

// What the annotation of a fence instruction names; both if it names neither.
FenceSpaces ir_fence_spaces(LLVMValueRef fence);

#endif
