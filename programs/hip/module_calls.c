// The calls that load a module, and find what is in it.
#include "programs/hip/module.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static hipError_t load(hipModule_t *handle, Image image)
{
    LOCK_RUNTIME(runtime);
    if (!handle || !image.bytes)
        return hipErrorInvalidValue;
    Module *module = module_new(runtime, (Image){0});
    if (!module)
        return hipErrorOutOfMemory;
    hipError_t error = module_load(runtime, module, image);
    if (error)
        module_free(runtime, module);
    else
        *handle = (hipModule_t)module;
    return error;
}

static hipError_t load_file(hipModule_t *handle, int file)
{
    struct stat facts;
    void *bytes = fstat(file, &facts) == 0
                      ? mmap(NULL, facts.st_size, PROT_READ, MAP_PRIVATE, file, 0)
                      : MAP_FAILED;
    if (bytes == MAP_FAILED)
        return hipErrorInvalidImage;
    hipError_t error = load(handle, (Image){bytes, facts.st_size});
    munmap(bytes, facts.st_size);
    return error;
}

HIP_API hipError_t hipModuleLoad(hipModule_t *module, const char *path)
{
    int file = path ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (file < 0)
        return hip_result(path ? hipErrorFileNotFound : hipErrorInvalidValue);
    hipError_t error = load_file(module, file);
    close(file);
    return hip_result(error);
}

HIP_API hipError_t hipModuleLoadData(hipModule_t *module, const void *image)
{
    return hip_result(load(module, (Image){image, UNKNOWN_SIZE}));
}

// The options are for NVIDIA's compiler, and AMD's runtime does not read them either.
HIP_API hipError_t hipModuleLoadDataEx(hipModule_t *module, const void *image,
                                       UNUSED unsigned count, UNUSED hipJitOption *options,
                                       UNUSED void **values)
{
    return hipModuleLoadData(module, image);
}

static Module *find_module(Runtime *runtime, hipModule_t handle)
{
    Module *module = runtime_find(runtime, TABLE_MODULES, handle);
    return module && !module->fat_binary.bytes ? module : NULL;
}

HIP_API hipError_t hipModuleUnload(hipModule_t handle)
{
    LOCK_RUNTIME(runtime);
    Module *module = find_module(runtime, handle);
    if (!module)
        return hip_result(hipErrorInvalidHandle);
    module_free(runtime, module);
    return hipSuccess;
}

static Symbol *find_or_add_kernel(Runtime *runtime, Module *module, const char *name)
{
    for (Symbol *symbol = module->symbols; symbol; symbol = symbol->next)
        if (!strcmp(symbol->name, name))
            return symbol;
    return module_add_symbol(runtime, module, SYMBOL_KERNEL, NULL, name);
}

HIP_API hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t handle,
                                        const char *name)
{
    LOCK_RUNTIME(runtime);
    Module *module = find_module(runtime, handle);
    if (!module || !name)
        return hip_result(module ? hipErrorInvalidValue : hipErrorInvalidHandle);
    Symbol *symbol = find_or_add_kernel(runtime, module, name);
    return HIP_ANSWER(symbol ? symbol_load_kernel(runtime, symbol) : hipErrorOutOfMemory, function,
                      (hipFunction_t)symbol);
}

HIP_API hipError_t hipModuleGetGlobal(void **address, size_t *size, hipModule_t handle,
                                      const char *name)
{
    LOCK_RUNTIME(runtime);
    const Module *module = find_module(runtime, handle);
    if (!module || !name)
        return hip_result(module ? hipErrorInvalidValue : hipErrorInvalidHandle);
    DeviceBuffer buffer;
    if (!module_variable(module, name, &buffer))
        return hip_result(hipErrorNotFound);
    if (address)
        *address = hip_pointer(buffer.address);
    if (size)
        *size = buffer.size;
    return hipSuccess;
}
