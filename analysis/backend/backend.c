#include "analysis/backend/backend.h"

#include "analysis/backend/harness.h"
#include "ir/entries.h"
#include "ir/libraries.h"
#include "ir/operations.h"
#include "ir/source.h"
#include "ir/undef_pointers.h"
#include "ir/version/syntax.h"

#include <llvm-c/BitWriter.h>

#define SHADER_TRIPLE "amdgcn-amd-amdpal"

enum { MOST_DROPPED = 8 };

struct SelectedIr {
    bool was_asked;
    IrModule *module;
};

static bool parse_own_module(Backend *backend, GBytes *text, bool replaces_gpu, GError **error)
{
    const IrModule *given = backend->module;
    IrModule *own = backend->own_module =
        ir_module_parse(given->path, text, replaces_gpu ? IR_SOURCE_CPU : given->cpu, error);
    if (!own)
        return false;
    g_free(own->triple);
    own->triple = g_strdup(IR_DEFAULT_TRIPLE);
    g_free(own->features);
    own->features = g_strdup(replaces_gpu ? "" : given->features);
    own->is_compiled = given->is_compiled;
    own->cpu_is_assumed = given->cpu_is_assumed || replaces_gpu;
    backend->module = own;
    return ir_link_libraries(own, error);
}

static void free_listed_compilation(void *compilation)
{
    compilation_unref(compilation);
}

Backend *backend_new(const IrModule *module, BackendSettings settings, GError **error)
{
    unsigned generation = gpu_generation(gpu_gfx_number(module->cpu));
    if (generation && settings.keeps_gpu && !isa_gpu_name(gpu_gfx_number(module->cpu))) {
        error_fail(error, ERROR_USAGE,
                   "%s: machine code is modelled only for " ISA_GPUS ", not for %s", module->path,
                   module->cpu);
        return NULL;
    }
    g_autoptr(Backend) backend = g_new(Backend, 1);
    *backend = (Backend){settings.llc,
                         module,
                         .text = harness_text_of(module, tool_major_version(settings.llc)),
                         .loners = g_ptr_array_new(),
                         .notes = g_ptr_array_new_with_free_func(g_free),
                         .compilations = g_ptr_array_new_with_free_func(free_listed_compilation)};
    if (generation && generation < 9)
        g_ptr_array_add(
            backend->notes,
            g_strdup_printf(
                "the machine code of %s is not modelled, so it is compiled for " IR_SOURCE_CPU,
                module->cpu));
    // GlobalISel makes a trap of a local variable that only one function uses.
    GBytes *edited =
        settings.replaces_undef_pointers
            ? ir_replace_undef_pointers(backend->text, !llc_uses_global_isel(settings.llc))
            : NULL;
    if (edited) {
        g_bytes_unref(backend->text);
        backend->text = edited;
        g_ptr_array_add(backend->notes, g_strdup(IR_UNDEF_POINTER_NOTE));
    }
    bool is_as_given = !edited && generation >= 9 && strstr(module->triple, "-amdhsa");
    return is_as_given || parse_own_module(backend, edited ? edited : module->source,
                                           generation < 9, error)
               ? g_steal_pointer(&backend)
               : NULL;
}

void backend_free(Backend *backend)
{
    if (!backend)
        return;
    g_ptr_array_unref(backend->compilations);
    g_ptr_array_unref(backend->loners);
    g_clear_pointer(&backend->entries, g_ptr_array_unref);
    g_ptr_array_unref(backend->notes);
    g_bytes_unref(backend->text);
    ir_module_free(backend->own_module);
    g_free(backend);
}

void backend_note(const Backend *backend, Report *report)
{
    for (guint i = 0; i < backend->notes->len; i++)
        report_note(report, "%s", (const char *)backend->notes->pdata[i]);
}

static void clear_compilation(void *pointer)
{
    Compilation *compilation = pointer;
    g_bytes_unref(compilation->input.text);
    g_bytes_unref(compilation->input.bitcode);
    llc_result_clear(&compilation->result);
    machine_module_free(compilation->machine);
    ir_module_free(compilation->selected->module);
    g_free(compilation->selected);
}

void compilation_unref(Compilation *compilation)
{
    g_rc_box_release_full(compilation, clear_compilation);
}

Compilation *backend_compile_again(const Backend *backend, const Compilation *like,
                                   const char *option, GError **error)
{
    g_autoptr(Compilation) compilation = g_rc_box_new(Compilation);
    *compilation = (Compilation){like->input, like->gfx, like->is_for_shaders, like->entry_count,
                                 .selected = g_new0(struct SelectedIr, 1)};
    g_bytes_ref(like->input.text);
    if (like->input.bitcode)
        g_bytes_ref(like->input.bitcode);
    if (!llc_run(backend->llc, &like->input, (const char *[]){"-filetype=obj", option, NULL},
                 &compilation->result, error))
        return NULL;
    GBytes *object = compilation->result.output;
    if (object && !code_object_has_magic(object)) {
        error_fail(error, ERROR_TOOL, "%s: what %s wrote on standard output is no code object",
                   like->input.path, backend->llc->name);
        return NULL;
    }
    if (object &&
        !(compilation->machine = machine_module_new(like->input.path, object, like->gfx, error)))
        return NULL;
    return g_steal_pointer(&compilation);
}

// A function that names no wave size, as those of the device libraries, must get its caller's.
static const char *features_for(const IrFunction *entry)
{
    GpuTarget target = ir_target(entry);
    const char *given = entry->module->features;
    return target.generation >= 10 && target.wave_size == 64 && !*given ? "+wavefrontsize64"
                                                                        : given;
}

static bool fits(const Compilation *compilation, const IrFunction *function)
{
    GpuTarget target = ir_target(function);
    return target.gfx == compilation->gfx &&
           g_str_equal(features_for(function), compilation->input.features) &&
           entry_is_for_graphics(function) == compilation->is_for_shaders;
}

// The text as bitcode, if only that form keeps its meaning for this llc; else NULL.
static GBytes *upgradable_form(const Backend *backend, GBytes *text)
{
    if (tool_major_version(backend->llc) < IR_NEWER_SYNTAX_MAJOR || !ir_has_older_attribute(text))
        return NULL;
    g_autoptr(IrModule) module = ir_module_parse(backend->module->path, text, "", NULL);
    if (!module)
        return NULL;
    LLVMMemoryBufferRef buffer = LLVMWriteBitcodeToMemoryBuffer(module->llvm);
    GBytes *bitcode = g_bytes_new(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
    LLVMDisposeMemoryBuffer(buffer);
    return bitcode;
}

// The function alone, or with `others` those of them that have its target.
static Compilation *compile(const Backend *backend, const IrFunction *function,
                            const GPtrArray *others, GError **error)
{
    GpuTarget target = ir_target(function);
    bool is_shader = entry_is_for_graphics(function);
    Compilation plan = {{backend->module->path, NULL, is_shader ? SHADER_TRIPLE : IR_DEFAULT_TRIPLE,
                         isa_gpu_name(target.gfx), features_for(function)},
                        target.gfx,
                        is_shader};
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    for (guint i = 0; others && i < others->len; i++)
        if (fits(&plan, others->pdata[i]) && !entry_obstacle(others->pdata[i]))
            g_ptr_array_add(entries, others->pdata[i]);
    if (!others)
        g_ptr_array_add(entries, (void *)function);
    g_autoptr(GBytes) text = plan.input.text =
        harness_for_entries(backend->module, backend->text, entries);
    g_autoptr(GBytes) bitcode = plan.input.bitcode = upgradable_form(backend, text);
    plan.entry_count = entries->len;
    return backend_compile_again(backend, &plan, NULL, error);
}

Compilation *backend_compile_alone(const Backend *backend, const IrFunction *function,
                                   GError **error)
{
    return compile(backend, function, NULL, error);
}

// The entry that a failure of llc names, or NULL.
static const IrFunction *find_culprit(const Compilation *failed, const GPtrArray *entries)
{
    g_autoptr(GRegex) mention = g_regex_new("function:? '?@?([^\\s')]+)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *name =
        g_regex_match(mention, failed->result.log, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    for (guint i = 0; name && i < entries->len; i++) {
        const IrFunction *entry = entries->pdata[i], *named = ir_module_find(entry->module, name);
        g_autoptr(GPtrArray) reached =
            named && fits(failed, entry) ? ir_reachable_functions(entry) : NULL;
        if (reached && g_ptr_array_find(reached, named, NULL))
            return entry;
    }
    return NULL;
}

// Those entries that have the function's target, but for a few that llc fails on.
static Compilation *compile_together(Backend *backend, const IrFunction *function, GError **error)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_copy(backend->entries, NULL, NULL);
    for (unsigned dropped = 0;; dropped++) {
        Compilation *together = compile(backend, function, entries, error);
        const IrFunction *culprit =
            together && !together->machine && together->entry_count > 2 && dropped < MOST_DROPPED
                ? find_culprit(together, entries)
                : NULL;
        if (!culprit)
            return together;
        compilation_unref(together);
        g_ptr_array_remove(entries, (void *)culprit);
        g_ptr_array_add(backend->loners, (void *)culprit);
    }
}

// --kernel changes nothing for a function that is an entry anyway, so a finding replays.
Compilation *backend_compile(Backend *backend, const IrFunction *function, GError **error)
{
    if (!backend->entries)
        backend->entries = ir_entries(backend->module, NULL, NULL);
    if (!backend->entries || !g_ptr_array_find(backend->entries, function, NULL))
        return backend_compile_alone(backend, function, error);
    Compilation *together = NULL;
    for (guint i = 0; i < backend->compilations->len; i++)
        together = fits(backend->compilations->pdata[i], function) ? backend->compilations->pdata[i]
                                                                   : together;
    if (!together && (together = compile_together(backend, function, error)))
        g_ptr_array_add(backend->compilations, together);
    if (!together)
        return NULL;
    return (together->machine || together->entry_count == 1) &&
                   !g_ptr_array_find(backend->loners, function, NULL)
               ? g_rc_box_acquire(together)
               : backend_compile_alone(backend, function, error);
}

GBytes *backend_print(const Backend *backend, const Compilation *like, const char *const *options)
{
    g_auto(LlcResult) result = {0};
    return llc_run(backend->llc, &like->input, options, &result, NULL)
               ? g_steal_pointer(&result.output)
               : NULL;
}

IrModule *backend_ir_at(const Backend *backend, const Compilation *like, const char *option)
{
    g_autoptr(GBytes) mir = backend_print(backend, like, (const char *[]){option, NULL});
    g_autoptr(GBytes) text = mir ? llc_ir_of_mir(mir) : NULL;
    IrModule *module = text ? ir_module_parse("<in llc>", text, "", NULL) : NULL;
    if (module)
        ir_target_inherit(module, backend->module);
    return module;
}

// GlobalISel falls back on the other selector, which comes later.
static IrModule *stop_before_selection(const Backend *backend, const Compilation *like)
{
    bool is_global = llc_uses_global_isel(backend->llc);
    // Its pass has had two names.
    const char *const options[] = {"-stop-before=irtranslator", "-stop-before=ir-translator"};
    IrModule *module = is_global ? NULL : backend_ir_at(backend, like, "-stop-before=amdgpu-isel");
    for (size_t i = 0; is_global && !module && i < G_N_ELEMENTS(options); i++)
        module = backend_ir_at(backend, like, options[i]);
    return module;
}

const IrModule *backend_ir_before_selection(const Backend *backend, const Compilation *like)
{
    if (!like->selected->was_asked)
        *like->selected = (struct SelectedIr){true, stop_before_selection(backend, like)};
    return like->selected->module;
}
