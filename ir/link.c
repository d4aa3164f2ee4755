// Links the device libraries into IR that calls them.
#include "ir/libraries.h"

#include "ir/attributes.h"
#include "ir/fences.h"
#include "ir/position.h"
#include "ir/target.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Linker.h>

#define LINKED_IN "wavesim-library"

bool ir_may_be_in_library(const char *name)
{
    static const char *const prefixes[] = {
        "_Z",    "__ockl_",   "__ocml_", "__oclc_", "__atomic_work_item_fence", "__work_group_",
        "__to_", "__enqueue_"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(name, prefixes[i]))
            return true;
    return false;
}

// Names that start so belong to the language's own libraries.
bool ir_is_known_by_name(const char *name)
{
    return g_str_has_prefix(name, "__") || ir_may_be_in_library(name);
}

bool ir_is_linked_in(const IrFunction *function)
{
    return LLVMGetStringAttributeAtIndex(function->llvm, LLVMAttributeFunctionIndex, LINKED_IN,
                                         strlen(LINKED_IN));
}

bool ir_is_library_code(const IrFunction *function)
{
    if (!LLVMGetSubprogram(function->llvm))
        return function->module->is_compiled || ir_is_linked_in(function);
    unsigned length = 0;
    const char *raw = LLVMGetDebugLocFilename(function->llvm, &length);
    g_autofree char *file = g_strndup(length ? raw : "", length);
    return !ir_function_is_in_main_file(function) &&
           (g_str_has_prefix(file, "/usr/") ||
            (ir_rocm_root() && g_str_has_prefix(file, ir_rocm_root())));
}

bool ir_uses_libraries(const IrModule *module)
{
    return LLVMGetNamedMetadataNumOperands(module->llvm, "opencl.ocl.version") > 0;
}

bool ir_differ_only_in_events(LLVMTypeRef called, LLVMTypeRef defined)
{
    unsigned count = LLVMCountParamTypes(called);
    LLVMTypeRef event = LLVMGetReturnType(called), their_event = LLVMGetReturnType(defined);
    if (!count || event == their_event || LLVMGetTypeKind(event) != LLVMPointerTypeKind ||
        LLVMGetTypeKind(their_event) != LLVMPointerTypeKind)
        return false;
    g_autofree LLVMTypeRef *parameters = g_new(LLVMTypeRef, count);
    LLVMGetParamTypes(called, parameters);
    bool takes_event = parameters[count - 1] == event;
    parameters[count - 1] = their_event;
    return takes_event && LLVMFunctionType(their_event, parameters, count, false) == defined;
}

static bool is_wanted(LLVMValueRef global)
{
    return LLVMIsDeclaration(global) && LLVMGetFirstUse(global) &&
           ir_may_be_in_library(ir_raw_name(global));
}

static bool wants_libraries(LLVMModuleRef module)
{
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function))
        if (is_wanted(function))
            return true;
    for (LLVMValueRef variable = LLVMGetFirstGlobal(module); variable;
         variable = LLVMGetNextGlobal(variable))
        if (is_wanted(variable))
            return true;
    return false;
}

static void rename_global(LLVMValueRef global, const char *name)
{
    LLVMSetValueName2(global, name, strlen(name));
}

// Older clangs, and so older libraries, spell out the generic address space in mangled names.
static void respell(LLVMModuleRef module, LLVMValueRef theirs)
{
    if (!strstr(ir_raw_name(theirs), "U3AS0"))
        return;
    g_autoptr(GString) name = g_string_new(ir_raw_name(theirs));
    g_string_replace(name, "U3AS0", "", 0);
    if (LLVMGetNamedFunction(module, name->str))
        rename_global(theirs, name->str);
}

// A declaration takes the library's definition only if it matches it. The library's printf is not
// taken: it only stands in for the backend's.
static bool may_resolve(LLVMValueRef own, LLVMValueRef theirs)
{
    LLVMValueRef function = LLVMIsAGlobalAlias(theirs) ? LLVMAliasGetAliasee(theirs) : theirs;
    return LLVMIsAFunction(function) && ir_may_be_in_library(ir_raw_name(own)) &&
           (LLVMGlobalGetValueType(own) == LLVMGlobalGetValueType(function) ||
            ir_differ_only_in_events(LLVMGlobalGetValueType(own),
                                     LLVMGlobalGetValueType(function))) &&
           LLVMGetFunctionCallConv(own) == LLVMGetFunctionCallConv(function);
}

// Names the library's functions so that they meet the user's declarations, and nothing else of
// theirs.
static void match_names(const IrModule *module, LLVMModuleRef library, GHashTable *users)
{
    for (LLVMValueRef theirs = LLVMGetFirstFunction(library); theirs;
         theirs = LLVMGetNextFunction(theirs))
        respell(module->llvm, theirs);
    for (LLVMValueRef theirs = LLVMGetFirstGlobalAlias(library); theirs;
         theirs = LLVMGetNextGlobalAlias(theirs))
        respell(module->llvm, theirs);
    for (LLVMValueRef own = LLVMGetFirstFunction(module->llvm); own;
         own = LLVMGetNextFunction(own)) {
        const char *name = ir_raw_name(own);
        LLVMValueRef theirs = LLVMGetNamedFunction(library, name);
        theirs = theirs ? theirs : LLVMGetNamedGlobalAlias(library, name, strlen(name));
        if (!theirs || !g_hash_table_contains(users, name) || LLVMGetIntrinsicID(own) ||
            (!ir_module_function(module, own) && may_resolve(own, theirs)))
            continue;
        g_autofree char *hidden = g_strconcat(name, ".library", NULL);
        rename_global(theirs, hidden);
    }
}

// Only what the module uses is read and linked, since the libraries' functions are linkonce.
static bool link_library(IrModule *module, const char *path, GHashTable *users, GError **error)
{
    LLVMMemoryBufferRef buffer;
    LLVMModuleRef library;
    char *message = NULL;
    bool readable = !LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message) &&
                    !LLVMGetBitcodeModuleInContext2(module->context, buffer, &library);
    LLVMDisposeMessage(message);
    if (!readable)
        return error_fail(error, ERROR_TOOL, "%s: cannot read the device library %s", module->path,
                          path);
    match_names(module, library, users);
    return !LLVMLinkModules2(module->llvm, library) ||
           error_fail(error, ERROR_INPUT, "%s: cannot be linked with the device library %s",
                      module->path, path);
}

static LibraryChoice choice_for(const IrModule *module)
{
    const IrFunction *model = module->functions[0];
    for (uint32_t i = module->function_count; i-- > 0;)
        if (ir_target(module->functions[i]).convention == CONVENTION_KERNEL)
            model = module->functions[i];
    GpuTarget target = ir_target(model);
    return (LibraryChoice){.gfx = target.gfx ? target.gfx : 0x900,
                           .wave_size = target.wave_size,
                           .code_object = ir_code_object_version(module),
                           .for_opencl = true,
                           .for_hip =
                               LLVMGetNamedFunction(module->llvm, "__atomic_work_item_fence")};
}

static bool link_all(IrModule *module, const GPtrArray *libraries, GError **error)
{
    g_autoptr(GHashTable) users = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (LLVMValueRef function = LLVMGetFirstFunction(module->llvm); function;
         function = LLVMGetNextFunction(function))
        g_hash_table_add(users, g_strdup(ir_raw_name(function)));
    ir_define_fences(module->llvm);
    for (guint i = 0; i < libraries->len && wants_libraries(module->llvm); i++)
        if (!link_library(module, libraries->pdata[i], users, error))
            return false;
    for (LLVMValueRef function = LLVMGetFirstFunction(module->llvm); function;
         function = LLVMGetNextFunction(function))
        if (!LLVMIsDeclaration(function) && !ir_module_function(module, function))
            LLVMAddTargetDependentFunctionAttr(function, LINKED_IN, "");
    return true;
}

bool ir_link_libraries(IrModule *module, GError **error)
{
    if (!module->function_count || !wants_libraries(module->llvm))
        return true;
    LibraryChoice choice = choice_for(module);
    g_autoptr(GPtrArray) libraries = ir_device_libraries(&choice, NULL);
    module->lacks_libraries = !libraries;
    if (libraries && !link_all(module, libraries, error))
        return false;
    ir_module_reindex(module);
    return true;
}
