// What a user says about launches, read against one function.
#ifndef SIM_REQUEST_H
#define SIM_REQUEST_H

#include "sim/launch.h"

typedef struct {
    uint32_t grid[3], block[3]; // zeros if not given
    // NULL-terminated, or NULL: NAME=VALUE, NAME=TYPE:COUNT[:zero|iota|random] or NAME=@PATH.
    char **arguments;
    uint64_t dynamic_local_bytes; // 0 if not given
} LaunchSpec;

// An argument that the function does not have is passed over; see launch_spec_check_names.
LaunchRequest *request_new(const IrFunction *function, const LaunchSpec *spec, GError **error);
void request_free(LaunchRequest *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LaunchRequest, request_free)

// Fails if the spec names an argument that none of the functions has.
bool launch_spec_check_names(const LaunchSpec *spec, const GPtrArray *functions, GError **error);

// The argument with this name or position, or NULL.
const IrValue *find_argument(const IrFunction *function, const char *name);

// "%out", or "out" in compiled source. The module owns it.
const char *argument_name(const IrValue *argument);

// Whether a pointer argument is how a kernel takes a struct by value.
bool is_struct_by_value(const IrValue *argument);

// "%out, %n", for messages. Free with g_free.
char *list_arguments(const IrFunction *function);

#endif
