// The ROCm device libraries: the bitcode that defines OpenCL's built-ins, __ockl_* and __ocml_*.
#ifndef IR_LIBRARIES_H
#define IR_LIBRARIES_H

#include "ir/function.h"

#define IR_LIBRARY_PACKAGE "the ROCm device libraries (Debian: rocm-device-libs)"

typedef struct {
    unsigned gfx; // as in GpuTarget
    unsigned wave_size;
    unsigned code_object; // 4, 5 or 6; 0 asks for the newest that the libraries support
    bool for_opencl, for_hip;
} LibraryChoice;

// The files to link, in order, as strings. Settles choice->code_object if that is 0. They come from
// $HIP_DEVICE_LIB_PATH, else a ROCm install ($ROCM_PATH or /opt/rocm), else Debian's package.
GPtrArray *ir_device_libraries(LibraryChoice *choice, GError **error);

// The root of the ROCm install, or NULL if there is none.
const char *ir_rocm_root(void);

// Links in what a module calls of the libraries, and reindexes it. `source` stays as it was, so an
// outside opt sees only the user's IR. If they are not installed, this sets `lacks_libraries`.
bool ir_link_libraries(IrModule *module, GError **error);

// Whether ir_link_libraries brought a function in.
bool ir_is_linked_in(const IrFunction *function);

// Whether a function comes from the device libraries, or from a header of the system or of ROCm.
bool ir_is_library_code(const IrFunction *function);

// Whether a module was compiled or linked with the libraries, or is OpenCL as they are.
bool ir_uses_libraries(const IrModule *module);

// Whether two function types differ only as those with an event_t do between versions of clang: in
// the address space of the result and of the last parameter.
bool ir_differ_only_in_events(LLVMTypeRef called, LLVMTypeRef defined);

// Whether the libraries have symbols that are named like this one.
bool ir_may_be_in_library(const char *name);

// Whether a pass may know a function by this name, and fold it or call another in its place.
bool ir_is_known_by_name(const char *name);

#endif
