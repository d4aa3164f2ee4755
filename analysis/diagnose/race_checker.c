// Adds a finding for each pair of source positions that race.
#include "analysis/diagnose/checkers.h"

#include "analysis/races/races.h"

#include <inttypes.h>

static const char *verb(RaceParty party)
{
    static const char *const words[][2] = {[ACCESS_READ] = {"load", "atomic load"},
                                           [ACCESS_WRITE] = {"store", "atomic store"},
                                           [ACCESS_UPDATE] = {"atomic", "atomic"}};
    return words[party.kind][party.is_atomic];
}

// What races with an atomic may be one too, and may order what follows it.
static bool is_in_doubt(const CheckedRun *run, const Race *race)
{
    if (run->atomics != ATOMICS_PARTLY_SHOWN)
        return run->atomics == ATOMICS_HIDDEN;
    for (guint i = 0; i < run->report->warnings->len; i++)
        if (((const Finding *)run->report->warnings->pdata[i])->kind == FINDING_DATA_RACE)
            return true;
    return race->later.is_atomic || race->earlier.is_atomic;
}

static void report_race(void *context, const Race *race)
{
    const CheckedRun *run = context;
    RaceParty later = race->later, earlier = race->earlier;
    bool in_doubt = is_in_doubt(run, race);
    Finding *finding = finding_add(
        in_doubt ? run->report->warnings : run->report->findings, FINDING_DATA_RACE, later.site,
        "%s at offset %" PRIu64 " of %s races with another %s's %s", verb(later),
        race->access->offset, race->access->object->name,
        earlier.workgroup_index == later.workgroup_index ? "wave" : "workgroup", verb(earlier));
    finding_locate_lane(finding, run->signature->name, &run->launch->id, &race->wave->place,
                        later.lane);
    uint32_t at[3];
    launch_workgroup_id(run->launch, earlier.workgroup_index, at);
    finding_remark(finding, earlier.site,
                   "the other %s is here, in workgroup %u,%u,%u, wave %u, lane %u", verb(earlier),
                   at[0], at[1], at[2], earlier.wave, earlier.lane);
    if (in_doubt)
        finding_remark(finding, NO_SITE,
                       "machine code does not show every atomic load and store, and one may order "
                       "these; run the IR to know");
    json_object_update_new(finding->facts,
                           json_pack("{s{s[III] si si}}", "other", "workgroup", (json_int_t)at[0],
                                     (json_int_t)at[1], (json_int_t)at[2], "wave", earlier.wave,
                                     "lane", earlier.lane));
}

static Observer start(const CheckedRun *run)
{
    return races_observer(races_new(RACES_DATA, report_race, (void *)run));
}

static void finish(void *races, G_GNUC_UNUSED const CheckedRun *run)
{
    races_free(races);
}

const Checker race_checker = {"races", "data races between waves", start, finish};
