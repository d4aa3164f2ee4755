#include "sim/isa/object/unpack.h"

// What follows the first byte of a value.
typedef struct {
    uint8_t count_bytes; // the size of a count
    uint8_t values;      // for each that it counts; 0 if it counts bytes
    uint8_t fixed_bytes;
    uint8_t count; // where the first byte holds it
} Layout;

static Layout layout_of(uint8_t first)
{
    static const Layout from_0xc0[32] = {
        [0x04] = {1}, {2},       {4},                              // bytes
        {1, 0, 1},    {2, 0, 1}, {4, 0, 1},                        // extensions
        {0, 0, 4},    {0, 0, 8},                                   // floats
        {0, 0, 1},    {0, 0, 2}, {0, 0, 4}, {0, 0, 8},             // unsigned integers
        {0, 0, 1},    {0, 0, 2}, {0, 0, 4}, {0, 0, 8},             // signed ones
        {0, 0, 2},    {0, 0, 3}, {0, 0, 5}, {0, 0, 9}, {0, 0, 17}, // extensions of a fixed size
        {1},          {2},       {4},                              // strings
        {2, 1},       {4, 1},                                      // arrays
        {2, 2},       {4, 2},                                      // maps
    };
    switch (first >> 4) {
    case 0x8: return (Layout){.values = 2, .count = first & 15};
    case 0x9: return (Layout){.values = 1, .count = first & 15};
    case 0xa:
    case 0xb: return (Layout){.count = first & 31};
    case 0xc:
    case 0xd: return from_0xc0[first & 31];
    default: return (Layout){0};
    }
}

// The library makes room for all that an array claims to have before it reads any of it. This gives
// the offset of the first value that claims more than the rest can hold, or else the size.
static size_t find_false_count(const uint8_t *bytes, size_t size)
{
    for (uint64_t at = 0, awaited = 1; awaited; awaited--) {
        uint64_t start = at;
        Layout layout = layout_of(bytes[at++]);
        uint64_t count = layout.count;
        for (unsigned i = 0; i < layout.count_bytes; i++, at++)
            count = count << 8 | (at < size ? bytes[at] : 0);
        at += layout.fixed_bytes + (layout.values ? 0 : count);
        awaited += layout.values * count;
        if (at + awaited - 1 > size)
            return start;
    }
    return size;
}

bool unpack_metadata(const CodeObject *object, msgpack_unpacked *note, GError **error)
{
    size_t size = 0;
    const void *bytes = object->metadata ? g_bytes_get_data(object->metadata, &size) : NULL;
    if (!size)
        return true;
    size_t at = find_false_count(bytes, size);
    if (at < size)
        return code_object_damaged(object, error,
                                   "the value at byte %zu of its metadata is cut short", at);
    at = 0;
    return msgpack_unpack_next(note, bytes, size, &at) == MSGPACK_UNPACK_SUCCESS ||
           code_object_damaged(
               object, error,
               "byte %zu of its metadata is no msgpack, or nests deeper than the limit of 32", at);
}
