// What the steps of loading a code object share.
#ifndef SIM_ISA_OBJECT_LOADER_H
#define SIM_ISA_OBJECT_LOADER_H

#include "sim/isa/object/code_object.h"

#include <gelf.h>

typedef struct {
    GElf_Shdr header;
    Elf_Data *data;   // it has no buffer if the section has no bytes in the file
    uint64_t address; // 0 unless it is loaded
} FileSection;

typedef struct {
    CodeObject *object;
    bool is_linked;
    FileSection *sections;
    size_t section_count;
    uint64_t offset_table; // the address of a slot for each symbol, made if it is not linked
    uint64_t section_bytes;
    GHashTable *undefined; // by the name of an undefined symbol, its number from 1 on
} ObjectLoader;

// The address of symbol `index` of a table. For one in a debug section, its offset there.
uint64_t loader_symbol_address(const ObjectLoader *loader, const FileSection *table,
                               const GElf_Sym *symbol, size_t index);

// relocate.c
bool loader_relocate(const ObjectLoader *loader, GError **error);

#endif
