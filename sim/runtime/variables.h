// Gives a kernel's variables their objects.
#ifndef SIM_RUNTIME_VARIABLES_H
#define SIM_RUNTIME_VARIABLES_H

#include "sim/launch/launch.h"
#include "sim/runtime/engine.h"
#include "sim/runtime/run.h"

// One that the memory has already keeps its contents.
void variables_place_global(const Executable *executable, const Launch *launch, RunMode mode,
                            Memory *memory);

// Whether the kernel has an object for the global variable with this symbol.
bool variables_include(const Executable *executable, const char *symbol);

// `locals` are a workgroup's objects, by slot.
void variables_set_up_local(const Executable *executable, const Launch *launch, Object *locals);

#endif
