// The steps by which a module shrinks. None has to keep its meaning: each result is judged anew.
#include "analysis/fuzz/corpus/corpus.h"

#include <llvm-c/Transforms/PassBuilder.h>

// An instruction gives way to a constant or to one of its first operands.
enum { CUT_TO_ZERO, CUT_TO_ONE, CUT_TO_OPERAND, CUTS_PER_INSTRUCTION = CUT_TO_OPERAND + 3 };

static const char *const simplifiers[] = {"function(simplifycfg)", "cgscc(inline)",
                                          "function(sroa)", "function(instsimplify)"};

bool module_run_passes(IrModule *module, const char *passes)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(module->llvm, passes, NULL, options);
    LLVMDisposePassBuilderOptions(options);
    if (error)
        LLVMConsumeError(error);
    ir_module_reindex(module);
    return !error;
}

char *module_text(const IrModule *module)
{
    g_autofree char *text = ir_module_print(module);
    g_autoptr(GRegex) origin =
        g_regex_new("^(; ModuleID =|source_filename =|; Function Attrs:) .*\n",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(origin, text, -1, 0, "", 0, NULL);
}

static unsigned count_instructions(const IrFunction *function)
{
    return function->value_count - function->argument_count;
}

unsigned module_weight(const IrModule *module)
{
    unsigned weight = 0;
    for (uint32_t i = 0; i < module->function_count; i++)
        weight += count_instructions(module->functions[i]) + module->functions[i]->block_count;
    return weight;
}

unsigned cuts_count(const IrModule *module)
{
    unsigned count = G_N_ELEMENTS(simplifiers);
    for (uint32_t i = 0; i < module->function_count; i++)
        count += CUTS_PER_INSTRUCTION * count_instructions(module->functions[i]);
    return count;
}

// NULL if there is none. A null pointer would make a reproducer that faults on a GPU.
static LLVMValueRef stand_in(LLVMValueRef instruction, unsigned cut)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (cut == CUT_TO_ZERO)
        return kind == LLVMPointerTypeKind || kind == LLVMTokenTypeKind ? NULL
                                                                        : LLVMConstNull(type);
    if (cut == CUT_TO_ONE)
        return kind == LLVMIntegerTypeKind ? LLVMConstInt(type, 1, false) : NULL;
    unsigned position = cut - CUT_TO_OPERAND;
    LLVMValueRef operand = (int)position < LLVMGetNumOperands(instruction)
                               ? LLVMGetOperand(instruction, position)
                               : NULL;
    return operand && operand != instruction && LLVMTypeOf(operand) == type ? operand : NULL;
}

static bool cut_instruction(const IrValue *value, unsigned cut)
{
    bool has_result = ir_value_has_result(value);
    LLVMValueRef other = has_result ? stand_in(value->llvm, cut) : NULL;
    if (value == ir_block_terminator(value->block) || (has_result ? !other : cut != CUT_TO_ZERO))
        return false;
    if (other)
        LLVMReplaceAllUsesWith(value->llvm, other);
    LLVMInstructionEraseFromParent(value->llvm);
    return true;
}

// Late instructions come first, since more goes with them.
static bool make_cut(IrModule *module, unsigned number)
{
    if (number < G_N_ELEMENTS(simplifiers))
        return module_run_passes(module, simplifiers[number]);
    number -= G_N_ELEMENTS(simplifiers);
    IrFunction **function = module->functions;
    for (; number >= CUTS_PER_INSTRUCTION * count_instructions(*function); function++)
        number -= CUTS_PER_INSTRUCTION * count_instructions(*function);
    return cut_instruction(
        &(*function)->values[(*function)->value_count - 1 - number / CUTS_PER_INSTRUCTION],
        number % CUTS_PER_INSTRUCTION);
}

char *cut_apply(const IrModule *module, unsigned number, unsigned *weight)
{
    g_autoptr(IrModule) copy = ir_module_parse(module->path, module->source, NULL, NULL);
    if (!copy || !make_cut(copy, number) || !ir_module_verify(copy, NULL) ||
        !module_run_passes(copy, "function(dce),globaldce,strip-dead-prototypes"))
        return NULL;
    *weight = module_weight(copy);
    return module_text(copy);
}
