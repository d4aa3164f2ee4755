// The first registers of a kernel's wave, as LLVM's "User Guide for AMDGPU Backend" lists them.
#include "sim/isa/parts.h"

// The wave's offset is not 0, so that a kernel which forgets to add it goes astray.
enum { SCRATCH_OFFSET = 1 << 24 };

static Word user_input(const MachineWave *wave, UserInput input)
{
    uint64_t scratch = SCRATCH_BASE - SCRATCH_OFFSET;
    switch (input) {
    case USER_SCRATCH_RESOURCE: return scratch_resource(scratch);
    case USER_DISPATCH_PACKET: return slot_address(REGION_GLOBAL, SLOT_DISPATCH_PACKET);
    case USER_KERNEL_ARGUMENTS: return slot_address(REGION_GLOBAL, SLOT_KERNEL_ARGUMENTS);
    case USER_FLAT_SCRATCH: return scratch;
    case USER_SCRATCH_SIZE: return wave->code->descriptor.private_bytes;
    default: return 0;
    }
}

static void set_user_registers(MachineWave *wave)
{
    static const unsigned words[USER_INPUT_COUNT] = {4, 2, 2, 2, 2, 2, 1};
    const KernelDescriptor *descriptor = &wave->code->descriptor;
    uint32_t *next = wave->scalars;
    FOR_EACH_LANE (input, descriptor->user_inputs) {
        Word bits = user_input(wave, input);
        for (unsigned word = 0; word < words[input]; word++)
            *next++ = bits >> 32 * word;
    }
    const Object *segment = memory_object(wave->wave.memory.global, SLOT_KERNEL_ARGUMENTS);
    for (uint64_t word = descriptor->preload_start;
         word < descriptor->preload_start + descriptor->preload_count; word++)
        if (4 * word < segment->size && next < wave->scalars + SGPR_VCC)
            memcpy(next++, segment->bytes + 4 * word, sizeof *next);
}

void start_kernel(MachineWave *wave)
{
    const MachineCode *code = wave->code;
    const Place *place = &wave->wave.place;
    uint32_t *next = wave->scalars + code->descriptor.user_register_count;
    for (int i = 0; i < 3; i++)
        if (code->descriptor.has_workgroup_id[i])
            *next++ = place->workgroup[i];
    if (code->descriptor.has_workgroup_info)
        *next++ = (uint32_t)!place->wave << 31 | place->wave << 20 | place->wave << 6 |
                  ((volume(wave->wave.worker->block) - 1) / wave->wave.size + 1);
    if (code->descriptor.has_scratch_offset)
        *next = SCRATCH_OFFSET;
    if (isa_sets_up_scratch(code->gfx))
        scalar_write(wave, scalar_pair(SGPR_FLAT_SCRATCH), SCRATCH_BASE);
}

static void set_item_ids(MachineWave *wave)
{
    const uint32_t *block = wave->wave.worker->block;
    const MachineCode *code = wave->code;
    bool is_packed = isa_packs_item_ids(code->gfx);
    uint32_t item = wave->wave.place.wave * wave->wave.size;
    uint32_t id[] = {item % block[0], item / block[0] % block[1], item / block[0] / block[1]};
    FOR_EACH_LANE (lane, wave->wave.launched) {
        for (unsigned i = 0; i < code->descriptor.item_id_count; i++) {
            uint32_t *word = &wave->vectors[is_packed ? 0 : i].lanes[lane];
            *word = is_packed && i ? *word | id[i] << 10 * i : id[i];
        }
        for (unsigned i = 0; i < 3 && ++id[i] == block[i]; i++)
            id[i] = 0;
    }
}

void prepare_kernel(MachineWave *wave)
{
    set_user_registers(wave);
    set_item_ids(wave);
}
