#include "analysis/search/facts.h"

#include "ir/attributes.h"
#include "ir/cycles.h"
#include "ir/libraries.h"
#include "sim/llvm/describe/literal.h"
#include "sim/llvm/describe/types.h"

#include <math.h>

enum { MAX_CONSTANTS = 256, MAX_SHAPES = 8, INDEX_DEPTH = 6 };

typedef struct {
    SearchFacts *facts;
    const Program *program;
    GPtrArray *local_arrays; // LLVMValueRef
    bool has_barrier;
} FactFinder;

static void add_constant(FactFinder *finder, LLVMValueRef constant)
{
    GArray *constants = finder->facts->constants;
    ScalarType type =
        scalar_type_of(program_function(finder->program, 0)->module, LLVMTypeOf(constant));
    if (has_members(LLVMTypeOf(constant)) || type.width == 1 || type.width > 64 ||
        constants->len == MAX_CONSTANTS)
        return;
    Word bits = literal_bits(constant);
    Number number = number_of_bits(bits, type);
    for (guint i = 0; i < constants->len; i++)
        if (g_array_index(constants, Number, i).is_float == number.is_float &&
            g_array_index(constants, Number, i).integer == number.integer)
            return;
    g_array_append_val(constants, number);
}

// The dimension that a call of one of OpenCL's or HIP's functions asks about, from 1; else 0.
static unsigned dimension_asked(LLVMValueRef call, const char *name)
{
    bool asks = strstr(name, "get_") &&
                (strstr(name, "_id") || strstr(name, "_size") || strstr(name, "num_groups"));
    LLVMValueRef first = asks && LLVMGetNumArgOperands(call) == 1 ? LLVMGetOperand(call, 0) : NULL;
    return !first ? 0 : LLVMIsAConstantInt(first) ? MIN(LLVMConstIntGetZExtValue(first), 2) + 1 : 1;
}

static void note_call(FactFinder *finder, const IrValue *call, bool is_own)
{
    SearchFacts *facts = finder->facts;
    LLVMValueRef callee = ir_callee(call->llvm);
    const char *name = callee ? ir_raw_name(callee) : "";
    bool is_item = g_str_has_prefix(name, "llvm.amdgcn.workitem.id."),
         is_group = g_str_has_prefix(name, "llvm.amdgcn.workgroup.id.");
    bool is_size = g_str_equal(name, "llvm.amdgcn.dispatch.ptr") ||
                   g_str_equal(name, "llvm.amdgcn.implicitarg.ptr");
    facts->uses_ids |= is_item || is_group || is_size;
    facts->uses_grid |= is_group || is_size;
    facts->tells_spaces |= g_str_has_prefix(name, "llvm.amdgcn.is.");
    finder->has_barrier |= g_str_has_prefix(name, "llvm.amdgcn.s.barrier");
    unsigned dimension = is_item || is_group ? (unsigned)(name[strlen(name) - 1] - 'x') + 1
                                             : dimension_asked(call->llvm, name);
    if (is_own)
        facts->dimensions = MAX(facts->dimensions, MIN(dimension, 3));
    if (is_own && !is_group)
        facts->block_dimensions = MAX(facts->block_dimensions, MIN(dimension, 3));
}

static bool comes_from_data(LLVMValueRef value, int depth)
{
    if (LLVMIsAArgument(value) || LLVMIsALoadInst(value))
        return true;
    bool computes =
        LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) || LLVMIsASelectInst(value);
    for (int i = 0; computes && depth && i < LLVMGetNumOperands(value); i++)
        if (comes_from_data(LLVMGetOperand(value, i), depth - 1))
            return true;
    return false;
}

static void note_operand(FactFinder *finder, LLVMValueRef operand)
{
    while (LLVMIsAConstantExpr(operand))
        operand = LLVMGetOperand(operand, 0);
    if (LLVMIsAConstantInt(operand) || LLVMIsAConstantFP(operand))
        add_constant(finder, operand);
    else if (LLVMIsAGlobalVariable(operand) &&
             LLVMGetPointerAddressSpace(LLVMTypeOf(operand)) == SPACE_LOCAL &&
             finder->local_arrays->len < MAX_SHAPES &&
             !g_ptr_array_find(finder->local_arrays, operand, NULL))
        g_ptr_array_add(finder->local_arrays, operand);
}

static void note_instruction(FactFinder *finder, const IrValue *value)
{
    SearchFacts *facts = finder->facts;
    for (int i = 0; i < LLVMGetNumOperands(value->llvm); i++) {
        note_operand(finder, LLVMGetOperand(value->llvm, i));
        facts->tests_null |=
            value->opcode == LLVMICmp && LLVMIsAConstantPointerNull(LLVMGetOperand(value->llvm, i));
        facts->has_variable_index |= value->opcode == LLVMGetElementPtr && i &&
                                     comes_from_data(LLVMGetOperand(value->llvm, i), INDEX_DEPTH);
    }
    for (uint32_t i = 1; value->opcode == LLVMSwitch && i < value->block->successor_count; i++)
        add_constant(finder, LLVMGetSwitchCaseValue(value->llvm, i));
    facts->tells_spaces |= value->opcode == LLVMAddrSpaceCast;
    facts->stops_poison |= value->opcode == LLVMSelect || value->opcode == LLVMFreeze;
    facts->has_floats |= LLVMCanValueUseFastMathFlags(value->llvm);
    facts->has_loop |= ir_cycles(value->function)->innermost[value->block->index] != NULL;
}

// A library's function for ids has the code of all three dimensions.
static bool is_id_function(const IrFunction *function)
{
    return ir_is_linked_in(function) ||
           (strstr(function->name, "get_") && function->argument_count == 1);
}

static void note_program(FactFinder *finder, const Program *program)
{
    finder->program = program;
    for (uint32_t i = 0; program && i < program_function_count(program); i++) {
        const IrFunction *function = program_function(program, i);
        bool is_own = !i || !is_id_function(function);
        for (uint32_t j = function->argument_count; j < function->value_count; j++) {
            if (function->values[j].opcode == LLVMCall)
                note_call(finder, &function->values[j], is_own);
            if (is_own)
                note_instruction(finder, &function->values[j]);
        }
    }
}

static void add_shape(SearchFacts *facts, const GpuTarget *target, uint64_t x, uint64_t y,
                      uint64_t z)
{
    if (!x || !y || MAX(x, y) > GPU_MAX_WORKGROUP_SIZE)
        return;
    BlockShape shape = {{x, y, z}};
    for (guint i = 0; i < facts->shapes->len; i++)
        if (memcmp(&shape, &g_array_index(facts->shapes, BlockShape, i), sizeof shape) == 0)
            return;
    if (facts->shapes->len < MAX_SHAPES && volume(shape.size) <= GPU_MAX_WORKGROUP_SIZE &&
        gpu_target_allows(target, shape.size))
        g_array_append_val(facts->shapes, shape);
}

// Tiles are padded, and have a border around them.
static uint64_t power_of_two_in(uint64_t count)
{
    return count ? (uint64_t)1 << last_lane(count) : 0;
}

static void add_shapes_of_array(SearchFacts *facts, const GpuTarget *target, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) != LLVMArrayTypeKind)
        return;
    LLVMTypeRef row = LLVMGetElementType(type);
    bool has_rows = LLVMGetTypeKind(row) == LLVMArrayTypeKind;
    uint64_t outer = LLVMGetArrayLength2(type), inner = has_rows ? LLVMGetArrayLength2(row) : 0;
    if (facts->block_dimensions == 1) {
        add_shape(facts, target, power_of_two_in(MAX(outer, inner)), 1, 1);
        add_shape(facts, target, MAX(outer, inner), 1, 1);
        add_shape(facts, target, power_of_two_in(MAX(outer, inner)) / 2, 1, 1);
        return;
    }
    if (!has_rows)
        inner = outer = (uint64_t)sqrt((double)outer);
    add_shape(facts, target, power_of_two_in(inner), power_of_two_in(outer), 1);
    add_shape(facts, target, inner, outer, 1);
    add_shape(facts, target, power_of_two_in(inner), power_of_two_in(outer) / 4, 1);
}

static void find_shapes(const FactFinder *finder, const GpuTarget *target)
{
    SearchFacts *facts = finder->facts;
    const uint32_t *required = target->required_size;
    add_shape(facts, target, required[0], required[1], required[2]);
    for (guint i = 0; i < finder->local_arrays->len; i++)
        add_shapes_of_array(facts, target, LLVMGlobalGetValueType(finder->local_arrays->pdata[i]));
    bool cooperates = finder->has_barrier || finder->local_arrays->len;
    // Triton and others give the one size that works as the upper bound.
    bool is_bounded = target->max_workgroup_size < GPU_MAX_WORKGROUP_SIZE;
    if (facts->block_dimensions == 3)
        add_shape(facts, target, 4, 4, 4);
    if (facts->block_dimensions > 1)
        add_shape(facts, target, cooperates ? 16 : 8, cooperates ? 16 : 8, 1);
    if (cooperates && facts->block_dimensions == 1)
        add_shape(facts, target, is_bounded ? target->max_workgroup_size : 256, 1, 1);
    if (facts->block_dimensions == 1)
        add_shape(facts, target, target->wave_size, 1, 1);
    if (!facts->shapes->len)
        add_shape(facts, target, target->max_workgroup_size, 1, 1);
}

SearchFacts kernel_facts_of(const Program *first, const Program *second)
{
    SearchFacts facts = {.dimensions = 1,
                         .block_dimensions = 1,
                         .shapes = g_array_new(false, false, sizeof(BlockShape)),
                         .constants = g_array_new(false, false, sizeof(Number))};
    g_autoptr(GPtrArray) local_arrays = g_ptr_array_new();
    FactFinder finder = {&facts, .local_arrays = local_arrays};
    note_program(&finder, first);
    note_program(&finder, second);
    for (uint32_t i = 0; second && i < program_signature(first)->parameter_count; i++)
        facts.stops_poison |= program_signature(second)->parameters[i].is_noundef &&
                              !program_signature(first)->parameters[i].is_noundef;
    find_shapes(&finder, &program_signature(first)->target);
    return facts;
}

void kernel_facts_clear(SearchFacts *facts)
{
    g_clear_pointer(&facts->shapes, g_array_unref);
    g_clear_pointer(&facts->constants, g_array_unref);
}
