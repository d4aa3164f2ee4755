// What the options ask for: the compiler under test, its baseline, the checkers and the runs.
#include "analysis/diagnose/checkers.h"
#include "programs/wavesim/command.h"
#include "programs/wavesim/options.h"

enum { DEFAULT_TIMEOUT_SECONDS = 30, DEFAULT_RUN_STEPS = 100 * 1000 * 1000 };

unsigned options_timeout(const Options *options)
{
    return options->timeout ? options->timeout : DEFAULT_TIMEOUT_SECONDS;
}

uint64_t options_run_steps(const Options *options)
{
    return options->max_steps ? options->max_steps : DEFAULT_RUN_STEPS;
}

GPtrArray *options_checkers(const Options *options, GError **error)
{
    g_autoptr(GPtrArray) checkers = g_ptr_array_new();
    if (options->races)
        g_ptr_array_add(checkers, (void *)&race_checker);
    for (char **name = options->checkers; name && *name; name++) {
        const Checker *checker = checker_named(*name, error);
        if (!checker)
            return NULL;
        if (!g_ptr_array_find(checkers, checker, NULL))
            g_ptr_array_add(checkers, (void *)checker);
    }
    return g_steal_pointer(&checkers);
}

static Compiler *compiler_of_ir(const Options *options, GError **error)
{
    if (options->builtin)
        return compiler_new_builtin();
    if (options->verdicts)
        return compiler_new_saved(options->verdicts, error);
    return compiler_new_opt(
        &(ToolSettings){options->opt, options->opt_flags, options_timeout(options)}, error);
}

// `check` holds an llc to the verdicts of its own opt.
Compiler *options_compiler(const Options *options, GError **error)
{
    if (!options->backend)
        return compiler_of_ir(options, error);
    // Naming the frames of a crash takes llc seconds, and a finding shows none.
    g_setenv("LLVM_DISABLE_SYMBOLIZATION", "1", false);
    g_autofree char *beside =
        options->opt && !options->llc ? tool_beside(options->opt, "opt", "llc") : NULL;
    Tool *llc = tool_new("llc",
                         &(ToolSettings){beside ? beside : options->llc, options->llc_flags,
                                         options_timeout(options)},
                         error);
    if (!llc || !options_tests_verdicts(options))
        return llc ? compiler_new_llc(llc) : NULL;
    Options both = *options;
    g_autofree char *opt =
        options->llc && !options->opt ? tool_beside(options->llc, "llc", "opt") : NULL;
    both.opt = opt ? opt : options->opt;
    Compiler *compiler = compiler_of_ir(&both, error);
    if (compiler)
        compiler->llc = llc;
    else
        tool_free(llc);
    return compiler;
}

// Users know their builds by either program, so the other kind leads to the one beside it.
bool options_baseline(const Options *options, Compiler **baseline, GError **error)
{
    *baseline = NULL;
    if (!options->baseline)
        return true;
    bool is_llc = options->backend && options->command != &check_command;
    const char *kind = is_llc ? "llc" : "opt", *other_kind = is_llc ? "opt" : "llc";
    g_autofree char *name = g_path_get_basename(options->baseline);
    g_autofree char *pattern = g_strconcat("^", other_kind, "(-[0-9.]+)?$", NULL);
    g_autofree char *program = g_regex_match_simple(pattern, name, G_REGEX_RAW, 0)
                                   ? tool_beside(options->baseline, other_kind, kind)
                                   : g_strdup(options->baseline);
    g_autofree char *found = g_find_program_in_path(program);
    if (!found)
        return error_fail(error, ERROR_TOOL, "--baseline: cannot find the program %s", program);
    ToolSettings settings = {program, is_llc ? options->llc_flags : options->opt_flags,
                             options_timeout(options)};
    Tool *llc = is_llc ? tool_new(kind, &settings, error) : NULL;
    *baseline = llc ? compiler_new_llc(llc) : is_llc ? NULL : compiler_new_opt(&settings, error);
    if (*baseline)
        compiler_version(*baseline);
    return *baseline;
}

Trials options_trials(const Options *options)
{
    if (options->spec.host)
        return (Trials){.kernel = options->kernel,
                        .spec = options->spec,
                        .first = {options->seed, options->tweaks},
                        .depth = TRIALS_COUNTED,
                        .is_sized = true,
                        .runs = MAX(options->runs, 1),
                        .max_steps = options_run_steps(options)};
    // A launch that the user sized is a real one, and deserves the time to finish.
    bool sized = options->spec.grid[0] || options->spec.range.size[0];
    return (Trials){.kernel = options->kernel,
                    .spec = options->spec,
                    .first = {options->seed, options->tweaks},
                    .depth = options->runs || options->input ? TRIALS_COUNTED : TRIALS_SEARCHED,
                    .is_sized = sized || options->max_steps,
                    .runs = options->runs    ? options->runs
                            : options->input ? 1
                                             : DEFAULT_RUNS,
                    .max_steps = options->max_steps ? options->max_steps
                                                    : DEFAULT_TRIAL_STEPS * (sized ? 20 : 1)};
}
