#include "sim/memory/view.h"

void view_clear(MemoryView *view)
{
    for (uint32_t slot = 0; slot < view->private_capacity; slot++)
        object_clear(&view->privates[slot]);
    g_free(view->privates);
}

Object *view_push_private(MemoryView *view, uint64_t size)
{
    if (view->private_count == MAX_NARROW_SLOTS)
        return NULL;
    if (view->private_count == view->private_capacity) {
        uint32_t more = view->private_capacity + 4;
        view->privates = g_renew(Object, view->privates, view->private_capacity + more);
        memset(view->privates + view->private_capacity, 0, more * sizeof(Object));
        view->private_capacity += more;
    }
    Object *object = &view->privates[view->private_count];
    object_reuse(object, REGION_PRIVATE, view->private_count++, NULL, size);
    return object;
}

const Object *view_nearest(const MemoryView *view, Address address)
{
    // A negative offset lands at the end of the slot before.
    uint64_t quarter_slot = (uint64_t)1 << (slot_shift(address.region) - 2);
    const Object *object = view_find(view, (Address){address.region, address.value + quarter_slot});
    return object ? object : view_find(view, address);
}

bool view_is_movable(const MemoryView *view, Address address)
{
    if (address.region != REGION_GLOBAL)
        return slot_of(address) != 0;
    const Object *object = view_find(view, address);
    return slot_of(address) == SLOT_FUNCTIONS || slot_of(address) == SLOT_HIDDEN_ARGUMENTS ||
           (object && object->is_variable);
}

AccessVerdict view_check(const MemoryView *view, const AccessRange *range, Location *location)
{
    Address address = {range->pointer.region, range->pointer.value + range->offset};
    Object *object = view_find(view, address);
    uint64_t offset = object ? address.value - object->base : 0;
    *location = (Location){object, offset};
    if (!object || offset > object->limit || range->size > object->limit - offset)
        return ACCESS_OUT_OF_BOUNDS;
    if (range->alignment && range->pointer.value % range->alignment)
        return ACCESS_MISALIGNED;
    return range->kind & ACCESS_WRITE && object->read_only ? ACCESS_TO_CONSTANT : ACCESS_ALLOWED;
}

void location_open(Location location, const AccessRange *range)
{
    object_reach_range(location.object, location.offset, location.offset + range->size);
    if (range->kind & ACCESS_WRITE)
        object_will_write(location.object, location.offset, location.offset + range->size);
}
