#include "sim/llvm/describe/site.h"

#include "ir/attributes.h"
#include "ir/position.h"
#include "ir/text.h"

static SiteNumber number(const void *handle)
{
    const IrValue *value = handle;
    return (SiteNumber){value->function->index, value->index};
}

// An argument is shown by the line that declares it.
static const char *text(const void *handle)
{
    const IrValue *value = handle;
    return value->block ? ir_value_text(value) : ir_function_text(value->function);
}

// A branch goes by the name of its condition.
static const char *name(const void *handle)
{
    const IrValue *value = handle;
    LLVMValueRef condition = value->block ? ir_branch_condition(value) : NULL;
    const IrValue *named = condition ? ir_function_value(value->function, condition) : NULL;
    return ir_value_name(named ? named : value);
}

static const char *operand_name(const void *handle, unsigned index)
{
    const IrValue *value = handle;
    const IrValue *operand = ir_function_value(value->function, LLVMGetOperand(value->llvm, index));
    return operand ? ir_value_name(operand) : "";
}

static char *label(const void *handle)
{
    const IrValue *value = handle;
    LLVMValueRef callee = ir_callee(value->llvm);
    if (callee)
        return g_strconcat("@", ir_raw_name(callee), NULL);
    if (value->opcode == LLVMCall && LLVMIsAInlineAsm(LLVMGetCalledValue(value->llvm)))
        return g_strdup("inline asm");
    return ir_mnemonic(ir_value_text(value));
}

static FilePosition position(const void *handle)
{
    return ir_value_position(handle);
}

static FilePosition source_position(const void *handle)
{
    return ir_source_position(handle);
}

static char *source_text(const void *handle)
{
    const IrValue *value = handle;
    return ir_position_text(value->function->module, ir_source_position(value));
}

static bool is_in_main_file(const void *handle)
{
    return ir_is_in_main_file(handle);
}

const SiteKind ir_site_kind = {number,          text,        name,
                               operand_name,    label,       position,
                               source_position, source_text, is_in_main_file};
