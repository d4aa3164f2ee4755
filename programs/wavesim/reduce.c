// wavesim reduce: llvm-reduce makes the file smaller, and calls `wavesim reduce --shows` on each
// try.
#include "analysis/reduce/reduction.h"
#include "ir/support/child.h"
#include "ir/text.h"
#include "programs/wavesim/files.h"
#include "programs/wavesim/interrupt.h"

#include <inttypes.h>
#include <unistd.h>

enum { SHORT_RUN_STEPS = 1000 * 1000 };

typedef struct {
    const Options *options;
    Reduction reduction;
} ReduceJob;

static ReduceQuery query_of(const Options *options, Compiler *compiler, Compiler *baseline)
{
    return (ReduceQuery){compiler,        options->passes,         options->scalarize,
                         options->strict, options_trials(options), options->mcpu,
                         baseline};
}

static bool test_module(const Options *options, const IrModule *module, const char *finding,
                        bool *shown, GError **error)
{
    g_autoptr(Compiler) compiler = options_compiler(options, error);
    g_autoptr(Compiler) baseline = NULL;
    if (!compiler || !options_baseline(options, &baseline, error))
        return false;
    ReduceQuery query = query_of(options, compiler, baseline);
    return goal_test(&query, module, finding, shown, error);
}

static bool test_file(const void *context, void *shown, GError **error)
{
    const Options *options = context;
    g_autoptr(IrModule) module = load_module(options, options->files[0], error);
    return module && test_module(options, module, options->shows, shown, error);
}

static IrModule *load_with_goal(const Options *options, Goal *goal, GError **error)
{
    g_autoptr(IrModule) module = load_module(options, options->files[0], error);
    g_autoptr(Compiler) compiler = module ? options_compiler(options, error) : NULL;
    g_autoptr(Compiler) baseline = NULL;
    if (!compiler || !options_baseline(options, &baseline, error))
        return NULL;
    ReduceQuery query = query_of(options, compiler, baseline);
    return goal_choose(&query, module, goal, error) ? g_steal_pointer(&module) : NULL;
}

static bool find_goal(const void *context, void *goal, GError **error)
{
    const ReduceJob *job = context;
    g_autoptr(IrModule) module = load_with_goal(job->options, goal, error);
    return module && reduction_set_input(&job->reduction, module, error);
}

static void append_word(GString *command, const char *before, const char *word)
{
    g_autofree char *quoted = text_shell_word(word);
    g_string_append_printf(command, "%s%s", before, quoted);
}

static bool set_test(const ReduceJob *job, GError **error)
{
    const Options *options = job->options;
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *replay = options_replay(options, "-", NULL, NULL);
    g_autoptr(GString) command = g_string_new(NULL);
    append_word(command, "", self ? self : "wavesim");
    g_autofree char *input = input_options(&(InputId){options->seed, options->tweaks});
    g_string_append_printf(command, "%s %s", strchr(replay, ' '), input);
    if (options->runs)
        g_string_append_printf(command, " --runs %" PRIu64, options->runs);
    if (options->kernel)
        append_word(command, " --kernel ", options->kernel);
    append_word(command, " --shows ", job->reduction.goal.finding);
    return reduction_set_test(&job->reduction, command->str, EXIT_FINDING, error);
}

static bool run_llvm_reduce(const ReduceJob *job, int interrupt, GError **error)
{
    g_auto(Toolchain) tools = choose_toolchain(job->options);
    g_autofree char *program = toolchain_find(&tools, "llvm-reduce", "llvm", error);
    bool failed_late;
    if (!program ||
        !reduction_run(&job->reduction, (Reducer){program, job->options->jobs, interrupt},
                       &failed_late, error))
        return false;
    if (failed_late && !interrupt_has_come(interrupt))
        print_warning("llvm-reduce ended early, so the result may not be minimal");
    return true;
}

// Makes sure that the result still has the finding before it is written.
static bool deliver(const void *context, void *instructions, GError **error)
{
    const ReduceJob *job = context;
    const Options *options = job->options;
    g_autoptr(IrModule) module =
        reduction_result(&job->reduction, options->output, options->mcpu, error);
    bool shown;
    if (!module || !test_module(options, module, job->reduction.goal.finding, &shown, error))
        return false;
    if (!shown)
        return error_fail(error, ERROR_TOOL,
                          "%s: the reduced file has lost the finding; does the compiler "
                          "answer differently from run to run?",
                          options->files[0]);
    *(unsigned *)instructions = goal_count_instructions(module);
    if (!module->is_bitcode || g_str_has_suffix(options->output, ".bc"))
        return file_write(options->output, g_bytes_get_data(module->source, NULL),
                          g_bytes_get_size(module->source), error);
    g_autofree char *text = ir_module_print(module);
    return file_write(options->output, text, strlen(text), error);
}

// LLVM can abort on a user's file, so whatever reads one runs in a child.
static bool in_child(ChildWork *work, const void *context, void *result, size_t size,
                     const char *path, GError **error)
{
    g_autoptr(Child) child = child_start(work, context, size, CHILD_PLAIN, error);
    const void *answer = child ? child_finish(child, error) : NULL;
    if (answer)
        memcpy(result, answer, size);
    else if ((*error)->code == ERROR_TOOL_CRASH)
        g_prefix_error(error, "%s: ", path);
    return answer;
}

static bool reduce_file(ReduceJob *job, GError **error)
{
    const char *path = job->options->files[0];
    Goal *goal = &job->reduction.goal;
    if (!in_child(find_goal, job, goal, sizeof *goal, path, error) || !set_test(job, error))
        return false;
    print_safely(stderr, "reducing %u instructions, keeping %s\n", goal->instructions,
                 goal->finding);
    int interrupt = interrupt_watch();
    unsigned instructions;
    if (!run_llvm_reduce(job, interrupt, error) ||
        !in_child(deliver, job, &instructions, sizeof instructions, path, error))
        return false;
    print_safely(stderr, "%s %u instructions to %s\n",
                 interrupt_has_come(interrupt) ? "interrupted; wrote" : "wrote", instructions,
                 job->options->output);
    return true;
}

// Shows the finding in the result, as `check` or `diff` would.
static ExitStatus report(const Options *options)
{
    if (!g_file_test(options->output, G_FILE_TEST_IS_REGULAR) ||
        g_str_equal(options->output, "-") || g_str_equal(options->output, "/dev/stdout"))
        return EXIT_FINDING;
    Options again = *options;
    again.command =
        options->passes || options->scalarize || options->backend ? &diff_command : &check_command;
    again.files = (char *[]){options->output, NULL};
    again.command->run(&again);
    return EXIT_FINDING;
}

static bool check_output(const char *path, GError **error)
{
    if (!path)
        return error_fail(error, ERROR_USAGE, "give -o OUT, the file for the result");
    g_autofree char *folder = g_path_get_dirname(path);
    return g_str_equal(path, "-") ||
           (!g_file_test(path, G_FILE_TEST_IS_DIR) &&
            (access(path, W_OK) == 0 || access(folder, W_OK) == 0)) ||
           error_fail(error, ERROR_USAGE,
                      "cannot write %s; choose a path in a folder that exists and is writable",
                      path);
}

static bool choose_goal(const void *options, void *goal, GError **error)
{
    g_autoptr(IrModule) module = load_with_goal(options, goal, error);
    return module;
}

// Many tries never end, and each of those costs all the steps that a wave may take.
static bool has_finding_soon(Options options)
{
    options.max_steps = SHORT_RUN_STEPS;
    g_autoptr(GError) error = NULL;
    Goal goal;
    return in_child(choose_goal, &options, &goal, sizeof goal, options.files[0], &error);
}

static ExitStatus reduce_or_test(const Options *options)
{
    g_autoptr(GError) error = NULL;
    g_setenv("LLVM_DISABLE_SYMBOLIZATION", "1", false);
    bool shown;
    if (options->shows)
        return !in_child(test_file, options, &shown, sizeof shown, options->files[0], &error)
                   ? output_failure(options, error)
               : shown ? EXIT_FINDING
                       : EXIT_NOTHING_FOUND;
    ReduceJob job = {options};
    if (!check_output(options->output, &error) || !reduction_open(&job.reduction, &error))
        return output_failure(options, error);
    bool reduced = reduce_file(&job, &error);
    reduction_clear(&job.reduction);
    return reduced ? report(options) : output_failure(options, error);
}

// The smaller files are IR, which runs on the capture's launch.
static ExitStatus reduce(const Options *given)
{
    Options options = *given;
    g_autoptr(Capture) capture = NULL;
    g_autoptr(GError) error = NULL;
    if (!take_captured_launch(&options, options.files[0], &capture, &error))
        return output_failure(given, error);
    if (capture)
        options.launch = capture->folder;
    if (capture && !options.max_steps && !options.shows && has_finding_soon(options))
        options.max_steps = SHORT_RUN_STEPS;
    return reduce_or_test(&options);
}

const Command reduce_command = {
    .name = "reduce",
    .synopsis = "FILE -o OUT",
    .summary = "Shrink a file with llvm-reduce, keeping its first finding.",
    .example = "wavesim reduce kernel.ll --passes structurizecfg -o small.ll",
    .options = "opt opt-flag builtin timeout " BACKEND_OPTIONS LAUNCH_OPTIONS
               "baseline input passes scalarize strict output shows json",
    .least_files = 1,
    .most_files = 1,
    .run = reduce,
};
