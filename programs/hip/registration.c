// The calls that clang puts in a program's constructors. They do not reach the device, unless there
// is a managed variable, which the host may use before any other call.
#include "programs/hip/module.h"

enum { FAT_BINARY_MAGIC = 0x48495046 };

typedef struct {
    uint32_t magic, version;
    const uint8_t *bundle;
} FatBinary;

HIP_API void *__hipRegisterFatBinary(const FatBinary *binary)
{
    LOCK_RUNTIME(runtime);
    if (!binary || binary->magic != FAT_BINARY_MAGIC || binary->version != 1 || !binary->bundle) {
        hip_refuse("this kind of fat binary");
        return NULL;
    }
    return module_new(runtime, (Image){binary->bundle, UNKNOWN_SIZE});
}

HIP_API void __hipUnregisterFatBinary(void *module)
{
    LOCK_RUNTIME(runtime);
    if (runtime_find(runtime, TABLE_MODULES, module))
        module_free(runtime, module);
}

// If this fails, the symbol's first use does.
static Symbol *add(Runtime *runtime, void *module, SymbolKind kind, const void *key,
                   const char *name)
{
    return runtime_find(runtime, TABLE_MODULES, module)
               ? module_add_symbol(runtime, module, kind, key, name)
               : NULL;
}

// This and the next have more arguments, which say nothing that the code object does not.
HIP_API void __hipRegisterFunction(void *module, const void *stub, const char *name)
{
    LOCK_RUNTIME(runtime);
    add(runtime, module, SYMBOL_KERNEL, stub, name);
}

HIP_API void __hipRegisterVar(void *module, const void *shadow, const char *name)
{
    LOCK_RUNTIME(runtime);
    add(runtime, module, SYMBOL_VARIABLE, shadow, name);
}

HIP_API void __hipRegisterManagedVar(void *module, void **pointer, void *first_value,
                                     const char *name, size_t size)
{
    LOCK_RUNTIME(runtime);
    // Another fat binary may have placed it.
    bool is_placed = *pointer;
    if (!is_placed)
        *pointer = first_value;
    Symbol *symbol = add(runtime, module, SYMBOL_MANAGED, pointer, name);
    if (symbol) {
        symbol->managed.pointer = pointer;
        symbol->managed.size = size;
        symbol->managed.is_placed = is_placed && *pointer != first_value;
        // Loading tries again, and has someone to return the error to.
        symbol_place(symbol);
    }
}

// A program may have these without using them. The calls that would bind one are refused.
HIP_API void __hipRegisterTexture(void *module, const void *shadow, const char *name)
{
    __hipRegisterVar(module, shadow, name);
}

HIP_ALIAS(__hipRegisterSurface, __hipRegisterTexture);
