// printf's formats, with OpenCL's vector conversions.
#ifndef SIM_RUNTIME_FORMAT_H
#define SIM_RUNTIME_FORMAT_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// What a conversion expects of a number.
typedef struct {
    bool is_real;
    unsigned count; // it is one element of a vector of so many
} WantedNumber;

// Where the arguments come from. A float arrives as the bits of a double.
typedef struct {
    void *context;
    bool (*next_number)(void *context, WantedNumber wanted,
                        uint64_t *bits); // false if none is left
    char *(*next_string)(void *context); // NULL likewise; freed with g_free
} FormatArguments;

// A conversion that is malformed or has no argument is copied as it stands. The result may hold NUL
// bytes, from %c.
GString *format_message(const char *format, const FormatArguments *arguments);

#endif
