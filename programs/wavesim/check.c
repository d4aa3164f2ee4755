// wavesim check
#include "analysis/backend/judge.h"
#include "analysis/check/conservative.h"
#include "analysis/check/variants.h"
#include "analysis/check/verdict_check.h"
#include "analysis/triage/baseline.h"
#include "analysis/triage/known_bugs.h"
#include "ir/entries.h"
#include "programs/wavesim/files.h"
#include "programs/wavesim/progress.h"

static bool check_file(IrModule *module, Compiler *compiler, Output *output, GError **error)
{
    Trials trials = options_trials(output->options);
    RunProgress progress = run_progress_start();
    trials.progress = run_progress_show;
    trials.progress_context = &progress;
    // A wrong --kernel or an empty module should not wait for opt.
    g_autoptr(GPtrArray) entries = ir_entries(module, trials.kernel, error);
    g_autoptr(Verdicts) verdicts = entries ? compiler_verdicts(compiler, module, error) : NULL;
    g_autoptr(Evidence) evidence =
        verdicts ? evidence_gather(module, verdicts, &trials, error) : NULL;
    run_progress_erase(&progress);
    if (!evidence)
        return false;
    if (!output->options->randomize)
        test_variant(evidence, compiler);
    note_conservative_verdicts(evidence);
    g_autoptr(GPtrArray) reports = judge_evidence(evidence, output->json != NULL);
    if (output->options->strict)
        reports_make_strict(reports);
    note_known_bugs(module, compiler, verdicts, reports);
    baseline_sift_verdicts(output->baseline, module, verdicts, reports);
    g_autoptr(Backend) backend =
        compiler->llc
            ? backend_new(module, (BackendSettings){compiler->llc, output->options->mcpu, true},
                          error)
            : NULL;
    if (compiler->llc &&
        !(backend && judge_verdicts_in_machine_code(backend, reports, &trials, error)))
        return false;
    for (guint i = 0; i < reports->len; i++)
        output_report(output, reports->pdata[i]);
    return true;
}

static ExitStatus check(const Options *options)
{
    return for_each_file(options, (FileJob){check_file, .needs_compiler = true});
}

const Command check_command = {
    .name = "check",
    .synopsis = "FILE...",
    .summary = "Check that the values which a compiler calls uniform are the same in all lanes.",
    .example = "wavesim check --opt opt-19 kernel.ll",
    .options =
        COMPILER_OPTIONS BACKEND_OPTIONS LAUNCH_OPTIONS "baseline input randomize strict json",
    .least_files = 1,
    .most_files = UINT32_MAX,
    .repeats_runs = true,
    .run = check,
};
