// An ELF file of amdgcn code, linked or not, loaded at a fixed address and relocated.
#ifndef SIM_ISA_OBJECT_CODE_OBJECT_H
#define SIM_ISA_OBJECT_CODE_OBJECT_H

#include "ir/support/error.h"
#include "sim/isa/object/gpus.h"
#include "sim/memory/slots.h"

// The image lies where IR has its functions. Each undefined symbol has a range of its own past it.
#define IMAGE_BASE slot_address(REGION_GLOBAL, SLOT_FUNCTIONS)
enum { MAX_IMAGE_BYTES = 1 << 30, UNDEFINED_SYMBOL_BYTES = 1 << 24 };

typedef struct {
    const char *name;
    uint64_t address, size;
    bool is_code, is_writable;
} CodeSection;

typedef struct {
    const char *name;
    uint64_t address, size;
    bool is_defined, is_function, is_variable, is_global;
} CodeSymbol;

typedef struct {
    char *name; // for messages
    unsigned gfx;
    unsigned version; // of the code object format: 3 to 6
    uint8_t *image;
    uint64_t image_size;
    GArray *sections;            // CodeSection: those that are loaded
    GArray *symbols;             // CodeSymbol
    GHashTable *symbols_by_name; // the first of each
    GBytes *metadata;            // the msgpack note, or NULL
    // Optional, and owned: by the absolute path of a source file, that of a copy to show for it.
    GHashTable *source_copies;
    // The file, whose debug sections are relocated too:
    struct Elf *elf;
    char *file;
} CodeObject;

// Whether a file starts as an ELF file for AMD GPUs does.
bool code_object_has_magic(GBytes *file);

// Fails for a file that is damaged, or for a GPU that is not modelled. `gfx` overrules the file's
// unless it is 0.
CodeObject *code_object_load(const char *name, GBytes *file, unsigned gfx, GError **error);
CodeObject *code_object_ref(CodeObject *object);
void code_object_unref(CodeObject *object);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CodeObject, code_object_unref)

// These give NULL if there is none.
const CodeSymbol *code_object_symbol(const CodeObject *object, const char *name);
// A function, or an undefined symbol.
const CodeSymbol *code_object_function_at(const CodeObject *object, uint64_t address);
const CodeSection *code_object_section_at(const CodeObject *object, uint64_t address);

// The address must lie in a section.
static inline const uint8_t *code_object_bytes(const CodeObject *object, uint64_t address)
{
    return object->image + (address - IMAGE_BASE);
}

// Sets *error and returns false.
bool code_object_damaged(const CodeObject *object, GError **error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

#endif
