// wavesim exec
#include "analysis/diagnose/checkers.h"
#include "programs/server/captures.h"
#include "programs/wavesim/inputs.h"
#include "programs/wavesim/interrupt.h"
#include "programs/wavesim/sessions.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

static bool asks_for_checks(const Options *options)
{
    return options->races || options->checkers || options->check || options->backend ||
           options->profile || options->capture;
}

// A program that only asks about the device, such as clinfo, has done all that it should.
static ExitStatus status_of_run(const SessionResults *results, const Options *options)
{
    if (options->strict && results->tally.warnings)
        return EXIT_FINDING;
    ExitStatus status = tally_status(&results->tally);
    bool is_in_vain = !results->connections || (!results->launches && asks_for_checks(options));
    return status == EXIT_NOTHING_FOUND && is_in_vain ? EXIT_INCONCLUSIVE : status;
}

static void print_summary(const SessionResults *results, Compiler *compiler)
{
    const uint32_t *kernels = results->tally.functions;
    uint32_t total = kernels[STATUS_OK] + kernels[STATUS_FINDING] + kernels[STATUS_INCONCLUSIVE];
    g_autofree char *name = compiler ? compiler_describe(compiler) : NULL;
    if (!results->launches && results->tally.errors)
        return;
    if (!results->launches) {
        fprintf(stderr, "wavesim: the program %s, so nothing was checked\n",
                results->connections ? "launched no kernel" : "made no OpenCL or HIP call");
        return;
    }
    print_safely(stderr,
                 "wavesim: %" PRIu64 " launch%s of %u kernel%s%s%s: %u ok, %u with findings, %u "
                 "inconclusive",
                 results->launches, results->launches == 1 ? "" : "es", total, plural(total),
                 name ? " against " : "", name ? name : "", kernels[STATUS_OK],
                 kernels[STATUS_FINDING], kernels[STATUS_INCONCLUSIVE]);
    if (results->tally.warnings)
        fprintf(stderr, "; %u warning%s", results->tally.warnings, plural(results->tally.warnings));
    fputc('\n', stderr);
}

static bool write_report(const char *path, const SessionResults *results, Compiler *compiler,
                         int status, GError **error)
{
    json_t *object = json_pack("{si sI si}", "schema", 1, "launches", (json_int_t)results->launches,
                               "program_status", status);
    json_object_update(object, results->json);
    if (compiler)
        json_object_set_new(object, "compiler", compiler_json(compiler));
    char *text = json_dumps(object, JSON_ENSURE_ASCII | JSON_REAL_PRECISION(6));
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    free(text);
    json_decref(object);
    return file_write(path, line, strlen(line), error);
}

static int supervise(const Options *options, ServerSettings *settings)
{
    g_autoptr(GError) error = NULL;
    int interrupts = interrupt_watch(), signal;
    g_autoptr(Application) application = application_start(options->files, &error);
    if (!application)
        return output_failure(options, error);
    settings->scratch = application->folder;
    g_auto(SessionResults) results = serve_application(application, interrupts, settings, options);
    int own = application_wait(application, &signal);
    g_clear_pointer(&application, application_free);
    // The report is worth writing to its file even if nobody reads the rest.
    bool is_written = !options->report ||
                      write_report(options->report, &results, settings->compiler, own, &error);
    fputs(results.text->str, stderr);
    if (settings->captures && results.launches) {
        g_autofree char *line = capture_folder_describe(settings->captures);
        print_safely(stderr, "wavesim: %s\n", line);
        results.tally.errors += capture_folder_has_failed(settings->captures);
    }
    print_summary(&results, settings->compiler);
    if (signal)
        fprintf(stderr, "wavesim: the program was ended by a signal (%s)\n", g_strsignal(signal));
    if (!is_written) {
        print_error(error->message);
        results.tally.errors++;
    }
    return own ? own : (int)status_of_run(&results, options);
}

// It would be a pity to learn this only after a long run.
static bool check_report_path(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (file_is_standard_output(path))
        return error_fail(error, ERROR_USAGE, "--report: standard output is the program's");
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return error_fail(error, ERROR_USAGE, "--report %s: this is a folder", path);
    return access(path, W_OK) == 0 || access(folder, W_OK | X_OK) == 0 ||
           error_fail(error, ERROR_USAGE, "--report %s: cannot write there: %s", path,
                      g_strerror(errno));
}

static bool check_options(const Options *options, GError **error)
{
    if (options->mcpu && !gpu_gfx_number(options->mcpu))
        return error_fail(error, ERROR_USAGE,
                          "unknown GPU '%s'; give --mcpu a name such as gfx900 or gfx1100",
                          options->mcpu);
    if ((options->builtin || options->opt_flags || (options->opt && !options->backend)) &&
        !options->check)
        return error_fail(error, ERROR_USAGE, "--opt, --opt-flag and --builtin need --check");
    if (options->timeout && !options->check && !options->backend)
        return error_fail(error, ERROR_USAGE, "--timeout needs --check or --backend");
    if (options->kernel && !options->capture)
        return error_fail(error, ERROR_USAGE,
                          "--kernel says what to capture, so it needs --capture");
    return !options->report || check_report_path(options->report, error);
}

static ExitStatus exec(const Options *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) checkers =
        check_options(options, &error) ? options_checkers(options, &error) : NULL;
    g_autoptr(Compiler) compiler =
        checkers && (options->check || options->backend) ? options_compiler(options, &error) : NULL;
    g_autoptr(CaptureFolder) captures =
        options->capture && !error ? capture_folder_open(options->capture, options->kernel, &error)
                                   : NULL;
    if (error)
        return output_failure(options, error);
    g_auto(Toolchain) tools = choose_toolchain(options);
    ir_initialize();
    ServerSettings settings = {.mcpu = options->mcpu,
                               .compile = options->compile,
                               .tools = tools,
                               .max_steps = options_run_steps(options),
                               .jobs = options->jobs,
                               .checkers = checkers,
                               .compiler = compiler,
                               .checks_verdicts = options->check,
                               .checks_backend = options->backend,
                               .profiles = options->profile,
                               .captures = captures,
                               .warn = print_warning};
    return (ExitStatus)supervise(options, &settings);
}

const Command exec_command = {
    .name = "exec",
    .synopsis = "-- PROGRAM [ARG...]",
    .summary = "Run an OpenCL or HIP program with wavesim as its GPU.",
    .example = "wavesim exec --races --profile -- ./my-program",
    .options =
        BACKEND_OPTIONS SOURCE_OPTIONS "opt opt-flag builtin timeout mcpu max-steps jobs races "
                                       "checker check profile capture kernel report strict",
    .least_files = 1,
    .most_files = UINT32_MAX,
    .run = exec,
};
