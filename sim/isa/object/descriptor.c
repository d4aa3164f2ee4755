#include "sim/isa/object/descriptor.h"

typedef struct {
    uint32_t local_bytes, private_bytes, argument_bytes, reserved;
    int64_t entry_offset;
    uint32_t more_reserved[5], resources3, resources1, resources2;
    uint16_t properties, preload;
    uint32_t last_reserved;
} StoredDescriptor;

// With preloaded arguments the hardware skips this much code, which loads them on older firmware.
enum { PRELOAD_PROLOGUE_BYTES = 256 };

static unsigned field(uint32_t word, unsigned first, unsigned width)
{
    return word >> first & low_bits(width);
}

static void count_registers(const StoredDescriptor *stored, unsigned gfx, KernelDescriptor *into)
{
    bool is_unified = isa_has_unified_registers(gfx);
    unsigned total =
        (field(stored->resources1, 0, 6) + 1) * (is_unified || into->wave_size == 32 ? 8 : 4);
    into->vector_count = MIN(total, is_unified ? 4 * (field(stored->resources3, 0, 6) + 1) : 256);
    into->scalar_count = gfx < 0x1000 ? (field(stored->resources1, 6, 4) / 2 + 1) * 16 : 0;
    into->accumulator_count = gfx == 0x908 ? total : is_unified ? total - into->vector_count : 0;
}

// gfx12 has dropped two of the bits. It always clamps a NaN to zero.
static uint32_t initial_mode(uint32_t resources1, unsigned gfx)
{
    uint32_t mode = field(resources1, 12, 8) | field(resources1, 26, 1) << MODE_HALF_OVERFLOW;
    return gfx >= 0x1200 ? mode
                         : mode | field(resources1, 21, 1) << MODE_DX10_CLAMP |
                               field(resources1, 23, 1) << MODE_IEEE;
}

static KernelDescriptor decode(const StoredDescriptor *stored, uint64_t address, unsigned gfx)
{
    uint32_t inputs = stored->resources2;
    KernelDescriptor descriptor = {
        .entry = address + stored->entry_offset +
                 (field(stored->preload, 0, 7) ? PRELOAD_PROLOGUE_BYTES : 0),
        .wave_size = gfx >= 0x1000 && field(stored->properties, 10, 1) ? 32 : 64,
        .mode = initial_mode(stored->resources1, gfx),
        .local_bytes = stored->local_bytes,
        .private_bytes = stored->private_bytes,
        .has_dynamic_stack = field(stored->properties, 11, 1),
        .user_inputs = field(stored->properties, 0, USER_INPUT_COUNT),
        .preload_start = field(stored->preload, 7, 9),
        .preload_count = field(stored->preload, 0, 7),
        .user_register_count = field(inputs, 1, 5),
        .has_workgroup_id = {field(inputs, 7, 1), field(inputs, 8, 1), field(inputs, 9, 1)},
        .has_workgroup_info = field(inputs, 10, 1),
        .has_scratch_offset = field(inputs, 0, 1) && !isa_sets_up_scratch(gfx),
        .item_id_count = MIN(field(inputs, 11, 2) + 1, 3)};
    count_registers(stored, gfx, &descriptor);
    return descriptor;
}

bool descriptor_read(const CodeObject *object, const char *kernel, KernelDescriptor *descriptor,
                     GError **error)
{
    g_autofree char *name = g_strconcat(kernel, DESCRIPTOR_SUFFIX, NULL);
    const CodeSymbol *symbol = code_object_symbol(object, name);
    StoredDescriptor stored;
    if (!symbol || !symbol->is_defined)
        return error_fail(error, ERROR_NO_FUNCTION, "%s: there is no kernel @%s", object->name,
                          kernel);
    if (symbol->size < sizeof stored)
        return code_object_damaged(object, error, "the descriptor of @%s is cut short", kernel);
    memcpy(&stored, code_object_bytes(object, symbol->address), sizeof stored);
    *descriptor = decode(&stored, symbol->address, object->gfx);
    const CodeSection *section = code_object_section_at(object, descriptor->entry);
    return (section && section->is_code) ||
           code_object_damaged(object, error, "the entry of @%s lies outside its code", kernel);
}
