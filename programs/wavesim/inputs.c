#include "programs/wavesim/inputs.h"

#include "analysis/backend/assemble.h"
#include "analysis/capture/load.h"
#include "ir/bundle.h"
#include "ir/libraries.h"
#include "ir/variant.h"
#include "programs/wavesim/command.h"
#include "programs/wavesim/output.h"

static int by_name(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void add_input(GArray *inputs, const char *path, bool from_folder)
{
    g_array_append_vals(inputs, &(InputFile){g_strdup(path), .from_folder = from_folder}, 1);
}

bool is_folder(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR) && !is_capture(path);
}

// `visited` holds the real paths of folders, since links can lead in a circle.
static void add_folder(GArray *inputs, const char *path, GHashTable *visited)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    char *real = folder ? realpath(path, NULL) : NULL;
    // Reading it as a file then says why it cannot be opened.
    if (!real)
        add_input(inputs, path, true);
    if (!real || !g_hash_table_add(visited, real))
        return;
    g_autoptr(GPtrArray) children = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(folder));)
        if (*name != '.')
            g_ptr_array_add(children,
                            g_strconcat(path, g_str_has_suffix(path, "/") ? "" : "/", name, NULL));
    g_ptr_array_sort(children, by_name);
    for (guint i = 0; i < children->len; i++) {
        if (is_folder(children->pdata[i]))
            add_folder(inputs, children->pdata[i], visited);
        else if (ir_file_kind(children->pdata[i]) != FILE_UNKNOWN || is_capture(children->pdata[i]))
            add_input(inputs, children->pdata[i], true);
    }
}

static void clear_input(void *pointer)
{
    InputFile *input = pointer;
    g_free(input->path);
    g_free(input->after);
}

static GArray *input_list_new(void)
{
    GArray *inputs = g_array_new(false, false, sizeof(InputFile));
    g_array_set_clear_func(inputs, clear_input);
    return inputs;
}

static void add_operand(GArray *inputs, bool may_be_folder, const char *path)
{
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    if (may_be_folder && is_folder(path))
        add_folder(inputs, path, visited);
    else
        add_input(inputs, path, false);
}

GArray *list_folder(const char *path)
{
    GArray *inputs = input_list_new();
    add_operand(inputs, true, path);
    for (guint i = inputs->len; i-- > 0;)
        if (is_capture(g_array_index(inputs, InputFile, i).path))
            g_array_remove_index(inputs, i);
    return inputs;
}

// The file under `to` that has the place of one under `from`. Free with g_free.
static char *counterpart(const InputFile *input, const char *from, const char *to)
{
    return g_build_filename(to, input->path + strlen(from), NULL);
}

static void warn_of_unpaired(const Options *options)
{
    g_autoptr(GArray) seconds = input_list_new();
    add_operand(seconds, true, options->files[1]);
    for (guint i = 0; i < seconds->len; i++) {
        const InputFile *second = &g_array_index(seconds, InputFile, i);
        g_autofree char *first = counterpart(second, options->files[1], options->files[0]);
        if (second->from_folder && !g_file_test(first, G_FILE_TEST_EXISTS))
            print_warning("%s is not compared, since there is no %s", second->path, first);
    }
}

GArray *list_inputs(const Options *options, bool in_pairs)
{
    GArray *inputs = input_list_new();
    for (uint32_t i = 0; i < (in_pairs ? 1 : options->file_count); i++)
        add_operand(inputs, options->command->most_files > 1, options->files[i]);
    for (guint i = 0; in_pairs && i < inputs->len; i++) {
        InputFile *input = &g_array_index(inputs, InputFile, i);
        input->after = counterpart(input, options->files[0], options->files[1]);
    }
    if (in_pairs)
        warn_of_unpaired(options);
    return inputs;
}

Toolchain choose_toolchain(const Options *options)
{
    g_autoptr(Compiler) compiler =
        options->opt || options->llc ? options_compiler(options, NULL) : NULL;
    unsigned version = compiler ? strtoul(compiler_version(compiler), NULL, 10) : 0;
    if (!version || version >= IR_LLVM_MAJOR)
        return (Toolchain){g_strdup(WAVESIM_LLVM_BINDIR), IR_LLVM_MAJOR};
    g_autofree char *link = g_find_program_in_path(compiler_name(compiler));
    g_autofree char *program = realpath(link, NULL);
    return (Toolchain){g_path_get_dirname(program), version};
}

bool take_captured_launch(Options *options, const char *path, Capture **capture, GError **error)
{
    const char *folder = options->launch ? options->launch : is_capture(path) ? path : NULL;
    *capture = folder ? capture_read(folder, error) : NULL;
    if (!*capture)
        return !folder;
    // IR has its variables elsewhere, so it would not see what the application put in them.
    if ((*capture)->code.kind == CODE_OBJECT && options->launch && !is_machine_code_file(path))
        return error_fail(error, ERROR_USAGE,
                          "--launch %s: a launch of machine code fits only machine code", folder);
    options->captured = *capture;
    options->spec.host = (*capture)->launch;
    if (!options->kernel)
        options->kernel = (*capture)->kernel;
    if (!options->mcpu)
        options->mcpu = (*capture)->code.gpu;
    if (!options->spec.dynamic_local_bytes)
        options->spec.dynamic_local_bytes = (*capture)->launch->dynamic_local_bytes;
    return true;
}

static bool is_assembly(const char *path)
{
    return g_regex_match_simple("\\.s$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

// clang also writes bitcode to files that end in .o, alone or in a bundle.
bool is_machine_code_file(const char *path)
{
    if (is_capture(path)) {
        g_autoptr(Capture) capture = capture_read(path, NULL);
        return capture && capture->code.kind == CODE_OBJECT;
    }
    if (is_assembly(path))
        return true;
    if (ir_file_kind(path) != FILE_UNKNOWN || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    g_autoptr(GBytes) file = file_read(path, NULL);
    return g_regex_match_simple("\\.(co|hsaco)$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0) ||
           (file && (code_object_has_magic(file) || ir_bundle_holds_elf(file)));
}

static MachineModule *read_machine_module(const Options *options, const char *path, GError **error)
{
    if (is_capture(path)) {
        g_autoptr(Capture) capture = capture_read(path, error);
        return capture ? capture_load_machine_module(capture, error) : NULL;
    }
    g_autoptr(GBytes) file = file_read(path, error);
    if (!file)
        return NULL;
    g_autoptr(GBytes) object =
        is_assembly(path) ? assemble(path, file, options->mcpu, options_timeout(options), error)
                          : ir_unbundle(path, file, options->mcpu, error);
    return object ? machine_module_new(path, object, 0, error) : NULL;
}

MachineModule *load_machine_module(const Options *options, const char *path, GError **error)
{
    g_autoptr(MachineModule) module = read_machine_module(options, path, error);
    const char *own = module ? isa_gpu_name(module->object->gfx) : NULL;
    if (!own || !options->mcpu || g_strcmp0(own, isa_gpu_name(gpu_gfx_number(options->mcpu))) == 0)
        return g_steal_pointer(&module);
    error_fail(error, ERROR_USAGE, "%s: this code is for %s, and not for --mcpu %s", path, own,
               options->mcpu);
    return NULL;
}

// Whether one of the options, each NAME or NAME=VALUE, may name a field or an element.
static bool names_part(char *const *options)
{
    for (; options && *options; options++)
        if (g_regex_match_simple("^[^=]*[.[]", *options, G_REGEX_RAW, 0))
            return true;
    return false;
}

static bool may_have_partial_workgroups(const LaunchSpec *spec)
{
    for (int i = 0; spec->range.size[0] && i < 3; i++)
        if (!spec->block[0] || spec->range.size[i] % spec->block[i])
            return true;
    return false;
}

static bool asks_for_opencl_1(char *const *flags)
{
    for (; flags && *flags; flags++)
        if (g_str_has_prefix(*flags, "-cl-std=CL1") || g_str_has_prefix(*flags, "-cl-std=cl1"))
            return true;
    return false;
}

// The flags that the launch needs, and then the user's. Only debug info has the names of fields.
// HIP and OpenCL 1 have no partial workgroups, so their kernels keep the promise.
static GStrv flags_for_launch(const Options *options, FileKind kind)
{
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    if (names_part(options->spec.arguments) || names_part(options->print) ||
        names_part(options->save) || names_part(options->expect))
        g_strv_builder_add_many(flags, "-g", "-fstandalone-debug", NULL);
    if (kind == FILE_OPENCL && may_have_partial_workgroups(&options->spec) &&
        !asks_for_opencl_1(options->compile.flags))
        g_strv_builder_add(flags, "-fno-offload-uniform-block");
    if (options->compile.flags)
        g_strv_builder_addv(flags, (const char **)options->compile.flags);
    return g_strv_builder_end(flags);
}

static IrModule *compile_source(const Options *options, const char *path, GError **error)
{
    const uint64_t *offset = options->spec.range.offset;
    if (ir_file_kind(path) != FILE_OPENCL && (offset[0] || offset[1] || offset[2])) {
        error_fail(error, ERROR_USAGE, "%s: --global-offset is for OpenCL; HIP's ids have none",
                   path);
        return NULL;
    }
    g_auto(Toolchain) tools = choose_toolchain(options);
    CompileOptions compile = options->compile;
    g_auto(GStrv) flags = flags_for_launch(options, ir_file_kind(path));
    compile.flags = flags;
    return ir_compile(path, options->mcpu, &compile, &tools, error);
}

static IrModule *read_captured_module(const Options *options, const char *path, GError **error)
{
    g_autoptr(Capture) capture = capture_read(path, error);
    if (!capture)
        return NULL;
    g_auto(Toolchain) tools = choose_toolchain(options);
    CompileOptions compile = options->compile;
    // An application's OpenCL 1.2 has no partial workgroups.
    g_auto(GStrv) flags = flags_for_launch(options, FILE_UNKNOWN);
    compile.flags = flags;
    return capture_load_module(capture, options->mcpu, &compile, &tools, error);
}

static IrModule *read_module(const Options *options, const char *path, GError **error)
{
    if (is_capture(path))
        return read_captured_module(options, path, error);
    if (is_folder(path)) {
        error_fail(error, ERROR_INPUT,
                   "%s: cannot read: this is a folder, and has no " CAPTURE_MANIFEST, path);
        return NULL;
    }
    if (is_machine_code_file(path)) {
        error_fail(error, ERROR_INPUT,
                   "%s: machine code can be run, or be the second file of diff; %s needs IR, "
                   "OpenCL or HIP here",
                   path, options->command->name);
        return NULL;
    }
    if (ir_is_source(ir_file_kind(path)))
        return compile_source(options, path, error);
    g_autoptr(GBytes) source = file_read(path, error);
    const char *name = g_str_equal(path, "-") ? "<stdin>" : path;
    return source ? ir_module_parse(name, source, options->mcpu, error) : NULL;
}

IrModule *load_module(const Options *options, const char *path, GError **error)
{
    g_autoptr(IrModule) module = read_module(options, path, error);
    if (module && options->randomize) {
        g_autoptr(IrModule) original = g_steal_pointer(&module);
        module = ir_variant_new(original, options->randomize, error);
    }
    // A command that launches nothing shows the IR as it was written.
    bool launches = command_takes(options->command, "grid");
    return module && (!launches || ir_link_libraries(module, error)) ? g_steal_pointer(&module)
                                                                     : NULL;
}
