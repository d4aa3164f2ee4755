#include "programs/server/code.h"

// A binary is this line, a digest, and a GVariant: the source, its options, the GPU, the IR, the IR
// before optimisation, and whether it is optimised and whether it is a part.
#define BINARY_MAGIC "wavesim program 1\n"
#define BINARY_TYPE "(ayayayayaybb)"

enum { MAGIC_BYTES = sizeof BINARY_MAGIC - 1, DIGEST_BYTES = 64 };

void program_code_free(ProgramCode *code)
{
    if (!code)
        return;
    ir_module_free(code->module);
    machine_module_free(code->machine);
    g_bytes_unref(code->object);
    g_free(code->text);
    g_free(code->options);
    g_strfreev(code->flags);
    g_free(code);
}

// Takes the code, whose module is NULL if there is an error already.
static ProgramCode *finish(ProgramCode code, GError **error)
{
    g_autoptr(ProgramCode) own = g_memdup2(&code, sizeof code);
    return code.module && (code.is_part || build_complete(code.module, error))
               ? g_steal_pointer(&own)
               : NULL;
}

ProgramCode *program_code_build(const BuildInput *input, bool is_part,
                                const ServerSettings *settings, GError **error)
{
    ProgramCode code = {
        .text = g_strdup(input->text), .options = g_strdup(input->options), .is_part = is_part};
    code.module = build_source(input, settings, &code.flags, error);
    return finish(code, error);
}

ProgramCode *program_code_link(const GPtrArray *parts, bool is_part, GError **error)
{
    g_autoptr(GPtrArray) modules = g_ptr_array_new();
    for (guint i = 0; i < parts->len; i++)
        g_ptr_array_add(modules, ((ProgramCode *)parts->pdata[i])->module);
    if (!modules->len || g_ptr_array_find(modules, NULL, NULL)) {
        error_fail(error, ERROR_INPUT, "only compiled source can be linked");
        return NULL;
    }
    return finish((ProgramCode){build_link(modules, error), .is_part = is_part}, error);
}

static GVariant *bytes_variant(GBytes *bytes)
{
    return bytes ? g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, bytes, true)
                 : g_variant_new_array(G_VARIANT_TYPE_BYTE, NULL, 0);
}

GBytes *program_code_binary(const ProgramCode *code)
{
    if (code->object)
        return g_bytes_ref(code->object);
    const IrModule *module = code->module;
    g_autoptr(GVariant) parts = g_variant_ref_sink(g_variant_new(
        "(^ay^ay^ay@ay@aybb)", code->text ? code->text : "", code->options ? code->options : "",
        module->cpu, bytes_variant(module->source), bytes_variant(module->written),
        module->is_optimised, code->is_part));
    const char *data = g_variant_get_data(parts);
    size_t size = g_variant_get_size(parts);
    g_autofree char *digest =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)data, size);
    GString *binary = g_string_append(g_string_new(BINARY_MAGIC), digest);
    return g_string_free_to_bytes(g_string_append_len(binary, data, (gssize)size));
}

// NULL if it is damaged.
static GVariant *open_binary(GBytes *binary)
{
    size_t size, start = MAGIC_BYTES + DIGEST_BYTES;
    const char *data = g_bytes_get_data(binary, &size);
    if (size < start)
        return NULL;
    g_autoptr(GBytes) rest = g_bytes_new(data + start, size - start);
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, rest);
    return memcmp(digest, data + MAGIC_BYTES, DIGEST_BYTES) == 0
               ? g_variant_ref_sink(
                     g_variant_new_from_bytes(G_VARIANT_TYPE(BINARY_TYPE), rest, false))
               : NULL;
}

static IrModule *parse_stored(const char *name, GVariant *generated, GVariant *written,
                              const char *gpu, GError **error)
{
    g_autoptr(GBytes) ir = g_variant_get_data_as_bytes(generated);
    IrModule *module = ir_module_parse(name, ir, *gpu ? gpu : NULL, error);
    if (module && g_variant_get_size(written))
        module->written = g_variant_get_data_as_bytes(written);
    return module;
}

// Source that needs no other file is built again, so that it follows this run's options.
static ProgramCode *load_own(const char *name, GVariant *parts, const char *gpu,
                             const ServerSettings *settings, GError **error)
{
    const char *text, *options, *own_gpu;
    g_autoptr(GVariant) generated = NULL, written = NULL;
    gboolean is_optimised, is_part;
    g_variant_get(parts, "(^&ay^&ay^&ay@ay@aybb)", &text, &options, &own_gpu, &generated, &written,
                  &is_optimised, &is_part);
    if (*text && !strstr(text, "include"))
        return program_code_build(&(BuildInput){text, options, .folder = "/", .gpu = gpu}, is_part,
                                  settings, error);
    g_autofree char *path = *text ? build_save_source(text, settings, error) : g_strdup(name);
    IrModule *module = path ? parse_stored(path, generated, written, own_gpu, error) : NULL;
    if (module) {
        module->is_compiled = *text;
        module->is_optimised = is_optimised;
    }
    return finish((ProgramCode){module, .text = g_strdup(text), .options = g_strdup(options),
                                .is_part = is_part},
                  error);
}

static bool starts_with(GBytes *binary, const char *start)
{
    const void *data = g_bytes_get_region(binary, 1, 0, strlen(start));
    return data && memcmp(data, start, strlen(start)) == 0;
}

ProgramCode *program_code_load(const char *name, GBytes *binary, const char *gpu,
                               const ServerSettings *settings, GError **error)
{
    if (code_object_has_magic(binary)) {
        MachineModule *machine = machine_module_new(name, binary, 0, error);
        ProgramCode code = {.machine = machine, .object = machine ? g_bytes_ref(binary) : NULL};
        return machine ? g_memdup2(&code, sizeof code) : NULL;
    }
    if (!starts_with(binary, BINARY_MAGIC))
        return finish((ProgramCode){ir_module_parse(name, binary, gpu, error)}, error);
    g_autoptr(GVariant) parts = open_binary(binary);
    if (parts)
        return load_own(name, parts, gpu, settings, error);
    error_fail(error, ERROR_INPUT, "%s: this binary is damaged", name);
    return NULL;
}
