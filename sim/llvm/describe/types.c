#include "sim/llvm/describe/types.h"
#include "ir/gpu/target.h"
#include "sim/value/wide.h"

static bool kind_has_members(LLVMTypeKind kind)
{
    return kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind;
}

bool has_members(LLVMTypeRef type)
{
    return kind_has_members(LLVMGetTypeKind(type));
}

uint64_t member_count(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMStructTypeKind: return LLVMCountStructElementTypes(type);
    case LLVMArrayTypeKind: return LLVMGetArrayLength2(type);
    case LLVMVectorTypeKind: return LLVMGetVectorSize(type);
    default: return 0;
    }
}

LLVMTypeRef member_type(LLVMTypeRef type, uint64_t index)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, index)
                                                       : LLVMGetElementType(type);
}

uint64_t member_offset(const IrModule *module, LLVMTypeRef type, uint64_t index)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMStructTypeKind: return LLVMOffsetOfElement(module->layout, type, index);
    case LLVMArrayTypeKind:
        return index * LLVMABISizeOfType(module->layout, LLVMGetElementType(type));
    default: return index * LLVMSizeOfTypeInBits(module->layout, LLVMGetElementType(type)) / 8;
    }
}

LLVMTypeRef element_type(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

bool is_fat_pointer_type(LLVMTypeRef type)
{
    type = element_type(type);
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind &&
           LLVMGetPointerAddressSpace(type) == SPACE_BUFFER_FAT;
}

static bool is_wide_scalar(LLVMTypeRef type, LLVMTypeKind kind)
{
    unsigned width = kind == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
    return (width > WORD_BITS && width <= MAX_WIDE_BITS) ||
           (kind == LLVMPointerTypeKind && LLVMGetPointerAddressSpace(type) == SPACE_BUFFER_FAT);
}

bool is_wide_type(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMVectorTypeKind ? is_wide_type(LLVMGetElementType(type))
                                      : is_wide_scalar(type, kind);
}

bool is_one_element(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind != LLVMVoidTypeKind && !kind_has_members(kind) && !is_wide_scalar(type, kind);
}

// Named types can nest far deeper than their text does, and can double at each level while staying
// empty, so the walk has a budget.
static uint32_t count_within(LLVMTypeRef type, unsigned depth, int *budget)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (!kind_has_members(kind))
        return is_wide_scalar(type, kind) ? 2 : kind != LLVMVoidTypeKind;
    uint64_t members = member_count(type), count = 0;
    if (members > MAX_ELEMENTS || depth >= IR_MAX_NESTING || --*budget < 0)
        return MAX_ELEMENTS + 1;
    if (kind != LLVMStructTypeKind)
        count = members * count_within(member_type(type, 0), depth + 1, budget);
    else
        for (uint64_t i = 0; i < members && count <= MAX_ELEMENTS; i++)
            count += count_within(member_type(type, i), depth + 1, budget);
    return MIN(count, MAX_ELEMENTS + 1);
}

uint32_t shape_count(LLVMTypeRef type)
{
    return count_within(type, 0, &(int){8 * MAX_ELEMENTS});
}

ScalarType scalar_type_of(const IrModule *module, LLVMTypeRef type)
{
    const ScalarType opaque = {.kind = KIND_OPAQUE, .width = 32};
    switch (LLVMGetTypeKind(type)) {
    case LLVMVectorTypeKind: return scalar_type_of(module, LLVMGetElementType(type));
    case LLVMHalfTypeKind: return (ScalarType){.kind = KIND_HALF, .width = 16};
    case LLVMBFloatTypeKind: return (ScalarType){.kind = KIND_BFLOAT, .width = 16};
    case LLVMFloatTypeKind: return (ScalarType){.kind = KIND_FLOAT, .width = 32};
    case LLVMDoubleTypeKind: return (ScalarType){.kind = KIND_DOUBLE, .width = 64};
    case LLVMIntegerTypeKind:
        return LLVMGetIntTypeWidth(type) <= 128 ? integer_type(LLVMGetIntTypeWidth(type)) : opaque;
    case LLVMPointerTypeKind: {
        unsigned space = LLVMGetPointerAddressSpace(type);
        unsigned width = 8 * LLVMPointerSizeForAS(module->layout, space);
        return width <= 128 && space != SPACE_BUFFER_FAT
                   ? (ScalarType){KIND_POINTER, width, MIN(space, UINT8_MAX)}
                   : opaque;
    }
    default: return opaque;
    }
}

char *name_unmodelled_type(const IrModule *module, LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    char *name = NULL;
    if (kind == LLVMVoidTypeKind)
        return NULL;
    if (kind_has_members(kind)) {
        uint64_t count = kind == LLVMStructTypeKind ? member_count(type) : 1;
        for (uint64_t i = 0; !name && i < count && shape_count(type) - 1 < MAX_ELEMENTS; i++)
            name = name_unmodelled_type(module, member_type(type, i));
        return name;
    }
    if (is_wide_scalar(type, kind))
        return NULL;
    ScalarType scalar = scalar_type_of(module, type);
    if (kind == LLVMPointerTypeKind &&
        (scalar.kind == KIND_OPAQUE || scalar.space == SPACE_VECTOR_REGISTERS))
        return g_strdup_printf("address space %u", LLVMGetPointerAddressSpace(type));
    if (scalar.kind != KIND_OPAQUE || !LLVMTypeIsSized(type))
        return NULL;
    char *text = LLVMPrintTypeToString(type);
    name = g_strconcat("the type ", text, NULL);
    LLVMDisposeMessage(text);
    return name;
}

bool is_bit_vector(const IrModule *module, LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind &&
           LLVMSizeOfTypeInBits(module->layout, element_type(type)) % 8;
}

static void flatten_wide(LLVMTypeRef type, uint64_t offset, Shape *shape)
{
    bool is_pointer = is_fat_pointer_type(type);
    ScalarType low =
        is_pointer ? (ScalarType){KIND_POINTER, 32, SPACE_BUFFER_FAT} : integer_type(WORD_BITS);
    shape->elements[shape->count++] = (Element){low, offset};
    shape->elements[shape->count++] =
        (Element){is_pointer ? (ScalarType){KIND_POINTER, WORD_BITS, SPACE_BUFFER_RESOURCE}
                             : integer_type(LLVMGetIntTypeWidth(type) - WORD_BITS),
                  offset + size_in_memory(low)};
}

static void flatten(const IrModule *module, LLVMTypeRef type, uint64_t offset, Shape *shape)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (!kind_has_members(kind)) {
        if (is_wide_scalar(type, kind))
            flatten_wide(type, offset, shape);
        else
            shape->elements[shape->count++] = (Element){scalar_type_of(module, type), offset};
        return;
    }
    if (is_bit_vector(module, type))
        shape->bit_packed = true;
    if (!shape_count(type))
        return;
    bool sized = LLVMTypeIsSized(type);
    for (uint64_t i = 0; i < member_count(type); i++)
        flatten(module, member_type(type, i), sized ? offset + member_offset(module, type, i) : 0,
                shape);
}

Shape shape_of(const IrModule *module, LLVMTypeRef type)
{
    uint32_t count = shape_count(type);
    Shape shape = {.elements = g_new(Element, count)};
    if (count)
        flatten(module, type, 0, &shape);
    if (LLVMTypeIsSized(type) && LLVMGetTypeKind(type) != LLVMScalableVectorTypeKind)
        shape.stride = LLVMABISizeOfType(module->layout, type);
    return shape;
}

Shape shape_of_record(const IrModule *module, LLVMTypeRef type)
{
    if (type && LLVMTypeIsSized(type) && shape_count(type) - 1 < MAX_ELEMENTS) {
        Shape shape = shape_of(module, type);
        if (!shape.bit_packed && shape.stride)
            return shape;
        shape_clear(&shape);
    }
    return shape_of_scalar(integer_type(32));
}
