#include "sim/machine/workgroup.h"

#include "sim/machine/handlers.h"
#include "sim/machine/schedule.h"
#include "sim/memory/setup.h"

#include <inttypes.h>

// A wave gives way after this many steps, so that one which spins on another's store can end.
enum { STEPS_PER_TURN = 1 << 16 };

Worker *worker_new(const Program *program, const Launch *launch, RunOptions options,
                   Outcome *outcome)
{
    unsigned size = program->target.wave_size, items = volume(launch->block);
    Worker *worker = g_new(Worker, 1);
    *worker = (Worker){.program = program,
                       .launch = launch,
                       .options = options,
                       .observer = options.observer ? *options.observer : (Observer){0},
                       .outcome = outcome,
                       .locals = g_new0(Object, program->slot_count[REGION_LOCAL]),
                       .wave_count = (items + size - 1) / size,
                       .spare_frames = g_new0(Frame *, program->codes->len),
                       .scratch = register_new(integer_type(64)),
                       .indices = g_aligned_alloc(MAX_LANES, sizeof(uint32_t), VECTOR_BYTES),
                       .noted = g_hash_table_new(NULL, NULL)};
    worker->waves = g_new(Wave, worker->wave_count);
    for (uint32_t i = 0; i < worker->wave_count; i++)
        worker->waves[i] = (Wave){.worker = worker,
                                  .scratch = worker->scratch,
                                  .size = size,
                                  .all = low_bits(size),
                                  .launched = low_bits(MIN(size, items - i * size)),
                                  .taken = g_new(Mask, program->max_edges + 1)};
    return worker;
}

void worker_free(Worker *worker)
{
    frames_free(worker);
    for (uint32_t i = 0; i < worker->wave_count; i++) {
        Wave *wave = &worker->waves[i];
        for (uint32_t slot = 0; slot < wave->private_capacity; slot++)
            object_clear(&wave->privates[slot]);
        g_free(wave->privates);
        g_free(wave->taken);
        for (int dimension = 0; dimension < 3; dimension++)
            g_aligned_free(wave->item_ids[dimension]);
    }
    for (uint32_t slot = 0; slot < worker->program->slot_count[REGION_LOCAL]; slot++)
        object_clear(&worker->locals[slot]);
    g_hash_table_unref(worker->noted);
    g_aligned_free(worker->scratch);
    g_clear_pointer(&worker->messages, g_hash_table_unref);
    g_aligned_free(worker->indices);
    g_free(worker->routes);
    g_free(worker->locals);
    g_free(worker->waves);
    g_free(worker);
}

static void pass_arguments(Wave *wave)
{
    const Launch *launch = wave->worker->launch;
    const Reg *parameter = wave->frame->code->parameters.regs;
    wave->frame->has_arguments = true;
    for (uint32_t i = 0; i < launch->input_count; i++) {
        const Input *input = &launch->inputs[i];
        wave->frame->has_arguments &= !input->per_lane;
        for (uint32_t element = 0; element < input->shape.count; element++, parameter++) {
            if (!input->per_lane)
                register_fill(wave_register(wave, *parameter), parameter->type, wave->all, false,
                              argument_value(launch, i, element, 0));
            FOR_EACH_LANE (lane, input->per_lane ? wave->launched : 0)
                wave_write(wave, *parameter, lane,
                           argument_value(launch, i, element, wave->place.first_item + lane));
        }
    }
}

static void start_wave(Wave *wave)
{
    setup_private_memory(wave);
    frame_push(wave, wave->worker->program->codes->pdata[0], wave->launched);
    if (!wave->frame->has_arguments)
        pass_arguments(wave);
    wave->fuel = 0;
    schedule_entry(wave);
}

static bool stopped(const Worker *worker)
{
    const bool *has_enough = worker->observer.has_enough;
    return worker->outcome->stop.kind != FAULT_NONE ||
           (has_enough && __atomic_load_n(has_enough, __ATOMIC_RELAXED));
}

static void count_towards_pulse(Worker *worker, uint64_t steps)
{
    worker->steps_since_pulse += steps;
    if (worker->steps_since_pulse < STEPS_PER_TURN)
        return;
    worker->steps_since_pulse = 0;
    worker->pulse(worker);
}

// Between turns, `fuel` is minus the steps of the block that the wave is about to start.
static void take_turn(Wave *wave)
{
    if (!wave->frame)
        start_wave(wave);
    uint64_t budget = wave->worker->options.max_steps;
    int64_t granted = (int64_t)MIN((uint64_t)(STEPS_PER_TURN - wave->fuel), budget - wave->steps);
    wave->fuel += granted;
    if (wave->fuel < 0) {
        wave_fault(wave, wave->resume, NO_LANE, FAULT_STEPS,
                   "a wave did not end within %" PRIu64 " steps", budget);
        return;
    }
    if (wave->worker->observer.interest)
        run_sparing_observer(wave, wave->resume);
    else
        for (const Op *op = wave->resume; op;)
            op = op->run(wave, op);
    wave->steps += granted - MAX(wave->fuel, 0);
    count_towards_pulse(wave->worker, granted - MAX(wave->fuel, 0));
    wave->fuel = MIN(wave->fuel, 0);
}

// A barrier in a function is another one for each call of that function.
static bool wait_together(const Wave *left, const Wave *right)
{
    bool same = left->resume == right->resume;
    for (const Frame *a = left->frame, *b = right->frame; same && a && b;
         a = a->caller, b = b->caller)
        same = a->call == b->call;
    return same;
}

static void check_barrier(Worker *worker, Wave *waiting)
{
    const Op *barrier = waiting->resume - 1;
    for (uint32_t i = 0; i < worker->wave_count; i++) {
        Wave *wave = &worker->waves[i];
        bool here = wave->state == WAVE_AT_BARRIER && wait_together(wave, waiting);
        Mask missing = wave->launched & ~(here ? wave->exec : 0);
        if (!missing)
            continue;
        wave_report(waiting, barrier, first_lane(waiting->exec), FAULT_BARRIER,
                    "only part of the workgroup reaches this barrier: lane %u of wave %u %s",
                    first_lane(missing), i,
                    wave->state == WAVE_DONE ? "has ended"
                    : here                   ? "is not active"
                                             : "waits at another");
        return;
    }
}

// Called when no wave can run. False if all have ended.
static bool release_barrier(Worker *worker)
{
    Wave *waiting = NULL;
    for (uint32_t i = worker->wave_count; i-- > 0;)
        if (worker->waves[i].state == WAVE_AT_BARRIER)
            waiting = &worker->waves[i];
    if (!waiting)
        return false;
    check_barrier(worker, waiting);
    if (worker->observer.barrier)
        worker->observer.barrier(worker->observer.context, waiting);
    for (uint32_t i = 0; i < worker->wave_count; i++)
        if (worker->waves[i].state == WAVE_AT_BARRIER)
            worker->waves[i].state = WAVE_READY;
    return true;
}

// Gives each ready wave a turn. False if none is ready afterwards.
static bool take_turns(Worker *worker)
{
    bool more = false;
    for (uint32_t i = 0; i < worker->wave_count && !stopped(worker); i++) {
        Wave *wave =
            &worker->waves[worker->program->options.mirrored ? worker->wave_count - 1 - i : i];
        if (wave->state == WAVE_READY)
            take_turn(wave);
        more |= wave->state == WAVE_READY;
    }
    return more;
}

bool worker_run_workgroup(Worker *worker, uint64_t index)
{
    const Launch *launch = worker->launch;
    const uint32_t *grid = launch->grid;
    setup_local_memory(worker);
    for (uint32_t i = 0; i < worker->wave_count; i++) {
        Wave *wave = &worker->waves[i];
        wave->place = (Place){
            .workgroup = {index % grid[0], index / grid[0] % grid[1], index / grid[0] / grid[1]},
            .workgroup_index = index,
            .wave = i,
            .first_item = index * volume(launch->block) + i * wave->size};
        wave->state = WAVE_READY;
        wave->alive = wave->launched;
        wave->steps = 0;
    }
    for (bool more = true; more && !stopped(worker);)
        more = take_turns(worker) || (!stopped(worker) && release_barrier(worker));
    for (uint32_t i = 0; i < worker->wave_count; i++) {
        worker->outcome->steps += worker->waves[i].steps;
        worker->outcome->longest_wave = MAX(worker->outcome->longest_wave, worker->waves[i].steps);
    }
    return !stopped(worker);
}
