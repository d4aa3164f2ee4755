// wavesim run
#include "analysis/backend/backend.h"
#include "analysis/capture/compare.h"
#include "analysis/check/assumed_gpu.h"
#include "analysis/diagnose/given.h"
#include "analysis/diagnose/race_launch.h"
#include "ir/entries.h"
#include "ir/support/quoting.h"
#include "programs/wavesim/buffers.h"
#include "programs/wavesim/files.h"
#include "programs/wavesim/progress.h"

// What is run.
typedef struct {
    const Executable *executable;
    const Program *program;   // that it is, or was compiled from; NULL for a code object
    const Backend *backend;   // that compiled it, or NULL
    unsigned item_dimensions; // the local ids that a code object asks for
} RunSubject;

static LaunchRequest *request_for(const Signature *signature, const LaunchSpec *spec,
                                  GError **error)
{
    return launch_spec_check_names(spec, &signature, 1, error) ? request_new(signature, spec, error)
                                                               : NULL;
}

static bool looks_for_races(const Options *options)
{
    return options->races ||
           (options->checkers &&
            g_strv_contains((const char *const *)options->checkers, race_checker.name));
}

static RunOptions limits_of(const Options *options)
{
    return (RunOptions){.max_steps = options_run_steps(options),
                        .goes_on_as_gpu = options->captured};
}

// Runs the kernel and holds its buffers against --expect.
static bool examine(const RunSubject *subject, const Launch *launch, Buffers *buffers,
                    uint32_t jobs, Diagnosis *diagnosis, GError **error)
{
    const Options *options = buffers->options;
    g_autoptr(GPtrArray) checkers = options_checkers(options, error);
    if (!checkers)
        return false;
    RunProgress progress = run_progress_start();
    RunOptions limits = limits_of(options);
    limits.jobs = jobs;
    limits.progress = run_progress_show;
    limits.progress_context = &progress;
    bool ran =
        diagnose(subject->executable, subject->program, launch, limits, checkers, diagnosis, error);
    run_progress_erase(&progress);
    buffers->outcome = diagnosis->outcome;
    if (!ran || !buffers_compare(buffers, diagnosis->report, error))
        return false;
    g_debug("the workgroups ran on %s",
            diagnosis->outcome->was_shared ? "several threads" : "one thread");
    if (!diagnosis->outcome->was_shared || !diagnosis->report->findings->len)
        return true;
    // Only what one thread finds is sure to replay.
    diagnosis_clear(diagnosis);
    return examine(subject, launch, buffers, 1, diagnosis, error);
}

// The code may be other than the application's, but not the launch.
static bool repeats_capture(const Options *options)
{
    const LaunchSpec *spec = &options->spec;
    return options->captured && !spec->arguments && !spec->range.dimensions;
}

static bool run_once(const RunSubject *subject, Buffers *buffers, uint64_t seed, Output *output,
                     GError **error)
{
    const Options *options = output->options;
    const LaunchRequest *request = buffers->request;
    RequestedKernel kernel = {subject->executable, subject->program, request};
    bool chooses = looks_for_races(options) && !request->block[0] && !request->range.size[0] &&
                   !options->input;
    RaceLaunch chosen = chooses ? race_launch_choose(&kernel, subject->item_dimensions, seed)
                                : (RaceLaunch){{seed, options->tweaks}};
    g_autoptr(Launch) launch =
        launch_new(subject->executable->signature, request, &chosen.input, error);
    g_auto(Diagnosis) diagnosis = {0};
    if (!launch || !examine(subject, launch, buffers, options->jobs, &diagnosis, error) ||
        !buffers_save(buffers, diagnosis.report, error))
        return false;
    note_invented(&kernel, launch, diagnosis.report);
    note_given(&kernel, launch, diagnosis.report);
    if (repeats_capture(options) && !diagnosis.outcome->stop.kind)
        capture_note_output(options->captured, diagnosis.outcome->arguments.memory,
                            diagnosis.report);
    if (looks_for_races(options) && !options->captured)
        race_launch_review(&kernel, chooses ? &chosen : NULL, limits_of(options), &diagnosis);
    if (subject->backend) {
        note_assumed_gpu(diagnosis.report, program_function(subject->program, 0),
                         "the machine code");
        backend_note(subject->backend, diagnosis.report);
        if (program_has_opencl_printf(subject->program))
            report_note(diagnosis.report,
                        "OpenCL's printf shows nothing in machine code; run the IR");
    }
    g_autofree char *printed = bytes_printable(diagnosis.printed->str, diagnosis.printed->len);
    if (!output->json && *printed)
        printf("%s%s", printed, g_str_has_suffix(printed, "\n") ? "" : "\n");
    if (!output->json && (options->print || diagnosis.outcome->stop.kind == FAULT_NONE))
        buffers_print(buffers);
    output_report_with(output, diagnosis.report, buffers_write_json, buffers);
    return true;
}

static bool run_subject(const RunSubject *subject, Output *output, GError **error)
{
    const Options *options = output->options;
    LaunchSpec spec = options->spec;
    spec.crosses_4gib = subject->backend || !subject->program;
    g_autoptr(LaunchRequest) request = request_for(subject->executable->signature, &spec, error);
    g_autoptr(Buffers) buffers =
        request ? buffers_new(options, subject->executable, request, error) : NULL;
    bool ran = buffers != NULL;
    for (uint64_t i = 0; ran && i < MAX(options->runs, 1); i++)
        ran = run_once(subject, buffers, options->seed + i, output, error);
    return ran;
}

// Nothing in a code object says whether a kernel uses more LDS than its own.
static bool run_code(const MachineModule *module, Output *output, GError **error)
{
    const Options *options = output->options;
    if (options->backend || options->scalarize)
        return error_fail(error, ERROR_USAGE,
                          "%s: this is machine code already, so no compiler is used", output->path);
    const Signature *kernel = machine_module_kernel(module, options->kernel, error);
    g_autoptr(MachineCode) code =
        kernel ? machine_code_new(
                     module,
                     &(MachineEntry){kernel->name.symbol, kernel,
                                     .dynamic_local_bytes = options->spec.dynamic_local_bytes,
                                     .host = options->spec.host},
                     error)
               : NULL;
    return code && run_subject(&(RunSubject){&code->executable,
                                             .item_dimensions = code->descriptor.item_id_count},
                               output, error);
}

static bool run_compiled(const IrModule *module, Tool *llc, Output *output, GError **error)
{
    const Options *options = output->options;
    g_autoptr(Backend) backend = backend_new(module, (BackendSettings){llc, options->mcpu}, error);
    const IrFunction *entry =
        backend ? ir_single_entry(backend->module, options->kernel, error) : NULL;
    if (entry && entry_obstacle(entry))
        return error_fail(error, ERROR_INPUT, "%s: @%s: %s", module->path, entry->name,
                          entry_obstacle(entry));
    g_autoptr(Program) program = entry ? program_new(entry, (ProgramOptions){0}, error) : NULL;
    g_autoptr(Compilation) compilation = program ? backend_compile(backend, entry, error) : NULL;
    if (compilation && !compilation->machine)
        return error_fail(error, ERROR_TOOL, "%s: %s", module->path, compilation->result.message);
    g_autoptr(MachineCode) code =
        compilation ? entry_code(compilation->machine, program, tool_major_version(backend->llc),
                                 options->spec.dynamic_local_bytes, error)
                    : NULL;
    return code && run_subject(&(RunSubject){&code->executable, program, backend}, output, error);
}

static bool run_file(IrModule *module, Compiler *compiler, Output *output, GError **error)
{
    const Options *options = output->options;
    if (options->backend)
        return run_compiled(module, compiler->llc, output, error);
    const IrFunction *entry = ir_single_entry(module, options->kernel, error);
    if (!entry)
        return false;
    g_autoptr(Verdicts) verdicts = compiler ? compiler_verdicts(compiler, module, error) : NULL;
    if (compiler && !verdicts)
        return false;
    if (verdicts && verdicts_withheld(verdicts, entry))
        return error_fail(error, ERROR_TOOL, "%s: --scalarize has no verdicts for @%s: %s",
                          module->path, entry->name, verdicts_withheld(verdicts, entry));
    g_autoptr(Program) program = program_new(entry, (ProgramOptions){.scalarize = verdicts}, error);
    return program &&
           run_subject(&(RunSubject){program_executable(program), program}, output, error);
}

static ExitStatus run(const Options *options)
{
    return for_each_file(
        options,
        (FileJob){run_file, run_code, .needs_compiler = options->scalarize || options->backend});
}

const Command run_command = {
    .name = "run",
    .synopsis = "FILE",
    .summary = "Run a kernel, show its buffers and report its errors.",
    .example = "wavesim run kernel.cl --block 64 --arg out=u32:64 --print out",
    .options = COMPILER_OPTIONS BACKEND_OPTIONS LAUNCH_OPTIONS
    "input races checker print no-buffers save expect tolerance scalarize strict json",
    .least_files = 1,
    .most_files = 1,
    .run = run,
};
