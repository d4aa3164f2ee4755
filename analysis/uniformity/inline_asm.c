// Inline assembly is judged by its constraints: an output in a scalar register is uniform.
#include "analysis/uniformity/rules.h"

static bool names_scalar_register(const char *code)
{
    static const char *const prefixes[] = {"{s", "{vcc", "{exec", "{m0", "{ttmp"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(code, prefixes[i]))
            return true;
    return g_str_equal(code, "s") || g_str_equal(code, "r");
}

// An i1 in a scalar register is a mask with a bit for each lane.
static bool is_lane_mask(LLVMTypeRef result, int output)
{
    LLVMTypeRef type = LLVMGetTypeKind(result) == LLVMStructTypeKind
                           ? LLVMStructGetTypeAtIndex(result, output)
                           : result;
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) == 1;
}

Rule rule_of_inline_asm(LLVMValueRef call, int output)
{
    size_t length;
    const char *text = LLVMGetInlineAsmConstraintString(LLVMGetCalledValue(call), &length);
    g_autofree char *terminated = g_strndup(text, length);
    g_auto(GStrv) constraints = g_strsplit(terminated, ",", -1);
    bool has_tied_input = false;
    int position = 0;
    for (char **constraint = constraints; *constraint; constraint++) {
        has_tied_input |= g_ascii_isdigit(**constraint);
        // An indirect output goes to memory and is no part of the result.
        if (**constraint != '=' || strchr(*constraint, '*'))
            continue;
        const char *code = *constraint + strspn(*constraint, "=&");
        if ((output == ALL_OUTPUTS || output == position) &&
            (!names_scalar_register(code) || is_lane_mask(LLVMTypeOf(call), position)))
            return rule_source("inline assembly writes it per lane");
        position++;
    }
    // A tied input can pass straight through.
    return (Rule){.kind = has_tied_input ? RULE_FREEZES : RULE_UNIFORM};
}
