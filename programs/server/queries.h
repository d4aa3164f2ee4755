// What an application can ask about a kernel.
#ifndef PROGRAMS_SERVER_QUERIES_H
#define PROGRAMS_SERVER_QUERIES_H

#include "programs/protocol/message.h"
#include "programs/server/kernel.h"

// Writes the answer to CALL_KERNEL.
void put_kernel(Message *answer, const LoadedKernel *kernel);

#endif
