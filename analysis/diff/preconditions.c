// Finds input that a pass was never meant for.
#include "analysis/diff/bisect.h"

#include "analysis/compiler/pipeline.h"
#include "ir/libraries.h"
#include "ir/structure.h"
#include "sim/llvm/program.h"

static const char *broken_need(const IrFunction *function, unsigned needs, const Verdicts *verdicts)
{
    if (needs & NEEDS_NO_SWITCH && ir_find_switch(function))
        return "has a switch; run lower-switch first";
    if (needs & NEEDS_REDUCIBLE && ir_find_irreducible_cycle(function))
        return "has an irreducible cycle; run fix-irreducible first";
    if (verdicts && !ir_is_structured(function, verdicts, EDGES_IN_ORDER))
        return "is not structured; run structurizecfg first";
    return NULL;
}

static char *check_input(PassBisection *bisection, const IrModule *input, const IrFunction *old,
                         unsigned index)
{
    unsigned needs = pipeline_needs_at(bisection->passes, index);
    if (needs & NEEDS_STRUCTURED && input != bisection->judged) {
        verdicts_free(bisection->verdicts);
        bisection->verdicts = compiler_verdicts(bisection->compiler, input, NULL);
        bisection->judged = input;
    }
    const IrFunction *entry = old ? ir_module_find(input, old->name) : NULL;
    g_autoptr(Program) program = entry ? program_new(entry, (ProgramOptions){0}, NULL) : NULL;
    for (uint32_t i = 0; i < (program ? program_function_count(program) : input->function_count);
         i++) {
        const IrFunction *function = program ? program_function(program, i) : input->functions[i];
        // The passes do not see the libraries.
        const char *broken =
            ir_is_linked_in(function)
                ? NULL
                : broken_need(function, needs,
                              needs & NEEDS_STRUCTURED ? bisection->verdicts : NULL);
        if (broken)
            return g_strdup_printf(
                "the input breaks a precondition of %s: @%s %s, or use amdgpu-cfg",
                bisection->passes[index], function->name, broken);
    }
    return NULL;
}

char *find_broken_precondition(PassBisection *bisection, const IrFunction *function, unsigned count)
{
    char *broken = NULL;
    for (unsigned i = 0; !broken && i < count && bisection->compiler->opt; i++) {
        if (!pipeline_needs_at(bisection->passes, i))
            continue;
        const Transformed *prefix = i ? bisection_prefix(bisection, i, NULL) : NULL;
        const IrModule *input = prefix ? prefix->module : i ? NULL : bisection->before;
        broken = input ? check_input(bisection, input, function, i) : NULL;
    }
    return broken;
}
