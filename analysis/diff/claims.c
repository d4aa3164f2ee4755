// Checks the claims of uniformity that passes leave in the IR.
#include "analysis/diff/pair.h"

#include "analysis/check/verdict_check.h"
#include "ir/attributes.h"

// NULL if the program makes no claim.
static Verdicts *claims_of(const Program *program)
{
    Verdicts *claims = NULL;
    for (uint32_t i = 0; i < program_function_count(program); i++) {
        const IrFunction *function = program_function(program, i);
        for (uint32_t j = function->argument_count; j < function->value_count; j++) {
            LLVMValueRef instruction = function->values[j].llvm;
            if (!ir_metadata(instruction, "amdgpu.uniform") &&
                !ir_metadata(instruction, "structurizecfg.uniform"))
                continue;
            claims = claims ? claims : verdicts_new(function->module);
            verdicts_set(claims, &function->values[j], true);
        }
    }
    return claims;
}

// Adds the first false claim to `findings`. Returns how many were confirmed, or -1 on error.
static int hold_claims(const Program *program, const Trials *trials, GPtrArray *findings,
                       GError **error)
{
    g_autoptr(Verdicts) claims = claims_of(program);
    if (!claims)
        return 0;
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    g_ptr_array_add(entries, (void *)program_function(program, 0));
    g_autoptr(Evidence) evidence = evidence_gather_from(entries, claims, trials, error);
    if (!evidence)
        return -1;
    g_autoptr(GPtrArray) reports = judge_evidence(evidence, false);
    int confirmed = 0;
    for (guint i = 0; i < reports->len; i++) {
        const Report *report = reports->pdata[i];
        confirmed += (int)json_integer_value(json_object_get(report->facts, "confirmed"));
        if (report->findings->len && !findings->len)
            g_ptr_array_add(findings, g_ptr_array_steal_index(report->findings, 0));
    }
    return confirmed;
}

int check_claims(const Program *old, const Program *new, const Trials *trials, Report *report,
                 GError **error)
{
    int confirmed = hold_claims(new, trials, report->findings, error);
    if (!report->findings->len)
        return confirmed;
    g_autoptr(Report) earlier = report_new(ir_kernel_name(program_function(old, 0)));
    hold_claims(old, trials, earlier->findings, NULL);
    if (earlier->findings->len) {
        g_ptr_array_set_size(report->findings, 0);
        report_note(report, "the old code already has a false claim of uniformity, so those of the "
                            "new code are not held against it");
    } else {
        finding_remark(report->findings->pdata[0], NO_SITE,
                       "the new code makes this claim in its metadata");
    }
    return confirmed;
}
