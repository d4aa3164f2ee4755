#include "analysis/fuzz/subject.h"

#include "analysis/compiler/llc.h"
#include "analysis/compiler/pipeline.h"
#include "analysis/fuzz/judge.h"
#include "ir/libraries.h"

char **subject_flags(const Compiler *compiler, LlcChoice choice)
{
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    g_strv_builder_addv(flags, (const char **)compiler_flags(compiler));
    // What GlobalISel cannot do yet is no bug, so it falls back on the other selector.
    if (choice.global_isel)
        g_strv_builder_add_many(flags, "-global-isel", "-global-isel-abort=2", NULL);
    if (choice.level)
        g_strv_builder_add(flags, (char[]){'-', 'O', choice.level, '\0'});
    return g_strv_builder_end(flags);
}

static bool has_flag(const Compiler *compiler, const char *pattern)
{
    for (char *const *flag = compiler_flags(compiler); *flag; flag++)
        if (g_regex_match_simple(pattern, *flag, G_REGEX_RAW, 0))
            return true;
    return false;
}

static bool names_selector(const FuzzSubject *subject)
{
    return has_flag(subject->compiler, "^--?global-isel(=|$)");
}

static LlcChoice choose_options(const FuzzSubject *subject, Random *random)
{
    static const char levels[] = {0, 0, 0, 0, 0, 0, '0', '0', '1', '3'};
    const FuzzProfile *profile = &subject->profile;
    bool is_global = chance(random, 25) || profile->required & WITH(GLOBAL_ISEL);
    char level = ONE_OF(random, levels);
    return (LlcChoice){is_global && !(profile->forbidden & WITH(GLOBAL_ISEL)) &&
                           !names_selector(subject),
                       has_flag(subject->compiler, "^--?O") ? 0 : level};
}

// A kernel drawn freely has a target on which the required traits can be had.
void subject_choose_target(FuzzSubject *subject, uint64_t seed)
{
    FuzzProfile *profile = &subject->profile;
    subject->choice = choose_options(subject, &(Random){seed});
    profile->required &= ~WITH(GLOBAL_ISEL);
    if (subject->corpus)
        return;
    g_autoptr(FuzzKernel) model = generate_kernel(profile, subject->trials.spec.block,
                                                  (KernelSeed){stir(seed, 1), stir(seed, 2)});
    FuzzTraits shared = WITH(WAVE32) | WITH(SHADER), traits = kernel_traits(model);
    profile->gpu = model->gpu;
    profile->required |= traits & shared;
    profile->forbidden |= ~traits & shared;
}

static unsigned llvm_of(Compiler *compiler)
{
    return compiler && compiler_tool(compiler)
               ? CLAMP(tool_major_version(compiler_tool(compiler)), OLDEST_LLVM, IR_LLVM_MAJOR)
               : IR_LLVM_MAJOR;
}

static bool has_libraries(void)
{
    g_autoptr(GPtrArray) files =
        ir_device_libraries(&(LibraryChoice){0x900, 64, .for_opencl = true}, NULL);
    return files;
}

// The traits that this test cannot judge, or that would break what its passes assume.
static FuzzTraits find_impossible(const FuzzSubject *subject)
{
    const FuzzProfile *profile = &subject->profile;
    unsigned needs = subject->passes ? pipeline_needs(subject->passes) : 0;
    bool is_backend = profile->purpose == TESTS_BACKEND;
    // Only the printed form of wavesim's LLVM can carry a library to llc.
    bool may_link = profile->purpose != TESTS_VERDICTS && has_libraries() &&
                    !(is_backend && profile->llvm < IR_LLVM_MAJOR);
    return (needs & NEEDS_NO_SWITCH ? WITH(SWITCH) : 0) |
           (needs & NEEDS_REDUCIBLE ? WITH(IRREDUCIBLE) : 0) | (may_link ? 0 : WITH(LIBRARY_CALL)) |
           (is_backend ? WITH(PRINTF) : WITH(GLOBAL_ISEL)) |
           (is_backend && profile->llvm < 18 ? WITH(BFLOAT) : 0);
}

static bool passes_trivial_kernel(const FuzzSubject *subject, Compiler *compiler, GError **error)
{
    static const char trivial[] = "target triple = \"" IR_DEFAULT_TRIPLE "\"\n"
                                  "define amdgpu_kernel void @k(ptr addrspace(1) %out) {\n"
                                  "  store i32 1, ptr addrspace(1) %out\n"
                                  "  ret void\n"
                                  "}\n";
    FuzzSubject alone = *subject;
    alone.compiler = compiler;
    alone.baseline = NULL;
    Judgement judgement = {0};
    if (!judge_module(&alone, trivial, 1, &judgement, error))
        return false;
    // A planted fault may well show here.
    return !judgement.hit_count ||
           (compiler == subject->compiler && !hit_is_failure(judgement.hits)) ||
           error_fail(error, ERROR_TOOL, "%s fails even on a trivial kernel: %s",
                      compiler_name(compiler), judgement.hits[0].message);
}

static bool check_required(const FuzzSubject *subject, GError **error)
{
    if (subject_is_backend(subject) && subject->profile.forbidden & WITH(GLOBAL_ISEL) &&
        llc_uses_global_isel(subject->compiler->llc))
        return error_fail(error, ERROR_USAGE,
                          "--without global-isel does not go with --llc-flag=-global-isel");
    FuzzProfile profile = subject->profile;
    FuzzTraits lacking = profile.required & profile.forbidden;
    if (profile.required & WITH(GLOBAL_ISEL) && names_selector(subject) &&
        !llc_uses_global_isel(subject->compiler->llc))
        lacking |= WITH(GLOBAL_ISEL);
    profile.required &= ~WITH(GLOBAL_ISEL);
    if (!lacking && profile.required) {
        g_autoptr(FuzzKernel) kernel =
            generate_kernel(&profile, (uint32_t[]){64, 1}, (KernelSeed){0});
        lacking = profile.required & ~kernel_traits(kernel);
    }
    g_autofree char *names = traits_describe(lacking);
    return !lacking ||
           error_fail(
               error, ERROR_USAGE,
               "--with %s: no kernel can have that with these options, this compiler and this GPU",
               names);
}

static bool choose_named_gpu(FuzzProfile *profile, const char *cpu, GError **error)
{
    g_autoptr(IrModule) module =
        ir_module_parse_text("<generated>", "define void @k() {\n  ret void\n}\n", cpu, error);
    if (module)
        profile->gpu = (Gpu){cpu, ir_target(module->functions[0]).gfx,
                             ir_target(module->functions[0]).generation};
    return module;
}

bool subject_prepare(FuzzSubject *subject, const char *cpu, GError **error)
{
    FuzzProfile *profile = &subject->profile;
    profile->purpose = subject_is_backend(subject)             ? TESTS_BACKEND
                       : subject->passes || subject->scalarize ? TESTS_PASSES
                                                               : TESTS_VERDICTS;
    if (!choose_named_gpu(profile, cpu, error) ||
        !passes_trivial_kernel(subject, subject->compiler, error) ||
        (subject->baseline && !passes_trivial_kernel(subject, subject->baseline, error)))
        return false;
    profile->llvm = MIN(llvm_of(subject->compiler), llvm_of(subject->baseline));
    profile->structured = subject->passes && pipeline_needs(subject->passes) & NEEDS_STRUCTURED;
    profile->forbidden |= find_impossible(subject);
    // The libraries are large, and take llc long.
    if (profile->purpose == TESTS_BACKEND)
        profile->forbidden |= WITH(LIBRARY_CALL) & ~profile->required;
    subject->trials.lists_code = subject->passes || profile->purpose == TESTS_BACKEND;
    return check_required(subject, error);
}
