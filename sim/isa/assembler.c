// LLVM's C API reaches its assembler only through a module's assembly. That is far quicker than a
// process, which counts where a file has hundreds of pieces.
#include "sim/isa/parts.h"

#include "ir/support/error.h"
#include "sim/isa/object/gpus.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <string.h>

#define TRIPLE "amdgcn-amd-amdhsa"

static void keep_first_error(LLVMDiagnosticInfoRef diagnostic, void *context)
{
    char **kept = context;
    if (!*kept && LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSError)
        *kept = LLVMGetDiagInfoDescription(diagnostic);
}

// NULL if LLVM does not have the target.
static LLVMTargetMachineRef new_target_machine(unsigned gfx, const char *features, char **complaint)
{
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmPrinter();
    LLVMInitializeAMDGPUAsmParser();
    LLVMTargetRef target;
    return LLVMGetTargetFromTriple(TRIPLE, &target, complaint)
               ? NULL
               : LLVMCreateTargetMachine(target, TRIPLE, isa_gpu_name(gfx), features,
                                         LLVMCodeGenLevelNone, LLVMRelocDefault,
                                         LLVMCodeModelDefault);
}

GBytes *assemble_in_process(const char *text, unsigned gfx, const char *features, GError **error)
{
    char *complaint = NULL;
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, keep_first_error, &complaint);
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", context);
    LLVMSetTarget(module, TRIPLE);
    LLVMSetModuleInlineAsm2(module, text, strlen(text));

    LLVMTargetMachineRef machine = new_target_machine(gfx, features, &complaint);
    LLVMMemoryBufferRef buffer = NULL;
    if (machine)
        LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMObjectFile, &complaint, &buffer);
    GBytes *object =
        complaint ? NULL : g_bytes_new(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
    if (complaint) {
        const char *words = strstr(complaint, ": ") ? strstr(complaint, ": ") + 2 : complaint;
        error_fail(error, ERROR_INPUT, "%.*s", (int)strcspn(words, "\n"), words);
    }
    LLVMDisposeMessage(complaint);
    LLVMDisposeMemoryBuffer(buffer);
    LLVMDisposeTargetMachine(machine);
    LLVMDisposeModule(module);
    LLVMContextDispose(context);
    return object;
}
