// Runs the meaning that an instruction shares with an intrinsic. A fourth operand is the mask's
// bit, or else the parameter.
#include "sim/isa/lanes/lane_types.h"

static uint64_t operand_in(const LaneWork *w, unsigned index, unsigned lane)
{
    return load_bits(w->in[index] + lane % HALF_WAVE + (lane & w->steps[index]), w->row->in[index]);
}

void OF_KIT(run_shared)(LaneWork *w)
{
    const AluRow *row = w->row;
    Evaluation e = {.type = alu_scalar_type(row->out),
                    .source = alu_scalar_type(row->in[0]),
                    .second = alu_scalar_type(row->in[1]),
                    .width = alu_width(row->in[0]),
                    .gfx = w->gfx};
    w->mask_out = 0;
    FOR_EACH_LANE (lane, w->lanes) {
        e.a = operand_in(w, 0, lane);
        e.b = operand_in(w, 1, lane);
        e.c = operand_in(w, 2, lane);
        e.d = row->traits & ALU_TAKES_MASK ? has_lane(w->mask_in, lane) : w->parameter;
        uint64_t result = w->shared->meaning(&e) & low_bits(e.type.width);
        if (row->out == ALU_MASK)
            w->mask_out |= result << lane;
        else if (e.type.width == 64)
            store_words(w->out + lane, result, UINT32_MAX);
        else
            w->out[lane] = result;
    }
}
