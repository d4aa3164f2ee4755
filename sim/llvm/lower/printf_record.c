// OpenCL's printf after LLVM's runtime binding: the code asks __printf_alloc for a record, and
// stores in it the number of a format in !llvm.printf.fmts, then the arguments. Here no record
// exists: the stores are passed over, and the last of them prints what all of them hold.
#include "sim/llvm/lower/builder.h"

#include "ir/attributes.h"
#include "ir/pointers.h"

#define FORMATS "llvm.printf.fmts"

// The call of __printf_alloc that a pointer comes from, or NULL.
static LLVMValueRef record_behind(LLVMValueRef pointer)
{
    pointer = ir_underlying_pointer(pointer);
    LLVMValueRef callee = ir_callee(pointer);
    return callee && g_str_equal(ir_raw_name(callee), "__printf_alloc") ? pointer : NULL;
}

// Whether a pointer is only tested, and stored through in one block, which is put in *block.
static bool is_plainly_filled(LLVMValueRef pointer, LLVMBasicBlockRef *block)
{
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        bool fills = LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer;
        if (fills && !*block)
            *block = LLVMGetInstructionParent(user);
        if (fills ? LLVMGetInstructionParent(user) != *block
            : LLVMIsAGetElementPtrInst(user) || LLVMIsABitCastInst(user)
                ? !is_plainly_filled(user, block)
                : !LLVMIsAICmpInst(user))
            return false;
    }
    return true;
}

// The stores that fill a record, in order; none if later passes have obscured them.
static GPtrArray *stores_into(LLVMValueRef record)
{
    GPtrArray *stores = g_ptr_array_new();
    LLVMBasicBlockRef block = NULL;
    if (is_plainly_filled(record, &block) && block)
        for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
            if (LLVMIsAStoreInst(at) && record_behind(LLVMGetOperand(at, 1)) == record)
                g_ptr_array_add(stores, at);
    return stores;
}

// An entry is "NUMBER:COUNT:SIZE:...:FORMAT", with the format's colons and control characters
// escaped.
static char *find_entry(const IrModule *module, Word number)
{
    unsigned count = LLVMGetNamedMetadataNumOperands(module->llvm, FORMATS);
    g_autofree LLVMValueRef *nodes = g_new(LLVMValueRef, count);
    LLVMGetNamedMetadataOperands(module->llvm, FORMATS, nodes);
    for (unsigned i = 0, length = 0; i < count; i++) {
        LLVMValueRef string = NULL;
        if (LLVMGetMDNodeNumOperands(nodes[i]) == 1)
            LLVMGetMDNodeOperands(nodes[i], &string);
        const char *raw = string ? LLVMGetMDString(string, &length) : NULL;
        g_autoptr(GString) entry = g_string_new_len(raw, raw ? length : 0);
        if (!strchr(entry->str, ':') || strtoull(entry->str, NULL, 10) != number)
            continue;
        g_string_replace(entry, "\\72", ":", 0);
        g_string_replace(entry, "\\a", "\a", 0);
        // A last backslash escapes nothing.
        g_autofree char *plain =
            g_str_has_suffix(entry->str, "\\") ? g_strdup(entry->str) : g_strcompress(entry->str);
        // An escaped null character may have cut it short.
        return strchr(plain, ':') ? g_steal_pointer(&plain) : NULL;
    }
    return NULL;
}

RegisterList lower_printf_allocation(LowerBuilder *b, LLVMValueRef call)
{
    g_autoptr(GPtrArray) stores = stores_into(call);
    // Null says that the buffer is full, and the kernel goes on without printing.
    if (!stores->len)
        builder_emit(b, run_unmodelled, (Op){0});
    Word address = stores->len ? slot_address(REGION_GLOBAL, SLOT_FUNCTIONS) : 0;
    if (LLVMGetTypeKind(LLVMTypeOf(call)) != LLVMPointerTypeKind)
        return builder_emit_unmodelled(b, call, false);
    return builder_single(
        b, builder_constant(b, scalar_type_of(b->module, LLVMTypeOf(call)), defined_lane(address)));
}

bool lower_printf_store(LowerBuilder *b, LLVMValueRef store)
{
    LLVMValueRef record = record_behind(LLVMGetOperand(store, 1));
    g_autoptr(GPtrArray) stores = record ? stores_into(record) : NULL;
    if (!stores || !stores->len || store != stores->pdata[stores->len - 1])
        return stores && stores->len;
    g_autofree RegisterList *parts = g_new(RegisterList, stores->len);
    for (guint i = 0; i < stores->len; i++)
        parts[i] = builder_operand_registers(b, stores->pdata[i], 0);
    RegisterList fields = builder_concatenate(b, parts, stores->len);
    const VirtualRegister *number = fields.count ? builder_virtual(b, fields.regs[0]) : NULL;
    const char *entry = builder_keep_text(
        b, number && number->is_constant ? find_entry(b->module, number->value.bits) : NULL);
    builder_emit(b, entry ? run_print_record : run_unmodelled,
                 (Op){.inputs = fields, .detail = entry});
    return true;
}
