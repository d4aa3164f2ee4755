#include "programs/server/kernel.h"

static void kernel_free(void *pointer)
{
    LoadedKernel *kernel = pointer;
    program_free(kernel->program);
    machine_code_free(kernel->machine);
    g_free(kernel);
}

// A host may write to a variable that kernels only read.
static bool place_variable(LoadedProgram *program, const CodeSymbol *symbol, GError **error)
{
    const CodeObject *object = program->code->machine->object;
    const CodeSection *section = code_object_section_at(object, symbol->address);
    if (!section || section->is_code ||
        symbol->size > section->address + section->size - symbol->address)
        return true;
    const DeviceAllocation *allocation = device_memory_allocate(
        program->memory, symbol->size, MEMORY_VARIABLE, symbol->name, !section->is_writable);
    if (!allocation)
        return error_fail(error, ERROR_SYSTEM, "%s: the device has no room for @%s", object->name,
                          symbol->name);
    memcpy(program->memory->bytes + allocation->offset, code_object_bytes(object, symbol->address),
           symbol->size);
    g_ptr_array_add(program->variables, (void *)allocation);
    return true;
}

static bool place_variables(LoadedProgram *program, GError **error)
{
    const GArray *symbols = program->code->machine->object->symbols;
    g_autoptr(GHashTable) placed = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < symbols->len; i++) {
        const CodeSymbol *symbol = &g_array_index(symbols, CodeSymbol, i);
        if (symbol->is_variable && symbol->is_defined && symbol->size &&
            !g_str_has_suffix(symbol->name, DESCRIPTOR_SUFFIX) &&
            g_hash_table_add(placed, (void *)symbol->name) &&
            !place_variable(program, symbol, error))
            return false;
    }
    return true;
}

LoadedProgram *loaded_program_new(ProgramCode *code, DeviceMemory *memory, GError **error)
{
    LoadedProgram *program = g_new(LoadedProgram, 1);
    *program = (LoadedProgram){
        .code = code,
        .memory = memory,
        .variables = g_ptr_array_new(),
        .kernels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, kernel_free)};
    if (code->machine && !place_variables(program, error))
        g_clear_pointer(&program, loaded_program_free);
    return program;
}

void loaded_program_free(LoadedProgram *program)
{
    for (guint i = 0; i < program->variables->len; i++)
        device_memory_release(program->memory,
                              ((DeviceAllocation *)program->variables->pdata[i])->buffer.address);
    g_ptr_array_unref(program->variables);
    g_hash_table_unref(program->kernels);
    g_clear_pointer(&program->backend, backend_free);
    ir_module_free(program->written);
    g_clear_pointer(&program->verdicts, verdicts_free);
    code_pack_free(program->pack);
    program_code_free(program->code);
    g_free(program);
}

static bool is_kernel(const IrFunction *function)
{
    return function && ir_target(function).convention == CONVENTION_KERNEL;
}

GPtrArray *loaded_program_symbols(const LoadedProgram *program)
{
    const ProgramCode *code = program->code;
    GPtrArray *symbols = g_ptr_array_new();
    for (guint i = 0; code->machine && i < code->machine->kernels->len; i++)
        g_ptr_array_add(symbols,
                        (void *)((Signature *)code->machine->kernels->pdata[i])->name.symbol);
    for (uint32_t i = 0; code->module && i < code->module->function_count; i++)
        if (is_kernel(code->module->functions[i]))
            g_ptr_array_add(symbols, (void *)code->module->functions[i]->name);
    return symbols;
}

void host_launch_lend(HostLaunch *host, const DeviceAllocation *allocation)
{
    HostBuffer buffer = allocation->buffer;
    buffer.name = g_strdup(buffer.name);
    g_bytes_ref(buffer.bytes);
    g_array_append_val(host->buffers, buffer);
}

static bool prepare_machine_code(LoadedKernel *kernel, const char *symbol, GError **error)
{
    const LoadedProgram *program = kernel->owner;
    const Signature *signature = machine_module_kernel(program->code->machine, symbol, NULL);
    if (!signature || !g_str_equal(signature->name.symbol, symbol))
        return error_fail(error, ERROR_NO_FUNCTION, "there is no kernel @%s", symbol);
    g_autoptr(HostLaunch) variables = host_launch_new();
    for (guint i = 0; i < program->variables->len; i++)
        host_launch_lend(variables, program->variables->pdata[i]);
    kernel->machine = machine_code_new(
        program->code->machine,
        &(MachineEntry){signature->name.symbol, signature, .host = variables}, error);
    kernel->executable = kernel->machine ? &kernel->machine->executable : NULL;
    return kernel->machine;
}

static bool prepare_ir(LoadedKernel *kernel, const char *symbol, GError **error)
{
    kernel->function = ir_module_find(kernel->owner->code->module, symbol);
    if (!is_kernel(kernel->function) || kernel->owner->code->is_part)
        return error_fail(error, ERROR_NO_FUNCTION, "there is no kernel @%s", symbol);
    kernel->program = program_new(kernel->function, (ProgramOptions){0}, error);
    kernel->executable = kernel->program ? program_executable(kernel->program) : NULL;
    return kernel->program;
}

static bool check_slots(const Executable *executable, GError **error)
{
    const KernelName *name = &executable->signature->name;
    for (guint i = 0; i < executable->variables->len; i++) {
        const Object *image = &((const Variable *)executable->variables->pdata[i])->image;
        if (image->region == REGION_GLOBAL &&
            slot_of((Address){REGION_GLOBAL, image->base}) == FIRST_HOST_SLOT - 1)
            return error_fail(error, ERROR_INPUT,
                              "%s: @%s is past the limit of %d arguments and constants", name->file,
                              name->label, FIRST_HOST_SLOT - FIRST_FREE_SLOT - 1);
    }
    return true;
}

LoadedKernel *loaded_program_kernel(LoadedProgram *program, const char *symbol, GError **error)
{
    LoadedKernel *kernel = g_hash_table_lookup(program->kernels, symbol);
    if (kernel)
        return kernel;
    kernel = g_new(LoadedKernel, 1);
    *kernel = (LoadedKernel){.owner = program};
    if ((program->code->machine ? prepare_machine_code : prepare_ir)(kernel, symbol, error) &&
        check_slots(kernel->executable, error))
        g_hash_table_insert(program->kernels, g_strdup(symbol), kernel);
    else
        g_clear_pointer(&kernel, kernel_free);
    return kernel;
}
