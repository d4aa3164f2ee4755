// Where a lane stands in the launch.
#include "sim/llvm/machine/handlers.h"

// They are the same in all workgroups of one size, so a wave works them out once.
static Register *work_item_ids(Wave *wave, unsigned dimension)
{
    if (ir_wave(wave)->item_ids[dimension])
        return ir_wave(wave)->item_ids[dimension];
    const ScalarType type = integer_type(32);
    const uint32_t *block = wave->worker->block;
    uint32_t divisor = (dimension > 0 ? block[0] : 1) * (dimension > 1 ? block[1] : 1);
    Register *ids = ir_wave(wave)->item_ids[dimension] = register_new(type);
    ids->form = FORM_LANES;
    uint32_t *lanes = (uint32_t *)ids->lanes;
    for (uint32_t lane = 0; lane < wave->size; lane++)
        lanes[lane] = (wave->place.wave * wave->size + lane) / divisor % block[dimension];
    if (register_is_uniform(ids, type, wave->launched))
        register_broadcast(ids, type, lanes[0]);
    else if (divisor == 1 && lanes[0] + last_lane(wave->launched) < block[dimension]) {
        ids->line = (LaneLine){lanes[0], 1};
        register_store_line(ids, type);
    }
    return ids;
}

const Op *run_work_item_id(Wave *wave, const Op *op)
{
    register_copy(wave_register(wave, op->result), work_item_ids(wave, op->immediate),
                  op->result.type, wave->exec, must_keep(wave, op));
    FOR_EACH_LANE (lane, wave->exec & ~wave->launched)
        wave_write(wave, op->result, lane, wave_garbage(wave, op, lane, MARK_UNDEF));
    return op + 1;
}

static inline const Op *give_all_lanes(Wave *wave, const Op *op, uint32_t id)
{
    if (must_keep(wave, op))
        wave_fill(wave, op, defined_lane(id));
    else
        register_broadcast(wave_register(wave, op->result), integer_type(32), id);
    return op + 1;
}

const Op *run_workgroup_id(Wave *wave, const Op *op)
{
    return give_all_lanes(wave, op, wave->place.workgroup[op->immediate]);
}

const Op *run_wave_id(Wave *wave, const Op *op)
{
    return give_all_lanes(wave, op, wave->place.wave);
}

const Op *run_read_exec(Wave *wave, const Op *op)
{
    Word bits = low_bits(op->result.type.width);
    wave_fill(wave, op,
              with_undefined_bits(defined_lane(wave->exec >> op->immediate & bits),
                                  (wave->exec & wave->helpers) >> op->immediate & bits));
    return op + 1;
}

const Op *run_lane_id(Wave *wave, const Op *op)
{
    Register *ids = ir_wave(wave)->scratch;
    *ids = (Register){.form = FORM_LANES};
    for (uint32_t lane = 0; lane < MAX_LANES; lane++)
        ((uint32_t *)ids->lanes)[lane] = lane;
    register_copy(wave_register(wave, op->result), ids, op->result.type, wave->exec,
                  must_keep(wave, op));
    return op + 1;
}
