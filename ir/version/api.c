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

bool ir_flushes_subnormals(LLVMValueRef function, bool single)
{
#if LLVM_VERSION_MAJOR >= 23
    // Two bits each, from the lowest: results and inputs of all formats, then those of float.
    unsigned id = LLVMGetEnumAttributeKindForName("denormal_fpenv", strlen("denormal_fpenv"));
    LLVMAttributeRef modes = LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, id);
    for (unsigned i = 0; modes && i < 2; i++) {
        unsigned kind = LLVMGetEnumAttributeValue(modes) >> (4 * single + 2 * i) & 3;
        if (kind == LLVMDenormalModeKindPreserveSign || kind == LLVMDenormalModeKindPositiveZero)
            return true;
    }
#endif
    g_autofree char *mode = single ? ir_string_attribute(function, "denormal-fp-math-f32") : NULL;
    if (!mode)
        mode = ir_string_attribute(function, "denormal-fp-math");
    return mode && (strstr(mode, "preserve-sign") || strstr(mode, "positive-zero"));
}
