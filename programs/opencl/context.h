// Contexts.
#ifndef PROGRAMS_OPENCL_CONTEXT_H
#define PROGRAMS_OPENCL_CONTEXT_H

#include "programs/opencl/api.h"

// Tells the context's callback, if it has one, of an error. The text must last. Needs the lock.
void context_notify(cl_context context, const char *text);

#endif
