// What a user says about launches, read against one signature.
#ifndef SIM_LAUNCH_REQUEST_H
#define SIM_LAUNCH_REQUEST_H

#include "sim/launch/launch.h"

typedef struct {
    uint32_t grid[3], block[3]; // zeros if not given
    char **arguments; // each NAME=VALUE as docs/launching.md has it; NULL-terminated, or NULL
    uint64_t dynamic_local_bytes; // 0 if not given
    bool crosses_4gib;            // as in Launch
    GlobalRange range;
    const HostLaunch *host; // gives all that the rest leaves open; may be NULL
} LaunchSpec;

// An argument or variable that the kernel does not have is passed over; see
// launch_spec_check_names.
LaunchRequest *request_new(const Signature *signature, const LaunchSpec *spec, GError **error);
void request_free(LaunchRequest *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LaunchRequest, request_free)

// Fails if the spec names an argument or variable that none of the signatures has.
bool launch_spec_check_names(const LaunchSpec *spec, const Signature *const *signatures,
                             size_t count, GError **error);

#endif
