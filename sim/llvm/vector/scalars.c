// Any other lanewise op. Its own meaning runs once for each lane, without the work on marks.
#include "sim/llvm/vector/parts.h"

typedef uint64_t Column[MAX_LANES];

static void read_column(Column column, const Register *source, ScalarType type, Mask exec)
{
    LOOP_OVER_CHUNKS (lane, exec, 8)
        store_chunk(column + lane,
                    type.width == 1    ? expand_mask(source->truth, lane, 8) & splat(1, 8)
                    : type.width <= 32 ? read_chunk(source->lanes, reach_of(source), lane, 4, 8)
                                       : read_chunk(source->lanes, reach_of(source), lane, 8, 8));
}

static const Op *finish_column(Wave *wave, const Op *op, const Column column, Mask redo)
{
    Register *room = result_room(wave, op);
    unsigned size = lane_bytes(op->result.type);
    Mask truth = 0;
    LOOP_OVER_CHUNKS (lane, wave->exec, 8) {
        U64 chunk = (U64)load_chunk(column + lane);
        if (size == 8)
            *(U64 *)(room->lanes + lane * 8) = chunk;
        else if (size == 4)
            *(HalfU32 *)(room->lanes + lane * 4) = narrow(chunk);
        else
            truth |= (Mask)sign_bits((Chunk)(chunk << 63), 8) << lane;
    }
    return size ? finish_lanes(wave, op, room, redo) : finish_mask(wave, op, truth, redo);
}

// The lanes that hold a float which a flag may speak of.
static Mask screen_column(const Op *op, const Column column, ScalarType type, Mask lanes)
{
    Mask unusual = 0;
    FOR_EACH_LANE (lane,
                   (is_float(type) && telling_flags(op)) || type.kind == KIND_HALF ? lanes : 0)
        if (float_class(column[lane], type) & (CLASS_NAN | CLASS_INFINITY | CLASS_SUBNORMAL))
            unusual |= lane_bit(lane);
    return unusual;
}

// Returns the lanes in which the meaning found something.
static Mask evaluate_columns(const Wave *wave, const Op *op, Column *operands, Column results,
                             Mask lanes)
{
    Lane in[MAX_LANEWISE_OPERANDS] = {0};
    const EvaluationContext context = {wave_program(wave), wave};
    Evaluation e = lanewise_prepare(op, in, &context);
    Meaning *meaning = ((const Operation *)op->detail)->meaning;
    const uint64_t kept_bits = low_bits(e.type.width);
    const unsigned count = op->operand_count;
    Mask unusual = 0;
    FOR_EACH_LANE (lane, lanes) {
        e.a = in[0].bits = operands[0][lane];
        e.b = in[1].bits = count > 1 ? operands[1][lane] : 0;
        if (count > 2) {
            e.c = in[2].bits = operands[2][lane];
            e.d = in[3].bits = count > 3 ? operands[3][lane] : 0;
        }
        results[lane] = meaning(&e) & kept_bits;
        if (G_UNLIKELY(e.marks || e.undefined_behaviour)) {
            unusual |= lane_bit(lane);
            e.marks = 0;
            e.undefined_behaviour = NULL;
        }
    }
    return unusual;
}

static const Op *run_meaning(Wave *wave, const Op *op)
{
    const Mask exec = wave->exec;
    bool uniform = true;
    for (unsigned i = 0; i < op->operand_count; i++)
        uniform &= register_is_plainly_uniform(wave_register(wave, op->operands[i]),
                                               op->operands[i].type, exec);
    if (uniform)
        return op->reference(wave, op);
    wave_count_lane_steps(wave, count_lanes(exec) / 2);
    Column operands[MAX_LANEWISE_OPERANDS], results = {0};
    Mask redo = 0;
    for (unsigned i = 0; i < op->operand_count; i++) {
        const Register *source = wave_register(wave, op->operands[i]);
        read_column(operands[i], source, op->operands[i].type, exec);
        redo |=
            (source->marked & exec) | screen_column(op, operands[i], op->operands[i].type, exec);
    }
    redo |= evaluate_columns(wave, op, operands, results, exec & ~redo);
    return finish_column(wave, op, results,
                         redo | screen_column(op, results, op->result.type, exec));
}

Handler *ENGINE(choose_scalar)(G_GNUC_UNUSED const Program *program, const Op *op)
{
    return op->operand_count ? run_meaning : NULL;
}
