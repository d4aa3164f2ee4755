// The handlers of the memory instructions, which differ in how they form addresses.
#ifndef SIM_ISA_EXECUTE_MEMORY_H
#define SIM_ISA_EXECUTE_MEMORY_H

#include "sim/isa/machine/instruction.h"

// flat, global, scratch and ds; then ds with two addresses.
Execute run_memory, run_memory_twice;
Execute run_buffer;
Execute run_transposed_load, run_load_to_local;
Execute run_scalar_load, run_scalar_buffer_load;

#endif
