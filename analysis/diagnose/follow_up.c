#include "analysis/diagnose/follow_up.h"

#include "analysis/diagnose/checkers.h"
#include "analysis/diagnose/invention.h"
#include "analysis/diagnose/library_bugs.h"
#include "analysis/diagnose/restrict_checker.h"
#include "analysis/diagnose/unset_outputs.h"
#include "ir/libraries.h"
#include "ir/source.h"
#include "ir/subscripts.h"

enum {
    SAMPLE_WORK = 1000 * 1000,       // as outcome_work counts it
    RESTRICT_WORK = 5 * 1000 * 1000, // of which observers take most
    UNOPTIMISED_STEPS = 64,          // at most, for each step of optimised code
};

typedef struct {
    const FirstRun *first;
    const Program *written; // the program before optimisation, or else the first run's
    RunOptions options;
    Report *report;
} FollowUp;

static RunOptions limited_to(RunOptions options, uint64_t work)
{
    options.max_work = work;
    options.filling = work ? FILLING_ON_DEMAND : FILLING_AT_ONCE;
    options.jobs = work ? 1 : options.jobs;
    return options;
}

static void add_fault(const FollowUp *follow, const Fault *fault)
{
    finding_add_fault(follow->report->findings, finding_kind_of_fault(fault->kind), fault,
                      program_signature(follow->written)->name, &follow->first->launch->id);
}

// Libraries branch on values that they later drop, where optimised code has a select.
static void add_uninitialised_uses(const FollowUp *follow, const Outcome *outcome)
{
    for (guint i = 0; i < outcome->reports->len; i++) {
        const Fault *fault = &g_array_index(outcome->reports, Fault, i);
        if (fault->kind == FAULT_UNINITIALISED &&
            !ir_is_library_code(site_ir_value(fault->site)->function) &&
            !same_site(fault->site, outcome->stop.site))
            add_fault(follow, fault);
    }
}

static void judge_stop(const FollowUp *follow, const Fault *stop)
{
    bool is_error = (stop->kind == FAULT_OUT_OF_BOUNDS || stop->kind == FAULT_UNINITIALISED) &&
                    !is_due_to_invention(program_executable(follow->written), follow->first->launch,
                                         follow->options, stop);
    g_autofree char *text = fault_describe(stop);
    if (is_error)
        add_fault(follow, stop);
    else if (stop->kind == FAULT_STEPS)
        report_note(follow->report, "unset variables and indices within structs were checked only "
                                    "at the start of this launch; -O0 checks all of it");
    else
        report_note(follow->report, "before optimisation the run ends early, as -O0 shows: %s",
                    text);
}

static void explain(const FollowUp *follow, const Outcome *outcome, const Outcome *other,
                    Report *report)
{
    g_autoptr(GHashTable) bytes = g_hash_table_new(NULL, NULL);
    collect_undefined_outputs(outcome, bytes);
    if (other)
        collect_undefined_outputs(other, bytes);
    explain_undefined_outputs(follow->written, follow->first->launch, follow->options, bytes,
                              report);
}

// The rest of the launch may yet overwrite what a sample of it left.
static bool may_leave_unset_data(const FollowUp *follow, const Outcome *sample)
{
    g_autoptr(Report) trial = report_new(program_signature(follow->written)->name);
    explain(follow, sample, follow->first->outcome, trial);
    return trial->findings->len;
}

static void run_as_written(const FollowUp *follow, uint64_t work)
{
    g_autoptr(Outcome) outcome =
        run_program(follow->written, follow->first->launch, limited_to(follow->options, work));
    if (work && outcome->stop.kind == FAULT_STEPS && may_leave_unset_data(follow, outcome)) {
        run_as_written(follow, 0);
        return;
    }
    add_uninitialised_uses(follow, outcome);
    if (outcome->stop.kind)
        judge_stop(follow, &outcome->stop);
    if (outcome->stop.kind != FAULT_STEPS && !follow->report->findings->len)
        explain(follow, outcome->stop.kind ? follow->first->outcome : outcome, NULL,
                follow->report);
}

static void check_restrict(const FollowUp *follow)
{
    const Launch *launch = follow->first->launch;
    bool is_likely = launch_may_break_restrict(follow->written, launch);
    const IrFunction *optimised = program_function(follow->first->program, 0);
    if (!is_likely && !calls_may_break_restrict(follow->written, optimised, launch))
        return;
    CheckedRun run = {.signature = program_signature(follow->written),
                      .launch = launch,
                      .report = follow->report};
    Observer observer = restrict_checker.start(&run);
    RunOptions options = limited_to(follow->options, is_likely ? 0 : RESTRICT_WORK);
    options.observers = (ObserverList){&observer, 1};
    g_autoptr(Outcome) outcome = run_program(follow->written, launch, options);
    restrict_checker.finish(observer.context, &run);
    if (outcome->stop.kind == FAULT_STEPS)
        report_note(follow->report, "restrict parameters were checked only at the start of this "
                                    "launch; -O0 --checker restrict checks all of it");
}

static bool is_optimised(const FirstRun *first)
{
    return program_function(first->program, 0)->module->is_optimised;
}

static bool has_subscripts(const Program *program)
{
    for (uint32_t i = 0; i < program_function_count(program); i++) {
        const IrFunction *function = program_function(program, i);
        for (uint32_t j = function->argument_count; j < function->value_count; j++) {
            g_autoptr(GArray) subscripts = ir_subscripts(&function->values[j]);
            if (subscripts)
                return true;
        }
    }
    return false;
}

static void check_further(const FollowUp *follow)
{
    const FirstRun *first = follow->first;
    // The same error would be found again.
    bool is_new = follow->written != first->program && !follow->report->findings->len;
    if (is_new && (is_optimised(first) || has_subscripts(follow->written)))
        run_as_written(follow, is_optimised(first) ? SAMPLE_WORK : 0);
    else
        explain(follow, first->outcome, NULL, follow->report);
    // Inlining has hidden the restrict parameters of functions from the first run.
    if (!first->has_checked_restrict || (is_optimised(first) && !follow->report->findings->len))
        check_restrict(follow);
}

// The optimizer takes it that an unset value is never passed to a function, and may leave only
// unreachable code or a false assumption of it, or drop the condition under which it is set.
static void look_for_cause(const FollowUp *follow)
{
    g_autoptr(Outcome) outcome = run_program(follow->written, follow->first->launch,
                                             limited_to(follow->options, SAMPLE_WORK));
    add_uninitialised_uses(follow, outcome);
    if (outcome->stop.kind)
        return;
    guint known = follow->report->findings->len;
    explain(follow, outcome, NULL, follow->report);
    if (!outcome->reports->len && follow->report->findings->len == known)
        report_note(follow->report,
                    "the run has no error before optimisation; the optimizer may have assumed that "
                    "no unset variable is passed to a function, even to a shuffle that drops it");
}

// Only a kernel is sure to keep its parameters.
static Program *program_as_written(const IrModule *module, const IrFunction *optimised)
{
    const IrFunction *entry = module && ir_target(optimised).convention == CONVENTION_KERNEL
                                  ? ir_module_find(module, optimised->name)
                                  : NULL;
    return entry ? program_new(entry, (ProgramOptions){0}, NULL) : NULL;
}

void follow_up(const FirstRun *first, Report *report)
{
    const IrFunction *entry = program_function(first->program, 0);
    g_autoptr(IrModule) own = NULL;
    IrModule **module = first->written ? first->written : &own;
    *module = *module ? *module : ir_as_written(entry->module);
    g_autoptr(Program) written = program_as_written(*module, entry);
    FollowUp follow = {first, written ? written : first->program, first->options, report};
    if (written && !g_uint64_checked_mul(&follow.options.max_steps, first->options.max_steps,
                                         UNOPTIMISED_STEPS))
        follow.options.max_steps = first->options.max_steps;
    warn_of_library_bugs(follow.written, first->launch, report);
    if (!first->outcome)
        return;
    FaultKind stop = first->outcome->stop.kind;
    if (!stop)
        check_further(&follow);
    else if ((stop == FAULT_UNDEFINED_BEHAVIOUR || stop == FAULT_OUT_OF_BOUNDS) && written &&
             is_optimised(first) && !first->outcome->reports->len)
        look_for_cause(&follow);
}
