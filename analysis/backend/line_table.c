#include "analysis/backend/line_table.h"

#include "ir/position.h"

#include <llvm-c/DebugInfo.h>

static void add_function(LLVMDIBuilderRef builder, LLVMMetadataRef file, const IrFunction *function,
                         const IrFunction *given)
{
    uint32_t line = ir_function_position(given).line;
    LLVMMetadataRef type =
                        LLVMDIBuilderCreateSubroutineType(builder, file, NULL, 0, LLVMDIFlagZero),
                    scope = LLVMDIBuilderCreateFunction(
                        builder, file, function->name, strlen(function->name), "", 0, file, line,
                        type, false, true, line, LLVMDIFlagZero, true);
    LLVMSetSubprogram(function->llvm, scope);
    for (uint32_t i = function->argument_count; i < function->value_count; i++)
        LLVMInstructionSetDebugLoc(function->values[i].llvm,
                                   LLVMDIBuilderCreateDebugLocation(
                                       function->module->context,
                                       ir_value_position(&given->values[i]).line, 0, scope, NULL));
}

static void add_line_table(IrModule *module, const IrModule *given)
{
    static const char version[] = "Debug Info Version";
    LLVMDIBuilderRef builder = LLVMCreateDIBuilder(module->llvm);
    LLVMMetadataRef file =
        LLVMDIBuilderCreateFile(builder, given->path, strlen(given->path), ".", 1);
    LLVMDIBuilderCreateCompileUnit(builder, LLVMDWARFSourceLanguageC, file, "", 0, true, "", 0, 0,
                                   "", 0, LLVMDWARFEmissionLineTablesOnly, 0, false, false, "", 0,
                                   "", 0);
    for (uint32_t i = 0; i < module->function_count; i++) {
        const IrFunction *function = module->functions[i],
                         *own = ir_module_find(given, function->name);
        if (own && own->value_count == function->value_count && ir_function_position(own).line)
            add_function(builder, file, function, own);
    }
    LLVMDIBuilderFinalize(builder);
    LLVMDisposeDIBuilder(builder);
    if (!LLVMGetModuleFlag(module->llvm, version, strlen(version)))
        LLVMAddModuleFlag(module->llvm, LLVMModuleFlagBehaviorWarning, version, strlen(version),
                          LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(module->context),
                                                           LLVMDebugMetadataVersion(), false)));
}

// Unwind tables come with the debug info, and are loaded too.
static bool has_same_code(const CodeObject *with_lines, const CodeObject *plain)
{
    for (guint i = 0; i < plain->sections->len; i++) {
        const CodeSection *own = &g_array_index(plain->sections, CodeSection, i),
                          *other = code_object_section_at(with_lines, own->address);
        if (own->is_code && own->size &&
            (!other || other->address != own->address || other->size != own->size ||
             memcmp(code_object_bytes(plain, own->address),
                    code_object_bytes(with_lines, own->address), own->size) != 0))
            return false;
    }
    return true;
}

Compilation *backend_compile_with_lines(const Backend *backend, const Compilation *like,
                                        const IrModule *given)
{
    bool has_own = LLVMGetNamedMetadataNumOperands(given->llvm, "llvm.dbg.cu");
    g_autoptr(IrModule) module =
        has_own || given->is_bitcode || given->is_compiled
            ? NULL
            : ir_module_parse(given->path, like->input.text, like->input.cpu, NULL);
    if (!module)
        return NULL;
    add_line_table(module, given);
    char *printed = ir_module_print(module);
    g_autoptr(GBytes) text = g_bytes_new_take(printed, strlen(printed));
    Compilation plan = *like;
    plan.input.text = text;
    plan.input.bitcode = NULL;
    g_autoptr(Compilation) again = backend_compile_again(backend, &plan, NULL, NULL);
    return again && again->machine && has_same_code(again->machine->object, like->machine->object)
               ? g_steal_pointer(&again)
               : NULL;
}
