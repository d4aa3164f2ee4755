#include "ir/target.h"

#include "ir/attributes.h"
#include "ir/preamble.h"

#include <llvm-c/DebugInfo.h>

enum { DEFAULT_CODE_OBJECT = 6 };

// Conventions that the C API's enum leaves out.
enum { AMDGPU_CS_CHAIN = 104, AMDGPU_CS_CHAIN_PRESERVE = 105 };

static char *run_option(const IrModule *module, const char *option)
{
    return module->is_bitcode ? NULL : ir_preamble_run_option(module->source, option);
}

static bool choose_cpu(IrModule *module, const char *cpu, GError **error)
{
    module->cpu = cpu ? g_strdup(cpu) : run_option(module, "mcpu");
    g_autofree char *implied = gpu_of_triple(module->triple);
    module->cpu_is_implied = implied && !(module->cpu && gpu_gfx_number(module->cpu));
    if (module->cpu && !gpu_is_known(module->cpu))
        return error_fail(error, ERROR_USAGE,
                          "%s: unknown GPU '%s'; give --mcpu a name such as gfx900 or gfx1100",
                          module->path, module->cpu);
    if (module->cpu && !module->cpu_is_implied)
        return true;
    g_free(module->cpu);
    module->cpu = g_strdup(implied ? implied : "");
    return gpu_is_known(module->cpu) ||
           error_fail(
               error, ERROR_INPUT,
               "%s: the triple %s names GPUs that wavesim does not know; give --mcpu one that it "
               "does, such as gfx1100",
               module->path, module->triple);
}

static bool is_host_side(const IrModule *module)
{
    return LLVMGetNamedFunction(module->llvm, "hipLaunchKernel") ||
           LLVMGetNamedFunction(module->llvm, "__hipRegisterFatBinary");
}

bool ir_target_choose(IrModule *module, const char *cpu, GError **error)
{
    g_autofree char *run_triple = run_option(module, "mtriple");
    const char *triple = LLVMGetTarget(module->llvm);
    if (!*triple)
        triple = run_triple ? run_triple : IR_DEFAULT_TRIPLE;
    if (!gpu_triple_is_amdgcn(triple))
        return error_fail(
            error, ERROR_OTHER_TARGET, "%s: the target is %s, but wavesim runs only amdgcn%s",
            module->path, triple,
            is_host_side(module) ? "; this is the host side of a HIP program, and clang "
                                   "writes the device side with --cuda-device-only"
                                 : "");
    // The RUN: line's features belong to its CPU.
    module->features = cpu ? NULL : run_option(module, "mattr");
    if (!module->features)
        module->features = g_strdup("");
    module->triple = g_strdup(triple);
    return choose_cpu(module, cpu, error);
}

void ir_target_inherit(IrModule *module, const IrModule *original)
{
    if (*module->cpu && !module->cpu_is_implied)
        return;
    g_free(module->features);
    module->features = g_strdup(original->features);
    if (module->cpu_is_implied && (original->cpu_is_implied || !*original->cpu))
        return;
    g_free(module->cpu);
    module->cpu = g_strdup(original->cpu);
    module->cpu_is_implied = false;
}

void ir_target_add_options(const IrModule *module, bool knows_families, GStrvBuilder *command)
{
    // LLVM refuses a GPU from outside the triple's family, which the user may well ask for.
    bool keeps_triple = knows_families && module->cpu_is_implied;
    g_autofree char *plain = gpu_triple_as_amdgcn(module->triple);
    g_strv_builder_add_many(command, "-mtriple", keeps_triple ? module->triple : plain, NULL);
    if (*module->cpu && !keeps_triple)
        g_strv_builder_add_many(command, "-mcpu", module->cpu, NULL);
    if (*module->features)
        g_strv_builder_add_many(command, "-mattr", module->features, NULL);
}

bool ir_target_check_functions(const IrModule *module, GError **error)
{
    for (uint32_t i = 0; i < module->function_count; i++) {
        const IrFunction *function = module->functions[i];
        g_autofree char *cpu = ir_string_attribute(function->llvm, "target-cpu");
        if (cpu && !gpu_is_known(cpu))
            return error_fail(
                error, ERROR_INPUT,
                "%s: @%s has \"target-cpu\"=\"%s\", which is no AMD GPU that wavesim knows",
                module->path, function->name, cpu);
    }
    return true;
}

static Convention convention_of(LLVMValueRef function)
{
    switch (LLVMGetFunctionCallConv(function)) {
    case LLVMAMDGPUKERNELCallConv:
    case LLVMSPIRKERNELCallConv: return CONVENTION_KERNEL;
    case LLVMAMDGPUVSCallConv:
    case LLVMAMDGPUGSCallConv:
    case LLVMAMDGPUPSCallConv:
    case LLVMAMDGPUCSCallConv:
    case LLVMAMDGPUHSCallConv:
    case LLVMAMDGPULSCallConv:
    case LLVMAMDGPUESCallConv:
    case AMDGPU_CS_CHAIN:
    case AMDGPU_CS_CHAIN_PRESERVE: return CONVENTION_SHADER;
    default: return CONVENTION_FUNCTION;
    }
}

static unsigned wave_size_of(const IrFunction *function, unsigned generation)
{
    g_autofree char *own = ir_string_attribute(function->llvm, "target-features");
    const char *features = own ? own : function->module->features;
    if (strstr(features, "+wavefrontsize64"))
        return 64;
    return strstr(features, "+wavefrontsize32") || generation >= 10 ? 32 : 64;
}

static void read_workgroup_bounds(const IrFunction *function, GpuTarget *target)
{
    unsigned convention = LLVMGetFunctionCallConv(function->llvm);
    bool graphics = target->convention == CONVENTION_SHADER && convention != LLVMAMDGPUCSCallConv &&
                    convention != AMDGPU_CS_CHAIN && convention != AMDGPU_CS_CHAIN_PRESERVE;
    target->min_workgroup_size = 1;
    target->max_workgroup_size = graphics ? target->wave_size : GPU_MAX_WORKGROUP_SIZE;
    g_autofree char *bounds = ir_string_attribute(function->llvm, "amdgpu-flat-work-group-size");
    if (bounds) {
        char *comma;
        unsigned long least = strtoul(bounds, &comma, 0);
        unsigned long most = *comma == ',' ? strtoul(comma + 1, NULL, 0) : 0;
        // LLVM too ignores bounds that no launch can meet.
        if (1 <= least && least <= most && most <= GPU_MAX_WORKGROUP_SIZE) {
            target->min_workgroup_size = least;
            target->max_workgroup_size = most;
        }
    }
    LLVMValueRef node = ir_metadata(function->llvm, "reqd_work_group_size"), sizes[3];
    if (!node || LLVMGetMDNodeNumOperands(node) != 3)
        return;
    LLVMGetMDNodeOperands(node, sizes);
    for (int i = 0; i < 3; i++)
        target->required_size[i] =
            sizes[i] && LLVMIsAConstantInt(sizes[i]) ? LLVMConstIntGetZExtValue(sizes[i]) : 1;
}

// A function's own "generic" overrules -mcpu, but not the triple.
static unsigned gfx_of(const IrFunction *function)
{
    g_autofree char *own = ir_string_attribute(function->llvm, "target-cpu");
    unsigned gfx = own ? gpu_gfx_number(own) : 0;
    bool overrules = own && (gfx || !function->module->cpu_is_implied);
    return overrules ? gfx : gpu_gfx_number(function->module->cpu);
}

bool ir_gpu_is_named(const IrFunction *function)
{
    g_autofree char *own = ir_string_attribute(function->llvm, "target-cpu");
    // clang writes the GPU that was assumed into each function.
    return (!function->module->cpu_is_assumed || (own && !function->module->is_compiled)) &&
           gfx_of(function);
}

GpuTarget ir_target(const IrFunction *function)
{
    GpuTarget target = {.gfx = gfx_of(function), .convention = convention_of(function->llvm)};
    target.generation = gpu_generation(target.gfx);
    target.wave_size = wave_size_of(function, target.generation);
    read_workgroup_bounds(function, &target);
    return target;
}

bool ir_argument_is_scalar(const IrValue *argument)
{
    return convention_of(argument->function->llvm) == CONVENTION_KERNEL ||
           ir_argument_attribute(argument, "inreg");
}

unsigned ir_code_object_version(const IrModule *module)
{
    const char *const names[] = {"amdhsa_code_object_version", "amdgpu_code_object_version"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        LLVMMetadataRef flag = LLVMGetModuleFlag(module->llvm, names[i], strlen(names[i]));
        LLVMValueRef node = flag ? LLVMMetadataAsValue(module->context, flag) : NULL, number;
        if (!node || LLVMGetMetadataKind(flag) != LLVMConstantAsMetadataMetadataKind)
            continue;
        LLVMGetMDNodeOperands(node, &number);
        if (LLVMIsAConstantInt(number))
            return LLVMConstIntGetZExtValue(number) / 100;
    }
    return DEFAULT_CODE_OBJECT;
}
