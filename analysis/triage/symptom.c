#include "analysis/triage/symptom.h"

#include "ir/attributes.h"
#include "ir/cycles.h"

static bool leaves_a_cycle(const IrBlock *from, const IrBlock *to)
{
    const IrCycles *cycles = ir_cycles(from->function);
    const IrCycle *cycle = cycles->innermost[from->index];
    return cycle && !ir_cycle_contains(cycles, cycle, to);
}

static bool is_use_after_cycle(const IrValue *value, const Verdicts *verdicts)
{
    for (int i = 0; i < LLVMGetNumOperands(value->llvm); i++) {
        const IrValue *operand = ir_function_value(value->function, LLVMGetOperand(value->llvm, i));
        if (operand && operand->block && verdicts_uniform(verdicts, operand) &&
            leaves_a_cycle(operand->block, value->block))
            return true;
    }
    return false;
}

static const char *place_of_phi(const IrValue *phi)
{
    const IrBlock *block = phi->block;
    const IrCycle *cycle = ir_cycles(phi->function)->innermost[block->index];
    for (unsigned i = 0; i < LLVMCountIncoming(phi->llvm); i++)
        if (LLVMGetIncomingValue(phi->llvm, i) == phi->llvm)
            return "a phi that feeds itself";
    for (uint32_t i = 0; i < block->predecessor_count; i++)
        if (leaves_a_cycle(block->predecessors[i], block))
            return "a phi at a loop's exit";
    return cycle && cycle->header == block ? "a phi in a loop's header" : "a phi at a join";
}

static char *place_of(const IrValue *value, const Verdicts *verdicts)
{
    if (!value->block)
        return g_strdup("an argument");
    size_t length;
    const char *intrinsic = ir_intrinsic_name(value->llvm, &length);
    if (intrinsic && g_str_has_prefix(intrinsic, "llvm.amdgcn."))
        return g_strndup(intrinsic, length);
    if (is_use_after_cycle(value, verdicts))
        return g_strdup("a use after a loop");
    if (value->opcode == LLVMPHI)
        return g_strdup(place_of_phi(value));
    return g_strdup(value->opcode == LLVMCall ? "a call" : "a plain instruction");
}

char *symptom_of(const IrModule *module, const Verdicts *verdicts, const Finding *finding)
{
    if (finding_is_failure(finding->kind))
        return symptom_of_failure(finding_message(finding));
    if (!verdicts || finding->kind != FINDING_FALSE_UNIFORM || !finding->has_site)
        return g_strdup("");
    return place_of(&module->functions[finding->site.function]->values[finding->site.instruction],
                    verdicts);
}

char *symptom_of_failure(const char *message)
{
    // The first line says how the program ended, and the second, if there is one, why.
    g_auto(GStrv) lines = g_strsplit(message, "\n", 3);
    const char *line = !lines[0] ? "" : lines[1] ? lines[1] : lines[0];
    const char *assertion = strstr(line, "Assertion");
    g_autoptr(GRegex) particulars = g_regex_new("[%@][\\w.]+|\\b(0x[0-9a-f]+|\\d+)\\b", 0, 0, NULL);
    g_autofree char *valid = g_utf8_make_valid(assertion ? assertion : line, -1);
    return g_regex_replace_literal(particulars, valid, -1, 0, "_", 0, NULL);
}
