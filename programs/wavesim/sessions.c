#include "programs/wavesim/sessions.h"

#include "ir/support/child.h"
#include "programs/server/session.h"
#include "programs/wavesim/interrupt.h"

#include <errno.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

// What a child tells its parent.
typedef struct {
    Tally tally;
    uint64_t launches;
} SessionCounts;

typedef struct {
    const ServerSettings *settings;
    const Options *options;
    bool colour;
    int socket;
    uint32_t ordinal;
    FILE *text, *json; // what the child wrote
    Child *child;
} SessionTask;

// In the child.
typedef struct {
    const SessionTask *task;
    SessionCounts *counts;
} SessionOutput;

static json_t *texts_json(const GPtrArray *texts)
{
    json_t *array = json_array();
    for (guint i = 0; i < texts->len; i++)
        json_array_append_new(array, json_text(texts->pdata[i]));
    return array;
}

static void write_profile(const RunRecords *records, json_t *object)
{
    g_autofree char *profile = usage_describe(records->usage);
    print_safely(stdout, "%s\n", profile);
    json_object_set_new(object, "profiles", json_pack("[o]", usage_json(records->usage)));
}

static bool start_over(FILE *file)
{
    return fseek(file, 0, SEEK_SET) == 0 && ftruncate(fileno(file), 0) == 0;
}

// Replaces what was written before. Until the end, no kernel is known to be ok.
static bool write_records(const SessionOutput *out, const RunRecords *records, bool is_final)
{
    const SessionTask *task = out->task;
    if (!start_over(stdout) || !start_over(task->json))
        return false;
    *out->counts =
        (SessionCounts){.tally.warnings = records->warnings->len, .launches = records->launches};
    Output output = {task->options, .colour = task->colour, .tally = &out->counts->tally};
    json_t *object =
        json_pack("{s[] so so}", "functions", "unsupported", texts_json(records->unsupported),
                  "warnings", texts_json(records->warnings));
    for (guint i = 0; i < records->kernels->len; i++) {
        Report *report = ((KernelRecord *)records->kernels->pdata[i])->report;
        if (!is_final && report_status(report) != STATUS_FINDING)
            continue;
        output_report(&output, report);
        json_array_append_new(json_object_get(object, "functions"),
                              output_report_json(&output, report));
    }
    if (is_final && records->usage->slots)
        write_profile(records, object);
    json_dumpf(object, task->json, 0);
    json_decref(object);
    return fflush(NULL) == 0;
}

// So the findings so far outlive a child that is killed.
static void save_findings(const RunRecords *records, const void *output)
{
    write_records(output, records, false);
}

static bool serve_in_child(const void *context, void *result, GError **error)
{
    const SessionTask *task = context;
    if (dup2(fileno(task->text), STDOUT_FILENO) < 0)
        return error_fail_system_call(error, "dup2", "hold back the report");
    SessionOutput output = {task, result};
    RunRecords *records = records_new();
    records->save = save_findings;
    records->save_context = &output;
    bool is_served = serve_connection(task->socket, task->ordinal, task->settings, records, error);
    records_conclude(records);
    bool is_written = write_records(&output, records, true);
    records_free(records);
    return is_served &&
           (is_written || error_fail_system_call(error, "write", "hold back the report"));
}

static void add_error(SessionResults *results, const char *message)
{
    print_error(message);
    json_array_append_new(json_object_get(results->json, "errors"), json_text(message));
    results->tally.errors++;
}

// The application hears of it, although other children hold the socket too.
static void task_free(void *pointer)
{
    SessionTask *task = pointer;
    shutdown(task->socket, SHUT_RDWR);
    close(task->socket);
    if (task->text)
        fclose(task->text);
    if (task->json)
        fclose(task->json);
    child_free(task->child);
    g_free(task);
}

static void start_task(GPtrArray *tasks, const SessionTask *like, SessionResults *results)
{
    SessionTask *task = g_memdup2(like, sizeof *like);
    g_autoptr(GError) error = NULL;
    g_ptr_array_add(tasks, task);
    task->ordinal = results->connections++;
    if (open_memory_file(&task->text, &error) && open_memory_file(&task->json, &error) &&
        (task->child =
             child_start(serve_in_child, task, sizeof(SessionCounts), CHILD_PROGRAM, &error)) &&
        child_descriptor(task->child, &error) >= 0)
        return;
    add_error(results, error->message);
    g_ptr_array_remove(tasks, task);
}

static void gather_json(FILE *file, json_t *all)
{
    fseek(file, 0, SEEK_SET);
    json_t *own = json_loadf(file, JSON_ALLOW_NUL, NULL), *items;
    const char *key;
    json_object_foreach(own, key, items) json_array_extend(json_object_get(all, key), items);
    json_decref(own);
}

static void finish_task(const SessionTask *task, SessionResults *results)
{
    g_autoptr(GError) error = NULL;
    if (!child_finish(task->child, &error))
        add_error(results, error->message);
    const SessionCounts *counts = child_partial_result(task->child);
    tally_add(&results->tally, &counts->tally);
    results->launches += counts->launches;
    gather_json(task->json, results->json);
    append_memory_file(results->text, task->text);
}

// One from the terminal has reached the application already.
static void pass_interrupt_on(int interrupts, pid_t application)
{
    struct signalfd_siginfo signal;
    if (read(interrupts, &signal, sizeof signal) == sizeof signal && signal.ssi_code != SI_KERNEL)
        kill(application, (int)signal.ssi_signo);
}

enum { WATCH_ENDING, WATCH_INTERRUPTS, WATCH_LISTENER, WATCH_TASKS };

// Waits until one of the first three descriptors is ready or a task ends, and finishes those that
// have. Gives a bit for each of the three. One that is -1 is not watched.
static unsigned wait_for_events(const int descriptors[WATCH_TASKS], GPtrArray *tasks,
                                SessionResults *results)
{
    guint count = tasks->len;
    g_autofree struct pollfd *watched = g_new(struct pollfd, WATCH_TASKS + count);
    for (guint i = 0; i < WATCH_TASKS; i++)
        watched[i] = (struct pollfd){descriptors[i], POLLIN};
    for (guint i = 0; i < count; i++)
        watched[WATCH_TASKS + i] = (struct pollfd){
            child_descriptor(((SessionTask *)tasks->pdata[i])->child, NULL), POLLIN};
    if (TEMP_FAILURE_RETRY(poll(watched, WATCH_TASKS + count, -1)) < 0)
        return 1 << WATCH_ENDING | 1 << WATCH_INTERRUPTS;
    for (guint i = 0, kept = 0; i < count; i++) {
        if (!watched[WATCH_TASKS + i].revents) {
            kept++;
            continue;
        }
        finish_task(tasks->pdata[kept], results);
        g_ptr_array_remove_index(tasks, kept);
    }
    unsigned ready = 0;
    for (guint i = 0; i < WATCH_TASKS; i++)
        ready |= (unsigned)(watched[i].revents != 0) << i;
    return ready;
}

// The checks of a launch may outlast the application, so a further interrupt ends them.
static void finish_tasks(int interrupts, GPtrArray *tasks, SessionResults *results)
{
    for (guint i = 0; i < tasks->len; i++)
        shutdown(((SessionTask *)tasks->pdata[i])->socket, SHUT_RDWR);
    while (tasks->len && !wait_for_events((const int[]){-1, interrupts, -1}, tasks, results))
        continue;
    if (tasks->len)
        add_error(results, "the last checks were interrupted, so the report is not whole");
}

SessionResults serve_application(const Application *application, int interrupts,
                                 const ServerSettings *settings, const Options *options)
{
    SessionResults results = {g_string_new(NULL),
                              json_pack("{s[] s[] s[] s[] s[]}", "functions", "errors", "warnings",
                                        "unsupported", "profiles")};
    SessionTask like = {settings, options, wants_colour(stderr)};
    g_autoptr(GPtrArray) tasks = g_ptr_array_new_with_free_func(task_free);
    const int descriptors[] = {application->ending, interrupts, application->listener};
    for (unsigned ready = 0; !(ready & 1 << WATCH_ENDING);) {
        ready = wait_for_events(descriptors, tasks, &results);
        if (interrupt_has_come(interrupts))
            pass_interrupt_on(interrupts, application->pid);
        if (ready & 1 << WATCH_LISTENER &&
            (like.socket = accept4(application->listener, NULL, NULL, SOCK_CLOEXEC)) >= 0)
            start_task(tasks, &like, &results);
    }
    shutdown(application->listener, SHUT_RDWR);
    finish_tasks(interrupts, tasks, &results);
    return results;
}

void session_results_clear(SessionResults *results)
{
    g_string_free(results->text, true);
    json_decref(results->json);
}
