#include "ir/function.h"

#include "ir/cycles.h"
#include "ir/dominators.h"

const char *ir_raw_name(LLVMValueRef value)
{
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

// Nameless globals are numbered in printing order: variables, aliases, then functions.
static char *name_of(LLVMValueRef function)
{
    if (*ir_raw_name(function))
        return g_strdup(ir_raw_name(function));
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    unsigned slot = 0;
    for (LLVMValueRef at = LLVMGetFirstGlobal(module); at; at = LLVMGetNextGlobal(at))
        slot += !*ir_raw_name(at);
    for (LLVMValueRef at = LLVMGetFirstGlobalAlias(module); at; at = LLVMGetNextGlobalAlias(at))
        slot += !*ir_raw_name(at);
    for (LLVMValueRef at = LLVMGetPreviousFunction(function); at; at = LLVMGetPreviousFunction(at))
        slot += !*ir_raw_name(at);
    return g_strdup_printf("%u", slot);
}

static uint32_t count_instructions(LLVMValueRef function)
{
    uint32_t count = 0;
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
            count++;
    return count;
}

static IrValue *add_value(IrFunction *function, IrBlock *block, LLVMValueRef llvm)
{
    IrValue *value = &function->values[function->value_count];
    *value = (IrValue){.llvm = llvm,
                       .function = function,
                       .block = block,
                       .index = function->value_count++,
                       .opcode = block ? ir_opcode(llvm) : 0};
    g_hash_table_insert(function->by_llvm, llvm, value);
    return value;
}

static void add_block(IrFunction *function, LLVMBasicBlockRef llvm)
{
    IrBlock *block = &function->blocks[function->block_count];
    *block = (IrBlock){.llvm = llvm,
                       .function = function,
                       .index = function->block_count++,
                       .instructions = &function->values[function->value_count]};
    g_hash_table_insert(function->by_llvm, llvm, block);
    for (LLVMValueRef at = LLVMGetFirstInstruction(llvm); at; at = LLVMGetNextInstruction(at)) {
        block->phi_count += add_value(function, block, at)->opcode == LLVMPHI;
        block->instruction_count++;
    }
    block->successor_count = LLVMGetNumSuccessors(ir_block_terminator(block)->llvm);
}

static void link_blocks(IrFunction *function)
{
    IrBlock *const end = function->blocks + function->block_count;
    size_t edge_count = 0;
    for (IrBlock *block = function->blocks; block < end; block++)
        edge_count += block->successor_count;
    IrBlock **next = function->edges = g_new(IrBlock *, 2 * edge_count + 1);
    for (IrBlock *block = function->blocks; block < end; block++) {
        block->successors = next;
        for (uint32_t i = 0; i < block->successor_count; i++, next++) {
            *next =
                ir_function_block(function, LLVMGetSuccessor(ir_block_terminator(block)->llvm, i));
            (*next)->predecessor_count++;
        }
    }
    for (IrBlock *block = function->blocks; block < end; block++) {
        block->predecessors = next;
        next += block->predecessor_count;
        block->predecessor_count = 0;
    }
    for (IrBlock *block = function->blocks; block < end; block++) {
        for (uint32_t i = 0; i < block->successor_count; i++) {
            IrBlock *successor = block->successors[i];
            successor->predecessors[successor->predecessor_count++] = block;
        }
    }
}

IrFunction *ir_function_new(IrModule *module, LLVMValueRef llvm, uint32_t index)
{
    IrFunction *function = g_new(IrFunction, 1);
    *function = (IrFunction){.llvm = llvm,
                             .module = module,
                             .index = index,
                             .name = name_of(llvm),
                             .argument_count = LLVMCountParams(llvm),
                             .blocks = g_new(IrBlock, LLVMCountBasicBlocks(llvm)),
                             .by_llvm = g_hash_table_new(NULL, NULL)};
    function->values = g_new(IrValue, function->argument_count + count_instructions(llvm));
    for (uint32_t i = 0; i < function->argument_count; i++)
        add_value(function, NULL, LLVMGetParam(llvm, i));
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(llvm); block;
         block = LLVMGetNextBasicBlock(block))
        add_block(function, block);
    link_blocks(function);
    return function;
}

void ir_function_free(IrFunction *function)
{
    ir_dominators_free(function->dominators);
    ir_dominators_free(function->post_dominators);
    ir_cycles_free(function->cycles);
    g_hash_table_unref(function->by_llvm);
    g_free(function->edges);
    g_free(function->blocks);
    g_free(function->values);
    g_free(function->name);
    g_free(function);
}

IrValue *ir_function_value(const IrFunction *function, LLVMValueRef llvm)
{
    return LLVMValueIsBasicBlock(llvm) ? NULL : g_hash_table_lookup(function->by_llvm, llvm);
}

IrBlock *ir_function_block(const IrFunction *function, LLVMBasicBlockRef llvm)
{
    return g_hash_table_lookup(function->by_llvm, llvm);
}

bool ir_value_has_result(const IrValue *value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value->llvm)) != LLVMVoidTypeKind;
}

LLVMValueRef ir_branch_condition(const IrValue *value)
{
    if (value->opcode == LLVMSwitch)
        return LLVMGetOperand(value->llvm, 0);
    bool is_conditional = value->opcode == IR_BRANCH && value->block->successor_count == 2;
    return is_conditional ? LLVMGetCondition(value->llvm) : NULL;
}
