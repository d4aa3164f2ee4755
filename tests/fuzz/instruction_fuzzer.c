// The input's first byte chooses a GPU and a wave size, and its second the number of registers.
// The rest is machine code, which is listed as a view does it, and run.
#include "fuzzer.h"
#include "machine_run.h"

#include "sim/isa/inspect.h"
#include "sim/isa/machine/site.h"
#include "sim/isa/parts.h"

enum { HEADER_BYTES = 2 };

static MachineModule *module_with(unsigned gfx, const uint8_t *code, size_t size)
{
    static GBytes *blank;
    if (!blank)
        blank = assemble_in_process(".text\n.type f,@function\nf: .zero 64\n.size f, 64\n", 0x900,
                                    "", NULL);
    MachineModule *module = machine_module_new("fuzz.o", blank, gfx, NULL);
    CodeSymbol *function = (CodeSymbol *)code_object_symbol(module->object, "f");
    function->size = MIN(size, function->size);
    memcpy((uint8_t *)code_object_bytes(module->object, function->address), code, function->size);
    return module;
}

static void list_statements(const MachineCode *code)
{
    const char *name;
    g_autoptr(GArray) statements = machine_list_function(machine_site(code->entry), &name);
    for (guint i = 0; i < statements->len; i++) {
        const MachineStatement *statement = &g_array_index(statements, MachineStatement, i);
        g_assert(statement->read_count <= MAX_NAMED_REGISTERS &&
                 statement->write_count <= MAX_NAMED_REGISTERS);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const unsigned gpus[] = {0x900, 0x90a, 0x950, 0x1010, 0x1030, 0x1100, 0x1150, 0x1200};
    if (size < HEADER_BYTES + sizeof(uint32_t))
        return -1;
    unsigned gfx = gpus[data[0] / 2 % G_N_ELEMENTS(gpus)];
    g_autoptr(MachineModule) module = module_with(gfx, data + HEADER_BYTES, size - HEADER_BYTES);
    Signature signature = {.target = {gfx, gpu_generation(gfx),
                                      gfx >= 0x1000 && data[0] % 2 ? 32 : 64, CONVENTION_SHADER, 1,
                                      GPU_MAX_WORKGROUP_SIZE}};
    g_autoptr(MachineCode) code =
        machine_code_new(module, &(MachineEntry){"f", &signature, .is_shader = true}, NULL);
    code->descriptor.vector_count = (data[1] / 4 + 1) * 4;
    list_statements(code);
    run_briefly(code);
    return 0;
}
