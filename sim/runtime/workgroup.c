#include "sim/runtime/workgroup.h"

#include "sim/runtime/barrier.h"
#include "sim/runtime/variables.h"

#include <inttypes.h>

// A wave gives way after this many steps, so that one which spins on another's store can end.
enum { STEPS_PER_TURN = 1 << 16, STEPS_PER_WORK_CHECK = 1 << 8 };

static Wave *wave_new(Worker *worker)
{
    const Executable *executable = worker->executable;
    unsigned size = executable->signature->target.wave_size;
    Wave *wave = g_malloc0(executable->engine->wave_bytes);
    *wave =
        (Wave){.worker = worker,
               // A write that is to be copied must take the same slow path as one that is observed.
               .events = observers_events(worker->options.observers) |
                         (worker->options.copies_caller_memory ? EVENT_OUTPUT_WRITE : 0),
               .memory = {.global = worker->arguments->memory,
                          .locals = worker->locals,
                          .local_count = executable->local_slot_count},
               .size = size,
               .all = low_bits(size)};
    return wave;
}

// The work-items of a partial workgroup fill its first waves without gaps.
static void set_workgroup_size(Worker *worker, const uint32_t size[3])
{
    if (worker->block[0] == size[0] && worker->block[1] == size[1] && worker->block[2] == size[2])
        return;
    memcpy(worker->block, size, sizeof worker->block);
    uint64_t left = volume(size);
    for (uint32_t i = 0; i < worker->wave_count; i++) {
        Wave *wave = worker->waves[i];
        unsigned lanes = MIN(wave->size, left);
        wave->launched = low_bits(lanes);
        wave->has_new_ids = true;
        left -= lanes;
    }
}

static bool any_buffer_in(const Arguments *arguments, Region region)
{
    for (uint32_t i = 0; i < arguments->launch->input_count; i++)
        if (arguments_have_buffer(arguments, i, region))
            return true;
    return false;
}

Worker *worker_new(const Executable *executable, const Arguments *arguments, RunOptions options,
                   Outcome *outcome)
{
    unsigned size = executable->signature->target.wave_size;
    Worker *worker = g_new(Worker, 1);
    *worker = (Worker){.executable = executable,
                       .arguments = arguments,
                       .launch = arguments->launch,
                       .options = options,
                       .outcome = outcome,
                       .locals = g_new0(Object, executable->local_slot_count),
                       .has_local_buffers = any_buffer_in(arguments, REGION_LOCAL),
                       .has_private_buffers = any_buffer_in(arguments, REGION_PRIVATE),
                       .wave_count = (volume(arguments->launch->block) + size - 1) / size,
                       .noted = g_hash_table_new(NULL, NULL)};
    worker->waves = g_new(Wave *, worker->wave_count);
    for (uint32_t i = 0; i < worker->wave_count; i++)
        worker->waves[i] = wave_new(worker);
    set_workgroup_size(worker, arguments->launch->block);
    executable->engine->attach(worker);
    return worker;
}

void worker_free(Worker *worker)
{
    worker->executable->engine->detach(worker);
    for (uint32_t i = 0; i < worker->wave_count; i++) {
        view_clear(&worker->waves[i]->memory);
        g_free(worker->waves[i]);
    }
    for (uint32_t slot = 0; slot < worker->executable->local_slot_count; slot++)
        object_clear(&worker->locals[slot]);
    object_clear(&worker->nowhere);
    g_hash_table_unref(worker->noted);
    g_free(worker->locals);
    g_free(worker->waves);
    g_free(worker);
}

static void set_up_local_memory(Worker *worker, uint64_t workgroup)
{
    const Signature *signature = worker->executable->signature;
    bool starts_unwritten = worker->options.mode == MODE_DIAGNOSING &&
                            signature->target.convention == CONVENTION_KERNEL;
    for (uint32_t i = 0; worker->has_local_buffers && i < signature->parameter_count; i++)
        if (arguments_have_buffer(worker->arguments, i, REGION_LOCAL))
            arguments_set_up_buffer(
                worker->arguments, i, &worker->locals[argument_slot(i)], workgroup,
                starts_unwritten && parameter_space(&signature->parameters[i]) == SPACE_LOCAL);
    variables_set_up_local(worker->executable, worker->launch, worker->locals);
}

static void set_up_private_memory(Wave *wave)
{
    const Arguments *arguments = wave->worker->arguments;
    // The first slot is for null, and stays empty.
    wave->memory.private_count = MIN(wave->memory.private_count, 1);
    if (!wave->memory.private_count)
        view_push_private(&wave->memory, 0);
    for (uint32_t i = 0; wave->worker->has_private_buffers && i < arguments->launch->input_count;
         i++) {
        if (!arguments_have_buffer(arguments, i, REGION_PRIVATE))
            continue;
        Object *object;
        do
            object = view_push_private(&wave->memory, 0);
        while (object && wave->memory.private_count <= argument_slot(i));
        if (object)
            arguments_set_up_buffer(arguments, i, object, wave->place.first_item, false);
    }
}

static void start_wave(Wave *wave)
{
    set_up_private_memory(wave);
    wave->has_started = true;
    wave->fuel = 0;
    wave->worker->executable->engine->start(wave);
    wave->has_new_ids = false;
}

static bool stopped(const Worker *worker)
{
    return worker->outcome->stop.kind != FAULT_NONE ||
           observers_have_enough(worker->options.observers);
}

static void count_towards_poll(Worker *worker, uint64_t steps)
{
    worker->steps_since_poll += steps;
    if (worker->steps_since_poll < STEPS_PER_TURN)
        return;
    worker->steps_since_poll = 0;
    worker->poll(worker);
}

bool wave_may_go_on(Wave *wave, Site site)
{
    const Worker *worker = wave->worker;
    return !worker->options.max_work || outcome_work(worker->outcome) <= worker->options.max_work ||
           wave_fault(wave, site, NO_LANE, FAULT_STEPS, "the launch takes too long for a search");
}

static inline void run_on_fuel(Wave *wave, int64_t granted)
{
    Worker *worker = wave->worker;
    wave->fuel += granted;
    if (wave->fuel >= 0)
        worker->executable->engine->resume(wave);
    int64_t used = granted - MAX(wave->fuel, 0);
    wave->steps += used;
    worker->outcome->steps += used;
    count_towards_poll(worker, used);
    wave->fuel = MIN(wave->fuel, 0);
}

// A limit on work cuts a turn into slices, but leaves the order of the waves alone.
static void run_in_slices(Wave *wave, int64_t left)
{
    const Worker *worker = wave->worker;
    do {
        if (!wave_may_go_on(wave, worker->executable->engine->next_site(wave)))
            return;
        int64_t slice = MIN(left, STEPS_PER_WORK_CHECK - wave->fuel);
        run_on_fuel(wave, slice);
        left -= slice;
    } while (left && wave->fuel + left >= 0 && wave->state == WAVE_READY && !stopped(worker));
}

// Between turns, `fuel` is minus the steps of the block that the wave is about to start.
static void take_turn(Wave *wave)
{
    Worker *worker = wave->worker;
    const Engine *engine = worker->executable->engine;
    if (!wave->has_started)
        start_wave(wave);
    uint64_t budget = worker->options.max_steps;
    int64_t left = (int64_t)MIN((uint64_t)(STEPS_PER_TURN - wave->fuel), budget - wave->steps);
    if (wave->fuel + left < 0) {
        wave_fault(wave, engine->next_site(wave), NO_LANE, FAULT_STEPS,
                   "a wave did not end within %" PRIu64 " steps", budget);
        return;
    }
    if (worker->options.max_work)
        run_in_slices(wave, left);
    else
        run_on_fuel(wave, left);
}

// Gives each ready wave a turn. False if none is ready afterwards.
static bool take_turns(Worker *worker)
{
    bool more = false;
    for (uint32_t i = 0; i < worker->wave_count && !stopped(worker); i++) {
        Wave *wave =
            worker->waves[worker->executable->is_mirrored ? worker->wave_count - 1 - i : i];
        if (wave->state == WAVE_READY)
            take_turn(wave);
        more |= wave->state == WAVE_READY;
    }
    return more;
}

static void make_ready(Wave *wave, Mask lanes)
{
    wave->state = lanes ? WAVE_READY : WAVE_DONE;
    wave->has_started = false;
    wave->alive = lanes;
    wave->steps = 0;
    wave->arrivals = wave->worker->barriers_passed;
    wave->has_signalled = false;
}

static void run_ready_waves(Worker *worker)
{
    for (bool more = true; more && !stopped(worker);) {
        more = take_turns(worker);
        more |= !stopped(worker) && barrier_release(worker);
    }
    for (uint32_t i = 0; i < worker->wave_count; i++)
        worker->outcome->longest_wave = MAX(worker->outcome->longest_wave, worker->waves[i]->steps);
}

static int by_rank(const void *left, const void *right, void *ranks)
{
    uint32_t a = ((const uint32_t *)ranks)[*(const uint32_t *)left],
             b = ((const uint32_t *)ranks)[*(const uint32_t *)right];
    return (a > b) - (a < b);
}

static void run_lanes_alone(Worker *worker)
{
    uint32_t count = volume(worker->block), size = worker->waves[0]->size;
    uint32_t items[GPU_MAX_WORKGROUP_SIZE];
    for (uint32_t i = 0; i < count; i++) {
        items[i] = i;
        worker->waves[i / size]->state = WAVE_DONE;
    }
    qsort_r(items, count, sizeof *items, by_rank,
            (void *)(worker->options.lane_ranks + worker->waves[0]->place.first_item));
    for (uint32_t i = 0; i < count; i++) {
        make_ready(worker->waves[items[i] / size], lane_bit(items[i] % size));
        run_ready_waves(worker);
    }
}

bool worker_run_workgroup(Worker *worker, uint64_t index)
{
    const Launch *launch = worker->launch;
    uint32_t id[3], size[3];
    launch_workgroup_id(launch, index, id);
    launch_workgroup_size(launch, id, size);
    set_workgroup_size(worker, size);
    set_up_local_memory(worker, index);
    for (uint32_t i = 0; i < worker->wave_count; i++) {
        Wave *wave = worker->waves[i];
        wave->place = (Place){.workgroup = {id[0], id[1], id[2]},
                              .workgroup_index = index,
                              .wave = i,
                              .first_item = index * volume(launch->block) + i * wave->size};
        make_ready(wave, wave->launched);
    }
    (worker->options.runs_lanes_alone ? run_lanes_alone : run_ready_waves)(worker);
    return !stopped(worker);
}
