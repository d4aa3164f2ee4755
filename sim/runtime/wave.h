// The part of a wave that all engines share. Observers read it, and engines use its services.
#ifndef SIM_RUNTIME_WAVE_H
#define SIM_RUNTIME_WAVE_H

#include "sim/runtime/run.h"

typedef enum { WAVE_READY, WAVE_AT_BARRIER, WAVE_DONE } WaveState;

// Executes workgroups, one at a time.
struct Worker {
    const Executable *executable;
    const Arguments *arguments;
    const Launch *launch;
    RunOptions options;
    Outcome *outcome;
    Object *locals;                              // by slot
    bool has_local_buffers, has_private_buffers; // among its arguments
    Wave **waves;
    uint32_t
        wave_count; // of a whole workgroup; in a partial one the last have no lanes, and are done
    uint32_t block[3];        // the size of this workgroup
    uint64_t barriers_passed; // by this workgroup
    void *engine_state;
    Object nowhere;    // takes the accesses out of bounds that the run goes on from
    GHashTable *noted; // sites that the outcome's lists have already
    // Called between turns, each time that the worker has done some tens of thousands of steps.
    void (*poll)(struct Worker *worker);
    void *poll_context;
    uint64_t steps_since_poll;
    GRecMutex *lock; // set while other workers share global memory; an atomic access must hold it
    // It has used what an atomic or volatile access found in global memory, so it may have waited
    // for another workgroup.
    bool depends_on_others;
};

struct Wave {
    Mask exec;
    int64_t fuel;    // steps until the wave gives way to the others
    EventSet events; // those that are listened to
    bool has_started;
    bool has_new_ids; // its workgroup has another size than when it last started
    WaveState state;
    Worker *worker;
    MemoryView memory;
    Mask all, launched, alive;
    Mask outer_exec; // the ordinary mask during whole-wave mode; otherwise 0
    Mask helpers;    // lanes that run only to fill their quads, and have no effects
    unsigned size;
    unsigned depth; // of calls; 0 in the entry function
    uint64_t steps; // in its turns so far
    Place place;
    const Wave *host;   // of another engine, while this one runs its inline assembly; else NULL
    Site barrier;       // where it waits
    uint64_t arrivals;  // how often it has signalled the workgroup's barrier
    bool has_signalled; // since it last waited
};

// The workgroup's barrier counts arrivals, wherever the waves stand. One that has ended drops out.
void wave_signal_barrier(Wave *wave);

// Waits for the barrier that the wave last signalled. The engine then returns from `resume`.
void wave_wait_at_barrier(Wave *wave, Site barrier);

// Calls a callback of each observer that has it.
#define NOTIFY(wave, callback, ...)                                                                \
    do {                                                                                           \
        const ObserverList listeners = (wave)->worker->options.observers;                          \
        for (size_t listener = 0; listener < listeners.count; listener++)                          \
            if (listeners.items[listener].callback)                                                \
                listeners.items[listener].callback(listeners.items[listener].context,              \
                                                   __VA_ARGS__);                                   \
    } while (0)

// The call that led to the current function, or `up` further.
static inline Site wave_caller(const Wave *wave, unsigned up)
{
    return wave->worker->executable->engine->caller(wave->host ? wave->host : wave, up);
}

static inline uint64_t wave_seed(const Wave *wave)
{
    return wave->worker->launch->inventor.seed;
}

// Whether a lane runs only because of whole-wave or whole-quad mode. What goes wrong there is
// undef, not a fault.
static inline bool is_idle_lane(const Wave *wave, unsigned lane)
{
    return (wave->outer_exec && !has_lane(wave->outer_exec, lane)) || has_lane(wave->helpers, lane);
}

// Takes the next lane out of a mask, in the order in which lanes take effect on memory.
static inline unsigned take_lane(const Wave *wave, Mask *lanes)
{
    unsigned lane = wave->worker->executable->is_mirrored ? last_lane(*lanes) : first_lane(*lanes);
    const uint32_t *ranks = wave->worker->options.lane_ranks;
    FOR_EACH_LANE (other, ranks ? *lanes & wave->launched : 0)
        if (ranks[wave->place.first_item + other] < ranks[wave->place.first_item + lane])
            lane = other;
    *lanes &= ~lane_bit(lane);
    return lane;
}

// Ends the run, and returns false, if it is past its limit on work.
bool wave_may_go_on(Wave *wave, Site site);

// Counts work that was done for lanes one at a time.
static inline void wave_count_lane_steps(const Wave *wave, uint64_t count)
{
    wave->worker->outcome->lane_steps += count;
}

// The same for the work of observers and other slow paths. It is kept apart, since no pass can turn
// it into a loop.
static inline void wave_count_overhead_steps(const Wave *wave, uint64_t count)
{
    wave->worker->outcome->overhead_steps += count;
}

// The run's perturbation for one operation, which `key` tells from the others.
static inline Perturbation wave_perturbation(const Wave *wave, uint64_t key)
{
    Perturbation perturbation = wave->worker->options.perturbation;
    perturbation.key = perturbation.direction ? stir(perturbation.key, key) : 0;
    return perturbation;
}

// Ends the run. Returns NULL, for the caller to return.
void *wave_fault(Wave *wave, Site site, unsigned lane, FaultKind kind, const char *format, ...)
    G_GNUC_PRINTF(5, 6);

// Reports a fault that the run goes on from, if the run is a diagnosing one.
void wave_report(Wave *wave, Site site, unsigned lane, FaultKind kind, const char *format, ...)
    G_GNUC_PRINTF(5, 6);

// An error that a GPU does not notice: reported if the run goes on as a GPU would, and otherwise a
// fault. False if the run has ended.
bool wave_survives(Wave *wave, Site site, unsigned lane, FaultKind kind, const char *format, ...)
    G_GNUC_PRINTF(5, 6);

// A marked value decides a "branch" or an "address". False if that ends the run.
bool wave_may_rely_on(Wave *wave, Site site, unsigned lane, Marks marks, const char *use);

// These add to one of the outcome's lists, once for each site.
void wave_note_gap(Wave *wave, Site site, const char *cause);
void wave_note_stand_in(Wave *wave, Site site);

// An instruction writes its register in these lanes, active or not.
void wave_note_write(Wave *wave, Site site, Mask lanes);

// The value of an operand that must be uniform: the first active lane's. It is undefined if any
// lane is, or if lanes differ; the observers hear of that.
Lane wave_uniform_operand(Wave *wave, Site site, unsigned operand, const Register *source,
                          ScalarType type);

#endif
