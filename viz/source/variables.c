#include "viz/source/variables.h"

#include "ir/position.h"
#include "ir/support/quoting.h"

#include <llvm-c/DebugInfo.h>

// The operands of debug metadata.
enum { VARIABLE_NAME = 1, VARIABLE_TYPE = 3, BLOCK_SCOPE = 1, TYPE_BASE = 3 };
enum { DWARF_CONST = 0x26, DWARF_VOLATILE = 0x35, DWARF_TYPEDEF = 0x16 };

struct DebugVariables {
    GPtrArray *all;        // DebugVariable
    GHashTable *by_scope;  // the same, by a text of their function and name
    GHashTable *by_value;  // by IrValue
    GHashTable *by_origin; // by IrValue too: the one that is a truncation of it
};

static LLVMValueRef operand_of(LLVMContextRef context, LLVMMetadataRef node, int index)
{
    LLVMValueRef value = LLVMMetadataAsValue(context, node);
    return index < LLVMGetNumOperands(value) ? LLVMGetOperand(value, index) : NULL;
}

static LLVMMetadataRef node_in(LLVMContextRef context, LLVMMetadataRef node, int index)
{
    LLVMValueRef operand = operand_of(context, node, index);
    return operand ? LLVMValueAsMetadata(operand) : NULL;
}

static void read_type(DebugVariable *variable, LLVMContextRef context, LLVMMetadataRef type)
{
    while (type &&
           (LLVMGetDINodeTag(type) == DWARF_CONST || LLVMGetDINodeTag(type) == DWARF_VOLATILE ||
            LLVMGetDINodeTag(type) == DWARF_TYPEDEF))
        type = node_in(context, type, TYPE_BASE);
    if (!type || LLVMGetMetadataKind(type) != LLVMDIBasicTypeMetadataKind)
        return;
    char *text = LLVMPrintValueToString(LLVMMetadataAsValue(context, type));
    variable->is_unsigned = strstr(text, "DW_ATE_unsigned") || strstr(text, "DW_ATE_boolean");
    variable->width = strstr(text, "DW_ATE_float") ? 0 : LLVMDITypeGetSizeInBits(type);
    LLVMDisposeMessage(text);
}

static LLVMMetadataRef function_of(LLVMContextRef context, LLVMMetadataRef described)
{
    LLVMMetadataRef scope = LLVMDIVariableGetScope(described);
    while (scope && LLVMGetMetadataKind(scope) != LLVMDISubprogramMetadataKind)
        scope = node_in(context, scope, BLOCK_SCOPE);
    return scope;
}

// NULL for one without a name.
static DebugVariable *variable_in(DebugVariables *variables, IrModule *module,
                                  LLVMDbgRecordRef record)
{
    LLVMMetadataRef described = LLVMDbgVariableRecordGetVariable(record);
    LLVMValueRef string = operand_of(module->context, described, VARIABLE_NAME);
    unsigned length = 0;
    const char *name = string ? LLVMGetMDString(string, &length) : NULL;
    if (!length)
        return NULL;
    g_autofree char *key = g_strdup_printf(
        "%p %.*s", (void *)function_of(module->context, described), (int)length, name);
    DebugVariable *variable = g_hash_table_lookup(variables->by_scope, key);
    if (variable)
        return variable;
    variable = g_new(DebugVariable, 1);
    *variable = (DebugVariable){
        text_on_one_line(strchr(key, ' ') + 1), LLVMDIVariableGetLine(described),
        ir_is_main_file(module, ir_location_position(module, LLVMDbgRecordGetDebugLoc(record))),
        .assignments = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    read_type(variable, module->context, node_in(module->context, described, VARIABLE_TYPE));
    g_hash_table_insert(variables->by_scope, g_steal_pointer(&key), variable);
    g_ptr_array_add(variables->all, variable);
    return variable;
}

// A value that several variables hold goes by the first, or by the user's.
static void name_value(GHashTable *names, const IrValue *value, DebugVariable *variable)
{
    const DebugVariable *earlier = g_hash_table_lookup(names, value);
    if (value && (!earlier || (variable->is_users && !earlier->is_users)))
        g_hash_table_insert(names, (void *)value, variable);
}

static void assign(DebugVariable *variable, const IrValue *at, Formula formula)
{
    g_hash_table_insert(variable->assignments, (void *)at,
                        g_memdup2(&(Assignment){at, formula}, sizeof(Assignment)));
}

// A record stands before `next`.
static void read_value(DebugVariables *variables, DebugVariable *variable, const IrValue *next,
                       LLVMDbgRecordRef record)
{
    Formula formula = formula_of_record(next->function->module->context, record);
    assign(variable, next == next->block->instructions ? next : next - 1, formula);
    const IrValue *value =
        formula_is_plain(&formula) ? ir_function_value(next->function, formula.operands[0]) : NULL;
    name_value(variables->by_value, value, variable);
    if (value && value->opcode == LLVMTrunc)
        name_value(variables->by_origin,
                   ir_function_value(next->function, LLVMGetOperand(value->llvm, 0)), variable);
}

// Adds the loads and stores of all of a variable through `pointer`. False if it has another use.
static bool find_accesses(const IrFunction *function, LLVMValueRef pointer, LLVMTypeRef type,
                          GPtrArray *accesses)
{
    bool is_contained = true;
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        IrValue *user = ir_function_value(function, LLVMGetUser(use));
        if (user && user->opcode == LLVMAddrSpaceCast)
            is_contained &= find_accesses(function, user->llvm, type, accesses);
        else if (user && ((user->opcode == LLVMLoad && LLVMTypeOf(user->llvm) == type) ||
                          (user->opcode == LLVMStore && LLVMGetOperand(user->llvm, 1) == pointer &&
                           LLVMTypeOf(LLVMGetOperand(user->llvm, 0)) == type)))
            g_ptr_array_add(accesses, user);
        else
            is_contained = false;
    }
    return is_contained;
}

// Others may write a variable whose address is taken. Its next load then shows the new value.
static void read_declaration(DebugVariables *variables, DebugVariable *variable,
                             const IrFunction *function, LLVMValueRef slot)
{
    if (!slot || !LLVMIsAAllocaInst(slot))
        return;
    g_autoptr(GPtrArray) accesses = g_ptr_array_new();
    bool is_contained = find_accesses(function, slot, LLVMGetAllocatedType(slot), accesses);
    for (guint i = 0; i < accesses->len; i++) {
        const IrValue *access = accesses->pdata[i];
        name_value(variables->by_value, access, variable);
        if (access->opcode == LLVMStore)
            assign(variable, access, formula_of_value(LLVMGetOperand(access->llvm, 0)));
        else if (!is_contained)
            assign(variable, access, formula_of_value(access->llvm));
    }
}

static void read_records(DebugVariables *variables, const IrValue *next)
{
    for (LLVMDbgRecordRef record = LLVMGetFirstDbgRecord(next->llvm); record;
         record = LLVMGetNextDbgRecord(record)) {
        LLVMDbgRecordKind kind = LLVMDbgRecordGetKind(record);
        DebugVariable *variable = kind == LLVMDbgRecordLabel
                                      ? NULL
                                      : variable_in(variables, next->function->module, record);
        if (variable && kind == LLVMDbgRecordDeclare)
            read_declaration(variables, variable, next->function,
                             LLVMDbgVariableRecordGetValue(record, 0));
        else if (variable)
            read_value(variables, variable, next, record);
    }
}

static void free_variable(void *data)
{
    DebugVariable *variable = data;
    g_free(variable->name);
    g_hash_table_unref(variable->assignments);
    g_free(variable);
}

DebugVariables *debug_variables_new(const GPtrArray *functions)
{
    DebugVariables *variables = g_new(DebugVariables, 1);
    *variables = (DebugVariables){g_ptr_array_new_with_free_func(free_variable),
                                  g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                  g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
    for (guint i = 0; i < functions->len; i++) {
        const IrFunction *function = functions->pdata[i];
        for (uint32_t j = function->argument_count; j < function->value_count; j++)
            read_records(variables, &function->values[j]);
    }
    return variables;
}

void debug_variables_free(DebugVariables *variables)
{
    g_ptr_array_unref(variables->all);
    g_hash_table_unref(variables->by_scope);
    g_hash_table_unref(variables->by_value);
    g_hash_table_unref(variables->by_origin);
    g_free(variables);
}

// Whether some assignment can be worked out.
static bool has_value(const DebugVariable *variable)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, variable->assignments);
    for (void *assignment; g_hash_table_iter_next(&each, NULL, &assignment);)
        if (((const Assignment *)assignment)->formula.operand_count)
            return true;
    return false;
}

const DebugVariable *debug_variable_named(const DebugVariables *variables, const char *name)
{
    const DebugVariable *found = NULL;
    for (guint i = 0; i < variables->all->len; i++) {
        const DebugVariable *variable = variables->all->pdata[i];
        if (g_str_equal(variable->name, name) &&
            (!found || variable->is_users > found->is_users ||
             (variable->is_users == found->is_users && !has_value(found))))
            found = variable;
    }
    return found && has_value(found) ? found : NULL;
}

const DebugVariable *debug_variable_of(const DebugVariables *variables, const IrValue *value)
{
    const DebugVariable *own = g_hash_table_lookup(variables->by_value, value),
                        *narrower = g_hash_table_lookup(variables->by_origin, value);
    return !own || (narrower && narrower->is_users && !own->is_users) ? narrower : own;
}

char *debug_variables_list(const DebugVariables *variables)
{
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < variables->all->len; i++) {
        const DebugVariable *variable = variables->all->pdata[i];
        if (variable->is_users && debug_variable_named(variables, variable->name) == variable)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", variable->name);
    }
    return g_string_free(names, false);
}
