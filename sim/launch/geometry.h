// The shape of a launch: its workgroups, its grid and its range of global ids.
#ifndef SIM_LAUNCH_GEOMETRY_H
#define SIM_LAUNCH_GEOMETRY_H

#include "sim/launch/launch.h"

// Sets those three from the request, else from the tweaks, else from the seed. Fails if they break
// the kernel's bounds or promises.
bool launch_choose_shape(Launch *launch, const Signature *signature, const LaunchRequest *request,
                         const InputId *id, GError **error);

bool launch_has_partial_workgroups(const Launch *launch);

#endif
