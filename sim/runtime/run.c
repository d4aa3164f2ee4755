#include "sim/runtime/run.h"

#include "sim/runtime/grid.h"
#include "sim/runtime/variables.h"

Outcome *outcome_new(void)
{
    Outcome *outcome = g_new(Outcome, 1);
    *outcome = (Outcome){.reports = g_array_new(false, false, sizeof(Fault)),
                         .unmodelled = g_array_new(false, false, sizeof(Unmodelled)),
                         .stand_ins = g_array_new(false, false, sizeof(Site))};
    return outcome;
}

// A run that gives up must leave an application's buffers as they were.
static bool try_shared(const Executable *executable, RunOptions options, Outcome *outcome)
{
    memory_checkpoint(outcome->arguments.memory);
    bool has_ended = grid_try_shared(executable, options, outcome);
    memory_end_checkpoint(outcome->arguments.memory, !has_ended);
    return has_ended;
}

// NULL if `shared` and the attempt gave up.
static Outcome *attempt(const Executable *executable, const Launch *launch, RunOptions options,
                        bool shared)
{
    g_autoptr(Memory) memory = memory_new();
    g_autoptr(Outcome) outcome = outcome_new();
    outcome->arguments = arguments_bind(launch, executable->signature, memory, options.filling);
    if (options.ignores_outputs)
        arguments_spare_unread_buffers(&outcome->arguments);
    if (options.copies_caller_memory)
        arguments_copy_caller_memory(&outcome->arguments);
    // LLVM's tests do that, and its passes take it for a real address. A kernel's author does not.
    if (launch->uses_null && options.mode != MODE_DIAGNOSING)
        arguments_place_at_null(&outcome->arguments);
    variables_place_global(executable, launch, options.mode, memory);
    arguments_give_contents(&outcome->arguments);
    if (executable->reads_launch)
        arguments_write_packets(&outcome->arguments);
    int64_t start = g_get_monotonic_time();
    if (!shared)
        grid_run_in_order(executable, options, outcome);
    else if (!try_shared(executable, options, outcome))
        return NULL;
    outcome->seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    return g_steal_pointer(&outcome);
}

Outcome *run_kernel(const Executable *executable, const Launch *launch, RunOptions options)
{
    executable = executable->engine->for_events(executable, observers_events(options.observers));
    Outcome *outcome = grid_may_share(executable, launch, options)
                           ? attempt(executable, launch, options, true)
                           : NULL;
    return outcome ? outcome : attempt(executable, launch, options, false);
}

void outcome_free(Outcome *outcome)
{
    if (!outcome)
        return;
    arguments_clear(&outcome->arguments);
    g_array_unref(outcome->reports);
    g_array_unref(outcome->unmodelled);
    g_array_unref(outcome->stand_ins);
    g_free(outcome);
}

uint64_t outcome_work(const Outcome *outcome)
{
    enum { PER_RUN = 1000, PER_LANE_STEP = 6, BYTES_PER_UNIT = 2 };
    const Memory *memory = outcome->arguments.memory;
    uint64_t bytes = 0;
    for (uint32_t slot = 0; memory && slot < memory->slot_count; slot++) {
        const Object *object = memory->objects[slot];
        if (object && object->inventor)
            bytes += object->size +
                     (object->pages ? g_hash_table_size(object->pages) * (uint64_t)PAGE_BYTES : 0);
    }
    return PER_RUN + outcome->steps +
           PER_LANE_STEP * (outcome->lane_steps + outcome->overhead_steps) + bytes / BYTES_PER_UNIT;
}
