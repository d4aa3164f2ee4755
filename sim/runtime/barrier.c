#include "sim/runtime/barrier.h"

void wave_signal_barrier(Wave *wave)
{
    wave->arrivals++;
    wave->has_signalled = true;
    NOTIFY(wave, signal, wave);
}

void wave_wait_at_barrier(Wave *wave, Site barrier)
{
    // The hardware has no barrier for a workgroup of one wave.
    if (!wave->has_signalled && wave->worker->wave_count > 1)
        wave_fault(wave, barrier, NO_LANE, FAULT_BARRIER,
                   "a wave waits for a barrier that it has not signalled");
    wave->has_signalled = false;
    wave->state = WAVE_AT_BARRIER;
    wave->barrier = barrier;
}

// A barrier in a function is another one for each call of that function.
static bool wait_together(const Wave *left, const Wave *right)
{
    bool same = left->depth == right->depth && same_site(left->barrier, right->barrier);
    for (unsigned up = 0; same && up < left->depth; up++)
        same = same_site(wave_caller(left, up), wave_caller(right, up));
    return same;
}

static void check_barrier(Worker *worker, Wave *waiting)
{
    for (uint32_t i = 0; i < worker->wave_count; i++) {
        Wave *wave = worker->waves[i];
        bool here = wave->state == WAVE_AT_BARRIER && wait_together(wave, waiting);
        Mask missing = wave->launched & ~(here ? wave->exec : 0);
        if (!missing || wave->state == WAVE_READY)
            continue;
        wave_report(waiting, waiting->barrier, first_lane(waiting->exec), FAULT_BARRIER,
                    "only part of the workgroup reaches this barrier: lane %u of wave %u %s",
                    first_lane(missing), i,
                    wave->state == WAVE_DONE ? "has ended"
                    : here                   ? "is not active"
                                             : "waits at another");
        return;
    }
}

// The first wave that waits for the next barrier, if all have signalled that; otherwise NULL.
static Wave *find_completed(const Worker *worker)
{
    Wave *waiting = NULL;
    for (uint32_t i = worker->wave_count; i-- > 0;) {
        Wave *wave = worker->waves[i];
        if (wave->state != WAVE_DONE && wave->arrivals <= worker->barriers_passed)
            return NULL;
        waiting = wave->state == WAVE_AT_BARRIER ? wave : waiting;
    }
    return waiting;
}

bool barrier_release(Worker *worker)
{
    for (Wave *waiting; (waiting = find_completed(worker)); worker->barriers_passed++) {
        if (worker->options.mode == MODE_DIAGNOSING && worker->executable->has_strict_barriers)
            check_barrier(worker, waiting);
        NOTIFY(waiting, barrier, waiting);
    }
    bool any = false;
    for (uint32_t i = 0; i < worker->wave_count; i++) {
        Wave *wave = worker->waves[i];
        if (wave->state == WAVE_AT_BARRIER && wave->arrivals <= worker->barriers_passed) {
            wave->state = WAVE_READY;
            any = true;
        }
    }
    return any;
}
