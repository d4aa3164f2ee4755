// What the runtime hands a kernel besides its arguments. The layouts are those of LLVM's "User
// Guide for AMDGPU Backend" and of the HSA kernel dispatch packet.
#include "sim/memory/setup.h"

#include "ir/attributes.h"

enum { PACKET_BYTES = 64, HIDDEN_BYTES = 256 };

static Object *make_constant(Object *objects, Slot slot, const char *name, uint64_t size)
{
    objects[slot] = (Object){
        .base = slot_address(REGION_GLOBAL, slot), .limit = size, .name = name, .read_only = true};
    object_make_zero(&objects[slot]);
    return &objects[slot];
}

static void put(Object *object, uint64_t offset, unsigned size, uint64_t value)
{
    object_write(object, offset, size, 0, defined_lane(value));
}

static unsigned dimensions_of(const Launch *launch)
{
    unsigned count = 3;
    while (count > 1 && launch->grid[count - 1] == 1 && launch->block[count - 1] == 1)
        count--;
    return count;
}

static void fill_dispatch_packet(Object *packet, const Launch *launch)
{
    put(packet, 2, 2, dimensions_of(launch));
    for (int i = 0; i < 3; i++) {
        put(packet, 4 + 2 * i, 2, launch->block[i]);
        put(packet, 12 + 4 * i, 4, (uint64_t)launch->grid[i] * launch->block[i]);
    }
    put(packet, 40, 8, slot_address(REGION_GLOBAL, SLOT_KERNEL_ARGUMENTS));
}

// Before code object 5 the block starts with the global offsets, which are zero like all the rest.
static void fill_hidden_arguments(Object *hidden, const Launch *launch)
{
    for (int i = 0; i < 3; i++) {
        put(hidden, 4 * i, 4, launch->grid[i]);
        put(hidden, 12 + 2 * i, 2, launch->block[i]);
    }
    put(hidden, 64, 2, dimensions_of(launch));
    put(hidden, 120, 4, launch->dynamic_local_bytes);
}

// Lays the arguments out, and writes them if there is a segment. Returns where they end.
static uint64_t place_arguments(const IrFunction *kernel, const Launch *launch, Object *objects,
                                Object *segment)
{
    LLVMTargetDataRef layout = kernel->module->layout;
    uint64_t offset = 0;
    for (uint32_t i = 0; i < launch->input_count; i++) {
        LLVMAttributeRef byref = ir_argument_attribute(&kernel->values[i], "byref");
        LLVMAttributeRef align = ir_argument_attribute(&kernel->values[i], "align");
        LLVMTypeRef type =
            byref ? LLVMGetTypeAttributeValue(byref) : LLVMTypeOf(kernel->values[i].llvm);
        if (!LLVMTypeIsSized(type))
            continue;
        uint64_t alignment = byref && align ? LLVMGetEnumAttributeValue(align)
                                            : LLVMABIAlignmentOfType(layout, type);
        uint64_t size = MIN(LLVMABISizeOfType(layout, type), MAX_NARROW_OBJECT_BYTES);
        offset = (offset + alignment - 1) / alignment * alignment;
        const Shape *shape = &launch->inputs[i].shape;
        Object *buffer = &objects[SLOT_ARGUMENTS + i];
        for (uint64_t at = 0; segment && byref && at < size && object_reach(buffer, at + 1); at++)
            object_write(segment, offset + at, 1, 0, object_read(buffer, at, 1, 0, 0));
        for (uint32_t j = 0; segment && !byref && j < shape->count; j++)
            object_write(segment, offset + shape->elements[j].offset,
                         size_in_memory(shape->elements[j].type), 0,
                         argument_value(launch, i, j, 0));
        offset += size;
    }
    return offset;
}

void setup_launch_packets(const Program *program, const Launch *launch, Object *objects)
{
    const IrFunction *kernel = program_function(program, 0);
    fill_dispatch_packet(
        make_constant(objects, SLOT_DISPATCH_PACKET, "the dispatch packet", PACKET_BYTES), launch);
    Object *hidden =
        make_constant(objects, SLOT_HIDDEN_ARGUMENTS, "the hidden arguments", HIDDEN_BYTES);
    if (ir_code_object_version(program->module) >= 5)
        fill_hidden_arguments(hidden, launch);
    uint64_t end = place_arguments(kernel, launch, objects, NULL);
    place_arguments(kernel, launch, objects,
                    make_constant(objects, SLOT_KERNEL_ARGUMENTS, "the kernel arguments",
                                  (end + 15) / 16 * 16));
}
