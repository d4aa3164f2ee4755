#include "analysis/diff/trial.h"

#include "analysis/diff/audit.h"
#include "analysis/diff/doubts.h"
#include "analysis/diff/float_bounds.h"
#include "analysis/diff/footprint.h"
#include "analysis/diff/machine_results.h"
#include "analysis/diff/orders.h"
#include "ir/attributes.h"

enum {
    SLOWDOWN_ALLOWED = 20,
    EXTRA_STEPS_ALLOWED = 100000,
    STEPS_PER_LANE_STEP = 40, // a pass may turn an atomic or a memset into a loop
    MAX_AUDITS = 8,
    MAX_FOOTPRINT_CHECKS = 4,
    RUNS_TO_INVESTIGATE = 3,    // the work that one difference may take, in the longest runs
    MAX_AUDITED_WORK = 2000000, // except for the first
};

#define FLOAT_REASON                                                                               \
    "float nondeterminism (fast-math, an approximate function, a float atomic or the bits of a "   \
    "NaN)"
#define ORDER_REASON "the order of lanes"

typedef struct {
    ProgramPair *pair;
    DiffTally *tally;
    Report *report;
    Behaviour *old, *new;
    Comparison comparison; // it has no list of mismatches if the new run did not end
    bool reaches_further;  // the new run may, in some buffer
    Effort effort;
    Attempt attempt;
} Trial;

static void keep_reason(const Trial *trial, char **kept, const char *reason, Site site)
{
    if (*kept || trial->effort.is_exhausted)
        return;
    g_autofree char *position = site.handle ? site_where(site) : NULL,
                    *input = input_options(&trial->old->launch->id);
    *kept = g_strdup_printf("with %s the runs differ, but that may rest on %s%s%s", input, reason,
                            position ? " at " : "", position ? position : "");
}

// The function cannot be ok any more.
static void doubt(Trial *trial, const char *reason, Site site)
{
    keep_reason(trial, &trial->tally->doubt, reason, site);
    trial->attempt.is_suspect = true;
}

static bool shares_buffers(const Launch *launch)
{
    for (uint32_t i = 0; i < launch->input_count; i++)
        if (launch->inputs[i].shares)
            return true;
    return false;
}

// Whether it was the search's idea that two arguments share a buffer.
static bool is_speculative(const Trial *trial)
{
    return shares_buffers(trial->old->launch) && trial->pair->trials->depth == TRIALS_SEARCHED;
}

// This input says nothing, though others may. A speculative one is expected not to.
static void void_input(Trial *trial, const char *reason, Site site)
{
    DiffTally *tally = trial->tally;
    trial->attempt.counts = false;
    trial->attempt.is_crowded = is_speculative(trial);
    if (trial->attempt.is_crowded || trial->effort.is_exhausted)
        return;
    keep_reason(trial, trial->pair->old_coverage ? &tally->first_void : &tally->doubt, reason,
                site);
    tally->voids++;
    tally->is_careful = trial->attempt.is_suspect = true;
}

static const SplitOperand *new_split_operand(const Behaviour *old, const Behaviour *new)
{
    // An operand that was undefined or split before may be anything now.
    bool was_sound = !old->split_operand.nonuniform.site.handle &&
                     !(old->outcome->control_marks & MARKS_UNDEFINED);
    return was_sound && new->split_operand.nonuniform.site.handle ? &new->split_operand : NULL;
}

static bool shows_difference(const Trial *trial)
{
    return !trial->comparison.mismatches || comparison_differs(&trial->comparison) ||
           new_split_operand(trial->old, trial->new);
}

static void compare(Trial *trial)
{
    comparison_clear(&trial->comparison);
    trial->comparison = behaviour_is_whole(trial->new) ? behaviour_compare(trial->old, trial->new)
                                                       : (Comparison){0};
}

static Behaviour *run_old_as(const Trial *trial, Program **program, ProgramOptions options)
{
    const Behaviour *old = trial->old;
    options.as_in_llc = trial->pair->machine != NULL;
    if (!*program)
        *program = program_new(program_function(old->program, 0), options, NULL);
    RunOptions unlimited = old->options;
    unlimited.max_work = 0;
    return behaviour_record(*program, old->launch, unlimited, (Observer){0}, old->effort);
}

static Behaviour *run_mirror(const Trial *trial)
{
    return run_old_as(trial, &trial->pair->mirrored,
                      (ProgramOptions){.track_nondeterminism = true, .mirrored = true});
}

// The marks of nondeterminism slow a run, so they are followed only once there is a difference.
// False if that takes too long.
static bool track_nondeterminism(Trial *trial)
{
    uint64_t longest = trial->old->options.max_work;
    trial->effort.limit = longest ? trial->effort.spent + RUNS_TO_INVESTIGATE * longest : 0;
    g_autoptr(Behaviour) tracked =
        run_old_as(trial, &trial->pair->tracked, (ProgramOptions){.track_nondeterminism = true});
    if (!behaviour_is_whole(tracked))
        return false;
    behaviour_free(trial->old);
    trial->old = g_steal_pointer(&tracked);
    compare(trial);
    return true;
}

static Site site_of(const Trial *trial, const AccessHistory *history, const Mismatch *mismatch)
{
    return mismatch->effect ? mismatch->effect->site
                            : history_writer(history, trial->old, mismatch).site;
}

// False if the input is void.
static bool is_sound(Trial *trial, const AccessHistory *history)
{
    const Breach *breach = &history->breaches.any;
    g_autofree char *broken = breach->promise ? g_strconcat("an access that breaks the promise of ",
                                                            breach->promise, NULL)
                                              : NULL;
    if (history->race || broken)
        void_input(trial, history->race ? "a race between lanes" : broken,
                   history->race ? ir_site(history->race) : breach->site);
    return !history->race && !broken;
}

static void sift_marked(Trial *trial, const AccessHistory *history)
{
    Comparison *comparison = &trial->comparison;
    g_autofree bool *dropped = g_new(bool, mismatches_count(comparison->mismatches));
    FOR_EACH_MISMATCH (walk, comparison->mismatches) {
        const Mismatch *mismatch = &walk.mismatch;
        const char *reason = nondeterminism_in((mismatch->before.marks & MARKS_NONDETERMINISTIC) |
                                               (mismatch->after.marks & MARK_UNMODELLED));
        // Machine code lays objects out in its own way, so their addresses are no results.
        bool is_address = trial->pair->machine && mismatch->before.marks & MARK_ADDRESS;
        comparison->compared -= is_address && comparison->compared;
        comparison->undefined += is_address;
        if ((dropped[walk.index] = reason != NULL) && !is_address)
            doubt(trial, reason, site_of(trial, history, mismatch));
    }
    mismatches_drop(comparison->mismatches, dropped);
}

// Whether lanes that met at a call where LLVM may regroup them no longer do.
static bool regroups_freely(const Trial *trial, const AccessHistory *history)
{
    g_autoptr(AccessHistory) new_history =
        history->converged_calls->len ? history_of_new_code(trial->new, trial->pair->machine)
                                      : NULL;
    return new_history && find_regrouped_call(trial->old->program, history, new_history, true);
}

static void sift_orders(Trial *trial, Behaviour *mirror, const AccessHistory *history)
{
    OrderVerdict verdict =
        sift_by_order(&(OrderedRuns){trial->old, trial->new, mirror, history}, &trial->comparison);
    trial->tally->order_dependent += verdict.shown;
    trial->comparison.compared -= MIN(verdict.shown, trial->comparison.compared);
    // Sharing a buffer makes lanes meet in ways that the kernel never meant.
    if (verdict.has_unshown && !regroups_freely(trial, history))
        (is_speculative(trial) ? void_input : doubt)(
            trial, ORDER_REASON ", though none that was tried gives the new values",
            verdict.unshown);
}

static const char *general_doubt(const Trial *trial)
{
    return trial->pair->compares_scratch
               ? "local or private memory, which ends with the kernel"
               : find_doubt(trial->old, trial->new, &trial->comparison, trial->pair->change);
}

static void judge_remainder(Trial *trial, const AccessHistory *history)
{
    const Comparison *comparison = &trial->comparison;
    const char *reason = general_doubt(trial);
    if (reason) {
        keep_reason(trial, &trial->tally->doubt, reason, NO_SITE);
    } else if (!(comparison->mismatches && mismatches_count(comparison->mismatches)) &&
               float_path_is_open(trial->old)) {
        void_input(trial, FLOAT_REASON, NO_SITE);
    } else if (!trial->effort.is_exhausted) {
        g_autoptr(AccessHistory) new_history = history_of_new_code(
            trial->new, history->converged_calls->len ? trial->pair->machine : NULL);
        report_difference(&(RunDifference){trial->old, trial->new, history, new_history,
                                           comparison->mismatches ? comparison : NULL,
                                           new_split_operand(trial->old, trial->new),
                                           trial->pair->machine},
                          trial->report);
        // It may have been only a warning, which a single work-item cannot get.
        trial->attempt.is_suspect = true;
    }
}

static FloatVerdict sift_floats(Trial *trial)
{
    Comparison *comparison = &trial->comparison;
    FloatVerdict floats =
        comparison->mismatches ? bound_floats(trial->old, comparison) : (FloatVerdict){0};
    trial->tally->within_bounds += floats.within;
    comparison->compared -= MIN(floats.unbounded, comparison->compared);
    comparison->undefined += floats.unbounded;
    if (floats.path_is_open)
        void_input(trial, FLOAT_REASON, NO_SITE);
    return floats;
}

static void sift_difference(Trial *trial)
{
    if (!track_nondeterminism(trial))
        return;
    FloatVerdict floats = sift_floats(trial);
    if (trial->effort.is_exhausted || (!shows_difference(trial) && !floats.has_unclear))
        return;
    g_autoptr(AccessHistory) history = history_record(trial->old);
    if (!is_sound(trial, history))
        return;
    g_autoptr(Behaviour) mirror = run_mirror(trial);
    if (!behaviour_is_whole(mirror)) {
        void_input(trial, ORDER_REASON, NO_SITE);
        return;
    }
    if (floats.has_unclear && !history_writer(history, trial->old, &floats.unclear).contested)
        doubt(trial, FLOAT_REASON, site_of(trial, history, &floats.unclear));
    if (trial->comparison.mismatches) {
        sift_orders(trial, mirror, history);
        sift_marked(trial, history);
    }
    g_clear_pointer(&mirror, behaviour_free);
    bool is_approximate = trial->pair->machine && shows_difference(trial) &&
                          sift_approximations(trial->old, trial->new, &trial->comparison);
    if (is_approximate)
        doubt(trial, "the last bit of v_rcp or another approximate instruction", NO_SITE);
    if (shows_difference(trial) && !(is_approximate && !trial->comparison.mismatches))
        judge_remainder(trial, history);
}

// A difference that takes too long to sift is left to shorter runs.
static void investigate(Trial *trial)
{
    const char *reason = "what the old code leaves open; to tell, repeat that run with --runs 1";
    bool is_slight = trial->comparison.mismatches && are_all_close(&trial->comparison);
    sift_difference(trial);
    if (!trial->effort.is_exhausted)
        return;
    trial->effort = (Effort){trial->effort.spent};
    if (trial->pair->new && trial->comparison.mismatches && !general_doubt(trial))
        audit_new_code(trial->old, trial->new, trial->report);
    (is_slight ? void_input : doubt)(trial, reason, NO_SITE);
}

static bool brings_news(const ProgramPair *pair)
{
    return coverage_has_news(pair->old_coverage) || coverage_has_news(pair->new_coverage);
}

// Each sort of launch is audited once, and so is each that covers more.
static void audit_if_due(Trial *trial)
{
    DiffTally *tally = trial->tally;
    const Launch *launch = trial->old->launch;
    unsigned sorts = AUDITED_ANY |
                     (volume(launch->block) > program_signature(trial->pair->old)->target.wave_size
                          ? AUDITED_WAVES
                          : 0) |
                     (volume(launch->grid) > 1 ? AUDITED_GROUPS : 0) |
                     (shares_buffers(launch) ? AUDITED_SHARING : 0);
    bool is_due = sorts & ~tally->audited ? tally->audits < 2 * MAX_AUDITS
                                          : tally->audits < MAX_AUDITS && brings_news(trial->pair);
    if (!trial->pair->old_coverage || !is_due ||
        (tally->audits && trial->effort.spent > MAX_AUDITED_WORK) || general_doubt(trial))
        return;
    tally->audits++;
    if (audit_new_code(trial->old, trial->new, trial->report))
        tally->audited |= sorts;
}

static void check_footprint_if_due(Trial *trial)
{
    const Outcome *old = trial->old->outcome;
    if (!trial->reaches_further || !trial->pair->old_coverage || trial->report->findings->len ||
        shares_buffers(trial->old->launch) || old->stand_ins->len || old->unmodelled->len ||
        trial->tally->footprint_checks++ >= MAX_FOOTPRINT_CHECKS || !track_nondeterminism(trial) ||
        general_doubt(trial) || trial->old->outcome->control_marks)
        return;
    g_autoptr(AccessHistory) history = history_record(trial->old);
    g_autoptr(Behaviour) mirror = run_mirror(trial);
    if (!history->race && !history->breaches.any.promise && behaviour_is_whole(mirror))
        check_footprint(trial->old, mirror, trial->new, trial->report);
}

// Equal results of a run that races prove little, since another order may part them.
static void confirm_soundness(Trial *trial)
{
    DiffTally *tally = trial->tally;
    bool has_lanes = volume(trial->old->launch->block) > 1;
    if (!brings_news(trial->pair) && (tally->has_sound_lanes || !has_lanes))
        return;
    g_autoptr(AccessHistory) history = history_record(trial->old);
    trial->attempt.counts = !history->race && !history->breaches.any.promise;
    tally->has_sound_lanes |= trial->attempt.counts && has_lanes;
}

static Behaviour *run_new(const Trial *trial, uint64_t max_steps)
{
    const Behaviour *old = trial->old;
    RunOptions options = {MODE_EXECUTING, max_steps,
                          .copies_caller_memory = old->options.copies_caller_memory};
    if (trial->pair->machine)
        return machine_behaviour(trial->pair->machine->executable, old, options);
    return behaviour_record(trial->pair->new, old->launch, options,
                            coverage_observer(trial->pair->new_coverage), old->effort);
}

static void run_and_compare(Trial *trial)
{
    const Outcome *old = trial->old->outcome;
    trial->new = run_new(trial, SLOWDOWN_ALLOWED * old->longest_wave + EXTRA_STEPS_ALLOWED +
                                    STEPS_PER_LANE_STEP * old->lane_steps);
    report_note_gaps(trial->report, trial->new->outcome);
    trial->reaches_further = trial->pair->new && may_reach_further(trial->old, trial->new);
    compare(trial);
}

// True if that settles the trial, whatever races or open choices the IR has. Assembly
// that the IR does not run must see to its own waits.
static bool settle_machine_run(Trial *trial)
{
    const Fault *stop = &trial->new->outcome->stop;
    if (stop->kind == FAULT_UNMODELLED || stop->kind == FAULT_EXTERNAL) {
        if (!trial->tally->doubt)
            trial->tally->doubt = fault_describe(stop);
        trial->attempt = (Attempt){.is_futile = true};
        return true;
    }
    const Outcome *open =
        trial->new->outcome->void_reason ? trial->new->outcome : trial->old->outcome;
    if (open->void_reason && shows_difference(trial)) {
        void_input(trial, open->void_reason, NO_SITE);
        return true;
    }
    if (stop->kind != FAULT_MISSING_WAIT || trial->old->outcome->unmodelled->len ||
        trial->old->outcome->leaves_loads_pending)
        return false;
    finding_add_fault(trial->report->findings, FINDING_MISSING_WAIT, stop,
                      program_signature(trial->pair->old)->name, &trial->old->launch->id);
    return true;
}

static void finish_trial(Trial *trial)
{
    DiffTally *tally = trial->tally;
    const Comparison *comparison = &trial->comparison;
    trial->attempt.counts = true;
    if (trial->pair->new && !may_assume_callers(trial->pair->old, trial->pair->new) &&
        !audit_launch(trial->old, trial->new, trial->report))
        return;
    if (trial->pair->machine && settle_machine_run(trial))
        return;
    if (shows_difference(trial)) {
        investigate(trial);
    } else {
        audit_if_due(trial);
        if (trial->pair->new)
            check_footprint_if_due(trial);
    }
    if (trial->attempt.counts) {
        tally->compared += comparison->compared;
        tally->undefined += comparison->undefined;
    }
    trial->attempt.is_futile = comparison->lost_to_unmodelled;
    trial->attempt.counts &=
        !comparison->lost_to_unmodelled && (comparison->compared || !comparison->undefined);
    if (trial->attempt.counts && tally->is_careful && !trial->report->findings->len)
        confirm_soundness(trial);
    tally->has_outside_effects |= trial->pair->machine && has_outside_effects(trial->old);
    tally->has_hidden_stores |= trial->old->has_hidden_stores;
    const Outcome *old = trial->old->outcome;
    tally->has_skipped_effects |= old->skipped_effect && old->unmodelled->len;
    tally->has_undef_pointers |=
        (old->skipped_effect && !old->unmodelled->len) || comparison->changes_idiom;
}

bool has_narrow_buffer(const Signature *signature)
{
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (signature->parameters[i].is_pointer &&
            region_of_space(parameter_space(&signature->parameters[i])) != REGION_GLOBAL)
            return true;
    return false;
}

static bool compares_narrow_buffers(const ProgramPair *pair)
{
    return pair->compares_scratch ||
           program_signature(pair->old)->target.convention == CONVENTION_FUNCTION;
}

Attempt run_trial(ProgramPair *pair, const Launch *launch, uint64_t max_work, DiffTally *tally,
                  Report *report)
{
    Trial trial = {pair, tally, report};
    RunOptions options = {MODE_JUDGING, pair->trials->max_steps, .max_work = max_work,
                          .copies_caller_memory = compares_narrow_buffers(pair)};
    tally->runs++;
    trial.old = behaviour_record(pair->old, launch, options, coverage_observer(pair->old_coverage),
                                 &trial.effort);
    const Fault *stop = &trial.old->outcome->stop;
    coverage_note_stop(pair->old_coverage, stop);
    trial.attempt.is_futile = stop->kind == FAULT_UNMODELLED;
    report_note_gaps(report, trial.old->outcome);
    if (behaviour_is_whole(trial.old)) {
        run_and_compare(&trial);
        finish_trial(&trial);
    } else if (pair->trials->depth == TRIALS_SEARCHED && tweaks_are_unusual(&launch->id.tweaks)) {
        // Such a run is expected to end early, so that is no news.
        tally->runs--;
    } else if (!tally->stops++) {
        tally->first_stop = stop->kind ? fault_describe(stop) : g_strdup("it has too many effects");
    }
    comparison_clear(&trial.comparison);
    behaviour_free(trial.old);
    behaviour_free(trial.new);
    trial.attempt.work = trial.effort.spent;
    return trial.attempt;
}
