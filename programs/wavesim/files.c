#include "programs/wavesim/files.h"

#include "ir/headers.h"
#include "ir/support/child.h"

#include <errno.h>
#include <unistd.h>

// What a child tells its parent.
typedef struct {
    Tally tally;
    bool loaded;
} FileResult;

typedef struct FileBatch FileBatch;

typedef struct {
    const FileBatch *batch;
    const InputFile *input;
    Child *child;
    GError *error;                // why there is no child
    FILE *text, *messages, *json; // what the child wrote, where that is held back
} FileTask;

struct FileBatch {
    const Options *options;
    FileJob job;
    Compiler *compiler, *baseline;
    const GArray *inputs;
    bool colour;
    Tally tally;
    json_t *errors;
    bool wrote_function;
};

// A folder of a HIP project also holds C++ that is only for the host.
static bool is_host_code(const InputFile *input, const Options *options)
{
    return input->from_folder && ir_file_kind(input->path) == FILE_CPP &&
           !ir_source_mentions(input->path, options->compile.includes, "\\b__global__\\b");
}

// The user's own flags come later, and so count more.
static IrModule *load_for_job(const FileBatch *batch, const Output *output, GError **error)
{
    Options options = *output->options;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (batch->job.needs_variables)
        g_strv_builder_add(builder, "-g");
    if (options.compile.flags)
        g_strv_builder_addv(builder, (const char **)options.compile.flags);
    g_auto(GStrv) flags = g_strv_builder_end(builder);
    options.compile.flags = flags;
    return load_module(&options, output->path, error);
}

static bool work_on_file(const FileTask *task, FileResult *result, GError **error)
{
    const FileBatch *batch = task->batch;
    const InputFile *input = task->input;
    if (task->text && (dup2(fileno(task->text), STDOUT_FILENO) < 0 ||
                       dup2(fileno(task->messages), STDERR_FILENO) < 0))
        return error_fail_system_call(error, "dup2", "hold back a file's output");
    if (is_host_code(input, batch->options))
        return error_fail(error, ERROR_NO_FUNCTION, "%s: no kernel is defined here", input->path);
    Options options = *batch->options;
    g_autoptr(Capture) capture = NULL;
    if (!take_captured_launch(&options, input->path, &capture, error))
        return false;
    Output output = {&options,   input->path,    input->after,   batch->colour,
                     task->json, &result->tally, batch->baseline};
    bool is_code = batch->job.work_on_code && is_machine_code_file(input->path);
    g_autoptr(MachineModule) code =
        is_code ? load_machine_module(&options, input->path, error) : NULL;
    g_autoptr(IrModule) module = is_code ? NULL : load_for_job(batch, &output, error);
    result->loaded = true;
    if (!(code ? batch->job.work_on_code(code, &output, error)
               : module && batch->job.work(module, batch->compiler, &output, error)))
        return false;
    return fflush(NULL) == 0 ||
           error_fail(error, ERROR_USAGE, "cannot write the output: %s", g_strerror(errno));
}

// Only a death may reach the parent as a crash; opt's is an ordinary error here.
static bool work_in_child(const void *task, void *result, GError **error)
{
    bool worked = work_on_file(task, result, error);
    if (!worked && (*error)->code == ERROR_TOOL_CRASH)
        (*error)->code = ERROR_TOOL;
    return worked;
}

static void start_task(FileTask *task)
{
    const FileBatch *batch = task->batch;
    GError **error = &task->error;
    if (batch->options->json && !batch->job.has_own_format && !open_memory_file(&task->json, error))
        return;
    if (batch->inputs->len > 1 &&
        !(open_memory_file(&task->text, error) && open_memory_file(&task->messages, error)))
        return;
    task->child = child_start(work_in_child, task, sizeof(FileResult), CHILD_PROGRAM, error);
}

// Copies what a child wrote, after `prefix` if there is anything, and closes the file.
static bool pass_on(FILE *file, FILE *stream, const char *prefix)
{
    if (!file)
        return false;
    fseek(file, 0, SEEK_SET);
    char piece[1 << 16];
    bool any = false;
    for (size_t count; stream && (count = fread(piece, 1, sizeof piece, file)) > 0; any = true) {
        fputs(any ? "" : prefix, stream);
        fwrite(piece, 1, count, stream);
    }
    fclose(file);
    return any;
}

// Free with g_free.
static char *describe_failure(const FileTask *task, const FileResult *result)
{
    const char *path = task->input->path;
    const GError *error = task->error;
    if (error->code == ERROR_TOOL_CRASH) {
        int signal = child_signal(task->child);
        return g_strdup_printf(
            result->loaded ? "%s: wavesim died while working on this file (%s)"
                           : "%s: LLVM gave up while reading this file (%s); it is not valid IR",
            path, signal ? g_strsignal(signal) : "a fatal error");
    }
    bool lacks_path = (error->code == ERROR_SYSTEM || error->code == ERROR_TOOL_KILLED) &&
                      !g_str_has_prefix(error->message, path);
    return lacks_path ? g_strdup_printf("%s: %s", path, error->message) : g_strdup(error->message);
}

static void add_error(FileBatch *batch, const char *message)
{
    print_error(message);
    json_array_append_new(batch->errors, json_text(message));
    batch->tally.errors++;
}

static void count_result(FileBatch *batch, const FileTask *task, const FileResult *result)
{
    const GError *error = task->error;
    if (error && task->input->from_folder &&
        (error->code == ERROR_OTHER_TARGET || error->code == ERROR_NO_FUNCTION)) {
        batch->tally.skipped++;
    } else if (error) {
        g_autofree char *message = describe_failure(task, result);
        add_error(batch, message);
    }
    tally_add(&batch->tally, &result->tally);
}

static void finish_task(FileBatch *batch, FileTask *task)
{
    if (task->child)
        child_finish(task->child, &task->error);
    int signal = task->child ? child_signal(task->child) : 0;
    // The reader of our output has gone, as `head` does.
    if (signal == SIGPIPE)
        raise(SIGPIPE);
    bool is_cut_short = signal || (task->error && (task->error->code == ERROR_TOOL_CRASH ||
                                                   task->error->code == ERROR_SYSTEM));
    pass_on(task->text, stdout, "");
    fflush(stdout);
    pass_on(task->messages, stderr, "");
    batch->wrote_function |=
        pass_on(task->json, is_cut_short ? NULL : stdout, batch->wrote_function ? ",\n" : "");
    count_result(batch, task, task->child ? child_partial_result(task->child) : &(FileResult){0});
    child_free(task->child);
    g_clear_error(&task->error);
}

static void close_json(const FileBatch *batch)
{
    json_t *rest = json_pack("{sO si}", "errors", batch->errors, "skipped", batch->tally.skipped);
    if (batch->compiler)
        json_object_set_new(rest, "compiler", compiler_json(batch->compiler));
    fputs("\n], ", stdout);
    json_dumpf(rest, stdout, JSON_EMBED | JSON_ENSURE_ASCII);
    fputs("}\n", stdout);
    json_decref(rest);
}

static void print_summary(const FileBatch *batch)
{
    const Tally *tally = &batch->tally;
    const uint32_t *functions = tally->functions;
    uint32_t total = functions[STATUS_OK] + functions[STATUS_FINDING] +
                     functions[STATUS_INCONCLUSIVE] + functions[STATUS_KNOWN];
    if (!total || (!batch->compiler && total == 1 && !tally->skipped))
        return;
    g_autofree char *compiler = batch->compiler ? compiler_describe(batch->compiler) : NULL;
    print_safely(stdout, "%u function%s%s%s: %u ok, %u with findings, %u inconclusive", total,
                 plural(total), compiler ? " against " : "", compiler ? compiler : "",
                 functions[STATUS_OK], functions[STATUS_FINDING], functions[STATUS_INCONCLUSIVE]);
    if (batch->baseline)
        print_safely(stdout, "; %u wrong and %u inconclusive with the baseline %s too",
                     functions[STATUS_KNOWN], tally->known_gaps, compiler_name(batch->baseline));
    if (tally->warnings)
        printf("; %u warning%s", tally->warnings, plural(tally->warnings));
    if (tally->errors)
        printf("; %u file%s failed", tally->errors, plural(tally->errors));
    if (tally->skipped)
        printf("; %u file%s skipped (another target, or no function)", tally->skipped,
               plural(tally->skipped));
    putchar('\n');
}

static void run_tasks(FileBatch *batch)
{
    guint count = batch->inputs->len;
    g_autofree FileTask *tasks = g_new(FileTask, count);
    for (guint started = 0, finished = 0; finished < count; finished++) {
        for (; started < count && started - finished < batch->options->jobs; started++) {
            tasks[started] = (FileTask){batch, &g_array_index(batch->inputs, InputFile, started)};
            start_task(&tasks[started]);
        }
        finish_task(batch, &tasks[finished]);
    }
    if (batch->tally.skipped == count) {
        g_autofree char *message = g_strdup_printf("%s: no IR, OpenCL or HIP file with an "
                                                   "amdgcn function is in this folder (%u skipped)",
                                                   batch->options->files[0], count);
        add_error(batch, message);
    }
}

ExitStatus for_each_file(const Options *options, FileJob job)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Compiler) compiler = job.needs_compiler ? options_compiler(options, &error) : NULL;
    if (options->opt_flags && !job.needs_compiler)
        error_fail(&error, ERROR_USAGE,
                   "--opt-flag has no effect, since this command line runs no opt");
    if (!error && options->baseline && !job.needs_compiler)
        error_fail(&error, ERROR_USAGE, "--baseline needs --passes, --backend or --scalarize");
    g_autoptr(Compiler) baseline = NULL;
    if (error || !options_baseline(options, &baseline, &error))
        return output_failure(options, error);
    if (compiler && job.needs_version)
        compiler_version(compiler);
    if (compiler && compiler->llc)
        tool_version(compiler->llc);
    g_autoptr(GArray) inputs = list_inputs(options, job.in_pairs);
    bool json = options->json && !job.has_own_format;
    FileBatch batch = {
        options, job, compiler, baseline, inputs, wants_colour(stdout), .errors = json_array()};
    ir_initialize();
    if (json)
        fputs("{\"schema\": 1, \"functions\": [\n", stdout);
    run_tasks(&batch);
    if (json)
        close_json(&batch);
    else if (!job.has_own_format)
        print_summary(&batch);
    json_decref(batch.errors);
    return tally_status(&batch.tally);
}
