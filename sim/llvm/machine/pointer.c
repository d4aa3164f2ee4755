// Pointer arithmetic and casts. sim/value/address.h says how pointers are numbered.
#include "sim/llvm/machine/access.h"
#include "sim/llvm/machine/lanewise.h"

static const Object *object_at(const Evaluation *e, Address address)
{
    const EvaluationContext *context = e->context;
    if (context->wave)
        return view_find(&context->wave->memory, address);
    const GPtrArray *variables = context->program->executable.variables;
    for (guint i = 0; i < variables->len; i++) {
        const Object *image = &((const Variable *)variables->pdata[i])->image;
        if (image->region == address.region &&
            slot_of((Address){image->region, image->base}) == slot_of(address))
            return image;
    }
    return NULL;
}

// Both must lie in one object or just past its end. How large the host's objects are is not known.
static bool stays_in_bounds(const Evaluation *e, Word from, Word to)
{
    Address start = address_of(from, e->source.space), end = address_of(to, e->source.space);
    const Object *object = object_at(e, start);
    if (is_host_service(start.value) && is_host_service(end.value))
        return true;
    return object && start.region == end.region && start.value - object->base <= object->limit &&
           end.value - object->base <= object->limit;
}

// One step of a getelementptr: a + b * immediate.
static Word advance(Evaluation *e)
{
    unsigned width = MIN(e->width, 64);
    SignedWord written = sign_extend(e->b, e->second.width), index = sign_extend(written, width);
    SignedWord offset = index * (SignedWord)(int64_t)e->immediate;
    SignedWord sum = (SignedWord)(e->a & low_bits(width)) + offset;
    Word result = (e->a & ~low_bits(width)) | (sum & low_bits(width));
    bool wraps_signed =
        index != written || offset != sign_extend(offset, width) || (Word)sum > low_bits(width);
    Word distance = (index & low_bits(width)) * e->immediate;
    bool wraps_unsigned = (e->second.width > width && e->b > low_bits(width)) ||
                          distance > low_bits(width) - (e->a & low_bits(width));
    return poison_if(e,
                     (e->flags & FLAG_NO_SIGNED_WRAP && wraps_signed) ||
                         (e->flags & FLAG_NO_UNSIGNED_WRAP && wraps_unsigned) ||
                         (e->flags & FLAG_IN_BOUNDS && offset && !stays_in_bounds(e, e->a, result)),
                     result);
}

// `a`, unless its distance from `b` does not fit in a signed offset.
static Word keep_signed_distance(Evaluation *e)
{
    unsigned width = MIN(e->width, 64);
    SignedWord distance =
        (SignedWord)(e->a & low_bits(width)) - (SignedWord)(e->b & low_bits(width));
    return poison_if(e, distance != sign_extend(distance, width), e->a);
}

static Word to_integer(Evaluation *e)
{
    const Wave *wave = ((const EvaluationContext *)e->context)->wave;
    if (wave ? pointer_is_movable(wave, e->a, e->source) : e->a != 0)
        e->marks |= MARK_ADDRESS;
    return e->a;
}

// Address 0 is a real one in local and private memory, so null there is all ones.
static Word null_in(ScalarType type)
{
    bool zero = region_of_space(type.space) == REGION_GLOBAL || type.space == SPACE_CONSTANT_32;
    return zero ? 0 : low_bits(type.width);
}

// It is right only if the object happens to lie in the 4 GiB that such pointers reach.
static Word shorten(Evaluation *e, Address address)
{
    uint64_t slot = slot_of(address), offset = address.value - slot_address(REGION_GLOBAL, slot);
    if (slot >= MAX_NARROW_SLOTS - FIRST_ALIAS_SLOT || offset >= MAX_NARROW_OBJECT_BYTES)
        return not_modelled(e, "a 32-bit pointer that is not to the first 256 KiB of an object");
    e->marks |= MARK_ADDRESS;
    return alias_of(address);
}

static Word change_space(Evaluation *e)
{
    if (e->a == null_in(e->source))
        return null_in(e->type);
    Address address = address_of(e->a, e->source.space);
    if (e->type.space == SPACE_CONSTANT_32 && address.region == REGION_GLOBAL)
        return shorten(e, address);
    if (region_of_space(e->type.space) != REGION_GLOBAL) {
        e->marks |= address.region != region_of_space(e->type.space) ? MARK_UNDEF : 0;
        return address.value;
    }
    uint64_t aperture = address.region == REGION_LOCAL ? LOCAL_APERTURE : PRIVATE_APERTURE;
    return address.region == REGION_GLOBAL ? address.value : aperture << 32 | address.value;
}

MEANING(mask_pointer, e->a &(e->b | ~low_bits(e->second.width)))
MEANING(is_local, address_of(e->a, SPACE_FLAT).region == REGION_LOCAL)
MEANING(is_private, address_of(e->a, SPACE_FLAT).region == REGION_PRIVATE)
MEANING(is_aligned, (e->a & (e->immediate - 1)) == 0)
MOVES_BITS(to_integer, 1)

const Operation pointer_operations[] = {
    {NULL, advance, .id = OP_GETELEMENTPTR},
    {NULL, to_integer, to_integer_rule, .id = OP_PTRTOINT},
    {NULL, to_integer, to_integer_rule, .id = OP_PTRTOADDR},
    {NULL, change_space, .id = OP_ADDRSPACECAST},
    {"llvm.amdgcn.addrspacecast.nonnull", change_space},
    {"llvm.ptrmask", mask_pointer},
    {"llvm.amdgcn.is.shared", is_local},
    {"llvm.amdgcn.is.private", is_private},
    {NULL, keep_signed_distance, .id = OP_SIGNED_DISTANCE},
    {NULL, is_aligned, .id = OP_IS_ALIGNED},
    {NULL},
};
