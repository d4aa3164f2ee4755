// Answers to the clGet...Info calls.
#ifndef PROGRAMS_OPENCL_QUERY_H
#define PROGRAMS_OPENCL_QUERY_H

#include "programs/opencl/api.h"

// The last three arguments of each of them. Either pointer may be NULL.
typedef struct {
    size_t room;
    void *value;
    size_t *size;
} Query;

// Gives only the size. CL_INVALID_VALUE if a value is wanted and there is no room for it.
cl_int answer_size(Query query, size_t size);
cl_int answer_bytes(Query query, const void *bytes, size_t size);
// NULL is the empty text.
cl_int answer_text(Query query, const char *text);

// The values, as an array of `type`.
#define ANSWER(query, type, ...)                                                                   \
    answer_bytes(query, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))

#endif
