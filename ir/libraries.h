// The ROCm device libraries: the bitcode that defines OpenCL's built-ins, __ockl_* and __ocml_*.
#ifndef IR_LIBRARIES_H
#define IR_LIBRARIES_H

#include "ir/error.h"

typedef struct {
    unsigned gfx; // as in IrTarget
    unsigned wave_size;
    unsigned code_object; // 4, 5 or 6; 0 asks for the newest that the libraries support
    bool for_hip;
} LibraryChoice;

// The files to link, in order, as strings. Settles choice->code_object if that is 0. They come from
// $HIP_DEVICE_LIB_PATH, else a ROCm install ($ROCM_PATH or /opt/rocm), else Debian's package.
GPtrArray *ir_device_libraries(LibraryChoice *choice, GError **error);

// The root of the ROCm install, or NULL if there is none.
const char *ir_rocm_root(void);

#endif
