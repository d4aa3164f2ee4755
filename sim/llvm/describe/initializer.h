// What a global variable holds once its program is loaded.
#ifndef SIM_LLVM_DESCRIBE_INITIALIZER_H
#define SIM_LLVM_DESCRIBE_INITIALIZER_H

#include <llvm-c/Core.h>

// NULL for a declaration.
LLVMValueRef variable_initializer(LLVMValueRef global);

#endif
