#include "ir/entries.h"

#include "ir/attributes.h"
#include "ir/names.h"
#include "ir/support/symbols.h"
#include "ir/target.h"

enum { NAMES_SHOWN = 12 };

static char *list_names(IrFunction *const *functions, uint32_t count)
{
    GString *list = g_string_new(NULL);
    for (uint32_t i = 0; i < MIN(count, NAMES_SHOWN); i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", ir_function_label(functions[i]));
    if (count > NAMES_SHOWN)
        g_string_append_printf(list, " and %u more", count - NAMES_SHOWN);
    return g_string_free(list, false);
}

// Of a source file with kernels, only those are launched unasked.
static GPtrArray *candidates(const IrModule *module)
{
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    g_autoptr(GPtrArray) kernels = g_ptr_array_new();
    for (uint32_t i = 0; i < module->function_count; i++) {
        IrFunction *function = module->functions[i];
        if (!ir_function_is_incidental(function))
            g_ptr_array_add(own, function);
        if (module->is_compiled && ir_target(function).convention == CONVENTION_KERNEL)
            g_ptr_array_add(kernels, function);
    }
    return g_ptr_array_ref(kernels->len ? kernels : own);
}

static bool add_named(const IrModule *module, const char *name, GPtrArray *entries, GError **error)
{
    const char *bare = name + (*name == '@');
    IrFunction *exact = ir_module_find(module, name);
    if (exact || (exact = ir_module_find(module, bare)))
        g_ptr_array_add(entries, exact);
    // A name as reports give it is never ambiguous.
    for (int round = 0; round < 2 && !entries->len; round++) {
        for (uint32_t i = 0; i < module->function_count; i++) {
            IrFunction *function = module->functions[i];
            if (!ir_function_is_incidental(function) && symbol_answers_to(function->name, bare) &&
                (round || g_str_equal(ir_function_label(function), bare)))
                g_ptr_array_add(entries, function);
        }
    }
    if (entries->len)
        return true;
    g_autoptr(GPtrArray) choices = candidates(module);
    g_autofree char *list = list_names((IrFunction **)choices->pdata, choices->len);
    return error_fail(error, ERROR_USAGE,
                      "%s: no function is called '%s'; give --kernel one of: %s", module->path,
                      name, list);
}

static void mark_reachable(const IrFunction *root, bool *reached)
{
    g_autoptr(GPtrArray) work = g_ptr_array_new();
    g_ptr_array_add(work, (void *)root);
    while (work->len) {
        const IrFunction *function = work->pdata[--work->len];
        for (uint32_t i = 0; !reached[function->index] && i < function->value_count; i++) {
            const IrValue *value = &function->values[i];
            IrFunction *callee = value->opcode == LLVMCall
                                     ? ir_module_function(root->module, ir_callee(value->llvm))
                                     : NULL;
            if (callee)
                g_ptr_array_add(work, callee);
        }
        reached[function->index] = true;
    }
}

static void add_all_entries(const IrModule *module, GPtrArray *entries)
{
    g_autofree bool *reached = g_new0(bool, module->function_count);
    g_autoptr(GPtrArray) choices = candidates(module);
    // Those that anyone can call come first, then those that nothing calls, then dead recursion.
    for (int round = 0; round < 3; round++) {
        for (guint choice = 0; choice < choices->len; choice++) {
            IrFunction *function = choices->pdata[choice];
            uint32_t i = function->index;
            bool is_entry = round == 0   ? !ir_callers_are_known(function)
                            : round == 1 ? !reached[i] && !LLVMGetFirstUse(function->llvm)
                                         : !reached[i];
            if (is_entry) {
                g_ptr_array_add(entries, function);
                mark_reachable(function, reached);
            }
        }
    }
}

GPtrArray *ir_entries(const IrModule *module, const char *name, GError **error)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    add_all_entries(module, entries);
    if (!entries->len) {
        error_fail(error, ERROR_NO_FUNCTION,
                   module->is_compiled
                       ? "%s: no kernel is defined here"
                       : "%s: no function is defined here; wavesim needs a `define`",
                   module->path);
        return NULL;
    }
    if (name)
        g_ptr_array_set_size(entries, 0);
    return !name || add_named(module, name, entries, error) ? g_steal_pointer(&entries) : NULL;
}

const IrFunction *ir_single_entry(const IrModule *module, const char *name, GError **error)
{
    g_autoptr(GPtrArray) entries = ir_entries(module, name, error);
    if (!entries)
        return NULL;
    g_autoptr(GPtrArray) kernels = g_ptr_array_new();
    for (guint i = 0; i < entries->len; i++)
        if (ir_target(entries->pdata[i]).convention != CONVENTION_FUNCTION)
            g_ptr_array_add(kernels, entries->pdata[i]);
    const GPtrArray *choices = kernels->len ? kernels : entries;
    if (choices->len == 1)
        return choices->pdata[0];
    g_autofree char *list = list_names((IrFunction **)choices->pdata, choices->len);
    error_fail(error, ERROR_USAGE,
               "%s: there are several functions to run; give --kernel one of: %s", module->path,
               list);
    return NULL;
}
