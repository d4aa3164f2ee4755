#include "analysis/diff/pair.h"

#include "analysis/check/assumed_gpu.h"
#include "analysis/diff/trial.h"

#include <inttypes.h>

static bool have_one_signature(const IrFunction *old, const IrFunction *new)
{
    char *before = LLVMPrintTypeToString(LLVMGlobalGetValueType(old->llvm));
    char *after = LLVMPrintTypeToString(LLVMGlobalGetValueType(new->llvm));
    bool same = g_str_equal(before, after);
    LLVMDisposeMessage(before);
    LLVMDisposeMessage(after);
    return same;
}

static const char *why_incomparable(const IrFunction *old, const IrFunction *new,
                                    const Verdicts *scalarize)
{
    if (!new)
        return "the new code does not define this function";
    if (!*ir_raw_name(old->llvm) && old->module->function_count != new->module->function_count)
        return "a nameless function cannot be told from the others in the new code; name it";
    if (!have_one_signature(old, new))
        return "the new function has another signature";
    if (ir_target(old).wave_size != ir_target(new).wave_size)
        return "the new function has another wave size";
    return scalarize ? verdicts_withheld(scalarize, new) : NULL;
}

static void conclude(Report *report, const DiffTally *tally, bool unchanged, int claims)
{
    g_autoptr(GString) text = g_string_new(unchanged ? "the pass changed nothing; " : "");
    if (tally->compared)
        g_string_append_printf(text, "%" PRIu64 " result%s compared in %u run%s", tally->compared,
                               plural(tally->compared), tally->runs - tally->stops,
                               plural(tally->runs - tally->stops));
    else
        g_string_append(
            text,
            tally->stops == tally->runs ? "nothing was compared, since every old run ended early"
            : tally->undefined || tally->order_dependent
                ? "nothing was compared"
                : "nothing was compared, since the old code stores, returns and calls nothing");
    if (tally->undefined)
        g_string_append_printf(text, ", %" PRIu64 " skipped as undefined", tally->undefined);
    if (tally->order_dependent)
        g_string_append_printf(text, ", %" PRIu64 " skipped as depending on the order of lanes",
                               tally->order_dependent);
    if (claims)
        g_string_append_printf(text, "; %d claim%s of uniformity confirmed", claims,
                               plural(claims));
    bool found = report->findings->len, blind = tally->has_hidden_stores && !unchanged;
    if (blind)
        g_string_assign(text, "the function stores to its caller's local or private memory, which "
                              "is not compared; test it through a kernel");
    if (tally->order_dependent && !found)
        report_note(
            report,
            "the skipped elements do differ, but the old code allows several results there");
    if (tally->has_skipped_effects && !found)
        report_note(report, "the effects of what is not modelled, and stores through undef "
                            "pointers, are not compared");
    report_conclude(report, tally->doubt || blind || !(tally->compared || unchanged), "%s",
                    found          ? "the new code is wrong"
                    : tally->doubt ? tally->doubt
                                   : text->str);
    if (tally->stops && !found && !unchanged)
        report_note(report, "%u of %u old run%s ended early, the first because %s", tally->stops,
                    tally->runs, plural(tally->runs), tally->first_stop);
    json_object_update_new(report->facts,
                           json_pack("{sb sI sI sI}", "changed", !unchanged, "compared",
                                     (json_int_t)tally->compared, "skipped_undefined",
                                     (json_int_t)tally->undefined, "skipped_order_dependent",
                                     (json_int_t)tally->order_dependent));
}

static bool run_trials(const ProgramPair *pair, const Trials *trials, Report *report,
                       GError **error)
{
    const Signature *signature = program_signature(pair->old);
    g_autoptr(LaunchRequest) request = request_new(signature, &trials->spec, error);
    DiffTally tally = {0};
    bool ran = request != NULL;
    for (uint32_t run = 0; ran && run < trials->runs && !report->findings->len; run++) {
        g_autoptr(Launch) launch = launch_new(signature, request, trials->seed + run, error);
        if ((ran = launch != NULL))
            run_trial(pair, launch, &tally, report);
    }
    int claims = ran && !report->findings->len
                     ? check_claims(pair->old, pair->new, trials, report, error)
                     : 0;
    conclude(report, &tally,
             !program_options(pair->new).scalarize && programs_are_alike(pair->old, pair->new),
             claims);
    g_free(tally.first_stop);
    g_free(tally.doubt);
    return ran && claims >= 0;
}

Report *judge_pair(const IrFunction *old, const IrModule *after, const Verdicts *scalarize,
                   const Trials *trials, GError **error)
{
    g_autoptr(Report) report = report_new(ir_kernel_name(old));
    const IrFunction *new = ir_module_find(after, old->name);
    const char *obstacle = why_incomparable(old, new, scalarize);
    if (obstacle) {
        report_conclude(report, true, "%s", obstacle);
        return g_steal_pointer(&report);
    }
    g_autoptr(Program) old_program =
        program_new(old, (ProgramOptions){.track_nondeterminism = true}, error);
    g_autoptr(Program) new_program =
        old_program ? program_new(new, (ProgramOptions){.scalarize = scalarize}, error) : NULL;
    ProgramPair pair = {old_program, new_program, trials->max_steps};
    if (!new_program || !run_trials(&pair, trials, report, error))
        return NULL;
    note_assumed_gpu_of(report, old_program);
    note_assumed_gpu_of(report, new_program);
    return g_steal_pointer(&report);
}
