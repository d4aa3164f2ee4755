#include "ir/support/symbols.h"
#include "sim/isa/object/metadata.h"
#include "sim/isa/program.h"

enum { NAMES_LISTED = 12 };

MachineModule *machine_module_new(const char *name, GBytes *file, unsigned gfx, GError **error)
{
    g_autoptr(MachineModule) module = g_new(MachineModule, 1);
    *module =
        (MachineModule){code_object_load(name, file, gfx, error), NULL, g_string_chunk_new(256)};
    if (module->object)
        module->kernels = metadata_signatures(module->object, module->strings, error);
    return module->kernels ? g_steal_pointer(&module) : NULL;
}

void machine_module_free(MachineModule *module)
{
    if (!module)
        return;
    g_clear_pointer(&module->kernels, g_ptr_array_unref);
    for (size_t i = 0; i < G_N_ELEMENTS(module->disassemblers); i++)
        g_clear_pointer(&module->disassemblers[i], disassembler_unref);
    g_clear_pointer(&module->object, code_object_unref);
    g_string_chunk_free(module->strings);
    g_free(module);
}

Disassembler *machine_module_disassembler(const MachineModule *module, unsigned wave_size,
                                          GError **error)
{
    Disassembler **kept = &((MachineModule *)module)->disassemblers[wave_size == 64];
    if (!*kept)
        *kept = disassembler_new(module->object, wave_size, error);
    return *kept;
}

// Free with g_free.
static char *list_symbols(const GPtrArray *kernels)
{
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < MIN(kernels->len, NAMES_LISTED); i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "",
                               ((const Signature *)kernels->pdata[i])->name.symbol);
    if (kernels->len > NAMES_LISTED)
        g_string_append_printf(list, " and %u more", kernels->len - NAMES_LISTED);
    return g_string_free(list, false);
}

const Signature *machine_module_kernel(const MachineModule *module, const char *name,
                                       GError **error)
{
    const char *bare = name ? name + (*name == '@') : NULL;
    g_autoptr(GPtrArray) fitting = g_ptr_array_new();
    for (guint i = 0; i < module->kernels->len; i++) {
        Signature *kernel = module->kernels->pdata[i];
        if (g_strcmp0(kernel->name.symbol, bare) == 0)
            return kernel;
        if (!bare || symbol_answers_to(kernel->name.symbol, bare))
            g_ptr_array_add(fitting, kernel);
    }
    if (fitting->len == 1)
        return fitting->pdata[0];
    g_autofree char *list = list_symbols(fitting->len ? fitting : module->kernels);
    if (!module->kernels->len)
        error_fail(error, ERROR_NO_FUNCTION,
                   "%s: its metadata names no kernel; only kernels for amdhsa can be launched "
                   "without their IR",
                   module->object->name);
    else if (fitting->len)
        error_fail(error, ERROR_USAGE, "%s: there are %u kernels%s; give --kernel one of: %s",
                   module->object->name, fitting->len, name ? " of that name" : "", list);
    else
        error_fail(error, ERROR_USAGE, "%s: no kernel is called '%s'; give --kernel one of: %s",
                   module->object->name, name, list);
    return NULL;
}
