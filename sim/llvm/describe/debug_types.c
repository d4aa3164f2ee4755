// LLVM's C API has few getters for debug info, so a node's parts are found among its operands.
#include "sim/llvm/describe/debug_types.h"

#include "ir/attributes.h"
#include "sim/value/floats.h"

#include <dwarf.h>
#include <inttypes.h>
#include <llvm-c/DebugInfo.h>

enum {
    FIRST_PART = 3, // a type's file, scope and name come before its parts
    MAX_DEPTH = 32,
    MAX_VISITS = 16 * MAX_ELEMENTS,
};

typedef struct {
    LLVMContextRef context;
    GPtrArray *records;
    GHashTable *known; // the Record of a type
    int visits_left;
} TypeReader;

static bool is_type(LLVMMetadataRef node)
{
    LLVMMetadataKind kind = LLVMGetMetadataKind(node);
    return kind == LLVMDIBasicTypeMetadataKind || kind == LLVMDIDerivedTypeMetadataKind ||
           kind == LLVMDICompositeTypeMetadataKind || kind == LLVMDISubroutineTypeMetadataKind;
}

static bool is_tuple(LLVMMetadataRef node)
{
    return LLVMGetMetadataKind(node) == LLVMMDTupleMetadataKind;
}

// Those that are not nodes are NULL.
static GPtrArray *operands_of(const TypeReader *reader, LLVMMetadataRef node)
{
    GPtrArray *operands = g_ptr_array_new();
    if (!node)
        return operands;
    LLVMValueRef value = LLVMMetadataAsValue(reader->context, node);
    g_ptr_array_set_size(operands, (int)LLVMGetMDNodeNumOperands(value));
    LLVMGetMDNodeOperands(value, (LLVMValueRef *)operands->pdata);
    for (guint i = 0; i < operands->len; i++)
        operands->pdata[i] =
            LLVMIsAMDNode(operands->pdata[i]) ? LLVMValueAsMetadata(operands->pdata[i]) : NULL;
    return operands;
}

static LLVMMetadataRef find_part(const TypeReader *reader, LLVMMetadataRef node,
                                 bool (*fits)(LLVMMetadataRef))
{
    g_autoptr(GPtrArray) operands = operands_of(reader, node);
    for (guint i = FIRST_PART; i < operands->len; i++)
        if (operands->pdata[i] && fits(operands->pdata[i]))
            return operands->pdata[i];
    return NULL;
}

static bool is_pointer(LLVMMetadataRef type)
{
    return LLVMGetDINodeTag(type) == DW_TAG_pointer_type ||
           LLVMGetDINodeTag(type) == DW_TAG_reference_type;
}

// Without typedefs and qualifiers, and with `without_arrays` the element of any arrays.
static LLVMMetadataRef underlying(const TypeReader *reader, LLVMMetadataRef type,
                                  bool without_arrays)
{
    for (int depth = 0; type && depth < MAX_DEPTH; depth++) {
        bool is_array = LLVMGetDINodeTag(type) == DW_TAG_array_type &&
                        !(LLVMDITypeGetFlags(type) & LLVMDIFlagVector);
        bool is_alias =
            LLVMGetMetadataKind(type) == LLVMDIDerivedTypeMetadataKind && !is_pointer(type);
        if (!is_alias && !(without_arrays && is_array))
            return type;
        type = find_part(reader, type, is_type);
    }
    return NULL;
}

// Free with g_free.
static char *name_of(LLVMMetadataRef type)
{
    size_t length;
    const char *name = LLVMDITypeGetName(type, &length);
    return g_strndup(length ? name : "", length);
}

static const Record *record_of(TypeReader *reader, LLVMMetadataRef type, int depth);
static void add_fields(TypeReader *reader, Record *record, LLVMMetadataRef type, const char *path,
                       uint64_t offset, int depth);

static void add_members(TypeReader *reader, Record *record, LLVMMetadataRef type, const char *path,
                        uint64_t offset, int depth)
{
    g_autoptr(GPtrArray) members = operands_of(reader, find_part(reader, type, is_tuple));
    for (guint i = 0; i < members->len; i++) {
        LLVMMetadataRef member = members->pdata[i];
        unsigned tag = member && is_type(member) ? LLVMGetDINodeTag(member) : 0;
        if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) ||
            LLVMDITypeGetFlags(member) & (LLVMDIFlagBitField | LLVMDIFlagStaticMember))
            continue;
        g_autofree char *name = name_of(member),
                        *inner = g_strconcat(path, *name ? "." : "", name, NULL);
        add_fields(reader, record, member, inner, offset + LLVMDITypeGetOffsetInBits(member) / 8,
                   depth + 1);
    }
}

// An array of several dimensions gets one index for all.
static void add_elements(TypeReader *reader, Record *record, LLVMMetadataRef type, const char *path,
                         uint64_t offset, int depth)
{
    LLVMMetadataRef element = underlying(reader, find_part(reader, type, is_type), false);
    uint64_t size = element ? LLVMDITypeGetSizeInBits(element) / 8 : 0,
             count = size ? LLVMDITypeGetSizeInBits(type) / 8 / size : 0;
    for (uint64_t i = 0; i < MIN(count, MAX_ELEMENTS) && reader->visits_left > 0; i++) {
        g_autofree char *inner = g_strdup_printf("%s[%" PRIu64 "]", path, i);
        add_fields(reader, record, element, inner, offset + i * size, depth + 1);
    }
}

static void add_fields(TypeReader *reader, Record *record, LLVMMetadataRef type, const char *path,
                       uint64_t offset, int depth)
{
    if (depth > MAX_DEPTH || reader->visits_left-- <= 0 ||
        !(type = underlying(reader, type, false)))
        return;
    g_autofree char *name = name_of(type);
    uint64_t width = LLVMDITypeGetSizeInBits(type);
    unsigned tag = LLVMGetDINodeTag(type);
    ScalarType named = source_scalar_type(name);
    bool is_real = is_float(named) && named.width == width;
    if (tag == DW_TAG_array_type) {
        add_elements(reader, record, type, path, offset, depth);
    } else if (!is_real && !is_pointer(type) && tag != DW_TAG_base_type &&
               tag != DW_TAG_enumeration_type) {
        add_members(reader, record, type, path, offset, depth);
    } else if (width && width % 8 == 0 && width <= 128 && offset + width / 8 <= record->size) {
        Field field = {g_strdup(path), {is_real ? named : integer_type(width), offset}};
        if (is_pointer(type)) {
            field.element.type.kind = KIND_POINTER;
            field.target = record_of(reader, find_part(reader, type, is_type), depth + 1);
        }
        g_array_append_val(record->fields, field);
    }
}

// NULL for a type without scalars.
static const Record *record_of(TypeReader *reader, LLVMMetadataRef type, int depth)
{
    type = underlying(reader, type, true);
    uint64_t size = type ? LLVMDITypeGetSizeInBits(type) / 8 : 0;
    if (!size || size > UINT32_MAX)
        return NULL;
    if (g_hash_table_contains(reader->known, type))
        return g_hash_table_lookup(reader->known, type);
    Record *record = record_new(reader->records);
    record->size = size;
    g_hash_table_insert(reader->known, type, record);
    add_fields(reader, record, type, "", 0, depth);
    if (record->fields->len)
        return record;
    g_hash_table_insert(reader->known, type, NULL);
    return NULL;
}

// The first of a function's types is that of its result.
static void describe_parameters(TypeReader *reader, const IrFunction *function,
                                Signature *signature)
{
    LLVMMetadataRef type = find_part(reader, LLVMGetSubprogram(function->llvm), is_type);
    g_autoptr(GPtrArray) types = operands_of(reader, find_part(reader, type, is_tuple));
    for (uint32_t i = 0; types->len == signature->parameter_count + 1 && i + 1 < types->len; i++)
        signature->parameters[i].record = record_of(reader, types->pdata[i + 1], 0);
}

static void describe_variable(TypeReader *reader, const IrModule *module, GlobalVariable *variable)
{
    LLVMValueRef node = ir_metadata(LLVMGetNamedGlobal(module->llvm, variable->symbol), "dbg");
    if (!node)
        return;
    LLVMMetadataRef described =
        LLVMDIGlobalVariableExpressionGetVariable(LLVMValueAsMetadata(node));
    const Record *record = record_of(reader, find_part(reader, described, is_type), 0);
    variable->record = record && record->size == variable->contents.stride ? record : NULL;
}

// LLVM's tools drop debug info that has no version, so a reduced file must not lose that.
bool has_source_types(const IrFunction *function)
{
    return LLVMGetSubprogram(function->llvm) &&
           LLVMGetModuleDebugMetadataVersion(function->module->llvm);
}

void describe_source_types(const IrFunction *function, Signature *signature)
{
    if (!has_source_types(function))
        return;
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    signature->records = record_list_new();
    TypeReader reader = {function->module->context, signature->records, known, MAX_VISITS};
    describe_parameters(&reader, function, signature);
    for (guint i = 0; i < signature->variables->len; i++)
        describe_variable(&reader, function->module,
                          &g_array_index(signature->variables, GlobalVariable, i));
}
