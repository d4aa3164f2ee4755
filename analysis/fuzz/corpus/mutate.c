// Small changes to real code. A test is written for one rule of the compiler, so its neighbours lie
// at the edge of that rule.
#include "analysis/fuzz/corpus/corpus.h"

#include "ir/attributes.h"
#include "ir/dominators.h"
#include "ir/intrinsics.h"

enum { TRIES = 30 };

typedef struct {
    const IrValue *value; // the instruction to change
    Random *random;
    LLVMBuilderRef builder; // it stands just before that
} Mutation;

static const LLVMOpcode integer_opcodes[] = {LLVMAdd, LLVMSub, LLVMMul,  LLVMAnd, LLVMOr,
                                             LLVMXor, LLVMShl, LLVMLShr, LLVMAShr};
static const LLVMOpcode real_opcodes[] = {LLVMFAdd, LLVMFSub, LLVMFMul};

static LLVMTypeRef element_of(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

// That of the elements; TYPE_VOID for what is no number.
static FuzzType number_type(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(element_of(type))) {
    case LLVMIntegerTypeKind: return INTEGER_OF(MIN(LLVMGetIntTypeWidth(element_of(type)), 128));
    case LLVMHalfTypeKind:
    case LLVMBFloatTypeKind:
    case LLVMFloatTypeKind:
    case LLVMDoubleTypeKind: return TYPE_FLOAT;
    default: return TYPE_VOID;
    }
}

static LLVMValueRef scalar_constant(LLVMTypeRef type, Term term)
{
    if (type_is_real(term.type))
        return LLVMConstReal(type, term.real);
    unsigned width = MIN(LLVMGetIntTypeWidth(type), 64);
    return LLVMConstInt(type, (uint64_t)term.value & (uint64_t)low_bits(width), false);
}

// Below `limit` unless that is 0.
static LLVMValueRef draw_constant(Random *random, LLVMTypeRef type, unsigned limit)
{
    bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind, is_splat = chance(random, 50);
    unsigned count = is_vector ? LLVMGetVectorSize(type) : 1;
    g_autofree LLVMValueRef *elements = g_new(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        elements[i] = i && is_splat
                          ? elements[0]
                          : scalar_constant(element_of(type),
                                            limit ? word((int32_t)random_below(random, limit))
                                                  : term_draw_constant(random, number_type(type)));
    return is_vector ? LLVMConstVector(elements, count) : elements[0];
}

static bool is_shift(LLVMOpcode opcode)
{
    return opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr;
}

// Whether any number may stand there. Addresses and an intrinsic's modes stay as they are.
static bool is_free_operand(const IrValue *value, unsigned position)
{
    LLVMValueRef operand = LLVMGetOperand(value->llvm, position);
    LLVMValueRef callee = ir_callee(value->llvm);
    if (!number_type(LLVMTypeOf(operand)) || value->opcode == LLVMGetElementPtr ||
        value->opcode == LLVMAlloca || value->opcode == LLVMPHI ||
        (value->opcode == LLVMSwitch && position))
        return false;
    // Such a transfer is written out in full, however long it is.
    if (ir_is_intrinsic(value->llvm, "llvm.memcpy.inline") ||
        ir_is_intrinsic(value->llvm, "llvm.memset.inline"))
        return false;
    return value->opcode != LLVMCall ||
           (callee && !ir_attribute(value->llvm, position + 1, "immarg") &&
            !ir_attribute(value->llvm, position + 1, "inreg") &&
            !ir_operand_has_role(ir_intrinsic_of(value->llvm), position, ROLE_UNIFORM));
}

static bool replace(const Mutation *mutation, LLVMValueRef with)
{
    LLVMReplaceAllUsesWith(mutation->value->llvm, with);
    LLVMInstructionEraseFromParent(mutation->value->llvm);
    return true;
}

static bool change_operation(const Mutation *mutation)
{
    LLVMValueRef old = mutation->value->llvm;
    LLVMOpcode opcode = mutation->value->opcode;
    LLVMBuilderRef builder = mutation->builder;
    Random *random = mutation->random;
    if (LLVMIsABinaryOperator(old)) {
        // Most numbers are too large to shift by.
        bool is_real = type_is_real(number_type(LLVMTypeOf(old)));
        LLVMOpcode other = is_real            ? ONE_OF(random, real_opcodes)
                           : is_shift(opcode) ? integer_opcodes[6 + random_below(random, 3)]
                                              : integer_opcodes[random_below(random, 6)];
        return replace(mutation, LLVMBuildBinOp(builder, other, LLVMGetOperand(old, 0),
                                                LLVMGetOperand(old, 1), ""));
    }
    if (opcode == LLVMICmp)
        return replace(mutation,
                       LLVMBuildICmp(builder, random_between(random, LLVMIntEQ, LLVMIntSLE),
                                     LLVMGetOperand(old, 0), LLVMGetOperand(old, 1), ""));
    if (opcode == LLVMFCmp)
        return replace(mutation,
                       LLVMBuildFCmp(builder, random_between(random, LLVMRealOEQ, LLVMRealUNE),
                                     LLVMGetOperand(old, 0), LLVMGetOperand(old, 1), ""));
    static const LLVMOpcode twins[][2] = {
        {LLVMZExt, LLVMSExt}, {LLVMUIToFP, LLVMSIToFP}, {LLVMFPToUI, LLVMFPToSI}};
    for (size_t i = 0; i < G_N_ELEMENTS(twins); i++)
        if (opcode == twins[i][0] || opcode == twins[i][1])
            return replace(mutation, LLVMBuildCast(builder, twins[i][opcode == twins[i][0]],
                                                   LLVMGetOperand(old, 0), LLVMTypeOf(old), ""));
    return false;
}

// Another value of the type that is at hand, or NULL.
static LLVMValueRef find_value(const Mutation *mutation, LLVMValueRef like)
{
    const IrValue *user = mutation->value;
    const IrFunction *function = user->function;
    LLVMValueRef found = NULL;
    for (uint32_t i = 0, seen = 0; i < function->value_count; i++) {
        const IrValue *value = &function->values[i];
        bool is_at_hand = !value->block ||
                          (value->block == user->block
                               ? i < user->index
                               : ir_dominates(ir_dominators(function), value->block, user->block));
        if (is_at_hand && value->llvm != like && LLVMTypeOf(value->llvm) == LLVMTypeOf(like) &&
            random_below(mutation->random, ++seen) == 0)
            found = value->llvm;
    }
    return found;
}

static LLVMValueRef call_intrinsic(const Mutation *mutation, const char *name, LLVMTypeRef overload,
                                   LLVMValueRef *arguments, unsigned count)
{
    LLVMValueRef callee = LLVMGetIntrinsicDeclaration(mutation->value->function->module->llvm,
                                                      LLVMLookupIntrinsicID(name, strlen(name)),
                                                      &overload, overload != NULL);
    return LLVMBuildCall2(mutation->builder, LLVMGlobalGetValueType(callee), callee, arguments,
                          count, "");
}

// The same value in some lanes, and another in the rest.
static LLVMValueRef make_divergent(const Mutation *mutation, LLVMValueRef operand)
{
    LLVMTypeRef word_type = LLVMInt32TypeInContext(mutation->value->function->module->context);
    LLVMValueRef lane =
        call_intrinsic(mutation, "llvm.amdgcn.mbcnt.lo", NULL,
                       (LLVMValueRef[]){LLVMConstAllOnes(word_type), LLVMConstNull(word_type)}, 2);
    LLVMValueRef is_low = LLVMBuildICmp(mutation->builder, LLVMIntULT, lane,
                                        draw_constant(mutation->random, word_type, 32), "");
    return LLVMBuildSelect(mutation->builder, is_low,
                           draw_constant(mutation->random, LLVMTypeOf(operand), 0), operand, "");
}

static LLVMValueRef wrap(const Mutation *mutation, LLVMValueRef operand)
{
    Random *random = mutation->random;
    LLVMTypeRef type = LLVMTypeOf(operand);
    bool is_real = type_is_real(number_type(type));
    if (is_real && chance(random, 60))
        return chance(random, 60) ? LLVMBuildFNeg(mutation->builder, operand, "")
                                  : call_intrinsic(mutation, "llvm.fabs", type, &operand, 1);
    LLVMOpcode opcode = is_real ? ONE_OF(random, real_opcodes) : ONE_OF(random, integer_opcodes);
    LLVMValueRef other =
        !is_shift(opcode) && chance(random, 25) ? find_value(mutation, operand) : NULL;
    return LLVMBuildBinOp(
        mutation->builder, opcode, operand,
        other ? other
              : draw_constant(random, type, is_shift(opcode) ? type_width(number_type(type)) : 0),
        "");
}

static LLVMValueRef change_constant(const Mutation *mutation, LLVMValueRef operand,
                                    unsigned position)
{
    Random *random = mutation->random;
    LLVMTypeRef type = LLVMTypeOf(operand);
    if (is_shift(mutation->value->opcode) && position == 1)
        return draw_constant(random, type, type_width(number_type(type)));
    if (!LLVMIsAConstantInt(operand) || type != element_of(type) || chance(random, 50))
        return draw_constant(random, type, 0);
    return LLVMConstAdd(operand, scalar_constant(type, word(chance(random, 50) ? 1 : -1)));
}

static bool change_operand(const Mutation *mutation, unsigned position)
{
    LLVMValueRef operand = LLVMGetOperand(mutation->value->llvm, position);
    unsigned way = random_below(mutation->random, 100);
    LLVMValueRef other = way < (LLVMIsConstant(operand) ? 75 : 15)
                             ? change_constant(mutation, operand, position)
                         : way < 35 || way >= 90 ? find_value(mutation, operand)
                         : way < 78              ? wrap(mutation, operand)
                                                 : make_divergent(mutation, operand);
    if (other)
        LLVMSetOperand(mutation->value->llvm, position, other);
    return other;
}

static bool swap_operands(const Mutation *mutation, unsigned position)
{
    LLVMValueRef llvm = mutation->value->llvm, left = LLVMGetOperand(llvm, position - 1),
                 right = LLVMGetOperand(llvm, position);
    if (!is_free_operand(mutation->value, position - 1) || LLVMTypeOf(left) != LLVMTypeOf(right) ||
        is_shift(mutation->value->opcode))
        return false;
    LLVMSetOperand(llvm, position - 1, right);
    LLVMSetOperand(llvm, position, left);
    return true;
}

static bool try_mutation(const Mutation *mutation)
{
    Random *random = mutation->random;
    unsigned count = LLVMGetNumOperands(mutation->value->llvm),
             position = random_below(random, MAX(count, 1));
    if (chance(random, 25))
        return change_operation(mutation);
    if (!count || !is_free_operand(mutation->value, position))
        return false;
    return position && chance(random, 12) ? swap_operands(mutation, position)
                                          : change_operand(mutation, position);
}

void mutate_function(const IrFunction *function, Random *random)
{
    Mutation mutation = {NULL, random, ir_builder_new(function->module->llvm)};
    for (unsigned tries = 0; tries < TRIES; tries++) {
        mutation.value = &function->values[random_between(random, function->argument_count,
                                                          function->value_count - 1)];
        LLVMPositionBuilderBefore(mutation.builder, mutation.value->llvm);
        if (try_mutation(&mutation))
            break;
    }
    LLVMDisposeBuilder(mutation.builder);
}
