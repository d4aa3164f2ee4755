#include "analysis/diagnose/variables.h"

#include "ir/headers.h"
#include "ir/support/symbols.h"

typedef struct {
    LLVMTypeRef type;
    uint64_t shift; // added to an offset, it gives one in an array of the type
} Layout;

struct ObjectVariables {
    const IrModule *module;
    GHashTable *by_declaration; // by alloca, or else by the address of the name
    GHashTable *allocas;        // by stack_key
};

static void variable_free(void *pointer)
{
    ObjectVariable *variable = pointer;
    g_array_unref(variable->layouts);
    g_free((char *)variable->name);
    g_free(variable);
}

ObjectVariables *object_variables_new(const IrModule *module)
{
    ObjectVariables *variables = g_new(ObjectVariables, 1);
    *variables = (ObjectVariables){module, g_hash_table_new_full(NULL, NULL, NULL, variable_free),
                                   g_hash_table_new(NULL, NULL)};
    return variables;
}

void object_variables_free(ObjectVariables *variables)
{
    g_hash_table_unref(variables->by_declaration);
    g_hash_table_unref(variables->allocas);
    g_free(variables);
}

static void *stack_key(const Wave *wave, uint64_t address)
{
    return GSIZE_TO_POINTER(address << 32 | wave->place.wave);
}

// An array of bytes, or one without a size, may hold anything.
static bool is_telling(const IrModule *module, LLVMTypeRef type)
{
    return LLVMTypeIsSized(type) && LLVMABISizeOfType(module->layout, type) &&
           !ir_may_be_padding(type);
}

static bool holds_records(LLVMTypeRef type)
{
    while (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        type = LLVMGetElementType(type);
    return LLVMGetTypeKind(type) == LLVMStructTypeKind;
}

static void add_layout(GArray *layouts, Layout layout)
{
    for (guint i = 0; i < layouts->len; i++)
        if (g_array_index(layouts, Layout, i).type == layout.type &&
            g_array_index(layouts, Layout, i).shift == layout.shift)
            return;
    g_array_append_val(layouts, layout);
}

// Arithmetic on a constant address never runs.
static void add_layouts_of_constants(const IrModule *module, GArray *layouts, LLVMValueRef address)
{
    for (LLVMUseRef use = LLVMGetFirstUse(address); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsAConstantExpr(user))
            continue;
        LLVMTypeRef type = ir_pointed_record(module, user).type;
        if (type)
            add_layout(layouts, (Layout){type});
        else
            add_layouts_of_constants(module, layouts, user);
    }
}

static ObjectVariable *variable_new(const IrModule *module, const Object *object,
                                    const IrValue *value)
{
    LLVMValueRef global =
        *object->name == '@' ? LLVMGetNamedGlobal(module->llvm, object->name + 1) : NULL;
    LLVMTypeRef type = value    ? LLVMGetAllocatedType(value->llvm)
                       : global ? LLVMGlobalGetValueType(global)
                                : NULL;
    bool has_type = type && is_telling(module, type);
    ObjectVariable *variable = g_new(ObjectVariable, 1);
    *variable = (ObjectVariable){g_strdup(object->name), value, object->limit,
                                 has_type && holds_records(type),
                                 g_array_new(false, false, sizeof(Layout))};
    if (has_type)
        add_layout(variable->layouts, (Layout){type});
    if (global && !variable->is_declared_as_records)
        add_layouts_of_constants(module, variable->layouts, global);
    return variable;
}

static const IrValue *alloca_of(const ObjectVariables *variables, const Wave *wave,
                                const Object *object)
{
    const IrValue *value =
        object->region == REGION_PRIVATE
            ? g_hash_table_lookup(variables->allocas, stack_key(wave, object->base))
            : NULL;
    // The copy of a byval argument may have taken the place of an alloca.
    return value && LLVMABISizeOfType(variables->module->layout,
                                      LLVMGetAllocatedType(value->llvm)) == object->limit
               ? value
               : NULL;
}

const ObjectVariable *object_variable_of(ObjectVariables *variables, const Wave *wave,
                                         const Object *object)
{
    const IrValue *value = alloca_of(variables, wave, object);
    void *key = value ? (void *)value : (void *)object->name;
    ObjectVariable *variable = g_hash_table_lookup(variables->by_declaration, key);
    if (!variable) {
        variable = variable_new(variables->module, object, value);
        g_hash_table_insert(variables->by_declaration, key, variable);
    }
    return variable;
}

static void note_record(ObjectVariables *variables, const Wave *wave, LLVMValueRef gep,
                        Address address)
{
    PointedRecord record = ir_pointed_record(variables->module, gep);
    uint64_t size =
        record.has_offset ? LLVMABISizeOfType(variables->module->layout, record.type) : 0;
    const Object *object = size ? view_find(&wave->memory, address) : NULL;
    const ObjectVariable *variable = object ? object_variable_of(variables, wave, object) : NULL;
    if (variable && !variable->is_declared_as_records)
        add_layout(variable->layouts,
                   (Layout){record.type,
                            (record.offset + size - (address.value - object->base) % size) % size});
}

void object_variables_note_pointer(ObjectVariables *variables, const Sample *sample)
{
    const IrValue *value = site_ir_value(sample->site);
    Address address = address_of(sample_lane(sample, 0, first_lane(sample->exec)).bits,
                                 sample_type(sample, 0).space);
    if (value->opcode == LLVMAlloca)
        g_hash_table_insert(variables->allocas, stack_key(sample->wave, address.value),
                            (void *)value);
    else
        note_record(variables, sample->wave, value->llvm, address);
}

ByteRole object_variable_role(const ObjectVariables *variables, const ObjectVariable *variable,
                              uint64_t offset)
{
    ByteRole role = BYTE_UNKNOWN;
    for (guint i = 0; i < variable->layouts->len; i++) {
        Layout layout = g_array_index(variable->layouts, Layout, i);
        ByteRole own = ir_byte_role(variables->module, layout.type, offset + layout.shift);
        role = MAX(role, own);
    }
    return role;
}

static bool source_has_word(const IrModule *module, const char *word)
{
    g_autofree char *escaped = g_regex_escape_string(word, -1);
    g_autofree char *pattern = g_strconcat("\\b", escaped, "\\b", NULL);
    return ir_source_mentions(module->path, NULL, pattern);
}

// clang numbers variables of one name, and puts a dot in the names that it makes up.
static char *name_of_alloca(const IrModule *module, const char *raw)
{
    if (strpbrk(raw, ".\"") || g_ascii_isdigit(*raw) || g_str_equal(raw, "retval"))
        return NULL;
    g_autofree char *name = g_strdup(raw);
    for (size_t length = strlen(name); !source_has_word(module, name); name[--length] = '\0')
        if (!g_ascii_isdigit(name[length - 1]))
            return g_strdup(raw);
    return g_steal_pointer(&name);
}

// OpenCL has "kernel.tile", perhaps with a number after another dot, and HIP "kernel(...)::tile".
static char *name_of_global(const char *raw)
{
    g_autofree char *label = symbol_full_label(raw);
    const char *scope = g_strrstr(label, "::");
    g_auto(GStrv) parts = g_strsplit(scope ? scope + strlen("::") : label, ".", 3);
    return g_strdup(parts[0] && parts[1] && !g_ascii_isdigit(*parts[1]) ? parts[1] : parts[0]);
}

char *source_name_of_object(const IrModule *module, const char *name)
{
    if (module->is_compiled && *name == '%')
        return name_of_alloca(module, name + 1);
    return module->is_compiled && *name == '@' ? name_of_global(name + 1) : g_strdup(name);
}
