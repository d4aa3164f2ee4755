// --capture: which launches are saved, and where.
#ifndef PROGRAMS_SERVER_CAPTURES_H
#define PROGRAMS_SERVER_CAPTURES_H

#include "programs/server/kernel.h"
#include "programs/server/records.h"

// Makes the folder. `kernel` is the one to capture, or NULL for all. The processes that are forked
// after this count together.
CaptureFolder *capture_folder_open(const char *path, const char *kernel, GError **error);
void capture_folder_free(CaptureFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CaptureFolder, capture_folder_free)

// Call this as soon as a program is built. Like the next two, it does nothing without --capture.
void captures_pack_code(LoadedProgram *program, const ServerSettings *settings);

// Whether a launch of the kernel may be saved, and so needs a snapshot.
bool captures_want(const LoadedKernel *kernel, const ServerSettings *settings);

// Ends a launch: saves it if it should be, and names the capture in its new findings.
void captures_save(const LoadedKernel *kernel, const HostLaunch *before, const HostLaunch *after,
                   const LaunchMark *launch, const ServerSettings *settings);

// A line for the end of the run. Free with g_free.
char *capture_folder_describe(const CaptureFolder *folder);
// Whether a launch that should have been saved was not, or --kernel fitted none.
bool capture_folder_has_failed(const CaptureFolder *folder);

#endif
