#include "programs/wavesim/files.h"

#include "ir/headers.h"
#include "ir/support/child.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

// What a child tells its parent.
typedef struct {
    Tally tally;
    bool loaded;
} FileResult;

typedef struct FileBatch FileBatch;

// What a child writes, where that is held back.
typedef struct {
    FILE *file;       // while it runs
    GString *written; // afterwards, so that the files which wait for their turn need no descriptors
} HeldOutput;

typedef struct {
    const FileBatch *batch;
    const InputFile *input;
    Child *child; // NULL once it has ended
    GError *error;
    FileResult result;
    int signal; // that ended the child, or 0
    HeldOutput text, messages, json;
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
    if (task->text.file && (dup2(fileno(task->text.file), STDOUT_FILENO) < 0 ||
                            dup2(fileno(task->messages.file), STDERR_FILENO) < 0))
        return error_fail_system_call(error, "dup2", "hold back a file's output");
    if (is_host_code(input, batch->options))
        return error_fail(error, ERROR_NO_FUNCTION, "%s: no kernel is defined here", input->path);
    Options options = *batch->options;
    g_autoptr(Capture) capture = NULL;
    if (!take_captured_launch(&options, input->path, &capture, error))
        return false;
    Output output = {&options,        input->path,    input->after,   batch->colour,
                     task->json.file, &result->tally, batch->baseline};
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
    if (batch->options->json && !batch->job.has_own_format &&
        !open_memory_file(&task->json.file, error))
        return;
    if (batch->inputs->len > 1 && !(open_memory_file(&task->text.file, error) &&
                                    open_memory_file(&task->messages.file, error)))
        return;
    task->child = child_start(work_in_child, task, sizeof(FileResult), CHILD_PROGRAM, error);
}

static void collect_output(HeldOutput *held)
{
    if (!held->file)
        return;
    held->written = g_string_new(NULL);
    append_memory_file(held->written, held->file);
    fclose(g_steal_pointer(&held->file));
}

static void end_task(FileTask *task)
{
    if (task->child) {
        child_finish(task->child, &task->error);
        task->signal = child_signal(task->child);
        task->result = *(const FileResult *)child_partial_result(task->child);
        g_clear_pointer(&task->child, child_free);
    }
    collect_output(&task->text);
    collect_output(&task->messages);
    collect_output(&task->json);
}

// Copies what a child wrote, after `prefix` if there is anything, and frees it.
static bool pass_on(HeldOutput *held, FILE *stream, const char *prefix)
{
    g_autoptr(GString) written = g_steal_pointer(&held->written);
    if (!stream || !written || !written->len)
        return false;
    fputs(prefix, stream);
    fwrite(written->str, 1, written->len, stream);
    return true;
}

// Free with g_free.
static char *describe_failure(const FileTask *task)
{
    const char *path = task->input->path;
    const GError *error = task->error;
    if (error->code == ERROR_TOOL_CRASH) {
        return g_strdup_printf(
            task->result.loaded
                ? "%s: wavesim died while working on this file (%s)"
                : "%s: LLVM gave up while reading this file (%s); it is not valid IR",
            path, task->signal ? g_strsignal(task->signal) : "a fatal error");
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

static void count_result(FileBatch *batch, const FileTask *task)
{
    const GError *error = task->error;
    if (error && task->input->from_folder &&
        (error->code == ERROR_OTHER_TARGET || error->code == ERROR_NO_FUNCTION)) {
        batch->tally.skipped++;
    } else if (error) {
        g_autofree char *message = describe_failure(task);
        add_error(batch, message);
    }
    tally_add(&batch->tally, &task->result.tally);
}

static void report_task(FileBatch *batch, FileTask *task)
{
    // The reader of our output has gone, as `head` does.
    if (task->signal == SIGPIPE)
        raise(SIGPIPE);
    bool is_cut_short = task->signal || (task->error && (task->error->code == ERROR_TOOL_CRASH ||
                                                         task->error->code == ERROR_SYSTEM));
    pass_on(&task->text, stdout, "");
    fflush(stdout);
    pass_on(&task->messages, stderr, "");
    batch->wrote_function |=
        pass_on(&task->json, is_cut_short ? NULL : stdout, batch->wrote_function ? ",\n" : "");
    count_result(batch, task);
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

// The place of a task whose child has ended. If they cannot be watched, that of the oldest.
static guint await_any(const GPtrArray *running)
{
    g_autofree struct pollfd *watched = g_new(struct pollfd, running->len);
    for (guint i = 0; i < running->len; i++) {
        watched[i] =
            (struct pollfd){child_descriptor(((FileTask *)running->pdata[i])->child, NULL), POLLIN};
        if (watched[i].fd < 0)
            return 0;
    }
    TEMP_FAILURE_RETRY(poll(watched, running->len, -1));
    for (guint i = 0; i < running->len; i++)
        if (watched[i].revents)
            return i;
    return 0;
}

// Later files go on while a slow one is awaited, and are reported after it.
static void run_tasks(FileBatch *batch)
{
    guint count = batch->inputs->len;
    g_autofree FileTask *tasks = g_new(FileTask, count);
    g_autoptr(GPtrArray) running = g_ptr_array_new();
    for (guint started = 0, reported = 0; reported < count;) {
        if (reported < started && !tasks[reported].child) {
            report_task(batch, &tasks[reported++]);
        } else if (started < count && running->len < batch->options->jobs) {
            FileTask *task = &tasks[started];
            *task = (FileTask){batch, &g_array_index(batch->inputs, InputFile, started++)};
            start_task(task);
            if (task->child)
                g_ptr_array_add(running, task);
            else
                end_task(task);
        } else {
            end_task(g_ptr_array_remove_index(running, await_any(running)));
        }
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
