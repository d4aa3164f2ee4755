// Streams and events, as other calls name them.
#ifndef PROGRAMS_HIP_STREAMS_H
#define PROGRAMS_HIP_STREAMS_H

#include "programs/hip/api.h"

// This takes the runtime's lock.
bool stream_exists(hipStream_t stream);

// The result of an entry point that does some work in a stream.
#define IN_STREAM(stream, work) hip_result(stream_exists(stream) ? (work) : hipErrorInvalidHandle)

// events.c: as hipEventRecord, but it takes NULL too.
hipError_t event_record(hipEvent_t handle);

#endif
