// Tells whether a pass changed a function.
#include "analysis/check/diff/pair.h"

#include "ir/attributes.h"
#include "ir/text.h"

// Attribute groups and metadata nodes are numbered across the module, so those numbers do not
// count.
static bool texts_are_alike(const char *a, const char *b)
{
    while (*a && *a == *b) {
        bool numbered = *a == '#' || *a == '!';
        a++, b++;
        if (numbered) {
            a += strspn(a, "0123456789");
            b += strspn(b, "0123456789");
        }
    }
    // opt gives a function its first attribute group when it is told a GPU.
    const char *rest = *a ? a : b;
    return *a == *b || (!(*a && *b) && g_str_has_prefix(rest, " #") &&
                        !rest[2 + strspn(rest + 2, "0123456789")]);
}

static unsigned count_attributes(LLVMValueRef function)
{
    g_autofree char *cpu = ir_string_attribute(function, "target-cpu");
    g_autofree char *features = ir_string_attribute(function, "target-features");
    return LLVMGetAttributeCountAtIndex(function, LLVMAttributeFunctionIndex) - (cpu != NULL) -
           (features != NULL);
}

static bool functions_are_alike(const IrFunction *old, const IrFunction *new)
{
    if (old->value_count != new->value_count || old->block_count != new->block_count ||
        count_attributes(old->llvm) != count_attributes(new->llvm) ||
        !texts_are_alike(ir_function_text(old), ir_function_text(new)))
        return false;
    for (uint32_t i = old->argument_count; i < old->value_count; i++)
        if (!texts_are_alike(ir_value_text(&old->values[i]), ir_value_text(&new->values[i])))
            return false;
    return true;
}

bool programs_are_alike(const Program *old, const Program *new)
{
    bool alike = program_function_count(old) == program_function_count(new);
    for (uint32_t i = 0; alike && i < program_function_count(old); i++)
        alike = functions_are_alike(program_function(old, i), program_function(new, i));
    return alike;
}
