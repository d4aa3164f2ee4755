#include "sim/llvm/describe/mode.h"

#include "ir/target.h"
#include "ir/version/api.h"
#include "sim/isa/object/descriptor.h"

static uint32_t denormal_bits(const IrFunction *function, bool single)
{
    Flushing flushing = ir_flushing(function->llvm, single);
    return !flushing.results << 1 | !flushing.inputs;
}

uint32_t ir_mode_register(const IrFunction *function)
{
    g_autofree char *ieee = ir_string_attribute(function->llvm, "amdgpu-ieee"),
                    *clamp = ir_string_attribute(function->llvm, "amdgpu-dx10-clamp");
    GpuTarget target = ir_target(function);
    uint32_t mode = denormal_bits(function, true) << MODE_DENORMAL_SINGLE |
                    denormal_bits(function, false) << MODE_DENORMAL_OTHERS;
    bool is_ieee = ieee ? g_str_equal(ieee, "true") : target.convention != CONVENTION_SHADER;
    return target.generation >= 12
               ? mode
               : mode | is_ieee << MODE_IEEE | (g_strcmp0(clamp, "false") != 0) << MODE_DX10_CLAMP;
}
