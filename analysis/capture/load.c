#include "analysis/capture/load.h"

static GBytes *read_own_file(const Capture *capture, const char *file, GError **error)
{
    g_autofree char *path = capture_path(capture, file);
    return capture_check_file(path, error) ? file_read(path, error) : NULL;
}

static IrModule *compile(const Capture *capture, const char *cpu, const CompileOptions *options,
                         const Toolchain *tools, GError **error)
{
    const CapturedCode *code = &capture->code;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)code->flags);
    for (char **folder = code->includes; *folder; folder++) {
        g_autofree char *copy = capture_copy_path(capture, *folder);
        g_autofree char *flag = g_strconcat("-I", copy, NULL);
        g_strv_builder_add(builder, flag);
    }
    if (code->overlay) {
        g_autofree char *overlay = capture_path(capture, code->overlay);
        g_autofree char *whole = g_canonicalize_filename(overlay, NULL);
        if (!capture_check_file(overlay, error))
            return NULL;
        g_strv_builder_add_many(builder, "-ivfsoverlay", whole, NULL);
    }
    compile_options_add_flags(options, builder);
    g_auto(GStrv) flags = g_strv_builder_end(builder);
    g_autofree char *path = capture_path(capture, code->file);
    return capture_check_file(path, error)
               ? ir_compile(path, cpu, &(CompileOptions){.flags = flags}, tools, error)
               : NULL;
}

// Of a DIFile. Free with g_free.
static char *filename_field(const char *path)
{
    GString *field = g_string_new("filename: \"");
    for (; *path; path++) {
        if (g_ascii_isprint(*path) && *path != '"' && *path != '\\')
            g_string_append_c(field, *path);
        else
            g_string_append_printf(field, "\\%02X", (guchar)*path);
    }
    return g_string_free(g_string_append_c(field, '"'), false);
}

// Editing the text lets every module that is made from this one find the copies too.
static GBytes *read_ir(const Capture *capture, const char *file, GError **error)
{
    g_autoptr(GBytes) bytes = read_own_file(capture, file, error);
    if (!bytes || !*capture->code.copies)
        return g_steal_pointer(&bytes);
    GString *text =
        g_string_new_len(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
    for (char **original = capture->code.copies; *original; original++) {
        g_autofree char *copy = capture_copy_path(capture, *original);
        g_autofree char *old = filename_field(*original), *new = filename_field(copy);
        g_string_replace(text, old, new, 0);
    }
    return g_string_free_to_bytes(text);
}

static IrModule *parse(const Capture *capture, const char *cpu, GError **error)
{
    const CapturedCode *code = &capture->code;
    g_autofree char *path = capture_path(capture, code->file);
    g_autoptr(GBytes) text = read_ir(capture, code->file, error);
    g_autoptr(IrModule) module = text ? ir_module_parse(path, text, cpu, error) : NULL;
    if (!module ||
        (code->unoptimised && !(module->written = read_ir(capture, code->unoptimised, error))))
        return NULL;
    module->is_optimised = code->is_optimised;
    if (code->compiled_from) {
        g_free(module->path);
        module->path = capture_copy_path(capture, code->compiled_from);
        module->is_compiled = true;
    }
    return g_steal_pointer(&module);
}

IrModule *capture_load_module(const Capture *capture, const char *cpu,
                              const CompileOptions *options, const Toolchain *tools, GError **error)
{
    const CapturedCode *code = &capture->code;
    cpu = cpu ? cpu : code->gpu;
    if (code->kind == CODE_OPENCL)
        return compile(capture, cpu, options, tools, error);
    if (code->kind == CODE_OBJECT)
        error_fail(error, ERROR_INPUT,
                   "%s: this needs IR, and the capture has only machine code, as any of a HIP "
                   "program; run, trace and view take it",
                   capture->folder);
    else if (options->defines || options->includes ||
             gpu_gfx_number(cpu) != gpu_gfx_number(code->gpu))
        error_fail(error, ERROR_USAGE,
                   "%s: this capture has IR for %s, so -D, -I and --mcpu cannot change it",
                   capture->folder, code->gpu);
    else
        return parse(capture, cpu, error);
    return NULL;
}

MachineModule *capture_load_machine_module(const Capture *capture, GError **error)
{
    g_autofree char *path = capture_path(capture, capture->code.file);
    g_autoptr(GBytes) file = read_own_file(capture, capture->code.file, error);
    MachineModule *module = file ? machine_module_new(path, file, 0, error) : NULL;
    if (!module)
        return NULL;
    GHashTable *copies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (char **original = capture->code.copies; *original; original++)
        g_hash_table_insert(copies, g_strdup(*original), capture_copy_path(capture, *original));
    module->object->source_copies = copies;
    return module;
}
