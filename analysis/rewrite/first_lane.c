#include "analysis/rewrite/first_lane.h"

#include "ir/attributes.h"

enum { WORD_BITS = 32, MAX_VECTOR_BITS = 256 };

static bool is_narrow_integer(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) < WORD_BITS;
}

static bool is_register_scalar(const IrModule *module, LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMHalfTypeKind:
    case LLVMBFloatTypeKind:
    case LLVMFloatTypeKind:
    case LLVMDoubleTypeKind: return true;
    case LLVMIntegerTypeKind:
    case LLVMPointerTypeKind: {
        uint64_t bits = LLVMSizeOfTypeInBits(module->layout, type);
        return bits == 16 || bits == 32 || bits == 64;
    }
    default: return false;
    }
}

bool first_lane_takes(const IrModule *module, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
        return is_narrow_integer(type) || is_register_scalar(module, type);
    LLVMTypeRef element = LLVMGetElementType(type);
    unsigned count = LLVMGetVectorSize(type);
    if (count < 2 || !is_register_scalar(module, element))
        return false;
    // llc cannot widen the read of an odd-sized vector of 16-bit elements.
    uint64_t bits = LLVMSizeOfTypeInBits(module->layout, element);
    return bits * count <= MAX_VECTOR_BITS && (bits >= WORD_BITS || __builtin_popcount(count) == 1);
}

static bool is_called_in(const IrFunction *function, const char *name)
{
    LLVMValueRef callee = LLVMGetNamedFunction(function->module->llvm, name);
    for (LLVMUseRef use = callee ? LLVMGetFirstUse(callee) : NULL; use; use = LLVMGetNextUse(use))
        if (ir_function_value(function, LLVMGetUser(use)))
            return true;
    return false;
}

static LLVMValueRef declare(const IrModule *module, const char *name, LLVMTypeRef overload)
{
    return LLVMGetIntrinsicDeclaration(module->llvm, LLVMLookupIntrinsicID(name, strlen(name)),
                                       &overload, overload != NULL);
}

// In a function with convergence tokens, every convergent call needs one. NULL in any other.
static LLVMOperandBundleRef convergence_bundle(LLVMBuilderRef builder, const IrValue *call)
{
    static const char tag[] = "convergencectrl", anchor[] = "llvm.experimental.convergence.anchor";
    for (unsigned i = 0; i < LLVMGetNumOperandBundles(call->llvm); i++) {
        LLVMOperandBundleRef bundle = LLVMGetOperandBundleAtIndex(call->llvm, i);
        size_t length;
        const char *name = LLVMGetOperandBundleTag(bundle, &length);
        if (length == strlen(tag) && memcmp(name, tag, length) == 0)
            return bundle;
        LLVMDisposeOperandBundle(bundle);
    }
    if (!is_called_in(call->function, "llvm.experimental.convergence.entry") &&
        !is_called_in(call->function, anchor))
        return NULL;
    LLVMValueRef callee = declare(call->function->module, anchor, NULL);
    LLVMValueRef token =
        LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, NULL, 0, "anchor");
    return LLVMCreateOperandBundle(tag, strlen(tag), &token, 1);
}

void first_lane_wrap(const IrValue *call, unsigned operand)
{
    const IrModule *module = call->function->module;
    LLVMValueRef value = LLVMGetOperand(call->llvm, operand);
    LLVMTypeRef type = LLVMTypeOf(value);
    // The new values have names, so that numbered ones keep their numbers.
    g_autofree char *name =
        g_strconcat(ir_raw_name(value), *ir_raw_name(value) ? "." : "", "first", NULL);
    LLVMBuilderRef builder = ir_builder_new(module->llvm);
    LLVMPositionBuilderBefore(builder, call->llvm);
    if (is_narrow_integer(type))
        value = LLVMBuildZExt(builder, value, LLVMInt32TypeInContext(module->context), "word");
    LLVMValueRef callee = declare(module, "llvm.amdgcn.readfirstlane", LLVMTypeOf(value));
    LLVMOperandBundleRef bundle = convergence_bundle(builder, call);
    value = LLVMBuildCallWithOperandBundles(builder, LLVMGlobalGetValueType(callee), callee, &value,
                                            1, &bundle, bundle != NULL, name);
    if (is_narrow_integer(type))
        value = LLVMBuildTrunc(builder, value, type, name);
    LLVMSetOperand(call->llvm, operand, value);
    if (bundle)
        LLVMDisposeOperandBundle(bundle);
    LLVMDisposeBuilder(builder);
}

bool is_passed_by_value(LLVMValueRef call, unsigned operand)
{
    static const char *const special[] = {"byval", "byref",     "sret",       "inalloca",
                                          "nest",  "swiftself", "swifterror", "preallocated"};
    for (size_t i = 0; i < G_N_ELEMENTS(special); i++)
        if (ir_attribute(call, operand + 1, special[i]))
            return false;
    return true;
}
