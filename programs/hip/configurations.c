// What stands between <<< and >>>. It is pushed before the arguments are evaluated, which may
// launch other kernels, and the kernel's stub pops it.
#include "programs/hip/api.h"

#include <stdlib.h>

typedef struct Configuration {
    struct Configuration *outer;
    dim3 grid, block;
    size_t shared_bytes;
    hipStream_t stream;
} Configuration;

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): HIP defines it so
static _Thread_local Configuration *innermost;

HIP_API hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                              hipStream_t stream)
{
    Configuration *pushed = malloc(sizeof *pushed);
    if (!pushed)
        return hip_result(hipErrorOutOfMemory);
    *pushed = (Configuration){innermost, grid, block, shared_bytes, stream};
    innermost = pushed;
    return hipSuccess;
}

// The stub goes on whatever this returns, so without a configuration it gets an empty grid.
HIP_API hipError_t __hipPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                             hipStream_t *stream)
{
    hipError_t error = innermost ? hipSuccess : hipErrorMissingConfiguration;
    Configuration popped = innermost ? *innermost : (Configuration){0};
    free(innermost);
    innermost = popped.outer;
    *grid = popped.grid;
    *block = popped.block;
    *shared_bytes = popped.shared_bytes;
    *stream = popped.stream;
    return hip_result(error);
}
