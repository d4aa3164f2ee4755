// Everything that a run starts from: its shape and a value for each argument. A launch is made
// from a signature, and runs any kernel that has it on exactly the same inputs.
#ifndef SIM_LAUNCH_LAUNCH_H
#define SIM_LAUNCH_LAUNCH_H

#include "ir/support/error.h"
#include "sim/launch/signature.h"
#include "sim/launch/tweaks.h"

#define MAX_BUFFER_BYTES ((uint64_t)1 << 32)
#define MAX_WORK_ITEMS ((uint64_t)1 << 32)

enum { INVENTED_BYTES = 1 << 20 }; // the least that an invented buffer in global memory has

typedef enum { FILL_UNSTATED, FILL_ZERO, FILL_IOTA, FILL_RANDOM, FILL_BYTES } Fill;

typedef enum {
    ARGUMENT_INVENTED,
    ARGUMENT_SCALAR,
    ARGUMENT_BUFFER,  // one that the launch allocates and fills
    ARGUMENT_POINTER, // into an object that is in the memory already
    ARGUMENT_SHARED,  // into the buffer of another input
} ArgumentKind;

// A byte of one of a launch's objects. The arguments' buffers are numbered as the arguments are,
// and the request's `objects` follow them.
typedef struct {
    uint32_t object;
    uint64_t offset;
} ObjectOffset;

// What the user says about one argument.
typedef struct {
    ArgumentKind kind;
    Word *scalar;       // one per element of the argument's type
    ScalarType element; // of width 0 for bytes of no stated type
    bool is_signed;
    uint64_t size;           // in bytes
    Fill fill;               // unstated is zero, or uninitialised for local memory
    GBytes *bytes;           // for FILL_BYTES
    uint64_t address;        // for ARGUMENT_POINTER
    ObjectOffset target;     // for ARGUMENT_SHARED; its object is not itself shared
    struct NpyHeader *array; // of the NumPy file that `bytes` are from, or NULL
} ArgumentSpec;

// The index space as OpenCL describes it. All zeros leave it to the grid and the workgroup's size.
typedef struct {
    // Work-items in each dimension. Where that is no multiple of the workgroup's size, the last
    // workgroups are partial.
    uint32_t size[3];
    uint64_t offset[3];  // of the global ids
    unsigned dimensions; // at least; a shape that needs more gets them
} GlobalRange;

typedef struct HostLaunch HostLaunch; // see host.h

// What the user says about a launch. All the rest is invented from the seed.
typedef struct {
    uint32_t grid[3], block[3]; // zeros if not given
    ArgumentSpec *arguments;    // by position; may be NULL
    uint32_t argument_count;
    uint32_t dynamic_local_bytes; // 0 if not given
    bool crosses_4gib;            // as in Launch
    GlobalRange range;            // a size in it overrules `grid`
    GArray *objects, *patches;    // see contents.h; either may be NULL
    const HostLaunch *host;       // whose buffers are in memory before the launch, or NULL
} LaunchRequest;

typedef struct Input {
    ArgumentSpec spec; // borrows from the request
    const Parameter *parameter;
    Inventor inventor;
    // For a pointer whose buffer the launch makes:
    bool is_buffer;
    Shape contents; // the record that the buffer repeats: a guess, unless it was given
    uint64_t limit; // the buffer's size; an invented one is filled as far as it is used
    Region region;  // where the buffer lies
    bool is_poison;
    int64_t offset;  // which a pointer has from there, or from where that of `shares` points
    uint64_t origin; // where in it the pointer points
    const struct Input *shares; // the earlier input whose buffer it points to instead, or NULL
    uint64_t lane_stride;       // how far apart the lanes of a per-lane pointer point
} Input;

typedef struct {
    uint32_t grid[3];             // workgroups, partial ones too
    uint32_t block[3];            // work-items in a whole one
    GlobalRange range;            // with its size and dimensions filled in
    uint32_t dynamic_local_bytes; // the size of local arrays that are declared without one
    bool has_dynamic_local;       // that size was given
    bool uses_null;               // as in its signature
    // Each buffer lies across a multiple of 4 GiB, so that a lost carry in an address shows.
    bool crosses_4gib;
    InputId id;
    Inventor inventor; // of what is no argument
    Input *inputs;
    uint32_t input_count;
    const GArray *objects, *patches; // the request's
    const HostLaunch *host;          // the same
} Launch;

// Seed 0 gives one full wave and small numbers; consecutive seeds cycle through launch shapes and
// kinds of values. Fails if the requested shape breaks the kernel's bounds. The
// signature and the request must outlive the launch.
// Fails too if a tweak does not fit the kernel.
Launch *launch_new(const Signature *signature, const LaunchRequest *request, const InputId *id,
                   GError **error);
void launch_free(Launch *launch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Launch, launch_free)

// Whether the buffer of some argument can also be reached through another pointer.
bool launch_has_aliases(const Launch *launch);

// Whether the launch invents a buffer for a parameter, and whether two such may be one.
bool launch_invents_buffer(const Signature *signature, const LaunchRequest *request,
                           uint32_t argument);
bool launch_may_share(const Signature *signature, const LaunchRequest *request, uint32_t first,
                      uint32_t second);

// Whether a launch can take a tweak.
bool launch_allows_tweak(const Signature *signature, const LaunchRequest *request,
                         const Tweak *tweak);

// Whether the system has the address space for ROOM_HUGE.
bool launch_has_huge_room(const Signature *signature);

static inline uint64_t volume(const uint32_t size[3])
{
    return (uint64_t)size[0] * size[1] * size[2];
}

// The ids of the workgroup with this index, in which x runs fastest.
static inline void launch_workgroup_id(const Launch *launch, uint64_t index, uint32_t id[3])
{
    uint64_t row = index < launch->grid[0] ? 0 : index / launch->grid[0];
    id[0] = index - row * launch->grid[0];
    id[2] = row < launch->grid[1] ? 0 : row / launch->grid[1];
    id[1] = row - (uint64_t)id[2] * launch->grid[1];
}

// The size of the workgroup with these ids, which is `block` unless it is partial.
static inline void launch_workgroup_size(const Launch *launch, const uint32_t id[3],
                                         uint32_t size[3])
{
    for (int i = 0; i < 3; i++) {
        // The range may have wrapped to 0, if it is whole.
        uint32_t left = launch->range.size[i] - id[i] * launch->block[i];
        size[i] = left && left < launch->block[i] ? left : launch->block[i];
    }
}

// One element of a scalar argument, for the work-item with this index in the whole launch.
Word launch_scalar(const Launch *launch, uint32_t argument, uint32_t element, uint64_t item);

#endif
