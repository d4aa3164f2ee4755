// What the user puts in memory besides the arguments' own buffers: variables, the buffers behind
// pointers in structs and arrays, and single fields.
#ifndef SIM_LAUNCH_CONTENTS_H
#define SIM_LAUNCH_CONTENTS_H

#include "sim/launch/arguments.h"
#include "sim/launch/source_types.h"

// One of LaunchRequest.objects.
typedef struct {
    char *name;                     // as the user wrote it: "weight" or "s.data"
    const GlobalVariable *variable; // that it is, or NULL for a buffer
    ArgumentSpec spec;              // a variable whose spec is not a buffer stays as it is
    Shape contents;                 // the record that it repeats
    TypeEvidence evidence;          // for that
    const Record *record;           // the same with its fields' names, or NULL
} GivenObject;

// One of LaunchRequest.patches: a number or a pointer that is stored once the objects are filled.
typedef struct {
    ObjectOffset place;
    ScalarType type;
    bool is_pointer;
    Word bits;           // of a number
    ObjectOffset target; // of a pointer; its object is not a shared argument
} Patch;

// The patch that covers a byte, or NULL. `patches` may be NULL.
const Patch *patch_at(const GArray *patches, ObjectOffset place);
Word patch_bits(const Patch *patch, const Arguments *arguments);

// Whether the request stores into an argument's buffer or points to it, so that it must stay.
bool request_relies_on(const LaunchRequest *request, uint32_t argument);

// Gives a whole object what the spec of a buffer says. `key` picks the random numbers.
void contents_fill(Object *object, const ArgumentSpec *spec, uint64_t key);
// The same for bytes that are made when they are reached. The spec must outlive it.
ByteSource contents_source(const ArgumentSpec *spec, uint64_t key);

#endif
