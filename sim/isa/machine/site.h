// Machine instructions as the runtime's sites.
#ifndef SIM_ISA_MACHINE_SITE_H
#define SIM_ISA_MACHINE_SITE_H

#include "sim/runtime/site.h"

struct Instruction;

extern const SiteKind machine_site_kind;

static inline Site machine_site(const struct Instruction *instruction)
{
    return (Site){&machine_site_kind, instruction};
}

#endif
