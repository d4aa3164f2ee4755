#include "sim/vector/parts.h"

Handler *ENGINE(find_row)(const Row *rows, const Op *op)
{
    unsigned width = op->operands[0].type.width;
    for (const Row *row = rows; row->name; row++)
        if (is_operation(op, row->name))
            return telling_flags(op) || (width != 32 && width != 64) ? row->checked : row->plain;
    return NULL;
}

static bool fits_vectors(ScalarType type)
{
    return type.width <= 64 && type.kind != KIND_OPAQUE;
}

static Handler *choose_lanewise(const Program *program, const Op *op)
{
    const Operation *operation = op->detail;
    if (op->flags & FLAG_TRACK_LATITUDE &&
        (op->flags & FLAG_RELAXED || operation->traits & TRAIT_APPROXIMATE))
        return NULL;
    unsigned size = lane_bytes(op->operands[0].type);
    Handler *handler = size == 4   ? ENGINE(choose_32)(program, op)
                       : size == 8 ? ENGINE(choose_64)(program, op)
                                   : NULL;
    handler = handler ? handler : ENGINE(choose_move)(program, op);
    handler = handler ? handler : ENGINE(choose_pointer)(program, op);
    return handler ? handler : ENGINE(choose_cast)(program, op);
}

Handler *ENGINE(choose)(const Program *program, const Op *op)
{
    bool fits = fits_vectors(op->result.type);
    for (unsigned i = 0; i < op->operand_count; i++)
        fits &= fits_vectors(op->operands[i].type);
    if (!fits)
        return NULL;
    if (op->reference == run_lanewise)
        return choose_lanewise(program, op);
    Handler *handler = ENGINE(choose_move)(program, op);
    return handler ? handler : ENGINE(choose_access)(program, op);
}
