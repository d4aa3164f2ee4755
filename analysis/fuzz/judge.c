#include "analysis/fuzz/judge.h"

#include "analysis/check/verdict_check.h"
#include "analysis/compiler/pipeline.h"
#include "analysis/diff/pass_check.h"
#include "analysis/reduce/symptom.h"
#include "ir/support/child.h"

#define MODULE_NAME "<generated>"
#define COPY_TEXT(target, text) g_strlcpy(target, text, sizeof(target))

typedef struct {
    const FuzzSubject *subject;
    FuzzKernel *const *kernels;
    unsigned count;
} KernelBatch;

const FuzzHit *judgement_find(const Judgement *judgement, const FuzzHit *like)
{
    for (unsigned i = 0; i < judgement->hit_count; i++)
        if (judgement->hits[i].kind == like->kind &&
            g_str_equal(judgement->hits[i].symptom, like->symptom))
            return &judgement->hits[i];
    return NULL;
}

// A campaign stores these texts as JSON, and must find them unchanged when it resumes.
static void make_ascii(char *text)
{
    for (; *text; text++)
        *text = g_ascii_isprint(*text) ? *text : ' ';
}

static void add_hit(Judgement *judgement, FindingKind kind, const char *symptom, const char *pass,
                    const char *message, uint64_t seed)
{
    FuzzHit hit = {kind, .seed = seed};
    COPY_TEXT(hit.symptom, symptom);
    COPY_TEXT(hit.pass, pass ? pass : "");
    COPY_TEXT(hit.message, message);
    make_ascii(hit.symptom);
    make_ascii(hit.pass);
    make_ascii(hit.message);
    if (judgement->hit_count < MAX_HITS && !judgement_find(judgement, &hit))
        judgement->hits[judgement->hit_count++] = hit;
}

// Fails if the compiler did, since that says nothing yet about any one of several kernels.
static bool take_reports(const IrModule *module, const Verdicts *verdicts, const GPtrArray *reports,
                         unsigned count, Judgement *judgements, GError **error)
{
    for (guint i = 0; i < reports->len; i++) {
        const Report *report = reports->pdata[i];
        Judgement *judgement = &judgements[kernel_of_function(report->name)];
        // A callee that no lane reaches is no reason to doubt its caller.
        if (report->inconclusive && !strchr(report->name, '.'))
            COPY_TEXT(judgement->doubt, report->summary);
        for (guint j = 0; j < report->findings->len; j++) {
            const Finding *finding = report->findings->pdata[j];
            const char *message = ((const Remark *)finding->remarks->pdata[0])->message;
            if (finding_is_failure(finding->kind) && count > 1)
                return error_fail(error, ERROR_TOOL_CRASH, "%s", message);
            g_autofree char *symptom = symptom_of(module, verdicts, finding);
            add_hit(judgement, finding->kind, symptom,
                    json_string_value(json_object_get(finding->facts, "pass")), message,
                    finding->input.seed);
        }
    }
    return true;
}

static bool judge_verdicts(const FuzzSubject *subject, const IrModule *module, unsigned count,
                           Judgement *judgements, GError **error)
{
    g_autoptr(Verdicts) verdicts = compiler_verdicts(subject->compiler, module, error);
    g_autoptr(Evidence) evidence =
        verdicts ? evidence_gather(module, verdicts, &subject->trials, error) : NULL;
    for (uint32_t i = 0; evidence && i < module->function_count; i++) {
        Judgement *judgement = &judgements[kernel_of_function(module->functions[i]->name)];
        if (evidence->stop_counts[i]) {
            judgement->stopped = true;
            COPY_TEXT(judgement->doubt, evidence->stop_reasons[i]);
        }
    }
    g_autoptr(GPtrArray) reports = evidence ? judge_evidence(evidence, false) : NULL;
    return reports && take_reports(module, verdicts, reports, count, judgements, error);
}

static bool judge_module(const FuzzSubject *subject, const IrModule *module, unsigned count,
                         Judgement *judgements, GError **error)
{
    if (!subject_runs_passes(subject))
        return judge_verdicts(subject, module, count, judgements, error);
    PassQuery query = {subject->passes, subject->scalarize, subject->find_guilty};
    g_autoptr(GPtrArray) reports =
        check_passes(module, subject->compiler, &query, &subject->trials, error);
    return reports && take_reports(module, NULL, reports, count, judgements, error);
}

static bool judge_case(const KernelBatch *test, Judgement *judgements, GError **error)
{
    g_autofree char *text = kernels_print(test->kernels, test->count);
    g_autoptr(IrModule) module = ir_module_parse_text(MODULE_NAME, text, NULL, error);
    return module && judge_module(test->subject, module, test->count, judgements, error);
}

static bool judge_in_child(const void *context, void *result, GError **error)
{
    const KernelBatch *test = context;
    child_limit_time(test->subject->timeout);
    return judge_case(test, result, error);
}

static bool judge_isolated(const KernelBatch *test, Judgement *judgements, GError **error)
{
    size_t size = test->count * sizeof *judgements;
    g_autoptr(Child) child = child_start(judge_in_child, test, size, CHILD_PLAIN, error);
    const void *result = child ? child_finish(child, error) : NULL;
    if (result)
        memcpy(judgements, result, size);
    return result;
}

static void blame(const FuzzSubject *subject, Judgement *judgement, const GError *error)
{
    *judgement = (Judgement){0};
    g_autofree char *symptom = symptom_of_failure(error->message);
    if (error->code == ERROR_TOOL_HANG)
        add_hit(judgement, FINDING_HANG, "", NULL, error->message, subject->trials.first.seed);
    else if (error->code == ERROR_TOOL_CRASH)
        add_hit(judgement, FINDING_CRASH, symptom, NULL, error->message,
                subject->trials.first.seed);
    else
        COPY_TEXT(judgement->doubt, error->message);
}

static bool has_sought_hit(const FuzzSubject *subject, const Judgement *judgements, unsigned count)
{
    for (unsigned i = 0; subject->until && i < count; i++)
        if (judgement_find(&judgements[i], subject->until))
            return true;
    return false;
}

bool judge_kernels(const FuzzSubject *subject, FuzzKernel *const *kernels, unsigned count,
                   bool isolated, Judgement *judgements, GError **error)
{
    g_autoptr(GError) cause = NULL;
    memset(judgements, 0, count * sizeof *judgements);
    (isolated ? judge_isolated : judge_case)(&(KernelBatch){subject, kernels, count}, judgements,
                                             &cause);
    if (cause && cause->code == ERROR_SYSTEM)
        return error_fail(error, ERROR_SYSTEM, "%s", cause->message);
    if (cause && count > 1) {
        // Halving would wait out a hang once more at each level.
        unsigned part = cause->code == ERROR_TOOL_HANG ? 1 : (count + 1) / 2;
        memset(judgements, 0, count * sizeof *judgements);
        for (unsigned i = 0; i < count && !has_sought_hit(subject, judgements, i); i += part)
            if (!judge_kernels(subject, kernels + i, MIN(part, count - i), isolated, judgements + i,
                               error))
                return false;
        return true;
    }
    if (cause)
        blame(subject, judgements, cause);
    for (unsigned i = 0; i < count; i++) {
        judgements[i].judged = true;
        judgements[i].traits = kernel_traits(kernels[i]);
        make_ascii(judgements[i].doubt);
    }
    return true;
}

static unsigned llvm_of(Compiler *compiler)
{
    return compiler->opt
               ? CLAMP(tool_major_version(opt_tool(compiler->opt)), OLDEST_LLVM, IR_LLVM_MAJOR)
               : IR_LLVM_MAJOR;
}

bool subject_prepare(FuzzSubject *subject, const char *cpu, GError **error)
{
    static const char trivial[] = "target triple = \"" IR_DEFAULT_TRIPLE "\"\n"
                                  "define amdgpu_kernel void @k(ptr addrspace(1) %out) {\n"
                                  "  store i32 1, ptr addrspace(1) %out\n"
                                  "  ret void\n"
                                  "}\n";
    g_autoptr(IrModule) module = ir_module_parse_text(MODULE_NAME, trivial, cpu, error);
    Judgement judgement = {0};
    if (!module || !judge_module(subject, module, 1, &judgement, error))
        return false;
    if (judgement.hit_count)
        return error_fail(error, ERROR_TOOL, "%s fails even on a trivial kernel: %s",
                          compiler_name(subject->compiler), judgement.hits[0].message);
    unsigned needs = subject->passes ? pipeline_needs(subject->passes) : 0;
    GpuTarget target = ir_target(module->functions[0]);
    subject->profile = (FuzzProfile){.llvm = llvm_of(subject->compiler),
                                     .forbidden = (needs & NEEDS_NO_SWITCH ? WITH(SWITCH) : 0) |
                                                  (needs & NEEDS_REDUCIBLE ? WITH(IRREDUCIBLE) : 0),
                                     .structured = needs & NEEDS_STRUCTURED,
                                     .for_passes = subject_runs_passes(subject),
                                     .gpu = {cpu, target.gfx, target.generation}};
    return true;
}
