// Buffer resources: the 128 bits that say where a buffer is and which accesses are in range.
#include "sim/llvm/machine/lanewise.h"

// The range checks that gfx10 and later choose from, in their order there.
typedef enum {
    CHECK_INDEX_AND_OFFSET,
    CHECK_INDEX,
    CHECK_NOT_EMPTY,
    CHECK_OFFSET,
    CHECK_BYTES
} RangeCheck;

typedef struct {
    uint64_t base, stride, records;
    bool is_swizzled; // or it adds the lane to the index
    RangeCheck check;
} Resource;

static Resource decode(Word bits)
{
    return (Resource){.base = bits & low_bits(48),
                      .stride = bits >> 48 & low_bits(14),
                      .records = (uint32_t)(bits >> 64),
                      .is_swizzled = (bits >> 62 & 3) || (bits >> 119 & 1),
                      .check = bits >> 124 & 3};
}

static Word make_resource(Evaluation *e)
{
    if (e->gfx >= 0x1250)
        e->marks |= MARK_UNDEF | MARK_UNMODELLED;
    return e->d << 96 | (e->c & low_bits(32)) << 64 | e->b << 48 | (e->a & low_bits(48));
}

// Operands: the resource, the index, the offset and the scalar offset.
static Word address_in_buffer(Evaluation *e)
{
    Resource resource = decode(e->a);
    return resource.base + e->b * resource.stride + e->c + e->d;
}

static RangeCheck range_check(const Evaluation *e, Resource resource)
{
    unsigned generation = gpu_generation(e->gfx);
    if (generation >= 10)
        return resource.check;
    if (!e->d || !resource.stride)
        return CHECK_OFFSET;
    return generation == 8 ? CHECK_BYTES : CHECK_INDEX;
}

// Operands: the resource, the index, the offset, and whether there is an index. The immediate is
// where this part of the access ends, from the offset.
static Word is_in_range(Evaluation *e)
{
    Resource resource = decode(e->a);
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
    switch (range_check(e, resource)) {
    case CHECK_INDEX_AND_OFFSET: return e->b < resource.records && end <= resource.stride;
    case CHECK_INDEX: return e->b < resource.records;
    case CHECK_NOT_EMPTY: return resource.records != 0;
    case CHECK_OFFSET: return end <= resource.records;
    default: return e->b * resource.stride + end <= resource.records;
    }
}

const Operation resource_operations[] = {
    {"llvm.amdgcn.make.buffer.rsrc", make_resource},
    {NULL, address_in_buffer, .id = OP_BUFFER_ADDRESS},
    {NULL, is_in_range, .id = OP_BUFFER_IN_RANGE},
    {NULL},
};
