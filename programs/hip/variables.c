// The calls that name a device variable by its shadow on the host.
#include "programs/hip/module.h"
#include "programs/hip/streams.h"
#include "programs/hip/transfer.h"

static hipError_t find(const void *symbol, DeviceBuffer *buffer)
{
    LOCK_RUNTIME(runtime);
    return host_symbol_variable(runtime, symbol, buffer);
}

HIP_API hipError_t hipGetSymbolAddress(void **address, const void *symbol)
{
    DeviceBuffer buffer;
    return HIP_ANSWER(find(symbol, &buffer), address, hip_pointer(buffer.address));
}

HIP_API hipError_t hipGetSymbolSize(size_t *size, const void *symbol)
{
    DeviceBuffer buffer;
    return HIP_ANSWER(find(symbol, &buffer), size, buffer.size);
}

static hipError_t find_byte(const void *symbol, size_t offset, size_t size, void **address)
{
    DeviceBuffer buffer;
    hipError_t error = find(symbol, &buffer);
    if (error)
        return error;
    *address = hip_pointer(buffer.address + offset);
    return offset <= buffer.size && size <= buffer.size - offset ? hipSuccess
                                                                 : hipErrorInvalidValue;
}

HIP_API hipError_t hipMemcpyToSymbolAsync(const void *symbol, const void *from, size_t size,
                                          size_t offset, hipMemcpyKind kind, hipStream_t stream)
{
    void *to;
    hipError_t error = find_byte(symbol, offset, size, &to);
    return IN_STREAM(stream, error ? error : transfer_copy_bytes(to, from, size, kind));
}

HIP_API hipError_t hipMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size,
                                            size_t offset, hipMemcpyKind kind, hipStream_t stream)
{
    void *from;
    hipError_t error = find_byte(symbol, offset, size, &from);
    return IN_STREAM(stream, error ? error : transfer_copy_bytes(to, from, size, kind));
}

HIP_API hipError_t hipMemcpyToSymbol(const void *symbol, const void *from, size_t size,
                                     size_t offset, hipMemcpyKind kind)
{
    return transfer_wait(hipMemcpyToSymbolAsync(symbol, from, size, offset, kind, NULL));
}

HIP_API hipError_t hipMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset,
                                       hipMemcpyKind kind)
{
    return transfer_wait(hipMemcpyFromSymbolAsync(to, symbol, size, offset, kind, NULL));
}

HIP_ALIAS(hipMemcpyToSymbol_spt, hipMemcpyToSymbol);
HIP_ALIAS(hipMemcpyFromSymbol_spt, hipMemcpyFromSymbol);
