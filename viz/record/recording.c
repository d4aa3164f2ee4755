#include "viz/record/recording.h"

#include "viz/record/history.h"
#include "viz/record/recorder.h"
#include "viz/record/words.h"

bool recording_follows(const Recording *recording, const Wave *wave)
{
    const Place *place = &wave->place;
    return place->wave == recording->choice.wave &&
           memcmp(place->workgroup, recording->choice.workgroup, sizeof place->workgroup) == 0;
}

Outcome *recording_replay(const Recording *recording, const Observer *observer)
{
    const VizSubject *subject = recording->subject;
    return run_kernel(subject->listing->executable, recording->launch,
                      (RunOptions){MODE_EXECUTING, subject->max_steps, {observer, 1}});
}

Seen recording_seen(const Recording *recording, const VizInstruction *instruction)
{
    const Seen *seen = g_hash_table_lookup(recording->seen, instruction->function);
    return seen ? seen[instruction->index] : SEEN_NEVER;
}

static bool check_choice(const Recording *recording, GError **error)
{
    const uint32_t *grid = recording->launch->grid, *group = recording->choice.workgroup;
    if (group[0] >= grid[0] || group[1] >= grid[1] || group[2] >= grid[2])
        return error_fail(error, ERROR_USAGE,
                          "there is no workgroup %u,%u,%u: the last is %u,%u,%u (see --grid)",
                          group[0], group[1], group[2], grid[0] - 1, grid[1] - 1, grid[2] - 1);
    return recording->choice.wave < recording->wave_count ||
           error_fail(error, ERROR_USAGE, "there is no wave %u: the last is %u (see --block)",
                      recording->choice.wave, recording->wave_count - 1);
}

Recording *recording_new(const VizSubject *subject, WaveChoice choice, GError **error)
{
    const Signature *signature = subject->listing->executable->signature;
    g_autoptr(Recording) recording = g_new(Recording, 1);
    *recording =
        (Recording){.subject = subject,
                    .choice = choice,
                    .launch = launch_new(signature, subject->request, &choice.input, error),
                    .wave_size = signature->target.wave_size,
                    .seen = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                    .splits = g_array_new(false, false, sizeof(uint32_t)),
                    .partings = split_log_new(0),
                    .rejoins = g_array_new(false, false, sizeof(uint32_t)),
                    .activity = g_array_new(false, false, sizeof(Activity)),
                    .snapshots = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    if (!recording->launch)
        return NULL;
    recording->wave_count = (volume(recording->launch->block) - 1) / recording->wave_size + 1;
    if (!check_choice(recording, error))
        return NULL;
    (subject->listing->code ? record_machine_code : record_ir)(recording);
    if (!recording->step_count) {
        g_autofree char *ending = describe_ending(recording);
        error_fail(error, ERROR_INPUT, "%s: this wave executed nothing. %s", signature->name.file,
                   ending ? ending : "");
        return NULL;
    }
    history_index(recording);
    return g_steal_pointer(&recording);
}

void recording_free(Recording *recording)
{
    if (!recording)
        return;
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        g_free(recording->stores[lane]);
    g_hash_table_unref(recording->seen);
    g_free(recording->steps);
    g_free(recording->visits);
    g_free(recording->ways);
    g_array_unref(recording->splits);
    split_log_clear(&recording->partings);
    g_array_unref(recording->rejoins);
    g_array_unref(recording->activity);
    g_hash_table_unref(recording->snapshots);
    launch_free(recording->launch);
    g_free(recording);
}
