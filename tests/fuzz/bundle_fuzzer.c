// The input is an offload bundle, for the command line's reader and for that of the HIP library.
#include "fuzzer.h"

#include "ir/bundle.h"
#include "programs/hip/bundle.h"

static void read_as_file(GBytes *file, const char *cpu)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) part = ir_unbundle("fuzz.o", file, cpu, &error);
    g_assert(part ? !error : g_str_has_prefix(error->message, "fuzz.o:"));
    g_assert(!part || g_bytes_get_size(part) <= g_bytes_get_size(file));
}

static void read_as_image(Image image)
{
    g_autofree Bundle *bundle = g_new(Bundle, 1);
    if (!bundle_read(image, bundle))
        return;
    for (size_t i = 0; i < bundle->count; i++) {
        Image code = bundle->entries[i].code;
        g_assert(code.size <= image.size &&
                 (size_t)(code.bytes - image.bytes) <= image.size - code.size);
    }
    size_t count = bundle->count;
    g_autofree Bundle *copy = g_memdup2(bundle, sizeof *bundle);
    bundle_intersect(bundle, copy);
    g_assert(bundle->count == count);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) file = g_bytes_new_static(data, size);
    ir_bundle_holds_elf(file);
    read_as_file(file, NULL);
    read_as_file(file, "gfx90a");
    read_as_image((Image){data, size});
    return 0;
}
