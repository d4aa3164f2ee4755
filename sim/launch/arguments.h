// The arguments of a launch in memory: their buffers, their values, and the packets that describe
// them.
#ifndef SIM_LAUNCH_ARGUMENTS_H
#define SIM_LAUNCH_ARGUMENTS_H

#include "sim/launch/launch.h"
#include "sim/memory/memory.h"

// When the buffers that the user gave get their contents.
typedef enum { FILLING_AT_ONCE, FILLING_ON_DEMAND } Filling;

// A launch in one memory.
typedef struct {
    const Launch *launch;
    const Signature *signature; // of the kernel that runs, which names the buffers
    Memory *memory;
    uint32_t first_slot; // each argument has one in global memory
    uint64_t *addresses; // by object, as ObjectOffset numbers them: where a pointer to it points
    Filling filling;
} Arguments;

// Allocates and fills the launch's buffers in global memory, where they stay. Takes a reference to
// the memory, which arguments_clear drops.
Arguments arguments_bind(const Launch *launch, const Signature *signature, Memory *memory,
                         Filling filling);
void arguments_clear(Arguments *arguments);

// contents.c: once the variables are in memory, gives them what the request says, makes its further
// buffers, and stores the pointers and numbers that it puts inside others.
void arguments_give_contents(Arguments *arguments);

// The object that a pointer argument points into, or NULL if that is not in global memory. The
// request's `objects` follow the arguments.
Object *arguments_buffer(const Arguments *arguments, uint32_t argument);

// Whether the launch makes a buffer for an argument in this region.
bool arguments_have_buffer(const Arguments *arguments, uint32_t argument, Region region);

// Such a buffer in local or private memory is made for each workgroup or wave, in this slot.
static inline uint32_t argument_slot(uint32_t argument)
{
    return FIRST_FREE_SLOT + argument;
}

// Makes `object` that buffer, for the workgroup with index `owner`, or for the wave whose first
// work-item that is. With `uninitialised` it gets only contents that the user gave.
void arguments_set_up_buffer(const Arguments *arguments, uint32_t argument, Object *object,
                             uint64_t owner, bool uninitialised);

// Makes a global object for each invented buffer in local or private memory, which gets a copy of
// what is stored there for the caller to see.
void arguments_copy_caller_memory(Arguments *arguments);

// Leaves zeros in each invented buffer that nothing can read, since inventing takes time.
void arguments_spare_unread_buffers(const Arguments *arguments);

// Makes an invented buffer at address 0 of global memory.
void arguments_place_at_null(const Arguments *arguments);

// One element of an argument, for the work-item with this index in the launch.
Lane arguments_value(const Arguments *arguments, uint32_t argument, uint32_t element,
                     uint64_t item);

// packet.c: makes the dispatch packet, the kernel argument segment and the hidden arguments.
void arguments_write_packets(const Arguments *arguments);

#endif
