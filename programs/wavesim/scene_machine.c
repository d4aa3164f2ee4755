#include "programs/wavesim/scene_checks.h"

#include "analysis/backend/judge.h"
#include "analysis/backend/line_table.h"
#include "analysis/diagnose/diagnosis.h"
#include "analysis/triage/known_bugs.h"
#include "ir/entries.h"

// Only the first finding with wrong elements is shown at its write, since one list holds them.
static void add_flag(Scene *scene, const Finding *finding, bool is_warning)
{
    bool is_fault =
        json_object_get(finding->facts, "fault") || (!scene->backend && finding->has_site);
    VizFlag flag = {finding_kind_name(finding->kind), finding_message(finding), is_warning,
                    .sign = is_fault ? SIGN_STOPS : SIGN_NONE,
                    .wave = wave_choice_at(finding->input, finding->place)};
    const GArray *elements = scene->wrong->len ? NULL : finding->wrong_elements;
    for (guint i = 0; elements && i < elements->len; i++) {
        const WrongElement *element = &g_array_index(elements, WrongElement, i);
        WrongValue wrong = {element->address, element->name, element->expected, element->found};
        g_array_append_val(scene->wrong, wrong);
    }
    if (elements) {
        flag.sign = SIGN_WRONG_WRITE;
        flag.wave = wave_choice_at(finding->input, finding->wrong_wave);
        flag.wrong = (const WrongValue *)scene->wrong->data;
        flag.wrong_count = scene->wrong->len;
    }
    g_array_append_val(scene->flags, flag);
}

static void add_flags(Scene *scene)
{
    const Report *report = scene->report;
    for (guint i = 0; i < report->findings->len; i++)
        add_flag(scene, report->findings->pdata[i], false);
    for (guint i = 0; i < report->warnings->len; i++)
        add_flag(scene, report->warnings->pdata[i], true);
}

static bool make_request(Scene *scene, const Options *options, GError **error)
{
    const Signature *signature = scene->code->executable.signature;
    LaunchSpec spec = options->spec;
    spec.crosses_4gib = true;
    return launch_spec_check_names(&spec, &signature, 1, error) &&
           (scene->request = request_new(signature, &spec, error));
}

// Among several kernels, the one with a finding needs no --kernel.
static const IrFunction *choose_entry(Scene *scene, const Options *options, GError **error)
{
    const IrModule *module = scene->backend->module;
    const IrFunction *entry = NULL;
    for (guint i = 0; i < scene->reports->len && !entry; i++) {
        const Report *report = scene->reports->pdata[i];
        entry = report->findings->len ? ir_module_find(module, report->symbol) : NULL;
    }
    entry = entry ? entry : ir_single_entry(module, options->kernel, error);
    for (guint i = 0; entry && i < scene->reports->len; i++)
        if (g_str_equal(((const Report *)scene->reports->pdata[i])->symbol, entry->name))
            scene->report = scene->reports->pdata[i];
    return entry;
}

// Plain IR is its own source.
static FilePosition add_lines(Scene *scene, const IrModule *given, const IrFunction *entry)
{
    Compilation *with_lines = backend_compile_with_lines(scene->backend, scene->compilation, given);
    if (!with_lines)
        return listing_source_of(entry);
    compilation_unref(scene->compilation);
    scene->compilation = with_lines;
    return (FilePosition){given->path, ""};
}

bool scene_check_backend(Scene *scene, const IrModule *module, Compiler *compiler,
                         const Trials *trials, const Options *options, GError **error)
{
    if (!(scene->backend =
              backend_new(module, (BackendSettings){compiler->llc, options->mcpu, true}, error)) ||
        !(scene->reports = judge_backend(scene->backend, (BlameQuery){true}, trials, error)))
        return false;
    if (options->strict)
        reports_make_strict(scene->reports);
    note_known_bugs(module, compiler, NULL, scene->reports);
    const IrFunction *entry = choose_entry(scene, options, error);
    if (!entry || entry_obstacle(entry))
        return entry;
    if (!(scene->compilation = backend_compile(scene->backend, entry, error)) ||
        !scene->compilation->machine)
        return scene->compilation;
    FilePosition source = add_lines(scene, module, entry);
    if (!(scene->program = program_new(entry, (ProgramOptions){.as_in_llc = true}, error)) ||
        !(scene->code = entry_code(scene->compilation->machine, scene->program,
                                   tool_major_version(compiler->llc),
                                   options->spec.dynamic_local_bytes, error)))
        return false;
    scene->subject.listing = listing_of_machine_code(scene->code, source);
    add_flags(scene);
    return make_request(scene, options, error);
}

static Report *find_errors(const Scene *scene, const Executable *executable, const Options *options,
                           GError **error)
{
    g_autoptr(Launch) launch = launch_new(executable->signature, scene->request,
                                          &(InputId){options->seed, options->tweaks}, error);
    g_autoptr(GPtrArray) checkers = g_ptr_array_new();
    g_auto(Diagnosis) diagnosis = {0};
    return launch && diagnose(executable, NULL, launch,
                              (RunOptions){.max_steps = scene->subject.max_steps}, checkers,
                              &diagnosis, error)
               ? g_steal_pointer(&diagnosis.report)
               : NULL;
}

bool scene_add_errors(Scene *scene, const Options *options, GError **error)
{
    g_autoptr(Report) report =
        find_errors(scene, program_executable(scene->program), options, error);
    while (report && report->findings->len) {
        Finding *finding = g_ptr_array_steal_index(report->findings, 0);
        g_ptr_array_add(scene->report->findings, finding);
        add_flag(scene, finding, false);
    }
    return report;
}

static bool run_code(Scene *scene, const Options *options, GError **error)
{
    scene->report = find_errors(scene, &scene->code->executable, options, error);
    if (!scene->report)
        return false;
    scene->reports = report_list_new();
    g_ptr_array_add(scene->reports, scene->report);
    add_flags(scene);
    return true;
}

bool scene_check_code(Scene *scene, const MachineModule *module, const Options *options,
                      GError **error)
{
    if (options->backend)
        return error_fail(error, ERROR_USAGE,
                          "%s: this is machine code already, so no compiler is used",
                          module->object->name);
    const Signature *kernel = machine_module_kernel(module, options->kernel, error);
    if (!kernel || !(scene->code = machine_code_new(
                         module,
                         &(MachineEntry){kernel->name.symbol, kernel,
                                         .dynamic_local_bytes = options->spec.dynamic_local_bytes,
                                         .host = options->spec.host},
                         error)))
        return false;
    scene->subject.listing = listing_of_machine_code(scene->code, (FilePosition){0});
    return make_request(scene, options, error) && run_code(scene, options, error);
}
