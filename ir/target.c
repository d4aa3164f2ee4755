#include "ir/target.h"

#include "ir/attributes.h"
#include "ir/preamble.h"

#include <llvm-c/DebugInfo.h>

#define UNKNOWN_GFX UINT_MAX

enum { DEFAULT_CODE_OBJECT = 6 };

// Conventions that the C API's enum leaves out.
enum { AMDGPU_CS_CHAIN = 104, AMDGPU_CS_CHAIN_PRESERVE = 105 };

static const struct {
    const char *name;
    unsigned gfx;
} cpu_names[] = {
    {"", 0},
    {"generic", 0},
    {"generic-hsa", 0},
    {"tahiti", 0x600},
    {"pitcairn", 0x601},
    {"verde", 0x601},
    {"hainan", 0x602},
    {"oland", 0x602},
    {"kaveri", 0x700},
    {"hawaii", 0x701},
    {"kabini", 0x703},
    {"mullins", 0x703},
    {"bonaire", 0x704},
    {"carrizo", 0x801},
    {"iceland", 0x802},
    {"tonga", 0x802},
    {"fiji", 0x803},
    {"polaris10", 0x803},
    {"polaris11", 0x803},
    {"tongapro", 0x805},
    {"stoney", 0x810},
    {"gfx9-generic", 0x900},
    {"gfx9-4-generic", 0x942},
    {"gfx10-1-generic", 0x1010},
    {"gfx10-3-generic", 0x1030},
    {"gfx11-generic", 0x1100},
    {"gfx12-generic", 0x1200},
    {"gfx12-5-generic", 0x1250},
};

// The steppings of each family, as the range of gfx numbers that LLVM has or reserves.
static const unsigned gfx_ranges[][2] = {
    {0x600, 0x602},   {0x700, 0x705},   {0x801, 0x805},   {0x810, 0x810},   {0x900, 0x90c},
    {0x940, 0x942},   {0x950, 0x950},   {0x1010, 0x1013}, {0x1030, 0x1036}, {0x1100, 0x1103},
    {0x1150, 0x1153}, {0x1170, 0x1172}, {0x1200, 0x1201}, {0x1250, 0x1251}, {0x1310, 0x1310},
};

static unsigned gfx_of(const char *cpu)
{
    for (size_t i = 0; i < G_N_ELEMENTS(cpu_names); i++)
        if (g_str_equal(cpu, cpu_names[i].name))
            return cpu_names[i].gfx;
    guint64 gfx;
    if (g_str_has_prefix(cpu, "gfx") &&
        g_ascii_string_to_unsigned(cpu + 3, 16, 0, 0xffff, &gfx, NULL))
        for (size_t i = 0; i < G_N_ELEMENTS(gfx_ranges); i++)
            if (gfx_ranges[i][0] <= gfx && gfx <= gfx_ranges[i][1])
                return gfx;
    return UNKNOWN_GFX;
}

unsigned ir_gfx_number(const char *cpu)
{
    return gfx_of(cpu) == UNKNOWN_GFX ? 0 : gfx_of(cpu);
}

// LLVM after 22 names the GPU in the triple: amdgpu10.10 is gfx1010.
static char *cpu_of_triple(const char *triple)
{
    if (!g_str_has_prefix(triple, "amdgpu"))
        return NULL;
    g_autoptr(GString) cpu = g_string_new("gfx");
    for (const char *at = triple + strlen("amdgpu"); *at && *at != '-'; at++)
        if (*at != '.')
            g_string_append_c(cpu, *at);
    return gfx_of(cpu->str) == UNKNOWN_GFX ? NULL : g_strdup(cpu->str);
}

static bool is_amdgcn(const char *triple)
{
    return g_str_has_prefix(triple, "amdgcn") || g_str_has_prefix(triple, "amdgpu");
}

static char *run_option(const IrModule *module, const char *option)
{
    return module->is_bitcode ? NULL : ir_preamble_run_option(module->source, option);
}

static char *choose_cpu(const IrModule *module, const char *cpu, const char *triple)
{
    char *chosen = cpu ? g_strdup(cpu) : run_option(module, "mcpu");
    if (!chosen)
        chosen = cpu_of_triple(triple);
    return chosen ? chosen : g_strdup("");
}

bool ir_target_choose(IrModule *module, const char *cpu, GError **error)
{
    g_autofree char *run_triple = run_option(module, "mtriple");
    const char *triple = LLVMGetTarget(module->llvm);
    if (!*triple)
        triple = run_triple ? run_triple : IR_DEFAULT_TRIPLE;
    if (!is_amdgcn(triple))
        return fail(error, ERROR_OTHER_TARGET, "%s: the target is %s, but wavesim runs only amdgcn",
                    module->path, triple);
    module->cpu = choose_cpu(module, cpu, triple);
    // The RUN: line's features belong to its CPU.
    module->features = cpu ? NULL : run_option(module, "mattr");
    if (!module->features)
        module->features = g_strdup("");
    module->triple = g_strconcat("amdgcn", strchr(triple, '-'), NULL);
    LLVMSetTarget(module->llvm, module->triple);
    return gfx_of(module->cpu) != UNKNOWN_GFX ||
           fail(error, ERROR_USAGE,
                "%s: unknown GPU '%s'; give --mcpu a name such as gfx900 or gfx1100", module->path,
                module->cpu);
}

void ir_target_inherit(IrModule *module, const IrModule *original)
{
    if (*module->cpu)
        return;
    g_free(module->cpu);
    g_free(module->features);
    module->cpu = g_strdup(original->cpu);
    module->features = g_strdup(original->features);
}

bool ir_target_check_functions(const IrModule *module, GError **error)
{
    for (uint32_t i = 0; i < module->function_count; i++) {
        const IrFunction *function = module->functions[i];
        g_autofree char *cpu = ir_string_attribute(function->llvm, "target-cpu");
        if (cpu && gfx_of(cpu) == UNKNOWN_GFX)
            return fail(error, ERROR_INPUT,
                        "%s: @%s has \"target-cpu\"=\"%s\", which is no AMD GPU", module->path,
                        function->name, cpu);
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

static void read_workgroup_bounds(const IrFunction *function, IrTarget *target)
{
    unsigned convention = LLVMGetFunctionCallConv(function->llvm);
    bool graphics = target->convention == CONVENTION_SHADER && convention != LLVMAMDGPUCSCallConv &&
                    convention < AMDGPU_CS_CHAIN;
    target->min_workgroup_size = 1;
    target->max_workgroup_size = graphics ? target->wave_size : IR_MAX_WORKGROUP_SIZE;
    g_autofree char *bounds = ir_string_attribute(function->llvm, "amdgpu-flat-work-group-size");
    if (bounds) {
        char *comma;
        unsigned long least = strtoul(bounds, &comma, 0);
        unsigned long most = *comma == ',' ? strtoul(comma + 1, NULL, 0) : 0;
        // LLVM too ignores bounds that no launch can meet.
        if (1 <= least && least <= most && most <= IR_MAX_WORKGROUP_SIZE) {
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

IrTarget ir_target(const IrFunction *function)
{
    g_autofree char *cpu = ir_string_attribute(function->llvm, "target-cpu");
    IrTarget target = {.gfx = gfx_of(cpu ? cpu : function->module->cpu),
                       .convention = convention_of(function->llvm)};
    target.generation = (target.gfx >> 12) * 10 + (target.gfx >> 8 & 15);
    target.wave_size = wave_size_of(function, target.generation);
    read_workgroup_bounds(function, &target);
    return target;
}

bool ir_target_allows(const IrTarget *target, const uint32_t block[3])
{
    if (target->required_size[0])
        return memcmp(block, target->required_size, sizeof target->required_size) == 0;
    uint64_t size = (uint64_t)block[0] * block[1] * block[2];
    return target->min_workgroup_size <= size && size <= target->max_workgroup_size;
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
