// Saves a launch as a capture.
#ifndef ANALYSIS_CAPTURE_WRITE_H
#define ANALYSIS_CAPTURE_WRITE_H

#include "analysis/capture/pack.h"
#include "sim/launch/host.h"

typedef struct {
    CodePack *code; // it notes where its large files went, and later captures link to those
    const char *kernel;
    const HostLaunch *before;
    const HostLaunch *after; // has at least the same buffers, as the launch left them
} CaptureContents;

// Makes the folder `path`, whole or not at all; if that is taken, `path`.2 and so on. Returns the
// one that it made, and adds to *bytes what it wrote. Free with g_free.
char *capture_write(const char *path, const CaptureContents *contents, uint64_t *bytes,
                    GError **error);

#endif
