// IR values as the runtime's sites.
#ifndef SIM_LLVM_DESCRIBE_SITE_H
#define SIM_LLVM_DESCRIBE_SITE_H

#include "ir/function.h"
#include "sim/runtime/site.h"

extern const SiteKind ir_site_kind;

// NULL gives no site.
static inline Site ir_site(const IrValue *value)
{
    return (Site){&ir_site_kind, value};
}

// NULL for no site, and for one of another engine.
static inline const IrValue *site_ir_value(Site site)
{
    return site.kind == &ir_site_kind ? site.handle : NULL;
}

#endif
