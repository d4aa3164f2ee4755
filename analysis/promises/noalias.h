// Memory that is written during a call may be reached through a noalias argument or through other
// pointers, but not both ways.
#ifndef ANALYSIS_PROMISES_NOALIAS_H
#define ANALYSIS_PROMISES_NOALIAS_H

#include "analysis/promises/provenance.h"

typedef struct {
    Site site;
    const IrValue *base; // as in PointerBase
    AccessKind kind;
} NoaliasUse;

typedef struct NoaliasUses NoaliasUses;

NoaliasUses *noalias_uses_new(void);
void noalias_uses_free(NoaliasUses *uses);

// Records an access for a noalias argument of an activation. `call` tells one call from all others.
// Returns the earlier use that it clashes with, which lasts until the next is recorded, or NULL.
const NoaliasUse *noalias_record(NoaliasUses *uses, const Wave *wave, const Access *access,
                                 const Activation *activation, uint32_t argument, uint64_t call,
                                 NoaliasUse use);

#endif
