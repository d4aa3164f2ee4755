// What the device says of itself.
#ifndef PROGRAMS_HIP_PROPERTIES_H
#define PROGRAMS_HIP_PROPERTIES_H

#include "programs/hip/api.h"

hipDeviceProp_t properties_of(const DeviceFacts *facts);

#endif
