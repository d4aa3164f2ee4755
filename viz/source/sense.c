#include "viz/source/sense.h"

#include "ir/cycles.h"
#include "ir/position.h"
#include "viz/source/syntax.h"

#include <llvm-c/DebugInfo.h>

// A successor may only lead on to the block that tells, as a loop's preheader does.
enum { MAX_FOLLOWED_BLOCKS = 3, MAX_OPERAND_DEPTH = 4 };

typedef struct {
    const IrValue *branch;
    SourceText *text;
    const char *file;
    LLVMMetadataRef inlined_at; // of the branch
} SenseQuery;

// Where an instruction stands in the same inlined copy of the branch's function, or NO_TOKEN.
static uint32_t token_of(const SenseQuery *query, const IrValue *value)
{
    LLVMMetadataRef location = value->block ? LLVMInstructionGetDebugLoc(value->llvm) : NULL;
    while (location && LLVMDILocationGetInlinedAt(location) != query->inlined_at)
        location = LLVMDILocationGetInlinedAt(location);
    FilePosition position =
        location ? ir_location_position(value->function->module, location) : (FilePosition){0};
    return g_strcmp0(position.file, query->file) == 0 ? source_token_at(query->text, position)
                                                      : NO_TOKEN;
}

// What stands at a closing brace is shared by all ways out of it.
static bool has_code_in(const SenseQuery *query, const IrBlock *block, TokenRange range)
{
    for (uint32_t i = block->phi_count; i < block->instruction_count; i++) {
        uint32_t token = token_of(query, &block->instructions[i]);
        if (token_range_has(range, token) && !source_token_is(query->text, token, "}"))
            return true;
    }
    return false;
}

// 0 if a block does not lead straight to code in the range, and the more the sooner it does.
static int nearness(const SenseQuery *query, const IrBlock *block, TokenRange range)
{
    for (int left = MAX_FOLLOWED_BLOCKS; left > 0; left--, block = block->successors[0]) {
        if (has_code_in(query, block, range))
            return left;
        if (block->successor_count != 1)
            break;
    }
    return 0;
}

// Positive if the first successor is the way of a true condition, negative if the second is.
static int compare_ways(const SenseQuery *query, const Choice *choice)
{
    const IrBlock *block = query->branch->block;
    IrBlock *const *ways = block->successors;
    int order =
        nearness(query, ways[0], choice->when_true) - nearness(query, ways[1], choice->when_true);
    if (!order)
        order = nearness(query, ways[1], choice->when_false) -
                nearness(query, ways[0], choice->when_false);
    const IrCycles *cycles = ir_cycles(block->function);
    const IrCycle *cycle = cycles->innermost[block->index];
    if (order || choice->kind == CHOICE_PLAIN || !cycle)
        return order;
    int stays =
        ir_cycle_contains(cycles, cycle, ways[0]) - ir_cycle_contains(cycles, cycle, ways[1]);
    return choice->kind == CHOICE_LOOP ? stays : -stays;
}

// Whether a condition has parts from another choice, which the optimizer has merged with this.
static bool is_merged(const SenseQuery *query, const Choice *choice, LLVMValueRef llvm, int depth)
{
    const IrValue *value = ir_function_value(query->branch->function, llvm);
    if (!value || depth == MAX_OPERAND_DEPTH)
        return false;
    if (value->opcode == LLVMAnd || value->opcode == LLVMOr || value->opcode == LLVMSelect) {
        for (int i = 0; i < LLVMGetNumOperands(llvm); i++)
            if (is_merged(query, choice, LLVMGetOperand(llvm, i), depth + 1))
                return true;
        return false;
    }
    uint32_t token = token_of(query, value);
    g_autoptr(GPtrArray) others = source_choices_at(query->text, token);
    return depth && others->len && !token_range_has(choice->head, token);
}

BranchSense branch_sense(SourceFiles *files, const IrValue *branch)
{
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(branch->llvm);
    if (!location || branch->opcode != IR_BRANCH || branch->block->successor_count != 2)
        return (BranchSense){0};
    FilePosition position = ir_location_position(branch->function->module, location);
    SenseQuery query = {branch, source_files_get(files, position), position.file,
                        LLVMDILocationGetInlinedAt(location)};
    g_autoptr(GPtrArray) choices =
        query.text ? source_choices_at(query.text, source_token_at(query.text, position)) : NULL;
    for (guint i = 0; choices && i < choices->len; i++) {
        const Choice *choice = choices->pdata[i];
        int order = compare_ways(&query, choice);
        if (order)
            return (BranchSense){true, order < 0,
                                 is_merged(&query, choice, ir_branch_condition(branch), 0)
                                     ? NULL
                                     : source_quote(query.text, choice->condition)};
    }
    return (BranchSense){0};
}
