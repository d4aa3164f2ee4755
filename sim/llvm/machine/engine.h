// The functions of an Engine, for wave code.
#ifndef SIM_LLVM_MACHINE_ENGINE_H
#define SIM_LLVM_MACHINE_ENGINE_H

#include "sim/runtime/wave.h"

void machine_attach(Worker *worker);
void machine_detach(Worker *worker);
void machine_start(Wave *wave);
void machine_resume(Wave *wave);
Site machine_next_site(const Wave *wave);
Site machine_caller(const Wave *wave, unsigned up);

#endif
