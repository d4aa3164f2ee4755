// A capture's code, ready to run. Source positions lead to the capture's own copies.
#ifndef ANALYSIS_CAPTURE_LOAD_H
#define ANALYSIS_CAPTURE_LOAD_H

#include "analysis/capture/capture.h"
#include "ir/source.h"
#include "sim/isa/program.h"

// Fails for a code object. `cpu` and the options count more than the capture's own; `cpu` may be
// NULL. The device libraries are not linked in.
IrModule *capture_load_module(const Capture *capture, const char *cpu,
                              const CompileOptions *options, const Toolchain *tools,
                              GError **error);

// The capture must have a code object.
MachineModule *capture_load_machine_module(const Capture *capture, GError **error);

#endif
