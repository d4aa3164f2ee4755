#include "sim/llvm/vector/parts.h"

Handler *ENGINE(choose_from_row)(const HandlerRow *row, const Op *op)
{
    unsigned width = op->operands[0].type.width;
    Handler *quick = telling_flags(op) ? row->flagged : row->plain;
    return quick && (width == 32 || width == 64) ? quick : row->any;
}

Handler *ENGINE(find_row)(const HandlerRow *rows, const Op *op)
{
    for (const HandlerRow *row = rows; row->id; row++)
        if (is_operation(op, row->id))
            return ENGINE(choose_from_row)(row, op);
    return NULL;
}

static bool fits_vectors(ScalarType type)
{
    return type.width <= 64 && type.kind != KIND_OPAQUE;
}

static Handler *choose_lanewise(const Program *program, const Op *op)
{
    const Operation *operation = op->detail;
    if (op->flags & FLAG_TRACK_NONDETERMINISM &&
        ((op->flags & FLAGS_OPEN &&
          (is_float(op->result.type) || is_float(op->operands[0].type))) ||
         operation->traits & TRAIT_APPROXIMATE))
        return NULL;
    unsigned size = lane_bytes(op->operands[0].type);
    Handler *handler = size == 4   ? ENGINE(choose_32)(program, op)
                       : size == 8 ? ENGINE(choose_64)(program, op)
                                   : NULL;
    handler = handler ? handler : ENGINE(choose_move)(program, op);
    handler = handler ? handler : ENGINE(choose_pointer)(program, op);
    handler = handler ? handler : ENGINE(choose_cast)(program, op);
    handler = handler ? handler : ENGINE(choose_half)(program, op);
    handler = handler ? handler : ENGINE(choose_function)(program, op);
    return handler ? handler : ENGINE(choose_scalar)(program, op);
}

static Handler *choose_access(const Program *program, const Op *op)
{
    if (op->reference == run_load || op->reference == run_guarded_load)
        return ENGINE(choose_load)(program, op);
    // The handlers that write go through the lanes in rising order.
    if (program->options.mirrored)
        return NULL;
    if (op->reference == run_store || op->reference == run_guarded_store)
        return ENGINE(choose_store)(program, op);
    if (op->reference == run_atomic_update)
        return ENGINE(choose_atomic)(program, op);
    bool on_bytes = op->reference == run_move_bytes || op->reference == run_set_bytes;
    return on_bytes ? ENGINE(choose_bytes)(program, op) : NULL;
}

Handler *ENGINE(choose)(const Program *program, const Op *op)
{
    bool fits = fits_vectors(op->result.type);
    for (unsigned i = 0; i < op->operand_count; i++)
        fits &= fits_vectors(op->operands[i].type);
    if (!fits)
        return op->reference == run_lanewise ? ENGINE(choose_128)(program, op) : NULL;
    if (op->reference == run_lanewise)
        return choose_lanewise(program, op);
    if (op->reference == run_locate_in_buffer)
        return ENGINE(choose_buffer)(program, op);
    if (op->reference == run_cross_lane)
        return ENGINE(choose_cross_lane)(program, op);
    Handler *handler = ENGINE(choose_move)(program, op);
    return handler ? handler : choose_access(program, op);
}
