// Random kernels for engine_test.c. They mix all types, flags, masks and access patterns, and do
// not avoid poison, undef or faults.
#ifndef TESTS_ENGINE_PROGRAMS_H
#define TESTS_ENGINE_PROGRAMS_H

#include <stdint.h>

enum { PROGRAM_BUFFER_BYTES = 1024 };

// A module whose first function takes two buffers and an i32. Free with g_free.
char *random_program(uint64_t seed);

// The same kind of module, with a few variables that live through a random graph of blocks. They
// start from ids and the launch's packets, and meet constants at the ends of their range.
char *random_flow_program(uint64_t seed);

#endif
