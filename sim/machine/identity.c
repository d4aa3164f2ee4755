// Where a lane stands in the launch.
#include "sim/machine/handlers.h"

static void write_work_item_ids(Wave *wave, const Op *op, unsigned dimension)
{
    const uint32_t *block = wave->worker->launch->block;
    uint32_t divisor = (dimension > 0 ? block[0] : 1) * (dimension > 1 ? block[1] : 1);
    FOR_EACH_LANE (lane, wave->exec) {
        uint32_t item = wave->place.wave * wave->size + lane;
        wave_write(wave, op->result, lane,
                   has_lane(wave->launched, lane) ? defined_lane(item / divisor % block[dimension])
                                                  : wave_garbage(wave, op, lane, MARK_UNDEF));
    }
}

static uint64_t wave_wide_value(const Wave *wave, Identity identity)
{
    switch (identity) {
    case ID_WAVE: return wave->place.wave;
    case ID_EXEC: return wave->exec;
    case ID_EXEC_HIGH: return wave->exec >> 32;
    default: return wave->place.workgroup[identity - ID_WORKGROUP];
    }
}

const Op *run_identity(Wave *wave, const Op *op)
{
    if (op->immediate < ID_WORKGROUP)
        write_work_item_ids(wave, op, op->immediate - ID_WORK_ITEM);
    else
        wave_fill(
            wave, op,
            defined_lane(wave_wide_value(wave, op->immediate) & low_bits(op->result.type.width)));
    return op + 1;
}
