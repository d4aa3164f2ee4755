#include "ir/version/api.h"

#include <glib.h>

char *ir_llvm_version(void)
{
    unsigned major, minor, patch;
    LLVMGetVersion(&major, &minor, &patch);
    return g_strdup_printf("%u.%u.%u", major, minor, patch);
}

LLVMOpcode ir_opcode(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
#if LLVM_VERSION_MAJOR >= 23
    if (opcode == LLVMCondBr)
        return IR_BRANCH;
#endif
    return opcode;
}

LLVMBuilderRef ir_builder_new(LLVMModuleRef module)
{
#if LLVM_VERSION_MAJOR >= 24
    return LLVMCreateBuilderForModule(module);
#else
    return LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
#endif
}

char *ir_string_attribute(LLVMValueRef function, const char *name)
{
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, strlen(name));
    if (!attribute)
        return NULL;
    unsigned length;
    const char *value = LLVMGetStringAttributeValue(attribute, &length);
    return g_strndup(length ? value : "", length);
}

char *ir_denormal_modes(LLVMValueRef function, bool single)
{
#if LLVM_VERSION_MAJOR >= 23
    // Two bits each, from the lowest: results and inputs of all formats, then those of float.
    static const char *const names[] = {[LLVMDenormalModeKindIEEE] = "ieee",
                                        [LLVMDenormalModeKindPreserveSign] = "preserve-sign",
                                        [LLVMDenormalModeKindPositiveZero] = "positive-zero",
                                        [LLVMDenormalModeKindDynamic] = "dynamic"};
    unsigned id = LLVMGetEnumAttributeKindForName("denormal_fpenv", strlen("denormal_fpenv"));
    LLVMAttributeRef modes = LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, id);
    uint64_t bits = modes ? LLVMGetEnumAttributeValue(modes) >> 4 * single : 0;
    if (modes)
        return g_strconcat(names[bits & 3], ",", names[bits >> 2 & 3], NULL);
#endif
    char *mode = single ? ir_string_attribute(function, "denormal-fp-math-f32") : NULL;
    mode = mode ? mode : ir_string_attribute(function, "denormal-fp-math");
    return mode ? mode : g_strdup("ieee");
}

// Both "preserve-sign" and "positive-zero" flush.
Flushing ir_flushing(LLVMValueRef function, bool single)
{
    g_autofree char *modes = ir_denormal_modes(function, single);
    const char *inputs = strchr(modes, ',') ? strchr(modes, ',') + 1 : modes;
    return (Flushing){*modes == 'p', *inputs == 'p'};
}
