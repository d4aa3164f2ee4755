// A launch as an application made it. Nothing in it is invented, and its buffers lie at the
// addresses that the application knows them by, so pointers in arguments and in memory hold.
#ifndef SIM_LAUNCH_HOST_H
#define SIM_LAUNCH_HOST_H

#include "sim/launch/arguments.h"

// The slots below this are for what a launch makes itself.
enum { FIRST_HOST_SLOT = 512, MAX_HOST_SLOTS = 1 << 20 };

typedef struct {
    char *name;       // for reports, unless an argument points into it; "@symbol" for a variable
    uint64_t address; // slot_address of a slot from FIRST_HOST_SLOT on
    GBytes *bytes;
    bool read_only;
    bool is_variable; // of machine code, which must be made for these buffers; see MachineEntry
} HostBuffer;

struct HostLaunch {
    uint32_t block[3];
    GlobalRange range; // with its size
    uint32_t dynamic_local_bytes;
    // GBytes, by parameter: its bytes among the kernel arguments. Those of a pointer to local
    // memory hold the size of its buffer.
    GPtrArray *arguments;
    GArray *buffers; // HostBuffer
    // A run works on the buffers' own bytes, so it can be made only once. Otherwise it has copies.
    bool is_live;
};

// Without arguments or buffers. It frees those that are added.
HostLaunch *host_launch_new(void);
void host_launch_free(HostLaunch *host);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HostLaunch, host_launch_free)

// A copy that is not live. It has the variables, and the buffers that a chain of pointers leads to
// from those or from the arguments. Any aligned eight bytes are taken for a pointer.
HostLaunch *host_launch_snapshot(const HostLaunch *host);

// Of all its buffers.
uint64_t host_launch_bytes(const HostLaunch *host);

// The buffer in whose slot an address lies, or NULL.
const HostBuffer *host_buffer_at(const HostLaunch *host, uint64_t address);

// The address that an argument holds, if it has eight bytes; else 0.
uint64_t host_argument_address(const HostLaunch *host, uint32_t argument);

// How many bytes its buffer has from an address on; 0 if it points into none.
uint64_t host_bytes_from(const HostLaunch *host, uint64_t address);

// Gives each argument that the request leaves open its value, and the shape if it has none. Fails
// if the arguments do not fit the signature.
bool host_fill_request(const HostLaunch *host, const Signature *signature, LaunchRequest *request,
                       GError **error);

// Puts the buffers of the launch's host in memory. Each is named for the first argument that points
// into it.
void arguments_place_host_buffers(const Arguments *arguments);

#endif
