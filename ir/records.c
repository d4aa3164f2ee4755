#include "ir/records.h"

#include "ir/pointers.h"

static const char *record_name(LLVMTypeRef type)
{
    const char *name = LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMGetStructName(type) : NULL;
    return name ? name : "";
}

bool ir_is_union(LLVMTypeRef type)
{
    return g_str_has_prefix(record_name(type), "union.");
}

bool ir_may_be_padding(LLVMTypeRef member)
{
    LLVMTypeRef element =
        LLVMGetTypeKind(member) == LLVMArrayTypeKind ? LLVMGetElementType(member) : member;
    return element == LLVMInt8TypeInContext(LLVMGetTypeContext(member));
}

char *ir_record_label(LLVMTypeRef type)
{
    // The name is "struct.S", with ".1" and so on for further types of that name.
    g_auto(GStrv) parts = g_strsplit(record_name(type), ".", 3);
    return parts[0] && parts[1] && !g_str_equal(parts[1], "anon")
               ? g_strjoin(" ", parts[0], parts[1], NULL)
               : g_strdup("a struct");
}

static ByteRole role_within(LLVMTargetDataRef layout, LLVMTypeRef type, uint64_t offset,
                            bool is_vector);

// Padding that is spelled out reaches up to the next member, or to the end.
static bool is_char_before_gap(LLVMTargetDataRef layout, LLVMTypeRef record, unsigned position)
{
    uint64_t next = position + 1 < LLVMCountStructElementTypes(record)
                        ? LLVMOffsetOfElement(layout, record, position + 1)
                        : LLVMABISizeOfType(layout, record);
    return LLVMGetTypeKind(LLVMStructGetTypeAtIndex(record, position)) == LLVMIntegerTypeKind &&
           LLVMOffsetOfElement(layout, record, position) + 1 < next;
}

// HIP's float4 and its kin are unions whose members all hold the same elements.
static ByteRole role_in_record(LLVMTargetDataRef layout, LLVMTypeRef record, uint64_t offset,
                               bool is_vector)
{
    is_vector |= strstr(record_name(record), "HIP_vector_base") != NULL;
    if (ir_is_union(record) && !is_vector)
        return BYTE_OF_UNION;
    unsigned position = LLVMElementAtOffset(layout, record, offset);
    LLVMTypeRef member = LLVMStructGetTypeAtIndex(record, position);
    ByteRole role = role_within(layout, member,
                                offset - LLVMOffsetOfElement(layout, record, position), is_vector);
    bool is_doubtful =
        ir_may_be_padding(member) && !is_vector && !is_char_before_gap(layout, record, position);
    return role == BYTE_DATA && is_doubtful ? BYTE_CHAR_MEMBER : role;
}

static ByteRole role_within(LLVMTargetDataRef layout, LLVMTypeRef type, uint64_t offset,
                            bool is_vector)
{
    if (offset >= LLVMStoreSizeOfType(layout, type))
        return BYTE_PADDING;
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
        return role_in_record(layout, type, offset, is_vector);
    if (LLVMGetTypeKind(type) != LLVMArrayTypeKind)
        return BYTE_DATA;
    LLVMTypeRef element = LLVMGetElementType(type);
    return role_within(layout, element, offset % LLVMABISizeOfType(layout, element), is_vector);
}

ByteRole ir_byte_role(const IrModule *module, LLVMTypeRef type, uint64_t offset)
{
    uint64_t size = LLVMTypeIsSized(type) ? LLVMABISizeOfType(module->layout, type) : 0;
    return size ? role_within(module->layout, type, offset % size, false) : BYTE_UNKNOWN;
}

PointedRecord ir_pointed_record(const IrModule *module, LLVMValueRef pointer)
{
    PointedRecord found = {0}, walked = {.has_offset = true};
    for (LLVMValueRef step = ir_without_casts(pointer); ir_is_gep(step);
         step = ir_without_casts(LLVMGetOperand(step, 0))) {
        walked.type = LLVMGetGEPSourceElementType(step);
        LLVMTypeKind kind = LLVMGetTypeKind(walked.type);
        int count = LLVMGetNumOperands(step);
        bool is_record = kind == LLVMStructTypeKind || kind == LLVMVectorTypeKind;
        if (kind == LLVMStructTypeKind && count == 3 && LLVMIsAConstantInt(LLVMGetOperand(step, 2)))
            walked.offset += LLVMOffsetOfElement(module->layout, walked.type,
                                                 LLVMConstIntGetZExtValue(LLVMGetOperand(step, 2)));
        else
            walked.has_offset &= is_record && count == 2;
        found = is_record ? walked : found;
    }
    return found;
}
