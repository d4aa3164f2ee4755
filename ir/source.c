#include "ir/source.h"

#include "ir/clang.h"
#include "ir/fences.h"
#include "ir/headers.h"
#include "ir/libraries.h"
#include "ir/target.h"

#define DUMP_HEADING "*** IR Dump Before "

// clang folds these into constants, so they leave no trace in the IR.
#define GPU_WORDS "warp_?[sS]ize|WAVEFRONT_SIZE|wavefrontsize|sub_group|__gfx|__GFX"

// These are read ahead of the file. The simulator knows printf and assert by the functions they
// call; an opaque definition keeps the library's out, and the optimizer from changing the calls.
static const char opencl_prelude[] =
    // Before OpenCL 1.2, this and the fences' prelude could not be written.
    "#pragma OPENCL EXTENSION __cl_clang_variadic_functions : enable\n"
    "#pragma OPENCL EXTENSION cl_clang_storage_class_specifiers : enable\n"
    "__attribute__((weak)) int printf(__constant const char *format, ...) { return 0; }\n"
    "#pragma OPENCL EXTENSION __cl_clang_variadic_functions : disable\n"
    "__attribute__((noreturn)) void __assert_fail(__constant const char *assertion);\n";

// The name is free in OpenCL, so a source may have its own.
#define OWN_ASSERT "(define|void|int|bool)\\s+assert\\s*\\("
static const char assert_prelude[] = "#ifdef NDEBUG\n"
                                     "#define assert(x) ((void)0)\n"
                                     "#else\n"
                                     "#define assert(x) ((x) ? (void)0 : __assert_fail(#x))\n"
                                     "#endif\n";

// Machine code runs their bodies, which call the library's twins for fprintf.
static const char hip_prelude[] =
    "#define __WAVESIM_KEEP(name, twin, arguments, ...) \\\n"
    "  __attribute__((device)) long __twin_##name(__VA_ARGS__) __asm__(\"__ockl_fprintf_\" #twin); "
    "\\\n"
    "  __attribute__((device)) long __keep_##name(__VA_ARGS__) __asm__(\"__ockl_printf_\" #name); "
    "\\\n"
    "  __attribute__((device, optnone, used)) long __keep_##name(__VA_ARGS__) \\\n"
    "  { return __twin_##name arguments; }\n"
    "__WAVESIM_KEEP(begin, stdout_begin, (v), long v)\n"
    "__WAVESIM_KEEP(append_string_n, append_string_n, (m, s, n, l), long m, const char *s, long n, "
    "int l)\n"
    "__WAVESIM_KEEP(append_args, append_args, (m, n, a, b, c, d, e, f, g, l), \\\n"
    "  long m, int n, long a, long b, long c, long d, long e, long f, long g, int l)\n"
    // The half-precision header of HIP 5 calls these, which its libraries do not define.
    "#define __llvm_amdgcn_rcp_f16(x) ((_Float16)1 / (x))\n"
    "#define __llvm_amdgcn_rcp_2f16(x) ((_Float16)1 / (x).data)\n"
    // The headers of HIP 6 call these, and count on clang to declare them.
    "#if __clang_major__ >= 23\n"
    "typedef _Float16 __wavesim_half2 __attribute__((ext_vector_type(2)));\n"
    "#define __WAVESIM_DECLARE extern \"C\" __attribute__((device, const))\n"
    "typedef short __wavesim_short2 __attribute__((ext_vector_type(2)));\n"
    "#define __WAVESIM_MATH(T, s) __WAVESIM_DECLARE T __ocml_ceil_##s(T), __ocml_floor_##s(T), \\\n"
    "  __ocml_rint_##s(T), __ocml_trunc_##s(T), __ocml_sqrt_##s(T), __ocml_fma_##s(T, T, T), \\\n"
    "  __ocml_exp_##s(T), __ocml_exp2_##s(T), __ocml_exp10_##s(T), \\\n"
    "  __ocml_log_##s(T), __ocml_log2_##s(T), __ocml_log10_##s(T);\n"
    "__WAVESIM_MATH(_Float16, f16) __WAVESIM_MATH(__wavesim_half2, 2f16)\n"
    "__WAVESIM_MATH(float, f32) __WAVESIM_MATH(double, f64)\n"
    "__WAVESIM_DECLARE float __ocml_fmin_f32(float, float), __ocml_fmax_f32(float, float);\n"
    "__WAVESIM_DECLARE __wavesim_half2 __ocml_sin_2f16(__wavesim_half2),\n"
    "  __ocml_cos_2f16(__wavesim_half2), __ocml_rsqrt_2f16(__wavesim_half2);\n"
    "__WAVESIM_DECLARE __wavesim_short2 __ocml_isinf_2f16(__wavesim_half2);\n"
    "__WAVESIM_DECLARE float __ockl_fdot2(__wavesim_half2, __wavesim_half2, float, bool);\n"
    "#endif\n";

FileKind ir_file_kind(const char *path)
{
    static const struct {
        const char *extension;
        FileKind kind;
    } kinds[] = {{".ll", FILE_IR},   {".bc", FILE_IR},   {".cl", FILE_OPENCL}, {".hip", FILE_HIP},
                 {".cu", FILE_CUDA}, {".cpp", FILE_CPP}, {".cc", FILE_CPP},    {".cxx", FILE_CPP}};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < G_N_ELEMENTS(kinds); i++)
        if (g_ascii_strcasecmp(extension, kinds[i].extension) == 0)
            return kinds[i].kind;
    return FILE_UNKNOWN;
}

char *toolchain_find(const Toolchain *tools, const char *program, const char *package,
                     GError **error)
{
    g_autofree char *beside = g_build_filename(tools->folder, program, NULL);
    g_autofree char *versioned = g_strdup_printf("%s-%u", program, tools->version);
    char *path = g_find_program_in_path(beside);
    if (!path)
        path = g_find_program_in_path(versioned);
    if (!path)
        error_fail(
            error, ERROR_TOOL,
            "this needs the %s of LLVM %u, but there is neither %s nor %s; install it (Debian: "
            "%s-%u)",
            program, tools->version, beside, versioned, package, tools->version);
    return path;
}

// The flags that decide which libraries fit.
static LibraryChoice choose_libraries(const char *path, unsigned gfx, char *const *flags)
{
    LibraryChoice choice = {.gfx = gfx,
                            .wave_size = gfx >= 0x1000 ? 32 : 64,
                            .for_hip = ir_file_kind(path) != FILE_OPENCL};
    choice.for_opencl = !choice.for_hip;
    for (; flags && *flags; flags++) {
        if (g_str_equal(*flags, "-mwavefrontsize64"))
            choice.wave_size = 64;
        else if (g_str_has_prefix(*flags, "-mcode-object-version="))
            choice.code_object = strtoul(strchr(*flags, '=') + 1, NULL, 10);
    }
    return choice;
}

static void add_joined(GStrvBuilder *command, const char *option, const char *value)
{
    g_autofree char *word = g_strconcat(option, value, NULL);
    g_strv_builder_add(command, word);
}

static void add_language(GStrvBuilder *command, const char *cpu, const LibraryChoice *choice)
{
    if (!choice->for_hip) {
        // Without -fgnu89-inline, an `inline` function has no body at -O0.
        g_strv_builder_add_many(command, "-x", "cl", "-cl-std=CL2.0", "-cl-uniform-work-group-size",
                                "-fgnu89-inline", "-cl-kernel-arg-info", "-target",
                                IR_DEFAULT_TRIPLE, NULL);
        // The compilers in OpenCL drivers only warn of these, and shipped kernels rely on that.
        g_strv_builder_add_many(command, "-Wno-incompatible-pointer-types", "-Wno-int-conversion",
                                "-Wno-implicit-int", "-Wno-return-type", NULL);
        add_joined(command, "-mcpu=", cpu);
        return;
    }
    g_strv_builder_add_many(command, "-x", "hip", "--cuda-device-only", "--no-gpu-bundle-output",
                            "-fhip-kernel-arg-name", NULL);
    add_joined(command, "--offload-arch=", cpu);
    add_joined(command, "-D__AMDGCN_WAVEFRONT_SIZE=", choice->wave_size == 64 ? "64" : "32");
    if (ir_rocm_root())
        add_joined(command, "--rocm-path=", ir_rocm_root());
}

// clang's own choice of libraries refuses releases that are older than the GPU or than itself.
static void add_libraries(GStrvBuilder *command, const GPtrArray *libraries,
                          const LibraryChoice *choice)
{
    g_autofree char *version = g_strdup_printf("-mcode-object-version=%u", choice->code_object);
    g_strv_builder_add_many(command, "-nogpulib", version, NULL);
    for (guint i = 0; i < libraries->len; i++)
        g_strv_builder_add_many(command, "-Xclang", "-mlink-builtin-bitcode", "-Xclang",
                                libraries->pdata[i], NULL);
}

void compile_options_add_flags(const CompileOptions *options, GStrvBuilder *command)
{
    if (options->level)
        add_joined(command, "-O", options->level);
    for (char **define = options->defines; define && *define; define++)
        g_strv_builder_add_many(command, "-D", *define, NULL);
    for (char **folder = options->includes; folder && *folder; folder++)
        g_strv_builder_add_many(command, "-I", *folder, NULL);
    if (options->flags)
        g_strv_builder_addv(command, (const char **)options->flags);
}

static void add_user_options(GStrvBuilder *command, const char *path, const CompileOptions *options)
{
    g_strv_builder_add(command, "-O2");
    compile_options_add_flags(options, command);
    // clang reads a word that starts with one of these as an option, or as a file of options.
    add_joined(command, strchr("-@", *path) ? "./" : "", path);
}

// The last -O counts.
static bool optimises(const CompileOptions *options)
{
    const char *level = options->level;
    for (char **flag = options->flags; flag && *flag; flag++)
        if (g_str_has_prefix(*flag, "-O"))
            level = *flag + strlen("-O");
    return g_strcmp0(level, "0") != 0;
}

static GStrv clang_command(const char *path, const char *cpu, const CompileOptions *options,
                           const Toolchain *tools, GError **error)
{
    LibraryChoice choice = choose_libraries(path, gpu_gfx_number(cpu), options->flags);
    g_autofree char *clang = toolchain_find(tools, "clang", "clang", error);
    g_autoptr(GPtrArray) libraries = clang ? ir_device_libraries(&choice, error) : NULL;
    if (!libraries) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    // opt skips a function with optnone, which -O0 would add.
    g_strv_builder_add_many(command, clang, "-S", "-emit-llvm", "-o", "-", "-ferror-limit=5",
                            "-fno-crash-diagnostics", "-gline-tables-only",
                            "-ffile-compilation-dir=.", "-fno-discard-value-names", "-Xclang",
                            "-disable-O0-optnone", "-include", "/dev/stdin", NULL);
    if (!options->keeps_warnings)
        g_strv_builder_add(command, "-w");
    // No pass before these changes the code.
    g_strv_builder_add(command, "-mllvm");
    add_joined(command,
               "-print-before=", optimises(options) ? "annotation2metadata" : "always-inline");
    if (ir_file_kind(path) == FILE_CUDA)
        g_strv_builder_add_many(command, "-include", "hip/hip_runtime.h", NULL);
    add_language(command, cpu, &choice);
    add_libraries(command, libraries, &choice);
    add_user_options(command, path, options);
    return g_strv_builder_end(command);
}

static const char *hint_for(const char *errors)
{
    static const char *const hints[][2] = {
        {"'hip/hip_runtime.h' file not found", "\ninstall HIP's headers (Debian: libamdhip64-dev)"},
        {"cannot find HIP runtime", "\ninstall HIP's headers (Debian: libamdhip64-dev)"},
        {"fatal error: 'cuda", "\nthis is CUDA source; translate it to HIP with hipify-perl"},
        {"'cmath' file not found", "\ninstall the C++ headers (Debian: g++)"},
        {"fatal error: 'rocprim/", "\ninstall rocPRIM (Debian: librocprim-dev)"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(hints); i++)
        if (strstr(errors, hints[i][0]))
            return hints[i][1];
    return "";
}

// Takes the dump of the front end's IR out of what clang said. It ends with the last line of
// metadata. NULL if there is none.
static GBytes *take_dump(char *said)
{
    char *heading = strstr(said, DUMP_HEADING), *start = heading ? strchr(heading, '\n') : NULL;
    char *last = start ? g_strrstr(start, "\n!") : NULL,
         *end = last ? strchr(last + 1, '\n') : NULL;
    if (!end)
        return NULL;
    GBytes *dump = g_bytes_new(start, end + 1 - start);
    while (heading > said && heading[-1] != '\n')
        heading--;
    memmove(heading, end + 1, strlen(end + 1) + 1);
    return dump;
}

static bool run_clang(const char *path, GStrv command, ClangResult *result, GError **error)
{
    // Warnings about the prelude would not be the user's.
    bool is_opencl = ir_file_kind(path) == FILE_OPENCL;
    g_autofree char *text =
        g_strconcat("#pragma clang system_header\n", is_opencl ? opencl_prelude : hip_prelude,
                    is_opencl && !ir_source_mentions(path, NULL, OWN_ASSERT) ? assert_prelude : "",
                    is_opencl ? ir_fence_prelude : "", NULL);
    g_autoptr(GBytes) prelude = g_bytes_new(text, strlen(text));
    g_autoptr(GError) cause = NULL;
    if (clang_run(command, prelude, result, &cause))
        return true;
    if (!result->said || cause->code != ERROR_TOOL)
        return error_fail(error, cause->code == ERROR_SYSTEM ? ERROR_SYSTEM : ERROR_TOOL, "%s: %s",
                          path, cause->message);
    g_bytes_unref(take_dump(result->said));
    return error_fail(error, ERROR_INPUT, "%s does not compile:\n%s%s", path,
                      g_strchomp(result->said), hint_for(result->said));
}

static IrModule *parse_generated(const char *path, GBytes *generated, const char *cpu,
                                 GError **error)
{
    // A position in a parse error is one in the generated text.
    g_autofree char *label = g_strconcat("the IR of ", path, NULL);
    IrModule *module = ir_module_parse(label, generated, cpu, error);
    if (module) {
        g_free(module->path);
        module->path = g_strdup(path);
        module->is_compiled = true;
    }
    return module;
}

IrModule *ir_compile(const char *path, const char *cpu, const CompileOptions *options,
                     const Toolchain *tools, GError **error)
{
    bool is_assumed = !cpu;
    cpu = cpu ? cpu : IR_SOURCE_CPU;
    if (!gpu_gfx_number(cpu)) {
        error_fail(error, ERROR_USAGE,
                   "%s: unknown GPU '%s'; give --mcpu a name such as gfx900 or gfx1100", path, cpu);
        return NULL;
    }
    g_autoptr(GBytes) readable = file_read(path, error);
    g_auto(GStrv) command = readable ? clang_command(path, cpu, options, tools, error) : NULL;
    g_auto(ClangResult) result = {0};
    if (!command || !run_clang(path, command, &result, error))
        return NULL;
    IrModule *module = parse_generated(path, result.output, cpu, error);
    if (module) {
        module->written = take_dump(result.said);
        module->warnings = g_strdup(result.said);
        module->headers = *result.read.texts ? g_strdupv(result.read.texts + 1) : NULL;
        module->is_optimised = optimises(options);
        module->cpu_is_assumed = is_assumed;
        module->source_asks_gpu =
            is_assumed && ir_source_mentions(path, options->includes, GPU_WORDS);
    }
    return module;
}

IrModule *ir_as_written(const IrModule *module)
{
    g_autoptr(IrModule) written =
        module->written ? parse_generated(module->path, module->written, module->cpu, NULL) : NULL;
    if (!written)
        return NULL;
    written->is_as_written = true;
    written->cpu_is_assumed = module->cpu_is_assumed;
    return ir_link_libraries(written, NULL) ? g_steal_pointer(&written) : NULL;
}
