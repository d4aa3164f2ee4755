// What the source says of a kernel's types and variables. It serves to read what the user gives.
#ifndef SIM_LAUNCH_SOURCE_TYPES_H
#define SIM_LAUNCH_SOURCE_TYPES_H

#include "sim/launch/signature.h"

typedef struct Record Record;

typedef struct {
    char *path; // from the start of its record: ".inner.rows[1]"; empty if that is a scalar
    Element element;
    const Record *target; // what a pointer points to, or NULL
} Field;

// A type as a flat list of its scalars, from debug info.
struct Record {
    GArray *fields; // Field
    uint64_t size;
};

// Adds an empty record to a list from record_list_new, which frees it.
Record *record_new(GPtrArray *list);
GPtrArray *record_list_new(void);

// Free with shape_clear.
Shape record_shape(const Record *record);

// A variable in global or constant memory.
typedef struct {
    const char *symbol;
    uint64_t size;
    Shape contents;        // the record that it repeats
    TypeEvidence evidence; // for that
    const Record *record;  // the same with its fields' names, or NULL
    bool is_fixed;         // the compiler may rely on its initial value
    bool awaits_host;      // it has no initial value but zeros, and a host may give it one
} GlobalVariable;

// Whether a variable is the compiler's or a library's, and none of the user's concern.
static inline bool is_reserved_name(const char *symbol)
{
    return !*symbol || *symbol == '.' || g_str_has_prefix(symbol, "llvm.") ||
           g_str_has_prefix(symbol, "__");
}

// An array that clears its variables.
GArray *global_variable_list_new(void);

// The scalar that an OpenCL or C++ type such as "uint4" or "float const*" is made of or points to;
// of width 0 for any other type.
ScalarType source_scalar_type(const char *name);

#endif
