// Keeps the lanes of different rounds apart where a convergence token extends its cycle.
#include "sim/llvm/lower/builder.h"

uint32_t count_rejoins(const LowerBuilder *b, const IrBlock *block)
{
    uint32_t count = 0;
    for (uint32_t i = 0; b->live_tokens && i < block->instruction_count; i++)
        count += ir_lanes_rejoin_at(b->live_tokens, &block->instructions[i]);
    return count;
}

// As a value it is zero, which observers take for uniform.
RegisterList lower_token(LowerBuilder *b, LLVMValueRef call)
{
    if (b->live_tokens)
        b->tokens[b->origin->index] =
            builder_emit_value(b, run_new_token, integer_type(64), (Op){0});
    return builder_single(
        b, builder_constant(b, scalar_type_of(b->module, LLVMTypeOf(call)), defined_lane(0)));
}

void emit_split(LowerBuilder *b, uint32_t slot)
{
    g_autoptr(GPtrArray) live = b->live_tokens ? ir_tokens_before(b->live_tokens, b->origin) : NULL;
    if (!live || !live->len)
        return;
    RegisterList tokens = builder_new_list(b, live->len);
    for (guint i = 0; i < live->len; i++)
        tokens.regs[i] = b->tokens[((const IrValue *)live->pdata[i])->index];
    builder_emit(b, run_split_by_tokens, (Op){.inputs = tokens, .immediate = slot});
}

void emit_rejoin(LowerBuilder *b, uint32_t *slot)
{
    if (!b->live_tokens || !ir_lanes_rejoin_at(b->live_tokens, b->origin))
        return;
    builder_emit(b, run_rejoin, (Op){.immediate = ++*slot});
    b->code->slots[*slot] = (CodeSlot){.block = b->origin->block, .first_op = b->ops->len};
    emit_split(b, *slot);
}
