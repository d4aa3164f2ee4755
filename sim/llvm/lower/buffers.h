// Accesses through a buffer resource, for the intrinsics and for fat pointers.
#ifndef SIM_LLVM_LOWER_BUFFERS_H
#define SIM_LLVM_LOWER_BUFFERS_H

#include "sim/llvm/lower/builder.h"
#include "sim/llvm/machine/resource.h"

typedef struct {
    Reg inputs[BUFFER_INPUT_COUNT];
    BufferAddressing addressing;
    uint32_t start;     // bytes that are added to the offset
    uint32_t alignment; // of the address without `start`; 0 for none
    MemoryOrder order;
} BufferPlace;

// Where a call points. Its `count` operands from `first` on are: [index,] offset, [scalar offset].
BufferPlace buffer_place_of_call(LowerBuilder *b, LLVMValueRef call, unsigned resource_position,
                                 unsigned first, unsigned count);
BufferPlace buffer_place_of_pointer(LowerBuilder *b, LLVMValueRef fat_pointer);

// The range is checked word by word, and what is out of it reads as zero. The type must be one
// that is modelled.
RegisterList buffer_load(LowerBuilder *b, BufferPlace place, LLVMTypeRef type);
void buffer_store(LowerBuilder *b, BufferPlace place, RegisterList value, LLVMTypeRef type);

// OP_NONE swaps. The second gives the old value, and whether that was the expected one.
RegisterList buffer_update(LowerBuilder *b, BufferPlace place, RegisterList value,
                           OperationId operation);
RegisterList buffer_compare_exchange(LowerBuilder *b, BufferPlace place, Reg expected, Reg fresh);

#endif
