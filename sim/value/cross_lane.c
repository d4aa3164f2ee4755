#include "sim/value/cross_lane.h"

#include "ir/gpu/names.h"

const CrossLaneOp *const cross_lane_tables[] = {route_operations, mask_operations,
                                                reduction_operations, NULL};

const CrossLaneOp *cross_lane_find(const char *intrinsic, size_t length)
{
    for (size_t i = 0; cross_lane_tables[i]; i++)
        for (const CrossLaneOp *row = cross_lane_tables[i]; row->meaning; row++)
            if (is_named(row->intrinsic, intrinsic, length))
                return row;
    return NULL;
}

Lane cross_lane_evaluate(Exchange *x, unsigned lane, Marks common)
{
    x->lane = lane;
    x->steering = common;
    x->for_all = x->operation->wave_wide;
    Lane result = x->operation->meaning(x);
    return with_marks(result, x->steering, x->type.width);
}

unsigned cross_lane_permute_span(unsigned gfx, unsigned wave_size)
{
    unsigned generation = gpu_generation(gfx);
    return generation >= 10 && generation != 12 ? 32 : wave_size;
}

Word exchange_steer(Exchange *x, unsigned operand)
{
    Lane value = exchange_own(x, operand);
    x->steering |= value.marks;
    return value.bits;
}

Lane exchange_from(Exchange *x, unsigned operand, unsigned source)
{
    if (x->access->routed)
        x->access->routed(x, source);
    return exchange_is_active(x, source) ? exchange_read(x, operand, source)
                                         : x->access->garbage(x, source, MARK_UNDEF | MARK_STALE);
}
