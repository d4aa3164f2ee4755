// Serves one connection of an application, as programs/protocol/calls.h says.
#ifndef PROGRAMS_SERVER_SESSION_H
#define PROGRAMS_SERVER_SESSION_H

#include "programs/server/records.h"
#include "programs/server/settings.h"

// Returns when the application hangs up. Adds its launches to the records, and to `refused` a
// string for each thing that it asked for and that is not supported. LLVM can abort, so call this
// in a child process.
bool serve_connection(int socket, const ServerSettings *settings, RunRecords *records,
                      GPtrArray *refused, GError **error);

#endif
