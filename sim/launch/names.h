// The NAME of --arg, --print, --save and --expect: an argument or a variable, and after it any
// number of steps into it. `[2]` takes an element, `.data` or `.1` a field, and `@8` what lies at a
// byte. A step after a pointer goes into the buffer that the pointer was given.
#ifndef SIM_LAUNCH_NAMES_H
#define SIM_LAUNCH_NAMES_H

#include "sim/launch/contents.h"

// The object of a pointer that is to get another's buffer, while that is not yet known.
#define UNRESOLVED_OBJECT UINT32_MAX

typedef struct {
    ObjectOffset place;
    bool is_whole;        // it is all of the object, and what follows is void
    ScalarType type;      // of the field or element
    bool is_untyped;      // only its position is known
    const Record *target; // what it points to, or NULL
} NamedPlace;

// Whether a name starts with an argument or a variable of the kernel.
bool name_is_known(const Signature *signature, const char *name);

// "%out, %n; its variables are: weight", for messages. Free with g_free.
char *names_list(const Signature *signature);

// The name must be known. A variable is added to the request's objects when it is first named.
bool name_resolve(const Signature *signature, LaunchRequest *request, const char *name,
                  NamedPlace *named, GError **error);

// For a pointer that was given a buffer or another's, that; any other place stays as it is.
void name_follow_pointer(const LaunchRequest *request, NamedPlace *named);

// What is known of one of a request's objects, whether it is an argument or not.
typedef struct {
    const char *name;
    const ArgumentSpec *spec;
    const Parameter *parameter;     // that it is, or NULL
    const GlobalVariable *variable; // the same
    const Shape *contents;          // the record that it repeats, unless the spec states a type
    TypeEvidence evidence;          // for that
    const Record *record;           // the same with its fields' names, or NULL
    uint64_t size;                  // the least that it has
} ObjectFacts;

ObjectFacts object_facts(const Signature *signature, const LaunchRequest *request, uint32_t object);

// Whether it has bytes in global memory: not if it is null, a number or in local memory.
bool object_is_in_memory(const ObjectFacts *facts);

// The record that it repeats, with a stated type. Free with shape_clear.
Shape object_shape(const ObjectFacts *facts);

#endif
