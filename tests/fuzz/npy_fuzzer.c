// The input is a .npy file. One that can be read must come back the same after it is written.
#include "fuzzer.h"

#include "sim/launch/npy.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) file = g_bytes_new(data, size);
    g_autoptr(GError) error = NULL;
    NpyHeader header, second;
    g_autoptr(GBytes) items = npy_read("fuzz.npy", file, &header, &error);
    g_assert((items == NULL) == (error != NULL));
    if (!items)
        return 0;
    g_assert(g_bytes_get_size(items) == npy_size(&header));
    g_autoptr(GBytes) written = npy_write(&header, g_bytes_get_data(items, NULL));
    g_autoptr(GBytes) again = npy_read("again.npy", written, &second, NULL);
    g_assert(again && g_bytes_equal(items, again));
    g_assert(header.kind == second.kind && header.item_size == second.item_size &&
             header.dimension_count == second.dimension_count);
    g_assert(memcmp(header.shape, second.shape, header.dimension_count * sizeof *header.shape) ==
             0);
    return 0;
}
