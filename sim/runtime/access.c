#include "sim/runtime/access.h"

#include <inttypes.h>

static const char *verb(AccessKind kind)
{
    return kind == ACCESS_READ ? "load" : kind == ACCESS_WRITE ? "store" : "atomic";
}

static Address start_of(const AccessRange *range)
{
    return (Address){range->pointer.region, range->pointer.value + range->offset};
}

static const char *origin_hint(const Wave *wave, const AccessRange *range)
{
    Address start = start_of(range);
    return wave->worker->options.goes_on_as_gpu && start.region == REGION_GLOBAL && slot_of(start)
               ? "; it may be the host's own memory, or freed"
               : "";
}

static bool survives_overrun(Wave *wave, Site site, unsigned lane, const AccessRange *range)
{
    uint64_t address = start_of(range).value;
    const Object *object = view_nearest(&wave->memory, start_of(range));
    if (is_host_service(address))
        return wave_fault(wave, site, lane, FAULT_UNMODELLED,
                          "what the host does for malloc and buffered printf is not modelled here");
    if (!object)
        return wave_survives(wave, site, lane, FAULT_OUT_OF_BOUNDS,
                             "%s of %" PRIu64 " bytes at 0x%" PRIx64 ", which is in no object%s",
                             verb(range->kind), range->size, address, origin_hint(wave, range));
    if (wave_survives(
            wave, site, lane, FAULT_OUT_OF_BOUNDS,
            "%s of %" PRIu64 " bytes at offset %" PRId64 " of %s, which has %" PRIu64 " bytes",
            verb(range->kind), range->size, (int64_t)(address - object->base - object->origin),
            object->name, object->limit - object->origin))
        return true;
    wave->worker->outcome->stop.in_last_word =
        address >= object->base &&
        address - object->base + range->size <= (object->limit + 3) / 4 * 4;
    return false;
}

static Location locate_outside(Wave *wave, Site site, unsigned lane, Marks marks,
                               const AccessRange *range)
{
    enum { MAX_DROPPED_BYTES = 1 << 24 };
    if (!(marks & MARK_UNDEF ? wave_survives(wave, site, lane, FAULT_UNINITIALISED,
                                             "an address rests on an uninitialised value")
                             : survives_overrun(wave, site, lane, range)))
        return (Location){0};
    if (range->size > MAX_DROPPED_BYTES) {
        wave_fault(wave, site, lane, FAULT_LIMIT, "a copy out of bounds is too long to go on from");
        return (Location){0};
    }
    Object *nowhere = &wave->worker->nowhere;
    object_clear(nowhere);
    *nowhere = (Object){.name = "no object", .limit = range->size};
    object_make_zero(nowhere);
    return (Location){nowhere};
}

static bool survives_misuse(Wave *wave, Site site, unsigned lane, AccessVerdict verdict,
                            Location at, const AccessRange *range)
{
    if (verdict == ACCESS_TO_CONSTANT)
        return wave_survives(wave, site, lane, FAULT_UNDEFINED_BEHAVIOUR,
                             "%s to %s, which is constant", verb(range->kind), at.object->name);
    return wave_survives(wave, site, lane, FAULT_UNDEFINED_BEHAVIOUR,
                         "%s at offset %" PRId64 " of %s is not aligned to %u bytes",
                         verb(range->kind),
                         (int64_t)(at.offset - range->offset - at.object->origin), at.object->name,
                         range->alignment);
}

Location wave_locate(Wave *wave, Site site, unsigned lane, Marks marks, const AccessRange *range)
{
    const Location failed = {0};
    wave_count_lane_steps(wave, 1 + range->size / 2);
    Location at;
    AccessVerdict verdict = view_check(&wave->memory, range, &at);
    bool outside = verdict == ACCESS_OUT_OF_BOUNDS;
    if (is_idle_lane(wave, lane) && (verdict != ACCESS_ALLOWED || marks & MARKS_UNDEFINED))
        return failed;
    // Arithmetic that leaves its object may give poison, but the bounds explain more.
    bool plain_overrun = outside && (marks & MARKS_UNDEFINED) == MARK_POISON &&
                         view_nearest(&wave->memory, start_of(range));
    if (marks && !plain_overrun && !wave_may_rely_on(wave, site, lane, marks, "an address"))
        return failed;
    if (outside)
        return locate_outside(wave, site, lane, marks, range);
    if (verdict != ACCESS_ALLOWED && !survives_misuse(wave, site, lane, verdict, at, range))
        return failed;
    location_open(at, range);
    return at;
}

Location location_of_copy(Location at, unsigned lane, unsigned size)
{
    const Object *object = at.object;
    uint64_t offset = object->slice_start +
                      (object->region == REGION_PRIVATE ? lane * object->slice_bytes : 0) +
                      at.offset;
    bool is_copied = object->copy && at.offset + size <= object->slice_bytes &&
                     object_reach_range(object->copy, offset, offset + size);
    return (Location){is_copied ? object->copy : NULL, offset};
}

void wave_announce(const Wave *wave, Location at, Access access)
{
    if (is_idle_lane(wave, access.lane) || at.object == &wave->worker->nowhere)
        return;
    access.object = at.object;
    access.offset = at.offset;
    access.size = size_in_memory(access.type);
    NOTIFY(wave, access, wave, &access);
    if (access.order.is_volatile)
        NOTIFY(wave, volatile_access, wave, &access);
    if (access.kind & ACCESS_WRITE && at.object->is_output)
        NOTIFY(wave, output_write, wave, &access);
}

Lane wave_read_memory(const Wave *wave, Location at, unsigned lane, ScalarType type)
{
    Lane value = object_read(at.object, at.offset, size_in_memory(type), lane, wave_seed(wave));
    // Bits past the type's width were not stored as that type, and the backend takes them for zero.
    if (value.bits > low_bits(type.width) && wave->worker->executable->tracks_nondeterminism)
        value = with_marks(value, MARK_UNDEF, type.width);
    value.bits &= low_bits(type.width);
    if (type.kind == KIND_POINTER)
        value.marks &= ~MARK_ADDRESS;
    return with_undefined_bits(value, value.undefined & low_bits(type.width));
}

void wave_write_memory(const Wave *wave, Location at, unsigned lane, ScalarType type, Lane value)
{
    if (type.kind == KIND_POINTER && wave->worker->executable->tracks_nondeterminism &&
        pointer_is_movable(wave, value.bits, type))
        value.marks |= MARK_ADDRESS;
    object_write(at.object, at.offset, size_in_memory(type), lane, value);
    Location copy = location_of_copy(at, lane, size_in_memory(type));
    if (copy.object)
        object_write(copy.object, copy.offset, size_in_memory(type), 0, value);
}
