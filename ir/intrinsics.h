// What the hardware asks of AMDGPU intrinsics: the part that each operand plays, and the GPUs that
// have them. The simulator, the built-in passes and the fuzzer all read this one table. It says
// nothing of results, so the simulator and the uniformity analysis stay independent.
#ifndef IR_INTRINSICS_H
#define IR_INTRINSICS_H

#include "ir/target.h"

enum { IR_MAX_INTRINSIC_OPERANDS = 6 };

// An operand's role is a set of these.
typedef enum __attribute__((packed)) {
    ROLE_NONE = 0,         // there is no such operand
    ROLE_PLAIN = 1 << 0,   // a scalar of each lane's own, or an immediate
    ROLE_DATA = 1 << 1,    // it has the result's type, and a vector goes element by element
    ROLE_UNIFORM = 1 << 2, // it is read from a scalar register, so it must be uniform
} OperandRole;

typedef enum {
    GPUS_ALL,
    GPUS_BEFORE_GFX11,
    GPUS_FROM_GFX8,
    GPUS_FROM_GFX10,
    GPUS_FROM_GFX11,
    GPUS_FROM_GFX12,
    GPUS_FROM_GFX1250,
    GPUS_GFX950,
    GPUS_GFX950_AND_FROM_GFX1250,
    GPUS_WITH_MFMA,
} GpuSet;

typedef struct {
    const char *name;                                // without type suffixes; a * matches any text
    OperandRole operands[IR_MAX_INTRINSIC_OPERANDS]; // the rest are ROLE_NONE
    GpuSet gpus;
    bool varies_by_gpu; // what it gives depends on the wave size or the generation
} IrIntrinsic;

// The row of an intrinsic, by name or by a call of it. NULL for one that every GPU has, that means
// the same on all, and that takes any operands.
const IrIntrinsic *ir_intrinsic_named(const char *name, size_t length);
const IrIntrinsic *ir_intrinsic_of(LLVMValueRef call);

// All rows; one without a name ends them.
const IrIntrinsic *ir_intrinsics(void);

unsigned ir_intrinsic_operand_count(const IrIntrinsic *intrinsic);

// `intrinsic` may be NULL, and `operand` any number.
bool ir_operand_has_role(const IrIntrinsic *intrinsic, unsigned operand, OperandRole role);

// With no GPU named, which is gfx number 0, all are available. `intrinsic` may be NULL.
bool ir_intrinsic_is_available(const IrIntrinsic *intrinsic, unsigned gfx);

#endif
