// Which accesses of a run happen before which, across waves: by barriers, and by hand-offs from a
// release to an acquire. Workgroups must run one after another.
//
// Scopes are ignored, so a fence that is too narrow still orders. That can hide a race but never
// invents one.
#ifndef ANALYSIS_RACES_ORDERING_H
#define ANALYSIS_RACES_ORDERING_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// When an access happened. Time 0 is never.
typedef struct {
    uint64_t time;
    uint32_t wave; // counted through the whole launch
    bool is_atomic;
} Moment;

typedef struct {
    bool acquires, releases;
} Strength;

typedef struct Ordering Ordering;

Ordering *ordering_new(uint32_t waves_per_group);
void ordering_free(Ordering *ordering);

// The events of a run, in order. Each access starts with ordering_now.
Moment ordering_now(Ordering *ordering, uint32_t wave, bool is_atomic);
void ordering_fence(Ordering *ordering, uint32_t wave, Strength strength);
void ordering_signal(Ordering *ordering, uint32_t wave); // the barrier orders only what came before
void ordering_barrier(Ordering *ordering, uint32_t wave);
// An atomic reads or writes the flag at `address`.
void ordering_read_flag(Ordering *ordering, uint32_t wave, uint64_t address, bool is_local,
                        bool acquires);
void ordering_write_flag(Ordering *ordering, uint32_t wave, uint64_t address, bool is_local,
                         bool releases);

// Whether the wave has passed a release fence.
bool ordering_has_fenced(Ordering *ordering, uint32_t wave);

// Whether a barrier, or a fence of its own wave, has come since `earlier`, which is of this
// workgroup.
bool ordering_is_fenced_off(const Ordering *ordering, Moment earlier);

// Whether `earlier` is before all that `wave` does from now on. The first is cheap, and knows only
// of program order and barriers.
bool ordering_is_plainly_before(const Ordering *ordering, Moment earlier, uint32_t wave);
bool ordering_is_before(Ordering *ordering, Moment earlier, uint32_t wave);

#endif
