#include "analysis/fuzz/judge.h"

#include "analysis/backend/judge.h"
#include "analysis/check/verdict_check.h"
#include "analysis/diff/pass_check.h"
#include "analysis/triage/baseline.h"
#include "analysis/triage/known_bugs.h"
#include "analysis/triage/symptom.h"
#include "ir/libraries.h"
#include "ir/support/child.h"

#define MODULE_NAME "<generated>"

// A module, and where the judgements of its kernels go.
typedef struct {
    const FuzzSubject *subject;
    const char *text;
    unsigned count;
    Judgement *judgements;
} TestModule;

const FuzzHit *judgement_find(const Judgement *judgement, const FuzzHit *like)
{
    for (unsigned i = 0; i < judgement->hit_count; i++)
        if (judgement->hits[i].kind == like->kind &&
            g_str_equal(judgement->hits[i].symptom, like->symptom))
            return &judgement->hits[i];
    return NULL;
}

// That of the kernel which a function belongs to.
static Judgement *judgement_of(const TestModule *test, const char *symbol)
{
    return &test->judgements[MIN(kernel_of_function(symbol), test->count - 1)];
}

static void add_hit(Judgement *judgement, FuzzHit hit)
{
    if (judgement->hit_count < MAX_HITS && !judgement_find(judgement, &hit))
        judgement->hits[judgement->hit_count++] = hit;
}

// An instruction is another on each generation, and from each selector.
static void add_features(Judgement *judgement, const FuzzSubject *subject, const char *words)
{
    uint64_t salt = subject_is_backend(subject)
                        ? 2 * subject->profile.gpu.generation + subject->choice.global_isel
                        : 0;
    g_auto(GStrv) list = g_strsplit(words ? words : "", " ", -1);
    for (char **word = list; *word && judgement->feature_count < MAX_FEATURES; word++)
        judgement->features[judgement->feature_count++] = stir(salt, g_str_hash(*word));
}

static void take_findings(Judgement *judgement, const FuzzSubject *subject, const IrModule *module,
                          const Verdicts *verdicts, const Report *report)
{
    // When opt fails, only the first function's finding says how.
    if (subject->passes && judgement->hit_count && hit_is_failure(judgement->hits))
        return;
    for (guint i = 0; i < report->findings->len; i++) {
        const Finding *finding = report->findings->pdata[i];
        // Or a patch that mends a crash would be blamed for the old bugs in all that crashed.
        if (finding->baseline_failed)
            COPY_TEXT(judgement->doubt, "it goes wrong, but the baseline fails on it");
        else
            add_hit(judgement,
                    hit_of_finding(subject->choice, ir_module_find(module, report->symbol),
                                   verdicts, finding));
    }
}

// That an opt failed says nothing yet about any one of several kernels.
static bool has_shared_failure(const TestModule *test, const GPtrArray *reports)
{
    bool has = false;
    for (guint i = 0; test->count > 1 && !subject_is_backend(test->subject) && i < reports->len;
         i++) {
        const Report *report = reports->pdata[i];
        const Finding *first = report->findings->len ? report->findings->pdata[0] : NULL;
        has |= first && (finding_is_failure(first->kind) || first->baseline_failed);
    }
    return has;
}

static bool take_reports(const TestModule *test, const IrModule *module, const Verdicts *verdicts,
                         const GPtrArray *reports, GError **error)
{
    const FuzzSubject *subject = test->subject;
    if (has_shared_failure(test, reports))
        return error_fail(error, ERROR_TOOL_CRASH, "opt fails on one of the kernels");
    if (subject->is_final)
        note_known_bugs(module, subject->compiler, verdicts, reports);
    for (guint i = 0; i < reports->len; i++) {
        const Report *report = reports->pdata[i];
        Judgement *judgement = judgement_of(test, report->symbol);
        // A callee that no lane reaches is no reason to doubt its caller.
        if (report_status(report) == STATUS_INCONCLUSIVE && !strchr(report->symbol, '.'))
            COPY_TEXT(judgement->doubt, report->summary);
        judgement->is_known |= report->known->len > 0;
        if (json_is_true(json_object_get(report->facts, "changed"))) {
            judgement->is_changed = true;
            add_features(judgement, subject, report->code_words);
        }
        take_findings(judgement, subject, module, verdicts, report);
    }
    return true;
}

static bool judge_verdicts(const TestModule *test, const IrModule *module, GError **error)
{
    const FuzzSubject *subject = test->subject;
    g_autoptr(Verdicts) verdicts = compiler_verdicts(subject->compiler, module, error);
    g_autoptr(Evidence) evidence =
        verdicts ? evidence_gather(module, verdicts, &subject->trials, error) : NULL;
    for (uint32_t i = 0; evidence && !subject->corpus && i < module->function_count; i++) {
        Judgement *judgement = judgement_of(test, module->functions[i]->name);
        if (evidence->stop_counts[i]) {
            judgement->stopped = true;
            COPY_TEXT(judgement->doubt, evidence->stop_reasons[i]);
        }
    }
    g_autoptr(GPtrArray) reports = evidence ? judge_evidence(evidence, false) : NULL;
    if (!reports)
        return false;
    baseline_sift_verdicts(subject->baseline, module, verdicts, reports);
    return take_reports(test, module, verdicts, reports, error);
}

static bool judge_passes(const TestModule *test, const IrModule *module, GError **error)
{
    const FuzzSubject *subject = test->subject;
    Trials trials = subject->trials;
    g_autoptr(Baseline) baseline = baseline_new(
        module, (BaselineQuery){subject->baseline, subject->passes, subject->scalarize}, &trials);
    PassQuery query = {subject->passes, subject->scalarize, subject->is_final};
    g_autoptr(GPtrArray) reports = check_passes(module, subject->compiler, &query, &trials, error);
    if (!reports)
        return false;
    if (!has_shared_failure(test, reports))
        baseline_sift(baseline, reports, false);
    return take_reports(test, module, NULL, reports, error);
}

// A compiler as it is with the flags of a choice. It borrows all else.
typedef struct {
    Tool llc;
    Compiler compiler;
} ChosenLlc;

static Compiler *choose_llc(ChosenLlc *chosen, Compiler *compiler, char *const *flags,
                            unsigned timeout)
{
    if (!compiler)
        return NULL;
    tool_version(compiler->llc);
    *chosen = (ChosenLlc){*compiler->llc, {COMPILER_LLC, .llc = &chosen->llc}};
    chosen->llc.flags = flags;
    if (timeout)
        chosen->llc.timeout = timeout;
    return &chosen->compiler;
}

static bool judge_machine(const TestModule *given, const IrModule *module, GError **error)
{
    FuzzSubject subject = *given->subject;
    g_auto(GStrv) flags = subject_flags(subject.compiler, subject.choice);
    ChosenLlc chosen[2];
    subject.compiler = choose_llc(&chosen[0], subject.compiler, flags, subject.llc_timeout);
    subject.baseline = choose_llc(&chosen[1], subject.baseline, flags, subject.llc_timeout);
    g_autoptr(Baseline) baseline =
        baseline_new(module, (BaselineQuery){subject.baseline, .keeps_gpu = true}, &subject.trials);
    g_autoptr(Backend) backend =
        backend_new(module, (BackendSettings){subject.compiler->llc, true, true}, error);
    g_autoptr(GPtrArray) reports =
        backend ? judge_backend(backend, (BlameQuery){subject.is_final}, &subject.trials, error)
                : NULL;
    if (!reports)
        return false;
    baseline_sift(baseline, reports, false);
    return take_reports(&(TestModule){&subject, given->text, given->count, given->judgements},
                        backend->module, NULL, reports, error);
}

bool judge_module(const FuzzSubject *subject, const char *text, unsigned count,
                  Judgement *judgements, GError **error)
{
    TestModule test = {subject, text, count, judgements};
    g_autoptr(IrModule) module =
        ir_module_parse_text(MODULE_NAME, text, subject->profile.gpu.name, error);
    if (!module || !ir_link_libraries(module, error))
        return false;
    switch (subject->profile.purpose) {
    case TESTS_BACKEND: return judge_machine(&test, module, error);
    case TESTS_PASSES: return judge_passes(&test, module, error);
    default: return judge_verdicts(&test, module, error);
    }
}

static bool judge_in_child(const void *context, void *result, GError **error)
{
    const TestModule *test = context;
    child_limit_time(test->subject->timeout);
    Judgement *judgements = result;
    bool is_judged = judge_module(test->subject, test->text, test->count, judgements, error);
    judgements->compiler_seconds = (float)children_seconds();
    return is_judged;
}

// `cause` says why the judgements are empty. Fails only with ERROR_SYSTEM.
static bool try_module(const TestModule *test, bool isolated, GError **cause, GError **error)
{
    size_t size = test->count * sizeof *test->judgements;
    memset(test->judgements, 0, size);
    g_autoptr(Child) child =
        isolated ? child_start(judge_in_child, test, size, CHILD_PLAIN, cause) : NULL;
    const void *result = child ? child_finish(child, cause) : NULL;
    if (result)
        memcpy(test->judgements, result, size);
    if (!isolated && !judge_module(test->subject, test->text, test->count, test->judgements, cause))
        memset(test->judgements, 0, size);
    return !*cause || (*cause)->code != ERROR_SYSTEM ||
           error_fail(error, ERROR_SYSTEM, "%s", (*cause)->message);
}

static bool baseline_fails_too(const FuzzSubject *subject, const char *text)
{
    FuzzSubject old = *subject;
    old.compiler = g_steal_pointer(&old.baseline);
    old.is_final = false;
    Judgement judgement;
    return old.compiler && judge_text(&old, text, true, &judgement, NULL) && judgement.hit_count &&
           hit_is_failure(judgement.hits);
}

static void blame(const FuzzSubject *subject, const char *text, Judgement *judgement,
                  const GError *error)
{
    bool hangs = error->code == ERROR_TOOL_HANG;
    FuzzHit hit = {hangs ? FINDING_HANG : FINDING_CRASH, .seed = subject->trials.first.seed,
                   subject->choice};
    g_autofree char *symptom = hangs ? NULL : symptom_of_failure(error->message);
    COPY_TEXT(hit.symptom, symptom);
    COPY_TEXT(hit.message, error->message);
    if (!hangs && error->code != ERROR_TOOL_CRASH)
        COPY_TEXT(judgement->doubt, error->message);
    else if (!(judgement->is_known = baseline_fails_too(subject, text)))
        add_hit(judgement, hit);
}

bool judge_text(const FuzzSubject *subject, const char *text, bool isolated, Judgement *judgement,
                GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (!try_module(&(TestModule){subject, text, 1, judgement}, isolated, &cause, error))
        return false;
    if (cause)
        blame(subject, text, judgement, cause);
    judgement->judged = true;
    judgement->traits = subject->choice.global_isel ? WITH(GLOBAL_ISEL) : 0;
    return true;
}

static bool has_sought_hit(const FuzzSubject *subject, const Judgement *judgements, unsigned count)
{
    for (unsigned i = 0; subject->until && i < count; i++)
        if (judgement_find(&judgements[i], subject->until))
            return true;
    return false;
}

static bool judge_in_parts(const FuzzSubject *subject, FuzzKernel *const *kernels, unsigned count,
                           unsigned part, bool isolated, Judgement *judgements, GError **error)
{
    for (unsigned i = 0; i < count && !has_sought_hit(subject, judgements, i); i += part)
        if (!judge_kernels(subject, kernels + i, MIN(part, count - i), isolated, judgements + i,
                           error))
            return false;
    return true;
}

bool judge_kernels(const FuzzSubject *subject, FuzzKernel *const *kernels, unsigned count,
                   bool isolated, Judgement *judgements, GError **error)
{
    g_autofree FuzzTraits *traits = g_new(FuzzTraits, count);
    g_autofree char *text = kernels_print_with_traits(kernels, count, traits);
    g_autoptr(GError) cause = NULL;
    if (!(count == 1 ? judge_text(subject, text, isolated, judgements, error)
                     : try_module(&(TestModule){subject, text, count, judgements}, isolated, &cause,
                                  error)))
        return false;
    // Halving would wait out a hang once more at each level.
    if (cause)
        return judge_in_parts(subject, kernels, count,
                              cause->code == ERROR_TOOL_HANG ? 1 : (count + 1) / 2, isolated,
                              judgements, error);
    for (unsigned i = 0; i < count; i++) {
        judgements[i].judged = true;
        judgements[i].traits = traits[i] | (subject->choice.global_isel ? WITH(GLOBAL_ISEL) : 0);
    }
    return true;
}
