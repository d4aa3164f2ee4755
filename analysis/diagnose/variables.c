#include "analysis/diagnose/variables.h"

#include "analysis/promises/provenance.h"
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

void object_variables_note_alloca(ObjectVariables *variables, const Sample *sample)
{
    g_hash_table_insert(
        variables->allocas,
        stack_key(sample->wave, sample_lane(sample, 0, first_lane(sample->exec)).bits),
        (void *)site_ir_value(sample->site));
}

// NULL if it says nothing: an array of bytes, or one without a size, may hold anything.
static LLVMTypeRef declared_type(const IrModule *module, const ObjectVariable *variable)
{
    LLVMValueRef global =
        *variable->name == '@' ? LLVMGetNamedGlobal(module->llvm, variable->name + 1) : NULL;
    LLVMTypeRef type = variable->alloca ? LLVMGetAllocatedType(variable->alloca->llvm)
                       : global         ? LLVMGlobalGetValueType(global)
                                        : NULL;
    return type && LLVMTypeIsSized(type) && LLVMABISizeOfType(module->layout, type) &&
                   !ir_may_be_padding(type)
               ? type
               : NULL;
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
    if (variable)
        return variable;
    variable = g_new(ObjectVariable, 1);
    *variable = (ObjectVariable){g_strdup(object->name), value, object->limit,
                                 g_array_new(false, false, sizeof(Layout))};
    Layout declared = {declared_type(variables->module, variable)};
    if (declared.type)
        g_array_append_val(variable->layouts, declared);
    g_hash_table_insert(variables->by_declaration, key, variable);
    return variable;
}

static bool holds_records(LLVMTypeRef type)
{
    while (type && LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        type = LLVMGetElementType(type);
    return type && LLVMGetTypeKind(type) == LLVMStructTypeKind;
}

static void add_layout(GArray *layouts, Layout layout)
{
    for (guint i = 0; i < layouts->len; i++)
        if (g_array_index(layouts, Layout, i).type == layout.type &&
            g_array_index(layouts, Layout, i).shift == layout.shift)
            return;
    g_array_append_val(layouts, layout);
}

void object_variables_note_access(ObjectVariables *variables, const Wave *wave,
                                  const Access *access)
{
    const IrModule *module = variables->module;
    LLVMValueRef pointer = access_pointer(access);
    PointedRecord record = pointer ? ir_pointed_record(module, pointer) : (PointedRecord){0};
    uint64_t size = record.type ? LLVMABISizeOfType(module->layout, record.type) : 0;
    const ObjectVariable *variable =
        size ? object_variable_of(variables, wave, access->object) : NULL;
    if (!variable || holds_records(declared_type(module, variable)))
        return;
    // A memcpy may start at either end.
    bool is_placed = record.has_offset && site_ir_value(access->site)->opcode != LLVMCall;
    add_layout(variable->layouts,
               (Layout){record.type,
                        is_placed ? (record.offset + size - access->offset % size) % size : 0});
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
