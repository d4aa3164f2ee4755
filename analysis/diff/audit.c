#include "analysis/diff/audit.h"

#include "analysis/promises/promises.h"
#include "analysis/races/races.h"

#include <inttypes.h>

enum { MAX_RACES = 16 };

// A race of the new code, and what the old code does with that byte.
typedef struct {
    RaceParty later, earlier;
    Place place;
    char *object;
    Address start; // of that object
    uint64_t offset;
    bool old_reads, old_reads_atomically, old_updates; // in the wave that reads it now
    bool old_stores_race;                              // with equal values, somewhere in the object
} NewRace;

typedef struct {
    GArray *races;
    bool old_races;
    bool old_stores_race;   // with equal values
    int64_t extra_barriers; // that the new run passes
} RaceAudit;

static void note_new_race(void *context, const Race *race)
{
    GArray *races = ((RaceAudit *)context)->races;
    if (races->len < MAX_RACES)
        g_array_append_vals(races,
                            &(NewRace){race->later,
                                       race->earlier,
                                       race->wave->place,
                                       g_strdup(race->access->object->name),
                                       {race->access->object->region, race->access->object->base},
                                       race->offset},
                            1);
}

// A variable keeps its name. An argument keeps its address, but source names it otherwise than IR.
static bool is_on(const NewRace *race, const Object *object)
{
    return g_str_equal(race->object, object->name) ||
           (*race->object != '@' && *object->name != '@' && race->start.region == object->region &&
            race->start.value == object->base);
}

static void note_old_race(void *context, const Race *race)
{
    RaceAudit *audit = context;
    bool is_benign = race->changes_nothing && race->earlier.kind == ACCESS_WRITE;
    audit->old_races |= !is_benign;
    audit->old_stores_race |= is_benign;
    for (guint i = 0; is_benign && i < audit->races->len; i++) {
        NewRace *new = &g_array_index(audit->races, NewRace, i);
        new->old_stores_race |= is_on(new, race->access->object);
    }
}

static const RaceParty *reader_of(const NewRace *race)
{
    return race->later.kind == ACCESS_READ     ? &race->later
           : race->earlier.kind == ACCESS_READ ? &race->earlier
                                               : NULL;
}

static void watch_old_access(void *context, const Wave *wave, const Access *access)
{
    GArray *races = ((RaceAudit *)context)->races;
    for (guint i = 0; access->kind & ACCESS_READ && i < races->len; i++) {
        NewRace *race = &g_array_index(races, NewRace, i);
        const RaceParty *reader = reader_of(race);
        if (!reader || reader->workgroup_index != wave->place.workgroup_index ||
            reader->wave != wave->place.wave || race->offset - access->offset >= access->size ||
            !is_on(race, access->object))
            continue;
        race->old_updates |= access->kind == ACCESS_UPDATE;
        race->old_reads |= access->kind == ACCESS_READ;
        race->old_reads_atomically |= access->kind == ACCESS_READ && access->order.is_atomic;
    }
}

// A pass may add a load that races, as long as its value is not used. It may also expand an atomic
// into a plain load and a loop that exchanges the whole word.
static bool is_wrong(const NewRace *race)
{
    bool has_atomic = race->later.is_atomic || race->earlier.is_atomic;
    if (!reader_of(race))
        return !has_atomic && !race->old_stores_race;
    return !race->old_updates &&
           (has_atomic ? race->old_reads_atomically && !reader_of(race)->is_atomic
                       : race->old_reads);
}

static void count_old_barrier(void *context, G_GNUC_UNUSED const Wave *wave)
{
    ((RaceAudit *)context)->extra_barriers--;
}

static void count_new_barrier(void *context, G_GNUC_UNUSED const Wave *wave)
{
    ((RaceAudit *)context)->extra_barriers++;
}

// Machine code has LDS as one object, so it cannot be told whether the IR reads a byte of it too.
static bool is_wrong_in_machine_code(const RaceAudit *audit, const NewRace *race)
{
    return !race->later.is_atomic && !race->earlier.is_atomic && !audit->old_stores_race &&
           (is_wrong(race) || audit->extra_barriers < 0);
}

static void report_race(const Behaviour *old, const NewRace *race, Report *report)
{
    Finding *finding =
        finding_add(report->findings, FINDING_MISCOMPILE, race->later.site,
                    "the new code has a data race on %s, and the old code has none", race->object);
    finding_locate_lane(finding, program_signature(old->program)->name, &old->launch->id,
                        &race->place, race->later.lane);
    finding_remark(finding, race->earlier.site,
                   "the other access is here, in wave %u of workgroup %" PRIu64, race->earlier.wave,
                   race->earlier.workgroup_index);
    json_object_set_new(finding->facts, "fault", json_string(finding_kind_name(FINDING_DATA_RACE)));
}

static void report_breach(const Behaviour *old, const Breach *breach, Report *report)
{
    Finding *finding =
        finding_add(report->findings, FINDING_MISCOMPILE, breach->site,
                    "the new code breaks the promise of %s: %s", breach->promise, breach->how);
    finding_locate_lane(finding, program_signature(old->program)->name, &old->launch->id,
                        &breach->place, breach->lane);
    finding_remark(finding, NO_SITE, "the old code keeps all its promises");
    json_object_set_new(finding->facts, "promise", json_string(breach->promise));
}

// The promise of the entry that a launch breaks, or NULL.
static const char *broken_by_launch(const Signature *signature, const Launch *launch)
{
    if (!gpu_target_allows(&signature->target, launch->block))
        return signature->target.required_size[0] ? "reqd_work_group_size"
                                                  : "amdgpu-flat-work-group-size";
    for (uint32_t i = 0; i < launch->input_count; i++)
        if (launch->inputs[i].is_poison && signature->parameters[i].is_noundef)
            return "noundef";
    return NULL;
}

bool audit_launch(const Behaviour *old, const Behaviour *new, Report *report)
{
    Breach breach = {broken_by_launch(program_signature(new->program), old->launch),
                     "the old code takes a launch that it rules out",
                     ir_site(program_function(new->program, 0)->blocks[0].instructions)};
    if (breach.promise)
        report_breach(old, &breach, report);
    return !breach.promise;
}

// False if the run did not end.
static bool run_again(const Behaviour *behaviour, Races *races, Observer extra, Breaches *breaches)
{
    const Launch *launch = behaviour->launch;
    bool has_waves = volume(launch->grid) > 1 ||
                     volume(launch->block) > behaviour->executable->signature->target.wave_size;
    RunOptions options = behaviour->options;
    options.observers = OBSERVERS(has_waves ? races_observer(races) : (Observer){0}, extra);
    g_autoptr(Outcome) outcome =
        behaviour->program ? run_checking_promises(behaviour->program, launch, options, breaches)
                           : run_kernel(behaviour->executable, launch, options);
    behaviour->effort->spent += outcome_work(outcome);
    return outcome->stop.kind == FAULT_NONE;
}

static void clear_race(void *race)
{
    g_free(((NewRace *)race)->object);
}

bool audit_new_code(const Behaviour *old, const Behaviour *new, Report *report)
{
    if (!new->program && program_has_ordered_access(old->program))
        return true;
    g_autoptr(GArray) races = g_array_new(false, false, sizeof(NewRace));
    g_array_set_clear_func(races, clear_race);
    RaceAudit audit = {races};
    Breaches before = {0}, after = {0};
    g_autoptr(Races) new_races = races_new(RACES_DATA, note_new_race, &audit),
                     old_races = races_new(RACES_DATA_STRICT, note_old_race, &audit);
    run_again(new, new_races, (Observer){&audit, .barrier = count_new_barrier}, &after);
    if (!after.certain.promise && !races->len)
        return true;
    if (!run_again(old, old_races,
                   (Observer){&audit, .access = watch_old_access, .barrier = count_old_barrier},
                   &before) ||
        before.any.promise)
        return false;
    if (after.certain.promise && !audit.old_races)
        report_breach(old, &after.certain, report);
    for (guint i = 0; i < races->len && !audit.old_races && !report->findings->len; i++)
        if (new->program ? is_wrong(&g_array_index(races, NewRace, i))
                         : is_wrong_in_machine_code(&audit, &g_array_index(races, NewRace, i)))
            report_race(old, &g_array_index(races, NewRace, i), report);
    return !audit.old_races;
}
