#include "ir/intrinsics.h"

#include "ir/attributes.h"

#define AMDGCN "llvm.amdgcn."
#define PLAIN ROLE_PLAIN
#define DATA ROLE_DATA
#define UNIFORM ROLE_UNIFORM
#define VARIES .varies_by_gpu = true

// clang-format off
static const IrIntrinsic table[] = {
    // Moving values between lanes
    {AMDGCN "readlane", {DATA, UNIFORM}, GPUS_ALL, VARIES},
    {AMDGCN "readfirstlane", {DATA}, GPUS_ALL, VARIES},
    {AMDGCN "writelane", {DATA | UNIFORM, UNIFORM, DATA}, GPUS_ALL, VARIES},
    {AMDGCN "update.dpp", {DATA, DATA, PLAIN, PLAIN, PLAIN, PLAIN}, GPUS_FROM_GFX8, VARIES},
    {AMDGCN "mov.dpp", {DATA, PLAIN, PLAIN, PLAIN, PLAIN}, GPUS_FROM_GFX8, VARIES},
    {AMDGCN "mov.dpp8", {DATA, PLAIN}, GPUS_FROM_GFX10, VARIES},
    {AMDGCN "permlane16", {DATA, DATA, UNIFORM, UNIFORM, PLAIN, PLAIN}, GPUS_FROM_GFX10, VARIES},
    {AMDGCN "permlanex16", {DATA, DATA, UNIFORM, UNIFORM, PLAIN, PLAIN}, GPUS_FROM_GFX10, VARIES},
    {AMDGCN "permlane16.var", {PLAIN, PLAIN, PLAIN, PLAIN, PLAIN}, GPUS_FROM_GFX12, VARIES},
    {AMDGCN "permlanex16.var", {PLAIN, PLAIN, PLAIN, PLAIN, PLAIN}, GPUS_FROM_GFX12, VARIES},
    {AMDGCN "permlane64", {DATA}, GPUS_FROM_GFX11, VARIES},
    {AMDGCN "permlane16.swap", {PLAIN, PLAIN, PLAIN, PLAIN}, GPUS_GFX950_AND_FROM_GFX1250, VARIES},
    {AMDGCN "permlane32.swap", {PLAIN, PLAIN, PLAIN, PLAIN}, GPUS_GFX950, VARIES},
    {AMDGCN "permlane.bcast", {DATA, UNIFORM, UNIFORM}, GPUS_FROM_GFX1250, VARIES},
    {AMDGCN "permlane.up", {DATA, UNIFORM, UNIFORM}, GPUS_FROM_GFX1250, VARIES},
    {AMDGCN "permlane.down", {DATA, UNIFORM, UNIFORM}, GPUS_FROM_GFX1250, VARIES},
    {AMDGCN "permlane.xor", {DATA, UNIFORM, UNIFORM}, GPUS_FROM_GFX1250, VARIES},
    {AMDGCN "ds.swizzle", {PLAIN, PLAIN}, GPUS_ALL, VARIES},
    {AMDGCN "ds.bpermute", {PLAIN, PLAIN}, GPUS_FROM_GFX8, VARIES},
    {AMDGCN "ds.bpermute.fi.b32", {PLAIN, PLAIN}, GPUS_FROM_GFX12, VARIES},
    {AMDGCN "ds.permute", {PLAIN, PLAIN}, GPUS_FROM_GFX8, VARIES},
    {AMDGCN "wave.shuffle", {DATA, PLAIN}, GPUS_FROM_GFX8, VARIES},
    {AMDGCN "set.inactive", {DATA, DATA}, GPUS_ALL, VARIES},
    {AMDGCN "wave.reduce.umin", {PLAIN, PLAIN}, GPUS_ALL, VARIES},
    {AMDGCN "wave.reduce.umax", {PLAIN, PLAIN}, GPUS_ALL, VARIES},
    {AMDGCN "wave.reduce.min", {PLAIN, PLAIN}, GPUS_ALL, VARIES},
    {AMDGCN "wave.reduce.max", {PLAIN, PLAIN}, GPUS_ALL, VARIES},
    {AMDGCN "wave.reduce.and", {PLAIN, PLAIN}, GPUS_ALL, VARIES},
    {AMDGCN "wave.reduce.or", {PLAIN, PLAIN}, GPUS_ALL, VARIES},
    {AMDGCN "wave.reduce.xor", {PLAIN, PLAIN}, GPUS_ALL, VARIES},
    {AMDGCN "wave.reduce.add", {PLAIN, PLAIN}, GPUS_ALL, VARIES},
    {AMDGCN "wave.reduce.sub", {PLAIN, PLAIN}, GPUS_ALL, VARIES},
    {AMDGCN "wave.reduce.fadd", {PLAIN, PLAIN}, GPUS_ALL, VARIES},
    {AMDGCN "wave.reduce.fsub", {PLAIN, PLAIN}, GPUS_ALL, VARIES},
    {AMDGCN "wave.reduce.fmin", {PLAIN, PLAIN}, GPUS_ALL, VARIES},
    {AMDGCN "wave.reduce.fmax", {PLAIN, PLAIN}, GPUS_ALL, VARIES},

    // Masks of lanes
    {AMDGCN "ballot", {PLAIN}, GPUS_ALL, VARIES},
    {AMDGCN "icmp", {PLAIN, PLAIN, PLAIN}, GPUS_ALL, VARIES},
    {AMDGCN "fcmp", {PLAIN, PLAIN, PLAIN}, GPUS_ALL, VARIES},
    {AMDGCN "inverse.ballot", {UNIFORM}, GPUS_ALL, VARIES},
    {AMDGCN "wqm.vote", {PLAIN}, GPUS_ALL},
    {AMDGCN "mbcnt.lo", {PLAIN, PLAIN}, GPUS_ALL, VARIES},
    {AMDGCN "mbcnt.hi", {PLAIN, PLAIN}, GPUS_ALL, VARIES},
    {AMDGCN "if", {PLAIN}, GPUS_ALL, VARIES},
    {AMDGCN "else", {PLAIN}, GPUS_ALL, VARIES},
    {AMDGCN "if.break", {PLAIN, PLAIN}, GPUS_ALL, VARIES},
    {AMDGCN "loop", {PLAIN}, GPUS_ALL, VARIES},

    // Matrices and small floats. The rows of a family give no roles.
    {AMDGCN "mfma.*", {0}, GPUS_WITH_MFMA, VARIES},
    {AMDGCN "wmma.*", {0}, GPUS_FROM_GFX11, VARIES},
    {AMDGCN "ds.read.tr*", {0}, GPUS_GFX950, VARIES},
    {AMDGCN "cvt.*fp8*", {0}, GPUS_ALL, VARIES},
    {AMDGCN "cvt.*bf8*", {0}, GPUS_ALL, VARIES},

    // Attributes. The last operand goes to M0.
    {AMDGCN "interp.mov", {PLAIN, PLAIN, PLAIN, UNIFORM}, GPUS_BEFORE_GFX11},
    {AMDGCN "interp.p1", {PLAIN, PLAIN, PLAIN, UNIFORM}, GPUS_BEFORE_GFX11},
    {AMDGCN "interp.p2", {PLAIN, PLAIN, PLAIN, PLAIN, UNIFORM}, GPUS_BEFORE_GFX11},
    {AMDGCN "interp.p1.f16", {PLAIN, PLAIN, PLAIN, PLAIN, UNIFORM}, GPUS_BEFORE_GFX11},
    {AMDGCN "interp.p2.f16", {PLAIN, PLAIN, PLAIN, PLAIN, PLAIN, UNIFORM}, GPUS_BEFORE_GFX11},
    {AMDGCN "lds.param.load", {PLAIN, PLAIN, UNIFORM}, GPUS_FROM_GFX11},

    // Scalar instructions
    {AMDGCN "s.bitreplicate", {UNIFORM}, GPUS_ALL},
    {AMDGCN "s.quadmask", {UNIFORM}, GPUS_ALL},
    {AMDGCN "s.wqm", {UNIFORM}, GPUS_ALL},
    {AMDGCN "s.sendmsg", {PLAIN, UNIFORM}, GPUS_ALL},
    {AMDGCN "s.sendmsghalt", {PLAIN, UNIFORM}, GPUS_ALL},
    {AMDGCN "s.setreg", {PLAIN, UNIFORM}, GPUS_ALL},
    {AMDGCN "s.sleep.var", {UNIFORM}, GPUS_ALL},
    {AMDGCN "s.ttracedata", {UNIFORM}, GPUS_ALL},

    // Others that differ between GPUs
    {AMDGCN "wavefrontsize", {0}, GPUS_ALL, VARIES},
    {AMDGCN "wave.id", {0}, GPUS_ALL, VARIES},
    {AMDGCN "wave.barrier", {0}, GPUS_ALL, VARIES},
    {AMDGCN "sin", {PLAIN}, GPUS_ALL, VARIES},
    {AMDGCN "cos", {PLAIN}, GPUS_ALL, VARIES},
    {NULL},
};
// clang-format on

const IrIntrinsic *ir_intrinsics(void)
{
    return table;
}

static bool describes(const IrIntrinsic *row, const char *name, size_t length)
{
    if (row->operands[0])
        return strncmp(row->name, name, length) == 0 && !row->name[length];
    g_autofree char *whole = g_strndup(name, length);
    return g_pattern_match_simple(row->name, whole);
}

const IrIntrinsic *ir_intrinsic_named(const char *name, size_t length)
{
    if (!g_str_has_prefix(name, AMDGCN))
        return NULL;
    for (const IrIntrinsic *row = table; row->name; row++)
        if (row->name[strlen(AMDGCN)] == name[strlen(AMDGCN)] && describes(row, name, length))
            return row;
    return NULL;
}

const IrIntrinsic *ir_intrinsic_of(LLVMValueRef call)
{
    size_t length;
    const char *name = ir_intrinsic_name(call, &length);
    return name ? ir_intrinsic_named(name, length) : NULL;
}

unsigned ir_intrinsic_operand_count(const IrIntrinsic *intrinsic)
{
    unsigned count = 0;
    while (count < IR_MAX_INTRINSIC_OPERANDS && intrinsic->operands[count])
        count++;
    return count;
}

bool ir_operand_has_role(const IrIntrinsic *intrinsic, unsigned operand, OperandRole role)
{
    return intrinsic && operand < IR_MAX_INTRINSIC_OPERANDS && intrinsic->operands[operand] & role;
}

bool ir_intrinsic_is_available(const IrIntrinsic *intrinsic, unsigned gfx)
{
    if (!intrinsic || !gfx)
        return true;
    switch (intrinsic->gpus) {
    case GPUS_BEFORE_GFX11: return gfx < 0x1100;
    case GPUS_FROM_GFX8: return gfx >= 0x800;
    case GPUS_FROM_GFX10: return gfx >= 0x1000;
    case GPUS_FROM_GFX11: return gfx >= 0x1100;
    case GPUS_FROM_GFX12: return gfx >= 0x1200;
    case GPUS_FROM_GFX1250: return gfx >= 0x1250;
    case GPUS_GFX950: return gfx == 0x950;
    case GPUS_GFX950_AND_FROM_GFX1250: return gfx == 0x950 || gfx >= 0x1250;
    case GPUS_WITH_MFMA: return gfx == 0x908 || gfx == 0x90a || (gfx >= 0x940 && gfx <= 0x950);
    case GPUS_ALL: break;
    }
    return true;
}
