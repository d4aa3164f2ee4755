// Finds input that a pass was never meant for.
#include "analysis/check/diff/guilt.h"

#include "analysis/check/pipeline.h"
#include "ir/structure.h"

static const char *broken_need(const IrFunction *function, unsigned needs, const Verdicts *verdicts)
{
    if (needs & NEEDS_NO_SWITCH && ir_find_switch(function))
        return "has a switch; run lower-switch first";
    if (needs & NEEDS_REDUCIBLE && ir_find_irreducible_cycle(function))
        return "has an irreducible cycle; run fix-irreducible first";
    if (verdicts && !ir_is_structured(function, verdicts))
        return "is not structured; run structurizecfg first";
    return NULL;
}

static char *check_input(Inquiry *inquiry, const IrModule *input, const IrFunction *old,
                         unsigned index)
{
    unsigned needs = pipeline_needs_at(inquiry->passes, index);
    if (needs & NEEDS_STRUCTURED && input != inquiry->judged) {
        verdicts_free(inquiry->verdicts);
        inquiry->verdicts = compiler_verdicts(inquiry->compiler, input, NULL);
        inquiry->judged = input;
    }
    const IrFunction *entry = old ? ir_module_find(input, old->name) : NULL;
    g_autoptr(Program) program = entry ? program_new(entry, (ProgramOptions){0}, NULL) : NULL;
    for (uint32_t i = 0; i < (program ? program_function_count(program) : input->function_count);
         i++) {
        const IrFunction *function = program ? program_function(program, i) : input->functions[i];
        const char *broken =
            broken_need(function, needs, needs & NEEDS_STRUCTURED ? inquiry->verdicts : NULL);
        if (broken)
            return g_strdup_printf(
                "the input breaks a precondition of %s: @%s %s, or use amdgpu-cfg",
                inquiry->passes[index], function->name, broken);
    }
    return NULL;
}

char *find_broken_precondition(Inquiry *inquiry, const IrFunction *function, unsigned count)
{
    char *broken = NULL;
    for (unsigned i = 0; !broken && i < count && inquiry->compiler->opt; i++) {
        if (!pipeline_needs_at(inquiry->passes, i))
            continue;
        const Transformed *prefix = i ? inquiry_prefix(inquiry, i, NULL) : NULL;
        const IrModule *input = prefix ? prefix->module : i ? NULL : inquiry->before;
        broken = input ? check_input(inquiry, input, function, i) : NULL;
    }
    return broken;
}
