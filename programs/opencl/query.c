#include "programs/opencl/query.h"

#include <string.h>

cl_int answer_size(Query query, size_t size)
{
    if (query.value && query.room < size)
        return CL_INVALID_VALUE;
    if (query.size)
        *query.size = size;
    return CL_SUCCESS;
}

cl_int answer_bytes(Query query, const void *bytes, size_t size)
{
    cl_int status = answer_size(query, size);
    if (status == CL_SUCCESS && query.value && size)
        memcpy(query.value, bytes, size);
    return status;
}

cl_int answer_text(Query query, const char *text)
{
    return text ? answer_bytes(query, text, strlen(text) + 1) : answer_bytes(query, "", 1);
}
