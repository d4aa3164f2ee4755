// The errors that library code returns. Only programs/ prints them.
#ifndef IR_SUPPORT_ERROR_H
#define IR_SUPPORT_ERROR_H

#include <glib.h>
#include <stdbool.h>

#define WAVESIM_ERROR g_quark_from_static_string("wavesim")

typedef enum {
    ERROR_INPUT,        // a file is not what it should be; the message starts with its position
    ERROR_OTHER_TARGET, // a file is for another architecture
    ERROR_NO_FUNCTION,  // a file defines nothing to run
    ERROR_USAGE,        // an option is wrong or missing
    ERROR_SYSTEM,       // a system call failed, so nothing is known about the work
    ERROR_TOOL,         // an outside program is missing or refused its input
    ERROR_TOOL_KILLED,  // it was killed from outside, or lacked memory
    ERROR_TOOL_CRASH,   // an outside program crashed
    ERROR_TOOL_HANG,    // an outside program did not end in time
} ErrorCode;

// Sets *error and returns false, so that a caller can `return fail(...)`.
bool error_fail(GError **error, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);

// The same for a system call that has just set errno. `purpose` completes "cannot ...".
bool error_fail_system_call(GError **error, const char *call, const char *purpose);

#endif
