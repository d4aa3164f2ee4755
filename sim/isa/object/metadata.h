// The kernels of a code object as its msgpack note describes them.
#ifndef SIM_ISA_OBJECT_METADATA_H
#define SIM_ISA_OBJECT_METADATA_H

#include "sim/isa/object/code_object.h"
#include "sim/launch/signature.h"

// A Signature for each kernel. Their strings go to `strings`.
GPtrArray *metadata_signatures(const CodeObject *object, GStringChunk *strings, GError **error);

#endif
