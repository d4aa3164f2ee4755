// wavesim run
#include "analysis/diagnose/diagnosis.h"
#include "ir/entries.h"
#include "programs/wavesim/buffers.h"
#include "programs/wavesim/files.h"
#include "programs/wavesim/progress.h"

enum { DEFAULT_RUN_STEPS = 100 * 1000 * 1000 };

static LaunchRequest *request_for(const IrFunction *entry, const LaunchSpec *spec, GError **error)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    g_ptr_array_add(entries, (void *)entry);
    return launch_spec_check_names(spec, entries, error) ? request_new(entry, spec, error) : NULL;
}

// Runs the kernel and holds its buffers against --expect.
static bool examine(const Program *program, Buffers *buffers, uint32_t jobs, Diagnosis *diagnosis,
                    GError **error)
{
    const Options *options = buffers->options;
    RunProgress progress = run_progress_start();
    RunOptions limits = {.max_steps = options->max_steps ? options->max_steps : DEFAULT_RUN_STEPS,
                         .jobs = jobs,
                         .progress = run_progress_show,
                         .progress_context = &progress};
    bool ran = diagnose(program, buffers->launch, limits, diagnosis, error);
    run_progress_erase(&progress);
    buffers->outcome = diagnosis->outcome;
    if (!ran || !buffers_compare(buffers, diagnosis->report, error))
        return false;
    if (!diagnosis->outcome->was_shared || !diagnosis->report->findings->len)
        return true;
    // Only what one thread finds is sure to replay.
    diagnosis_clear(diagnosis);
    return examine(program, buffers, 1, diagnosis, error);
}

static bool run_once(const Program *program, const LaunchRequest *request, uint64_t seed,
                     Output *output, GError **error)
{
    const Options *options = output->options;
    const IrFunction *entry = program_function(program, 0);
    g_autoptr(Launch) launch = launch_new(entry, request, seed, error);
    Buffers buffers = {options, entry, launch};
    g_auto(Diagnosis) diagnosis = {0};
    if (!launch || !buffers_check_options(&buffers, error) ||
        !examine(program, &buffers, options->jobs, &diagnosis, error) ||
        !buffers_save(&buffers, diagnosis.report, error))
        return false;
    const char *printed = diagnosis.printed->str;
    if (!output->json && *printed)
        print_safely(stdout, "%s%s", printed, g_str_has_suffix(printed, "\n") ? "" : "\n");
    if (!output->json && (options->print || diagnosis.outcome->stop.kind == FAULT_NONE))
        buffers_print(&buffers);
    output_report_with(output, diagnosis.report, buffers_write_json, &buffers);
    return true;
}

static bool run_file(IrModule *module, Compiler *compiler, Output *output, GError **error)
{
    const Options *options = output->options;
    const IrFunction *entry = ir_single_entry(module, options->kernel, error);
    g_autoptr(LaunchRequest) request = entry ? request_for(entry, &options->spec, error) : NULL;
    if (!request)
        return false;
    g_autoptr(Verdicts) verdicts = compiler ? compiler_verdicts(compiler, module, error) : NULL;
    if (compiler && !verdicts)
        return false;
    if (verdicts && verdicts_withheld(verdicts, entry))
        return error_fail(error, ERROR_TOOL, "%s: --scalarize has no verdicts for @%s: %s",
                          module->path, entry->name, verdicts_withheld(verdicts, entry));
    g_autoptr(Program) program = program_new(
        entry, (ProgramOptions){.observe_memory = options->races, .scalarize = verdicts}, error);
    bool ran = program != NULL;
    for (uint64_t i = 0; ran && i < MAX(options->runs, 1); i++)
        ran = run_once(program, request, options->seed + i, output, error);
    return ran;
}

static ExitStatus run(const Options *options)
{
    return for_each_file(options, (FileJob){run_file, .needs_compiler = options->scalarize});
}

const Command run_command = {
    .name = "run",
    .synopsis = "FILE",
    .summary = "Run a kernel, show its buffers and report its errors.",
    .example = "wavesim run kernel.ll --block 64 --arg out=u32:64 --print out",
    .options =
        COMPILER_OPTIONS LAUNCH_OPTIONS "races print no-buffers save expect scalarize strict json",
    .least_files = 1,
    .most_files = 1,
    .run = run,
};
