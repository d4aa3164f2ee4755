#include "ir/verdicts.h"

typedef struct {
    bool *uniform; // by value index
    char *withheld;
} FunctionVerdicts;

struct Verdicts {
    uint32_t count;
    FunctionVerdicts functions[];
};

Verdicts *verdicts_new(const IrModule *module)
{
    Verdicts *verdicts =
        g_malloc0(sizeof *verdicts + module->function_count * sizeof(FunctionVerdicts));
    verdicts->count = module->function_count;
    for (uint32_t i = 0; i < module->function_count; i++)
        verdicts->functions[i].uniform = g_new0(bool, module->functions[i]->value_count);
    return verdicts;
}

void verdicts_free(Verdicts *verdicts)
{
    for (uint32_t i = 0; verdicts && i < verdicts->count; i++) {
        g_free(verdicts->functions[i].uniform);
        g_free(verdicts->functions[i].withheld);
    }
    g_free(verdicts);
}

bool verdicts_uniform(const Verdicts *verdicts, const IrValue *value)
{
    return verdicts->functions[value->function->index].uniform[value->index];
}

void verdicts_set(Verdicts *verdicts, const IrValue *value, bool uniform)
{
    verdicts->functions[value->function->index].uniform[value->index] = uniform;
}

const char *verdicts_withheld(const Verdicts *verdicts, const IrFunction *function)
{
    return verdicts->functions[function->index].withheld;
}

void verdicts_withhold(Verdicts *verdicts, const IrFunction *function, const char *reason)
{
    FunctionVerdicts *own = &verdicts->functions[function->index];
    memset(own->uniform, 0, function->value_count * sizeof(bool));
    g_free(own->withheld);
    own->withheld = g_strdup(reason);
}

bool verdicts_apply_to(const IrValue *value)
{
    if (value->block && value == ir_block_terminator(value->block))
        return ir_branch_condition(value) != NULL;
    return ir_value_has_result(value) &&
           LLVMGetTypeKind(LLVMTypeOf(value->llvm)) != LLVMTokenTypeKind;
}
