// wavesim reduce: llvm-reduce makes the file smaller, and calls `wavesim reduce --shows` on each
// try.
#include "analysis/check/verdict_check.h"
#include "analysis/diff/pass_check.h"
#include "analysis/reduce/symptom.h"
#include "ir/libraries.h"
#include "ir/support/child.h"
#include "ir/text.h"
#include "programs/wavesim/files.h"
#include "programs/wavesim/interrupt.h"

#include <glib/gstdio.h>
#include <inttypes.h>
#include <poll.h>
#include <unistd.h>

// What must survive the reduction. Plain data, since a child finds it.
typedef struct {
    char finding[256];   // a kind, and after ": " a symptom if there is one
    char run_line[1024]; // the target, which llvm-reduce would drop with the comments
    bool is_bitcode;
    unsigned instructions;
} Goal;

typedef struct {
    const Options *options;
    char *folder;                  // temporary
    char *input, *output, *script; // in that folder
    Goal goal;
} Reduction;

static bool runs_passes(const Options *options)
{
    return options->passes || options->scalarize;
}

static GPtrArray *judge(const Options *options, const IrModule *module, Verdicts **verdicts,
                        GError **error)
{
    g_autoptr(Compiler) compiler = options_compiler(options, error);
    Trials trials = options_trials(options);
    if (!compiler)
        return NULL;
    if (runs_passes(options))
        return check_passes(module, compiler, &(PassQuery){options->passes, options->scalarize},
                            &trials, error);
    *verdicts = compiler_verdicts(compiler, module, error);
    return *verdicts ? check_verdicts(module, *verdicts, &trials, error) : NULL;
}

static void add_label(GPtrArray *labels, const char *kind, const char *symptom)
{
    g_autofree char *label = g_strconcat(kind, *symptom ? ": " : "", symptom, NULL);
    g_ptr_array_add(labels, g_strndup(label, sizeof((Goal){0}).finding - 1));
}

// A module's findings, each as Goal.finding has it.
static GPtrArray *list_findings(const Options *options, const IrModule *module, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Verdicts) verdicts = NULL;
    g_autoptr(GPtrArray) reports = judge(options, module, &verdicts, &cause);
    if (cause && cause->code != ERROR_TOOL_HANG && cause->code != ERROR_TOOL_CRASH) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return NULL;
    }
    GPtrArray *labels = g_ptr_array_new_with_free_func(g_free);
    if (cause)
        add_label(labels, cause->code == ERROR_TOOL_HANG ? "hang" : "crash", "");
    for (guint i = 0; reports && i < reports->len; i++) {
        Report *report = reports->pdata[i];
        if (options->strict)
            report_make_strict(report);
        for (guint j = 0; j < report->findings->len; j++) {
            const Finding *finding = report->findings->pdata[j];
            g_autofree char *symptom = symptom_of(module, verdicts, finding);
            add_label(labels, finding->kind, symptom);
        }
    }
    return labels;
}

// `wanted` may be a kind alone.
static bool has_finding(const GPtrArray *labels, const char *wanted)
{
    for (guint i = 0; i < labels->len; i++) {
        const char *label = labels->pdata[i];
        if (g_str_has_prefix(label, wanted) && strchr(":", label[strlen(wanted)]))
            return true;
    }
    return false;
}

static bool test_file(const void *context, void *shown, GError **error)
{
    const Options *options = context;
    g_autoptr(IrModule) module = load_module(options, options->files[0], error);
    g_autoptr(GPtrArray) labels = module ? list_findings(options, module, error) : NULL;
    *(bool *)shown = labels && has_finding(labels, options->shows);
    return labels;
}

static unsigned count_instructions(const IrModule *module)
{
    unsigned count = 0;
    for (uint32_t i = 0; i < module->function_count; i++)
        if (!ir_is_linked_in(module->functions[i]))
            count += module->functions[i]->value_count - module->functions[i]->argument_count;
    return count;
}

static bool copy_input(const IrModule *module, const char *path, GError **error)
{
    size_t size;
    const char *data =
        g_bytes_get_data(module->respelled ? module->respelled : module->source, &size);
    g_autoptr(GString) text = g_string_new(NULL);
    // The file's own triple and layout, if it has them, come later and win.
    if (!module->is_bitcode)
        g_string_printf(text, "target datalayout = \"%s\"\ntarget triple = \"%s\"\n",
                        IR_DEFAULT_LAYOUT, module->triple);
    g_string_append_len(text, data, (gssize)size);
    return write_output(path, text->str, text->len, error);
}

static bool find_goal(const void *context, void *result, GError **error)
{
    const Reduction *reduction = context;
    const Options *options = reduction->options;
    Goal *goal = result;
    g_autoptr(IrModule) module = load_module(options, options->files[0], error);
    g_autoptr(GPtrArray) labels = module ? list_findings(options, module, error) : NULL;
    if (!labels)
        return false;
    if (!labels->len)
        return error_fail(error, ERROR_INPUT,
                          "%s: there is nothing to reduce: 'wavesim %s' has no finding "
                          "in this file with these options",
                          module->path, runs_passes(options) ? "diff" : "check");
    *goal = (Goal){.is_bitcode = module->is_bitcode, .instructions = count_instructions(module)};
    g_strlcpy(goal->finding, labels->pdata[0], sizeof goal->finding);
    const char *cpu = module->cpu_is_implied ? "" : module->cpu;
    if (!module->is_bitcode && (*cpu || *module->features))
        g_snprintf(goal->run_line, sizeof goal->run_line,
                   "; RUN: opt%s%s%s%s -disable-output %%s\n", *cpu ? " -mcpu=" : "", cpu,
                   *module->features ? " -mattr=" : "", module->features);
    return copy_input(module, reduction->input, error);
}

static void append_word(GString *script, const char *before, const char *word)
{
    g_autofree char *quoted = ir_shell_word(word);
    g_string_append_printf(script, "%s%s", before, quoted);
}

static bool write_script(const Reduction *reduction, GError **error)
{
    const Options *options = reduction->options;
    Trials trials = options_trials(options);
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *command = options_replay(options, "-", NULL, NULL, 0);
    g_autoptr(GString) script = g_string_new(NULL);
    // llvm-reduce asks about the same text again and again.
    append_word(script, "answer=", reduction->folder);
    g_string_append(script, "/$(sha1sum <\"$1\")\n"
                            "[[ -s $answer ]] && exit \"$(<\"$answer\")\"\n");
    append_word(script, "{ printf %s ", reduction->goal.run_line);
    append_word(script, "; cat \"$1\"; } | ", self ? self : "wavesim");
    g_string_append_printf(script, "%s --seed %" PRIu64 " --runs %u", strchr(command, ' '),
                           trials.seed, trials.runs);
    if (options->kernel)
        append_word(script, " --kernel ", options->kernel);
    append_word(script, " --shows ", reduction->goal.finding);
    g_string_append_printf(
        script, " 2>/dev/null\nstatus=$(($? != %d))\necho $status 1<>\"$answer\"\nexit $status\n",
        EXIT_FINDING);
    return write_output(reduction->script, script->str, script->len, error);
}

// An interrupt ends llvm-reduce, and what it has reached so far is kept.
static bool run_llvm_reduce(const Reduction *reduction, int interrupt, GError **error)
{
    g_auto(Toolchain) tools = choose_toolchain(reduction->options);
    g_autofree char *program = toolchain_find(&tools, "llvm-reduce", "llvm", error);
    g_autofree char *shell = g_find_program_in_path("bash");
    g_autofree char *jobs = g_strdup_printf("-j=%" PRIu64, reduction->options->jobs);
    if (!program || !shell)
        return program && error_fail(error, ERROR_TOOL, "cannot find the program bash");
    const char *const arguments[] = {program,           "--test", shell, "--test-arg",
                                     reduction->script, jobs,     "-o",  reduction->output,
                                     reduction->input,  NULL};
    g_autoptr(Process) process = process_start(arguments, NULL, error);
    int ended = process ? child_descriptor(process->supervisor, error) : -1;
    if (ended < 0)
        return false;
    struct pollfd events[] = {{ended, POLLIN}, {interrupt, POLLIN}};
    if (TEMP_FAILURE_RETRY(poll(events, G_N_ELEMENTS(events), -1)) < 0)
        return error_fail_system_call(error, "poll", "wait for llvm-reduce");
    g_autoptr(GError) cause = NULL;
    if (interrupt_has_come(interrupt) || process_wait(process, 1, &cause))
        return true;
    if (!g_file_test(reduction->output, G_FILE_TEST_EXISTS))
        return error_fail(error, cause->code, "%s", cause->message);
    print_warning("llvm-reduce ended early, so the result may not be minimal");
    return true;
}

// Makes sure that the result still has the finding before it is written.
static bool deliver(const void *context, void *instructions, GError **error)
{
    const Reduction *reduction = context;
    const Options *options = reduction->options;
    bool reduced = g_file_test(reduction->output, G_FILE_TEST_EXISTS);
    g_autoptr(GBytes) bytes = ir_read_file(reduced ? reduction->output : reduction->input, error);
    if (!bytes)
        return false;
    g_autoptr(GString) text = g_string_new(reduction->goal.run_line);
    g_string_append_len(text, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
    g_autoptr(GRegex) origin = g_regex_new("^(; ModuleID|source_filename) = .*\n",
                                           G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    if (!reduction->goal.is_bitcode) {
        g_autofree char *bare = g_regex_replace_literal(origin, text->str, -1, 0, "", 0, NULL);
        g_string_assign(text, bare);
    }
    g_autoptr(GBytes) source = g_bytes_new(text->str, text->len);
    g_autoptr(IrModule) module = ir_module_parse(options->output, source, options->mcpu, error);
    g_autoptr(GPtrArray) labels =
        module && ir_link_libraries(module, error) ? list_findings(options, module, error) : NULL;
    if (!labels)
        return false;
    if (!has_finding(labels, reduction->goal.finding))
        return error_fail(error, ERROR_TOOL,
                          "%s: the reduced file has lost the finding; does the compiler "
                          "answer differently from run to run?",
                          options->files[0]);
    if (module->is_bitcode && !g_str_has_suffix(options->output, ".bc")) {
        g_autofree char *printed = ir_module_print(module);
        g_string_assign(text, printed);
    }
    *(unsigned *)instructions = count_instructions(module);
    return write_output(options->output, text->str, text->len, error);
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

static bool reduce_file(Reduction *reduction, GError **error)
{
    const char *path = reduction->options->files[0];
    Goal *goal = &reduction->goal;
    if (!in_child(find_goal, reduction, goal, sizeof *goal, path, error) ||
        !write_script(reduction, error))
        return false;
    print_safely(stderr, "reducing %u instructions, keeping %s\n", goal->instructions,
                 goal->finding);
    int interrupt = interrupt_watch();
    unsigned instructions;
    if (!run_llvm_reduce(reduction, interrupt, error) ||
        !in_child(deliver, reduction, &instructions, sizeof instructions, path, error))
        return false;
    print_safely(stderr, "%s %u instructions to %s\n",
                 interrupt_has_come(interrupt) ? "interrupted; wrote" : "wrote", instructions,
                 reduction->options->output);
    return true;
}

static void reduction_clear(Reduction *reduction)
{
    g_autoptr(GDir) listing = g_dir_open(reduction->folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(reduction->folder, name, NULL);
        g_remove(path);
    }
    g_rmdir(reduction->folder);
    g_free(reduction->folder);
    g_free(reduction->input);
    g_free(reduction->output);
    g_free(reduction->script);
}

// Shows the finding in the result, as `check` or `diff` would.
static ExitStatus report(const Options *options)
{
    if (!g_file_test(options->output, G_FILE_TEST_IS_REGULAR) ||
        g_str_equal(options->output, "-") || g_str_equal(options->output, "/dev/stdout"))
        return EXIT_FINDING;
    Options again = *options;
    again.command = runs_passes(options) ? &diff_command : &check_command;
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

static ExitStatus reduce(const Options *options)
{
    g_autoptr(GError) error = NULL;
    g_setenv("LLVM_DISABLE_SYMBOLIZATION", "1", false);
    bool shown;
    if (options->shows)
        return !in_child(test_file, options, &shown, sizeof shown, options->files[0], &error)
                   ? output_failure(options, error)
               : shown ? EXIT_FINDING
                       : EXIT_NOTHING_FOUND;
    char *folder =
        check_output(options->output, &error) ? g_dir_make_tmp("wavesim-XXXXXX", &error) : NULL;
    if (!folder)
        return output_failure(options, error);
    Reduction reduction = {options, folder, g_build_filename(folder, "input", NULL),
                           g_build_filename(folder, "output", NULL),
                           g_build_filename(folder, "test.sh", NULL)};
    bool reduced = reduce_file(&reduction, &error);
    reduction_clear(&reduction);
    return reduced ? report(options) : output_failure(options, error);
}

const Command reduce_command = {
    .name = "reduce",
    .synopsis = "FILE -o OUT",
    .summary = "Shrink a file with llvm-reduce, keeping its first finding.",
    .example = "wavesim reduce kernel.ll --passes structurizecfg -o small.ll",
    .options =
        "opt opt-flag builtin timeout " LAUNCH_OPTIONS "passes scalarize strict output shows json",
    .least_files = 1,
    .most_files = 1,
    .run = reduce,
};
