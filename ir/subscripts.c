#include "ir/subscripts.h"

#include "ir/attributes.h"
#include "ir/dominators.h"
#include "ir/pointers.h"
#include "ir/position.h"
#include "ir/records.h"

#include <llvm-c/DebugInfo.h>

typedef struct {
    LLVMTypeRef holder; // as in IrSubscript
    bool has_bound;
} ArrayPlace;

static bool is_array(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

// clang steps into a struct or an array with two indices, of which the first is 0.
static bool steps_inside(LLVMValueRef pointer)
{
    return ir_is_gep(pointer) && LLVMGetNumOperands(pointer) == 3 &&
           LLVMIsAConstantInt(LLVMGetOperand(pointer, 1)) && LLVMIsNull(LLVMGetOperand(pointer, 1));
}

static bool is_pointer_arithmetic(LLVMValueRef pointer)
{
    return ir_is_gep(pointer) && LLVMGetNumOperands(pointer) == 2;
}

// The position of what a step leads to; all elements of an array are alike.
static unsigned member_of_step(LLVMValueRef step)
{
    return LLVMGetTypeKind(LLVMGetGEPSourceElementType(step)) == LLVMStructTypeKind
               ? LLVMConstIntGetZExtValue(LLVMGetOperand(step, 2))
               : 0;
}

// NULL if there is none.
static LLVMTypeRef type_of_member(LLVMTypeRef type, unsigned position)
{
    if (is_array(type))
        return LLVMGetElementType(type);
    return LLVMGetTypeKind(type) == LLVMStructTypeKind &&
                   position < LLVMCountStructElementTypes(type)
               ? LLVMStructGetTypeAtIndex(type, position)
               : NULL;
}

// Bytes after the member may be padding that clang has spelled out.
static bool is_last_member(LLVMTypeRef record, unsigned position)
{
    LLVMTypeRef next = type_of_member(record, position + 1);
    return !next || (ir_may_be_padding(next) && !type_of_member(record, position + 2));
}

// Looks for an array at the start of a member of `outer`. Steps to first members are folded away
// where the address is a constant.
static ArrayPlace find_array(LLVMTypeRef outer, unsigned position, LLVMTypeRef array)
{
    for (LLVMTypeRef inner; !ir_is_union(outer) && (inner = type_of_member(outer, position));
         outer = inner, position = 0) {
        if (inner == array && is_array(outer))
            return (ArrayPlace){NULL, true};
        if (inner == array)
            return (ArrayPlace){
                outer, LLVMGetArrayLength2(array) > 1 ||
                           (LLVMGetArrayLength2(array) && !is_last_member(outer, position))};
    }
    return (ArrayPlace){0};
}

// What holds the array that a step goes into. Behind a pointer that was loaded or cast may be a
// union.
static ArrayPlace place_of_array(LLVMValueRef step)
{
    LLVMTypeRef array = LLVMGetGEPSourceElementType(step);
    LLVMValueRef base = ir_without_casts(LLVMGetOperand(step, 0));
    if (!is_array(array))
        return (ArrayPlace){0};
    if (LLVMIsAGlobalVariable(base))
        return find_array(LLVMGlobalGetValueType(base), 0, array);
    if (is_pointer_arithmetic(base))
        return (ArrayPlace){NULL, LLVMGetGEPSourceElementType(base) == array};
    return steps_inside(base)
               ? find_array(LLVMGetGEPSourceElementType(base), member_of_step(base), array)
               : (ArrayPlace){0};
}

// Whether this is `s.a + i`. The start of a row often stands for the whole array, so rows do not
// count.
static bool adds_to_member(LLVMValueRef pointer)
{
    LLVMValueRef start = ir_without_casts(LLVMGetOperand(pointer, 0));
    return g_str_has_prefix(ir_raw_name(start), "arraydecay") && steps_inside(start) &&
           place_of_array(start).holder &&
           LLVMGetElementType(LLVMGetGEPSourceElementType(start)) ==
               LLVMGetGEPSourceElementType(pointer);
}

static bool is_surely_inside(const IrSubscript *subscript)
{
    return LLVMIsAConstantInt(subscript->index) &&
           LLVMConstIntGetZExtValue(subscript->index) < subscript->length;
}

// The one store among the uses of a variable's address, if all others are loads. False otherwise.
static bool find_only_store(LLVMValueRef address, LLVMValueRef *store)
{
    for (LLVMUseRef use = LLVMGetFirstUse(address); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != address && !*store)
            *store = user;
        else if (LLVMIsAAddrSpaceCastInst(user)
                     ? !find_only_store(user, store)
                     : !LLVMIsALoadInst(user) && !ir_is_intrinsic(user, "llvm.lifetime.start") &&
                           !ir_is_intrinsic(user, "llvm.lifetime.end"))
            return false;
    }
    return true;
}

// What a load gives, if it is from a variable that is set in one place before it; else the value.
static LLVMValueRef through_variable(const IrFunction *function, LLVMValueRef value)
{
    LLVMValueRef variable =
                     LLVMIsALoadInst(value) ? ir_without_casts(LLVMGetOperand(value, 0)) : NULL,
                 only = NULL;
    if (!variable || !LLVMIsAAllocaInst(variable) || !find_only_store(variable, &only) || !only)
        return value;
    const IrValue *load = ir_function_value(function, value),
                  *store = ir_function_value(function, only);
    bool comes_first = store->block == load->block
                           ? store->index < load->index
                           : ir_dominates(ir_dominators(function), store->block, load->block);
    LLVMValueRef stored = LLVMGetOperand(only, 0);
    return comes_first && LLVMTypeOf(stored) == LLVMTypeOf(value) ? stored : value;
}

// Returns the pointer that the subscripts start from.
static LLVMValueRef add_direct_subscripts(GArray *list, const IrFunction *function,
                                          LLVMValueRef pointer, const char *access)
{
    for (;;) {
        pointer = ir_without_casts(through_variable(function, ir_without_casts(pointer)));
        LLVMValueRef step = pointer;
        if (is_pointer_arithmetic(pointer) && adds_to_member(pointer))
            step = ir_without_casts(LLVMGetOperand(pointer, 0));
        if (!steps_inside(step))
            return pointer;
        ArrayPlace place = place_of_array(step);
        IrSubscript subscript = {
            LLVMGetOperand(pointer, LLVMGetNumOperands(pointer) - 1),
            place.has_bound ? LLVMGetArrayLength2(LLVMGetGEPSourceElementType(step)) : 0,
            place.holder, access};
        if (place.has_bound && !is_surely_inside(&subscript))
            g_array_append_val(list, subscript);
        pointer = LLVMGetOperand(step, 0);
    }
}

// Of a function such as operator[], which only returns the element that its arguments pick.
static void add_those_of_accessor(GArray *list, const IrFunction *accessor, LLVMValueRef call,
                                  const char *access)
{
    const IrValue *last = ir_block_terminator(accessor->blocks);
    if (last->opcode != LLVMRet || !ir_call_matches(call, accessor->llvm))
        return;
    g_autoptr(GArray) inner = g_array_new(false, false, sizeof(IrSubscript));
    add_direct_subscripts(inner, accessor, LLVMGetOperand(last->llvm, 0), access);
    for (guint i = 0; i < inner->len; i++) {
        IrSubscript subscript = g_array_index(inner, IrSubscript, i);
        bool is_widened = LLVMIsASExtInst(subscript.index) || LLVMIsAZExtInst(subscript.index);
        const IrValue *index = ir_function_value(
            accessor, through_variable(accessor, is_widened ? LLVMGetOperand(subscript.index, 0)
                                                            : subscript.index));
        if (!index || index->block)
            continue;
        subscript.index = LLVMGetOperand(call, index->index);
        if (!is_surely_inside(&subscript))
            g_array_append_val(list, subscript);
    }
}

static void add_subscripts(GArray *list, const IrValue *user, unsigned operand, const char *access)
{
    const IrFunction *function = user->function;
    LLVMValueRef start =
        add_direct_subscripts(list, function, LLVMGetOperand(user->llvm, operand), access);
    const IrFunction *accessor =
        LLVMIsACallInst(start) ? ir_module_function(function->module, ir_callee(start)) : NULL;
    if (accessor)
        add_those_of_accessor(list, accessor, start, access);
}

// OpenCL's atomic_add and atom_add, and HIP's atomicAdd, with their kin.
static bool calls_atomic(const IrValue *call)
{
    LLVMValueRef callee = ir_callee(call->llvm);
    const IrFunction *defined = ir_module_function(call->function->module, callee);
    return callee && LLVMGetNumArgOperands(call->llvm) &&
           g_regex_match_simple("^_Z[0-9]+atom(_|ic)", ir_raw_name(callee), G_REGEX_RAW, 0) &&
           !(defined && ir_function_is_in_main_file(defined));
}

static void add_those_of_call(GArray *list, const IrValue *call)
{
    LLVMValueRef llvm = call->llvm;
    if (!LLVMIsAMemIntrinsic(llvm)) {
        add_subscripts(list, call, 0, "atomic");
        if (list->len && !calls_atomic(call))
            g_array_set_size(list, 0);
    } else if (LLVMIsAConstantInt(LLVMGetOperand(llvm, 2)) &&
               !LLVMIsNull(LLVMGetOperand(llvm, 2))) {
        add_subscripts(list, call, 1, "load");
        add_subscripts(list, call, 0, "store");
    }
}

GArray *ir_subscripts(const IrValue *instruction)
{
    // The device libraries have no debug info, and come optimised.
    if (!LLVMGetSubprogram(instruction->function->llvm))
        return NULL;
    g_autoptr(GArray) list = g_array_new(false, false, sizeof(IrSubscript));
    switch (instruction->opcode) {
    case LLVMLoad: add_subscripts(list, instruction, 0, "load"); break;
    case LLVMStore: add_subscripts(list, instruction, 1, "store"); break;
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: add_subscripts(list, instruction, 0, "atomic"); break;
    case LLVMCall: add_those_of_call(list, instruction); break;
    default: break;
    }
    return list->len ? g_steal_pointer(&list) : NULL;
}
