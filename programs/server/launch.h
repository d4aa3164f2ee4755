// One launch of an application, with all that is checked in it.
#ifndef PROGRAMS_SERVER_LAUNCH_H
#define PROGRAMS_SERVER_LAUNCH_H

#include "programs/server/kernel.h"
#include "programs/server/records.h"

typedef struct {
    LoadedKernel *kernel;
    LaunchShape shape;
    const uint8_t *arguments; // as many bytes as the kernel's segment has
    const ServerSettings *settings;
    RunRecords *records;
    int socket;       // the launch ends early if the application hangs up
    GString *printed; // takes what the kernel prints
} LaunchOrder;

// The error says why the status is DEVICE_BAD_SHAPE; the records have the cause of any other.
DeviceStatus serve_launch(const LaunchOrder *order, GError **error);

// After a kernel's last launch: completes its record, and frees what the checks kept.
void finish_launches(LoadedKernel *kernel);

#endif
