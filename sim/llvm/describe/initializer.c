#include "sim/llvm/describe/initializer.h"

#include "ir/function.h"
#include "sim/launch/managed.h"

LLVMValueRef variable_initializer(LLVMValueRef global)
{
    LLVMValueRef own = LLVMGetInitializer(global);
    if (!own || !LLVMIsAConstantPointerNull(own) || !LLVMIsExternallyInitialized(global))
        return own;
    g_autofree char *name = g_strconcat(ir_raw_name(global), MANAGED_SUFFIX, NULL);
    LLVMValueRef value = LLVMGetNamedGlobal(LLVMGetGlobalParent(global), name);
    return value && LLVMTypeOf(value) == LLVMTypeOf(own) ? value : own;
}
