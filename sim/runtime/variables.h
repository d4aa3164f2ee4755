// Gives a kernel's variables their objects.
#ifndef SIM_RUNTIME_VARIABLES_H
#define SIM_RUNTIME_VARIABLES_H

#include "sim/launch/launch.h"
#include "sim/runtime/engine.h"
#include "sim/runtime/run.h"

// One that the memory has already keeps its contents.
void variables_place_global(const Executable *executable, const Launch *launch, RunMode mode,
                            Memory *memory);

// The variable with this symbol; NULL if the kernel does not have it.
const Variable *variables_find(const Executable *executable, const char *symbol);

// `locals` are a workgroup's objects, by slot.
void variables_set_up_local(const Executable *executable, const Launch *launch, Object *locals);

#endif
