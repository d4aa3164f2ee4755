#include "analysis/diagnose/used_ids.h"

#include "ir/attributes.h"
#include "ir/pointers.h"
#include "ir/text.h"

enum { TRACE_DEPTH = 4 };

// Whether it is one of OpenCL's or HIP's functions that tell of the launch. Their own code reads
// the ids of all dimensions.
static bool tells_of_launch(const char *name)
{
    return strstr(name, "get_") &&
           g_regex_match_simple("^(_Z\\d+|__ockl_)get_(global|local|group|num|enqueued|work|sub)_",
                                name, G_REGEX_RAW, 0);
}

// The size of a workgroup that may be partial is found by comparing its id with a hidden argument.
static bool serves_only_size(LLVMValueRef id)
{
    for (LLVMUseRef use = LLVMGetFirstUse(id); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMValueRef count = LLVMIsAICmpInst(user) ? LLVMGetOperand(user, 1) : NULL;
        if (!LLVMIsALoadInst(count) ||
            !ir_is_intrinsic(ir_underlying_pointer(LLVMGetOperand(count, 0)),
                             "llvm.amdgcn.implicitarg.ptr"))
            return false;
    }
    return true;
}

static unsigned dimensions_in(const Program *program, LLVMValueRef value, int depth);

static unsigned dimensions_passed(const Program *program, LLVMValueRef argument, int depth)
{
    LLVMValueRef function = LLVMGetParamParent(argument);
    unsigned position = 0, bits = 0;
    while (LLVMGetParam(function, position) != argument)
        position++;
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef call = LLVMGetUser(use);
        if (ir_callee(call) == function && ir_call_matches(call, function) &&
            program_has_instruction(program, call))
            bits |= dimensions_in(program, LLVMGetOperand(call, position), depth);
    }
    return bits;
}

static unsigned dimensions_stored(const Program *program, LLVMValueRef variable, int depth)
{
    unsigned bits = 0;
    for (LLVMUseRef use = LLVMGetFirstUse(variable); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 1) == variable)
            bits |= dimensions_in(program, LLVMGetOperand(user, 0), depth);
    }
    return bits;
}

// The constants that a value can be. At -O0 they come through variables and calls.
static unsigned dimensions_in(const Program *program, LLVMValueRef value, int depth)
{
    if (LLVMIsAConstantInt(value))
        return LLVMConstIntGetZExtValue(value) < 3 ? 1U << LLVMConstIntGetZExtValue(value) : 0;
    if (depth && LLVMIsAArgument(value))
        return dimensions_passed(program, value, depth - 1);
    return depth && LLVMIsALoadInst(value) && LLVMIsAInstruction(LLVMGetOperand(value, 0))
               ? dimensions_stored(program, LLVMGetOperand(value, 0), depth - 1)
               : 0;
}

// Of a name that ends in x, y or z.
static unsigned dimension_named(const char *name)
{
    return g_str_has_suffix(name, "z") ? 4 : g_str_has_suffix(name, "y") ? 2 : 1;
}

static void note_call(const Program *program, LLVMValueRef call, UsedIds *ids)
{
    const char *name = ir_callee(call) ? ir_raw_name(ir_callee(call)) : "";
    if (g_str_has_prefix(name, "llvm.amdgcn.workitem.id."))
        ids->local |= dimension_named(name);
    else if (g_str_has_prefix(name, "llvm.amdgcn.workgroup.id.") && !serves_only_size(call))
        ids->group |= dimension_named(name);
    else if (g_str_has_prefix(name, "llvm.amdgcn.mbcnt.") ||
             g_str_equal(name, "llvm.amdgcn.wave.id"))
        ids->local |= 1;
    if (!tells_of_launch(name) || !strstr(name, "_id"))
        return;
    unsigned bits = LLVMGetNumArgOperands(call)
                        ? dimensions_in(program, LLVMGetOperand(call, 0), TRACE_DEPTH)
                        : 0;
    if (!strstr(name, "get_group_id"))
        ids->local |= MAX(bits, 1);
    if (strstr(name, "get_group_id") || strstr(name, "get_global_"))
        ids->group |= MAX(bits, 1);
}

UsedIds find_used_ids(const Program *program)
{
    UsedIds ids = {0};
    for (uint32_t i = 0; i < program_function_count(program); i++) {
        const IrFunction *function = program_function(program, i);
        if (tells_of_launch(function->name))
            continue;
        for (uint32_t j = function->argument_count; j < function->value_count; j++)
            if (function->values[j].opcode == LLVMCall)
                note_call(program, function->values[j].llvm, &ids);
    }
    return ids;
}
