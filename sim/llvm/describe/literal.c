#include "sim/llvm/describe/literal.h"

// The C API reads only 64 bits of a constant.
Wide literal_wide_bits(LLVMValueRef constant)
{
    char *text = LLVMPrintValueToString(constant);
    Wide bits = wide_parse(strchr(text, ' ') + 1);
    LLVMDisposeMessage(text);
    return bits;
}

Word literal_bits(LLVMValueRef constant)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind != LLVMIntegerTypeKind) {
        // Reading a float as a double would quiet a signalling NaN.
        unsigned width = kind == LLVMDoubleTypeKind ? 64 : kind == LLVMFloatTypeKind ? 32 : 16;
        return literal_bits(
            LLVMConstBitCast(constant, LLVMIntTypeInContext(LLVMGetTypeContext(type), width)));
    }
    if (LLVMGetIntTypeWidth(type) <= 64)
        return LLVMConstIntGetZExtValue(constant);
    return literal_wide_bits(constant).low & low_bits(LLVMGetIntTypeWidth(type));
}

// The C API cannot read a range, so the attribute is printed on a scratch declaration.
Range literal_range(LLVMAttributeRef attribute, LLVMTypeRef type)
{
    LLVMModuleRef scratch = LLVMModuleCreateWithNameInContext("", LLVMGetTypeContext(type));
    LLVMValueRef function = LLVMAddFunction(scratch, "f", LLVMFunctionType(type, NULL, 0, false));
    LLVMAddAttributeAtIndex(function, LLVMAttributeReturnIndex, attribute);
    char *text = LLVMPrintValueToString(function), *numbers;
    unsigned width = strtoul(strstr(text, "range(i") + strlen("range(i"), &numbers, 10);
    Range range = {0};
    const char *comma = lane_parse_integer(numbers + 1, width, &range.low);
    if (comma)
        lane_parse_integer(comma + strlen(", "), width, &range.high);
    LLVMDisposeMessage(text);
    LLVMDisposeModule(scratch);
    return range;
}
