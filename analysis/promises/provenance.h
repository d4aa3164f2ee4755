// Follows through a run which argument each pointer is based on, and which values are surely undef.
#ifndef ANALYSIS_PROMISES_PROVENANCE_H
#define ANALYSIS_PROMISES_PROVENANCE_H

#include "sim/llvm/program.h"

// Where a lane's value comes from. Beyond these there is one for each arrival of a pointer
// argument, and for each alloca.
typedef uint32_t Origin;
enum {
    ORIGIN_NONE,    // from no argument: a variable, or memory as the run found it
    ORIGIN_UNKNOWN, // it went through an integer, a vector or an aggregate
    ORIGIN_UNDEF,   // a literal undef, or memory that was never written
    FIRST_ROOT_ORIGIN,
};

// One call of a function by some lanes of a wave.
typedef struct {
    const IrFunction *function;
    uint64_t number;              // no other has the same
    Origin (*origins)[MAX_LANES]; // by value index
    Mask *truths;                 // the same, for conditions
    Address *arguments;           // where each pointer argument points, in the first lane
} Activation;

typedef struct Provenance Provenance;

Provenance *provenance_new(void);
void provenance_free(Provenance *provenance);

// It must come before the observers that ask the questions below.
Observer provenance_observer(Provenance *provenance);

// `depth` is at most the wave's.
const Activation *provenance_activation(const Provenance *provenance, const Wave *wave,
                                        unsigned depth);

// Of a value or a constant in the function that the wave is in, and of the pointer of an access.
Origin provenance_of_value(const Provenance *provenance, const Wave *wave, LLVMValueRef value,
                           unsigned lane);
Origin provenance_of_access(const Provenance *provenance, const Wave *wave, const Access *access);

typedef struct {
    bool is_known;
    const IrValue *value; // an argument or an alloca of the activation; NULL for anything else
} PointerBase;
PointerBase provenance_base(const Provenance *provenance, Origin origin,
                            const Activation *activation);

// The pointer operand that an access goes through, or NULL if it has none.
LLVMValueRef access_pointer(const Access *access);

// Tells the bytes at `offset` in the access's object from all others that exist at the same time.
uint64_t access_key(const Wave *wave, const Access *access, uint64_t offset);

#endif
