#include "programs/wavesim/files.h"

#include "ir/libraries.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MESSAGE_BYTES = 4096 };

// What a child tells its parent, in shared memory.
typedef struct {
    Tally tally;
    bool loaded, finished;
    char error[MESSAGE_BYTES];
} Result;

typedef struct {
    char *path;
    bool from_folder;
    pid_t child;
    Result *result;
    FILE *text, *messages, *json; // what the child wrote, where that is held back
} Task;

typedef struct {
    const Options *options;
    FileJob job;
    Compiler *compiler;
    GArray *tasks;
    bool colour;
    Tally tally;
    json_t *errors;
    bool wrote_function;
} Batch;

Toolchain choose_toolchain(const Options *options)
{
    unsigned own, minor, patch;
    LLVMGetVersion(&own, &minor, &patch);
    g_autoptr(Compiler) compiler = options->opt ? options_compiler(options, NULL) : NULL;
    unsigned version = compiler ? opt_major_version(compiler->opt) : 0;
    if (!version || version >= own)
        return (Toolchain){g_strdup(WAVESIM_LLVM_BINDIR), own};
    g_autofree char *link = g_find_program_in_path(options->opt);
    g_autofree char *program = realpath(link, NULL);
    return (Toolchain){g_path_get_dirname(program), version};
}

static IrModule *read_module(const Options *options, const char *path, GError **error)
{
    if (ir_is_source_path(path)) {
        g_auto(Toolchain) tools = choose_toolchain(options);
        return ir_compile(path, options->mcpu, &options->compile, &tools, error);
    }
    g_autoptr(GBytes) source = ir_read_file(path, error);
    const char *name = g_str_equal(path, "-") ? "<stdin>" : path;
    return source ? ir_module_parse(name, source, options->mcpu, error) : NULL;
}

IrModule *load_module(const Options *options, const char *path, GError **error)
{
    g_autoptr(IrModule) module = read_module(options, path, error);
    // A command that launches nothing shows the IR as it was written.
    bool launches = command_takes(options->command, "grid");
    return module && (!launches || ir_link_libraries(module, error)) ? g_steal_pointer(&module)
                                                                     : NULL;
}

static int by_name(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void add_tasks(GArray *tasks, const char *path, bool from_folder, bool open_folders)
{
    g_autoptr(GDir) folder = open_folders ? g_dir_open(path, 0, NULL) : NULL;
    if (!folder) {
        if (!from_folder || g_str_has_suffix(path, ".ll") || g_str_has_suffix(path, ".bc") ||
            ir_is_source_path(path))
            g_array_append_vals(tasks, &(Task){.path = g_strdup(path), .from_folder = from_folder},
                                1);
        return;
    }
    g_autoptr(GPtrArray) children = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(folder));)
        if (*name != '.')
            g_ptr_array_add(children, g_build_filename(path, name, NULL));
    g_ptr_array_sort(children, by_name);
    // A link to a folder could lead in a circle.
    for (guint i = 0; i < children->len; i++)
        add_tasks(tasks, children->pdata[i], true,
                  !g_file_test(children->pdata[i], G_FILE_TEST_IS_SYMLINK));
}

// GLib ends the process when it cannot allocate.
static void report_exhaustion(const char *domain, GLogLevelFlags level, const char *message,
                              void *context)
{
    const Task *task = context;
    if (strstr(message, "failed to allocate"))
        g_snprintf(
            task->result->error, MESSAGE_BYTES,
            "%s: there is not enough memory for this run; use smaller buffers or fewer --jobs",
            task->path);
    else
        g_log_default_handler(domain, level, message, NULL);
    _exit(EXIT_BAD_INPUT);
}

static void work_in_child(const Batch *batch, const Task *task)
{
    Result *result = task->result;
    Output output = {batch->options, task->path, batch->colour, task->json, &result->tally};
    g_autoptr(GError) error = NULL;
    g_autoptr(IrModule) module = load_module(batch->options, task->path, &error);
    result->loaded = true;
    if (module)
        batch->job.work(module, batch->compiler, &output, &error);
    if (fflush(NULL) != 0 && !error)
        fail(&error, ERROR_USAGE, "cannot write the output: %s", g_strerror(errno));
    if (error && task->from_folder &&
        (error->code == ERROR_OTHER_TARGET || error->code == ERROR_NO_FUNCTION))
        result->tally.skipped++;
    else if (error)
        g_strlcpy(result->error, error->message, sizeof result->error);
    result->finished = true;
}

static FILE *memory_file(void)
{
    return fdopen(memfd_create("wavesim", MFD_CLOEXEC), "w+");
}

static void start_task(const Batch *batch, Task *task)
{
    task->result =
        mmap(NULL, sizeof(Result), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    task->json = batch->options->json && !batch->job.has_own_format ? memory_file() : NULL;
    if (batch->tasks->len > 1) {
        task->text = memory_file();
        task->messages = memory_file();
    }
    fflush(NULL);
    task->child = fork();
    if (task->child != 0)
        return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (task->text) {
        dup2(fileno(task->text), STDOUT_FILENO);
        dup2(fileno(task->messages), STDERR_FILENO);
    }
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, report_exhaustion, task);
    work_in_child(batch, task);
    exit(0);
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

static char *describe_death(const Task *task, int status)
{
    const char *how = WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "a fatal error";
    return g_strdup_printf(
        task->result->loaded ? "%s: wavesim died while working on this file (%s)"
                             : "%s: LLVM gave up while reading this file (%s); it is not valid IR",
        task->path, how);
}

static void add_error(Batch *batch, const char *message)
{
    print_error(message);
    json_array_append_new(batch->errors, json_text(message));
    batch->tally.errors++;
}

static void finish_task(Batch *batch, Task *task)
{
    int status = W_EXITCODE(1, 0);
    if (task->child > 0)
        TEMP_FAILURE_RETRY(waitpid(task->child, &status, 0));
    // The reader of our output has gone, as `head` does.
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE)
        raise(SIGPIPE);
    const Result *result = task->result;
    bool died = status != 0 || !result->finished;
    pass_on(task->text, stdout, "");
    fflush(stdout);
    pass_on(task->messages, stderr, "");
    batch->wrote_function |=
        pass_on(task->json, died ? NULL : stdout, batch->wrote_function ? ",\n" : "");
    g_autofree char *death = died && !*result->error ? describe_death(task, status) : NULL;
    if (death || *result->error)
        add_error(batch, death ? death : result->error);
    for (int i = 0; i <= STATUS_INCONCLUSIVE; i++)
        batch->tally.functions[i] += result->tally.functions[i];
    batch->tally.warnings += result->tally.warnings;
    batch->tally.skipped += result->tally.skipped;
    munmap(task->result, sizeof(Result));
    g_clear_pointer(&task->path, g_free);
}

static void close_json(const Batch *batch)
{
    json_t *rest = json_pack("{sO si}", "errors", batch->errors, "skipped", batch->tally.skipped);
    if (batch->compiler)
        json_object_set_new(rest, "compiler",
                            json_pack("{so so}", "name", json_text(compiler_name(batch->compiler)),
                                      "version", json_text(compiler_version(batch->compiler))));
    fputs("\n], ", stdout);
    json_dumpf(rest, stdout, JSON_EMBED | JSON_ENSURE_ASCII);
    fputs("}\n", stdout);
    json_decref(rest);
}

static void print_summary(const Batch *batch)
{
    const Tally *tally = &batch->tally;
    const uint32_t *functions = tally->functions;
    uint32_t total =
        functions[STATUS_OK] + functions[STATUS_FINDING] + functions[STATUS_INCONCLUSIVE];
    if (!total || (!batch->compiler && total == 1))
        return;
    g_autofree char *compiler = batch->compiler ? compiler_describe(batch->compiler) : NULL;
    print_safely(stdout, "%u function%s%s%s: %u ok, %u with findings, %u inconclusive", total,
                 plural(total), compiler ? " against " : "", compiler ? compiler : "",
                 functions[STATUS_OK], functions[STATUS_FINDING], functions[STATUS_INCONCLUSIVE]);
    if (tally->warnings)
        printf("; %u warning%s", tally->warnings, plural(tally->warnings));
    if (tally->errors)
        printf("; %u file%s failed", tally->errors, plural(tally->errors));
    if (tally->skipped)
        printf("; %u file%s skipped (another target, or no function)", tally->skipped,
               plural(tally->skipped));
    putchar('\n');
}

static void run_tasks(Batch *batch)
{
    guint count = batch->tasks->len;
    for (guint started = 0, finished = 0; finished < count; finished++) {
        for (; started < count && started - finished < batch->options->jobs; started++)
            start_task(batch, &g_array_index(batch->tasks, Task, started));
        finish_task(batch, &g_array_index(batch->tasks, Task, finished));
    }
    if (batch->tally.skipped == count) {
        g_autofree char *message = g_strdup_printf("%s: no .ll, .bc, .cl or .hip file with an "
                                                   "amdgcn function is in this folder (%u skipped)",
                                                   batch->options->files[0], count);
        add_error(batch, message);
    }
}

ExitStatus for_each_file(const Options *options, FileJob job)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Compiler) compiler = job.needs_compiler ? options_compiler(options, &error) : NULL;
    if (error)
        return output_failure(options, error);
    if (compiler && job.needs_version)
        compiler_version(compiler);
    g_autoptr(GArray) tasks = g_array_new(false, false, sizeof(Task));
    bool many = options->command->most_files > 2, json = options->json && !job.has_own_format;
    for (uint32_t i = 0; i < (many ? options->file_count : 1); i++)
        add_tasks(tasks, options->files[i], false, many);
    Batch batch = {options, job, compiler, tasks, wants_colour(stdout), .errors = json_array()};
    ir_initialize();
    if (json)
        fputs("{\"schema\": 1, \"functions\": [\n", stdout);
    run_tasks(&batch);
    if (json)
        close_json(&batch);
    else if (!job.has_own_format)
        print_summary(&batch);
    json_decref(batch.errors);
    return batch.tally.functions[STATUS_FINDING]        ? EXIT_FINDING
           : batch.tally.errors                         ? EXIT_BAD_INPUT
           : batch.tally.functions[STATUS_INCONCLUSIVE] ? EXIT_INCONCLUSIVE
                                                        : EXIT_NOTHING_FOUND;
}
