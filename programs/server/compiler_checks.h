// --check and --backend: the compiler under test, held against an application's launches.
#ifndef PROGRAMS_SERVER_COMPILER_CHECKS_H
#define PROGRAMS_SERVER_COMPILER_CHECKS_H

#include "programs/server/kernel.h"
#include "programs/server/records.h"

// Makes the checks that the settings ask for, and adds to the kernel's record.
void check_compiler(LoadedKernel *kernel, const HostLaunch *snapshot, const LaunchMark *launch,
                    const ServerSettings *settings);

// After the kernel's last launch: adds how many of its verdicts were confirmed.
void finish_compiler_checks(LoadedKernel *kernel);

#endif
