// OpenCL programs, from the text that an application passes to a module.
#ifndef PROGRAMS_SERVER_BUILD_H
#define PROGRAMS_SERVER_BUILD_H

#include "programs/server/settings.h"

typedef struct {
    const char *text, *options; // as clBuildProgram gets them
    GPtrArray *headers;         // a name and a text in turn; may be NULL
    const char *folder;         // the application's working folder
    const char *gpu;
} BuildInput;

// The code is ERROR_USAGE if the options are wrong. The source is saved in a file, which reports
// name. *flags are all that decide the module besides that file and the GPU, for ir_compile.
IrModule *build_source(const BuildInput *input, const ServerSettings *settings, GStrv *flags,
                       GError **error);

// Saves a source as build_source does, and gives its path. Free with g_free.
char *build_save_source(const char *text, const ServerSettings *settings, GError **error);

// One module of several, which are IrModules. It has the path of the first.
IrModule *build_link(const GPtrArray *parts, GError **error);

// Links the device libraries in. Fails if the module cannot run as an application's program.
bool build_complete(IrModule *module, GError **error);

#endif
