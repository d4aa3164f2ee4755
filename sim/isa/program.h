// The machine-code engine. docs/machine-code.md says what its runs mean.
#ifndef SIM_ISA_PROGRAM_H
#define SIM_ISA_PROGRAM_H

#include "sim/isa/machine/code.h"
#include "sim/launch/host.h"
#include "sim/runtime/run.h"

// A code object with its kernels.
typedef struct {
    CodeObject *object;
    GPtrArray *kernels; // Signature; empty for shaders
    GStringChunk *strings;
    Disassembler *disassemblers[2]; // for waves of 32 and of 64, once they are needed
} MachineModule;

// `gfx` overrules the file's unless it is 0.
MachineModule *machine_module_new(const char *name, GBytes *file, unsigned gfx, GError **error);
void machine_module_free(MachineModule *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MachineModule, machine_module_free)

// The module owns it. Fails as disassembler_new does.
Disassembler *machine_module_disassembler(const MachineModule *module, unsigned wave_size,
                                          GError **error);

// The kernel that answers to a name, or with NULL the only one.
const Signature *machine_module_kernel(const MachineModule *module, const char *name,
                                       GError **error);

typedef enum { PLACE_SGPR, PLACE_VGPR, PLACE_PASSED } PlaceKind;

#define RETURNED_VALUE UINT32_MAX
// Where a generated kernel finds what it passes to a function, in private memory.
#define PASSED_ADDRESS slot_address(REGION_PRIVATE, SLOT_PASSED)

// Where one element of an argument starts, or of the returned value ends up.
typedef struct {
    uint32_t argument; // or RETURNED_VALUE
    uint32_t element;
    PlaceKind kind;
    uint32_t offset; // in bytes, from the first register or from PASSED_ADDRESS
    bool fills_word, extends_sign;
} ValuePlace;

// What is to run, and what is known of it besides its code.
typedef struct {
    const char *symbol;         // of the kernel or the shader
    const Signature *signature; // that launches are made from
    // Those of the IR that it was compiled from, or NULL. They give undefined variables contents.
    const GPtrArray *variables;
    GArray *places;               // ValuePlace, or NULL
    uint32_t dynamic_local_bytes; // after its own LDS
    uint32_t high_address_bits;   // as in MachineCode
    uint32_t mode;                // of a shader
    bool is_shader;               // it has no descriptor
    // Optional: its variables lie where this launch has buffers of their names.
    const HostLaunch *host;
} MachineEntry;

// The result does not refer to the module's kernels or to the entry, but for their strings. Run
// its `executable` with run_kernel.
MachineCode *machine_code_new(const MachineModule *module, const MachineEntry *entry,
                              GError **error);
// Changes what the entry said, between runs.
void machine_code_set_dynamic_local(MachineCode *code, uint32_t bytes);
void machine_code_free(MachineCode *code);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MachineCode, machine_code_free)

#endif
