#include "ir/names.h"

#include "ir/attributes.h"
#include "ir/libraries.h"
#include "ir/position.h"
#include "ir/support/symbols.h"
#include "ir/target.h"
#include "ir/text.h"

#define KERNEL_COPY "__clang_ocl_kern_imp_"

// By label: how many functions have it.
static void *count_labels(const IrModule *module)
{
    GHashTable *counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t i = 0; i < module->function_count; i++) {
        char *label = symbol_label(module->functions[i]->name);
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, label));
        g_hash_table_insert(counts, label, GUINT_TO_POINTER(count + 1));
    }
    return counts;
}

static bool is_overloaded(const IrFunction *function, const char *name)
{
    GHashTable *counts = ir_module_derive(function->module, "label counts", count_labels,
                                          (GDestroyNotify)g_hash_table_unref);
    return GPOINTER_TO_UINT(g_hash_table_lookup(counts, name)) > 1;
}

const char *ir_function_label(const IrFunction *function)
{
    if (!function->module->is_compiled)
        return function->name;
    g_autofree char *name = symbol_label(function->name);
    g_autofree char *full =
        is_overloaded(function, name) ? symbol_full_label(function->name) : NULL;
    return g_string_chunk_insert_const(function->module->strings, full ? full : name);
}

char *ir_argument_record(const IrValue *argument, const char *kind)
{
    LLVMValueRef node = ir_metadata(argument->function->llvm, kind);
    if (!node || LLVMGetMDNodeNumOperands(node) != argument->function->argument_count)
        return NULL;
    g_autofree LLVMValueRef *names = g_new(LLVMValueRef, argument->function->argument_count);
    LLVMGetMDNodeOperands(node, names);
    unsigned length = 0;
    const char *name =
        names[argument->index] ? LLVMGetMDString(names[argument->index], &length) : NULL;
    return length ? g_strndup(name, length) : NULL;
}

const char *ir_argument_label(const IrValue *argument)
{
    const char *raw = ir_raw_name(argument->llvm);
    g_autofree char *name = NULL;
    if (g_str_has_suffix(raw, ".coerce"))
        name = g_strndup(raw, strlen(raw) - strlen(".coerce"));
    else if (*raw)
        return raw;
    else if (!(name = ir_argument_record(argument, "kernel_arg_name")))
        return ir_value_name(argument) + 1;
    return g_string_chunk_insert_const(argument->function->module->strings, name);
}

bool ir_is_kernel_copy(const IrFunction *function, const IrFunction *kernel)
{
    return g_str_has_prefix(function->name, KERNEL_COPY) &&
           g_str_equal(function->name + strlen(KERNEL_COPY), kernel->name);
}

bool ir_function_is_incidental(const IrFunction *function)
{
    if (ir_is_linked_in(function))
        return true;
    if (g_str_has_prefix(function->name, KERNEL_COPY))
        return !LLVMGetFirstUse(function->llvm) &&
               ir_module_find(function->module, function->name + strlen(KERNEL_COPY));
    return function->module->is_compiled && ir_target(function).convention == CONVENTION_FUNCTION &&
           !ir_function_is_in_main_file(function);
}
