// The same bits in other elements, as a bitcast has them.
#include "sim/llvm/lower/builder.h"

static Reg as_integer(Reg reg)
{
    return (Reg){reg.offset, integer_type(reg.type.width)};
}

static Reg shift(LowerBuilder *b, OperationId direction, Reg value, unsigned amount)
{
    if (!amount)
        return value;
    return builder_emit_operation(
        b, direction, value.type,
        (Op){.operands = {value, builder_integer(b, value.type.width, amount)}});
}

// Reads the bits of a list's elements, laid end to end.
typedef struct {
    RegisterList source;
    uint32_t next;
    unsigned used; // of the next element's bits
} BitReader;

// Past the end there are zeros.
static Reg take_bits(LowerBuilder *b, BitReader *reader, unsigned width)
{
    Reg result = {0};
    for (unsigned done = 0, count; done < width && reader->next < reader->source.count;
         done += count) {
        Reg from = as_integer(reader->source.regs[reader->next]),
            piece = shift(b, OP_LSHR, from, reader->used);
        if (width != from.type.width)
            piece = builder_emit_operation(b, width < from.type.width ? OP_TRUNC : OP_ZEXT,
                                           integer_type(width), (Op){.operands = {piece}});
        piece = shift(b, OP_SHL, piece, done);
        result =
            done ? builder_emit_operation(b, OP_OR, piece.type, (Op){.operands = {result, piece}})
                 : piece;
        count = MIN(width - done, from.type.width - reader->used);
        reader->used = (reader->used + count) % from.type.width;
        reader->next += !reader->used;
    }
    return result.type.width ? result : builder_integer(b, width, 0);
}

RegisterList builder_reinterpret(LowerBuilder *b, RegisterList source, LLVMTypeRef type)
{
    g_auto(Shape) shape = shape_of(b->module, type);
    if (has_opaque_element(source) || (shape.count && shape.elements[0].type.kind == KIND_OPAQUE))
        return (RegisterList){0};
    BitReader reader = {source};
    RegisterList result = builder_new_list(b, shape.count);
    for (uint32_t i = 0; i < shape.count; i++)
        result.regs[i] = (Reg){take_bits(b, &reader, shape.elements[i].type.width).offset,
                               shape.elements[i].type};
    return builder_join_poison(b, result, type);
}

RegisterList builder_join_poison(LowerBuilder *b, RegisterList value, LLVMTypeRef type)
{
    if (!is_wide_type(type))
        return value;
    RegisterList joined = builder_new_list(b, value.count);
    for (uint32_t i = 0; i < value.count; i++)
        joined.regs[i] =
            builder_emit_operation(b, OP_SHARE_POISON, value.regs[i].type,
                                   (Op){.operands = {value.regs[i], value.regs[i ^ 1]}});
    return joined;
}
