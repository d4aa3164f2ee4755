#include "sim/isa/machine/addresses.h"

const VectorRegister zero_vector;

static int against_window(const void *pointer, const void *member)
{
    uint64_t address = *(const uint64_t *)pointer;
    const ImageWindow *window = member;
    return address < window->address ? -1 : address - window->address >= window->size;
}

Address machine_address(const MachineWave *wave, uint64_t pointer, AddressSpace space)
{
    const MachineCode *code = wave->code;
    Address address = address_of(pointer, space), narrow = {REGION_LOCAL, (uint32_t)pointer};
    if (address.region != REGION_GLOBAL)
        return address;
    // The buffers of 32-bit constant pointers are kept among those of local memory.
    if (pointer >> 32 == code->high_address_bits && slot_of(narrow) >= FIRST_FREE_SLOT)
        return narrow;
    const ImageWindow *window = slot_of(address) == SLOT_FUNCTIONS && code->windows->len
                                    ? bsearch(&pointer, code->windows->data, code->windows->len,
                                              sizeof *window, against_window)
                                    : NULL;
    return window ? (Address){REGION_GLOBAL, window->base + (pointer - window->address)} : address;
}
