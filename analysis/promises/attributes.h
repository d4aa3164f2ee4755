// Checks what attributes promise: readonly, writeonly, readnone and noalias on arguments,
// memory(...) and "amdgpu-no-*" on functions, and noundef where a value is surely undef.
#ifndef ANALYSIS_PROMISES_ATTRIBUTES_H
#define ANALYSIS_PROMISES_ATTRIBUTES_H

#include "analysis/promises/breach.h"
#include "analysis/promises/provenance.h"

typedef struct AttributeCheck AttributeCheck;

AttributeCheck *attribute_check_new(const Provenance *provenance, Breaches *breaches);
void attribute_check_free(AttributeCheck *check);
Observer attribute_check_observer(AttributeCheck *check);

#endif
