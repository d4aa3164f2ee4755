// wavesim diff
#include "analysis/backend/judge.h"
#include "analysis/diff/pass_check.h"
#include "analysis/triage/baseline.h"
#include "analysis/triage/known_bugs.h"
#include "ir/target.h"
#include "programs/wavesim/files.h"

// With several files, each keeps its IR in a folder of its own name. Free with g_free.
static char *keep_folder(const Options *options, const char *path)
{
    if (!options->keep || (options->file_count == 1 && !is_folder(options->files[0])))
        return g_strdup(options->keep);
    g_autoptr(GString) inside = g_string_new(path);
    g_string_replace(inside, "../", "__/", 0);
    return g_build_filename(options->keep, inside->str, NULL);
}

static GPtrArray *compare_with_ir(const IrModule *module, Compiler *compiler, const Output *output,
                                  const Trials *trials, const char *keep, GError **error)
{
    const Options *options = output->options;
    g_autoptr(IrModule) after = output->after ? load_module(options, output->after, error) : NULL;
    if (output->after && !after) {
        (*error)->code = ERROR_INPUT; // a folder must not skip this pair
        return NULL;
    }
    if (after)
        ir_target_inherit(after, module);
    PassQuery query = {options->passes, options->scalarize, true, keep, after};
    return check_passes(module, compiler, &query, trials, error);
}

// Source and IR that name no GPU are read again for that of the code object.
static GPtrArray *compare_with_code(const IrModule *module, const Output *output, GError **error)
{
    Options options = *output->options;
    g_autoptr(MachineModule) machine = load_machine_module(&options, output->after, error);
    if (!machine)
        return NULL;
    bool is_named = gpu_gfx_number(module->cpu) && !module->cpu_is_assumed;
    options.mcpu = (char *)isa_gpu_name(machine->object->gfx);
    g_autoptr(IrModule) again =
        is_named              ? NULL
        : module->is_compiled ? load_module(&options, output->path, error)
                              : ir_module_parse(module->path, module->source, options.mcpu, error);
    Trials trials = options_trials(&options);
    return is_named || again ? judge_code_object(again ? again : module, machine, &trials, error)
                             : NULL;
}

static GPtrArray *compare_with_llc(const IrModule *module, Tool *llc, const Options *options,
                                   const Trials *trials, const char *keep, GError **error)
{
    g_autoptr(Backend) backend =
        backend_new(module, (BackendSettings){llc, options->mcpu, true}, error);
    return backend ? judge_backend(backend, (BlameQuery){true, keep}, trials, error) : NULL;
}

static bool diff_file(IrModule *module, Compiler *compiler, Output *output, GError **error)
{
    const Options *options = output->options;
    g_autofree char *keep = keep_folder(options, output->path);
    Trials trials = options_trials(options);
    g_autoptr(Baseline) baseline = baseline_new(
        module,
        (BaselineQuery){output->baseline, options->passes, options->scalarize, options->mcpu},
        &trials);
    g_autoptr(GPtrArray) reports =
        options->backend ? compare_with_llc(module, compiler->llc, options, &trials, keep, error)
        : output->after && is_machine_code_file(output->after)
            ? compare_with_code(module, output, error)
            : compare_with_ir(module, compiler, output, &trials, keep, error);
    if (!reports)
        return false;
    if (options->strict)
        reports_make_strict(reports);
    baseline_sift(baseline, reports, true);
    note_known_bugs(module, compiler, NULL, reports);
    for (guint i = 0; i < reports->len; i++)
        output_report(output, reports->pdata[i]);
    return true;
}

static bool check_options(const Options *options, GError **error)
{
    bool has_two = options->file_count == 2;
    unsigned folders = has_two ? is_folder(options->files[0]) + is_folder(options->files[1]) : 0;
    if (options->backend)
        return true;
    if (has_two && options->baseline && !options->passes)
        return error_fail(error, ERROR_USAGE,
                          "--baseline does not go with a second file, which no compiler makes");
    if (has_two && options->scalarize && is_machine_code_file(options->files[1]))
        return error_fail(error, ERROR_USAGE, "--scalarize does not go with machine code");
    if (has_two && options->passes && !folders)
        return error_fail(
            error, ERROR_USAGE,
            "give either a second file or --passes, not both; to run the passes on both "
            "files, name their folder or each in turn");
    if (has_two && !options->passes && folders == 1)
        return error_fail(error, ERROR_USAGE, "a file cannot be compared with a folder");
    if (!has_two && !options->passes && !options->scalarize)
        return error_fail(
            error, ERROR_USAGE,
            "there is nothing to compare with; give %s, --passes LIST, --backend or --scalarize",
            options->file_count == 1 ? "a second file" : "just two files");
    return !options->keep || options->passes ||
           error_fail(error, ERROR_USAGE, "--keep needs --passes or --backend");
}

static ExitStatus diff(const Options *options)
{
    g_autoptr(GError) error = NULL;
    if (!check_options(options, &error))
        return output_failure(options, error);
    return for_each_file(
        options,
        (FileJob){diff_file,
                  .needs_compiler = options->passes || options->scalarize || options->backend,
                  .needs_version = true,
                  .in_pairs = options->file_count == 2 && !options->passes && !options->backend});
}

const Command diff_command = {
    .name = "diff",
    .synopsis = "BEFORE AFTER | FILE... --passes LIST | FILE... --backend",
    .summary =
        "Run code before and after passes or llc, or run two files, and compare what they do.",
    .example = "wavesim diff kernel.ll --passes 'default<O3>' --mcpu gfx900",
    .options = COMPILER_OPTIONS BACKEND_OPTIONS LAUNCH_OPTIONS
    "baseline input passes keep scalarize strict json",
    .least_files = 1,
    .most_files = UINT32_MAX,
    .repeats_runs = true,
    .run = diff,
};
