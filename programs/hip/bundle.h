// Clang's offload bundles, which hold a code object for each of several GPUs.
#ifndef PROGRAMS_HIP_BUNDLE_H
#define PROGRAMS_HIP_BUNDLE_H

#include "programs/hip/api.h"

// HIP is given most images without their size.
#define UNKNOWN_SIZE ((size_t)PTRDIFF_MAX)

typedef struct {
    const uint8_t *bytes;
    size_t size;
} Image;

enum { MAX_BUNDLE_ENTRIES = 128, MAX_TARGET_LENGTH = 128 };

// Its entries for AMD GPUs.
typedef struct {
    size_t count;
    struct {
        char target[MAX_TARGET_LENGTH]; // "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-"
        Image code;
    } entries[MAX_BUNDLE_ENTRIES];
} Bundle;

// False if the image is no bundle, or a damaged one.
bool bundle_read(Image image, Bundle *bundle);

// Drops the entries for GPUs that `other` has no code for, unless that would leave none.
void bundle_intersect(Bundle *bundle, const Bundle *other);

// The code that the device takes. If the GPU is still open, this settles it.
hipError_t bundle_choose(const Bundle *bundle, Image *code);

// The same for an image, which is a bundle or itself a code object.
hipError_t image_code_object(Image image, Image *code);

#endif
