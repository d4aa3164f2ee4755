// What a launch must know of a kernel, whether that is IR or machine code.
#ifndef SIM_LAUNCH_SIGNATURE_H
#define SIM_LAUNCH_SIGNATURE_H

#include "sim/memory/invent.h"
#include "sim/value/address.h"

// The strings belong to whatever holds the kernel's code.
typedef struct {
    const char *file;
    const char *symbol; // as the code names it
    const char *label;  // as reports do
} KernelName;

enum { MAX_TRIGGERS = 8, GRID_SIZES_BYTES = 36 };

typedef enum { TYPE_UNKNOWN, TYPE_ACCESSED, TYPE_DECLARED } TypeEvidence;

typedef struct {
    const char *name;         // "%out", or "out" in compiled source
    const char *label;        // as the source has it
    const char *spellings[2]; // what else the user may call it, without "%"
    const char *declaration;  // "i32 %n"
    Shape shape;              // has no elements if it is past MAX_ELEMENTS
    bool is_pointer, per_lane;
    // Where it lies among the kernel arguments. With `by_reference` that is where its pointee lies.
    uint64_t segment_offset, segment_size;
    bool by_reference;
    // What its attributes promise:
    bool non_null, has_range;
    bool no_alias;       // no other argument reaches its buffer, or that is constant
    bool is_callees_own; // the caller never sees what is stored through it
    Range range;
    unsigned excluded_classes; // a set of FloatClass
    uint64_t alignment, dereferenceable;
    // For inventing it:
    Word triggers[MAX_TRIGGERS]; // constants that it is tested for, which chance would rarely hit
    uint32_t trigger_count;
    bool is_noundef;
    bool is_never_read; // the code only stores through this pointer
    bool is_untyped;    // only its size is known, so it takes a float as well as an integer
    bool is_bit_vector; // its elements are no whole bytes, so they are packed in memory
    bool is_wide;       // each two of its elements are one integer
    bool is_resource;   // four words that are used as a buffer resource
    Shape pointee;      // the record that its buffer is likely to repeat
    Shape fields;       // of a struct that a kernel takes by value
    // For reading what the user gives:
    TypeEvidence evidence;       // for `pointee`
    const struct Record *record; // its own type as the source has it, or NULL; see source_types.h
} Parameter;

typedef struct {
    KernelName name;
    GpuTarget target;
    Parameter *parameters;
    uint32_t parameter_count;
    Shape returned;
    uint64_t segment_size; // of the kernel arguments
    bool has_sizes_first;  // they start with the sizes of the grid, as without an operating system
    unsigned code_object;  // its version decides the layout of the hidden arguments
    // In machine code the hidden arguments follow the others in the segment, from this offset on.
    bool has_hidden_in_segment;
    uint64_t hidden_offset;
    bool has_one_workgroup;
    bool has_uniform_workgroups; // it promises that no workgroup is partial
    bool takes_any_flat; // else LLVM takes it that its flat arguments point to global memory
    bool uses_null;      // it loads or stores through a literal null pointer to global memory
    Favourites favourites;
    GArray *variables;  // GlobalVariable, of its whole module; may be NULL
    GPtrArray *records; // owns every Record above; may be NULL
} Signature;

Signature *signature_copy(const Signature *signature);
void signature_free(Signature *signature);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Signature, signature_free)
// An array that frees its signatures.
GPtrArray *signature_list_new(void);

// The parameter with this name or position, or NULL. Either may start with "%".
const Parameter *signature_find(const Signature *signature, const char *name);

// "%out, %n", for messages. Free with g_free.
char *signature_list(const Signature *signature);

static inline bool is_struct_by_value(const Signature *signature, const Parameter *parameter)
{
    return parameter->by_reference && signature->target.convention == CONVENTION_KERNEL;
}

// Of a pointer.
static inline unsigned parameter_space(const Parameter *parameter)
{
    return parameter->shape.elements[0].type.space;
}

#endif
