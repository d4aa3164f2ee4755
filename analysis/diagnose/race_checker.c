// Adds a finding for each pair of source positions that race.
#include "analysis/diagnose/checkers.h"

#include "analysis/races/races.h"

#include <inttypes.h>

typedef enum { MAY_BE_MEANT, BETWEEN_LANES, BETWEEN_WAVES } Gravity;

typedef struct {
    Finding *finding;
    GPtrArray *list; // that holds it
    Gravity gravity;
} Shown;

typedef struct {
    const CheckedRun *run;
    GHashTable *shown; // Shown, by the name of its pair
    bool has_doubted;
} RaceReporter;

static const char *verb(RaceParty party)
{
    static const char *const words[][3] = {
        [ACCESS_READ] = {"load", "atomic load", "volatile load"},
        [ACCESS_WRITE] = {"store", "atomic store", "volatile store"},
        [ACCESS_UPDATE] = {"atomic", "atomic", "atomic"}};
    return words[party.kind][party.is_volatile ? 2 : party.is_atomic];
}

static bool is_within_wave(const Race *race)
{
    return race->earlier.workgroup_index == race->later.workgroup_index &&
           race->earlier.wave == race->later.wave;
}

// What the other access belongs to.
static const char *other_unit(const Race *race)
{
    return race->earlier.workgroup_index != race->later.workgroup_index ? "workgroup"
           : race->earlier.wave != race->later.wave                     ? "wave"
                                                                        : "lane";
}

// What races with an atomic may be one too, and may order what follows it.
static bool is_in_doubt(const RaceReporter *reporter, const Race *race)
{
    if (reporter->run->atomics != ATOMICS_PARTLY_SHOWN)
        return reporter->run->atomics == ATOMICS_HIDDEN;
    return reporter->has_doubted || race->later.is_atomic || race->earlier.is_atomic;
}

// The compiler makes just these instructions of atomics: a plain store of an atomic one, and a
// plain load and a compare-and-swap of an operation that the GPU lacks. An application has no IR
// that would settle a doubt.
static bool is_code_of_atomics(const RaceReporter *reporter, const Race *race)
{
    RaceParty load = race->later.kind == ACCESS_READ ? race->later : race->earlier;
    return reporter->run->atomics != ATOMICS_SHOWN && reporter->run->launch->host &&
           (race->cause.kind == CAUSE_BEFORE_SWAP || (load.kind == ACCESS_READ && load.is_atomic));
}

static void explain_scope(Finding *finding, const Race *race, const char *subject)
{
    static const char *const scopes[] = {
        [SCOPE_WORKGROUP] = "workgroup", [SCOPE_WAVE] = "wavefront", [SCOPE_LANE] = "singlethread"};
    RaceCause cause = race->cause;
    if (cause.sync == SYNC_WAVE_BARRIER)
        finding_remark(finding, cause.site, "this orders only the lanes of one wave");
    else if (cause.sync == SYNC_BARRIER && cause.order.scope == SCOPE_LANE)
        finding_remark(finding, cause.site, "this barrier orders no memory");
    else
        finding_remark(finding, cause.site, "this %s has %s scope, which leaves out the other %s",
                       subject, scopes[cause.order.scope], other_unit(race));
    if (race->earlier.workgroup_index != race->later.workgroup_index)
        finding_remark(finding, NO_SITE, "between workgroups, %s",
                       cause.sync == SYNC_ATOMIC
                           ? "atomics need agent (device) scope"
                           : "both sides need a fence of agent (device) scope, such as "
                             "__threadfence, and an atomic between them");
}

static void explain(Finding *finding, const Race *race)
{
    static const char *const subjects[] = {[SYNC_BARRIER] = "barrier",
                                           [SYNC_WAVE_BARRIER] = "wave barrier",
                                           [SYNC_FENCE] = "fence",
                                           [SYNC_ATOMIC] = "atomic"};
    RaceCause cause = race->cause;
    const char *subject = subjects[cause.sync];
    bool is_local = race->access->object->region == REGION_LOCAL;
    switch (cause.kind) {
    case CAUSE_NONE:
        if (is_within_wave(race) && !same_site(race->later.site, race->earlier.site))
            finding_remark(finding, NO_SITE, "no wave barrier or fence stands between the two");
        break;
    case CAUSE_SCOPE: explain_scope(finding, race, subject); break;
    case CAUSE_SPACE:
        finding_remark(finding, cause.site, "this %s orders only %s memory, and %s is in %s memory",
                       subject, is_local ? "global" : "local", race->access->object->name,
                       is_local ? "local" : "global");
        break;
    case CAUSE_ONE_SPACE:
        finding_remark(
            finding, cause.site,
            "this %s has a one-as scope, so it orders %s memory only with an atomic there", subject,
            is_local ? "local" : "global");
        break;
    case CAUSE_NO_ACQUIRE:
        finding_remark(
            finding, cause.site,
            "this %s releases the other %s, but no acquire follows the atomic that sees it",
            subject, verb(race->earlier));
        break;
    case CAUSE_INACTIVE_LANE:
        finding_remark(finding, cause.site, "lane %u does not pass this %s", race->later.lane,
                       subject);
        break;
    case CAUSE_DIFFERENT_VALUES:
        finding_remark(finding, NO_SITE,
                       "the lanes store different values in one instruction, and any one may stay");
        break;
    case CAUSE_SAME_UPDATE:
        finding_remark(finding, NO_SITE,
                       "the lanes load and store in step, so their updates count as one");
        break;
    case CAUSE_ONLY_IN_STEP:
        finding_remark(
            finding, NO_SITE,
            "the wave runs the load first, but without a wave barrier a compiler may change that");
        break;
    case CAUSE_BEFORE_SWAP:
        finding_remark(finding, NO_SITE,
                       "a compare-and-swap follows the load, so a stale value may do no harm; "
                       "an atomic load would be no race");
        break;
    }
}

// Unrolling and inlining make many instructions of one place in the source.
static char *place_of(RaceParty party)
{
    bool has_source = party.site.kind->source_position(party.site.handle).file;
    g_autofree char *where =
        has_source ? site_where(party.site) : g_strdup_printf("%p", party.site.handle);
    return g_strdup_printf("%s %s", where, verb(party));
}

static char *pair_name(const Race *race)
{
    g_autofree char *first = place_of(race->later), *second = place_of(race->earlier);
    bool is_sorted = strcmp(first, second) < 0;
    return g_strconcat(is_sorted ? first : second, " ", is_sorted ? second : first, NULL);
}

// Where to record a race, or NULL if its pair is shown already. A graver race takes the place of a
// lesser one, whose cure would not do.
static Shown *make_room(RaceReporter *reporter, const Race *race)
{
    Gravity gravity = cause_may_be_meant(race->cause.kind) ? MAY_BE_MEANT
                      : is_within_wave(race)               ? BETWEEN_LANES
                                                           : BETWEEN_WAVES;
    g_autofree char *pair = pair_name(race);
    Shown *shown = g_hash_table_lookup(reporter->shown, pair);
    if (shown && shown->gravity >= gravity)
        return NULL;
    if (shown)
        g_ptr_array_remove(shown->list, shown->finding);
    else
        g_hash_table_insert(reporter->shown, g_steal_pointer(&pair), shown = g_new(Shown, 1));
    shown->gravity = gravity;
    return shown;
}

static void report_race(void *context, const Race *race)
{
    RaceReporter *reporter = context;
    const CheckedRun *run = reporter->run;
    RaceParty later = race->later, earlier = race->earlier;
    if (is_code_of_atomics(reporter, race)) {
        reporter->has_doubted |= race->cause.kind != CAUSE_BEFORE_SWAP;
        return;
    }
    Shown *shown = make_room(reporter, race);
    if (!shown)
        return;
    bool in_doubt = shown->gravity != MAY_BE_MEANT && is_in_doubt(reporter, race);
    reporter->has_doubted |= in_doubt;
    shown->list =
        in_doubt || shown->gravity == MAY_BE_MEANT ? run->report->warnings : run->report->findings;
    Finding *finding = shown->finding = finding_add(
        shown->list, FINDING_DATA_RACE, later.site,
        "%s at offset %" PRIu64 " of %s races with another %s's %s", verb(later),
        race->access->offset, race->access->object->name, other_unit(race), verb(earlier));
    finding_locate_lane(finding, run->signature->name, &run->launch->id, &race->wave->place,
                        later.lane);
    uint32_t at[3];
    launch_workgroup_id(run->launch, earlier.workgroup_index, at);
    finding_remark(finding, earlier.site,
                   "the other %s is here, in workgroup %u,%u,%u, wave %u, lane %u", verb(earlier),
                   at[0], at[1], at[2], earlier.wave, earlier.lane);
    explain(finding, race);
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
    RaceReporter *reporter = g_new(RaceReporter, 1);
    *reporter = (RaceReporter){run, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return races_observer(
        races_new(run->atomics == ATOMICS_SHOWN ? RACES_OF_MODEL : RACES_OF_MACHINE_CODE,
                  report_race, reporter));
}

static void finish(void *races, const CheckedRun *run)
{
    if (run->atomics != ATOMICS_SHOWN)
        report_note(
            run->report,
            "machine code shows no wave barriers or fences, so the order of lanes within a "
            "wave, scopes and address spaces were not checked for races; run the IR for those");
    else if (races_met_bare_barrier(races))
        report_note(run->report,
                    "a barrier without fences was taken to order all memory; its waits "
                    "were not checked");
    RaceReporter *reporter = races_context(races);
    g_hash_table_unref(reporter->shown);
    g_free(reporter);
    races_free(races);
}

const Checker race_checker = {"races", "data races between work-items", start, finish};
