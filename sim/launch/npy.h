// NumPy's .npy files, of format versions 1 to 3.
#ifndef SIM_LAUNCH_NPY_H
#define SIM_LAUNCH_NPY_H

#include "ir/support/error.h"
#include "sim/value/lane.h"

enum { NPY_MAX_DIMENSIONS = 64 };

// As NumPy's type strings have them.
typedef enum {
    NPY_BOOL = 'b',
    NPY_SIGNED = 'i',
    NPY_UNSIGNED = 'u',
    NPY_FLOAT = 'f',
    NPY_COMPLEX = 'c',
    NPY_RAW = 'V',
} NpyKind;

typedef struct NpyHeader {
    NpyKind kind;
    uint32_t item_size;
    uint32_t dimension_count;
    uint64_t shape[NPY_MAX_DIMENSIONS];
} NpyHeader;

bool npy_is_path(const char *path);
bool npy_has_magic(GBytes *file);

// The array's items, little-endian and in C order whatever the file's orders are. Fails for a
// damaged file, and for strings, objects, times and structured types.
GBytes *npy_read(const char *path, GBytes *file, NpyHeader *header, GError **error);

// A whole file. `items` has npy_size bytes.
GBytes *npy_write(const NpyHeader *header, const void *items);

// The bytes of all items.
uint64_t npy_size(const NpyHeader *header);

// The scalar that an item is or, if it is complex, has two of. Of width 0 for raw items.
ScalarType npy_scalar_type(const NpyHeader *header);

// The header of `count` such scalars in a row. NumPy has no bfloat16, so those are raw items.
NpyHeader npy_header_of(ScalarType type, bool is_signed, uint64_t count);

#endif
