// Handles and their reference counts. These functions need the lock.
//
// The loader reads a handle before the driver sees it. So an object's memory is never freed, and
// is used again only after many others: a stale handle gets an error and does not crash.
#ifndef PROGRAMS_OPENCL_OBJECT_H
#define PROGRAMS_OPENCL_OBJECT_H

#include "programs/opencl/lock.h"

typedef enum {
    OBJECT_CONTEXT,
    OBJECT_QUEUE,
    OBJECT_EVENT,
    OBJECT_BUFFER,
    OBJECT_PROGRAM,
    OBJECT_KERNEL,
    OBJECT_KIND_COUNT,
} ObjectKind;

// The start of each. It lives while it has references or holds.
typedef struct ApiObject {
    const cl_icd_dispatch *dispatch;
    ObjectKind kind;
    cl_uint references; // of the application
    size_t holds;       // of other objects, commands and callbacks
    cl_context context; // held; NULL in a context
    void (*clear)(void *object);
    STAILQ_ENTRY(ApiObject) link; // among those that have ended
} ApiObject;

// It has one reference, and zeros after its start. All of a kind have one size. `clear` frees what
// it owns, and may be NULL. Returns NULL if there is no memory.
void *object_new(ObjectKind kind, size_t size, cl_context context, void (*clear)(void *object));
// Takes any pointer at all.
bool object_is(const void *handle, ObjectKind kind);

// Both take NULL too. The first returns its argument.
void *object_hold(void *object);
void object_drop(void *object);
// Takes away a reference.
void object_unref(void *object);

#endif
