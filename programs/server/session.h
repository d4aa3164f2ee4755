// Serves one connection of an application, as programs/protocol/calls.h says.
#ifndef PROGRAMS_SERVER_SESSION_H
#define PROGRAMS_SERVER_SESSION_H

#include "programs/server/records.h"
#include "programs/server/settings.h"

// Returns when the application hangs up. `ordinal` counts its connections. LLVM can abort, so call
// this in a child process.
bool serve_connection(int socket, uint32_t ordinal, const ServerSettings *settings,
                      RunRecords *records, GError **error);

#endif
