// What the runtime hands a kernel besides its arguments. The layouts are those of LLVM's "User
// Guide for AMDGPU Backend" and of the HSA kernel dispatch packet.
#include "sim/launch/arguments.h"

enum { PACKET_BYTES = 64, HIDDEN_BYTES = 256 };

static Object *make_constant(Memory *memory, FixedSlot slot, const char *name, uint64_t size)
{
    Object *object =
        memory_place(memory, slot, &(Object){.limit = size, .name = name, .read_only = true});
    object_make_zero(object);
    return object;
}

static void put(Object *object, uint64_t offset, unsigned size, uint64_t value)
{
    object_write(object, offset, size, 0, defined_lane(value));
}

static void fill_dispatch_packet(Object *packet, const Launch *launch)
{
    put(packet, 2, 2, launch->range.dimensions);
    for (int i = 0; i < 3; i++) {
        put(packet, 4 + 2 * i, 2, launch->block[i]);
        put(packet, 12 + 4 * i, 4, launch->range.size[i]);
    }
    put(packet, 40, 8, slot_address(REGION_GLOBAL, SLOT_KERNEL_ARGUMENTS));
}

static void fill_hidden_arguments_before_v5(Object *hidden, const Launch *launch)
{
    for (int i = 0; i < 3; i++)
        put(hidden, 8 * i, 8, launch->range.offset[i]);
    put(hidden, 24, 8, HOST_SERVICE_ADDRESS);
}

// The counts of workgroups leave the partial ones out.
static void fill_hidden_arguments(Object *hidden, const Launch *launch)
{
    for (int i = 0; i < 3; i++) {
        uint32_t remainder = launch->range.size[i] % launch->block[i];
        put(hidden, 4 * i, 4, launch->grid[i] - (remainder != 0));
        put(hidden, 12 + 2 * i, 2, launch->block[i]);
        put(hidden, 18 + 2 * i, 2, remainder);
        put(hidden, 40 + 8 * i, 8, launch->range.offset[i]);
    }
    put(hidden, 64, 2, launch->range.dimensions);
    put(hidden, 72, 8, UNSERVED_ADDRESS);
    put(hidden, 80, 8, HOST_SERVICE_ADDRESS);
    put(hidden, 96, 8, UNSERVED_ADDRESS);
    put(hidden, 120, 4, launch->dynamic_local_bytes);
}

static void fill_grid_sizes(Object *segment, const Launch *launch)
{
    for (int i = 0; i < 3; i++) {
        put(segment, 4 * i, 4, launch->grid[i]);
        put(segment, 12 + 4 * i, 4, launch->range.size[i]);
        put(segment, 24 + 4 * i, 4, launch->block[i]);
    }
}

static void write_packed(const Arguments *arguments, uint32_t index, Object *segment)
{
    const Parameter *parameter = &arguments->signature->parameters[index];
    g_autofree uint8_t *bytes = g_new0(uint8_t, parameter->segment_size);
    for (uint32_t element = 0, at = 0; element < parameter->shape.count; element++) {
        Word bits = arguments_value(arguments, index, element, 0).bits;
        for (unsigned bit = 0; bit < parameter->shape.elements[element].type.width; bit++, at++)
            bytes[at / 8] |= (bits >> bit & 1) << at % 8;
    }
    for (uint64_t i = 0; i < parameter->segment_size; i++)
        put(segment, parameter->segment_offset + i, 1, bytes[i]);
}

static void write_argument(const Arguments *arguments, uint32_t index, Object *segment)
{
    const Parameter *parameter = &arguments->signature->parameters[index];
    uint64_t offset = parameter->segment_offset;
    Object *buffer = arguments_buffer(arguments, index);
    if (parameter->by_reference) {
        uint64_t start = buffer ? arguments->addresses[index] - buffer->base : 0;
        for (uint64_t at = 0;
             buffer && at < parameter->segment_size && object_reach(buffer, start + at + 1); at++)
            object_write(segment, offset + at, 1, 0, object_read(buffer, start + at, 1, 0, 0));
        return;
    }
    if (parameter->is_bit_vector) {
        write_packed(arguments, index, segment);
        return;
    }
    const Shape *shape = &parameter->shape;
    for (uint32_t i = 0; parameter->segment_size && i < shape->count; i++)
        object_write(segment, offset + shape->elements[i].offset,
                     size_in_memory(shape->elements[i].type), 0,
                     arguments_value(arguments, index, i, 0));
}

void arguments_write_packets(const Arguments *arguments)
{
    const Signature *signature = arguments->signature;
    Memory *memory = arguments->memory;
    fill_dispatch_packet(
        make_constant(memory, SLOT_DISPATCH_PACKET, "the dispatch packet", PACKET_BYTES),
        arguments->launch);
    Object *hidden =
        make_constant(memory, SLOT_HIDDEN_ARGUMENTS, "the hidden arguments", HIDDEN_BYTES);
    if (signature->code_object >= 5)
        fill_hidden_arguments(hidden, arguments->launch);
    else
        fill_hidden_arguments_before_v5(hidden, arguments->launch);
    uint64_t size = signature->has_hidden_in_segment ? signature->hidden_offset + HIDDEN_BYTES
                                                     : signature->segment_size;
    Object *segment =
        make_constant(memory, SLOT_KERNEL_ARGUMENTS, "the kernel arguments", (size + 15) / 16 * 16);
    if (signature->has_hidden_in_segment)
        memcpy(segment->bytes + signature->hidden_offset, hidden->bytes, HIDDEN_BYTES);
    if (signature->has_sizes_first)
        fill_grid_sizes(segment, arguments->launch);
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        write_argument(arguments, i, segment);
}
