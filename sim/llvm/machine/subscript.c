#include "sim/llvm/machine/subscript.h"

#include <inttypes.h>

static Mask lanes_outside(const Register *indices, ScalarType type, Mask lanes, uint64_t length)
{
    Mask outside = 0;
    FOR_EACH_LANE (lane, register_varies(indices) ? lanes : 1) {
        uint64_t index = type.width == 64 ? ((const uint64_t *)indices->lanes)[lane]
                                          : ((const uint32_t *)indices->lanes)[lane];
        outside |= (Mask)(index >= length) << lane;
    }
    return register_varies(indices) || !outside ? outside : lanes;
}

// An undefined index is reported by the access.
const Op *run_check_subscript(Wave *wave, const Op *op)
{
    Reg index = op->operands[0];
    const Register *indices = wave_register(wave, index);
    Mask outside =
        wave->worker->options.mode == MODE_DIAGNOSING
            ? lanes_outside(indices, index.type, wave->exec & ~indices->marked, op->immediate)
            : 0;
    if (!outside)
        return op + 1;
    const SubscriptWords *words = op->detail;
    unsigned lane = first_lane(outside);
    return wave_fault(wave, op_site(op), lane, FAULT_OUT_OF_BOUNDS, "%s at index %" PRId64 " of %s",
                      words->access,
                      (int64_t)sign_extend(wave_read(wave, index, lane).bits, index.type.width),
                      words->array);
}
