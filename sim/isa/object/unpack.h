// The msgpack note of a code object as values.
#ifndef SIM_ISA_OBJECT_UNPACK_H
#define SIM_ISA_OBJECT_UNPACK_H

#include "sim/isa/object/code_object.h"

#include <msgpack.h>

// Leaves `note` as it is if the object has none. It takes memory in proportion to the note's size.
bool unpack_metadata(const CodeObject *object, msgpack_unpacked *note, GError **error);

#endif
