// The MODE register that a function's attributes ask for.
#ifndef SIM_LLVM_DESCRIBE_MODE_H
#define SIM_LLVM_DESCRIBE_MODE_H

#include "ir/function.h"

uint32_t ir_mode_register(const IrFunction *function);

#endif
