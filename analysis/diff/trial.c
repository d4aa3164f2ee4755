#include "analysis/diff/trial.h"

#include "analysis/diff/assumptions.h"

#include <inttypes.h>

enum {
    SLOWDOWN_ALLOWED = 20,
    EXTRA_STEPS_ALLOWED = 100000,
    STEPS_PER_ATOMIC_LANE = 2, // the atomic optimizer may turn an atomic into a loop over its lanes
};

static const char *nondeterminism_in(Marks marks)
{
    if (marks & MARK_UNMODELLED)
        return "something that is not modelled";
    if (marks & MARK_FLOAT)
        return "float nondeterminism (fast-math, an approximate function, a float atomic or the "
               "bits of a NaN)";
    if (marks & MARK_ADDRESS)
        return "where an object happens to lie in memory";
    return marks & MARK_CONVENTION ? "the convention that a phi with undef is uniform" : NULL;
}

static void doubt(DiffTally *tally, const Launch *launch, const char *reason, const IrValue *at)
{
    if (tally->doubt)
        return;
    g_autofree char *position = at ? site_where(ir_site(at)) : NULL;
    tally->doubt =
        g_strdup_printf("with --seed %" PRIu64 " the runs differ, but that may rest on %s%s%s",
                        launch->inventor.seed, reason, at ? " at " : "", at ? position : "");
}

static const SplitOperand *new_split_operand(const Behaviour *old, const Behaviour *new)
{
    // An operand that was undefined or split before may be anything now.
    bool was_sound = !old->split_operands->len && !(old->outcome->control_marks & MARKS_UNDEFINED);
    return was_sound && new->split_operands->len
               ? &g_array_index(new->split_operands, SplitOperand, 0)
               : NULL;
}

static const Writer *old_writer(const RunDifference *difference, const Mismatch *mismatch)
{
    return history_writer(difference->old_history,
                          behaviour_object(difference->old, mismatch->object), mismatch->byte);
}

// The stores that leave something else when the old code runs in the opposite order. All that they
// write depends on the order, even an element that two orders happen to agree on.
static GHashTable *order_dependent_stores(const RunDifference *difference,
                                          const Comparison *mirrored)
{
    GHashTable *stores = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < mirrored->mismatches->len; i++) {
        const Writer *writer =
            old_writer(difference, &g_array_index(mirrored->mismatches, Mismatch, i));
        if (writer)
            g_hash_table_add(stores, (void *)writer->instruction);
    }
    return stores;
}

// Drops the mismatches that the old code could also have made, and those that are in doubt.
static void sift(const RunDifference *difference, Behaviour *mirror, Comparison *comparison,
                 DiffTally *tally)
{
    g_auto(Comparison) mirrored = behaviour_compare(difference->old, mirror);
    g_autoptr(GHashTable) stores = order_dependent_stores(difference, &mirrored);
    GArray *mismatches = comparison->mismatches;
    guint kept = 0;
    for (guint i = 0; i < mismatches->len; i++) {
        Mismatch mismatch = g_array_index(mismatches, Mismatch, i);
        const Writer *writer = old_writer(difference, &mismatch);
        Lane other = behaviour_element(mirror, &mismatch);
        const char *reason = nondeterminism_in((mismatch.before.marks & MARKS_NONDETERMINISTIC) |
                                               (mismatch.after.marks & MARK_UNMODELLED));
        if (other.bits != mismatch.before.bits ||
            (other.marks ^ mismatch.before.marks) & MARKS_UNDEFINED ||
            (writer && (writer->contested || g_hash_table_contains(stores, writer->instruction)))) {
            tally->order_dependent++;
            comparison->compared -= writer && comparison->compared;
        } else if (reason) {
            doubt(tally, mirror->launch, reason, writer ? writer->instruction : NULL);
        } else {
            g_array_index(mismatches, Mismatch, kept++) = mismatch;
        }
    }
    g_array_set_size(mismatches, kept);
    const ExternalCall *old = comparison->old_call, *new = comparison->new_call;
    const char *reason =
        mirrored.old_call || mirrored.new_call
            ? "the order of lanes"
            : nondeterminism_in((old ? old->marks : 0) | (new ? new->marks & MARK_UNMODELLED : 0));
    if ((old || new) && reason) {
        doubt(tally, mirror->launch, reason, old ? old->call : NULL);
        comparison->old_call = comparison->new_call = NULL;
    }
}

// Why no difference between these runs can be trusted, or NULL.
static const char *general_doubt(const RunDifference *difference, const Behaviour *mirror,
                                 const IrValue **at)
{
    const Outcome *old = difference->old->outcome, *new = difference->new->outcome;
    const AccessHistory *history = difference->old_history;
    *at = history->race ? history->race : history->broken_promise;
    if (*at)
        return history->race ? "a data race between lanes"
                             : "an access that breaks a promise not to alias or not to write";
    if (mirror->outcome->stop.kind != FAULT_NONE)
        return "the order of lanes";
    if (old->skipped_effect || new->skipped_effect || new->stop.kind == FAULT_UNMODELLED)
        return "something that is not modelled, or an access through an undef pointer";
    if (new->stop.kind == FAULT_LIMIT)
        return "a limit of the simulator";
    // The backend widens small loads and atomics to their aligned word.
    if (new->stop.in_last_word && site_ir_value(new->stop.site)->opcode != LLVMStore)
        return "the padding after an object";
    const char *unmet = find_unmet_assumption(program_function(difference->old->program, 0), old);
    if (unmet)
        return unmet;
    return nondeterminism_in(old->control_marks & MARKS_NONDETERMINISTIC);
}

static bool shows_difference(const RunDifference *difference)
{
    const Comparison *comparison = difference->comparison;
    return !comparison || difference->split || comparison->mismatches->len ||
           comparison->old_call || comparison->new_call;
}

static void report_difference(const RunDifference *difference, Report *report)
{
    const Program *program = difference->old->program;
    const ConvergedCall *open =
        find_regrouped_call(program, difference->old_history, difference->new_history, true);
    const ConvergedCall *lost = open ? open
                                     : find_regrouped_call(program, difference->old_history,
                                                           difference->new_history, false);
    const ConvergedCall *gained =
        open ? NULL
             : find_regrouped_call(difference->new->program, difference->new_history,
                                   difference->old_history, false);
    // A converged call that is merely gone was folded away, unless another call took its place.
    if (lost && !open && !gained && !has_twin_call(lost->call))
        lost = NULL;
    if (open && report->warnings->len)
        return;
    Finding *finding = explain_run_difference(open ? report->warnings : report->findings,
                                              open             ? FINDING_CONVERGENCE_OPEN
                                              : lost || gained ? FINDING_CONVERGENCE
                                                               : FINDING_MISCOMPILE,
                                              difference);
    if (gained && !lost)
        finding_remark(finding, ir_site(gained->call),
                       "lanes 0x%" PRIx64 " meet at this call now, and did not before",
                       gained->lanes);
    if (lost)
        finding_remark(finding, ir_site(lost->call),
                       "lanes 0x%" PRIx64 " met at this call before, and no longer do%s",
                       lost->lanes,
                       open ? "; without convergence tokens, LLVM may regroup lanes here" : "");
}

static void investigate(const ProgramPair *pair, RunDifference *difference, Comparison *comparison,
                        DiffTally *tally, Report *report)
{
    const Launch *launch = difference->old->launch;
    ProgramOptions options = {.track_nondeterminism = true, .mirrored = true};
    g_autoptr(Program) mirrored = program_new(program_function(pair->old, 0), options, NULL);
    g_autoptr(Behaviour) mirror = behaviour_record(mirrored, launch, MODE_JUDGING, pair->max_steps);
    g_autoptr(AccessHistory) old_history = history_record(difference->old);
    difference->old_history = old_history;
    if (difference->comparison && mirror->outcome->stop.kind == FAULT_NONE)
        sift(difference, mirror, comparison, tally);
    if (!shows_difference(difference))
        return;
    const IrValue *at;
    const char *reason = general_doubt(difference, mirror, &at);
    if (reason) {
        doubt(tally, launch, reason, at);
        return;
    }
    g_autoptr(AccessHistory) new_history = history_record(difference->new);
    difference->new_history = new_history;
    report_difference(difference, report);
}

void run_trial(const ProgramPair *pair, const Launch *launch, DiffTally *tally, Report *report)
{
    tally->runs++;
    g_autoptr(Behaviour) old = behaviour_record_writes(pair->old, launch, pair->max_steps);
    report_note_gaps(report, old->outcome);
    if (old->outcome->stop.kind != FAULT_NONE) {
        if (!tally->stops++)
            tally->first_stop = fault_describe(&old->outcome->stop);
        return;
    }
    uint64_t work = old->outcome->longest_wave + STEPS_PER_ATOMIC_LANE * old->atomic_count;
    g_autoptr(Behaviour) new = behaviour_record(pair->new, launch, MODE_EXECUTING,
                                                SLOWDOWN_ALLOWED * work + EXTRA_STEPS_ALLOWED);
    report_note_gaps(report, new->outcome);
    bool ended = new->outcome->stop.kind == FAULT_NONE;
    g_auto(Comparison) comparison = ended ? behaviour_compare(old, new) : (Comparison){0};
    RunDifference difference = {old, new, .comparison = ended ? &comparison : NULL,
                                .split = new_split_operand(old, new)};
    if (shows_difference(&difference))
        investigate(pair, &difference, &comparison, tally, report);
    tally->has_hidden_stores |= old->has_hidden_stores;
    tally->has_skipped_effects |= old->outcome->skipped_effect;
    tally->compared += comparison.compared;
    tally->undefined += comparison.undefined;
}
