#include "analysis/races/releases.h"

Release *release_keep(GPtrArray *pool, Release release)
{
    Release *kept = g_memdup2(&release, sizeof release);
    g_ptr_array_add(pool, kept);
    return kept;
}

const Release *release_join(GPtrArray *pool, const Release *newer, const Release *older)
{
    if (!newer || !older)
        return newer ? newer : older;
    if (newer == older || newer == older->newer)
        return older;
    return release_keep(pool, (Release){newer, older});
}

void release_walk_clear(ReleaseWalk *walk)
{
    g_clear_pointer(&walk->unread, g_ptr_array_unref);
    g_clear_pointer(&walk->visited, g_hash_table_unref);
    g_clear_pointer(&walk->by_wave[false], g_hash_table_unref);
    g_clear_pointer(&walk->by_wave[true], g_hash_table_unref);
    g_clear_pointer(&walk->by_group, g_hash_table_unref);
}

static bool reaches(GHashTable *times, uint64_t key, uint64_t time)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(times, GSIZE_TO_POINTER(key))) >= time;
}

static void raise_time(GHashTable *times, uint64_t key, uint64_t time)
{
    if (!reaches(times, key, time))
        g_hash_table_insert(times, GSIZE_TO_POINTER(key), GSIZE_TO_POINTER(time));
}

static void read_release(ReleaseWalk *walk, const Release *next)
{
    if (!next || !g_hash_table_add(walk->visited, (void *)next))
        return;
    raise_time(walk->by_wave[false], next->group * MAX_WAVES + next->wave, next->plain_time);
    raise_time(walk->by_wave[true], next->group * MAX_WAVES + next->wave, next->flag_time);
    raise_time(walk->by_group, next->group, next->barrier_time);
    g_ptr_array_add(walk->unread, (void *)next->older);
    g_ptr_array_add(walk->unread, (void *)next->newer);
}

bool release_walk_covers(ReleaseWalk *walk, const Release *release, Moment access)
{
    if (!release)
        return false;
    if (!walk->unread)
        *walk = (ReleaseWalk){g_ptr_array_new(),
                              g_hash_table_new(NULL, NULL),
                              {g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)},
                              g_hash_table_new(NULL, NULL)};
    read_release(walk, release);
    while (!reaches(walk->by_wave[access.is_flag], access.group * MAX_WAVES + access.wave,
                    access.time) &&
           !reaches(walk->by_group, access.group, access.time)) {
        if (!walk->unread->len)
            return false;
        read_release(walk, g_ptr_array_steal_index(walk->unread, walk->unread->len - 1));
    }
    return true;
}
