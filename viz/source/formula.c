#include "viz/source/formula.h"

#include "sim/value/lane.h"

#include <llvm-c/DebugInfo.h>

static bool add_step(Formula *formula, FormulaOperation operation, const char *number)
{
    if (formula->step_count == MAX_FORMULA_STEPS || !number)
        return false;
    formula->steps[formula->step_count++] =
        (FormulaStep){operation, g_ascii_strtoull(number, NULL, 10)};
    return true;
}

// Returns how many words it took, or 0 for an operation that is not understood.
static int read_operation(Formula *formula, char **words)
{
    static const char *const binary[] = {
        [FORMULA_ADD] = "DW_OP_plus",      [FORMULA_SUBTRACT] = "DW_OP_minus",
        [FORMULA_MULTIPLY] = "DW_OP_mul",  [FORMULA_AND] = "DW_OP_and",
        [FORMULA_OR] = "DW_OP_or",         [FORMULA_XOR] = "DW_OP_xor",
        [FORMULA_SHIFT_LEFT] = "DW_OP_shl"};
    for (size_t operation = FORMULA_ADD; operation < G_N_ELEMENTS(binary); operation++)
        if (g_str_equal(*words, binary[operation]))
            return add_step(formula, operation, "0");
    // clang names the address space that the variable would have in memory.
    if (g_strv_length(words) >= 4 && g_str_equal(*words, "DW_OP_constu") &&
        g_str_equal(words[2], "DW_OP_swap") && g_str_equal(words[3], "DW_OP_xderef"))
        return 4;
    if (g_str_equal(*words, "DW_OP_LLVM_arg"))
        return 2 * add_step(formula, FORMULA_OPERAND, words[1]);
    if (g_str_equal(*words, "DW_OP_constu") || g_str_equal(*words, "DW_OP_consts"))
        return 2 * add_step(formula, FORMULA_CONSTANT, words[1]);
    if (g_str_equal(*words, "DW_OP_plus_uconst"))
        return 2 * (add_step(formula, FORMULA_CONSTANT, words[1]) &&
                    add_step(formula, FORMULA_ADD, "0"));
    if (g_str_equal(*words, "DW_OP_LLVM_convert") && words[1] && words[2])
        return 3 *
               add_step(formula,
                        g_str_equal(words[2], "DW_ATE_signed") ? FORMULA_SIGNED : FORMULA_UNSIGNED,
                        words[1]);
    return g_str_equal(*words, "DW_OP_stack_value");
}

static bool read_steps(Formula *formula, LLVMContextRef context, LLVMMetadataRef expression)
{
    char *printed = LLVMPrintValueToString(LLVMMetadataAsValue(context, expression));
    const char *start = strchrnul(printed, '(');
    start += *start != '\0';
    g_autofree char *text = g_strndup(start, strcspn(start, ")"));
    LLVMDisposeMessage(printed);
    if (!strstr(text, "DW_OP_LLVM_arg"))
        add_step(formula, FORMULA_OPERAND, "0");
    g_auto(GStrv) words = g_strsplit(text, ", ", -1);
    int taken = 1;
    for (char **word = words; *word && taken; word += taken)
        taken = read_operation(formula, word);
    return taken;
}

// Counts the operands too. Zero if the stack does not work out.
static unsigned check_steps(const Formula *formula)
{
    unsigned operands = 0;
    int depth = 0;
    for (const FormulaStep *step = formula->steps; step < formula->steps + formula->step_count;
         step++) {
        depth += step->operation <= FORMULA_CONSTANT ? 1 : step->operation >= FORMULA_ADD ? -1 : 0;
        if (depth < 1 ||
            (step->operation == FORMULA_OPERAND && step->number >= MAX_FORMULA_OPERANDS))
            return 0;
        operands = step->operation == FORMULA_OPERAND ? MAX(operands, step->number + 1) : operands;
    }
    return depth == 1 ? operands : 0;
}

static bool is_small_integer(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) <= 64;
}

Formula formula_of_value(LLVMValueRef value)
{
    return (Formula){{value}, {{FORMULA_OPERAND}}, 1, 1};
}

Formula formula_of_record(LLVMContextRef context, LLVMDbgRecordRef record)
{
    Formula formula = {0};
    if (read_steps(&formula, context, LLVMDbgVariableRecordGetExpression(record)))
        formula.operand_count = check_steps(&formula);
    for (unsigned i = 0; i < formula.operand_count; i++) {
        LLVMValueRef operand = formula.operands[i] = LLVMDbgVariableRecordGetValue(record, i);
        if (!operand || LLVMIsUndef(operand) ||
            (formula.step_count > 1 && !is_small_integer(operand)))
            return (Formula){0};
    }
    return formula;
}

bool formula_is_plain(const Formula *formula)
{
    for (unsigned i = 1; i < formula->step_count; i++)
        if (formula->steps[i].operation != FORMULA_SIGNED &&
            formula->steps[i].operation != FORMULA_UNSIGNED)
            return false;
    return formula->operand_count == 1;
}

static uint64_t combine(FormulaOperation operation, uint64_t a, uint64_t b)
{
    switch (operation) {
    case FORMULA_ADD: return a + b;
    case FORMULA_SUBTRACT: return a - b;
    case FORMULA_MULTIPLY: return a * b;
    case FORMULA_AND: return a & b;
    case FORMULA_OR: return a | b;
    case FORMULA_XOR: return a ^ b;
    default: return b < 64 ? a << b : 0;
    }
}

uint64_t formula_evaluate(const Formula *formula, const uint64_t *operands)
{
    uint64_t stack[MAX_FORMULA_STEPS + 1] = {0}, *top = stack;
    for (const FormulaStep *step = formula->steps; step < formula->steps + formula->step_count;
         step++) {
        unsigned width = CLAMP(step->number, 1, 64);
        switch (step->operation) {
        case FORMULA_OPERAND: *++top = operands[step->number]; break;
        case FORMULA_CONSTANT: *++top = step->number; break;
        case FORMULA_SIGNED: *top = sign_extend(*top & low_bits(width), width); break;
        case FORMULA_UNSIGNED: *top &= low_bits(width); break;
        default:
            top--;
            *top = combine(step->operation, top[0], top[1]);
            break;
        }
    }
    return *top;
}
