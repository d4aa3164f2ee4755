#include "ir/support/error.h"

#include <errno.h>

bool error_fail(GError **error, ErrorCode code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(WAVESIM_ERROR, (int)code, format, arguments));
    va_end(arguments);
    return false;
}

bool error_fail_system_call(GError **error, const char *call, const char *purpose)
{
    return error_fail(error, ERROR_SYSTEM, "cannot %s: %s failed: %s", purpose, call,
                      g_strerror(errno));
}
