#include "programs/hip/module.h"

#include <stdlib.h>
#include <string.h>

// Clang makes a managed variable `x` a pointer, and puts its first value in `x.managed`.
#define MANAGED_SUFFIX ".managed"

Module *module_new(Runtime *runtime, Image fat_binary)
{
    Module *module = runtime_new_handle(runtime, TABLE_MODULES, sizeof *module);
    if (module) {
        module->fat_binary = fat_binary;
        module->next = runtime->modules;
        runtime->modules = module;
    }
    return module;
}

static Table symbol_table(const Module *module)
{
    return module->fat_binary.bytes ? TABLE_HOST_SYMBOLS : TABLE_FUNCTIONS;
}

Symbol *module_add_symbol(Runtime *runtime, Module *module, SymbolKind kind, const void *key,
                          const char *name)
{
    size_t size = strlen(name) + 1;
    Symbol *symbol = malloc(sizeof *symbol + size);
    if (!symbol)
        return NULL;
    *symbol = (Symbol){key ? key : symbol, module->symbols, module, kind};
    memcpy(symbol->name, name, size);
    // Several fat binaries have the kernel of a template that their sources share. The first
    // counts.
    if (!runtime_add(runtime, symbol_table(module), symbol) &&
        !runtime_find(runtime, symbol_table(module), symbol->key)) {
        free(symbol);
        return NULL;
    }
    return module->symbols = symbol;
}

void module_unload(Module *module)
{
    for (Symbol *symbol = module->symbols; symbol; symbol = symbol->next) {
        device_kernel_free(symbol->kernel);
        symbol->kernel = NULL;
    }
    device_unload(module->program);
    module->program = NULL;
}

void module_forget_parent(Module *module)
{
    module_unload(module);
    for (Symbol *symbol = module->symbols; symbol; symbol = symbol->next)
        symbol->managed.is_placed = false;
}

// The buffers of managed variables stay, since the application's destructors may still read them.
void module_free(Runtime *runtime, Module *module)
{
    module_unload(module);
    for (Symbol *symbol; (symbol = module->symbols); free(symbol)) {
        module->symbols = symbol->next;
        if (runtime_find(runtime, symbol_table(module), symbol->key) == symbol)
            runtime_remove(runtime, symbol_table(module), symbol->key);
    }
    Module **link = &runtime->modules;
    while (*link != module)
        link = &(*link)->next;
    *link = module->next;
    runtime_free_handle(runtime, TABLE_MODULES, module);
}

// The program's own fat binaries are registered after those of its libraries, so they count most.
void modules_choose_gpu(Runtime *runtime)
{
    Bundle *common = calloc(2, sizeof *common);
    if (!common)
        return;
    Bundle *other = common + 1;
    for (const Module *module = runtime->modules; module; module = module->next) {
        if (!bundle_read(module->fat_binary, other))
            continue;
        if (common->count)
            bundle_intersect(common, other);
        else
            *common = *other;
    }
    // If none fits, loading will say so.
    if (common->count)
        bundle_choose(common, &(Image){0});
    free(common);
}

static const DeviceBuffer *find_variable(const DeviceProgram *program, const char *name,
                                         const char *suffix)
{
    size_t length = strlen(name);
    for (size_t i = 0; program && i < program->variable_count; i++) {
        const DeviceVariable *variable = &program->variables[i];
        if (!strncmp(variable->name, name, length) && !strcmp(variable->name + length, suffix))
            return &variable->buffer;
    }
    return NULL;
}

bool module_variable(const Module *module, const char *name, DeviceBuffer *buffer)
{
    const DeviceBuffer *found = find_variable(module->program, name, MANAGED_SUFFIX);
    if (found || (found = find_variable(module->program, name, "")))
        *buffer = *found;
    return found;
}

hipError_t symbol_place(Symbol *symbol)
{
    if (symbol->managed.is_placed)
        return hipSuccess;
    DeviceBuffer buffer;
    size_t size = symbol->managed.size;
    hipError_t error =
        hip_error_of(device_allocate(size ? size : 1, MEMORY_MANAGED, false, &buffer));
    if (!error)
        *symbol->managed.pointer = memcpy(buffer.bytes, *symbol->managed.pointer, size);
    symbol->managed.is_placed = !error;
    return error;
}

static void set_pointer(const DeviceBuffer *pointer, uint64_t address)
{
    if (pointer && pointer->size == sizeof address)
        memcpy(pointer->bytes, &address, sizeof address);
}

// A variable that the host does not share stays where the code object has it.
static hipError_t link_managed_variables(Module *module)
{
    const DeviceProgram *program = module->program;
    for (size_t i = 0; i < program->variable_count; i++) {
        const DeviceVariable *variable = &program->variables[i];
        const DeviceBuffer *value = find_variable(program, variable->name, MANAGED_SUFFIX);
        if (value)
            set_pointer(&variable->buffer, value->address);
    }
    for (Symbol *symbol = module->symbols; symbol; symbol = symbol->next) {
        if (symbol->kind != SYMBOL_MANAGED)
            continue;
        hipError_t error = symbol_place(symbol);
        if (error)
            return error;
        set_pointer(find_variable(program, symbol->name, ""), (uintptr_t)*symbol->managed.pointer);
    }
    return hipSuccess;
}

hipError_t module_load(Runtime *runtime, Module *module, Image image)
{
    if (module->program)
        return hipSuccess;
    // Not runtime_open, since without a fat binary it is this image that settles the GPU.
    if (!runtime->is_open)
        modules_choose_gpu(runtime);
    hipError_t error = runtime_check_version(runtime);
    Image code;
    if (error || (error = image_code_object(image, &code)))
        return error;
    char *log;
    error = hip_error_of(device_load(code.bytes, code.size, &module->program, &log));
    free(log);
    if (!error && (error = link_managed_variables(module)))
        module_unload(module);
    return error;
}

hipError_t symbol_load_kernel(Runtime *runtime, Symbol *symbol)
{
    Module *module = symbol->module;
    hipError_t error = module_load(runtime, module, module->fat_binary);
    if (error || symbol->kernel)
        return error;
    return hip_error_of(device_kernel(module->program, symbol->name, &symbol->kernel));
}

hipError_t function_kernel(Runtime *runtime, const void *key, const DeviceKernel **kernel)
{
    Symbol *symbol = runtime_find(runtime, TABLE_HOST_SYMBOLS, key);
    if (!symbol)
        symbol = runtime_find(runtime, TABLE_FUNCTIONS, key);
    if (!symbol || symbol->kind != SYMBOL_KERNEL)
        return hipErrorInvalidDeviceFunction;
    hipError_t error = runtime_open(runtime);
    if (!error)
        error = symbol_load_kernel(runtime, symbol);
    *kernel = symbol->kernel;
    return error == hipErrorNotFound ? hipErrorInvalidDeviceFunction : error;
}

// Host code takes the address of a managed variable by reading its pointer.
static bool is_managed_variable(const Runtime *runtime, const void *address)
{
    for (const Module *module = runtime->modules; module; module = module->next)
        for (const Symbol *symbol = module->symbols; symbol; symbol = symbol->next)
            if (symbol->kind == SYMBOL_MANAGED && *symbol->managed.pointer == address)
                return true;
    return false;
}

hipError_t host_symbol_variable(Runtime *runtime, const void *key, DeviceBuffer *buffer)
{
    Symbol *symbol = runtime_find(runtime, TABLE_HOST_SYMBOLS, key);
    if (!symbol || symbol->kind != SYMBOL_VARIABLE)
        return is_managed_variable(runtime, key) && device_find((uintptr_t)key, buffer)
                   ? hipSuccess
                   : hipErrorInvalidSymbol;
    hipError_t error = module_load(runtime, symbol->module, symbol->module->fat_binary);
    if (error)
        return error;
    return module_variable(symbol->module, symbol->name, buffer) ? hipSuccess
                                                                 : hipErrorInvalidSymbol;
}
