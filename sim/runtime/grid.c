#include "sim/runtime/grid.h"

#include "sim/runtime/workgroup.h"

enum {
    MAX_BATCH = 64,       // workgroups that a thread takes at once
    BATCHES_PER_JOB = 64, // at least, so that the threads end at about the same time
};

typedef struct {
    const Executable *executable;
    RunOptions options;
    Outcome *outcome;
    uint64_t count, batch;
    GPtrArray *helpers; // GThread; NULL until they are started
    GRecMutex lock;     // for atomics, and for the objects in global memory
    bool has_given_up;
    _Alignas(64) uint64_t next; // the first workgroup that no thread has taken
} Grid;

static void show_progress(const Grid *grid, const Worker *worker)
{
    if (grid->options.progress)
        grid->options.progress(grid->options.progress_context,
                               worker->waves[0]->place.workgroup_index, grid->count);
}

static void poll_in_order(Worker *worker)
{
    show_progress(worker->poll_context, worker);
}

void grid_run_in_order(const Executable *executable, RunOptions options, Outcome *outcome)
{
    Grid grid = {.options = options, .count = volume(outcome->arguments.launch->grid)};
    Worker *worker = worker_new(executable, &outcome->arguments, options, outcome);
    worker->poll = poll_in_order;
    worker->poll_context = &grid;
    for (uint64_t i = 0; i < grid.count; i++)
        if (!worker_run_workgroup(worker, i))
            break;
    worker_free(worker);
}

bool grid_may_share(const Executable *executable, const Launch *launch, RunOptions options)
{
    // A shared run gives up when one of these comes.
    const EventSet rare = EVENT_NONUNIFORM_OPERAND | EVENT_EXTERNAL_CALL | EVENT_PRINT;
    return options.jobs > 1 && volume(launch->grid) > 1 && !executable->is_mirrored &&
           !(observers_events(options.observers) & ~rare);
}

static void give_up(Grid *grid)
{
    __atomic_store_n(&grid->has_given_up, true, __ATOMIC_RELAXED);
}

static void give_up_for_operand(void *grid, G_GNUC_UNUSED const Wave *wave,
                                G_GNUC_UNUSED const NonuniformOperand *nonuniform)
{
    give_up(grid);
}

static void give_up_for_print(void *grid, G_GNUC_UNUSED const Wave *wave,
                              G_GNUC_UNUSED const Printed *printed)
{
    give_up(grid);
}

static void give_up_if_eventful(Worker *worker)
{
    const Outcome *outcome = worker->outcome;
    if (outcome->stop.kind != FAULT_NONE || outcome->reports->len || outcome->unmodelled->len ||
        outcome->stand_ins->len || outcome->inactive_write.handle ||
        (worker->lock && worker->depends_on_others))
        give_up(worker->poll_context);
}

static void run_batches(Grid *grid, Worker *worker)
{
    for (uint64_t first;
         (first = __atomic_fetch_add(&grid->next, grid->batch, __ATOMIC_RELAXED)) < grid->count;) {
        for (uint64_t i = first; i < MIN(first + grid->batch, grid->count); i++) {
            bool goes_on = worker_run_workgroup(worker, i);
            give_up_if_eventful(worker);
            if (!goes_on)
                return;
        }
    }
}

// Does one thread's share, with an outcome of its own that it adds to the run's at the end.
static void work(Grid *grid, GRecMutex *lock, void (*poll)(Worker *))
{
    Outcome *own = outcome_new(), *whole = grid->outcome;
    Observer observer = {grid, .nonuniform_operand = give_up_for_operand,
                         .print = give_up_for_print, .has_enough = &grid->has_given_up};
    RunOptions options = grid->options;
    options.observers = (ObserverList){&observer, 1};
    Worker *worker = worker_new(grid->executable, &whole->arguments, options, own);
    worker->poll = poll;
    worker->poll_context = grid;
    worker->lock = lock;
    run_batches(grid, worker);
    worker_free(worker);
    g_rec_mutex_lock(&grid->lock);
    whole->steps += own->steps;
    whole->lane_steps += own->lane_steps;
    whole->overhead_steps += own->overhead_steps;
    whole->longest_wave = MAX(whole->longest_wave, own->longest_wave);
    whole->control_marks |= own->control_marks;
    whole->has_approximated |= own->has_approximated;
    whole->skipped_effect |= own->skipped_effect;
    g_rec_mutex_unlock(&grid->lock);
    outcome_free(own);
}

static void *help(void *context)
{
    Grid *grid = context;
    work(grid, &grid->lock, give_up_if_eventful);
    return NULL;
}

// A run that ends before its first poll never pays for threads.
static void poll_in_leader(Worker *worker)
{
    Grid *grid = worker->poll_context;
    give_up_if_eventful(worker);
    show_progress(grid, worker);
    if (observers_have_enough(grid->options.observers))
        give_up(grid);
    if (grid->helpers || worker->depends_on_others ||
        __atomic_load_n(&grid->has_given_up, __ATOMIC_RELAXED))
        return;
    grid->helpers = g_ptr_array_new();
    memory_share(grid->outcome->arguments.memory, worker->lock = &grid->lock);
    for (uint64_t i = 1; i < MIN(grid->options.jobs, grid->count); i++) {
        GThread *helper = g_thread_try_new("workgroups", help, grid, NULL);
        if (helper)
            g_ptr_array_add(grid->helpers, helper);
    }
    grid->outcome->was_shared = grid->helpers->len;
}

bool grid_try_shared(const Executable *executable, RunOptions options, Outcome *outcome)
{
    uint64_t count = volume(outcome->arguments.launch->grid),
             batch = count / options.jobs / BATCHES_PER_JOB;
    Grid grid = {executable, options, outcome, count, CLAMP(batch, 1, MAX_BATCH)};
    g_rec_mutex_init(&grid.lock);
    work(&grid, NULL, poll_in_leader);
    for (guint i = 0; grid.helpers && i < grid.helpers->len; i++)
        g_thread_join(grid.helpers->pdata[i]);
    g_clear_pointer(&grid.helpers, g_ptr_array_unref);
    memory_share(outcome->arguments.memory, NULL);
    g_rec_mutex_clear(&grid.lock);
    return !grid.has_given_up;
}
