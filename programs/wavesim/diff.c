// wavesim diff
#include "analysis/check/pass_check.h"
#include "programs/wavesim/files.h"

static bool diff_file(IrModule *module, Compiler *compiler, Output *output, GError **error)
{
    const Options *options = output->options;
    g_autoptr(IrModule) after =
        options->file_count > 1 ? load_module(options, options->files[1], error) : NULL;
    if (options->file_count > 1 && !after)
        return false;
    if (after)
        ir_target_inherit(after, module);
    PassQuery query = {options->passes, options->scalarize, true, options->keep, after};
    Trials trials = options_trials(options);
    g_autoptr(GPtrArray) reports = check_passes(module, compiler, &query, &trials, error);
    for (guint i = 0; reports && i < reports->len; i++)
        output_report(output, reports->pdata[i]);
    return reports;
}

static ExitStatus diff(const Options *options)
{
    g_autoptr(GError) error = NULL;
    if (options->file_count > 1 && options->passes)
        fail(&error, ERROR_USAGE, "give either a second file or --passes, not both");
    else if (options->file_count == 1 && !options->passes && !options->scalarize)
        fail(&error, ERROR_USAGE,
             "there is nothing to compare with; give a second file, --passes LIST or --scalarize");
    else if (options->keep && !options->passes)
        fail(&error, ERROR_USAGE, "--keep needs --passes");
    if (error)
        return output_failure(options, error);
    return for_each_file(options, (FileJob){diff_file,
                                            .needs_compiler = options->passes || options->scalarize,
                                            .needs_version = true});
}

const Command diff_command = {
    .name = "diff",
    .synopsis = "FILE [AFTER | --passes LIST]",
    .summary = "Run code before and after a change, and compare what it does.",
    .example = "wavesim diff kernel.ll --passes 'default<O3>' --mcpu gfx900",
    .options = COMPILER_OPTIONS LAUNCH_OPTIONS "passes keep scalarize strict json",
    .least_files = 1,
    .most_files = 2,
    .repeats_runs = true,
    .run = diff,
};
