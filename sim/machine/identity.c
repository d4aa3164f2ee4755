// Where a lane stands in the launch.
#include "sim/machine/handlers.h"

// They are the same in every workgroup, so a wave works them out once.
static Register *work_item_ids(Wave *wave, unsigned dimension)
{
    if (wave->item_ids[dimension])
        return wave->item_ids[dimension];
    const ScalarType type = integer_type(32);
    const uint32_t *block = wave->worker->launch->block;
    uint32_t divisor = (dimension > 0 ? block[0] : 1) * (dimension > 1 ? block[1] : 1);
    Register *ids = wave->item_ids[dimension] = register_new(type);
    ids->step = VECTOR_BYTES;
    uint32_t *lanes = (uint32_t *)ids->lanes;
    for (uint32_t lane = 0; lane < wave->size; lane++)
        lanes[lane] = (wave->place.wave * wave->size + lane) / divisor % block[dimension];
    if (register_is_uniform(ids, type, wave->launched))
        register_broadcast(ids, type, lanes[0]);
    return ids;
}

static void write_work_item_ids(Wave *wave, const Op *op, unsigned dimension)
{
    register_copy(wave_register(wave, op->result), work_item_ids(wave, dimension), op->result.type,
                  wave->exec, must_keep(wave, op));
    FOR_EACH_LANE (lane, wave->exec & ~wave->launched)
        wave_write(wave, op->result, lane, wave_garbage(wave, op, lane, MARK_UNDEF));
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
