// The memory and the arguments that a launch, a workgroup and a wave start with.
#ifndef SIM_MEMORY_SETUP_H
#define SIM_MEMORY_SETUP_H

#include "sim/machine/wave.h"

void setup_global_memory(const Program *program, const Launch *launch, Outcome *outcome);
void setup_local_memory(Worker *worker);
void setup_private_memory(Wave *wave);

// One element of an argument, for the work-item with this index in the launch.
Lane argument_value(const Launch *launch, uint32_t argument, uint32_t element, uint64_t item);

// memory/packet.c: the dispatch packet, the kernel argument segment and the hidden arguments.
void setup_launch_packets(const Program *program, const Launch *launch, Object *objects);

// memory/stack.c: a new private object without contents, or NULL if there is no slot left.
Object *push_private_object(Wave *wave, uint64_t size);

#endif
