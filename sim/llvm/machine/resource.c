// The operations that make and use buffer resources.
#include "sim/value/resource.h"
#include "sim/llvm/machine/lanewise.h"

static Word make_resource(Evaluation *e)
{
    if (e->gfx >= 0x1250)
        e->marks |= MARK_UNDEF | MARK_UNMODELLED;
    return e->d << 96 | (e->c & low_bits(32)) << 64 | e->b << 48 | (e->a & low_bits(48));
}

// Operands: the resource, the index, the offset and the scalar offset.
static Word address_in_buffer(Evaluation *e)
{
    BufferResource resource = resource_decode(e->a);
    return resource.base + e->b * resource.stride + e->c + e->d;
}

// Operands: the resource, the index, the offset, and whether there is an index. The immediate is
// where this part of the access ends, from the offset.
static Word is_in_range(Evaluation *e)
{
    BufferResource resource = resource_decode(e->a);
    const Wave *wave = ((const EvaluationContext *)e->context)->wave;
    // Invented bits point nowhere; that should not end the run.
    bool is_invented = wave->worker->options.mode != MODE_DIAGNOSING &&
                       !view_find(&wave->memory, (Address){REGION_GLOBAL, resource.base});
    if (resource.is_swizzled || is_invented || e->gfx >= 0x1250)
        e->marks |= MARK_UNDEF | MARK_UNMODELLED;
    Word end = e->c + e->immediate;
    // Passes take it that the offset wraps, which the manuals do not say.
    if (end >> 32 && e->flags & FLAG_TRACK_NONDETERMINISM)
        e->marks |= MARK_UNDEF | MARK_UNMODELLED;
    return resource_is_in_range(resource, gpu_generation(e->gfx), e->d, e->b, end);
}

const Operation resource_operations[] = {
    {"llvm.amdgcn.make.buffer.rsrc", make_resource},
    {NULL, address_in_buffer, .id = OP_BUFFER_ADDRESS},
    {NULL, is_in_range, .id = OP_BUFFER_IN_RANGE},
    {NULL},
};
