// Moves to the start of the entry function what depends only on the launch: its arguments and its
// packets. A wave that takes over the frame of an earlier one can then skip those ops.
#include "sim/llvm/lower/builder.h"

#include "sim/memory/slots.h"

enum { MAX_PACKET_OFFSET = 1 << 16 };

typedef enum __attribute__((packed)) {
    VARIES,
    INVARIANT,
    INVARIANT_IN_PACKET, // a pointer
} Invariance;

static bool is_argument(const VirtualRegister *virtual)
{
    return virtual->is_shared && !virtual->home;
}

static Invariance invariance_of(const LowerBuilder *b, const Invariance *known, Reg reg)
{
    const VirtualRegister *virtual = builder_virtual(b, reg);
    if (!virtual->is_constant)
        return is_argument(virtual) ? INVARIANT : known[reg.offset];
    uint64_t slot = slot_of((Address){REGION_GLOBAL, virtual->value.bits});
    bool is_packet = slot == SLOT_DISPATCH_PACKET || slot == SLOT_HIDDEN_ARGUMENTS ||
                     slot == SLOT_KERNEL_ARGUMENTS;
    return reg.type.space == SPACE_CONSTANT && is_packet ? INVARIANT_IN_PACKET : INVARIANT;
}

static bool is_small_step(const LowerBuilder *b, const Op *op)
{
    if (((const Operation *)op->detail)->id != OP_GETELEMENTPTR)
        return false;
    const VirtualRegister *index = builder_virtual(b, op->operands[1]);
    return index->is_constant && index->value.bits < MAX_PACKET_OFFSET &&
           op->immediate < MAX_PACKET_OFFSET;
}

static Invariance invariance_of_result(const LowerBuilder *b, const Invariance *known, const Op *op)
{
    bool is_integral = op->result.type.kind == KIND_INTEGER || op->result.type.kind == KIND_POINTER;
    if (!op->operand_count || op->result.type.width <= 1 ||
        builder_virtual(b, op->result)->is_shared)
        return VARIES;
    bool is_from_packet = invariance_of(b, known, op->operands[0]) == INVARIANT_IN_PACKET;
    if (op->reference == run_load)
        return is_from_packet && !op->order.is_volatile && !op->order.is_atomic ? INVARIANT
                                                                                : VARIES;
    if (!op_is_pure(op) || !is_integral)
        return VARIES;
    for (unsigned i = 0; i < op->operand_count; i++)
        if (invariance_of(b, known, op->operands[i]) == VARIES)
            return VARIES;
    return is_from_packet && is_small_step(b, op) ? INVARIANT_IN_PACKET : INVARIANT;
}

// They move only past pure ops, so that faults and events keep their order.
void hoist_invariants(LowerBuilder *b)
{
    enum { MAX_OPS = 256 }; // that are looked at
    g_autofree Invariance *known = g_new0(Invariance, b->virtuals->len + 1);
    Op *ops = (Op *)(void *)b->ops->data;
    uint32_t count = 0;
    for (uint32_t i = 0; i < MIN(b->ops->len, MAX_OPS); i++) {
        const Op op = ops[i];
        Invariance invariance = invariance_of_result(b, known, &op);
        if (invariance == VARIES && !op_is_pure(&op))
            break;
        if (invariance == VARIES)
            continue;
        known[op.result.offset] = invariance;
        builder_virtual(b, op.result)->is_shared = true;
        memmove(ops + count + 1, ops + count, (i - count) * sizeof op);
        ops[count++] = op;
    }
    b->code->invariant_count = count;
}
