#include "ir/tokens.h"

#include "ir/attributes.h"
#include "ir/cycles.h"

#include <string.h>

#define CONVERGENCE "llvm.experimental.convergence."
#define CONTROL_BUNDLE "convergencectrl"

// A token that is live somewhere in a block.
typedef struct {
    const IrValue *token;
    uint32_t last_use; // a value's index; UINT32_MAX if it is live at the block's end too
} LiveToken;

struct IrLiveTokens {
    GPtrArray *by_block; // GArray of LiveToken
};

bool ir_is_token(const IrValue *value)
{
    size_t length;
    const char *name = value->opcode == LLVMCall ? ir_intrinsic_name(value->llvm, &length) : NULL;
    return name && g_str_has_prefix(name, CONVERGENCE);
}

const IrValue *ir_control_token(const IrValue *value)
{
    const IrValue *token = NULL;
    for (unsigned i = 0; value->opcode == LLVMCall && i < LLVMGetNumOperandBundles(value->llvm);
         i++) {
        LLVMOperandBundleRef bundle = LLVMGetOperandBundleAtIndex(value->llvm, i);
        size_t length;
        const char *tag = LLVMGetOperandBundleTag(bundle, &length);
        if (length == strlen(CONTROL_BUNDLE) && memcmp(tag, CONTROL_BUNDLE, length) == 0)
            token = ir_function_value(value->function, LLVMGetOperandBundleArgAtIndex(bundle, 0));
        LLVMDisposeOperandBundle(bundle);
    }
    return token;
}

static bool is_reachable(const IrBlock *block)
{
    return ir_cycles(block->function)->position[block->index] != IR_UNREACHABLE;
}

// Tokens of unreachable code may name each other in a circle.
const IrValue *ir_root_token(const IrValue *value)
{
    const IrValue *root = NULL;
    while (is_reachable(value->block) && (value = ir_control_token(value)))
        root = value;
    return root;
}

static bool extends_cycle(const IrValue *user)
{
    const IrCycles *cycles = ir_cycles(user->function);
    const IrValue *token = ir_control_token(user);
    const IrCycle *cycle = token ? cycles->innermost[token->block->index] : NULL;
    return cycle && is_reachable(user->block) && !ir_cycle_contains(cycles, cycle, user->block);
}

// True if it is news that the token is live at the block's start.
static bool note_live(IrLiveTokens *live, const IrBlock *block, LiveToken use)
{
    GArray *tokens = live->by_block->pdata[block->index];
    if (!is_reachable(block))
        return false;
    for (guint i = 0; i < tokens->len; i++) {
        LiveToken *known = &g_array_index(tokens, LiveToken, i);
        if (known->token == use.token) {
            known->last_use = MAX(known->last_use, use.last_use);
            return false;
        }
    }
    g_array_append_val(tokens, use);
    return block != use.token->block;
}

static void add_use(IrLiveTokens *live, const IrValue *user, const IrValue *token)
{
    g_autoptr(GPtrArray) work = g_ptr_array_new();
    if (note_live(live, user->block, (LiveToken){token, user->index}))
        g_ptr_array_add(work, user->block);
    while (work->len) {
        const IrBlock *block = work->pdata[--work->len];
        for (uint32_t i = 0; i < block->predecessor_count; i++)
            if (note_live(live, block->predecessors[i], (LiveToken){token, UINT32_MAX}))
                g_ptr_array_add(work, block->predecessors[i]);
    }
}

// A token that is made while lanes are apart keeps them apart too, so all count but the entry
// block's.
IrLiveTokens *ir_live_tokens_new(const IrFunction *function)
{
    bool extends = false;
    for (uint32_t i = function->argument_count; i < function->value_count; i++)
        extends |= extends_cycle(&function->values[i]);
    if (!extends)
        return NULL;

    IrLiveTokens *live = g_new(IrLiveTokens, 1);
    live->by_block = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (uint32_t i = 0; i < function->block_count; i++)
        g_ptr_array_add(live->by_block, g_array_new(false, false, sizeof(LiveToken)));
    for (uint32_t i = function->argument_count; i < function->value_count; i++) {
        const IrValue *token = ir_control_token(&function->values[i]);
        if (token && token->block->index != 0)
            add_use(live, &function->values[i], token);
    }
    return live;
}

void ir_live_tokens_free(IrLiveTokens *live)
{
    if (live)
        g_ptr_array_unref(live->by_block);
    g_free(live);
}

GPtrArray *ir_tokens_before(const IrLiveTokens *live, const IrValue *instruction)
{
    const GArray *tokens = live->by_block->pdata[instruction->block->index];
    GPtrArray *before = g_ptr_array_new();
    for (guint i = 0; i < tokens->len; i++) {
        LiveToken known = g_array_index(tokens, LiveToken, i);
        if (known.last_use >= instruction->index &&
            (known.token->block != instruction->block || known.token < instruction))
            g_ptr_array_add(before, (void *)known.token);
    }
    return before;
}

static bool is_convergent_call(const IrValue *value)
{
    return value->opcode == LLVMCall &&
           ir_attribute(value->llvm, LLVMAttributeFunctionIndex, "convergent");
}

bool ir_lanes_rejoin_at(const IrLiveTokens *live, const IrValue *instruction)
{
    if (!is_convergent_call(instruction) || instruction == instruction->block->instructions)
        return false;
    const IrValue *earlier = instruction - 1;
    while (earlier != instruction->block->instructions && !is_convergent_call(earlier))
        earlier--;
    const GArray *tokens = live->by_block->pdata[instruction->block->index];
    for (guint i = 0; i < tokens->len; i++)
        if (g_array_index(tokens, LiveToken, i).last_use == earlier->index)
            return true;
    return false;
}
