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

// The place that holds the value or block, or the empty one that would. Each operand of each
// instruction is looked up several times, so a GHashTable shows in profiles.
static void **place_of(const IrFunction *function, const void *llvm)
{
    _Static_assert(offsetof(IrValue, llvm) == 0 && offsetof(IrBlock, llvm) == 0,
                   "each starts with its key");
    for (size_t at = (uintptr_t)llvm * 0x9e3779b97f4a7c15 >> 32;; at++) {
        void **place = &function->by_llvm[at & function->by_llvm_mask];
        if (!*place || memcmp(*place, (const void *)&llvm, sizeof llvm) == 0)
            return place;
    }
}

static IrValue *add_value(IrFunction *function, IrBlock *block, LLVMValueRef llvm)
{
    IrValue *value = &function->values[function->value_count];
    *value = (IrValue){.llvm = llvm,
                       .function = function,
                       .block = block,
                       .index = function->value_count++,
                       .opcode = block ? ir_opcode(llvm) : 0};
    *place_of(function, llvm) = value;
    return value;
}

static void add_block(IrFunction *function, LLVMBasicBlockRef llvm)
{
    IrBlock *block = &function->blocks[function->block_count];
    *block = (IrBlock){.llvm = llvm,
                       .function = function,
                       .index = function->block_count++,
                       .instructions = &function->values[function->value_count]};
    *place_of(function, llvm) = block;
    for (LLVMValueRef at = LLVMGetFirstInstruction(llvm); at; at = LLVMGetNextInstruction(at)) {
        block->phi_count += add_value(function, block, at)->opcode == LLVMPHI;
        block->instruction_count++;
    }
}

// Each block's edges come in the order of its successors.
static void link_blocks(IrFunction *function, const IrEdge *edges, uint32_t edge_count)
{
    IrBlock *blocks = function->blocks,
            **next = function->edges = g_new(IrBlock *, 2 * edge_count + 1);
    for (const IrEdge *edge = edges; edge < edges + edge_count; edge++) {
        blocks[edge->from].successor_count++;
        blocks[edge->to].predecessor_count++;
    }
    for (IrBlock *block = blocks; block < blocks + function->block_count; block++) {
        block->successors = next;
        block->predecessors = next += block->successor_count;
        next += block->predecessor_count;
        block->successor_count = block->predecessor_count = 0;
    }
    for (const IrEdge *edge = edges; edge < edges + edge_count; edge++) {
        IrBlock *from = &blocks[edge->from], *to = &blocks[edge->to];
        from->successors[from->successor_count++] = to;
        to->predecessors[to->predecessor_count++] = from;
    }
}

static void link_by_terminators(IrFunction *function)
{
    g_autoptr(GArray) edges =
        g_array_sized_new(false, false, sizeof(IrEdge), 2 * function->block_count);
    for (uint32_t from = 0; from < function->block_count; from++) {
        LLVMValueRef terminator = ir_block_terminator(&function->blocks[from])->llvm;
        for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
            IrEdge edge = {from,
                           ir_function_block(function, LLVMGetSuccessor(terminator, i))->index};
            g_array_append_val(edges, edge);
        }
    }
    link_blocks(function, (const IrEdge *)edges->data, edges->len);
}

IrFunction *ir_function_of_edges(uint32_t block_count, const IrEdge *edges, uint32_t edge_count)
{
    IrFunction *function = g_new(IrFunction, 1);
    *function = (IrFunction){.blocks = g_new(IrBlock, block_count), .block_count = block_count};
    for (uint32_t i = 0; i < block_count; i++)
        function->blocks[i] = (IrBlock){.function = function, .index = i};
    link_blocks(function, edges, edge_count);
    return function;
}

IrFunction *ir_function_new(IrModule *module, LLVMValueRef llvm, uint32_t index)
{
    size_t values = LLVMCountParams(llvm) + count_instructions(llvm),
           blocks = LLVMCountBasicBlocks(llvm),
           places = (size_t)2 << g_bit_storage(values + blocks);
    IrFunction *function = g_new(IrFunction, 1);
    *function = (IrFunction){.llvm = llvm,
                             .module = module,
                             .index = index,
                             .name = name_of(llvm),
                             .argument_count = LLVMCountParams(llvm),
                             .blocks = g_new(IrBlock, blocks),
                             .values = g_new(IrValue, values),
                             .by_llvm = g_new0(void *, places),
                             .by_llvm_mask = places - 1};
    for (uint32_t i = 0; i < function->argument_count; i++)
        add_value(function, NULL, LLVMGetParam(llvm, i));
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(llvm); block;
         block = LLVMGetNextBasicBlock(block))
        add_block(function, block);
    link_by_terminators(function);
    return function;
}

void ir_function_free(IrFunction *function)
{
    ir_dominators_free(function->dominators);
    ir_dominators_free(function->post_dominators);
    ir_cycles_free(function->cycles);
    g_free(function->by_llvm);
    g_free(function->edges);
    g_free(function->blocks);
    g_free(function->values);
    g_free(function->name);
    g_free(function);
}

IrValue *ir_function_value(const IrFunction *function, LLVMValueRef llvm)
{
    IrValue *found = *place_of(function, llvm);
    bool is_value =
        (uintptr_t)found - (uintptr_t)function->values < function->value_count * sizeof *found;
    return is_value ? found : NULL;
}

IrBlock *ir_function_block(const IrFunction *function, LLVMBasicBlockRef llvm)
{
    return *place_of(function, llvm);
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
