// wavesim diff
#include "analysis/diff/pass_check.h"
#include "ir/target.h"
#include "programs/wavesim/files.h"

static bool is_folder(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

// With several files, each keeps its IR in a folder of its own name. Free with g_free.
static char *keep_folder(const Options *options, const char *path)
{
    if (!options->keep || (options->file_count == 1 && !is_folder(options->files[0])))
        return g_strdup(options->keep);
    g_autoptr(GString) inside = g_string_new(path);
    g_string_replace(inside, "../", "__/", 0);
    return g_build_filename(options->keep, inside->str, NULL);
}

static bool diff_file(IrModule *module, Compiler *compiler, Output *output, GError **error)
{
    const Options *options = output->options;
    g_autoptr(IrModule) after = output->after ? load_module(options, output->after, error) : NULL;
    if (output->after && !after) {
        (*error)->code = ERROR_INPUT; // a folder must not skip this pair
        return false;
    }
    if (after)
        ir_target_inherit(after, module);
    g_autofree char *keep = keep_folder(options, output->path);
    PassQuery query = {options->passes, options->scalarize, true, keep, after};
    Trials trials = options_trials(options);
    g_autoptr(GPtrArray) reports = check_passes(module, compiler, &query, &trials, error);
    for (guint i = 0; reports && i < reports->len; i++)
        output_report(output, reports->pdata[i]);
    return reports;
}

static bool check_options(const Options *options, GError **error)
{
    bool has_two = options->file_count == 2;
    unsigned folders = has_two ? is_folder(options->files[0]) + is_folder(options->files[1]) : 0;
    if (has_two && options->passes && !folders)
        return error_fail(
            error, ERROR_USAGE,
            "give either a second file or --passes, not both; to run the passes on both "
            "files, name their folder or each in turn");
    if (has_two && !options->passes && folders == 1)
        return error_fail(error, ERROR_USAGE, "a file cannot be compared with a folder");
    if (!has_two && !options->passes && !options->scalarize)
        return error_fail(error, ERROR_USAGE,
                          "there is nothing to compare with; give %s, --passes LIST or --scalarize",
                          options->file_count == 1 ? "a second file" : "just two files");
    return !options->keep || options->passes ||
           error_fail(error, ERROR_USAGE, "--keep needs --passes");
}

static ExitStatus diff(const Options *options)
{
    g_autoptr(GError) error = NULL;
    if (!check_options(options, &error))
        return output_failure(options, error);
    return for_each_file(
        options,
        (FileJob){diff_file, .needs_compiler = options->passes || options->scalarize,
                  .needs_version = true, .in_pairs = options->file_count == 2 && !options->passes});
}

const Command diff_command = {
    .name = "diff",
    .synopsis = "BEFORE AFTER | FILE... --passes LIST",
    .summary = "Run code before and after a change, and compare what it does.",
    .example = "wavesim diff kernel.ll --passes 'default<O3>' --mcpu gfx900",
    .options = COMPILER_OPTIONS LAUNCH_OPTIONS "input passes keep scalarize strict json",
    .least_files = 1,
    .most_files = UINT32_MAX,
    .repeats_runs = true,
    .run = diff,
};
