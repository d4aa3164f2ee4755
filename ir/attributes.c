#include "ir/attributes.h"

#include "ir/pointers.h"

static bool is_call(LLVMValueRef value)
{
    return LLVMIsACallInst(value) || LLVMIsACallBrInst(value) || LLVMIsAInvokeInst(value);
}

LLVMValueRef ir_callee(LLVMValueRef instruction)
{
    if (!is_call(instruction))
        return NULL;
    LLVMValueRef callee = LLVMGetCalledValue(instruction);
    while (LLVMIsAGlobalAlias(callee))
        callee = LLVMAliasGetAliasee(callee);
    return LLVMIsAFunction(callee);
}

const char *ir_intrinsic_name(LLVMValueRef instruction, size_t *length)
{
    LLVMValueRef callee = ir_callee(instruction);
    if (!callee || !g_str_has_prefix(ir_raw_name(callee), "llvm."))
        return NULL;
    unsigned id = LLVMGetIntrinsicID(callee);
    const char *name = LLVMGetValueName2(callee, length);
    if (!id || !LLVMIntrinsicIsOverloaded(id))
        return name;
    // The C API has no base name for an overloaded intrinsic: take the shortest prefix with its id.
    const char *common = g_str_has_prefix(name, "llvm.amdgcn.") ? "llvm.amdgcn." : "llvm.";
    for (const char *dot = strchr(name + strlen(common), '.'); dot; dot = strchr(dot + 1, '.')) {
        if (LLVMLookupIntrinsicID(name, dot - name) == id) {
            *length = dot - name;
            break;
        }
    }
    return name;
}

bool ir_is_intrinsic(LLVMValueRef instruction, const char *name)
{
    LLVMValueRef callee = ir_callee(instruction);
    if (!callee || !g_str_has_prefix(ir_raw_name(callee), name))
        return false;
    size_t length;
    return ir_intrinsic_name(instruction, &length) && length == strlen(name);
}

LLVMAttributeRef ir_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name)
{
    bool is_function = LLVMIsAFunction(holder);
    // Looking up the name is what takes the time.
    if (is_function && !LLVMGetAttributeCountAtIndex(holder, index))
        return NULL;
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    if (is_function)
        return LLVMGetEnumAttributeAtIndex(holder, index, kind);
    LLVMAttributeRef attribute = LLVMGetCallSiteEnumAttribute(holder, index, kind);
    LLVMValueRef callee = attribute ? NULL : ir_callee(holder);
    return callee ? LLVMGetEnumAttributeAtIndex(callee, index, kind) : attribute;
}

LLVMAttributeRef ir_argument_attribute(const IrValue *argument, const char *name)
{
    return ir_attribute(argument->function->llvm, argument->index + 1, name);
}

uint64_t ir_attribute_number(LLVMValueRef holder, LLVMAttributeIndex index, const char *name)
{
    LLVMAttributeRef attribute = ir_attribute(holder, index, name);
    return attribute ? LLVMGetEnumAttributeValue(attribute) : 0;
}

LLVMValueRef ir_metadata(LLVMValueRef holder, const char *kind)
{
    bool is_instruction = LLVMIsAInstruction(holder);
    if (is_instruction && !LLVMHasMetadata(holder))
        return NULL;
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(holder));
    unsigned id = LLVMGetMDKindIDInContext(context, kind, strlen(kind));
    if (is_instruction)
        return LLVMGetMetadata(holder, id);
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(holder, &count);
    LLVMValueRef node = NULL;
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == id)
            node = LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
    return node;
}

bool ir_call_matches(LLVMValueRef call, LLVMValueRef callee)
{
    if (LLVMGlobalGetValueType(callee) != LLVMGetCalledFunctionType(call) ||
        LLVMGetFunctionCallConv(callee) != LLVMGetInstructionCallConv(call))
        return false;
    for (unsigned i = 1; i <= LLVMCountParams(callee); i++)
        if (ir_attribute(callee, i, "inreg") && !ir_attribute(call, i, "inreg"))
            return false;
    return true;
}

// The attribute has two bits for each kind of location, of which the upper one means "writes".
// Those of the arguments come first, then those of what the module cannot access.
AllowedMemory ir_allowed_memory(LLVMValueRef holder)
{
    LLVMAttributeRef attribute = ir_attribute(holder, LLVMAttributeFunctionIndex, "memory");
    uint64_t memory = attribute ? LLVMGetEnumAttributeValue(attribute) : UINT32_MAX;
    return (AllowedMemory){memory & 1, memory & 2, memory & 0x55555550, memory & 0xaaaaaaa0};
}

bool ir_call_may_write(LLVMValueRef call)
{
    LLVMAttributeRef memory = ir_attribute(call, LLVMAttributeFunctionIndex, "memory");
    return !memory || LLVMGetEnumAttributeValue(memory) & 0xaaaaaaaa;
}

static bool is_pointer_without(LLVMValueRef call, unsigned position, const char *const *attributes)
{
    for (; *attributes; attributes++)
        if (ir_attribute(call, position + 1, *attributes))
            return false;
    return LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(call, position))) == LLVMPointerTypeKind;
}

bool ir_call_may_read_through(LLVMValueRef call, unsigned position)
{
    static const char *const excuses[] = {"readnone", "writeonly", "sret", "initializes", NULL};
    return is_pointer_without(call, position, excuses) && ir_allowed_memory(call).reads_arguments;
}

bool ir_call_may_write_through(LLVMValueRef call, unsigned position)
{
    static const char *const excuses[] = {"readnone", "readonly", "byval", "byref", NULL};
    return is_pointer_without(call, position, excuses) && ir_allowed_memory(call).writes_arguments;
}

// The attribute's lowest two bits are for memory that the arguments point to.
bool ir_call_uses_only_arguments(LLVMValueRef call)
{
    return ir_attribute(call, LLVMAttributeFunctionIndex, "memory") &&
           ir_attribute_number(call, LLVMAttributeFunctionIndex, "memory") <= 3;
}

bool ir_call_has_effect(LLVMValueRef call)
{
    if (!ir_call_uses_only_arguments(call) || !ir_call_may_write(call))
        return ir_call_may_write(call);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef operand = LLVMGetOperand(call, i);
        if (LLVMGetTypeKind(LLVMTypeOf(operand)) == LLVMPointerTypeKind &&
            !LLVMIsAAllocaInst(ir_underlying_pointer(operand)))
            return true;
    }
    return false;
}

static bool is_callee(LLVMUseRef use)
{
    LLVMValueRef user = LLVMGetUser(use);
    return LLVMIsACallInst(user) && LLVMGetOperandUse(user, LLVMGetNumOperands(user) - 1) == use;
}

bool ir_address_is_taken(const IrFunction *function)
{
    for (LLVMUseRef use = LLVMGetFirstUse(function->llvm); use; use = LLVMGetNextUse(use)) {
        if (!is_callee(use) ||
            LLVMGetCalledFunctionType(LLVMGetUser(use)) != LLVMGlobalGetValueType(function->llvm))
            return true;
    }
    return false;
}

static bool is_internal(const IrFunction *function)
{
    LLVMLinkage linkage = LLVMGetLinkage(function->llvm);
    return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

bool ir_callers_are_known(const IrFunction *function)
{
    return is_internal(function) && !ir_address_is_taken(function);
}

static bool is_only_called(LLVMValueRef address, GHashTable *seen)
{
    if (!g_hash_table_add(seen, address))
        return true;
    for (LLVMUseRef use = LLVMGetFirstUse(address); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsASelectInst(user) || LLVMIsAPHINode(user) ? !is_only_called(user, seen)
                                                            : !is_callee(use))
            return false;
    }
    return true;
}

bool ir_is_called_only_in_module(const IrFunction *function)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return is_internal(function) && is_only_called(function->llvm, seen);
}
