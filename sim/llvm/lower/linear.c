// Finds the values that may be linear: ids, and what the shortcuts make of them.
#include "sim/llvm/machine/linear.h"
#include "sim/llvm/lower/builder.h"

typedef struct {
    bool may_be_linear, needs_lanes;
    bool has_other_writer; // one without a shortcut
} LinearUse;

static bool may_get_linear_operand(const LinearUse *uses, const Op *op)
{
    bool may = op->reference == run_work_item_id;
    for (unsigned i = 0; i < op->operand_count; i++)
        may |= uses[op->operands[i].offset].may_be_linear;
    return may;
}

static void note_reads(LinearUse *uses, const Op *op)
{
    for (unsigned i = 0; !op->inner && i < op->operand_count; i++)
        uses[op->operands[i].offset].needs_lanes |= !linear_operand_may_lack_lanes(op, i);
    for (uint32_t i = 0; op->reference != run_observe && i < op->inputs.count; i++)
        uses[op->inputs.regs[i].offset].needs_lanes = true;
}

// One pass misses values that become linear only along a back edge. Their lanes are then stored.
void choose_linear_handlers(LowerBuilder *b)
{
    g_autofree LinearUse *uses = g_new0(LinearUse, b->virtuals->len + 1);
    Op *ops = (Op *)(void *)b->ops->data, *end = ops + b->ops->len;
    for (Op *op = ops; op < end; op++)
        if (op->result.type.width && builder_virtual(b, op->result)->is_coalesced)
            uses[op->result.offset].has_other_writer |= !linear_handler(op);
    for (Op *op = ops; op < end; op++) {
        Handler *shortcut = may_get_linear_operand(uses, op) ? linear_handler(op) : NULL;
        if (shortcut) {
            op->inner = op->run;
            op->run = shortcut;
            uses[op->result.offset].may_be_linear =
                op->result.type.width > 1 && !uses[op->result.offset].has_other_writer;
        }
        note_reads(uses, op);
    }
    for (Op *op = ops; op < end; op++)
        op->needs_lanes = op->inner && uses[op->result.offset].needs_lanes;
}
