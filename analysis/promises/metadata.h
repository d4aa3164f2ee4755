// Checks what the metadata of accesses promises: !invariant.load, !amdgpu.noclobber, !tbaa and
// alias scopes; and that the constant address space is not written.
#ifndef ANALYSIS_PROMISES_METADATA_H
#define ANALYSIS_PROMISES_METADATA_H

#include "analysis/promises/breach.h"

typedef struct MetadataCheck MetadataCheck;

MetadataCheck *metadata_check_new(Breaches *breaches);
void metadata_check_free(MetadataCheck *check);
Observer metadata_check_observer(MetadataCheck *check);

#endif
