// Helper lanes, attributes and exports.
#include "sim/llvm/machine/handlers.h"
#include "sim/llvm/machine/schedule.h"
#include "sim/runtime/graphics.h"

const Op *run_end_lost_helpers(Wave *wave, const Op *op)
{
    Mask lost = 0;
    FOR_EACH_LANE (lane, wave->exec & wave->helpers)
        lost |= (Mask)!is_defined(wave_read(wave, op->operands[0], lane)) << lane;
    return schedule_end_lanes(wave, op, lost);
}

const Op *run_is_live(Wave *wave, const Op *op)
{
    Mask demoted = wave->launched & (wave->helpers | ~wave->alive),
         open = (op->immediate ? demoted : 0) | (wave->outer_exec ? ~wave->outer_exec : 0);
    FOR_EACH_LANE (lane, wave->exec)
        wave_write(
            wave, op->result, lane,
            with_undefined_bits(defined_lane(!is_idle_lane(wave, lane)), has_lane(open, lane)));
    return op + 1;
}

const Op *run_attribute_term(Wave *wave, const Op *op)
{
    FOR_EACH_LANE (lane, wave->exec) {
        Lane primitives = wave_read(wave, op->operands[2], lane);
        AttributeChannel channel = {wave_read(wave, op->operands[0], lane).bits,
                                    wave_read(wave, op->operands[1], lane).bits, primitives.bits};
        PlaneTerm term = op->immediate < PLANE_TERM_COUNT ? op->immediate : term_of_lane(lane);
        wave_write(wave, op->result, lane,
                   with_marks(defined_lane(attribute_term(wave, lane, channel, term)),
                              primitives.marks | (term == PLANE_TERM_COUNT ? MARK_UNDEF : 0), 32));
    }
    return op + 1;
}

// Helper lanes may not have computed the operand.
const Op *run_from_quad(Wave *wave, const Op *op)
{
    FOR_EACH_LANE (lane, wave->exec) {
        unsigned source = lane - lane % 4 + op->immediate;
        wave_write(wave, op->result, lane,
                   has_lane(wave->exec & ~wave->helpers, source)
                       ? wave_read(wave, op->operands[0], source)
                       : wave_garbage(wave, op, source, MARK_UNDEF | MARK_STALE));
    }
    return op + 1;
}

const Op *run_export_address(Wave *wave, const Op *op)
{
    FOR_EACH_LANE (lane, wave->exec)
        wave_write(
            wave, op->result, lane,
            defined_lane(op->immediate + (wave->place.first_item + lane) * EXPORT_ITEM_BYTES));
    return op + 1;
}
