#include "analysis/uniformity/rules.h"
#include "ir/attributes.h"

bool launch_has_one_lane(const GpuTarget *target)
{
    const uint32_t *size = target->required_size;
    return size[0] ? size[0] == 1 && size[1] == 1 && size[2] == 1 : target->max_workgroup_size == 1;
}

// An id is the same in a wave if it never changes, or changes only where a new wave starts.
bool launch_fixes_id(const GpuTarget *target, unsigned dimension)
{
    if (!target->required_size[0])
        return false;
    uint64_t stride = 1;
    for (unsigned i = 0; i < dimension; i++)
        stride *= target->required_size[i];
    return target->required_size[dimension] == 1 || stride % target->wave_size == 0;
}

// Whether the x ids of a wave differ in their low bits only: no row ends in mid-wave.
static bool waves_are_aligned_in_x(const GpuTarget *target)
{
    const uint32_t *size = target->required_size;
    return size[0] && (size[0] % target->wave_size == 0 || (size[1] == 1 && size[2] == 1));
}

bool launch_fixes_result(const GpuTarget *target, const IrValue *arithmetic)
{
    if (!waves_are_aligned_in_x(target))
        return false;
    bool swapped =
        arithmetic->opcode == LLVMAnd && LLVMIsAConstantInt(LLVMGetOperand(arithmetic->llvm, 0));
    LLVMValueRef id = LLVMGetOperand(arithmetic->llvm, swapped);
    LLVMValueRef constant = LLVMGetOperand(arithmetic->llvm, !swapped);
    if (!LLVMIsAConstantInt(constant) || !ir_is_intrinsic(id, "llvm.amdgcn.workitem.id.x"))
        return false;
    uint64_t number = LLVMConstIntGetZExtValue(constant);
    if (arithmetic->opcode == LLVMLShr || arithmetic->opcode == LLVMAShr)
        return number >= (unsigned)__builtin_ctz(target->wave_size);
    return number % target->wave_size == 0;
}
