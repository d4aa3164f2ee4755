// What a release hands on. Vector clocks would cost a word per wave of the launch at each hand-off.
// Instead, releases form a graph, which is read only as far as a question needs.
#ifndef ANALYSIS_RACES_RELEASES_H
#define ANALYSIS_RACES_RELEASES_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { MAX_WAVES = 32 }; // in a workgroup

// When an access happened.
typedef struct {
    uint64_t time, group;
    uint32_t wave; // in its workgroup
    bool is_flag;
} Moment;

// Two other releases, and what a wave had done when it released; with no times, only their union.
typedef struct Release {
    const struct Release *newer, *older;
    uint64_t group;
    uint32_t wave;
    uint64_t plain_time, flag_time; // the wave's own accesses up to these are handed on
    uint64_t barrier_time;          // and those of its workgroup up to this
} Release;

// `pool` frees what is added to it. NULL is the empty release.
Release *release_keep(GPtrArray *pool, Release release);
const Release *release_join(GPtrArray *pool, const Release *newer, const Release *older);

// The reading of a growing set of releases. It starts zeroed.
typedef struct {
    GPtrArray *unread;
    GHashTable *visited;
    GHashTable *by_wave[2], *by_group; // the latest times: of plain accesses, flags and barriers
} ReleaseWalk;

void release_walk_clear(ReleaseWalk *walk);

// Adds `release` to the set, and says whether the set hands an access on.
bool release_walk_covers(ReleaseWalk *walk, const Release *release, Moment access);

#endif
