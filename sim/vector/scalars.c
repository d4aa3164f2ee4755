// Any other lanewise op. Its own meaning runs once for each lane, without the work on marks.
#include "sim/vector/parts.h"

static inline uint64_t bits_of(const Register *source, ScalarType type, unsigned lane)
{
    if (type.width == 1)
        return has_lane(source->truth, lane);
    return type.width > 32 ? read_lane(source, lane, 8) : read_lane(source, lane, 4);
}

static inline bool is_screened(uint16_t flags, Word bits, ScalarType type)
{
    return flags && is_float(type) &&
           float_class(bits, type) & (CLASS_NAN | CLASS_INFINITY | CLASS_SUBNORMAL);
}

static const Op *run_meaning(Wave *wave, const Op *op)
{
    const Register *sources[MAX_LANEWISE_OPERANDS];
    const unsigned count = op->operand_count;
    Mask marked = 0, redo = 0, truth = 0;
    bool uniform = true;
    for (unsigned i = 0; i < count; i++) {
        sources[i] = wave_register(wave, op->operands[i]);
        marked |= sources[i]->marked & wave->exec;
        uniform &= register_is_plainly_uniform(sources[i], op->operands[i].type, wave->exec);
    }
    if (uniform)
        return op->reference(wave, op);
    Lane in[MAX_LANEWISE_OPERANDS] = {0};
    Evaluation e = operation_prepare(op, in, wave, wave->worker->program);
    Meaning *meaning = ((const Operation *)op->detail)->meaning;
    const uint16_t flags = telling_flags(op);
    const uint64_t kept_bits = low_bits(e.type.width);
    Register *room = result_room(wave, op);
    FOR_EACH_LANE (lane, wave->exec & ~marked) {
        bool unusual = false;
        for (unsigned i = 0; i < count; i++) {
            in[i].bits = bits_of(sources[i], op->operands[i].type, lane);
            unusual |= is_screened(flags, in[i].bits, op->operands[i].type);
        }
        e.a = in[0].bits, e.b = in[1].bits, e.c = in[2].bits, e.d = in[3].bits;
        e.marks = 0;
        e.undefined_behaviour = NULL;
        uint64_t result = meaning(&e) & kept_bits;
        unusual |= e.marks || e.undefined_behaviour || is_screened(flags, result, e.type);
        redo |= (Mask)unusual << lane;
        if (e.type.width == 1)
            truth |= result << lane;
        else if (e.type.width > 32)
            write_lane(room, lane, 8, result);
        else
            write_lane(room, lane, 4, result);
    }
    return e.type.width == 1 ? finish_mask(wave, op, truth, redo | marked)
                             : finish_lanes(wave, op, room, redo | marked);
}

Handler *ENGINE(choose_scalar)(G_GNUC_UNUSED const Program *program, const Op *op)
{
    return op->operand_count ? run_meaning : NULL;
}
