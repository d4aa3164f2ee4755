// The input is a code object. It must be refused by its name, or give kernels that can be run.
#include "fuzzer.h"
#include "machine_run.h"

static void read_lines(const CodeObject *object, uint64_t entry)
{
    CodeLines *lines = code_lines_new(object);
    g_strfreev(code_lines_files(lines));
    for (uint64_t offset = 0; offset < 32; offset += 4) {
        CodeLine line = code_lines_find(lines, entry + offset);
        g_assert((line.origin == LINE_UNKNOWN) == (line.position.file == NULL));
    }
    code_lines_free(lines);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { LARGE_IMAGE_BYTES = 1 << 20 };
    g_autoptr(GBytes) file = g_bytes_new(data, size);
    g_autoptr(GError) error = NULL;
    g_autoptr(MachineModule) module = machine_module_new("fuzz.o", file, 0, &error);
    g_assert(module ? !error : g_str_has_prefix(error->message, "fuzz.o: "));
    // A large section of zeros is valid, and only slow.
    if (!module || !module->kernels->len || module->object->image_size > LARGE_IMAGE_BYTES)
        return 0;
    const Signature *kernel = module->kernels->pdata[0];
    g_autoptr(MachineCode) code =
        machine_code_new(module, &(MachineEntry){kernel->name.symbol, kernel}, NULL);
    g_assert(code);
    read_lines(module->object, code->descriptor.entry);
    run_briefly(code);
    return 0;
}
