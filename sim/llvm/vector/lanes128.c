// Moving bits in and out of integers of 65 to 128 bits, in which the optimizer keeps pairs of
// doubles and quadruples of floats. Marks, flags and unusual shifts are left to the reference.
#include "sim/llvm/vector/parts.h"

SPECIALIZED Word word_at(const Register *source, unsigned size, unsigned lane)
{
    Word word = 0;
    memcpy(&word, source->lanes + (register_varies(source) ? lane * size : 0), size);
    return word;
}

SPECIALIZED Word combine(OperationId id, Word a, Word b)
{
    switch (id) {
    case OP_SHL: return a << b;
    case OP_LSHR: return a >> b;
    case OP_OR: return a | b;
    default: return a;
    }
}

// `from` and `to` are the bytes of a lane.
SPECIALIZED const Op *move_bits(Wave *wave, const Op *op, OperationId id, unsigned from,
                                unsigned to)
{
    const Register *a = wave_register(wave, op->operands[0]),
                   *b = from == to ? wave_register(wave, op->operands[1]) : a;
    const unsigned width = op->result.type.width;
    bool shifts = id == OP_SHL || id == OP_LSHR;
    if (!(register_varies(a) || register_varies(b)) || (a->marked | b->marked) & wave->exec ||
        holds_live_lanes(wave, op) ||
        (shifts && (register_varies(b) || word_at(b, from, 0) >= width)))
        return op->reference(wave, op);
    const Word kept_bits = ~(Word)0 >> (128 - width);
    uint8_t lanes[MAX_LANES * sizeof(Word)];
    for (unsigned lane = 0; lane < wave->size; lane++) {
        Word word = combine(id, word_at(a, from, lane), word_at(b, from, shifts ? 0 : lane));
        memcpy(lanes + lane * to, &(Word){word & kept_bits}, to);
    }
    Register *result = wave_register(wave, op->result);
    memcpy(result->lanes, lanes, (size_t)wave->size * to);
    return finish_lanes(wave, op, result, 0);
}

#define HANDLER(name, ...)                                                                         \
    static const Op *name(Wave *wave, const Op *op)                                                \
    {                                                                                              \
        return move_bits(wave, op, __VA_ARGS__);                                                   \
    }

HANDLER(shift_left, OP_SHL, 16, 16)
HANDLER(shift_right, OP_LSHR, 16, 16)
HANDLER(bit_or, OP_OR, 16, 16)
HANDLER(extend_4, OP_ZEXT, 4, 16)
HANDLER(extend_8, OP_ZEXT, 8, 16)
HANDLER(truncate_4, OP_TRUNC, 16, 4)
HANDLER(truncate_8, OP_TRUNC, 16, 8)

Handler *ENGINE(choose_128)(G_GNUC_UNUSED const Program *program, const Op *op)
{
    static const struct {
        OperationId id;
        unsigned from, to;
        Handler *handler;
    } rows[] = {{OP_SHL, 16, 16, shift_left}, {OP_LSHR, 16, 16, shift_right},
                {OP_OR, 16, 16, bit_or},      {OP_ZEXT, 4, 16, extend_4},
                {OP_ZEXT, 8, 16, extend_8},   {OP_TRUNC, 16, 4, truncate_4},
                {OP_TRUNC, 16, 8, truncate_8}};
    for (size_t i = 0; !telling_flags(op) && i < G_N_ELEMENTS(rows); i++)
        if (is_operation(op, rows[i].id) && lane_bytes(op->operands[0].type) == rows[i].from &&
            lane_bytes(op->result.type) == rows[i].to)
            return rows[i].handler;
    return NULL;
}
