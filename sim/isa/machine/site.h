// Machine instructions as the runtime's sites.
#ifndef SIM_ISA_MACHINE_SITE_H
#define SIM_ISA_MACHINE_SITE_H

#include "sim/isa/object/code_object.h"
#include "sim/runtime/site.h"

struct Instruction;

extern const SiteKind machine_site_kind;

static inline Site machine_site(const struct Instruction *instruction)
{
    return (Site){&machine_site_kind, instruction};
}

// What holds an address: its function, or else its section.
CodeSymbol machine_enclosing(const CodeObject *object, uint64_t address);

#endif
