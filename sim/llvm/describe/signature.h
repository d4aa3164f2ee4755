// The signature of an IR function.
#ifndef SIM_LLVM_DESCRIBE_SIGNATURE_H
#define SIM_LLVM_DESCRIBE_SIGNATURE_H

#include "ir/function.h"
#include "sim/launch/request.h"

KernelName ir_kernel_name(const IrFunction *function);

// The module must outlive it.
Signature *ir_signature(const IrFunction *function);

// launch_spec_check_names for IrFunction pointers.
bool ir_check_spec_names(const LaunchSpec *spec, const GPtrArray *functions, GError **error);

#endif
