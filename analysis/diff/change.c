// Tells whether a pass changed a function.
#include "analysis/diff/pair.h"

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

// A digest of the attributes of a function or a call, but for those that opt adds for its target.
static uint64_t attribute_digest(LLVMValueRef holder)
{
    const LLVMAttributeIndex index = LLVMAttributeFunctionIndex;
    bool is_function = LLVMIsAFunction(holder);
    unsigned count = is_function ? LLVMGetAttributeCountAtIndex(holder, index)
                                 : LLVMGetCallSiteAttributeCount(holder, index);
    g_autofree LLVMAttributeRef *attributes = g_new(LLVMAttributeRef, count + 1);
    (is_function ? LLVMGetAttributesAtIndex : LLVMGetCallSiteAttributes)(holder, index, attributes);
    uint64_t digest = 0;
    for (unsigned i = 0, length; i < count; i++) {
        if (LLVMIsEnumAttribute(attributes[i])) {
            digest += stir(LLVMGetEnumAttributeKind(attributes[i]),
                           LLVMGetEnumAttributeValue(attributes[i]));
        } else if (LLVMIsStringAttribute(attributes[i])) {
            const char *key = LLVMGetStringAttributeKind(attributes[i], &length);
            const char *value = LLVMGetStringAttributeValue(attributes[i], &length);
            if (!g_str_has_prefix(key, "target-"))
                digest += stir(g_str_hash(key), length ? g_str_hash(value) : 0);
        }
    }
    return digest;
}

static bool print_alike(LLVMValueRef old, LLVMValueRef new)
{
    char *before = LLVMPrintValueToString(old), *after = LLVMPrintValueToString(new);
    bool alike = g_str_equal(before, after);
    LLVMDisposeMessage(before);
    LLVMDisposeMessage(after);
    return alike;
}

static bool instructions_are_alike(const IrValue *old, const IrValue *new)
{
    if (!texts_are_alike(ir_value_text(old), ir_value_text(new)) ||
        (old->opcode == LLVMCall && attribute_digest(old->llvm) != attribute_digest(new->llvm)))
        return false;
    LLVMValueRef range = ir_metadata(old->llvm, "range"),
                 new_range = ir_metadata(new->llvm, "range");
    unsigned count = range ? LLVMGetMDNodeNumOperands(range) : 0;
    bool alike = !range || count == LLVMGetMDNodeNumOperands(new_range);
    for (unsigned i = 0; alike && i < count; i++)
        alike = print_alike(LLVMGetOperand(range, i), LLVMGetOperand(new_range, i));
    return alike;
}

static bool functions_are_alike(const IrFunction *old, const IrFunction *new)
{
    bool alike = old->value_count == new->value_count && old->block_count == new->block_count &&
                 attribute_digest(old->llvm) == attribute_digest(new->llvm) &&
                 texts_are_alike(ir_function_text(old), ir_function_text(new));
    for (uint32_t i = old->argument_count; alike && i < old->value_count; i++)
        alike = instructions_are_alike(&old->values[i], &new->values[i]);
    return alike;
}

static bool initializers_are_alike(const IrModule *old, const IrModule *new)
{
    for (LLVMValueRef global = LLVMGetFirstGlobal(old->llvm); global;
         global = LLVMGetNextGlobal(global)) {
        LLVMValueRef other = LLVMGetNamedGlobal(new->llvm, ir_raw_name(global));
        LLVMValueRef before = LLVMGetInitializer(global),
                     after = other ? LLVMGetInitializer(other) : NULL;
        if (other && (before && after ? !print_alike(before, after) : before != after))
            return false;
    }
    return true;
}

// A definition that another module has too.
static bool drops_known_contents(const IrModule *old, const IrModule *new)
{
    for (LLVMValueRef global = LLVMGetFirstGlobal(old->llvm); global;
         global = LLVMGetNextGlobal(global)) {
        LLVMValueRef other = LLVMGetLinkage(global) == LLVMAvailableExternallyLinkage
                                 ? LLVMGetNamedGlobal(new->llvm, ir_raw_name(global))
                                 : NULL;
        if (other && LLVMIsDeclaration(other))
            return true;
    }
    return false;
}

ModuleChange module_change(const IrModule *before, const IrModule *after)
{
    return (ModuleChange){after, !initializers_are_alike(before, after),
                          drops_known_contents(before, after)};
}

bool programs_are_alike(const Program *old, const Program *new)
{
    bool alike = program_function_count(old) == program_function_count(new);
    for (uint32_t i = 0; alike && i < program_function_count(old); i++)
        alike = functions_are_alike(program_function(old, i), program_function(new, i));
    return alike;
}
