#include "programs/server/launch.h"

#include "analysis/diagnose/diagnosis.h"
#include "analysis/diagnose/follow_up.h"
#include "analysis/diagnose/local_memory.h"
#include "programs/server/captures.h"
#include "programs/server/compiler_checks.h"

#include <inttypes.h>
#include <poll.h>

// A first launch with more memory than this is not copied to be followed up.
enum { MAX_FOLLOWED_BYTES = 256 << 20 };
enum { SHORT_LAUNCH_STEPS = 1 << 16 };

typedef struct KernelProfiler {
    Listing *listing;
    Profiler *profiler;
} KernelProfiler;

typedef struct {
    const LaunchOrder *order;
    LoadedKernel *kernel;
    const Launch *launch;       // on the application's own memory
    const HostLaunch *snapshot; // of the same before it ran; NULL if nothing needs that
    LaunchMark mark;
    bool is_abandoned;
} ServedLaunch;

// The widest that divides the launch, as OpenCL 1.2 asks.
static void choose_block(const GpuTarget *target, const uint32_t size[3], uint32_t block[3])
{
    enum { USUAL_SIZE = 256 };
    uint32_t left = MIN(target->max_workgroup_size, USUAL_SIZE);
    for (int i = 0; i < 3; i++) {
        for (block[i] = left; size[i] % block[i];)
            block[i]--;
        left /= block[i];
    }
    if (target->required_size[0])
        memcpy(block, target->required_size, sizeof target->required_size);
}

static bool set_shape(HostLaunch *host, const LaunchShape *shape, const Signature *signature,
                      GError **error)
{
    host->range.dimensions = shape->dimensions;
    host->dynamic_local_bytes = MIN(shape->dynamic_local_bytes, UINT32_MAX);
    for (int i = 0; i < 3; i++) {
        if (!shape->size[i] || shape->size[i] > UINT32_MAX || !shape->block[i] != !shape->block[0])
            return error_fail(error, ERROR_USAGE, "each size must be from 1 to 2^32 - 1");
        host->range.size[i] = shape->size[i];
        host->range.offset[i] = shape->offset[i];
        host->block[i] = shape->block[i];
    }
    if (!host->block[0])
        choose_block(&signature->target, host->range.size, host->block);
    return true;
}

static void lend_argument(HostLaunch *host, const DeviceMemory *memory, const uint8_t *bytes)
{
    uint64_t address;
    memcpy(&address, bytes, sizeof address);
    const DeviceAllocation *allocation = device_memory_find(memory, address);
    if (allocation && !host_buffer_at(host, address))
        host_launch_lend(host, allocation);
}

static void lend_buffers(HostLaunch *host, const LaunchOrder *order)
{
    const LoadedProgram *program = order->kernel->owner;
    const Signature *signature = order->kernel->executable->signature;
    for (guint i = 0; i < program->variables->len; i++)
        host_launch_lend(host, program->variables->pdata[i]);
    for (uint32_t i = 0; !order->shape.sees_all_memory && i < signature->parameter_count; i++) {
        const Parameter *parameter = &signature->parameters[i];
        if (parameter->is_pointer && parameter->segment_size == sizeof(uint64_t))
            lend_argument(host, program->memory, order->arguments + parameter->segment_offset);
    }
    GHashTableIter all;
    g_hash_table_iter_init(&all, program->memory->allocations);
    for (void *value; order->shape.sees_all_memory && g_hash_table_iter_next(&all, NULL, &value);) {
        const DeviceAllocation *allocation = value;
        if (allocation->kind == MEMORY_VARIABLE &&
            g_ptr_array_find(program->variables, value, NULL))
            continue;
        // Another program's variable may have the name of one of this program's.
        host_launch_lend(host, allocation);
        g_array_index(host->buffers, HostBuffer, host->buffers->len - 1).is_variable = false;
    }
}

static HostLaunch *describe_order(const LaunchOrder *order, GError **error)
{
    const Signature *signature = order->kernel->executable->signature;
    g_autoptr(HostLaunch) host = host_launch_new();
    if (!set_shape(host, &order->shape, signature, error))
        return NULL;
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        const Parameter *parameter = &signature->parameters[i];
        g_ptr_array_add(host->arguments, g_bytes_new(order->arguments + parameter->segment_offset,
                                                     parameter->segment_size));
    }
    lend_buffers(host, order);
    host->is_live = true;
    return g_steal_pointer(&host);
}

static Observer profiling_observer(LoadedKernel *kernel)
{
    if (!kernel->profiler) {
        Listing *listing = kernel->program
                               ? listing_of_ir(kernel->program)
                               : listing_of_machine_code(kernel->machine, (FilePosition){0});
        kernel->profiler = g_new(KernelProfiler, 1);
        *kernel->profiler = (KernelProfiler){listing, profiler_new(listing)};
    }
    return profiler_observer(kernel->profiler->profiler);
}

static void look_for_hang_up(void *context, G_GNUC_UNUSED uint64_t workgroup,
                             G_GNUC_UNUSED uint64_t count)
{
    ServedLaunch *served = context;
    served->is_abandoned |= poll(&(struct pollfd){served->order->socket, POLLRDHUP}, 1, 0) > 0;
}

// Libraries work in place through restrict parameters, which their users cannot change. That is
// the only undefined behaviour that following up finds.
static void warn_of_restrict(Report *report)
{
    for (guint i = report->findings->len; i-- > 0;)
        if (((const Finding *)report->findings->pdata[i])->kind == FINDING_UNDEFINED_BEHAVIOUR)
            g_ptr_array_add(report->warnings, g_ptr_array_steal_index(report->findings, i));
}

static void follow_up_first(const ServedLaunch *served, const Outcome *outcome)
{
    const LoadedKernel *kernel = served->kernel;
    const ServerSettings *settings = served->order->settings;
    bool asks_for_restrict = g_ptr_array_find(settings->checkers, &restrict_checker, NULL);
    Launch again = *served->launch;
    again.host = served->snapshot;
    g_autoptr(Report) report = report_new(kernel->executable->signature->name);
    follow_up(&(FirstRun){kernel->program, &again,
                          (RunOptions){MODE_DIAGNOSING, settings->max_steps}, outcome,
                          asks_for_restrict, &kernel->owner->written},
              report);
    if (!asks_for_restrict)
        warn_of_restrict(report);
    record_findings(kernel->record, report, &served->mark, "run");
    record_notes(kernel->record, report);
}

static DeviceStatus judge_ending(const ServedLaunch *served, const Diagnosis *diagnosis)
{
    KernelRecord *record = served->kernel->record;
    FaultKind stop = diagnosis->outcome->stop.kind;
    if (served->is_abandoned || diagnosis->report->inconclusive)
        record_obstacle(record, "launch %" PRIu64 ": %s", served->mark.number,
                        served->is_abandoned ? "the program ended before it did"
                                             : diagnosis->report->summary);
    return stop == FAULT_NONE         ? served->is_abandoned ? DEVICE_UNFINISHED : DEVICE_OK
           : fault_is_in_kernel(stop) ? DEVICE_TRAPPED
                                      : DEVICE_UNFINISHED;
}

static double item_count(const Launch *launch)
{
    return (double)volume(launch->range.size);
}

// A run that may get threads must keep its writes ready to be taken back, which a short one would
// do in vain.
static uint32_t jobs_for(const ServedLaunch *served)
{
    double expected = served->kernel->steps_per_item * item_count(served->launch);
    return expected && expected < SHORT_LAUNCH_STEPS ? 1 : served->order->settings->jobs;
}

static DeviceStatus run_live(ServedLaunch *served, bool follows_up)
{
    LoadedKernel *kernel = served->kernel;
    const ServerSettings *settings = served->order->settings;
    Observer observer = settings->profiles ? profiling_observer(kernel) : (Observer){0};
    observer.has_enough = &served->is_abandoned;
    RunOptions options = {.max_steps = settings->max_steps,
                          .observers = {&observer, 1},
                          .jobs = jobs_for(served),
                          .progress = look_for_hang_up,
                          .progress_context = served,
                          .goes_on_as_gpu = true};
    g_auto(Diagnosis) diagnosis = {0};
    g_autoptr(GError) error = NULL;
    if (!diagnose(kernel->executable, kernel->program, served->launch, options, settings->checkers,
                  &diagnosis, &error)) {
        record_obstacle(kernel->record, "launch %" PRIu64 ": %s", served->mark.number,
                        error->message);
        return DEVICE_UNFINISHED;
    }
    const Outcome *outcome = diagnosis.outcome;
    bool is_clean =
        !diagnosis.report->findings->len && !outcome->stop.kind && !served->is_abandoned;
    kernel->record->steps += outcome->steps;
    kernel->steps_per_item = (double)outcome->steps / item_count(served->launch);
    record_findings(kernel->record, diagnosis.report, &served->mark, "run");
    record_notes(kernel->record, diagnosis.report);
    g_string_append_len(served->order->printed, diagnosis.printed->str,
                        (gssize)diagnosis.printed->len);
    if (follows_up && is_clean)
        follow_up_first(served, outcome);
    return judge_ending(served, &diagnosis);
}

static bool has_room(const ServedLaunch *served)
{
    const LoadedKernel *kernel = served->kernel;
    g_autoptr(Report) report = report_new(kernel->executable->signature->name);
    check_local_memory(kernel->executable, kernel->program, served->launch, report);
    bool fits = !report->findings->len;
    record_findings(kernel->record, report, &served->mark, "run");
    return fits;
}

static DeviceStatus run_and_check(ServedLaunch *served)
{
    LoadedKernel *kernel = served->kernel;
    const ServerSettings *settings = served->order->settings;
    const HostLaunch *host = served->launch->host;
    bool follows_up =
        kernel->program && !kernel->is_followed_up && host_launch_bytes(host) <= MAX_FOLLOWED_BYTES;
    kernel->is_followed_up |= follows_up;
    if (kernel->program && !kernel->is_followed_up)
        report_note(kernel->record->report,
                    "a launch with more than %d MiB is not run again for unset variables, indices "
                    "within structs and restrict",
                    MAX_FOLLOWED_BYTES >> 20);
    if (!kernel->program && g_ptr_array_find(settings->checkers, &restrict_checker, NULL))
        record_obstacle(kernel->record,
                        "--checker restrict needs IR, and the program has only machine code");
    g_autoptr(HostLaunch) snapshot =
        follows_up || captures_want(kernel, settings) || (settings->compiler && kernel->program)
            ? host_launch_snapshot(host)
            : NULL;
    served->snapshot = snapshot;
    DeviceStatus status = has_room(served) ? run_live(served, follows_up) : DEVICE_NO_ROOM;
    if (status == DEVICE_OK)
        check_compiler(kernel, snapshot, &served->mark, settings);
    captures_save(kernel, snapshot, host, &served->mark, settings);
    served->snapshot = NULL;
    return status;
}

DeviceStatus serve_launch(const LaunchOrder *order, GError **error)
{
    LoadedKernel *kernel = order->kernel;
    const Signature *signature = kernel->executable->signature;
    g_autoptr(HostLaunch) host = describe_order(order, error);
    g_autoptr(LaunchRequest) request =
        host ? request_new(signature, &(LaunchSpec){.host = host}, error) : NULL;
    g_autoptr(Launch) launch =
        request ? launch_new(signature, request, &(InputId){0}, error) : NULL;
    if (!launch)
        return DEVICE_BAD_SHAPE;
    if (!kernel->record)
        kernel->record = records_find(order->records, signature->name);
    if (kernel->machine)
        machine_code_set_dynamic_local(kernel->machine, launch->dynamic_local_bytes);
    kernel->record->launches++;
    ServedLaunch served = {order, kernel, launch, .mark = {++order->records->launches}};
    memcpy(served.mark.grid, launch->grid, sizeof launch->grid);
    memcpy(served.mark.block, launch->block, sizeof launch->block);
    return run_and_check(&served);
}

void finish_launches(LoadedKernel *kernel)
{
    finish_compiler_checks(kernel);
    g_autofree KernelProfiler *own = g_steal_pointer(&kernel->profiler);
    if (!own)
        return;
    g_autoptr(VizProfile) profile = profiler_finish(own->profiler);
    usage_add(kernel->record->usage, profile, own->listing);
    usage_add(kernel->record->run->usage, profile, own->listing);
    listing_free(own->listing);
}
