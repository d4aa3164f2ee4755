// Applies relocations, as LLVM's "User Guide for AMDGPU Backend" defines them.
#include "sim/isa/object/loader.h"

#include <inttypes.h>

typedef enum { FROM_SYMBOL, FROM_SLOT, FROM_IMAGE } RelocationBase;

typedef struct {
    unsigned bytes; // 0 for a type that is not known
    RelocationBase base;
    bool is_relative;
    unsigned shift;
} RelocationType;

static const RelocationType types[] = {
    [1] = {4, FROM_SYMBOL},            // ABS32_LO
    [2] = {4, FROM_SYMBOL, false, 32}, // ABS32_HI
    [3] = {8, FROM_SYMBOL},            // ABS64
    [4] = {4, FROM_SYMBOL, true},      // REL32
    [5] = {8, FROM_SYMBOL, true},      // REL64
    [6] = {4, FROM_SYMBOL},            // ABS32
    [7] = {4, FROM_SLOT, true},        // GOTPCREL
    [8] = {4, FROM_SLOT, true},        // GOTPCREL32_LO
    [9] = {4, FROM_SLOT, true, 32},    // GOTPCREL32_HI
    [10] = {4, FROM_SYMBOL, true},     // REL32_LO
    [11] = {4, FROM_SYMBOL, true, 32}, // REL32_HI
    [13] = {8, FROM_IMAGE},            // RELATIVE64
};

// The section that a list is for, or NULL.
static const FileSection *target_of(const ObjectLoader *loader, const FileSection *list)
{
    return list->header.sh_info && list->header.sh_info < loader->section_count
               ? &loader->sections[list->header.sh_info]
               : NULL;
}

// The bytes that a relocation changes, or NULL. Sets their address.
static uint8_t *find_place(const ObjectLoader *loader, const FileSection *list, uint64_t offset,
                           unsigned bytes, uint64_t *address)
{
    const CodeObject *object = loader->object;
    const FileSection *target = target_of(loader, list);
    if (!loader->is_linked && !target)
        return NULL;
    uint64_t size = loader->is_linked ? object->image_size : target->header.sh_size;
    *address = (loader->is_linked ? IMAGE_BASE : target->address) + offset;
    if (offset > size || size - offset < bytes)
        return NULL;
    if (loader->is_linked || target->address)
        return object->image + (*address - IMAGE_BASE);
    // Names have been taken from the tables already.
    bool has_bytes = target->header.sh_type != SHT_STRTAB && target->data->d_buf;
    return has_bytes ? (uint8_t *)target->data->d_buf + offset : NULL;
}

static bool find_base(const ObjectLoader *loader, const FileSection *list, size_t index,
                      RelocationBase base, uint64_t *value)
{
    GElf_Sym symbol;
    const CodeObject *object = loader->object;
    if (!list->header.sh_link || list->header.sh_link >= loader->section_count)
        return false;
    const FileSection *table = &loader->sections[list->header.sh_link];
    if (!gelf_getsym(table->data, (int)index, &symbol))
        return false;
    *value = base == FROM_IMAGE ? IMAGE_BASE : loader_symbol_address(loader, table, &symbol, index);
    if (base != FROM_SLOT)
        return true;
    uint64_t slot = loader->offset_table + index * sizeof *value;
    if (!loader->offset_table || slot - IMAGE_BASE >= object->image_size)
        return false;
    memcpy(object->image + (slot - IMAGE_BASE), value, sizeof *value);
    *value = slot;
    return true;
}

static bool apply(const ObjectLoader *loader, const FileSection *list, GElf_Rela relocation,
                  GError **error)
{
    uint64_t number = GELF_R_TYPE(relocation.r_info), address, value;
    RelocationType type = number < G_N_ELEMENTS(types) ? types[number] : (RelocationType){0};
    if (!type.bytes)
        return !number || error_fail(error, ERROR_INPUT,
                                     "%s: relocations of type %u are not modelled; link it first",
                                     loader->object->name, (unsigned)number);
    uint8_t *place = find_place(loader, list, relocation.r_offset, type.bytes, &address);
    if (!place || !find_base(loader, list, GELF_R_SYM(relocation.r_info), type.base, &value))
        return code_object_damaged(loader->object, error,
                                   "the relocation for offset 0x%" PRIx64
                                   " in section %td leads outside it",
                                   relocation.r_offset, list - loader->sections);
    uint64_t addend = relocation.r_addend;
    if (list->header.sh_type == SHT_REL) {
        memcpy(&addend, place, type.bytes);
        addend = sign_extend(addend, 8 * type.bytes);
    }
    value = (value + addend - (type.is_relative ? address : 0)) >> type.shift;
    memcpy(place, &value, type.bytes);
    return true;
}

static bool read_relocation(const FileSection *list, int index, GElf_Rela *relocation)
{
    GElf_Rel plain;
    if (list->header.sh_type == SHT_RELA)
        return gelf_getrela(list->data, index, relocation);
    if (list->header.sh_type != SHT_REL || !gelf_getrel(list->data, index, &plain))
        return false;
    *relocation = (GElf_Rela){plain.r_offset, plain.r_info};
    return true;
}

// What a linker has applied and kept is not loaded. What is still compressed cannot be read.
static bool is_needed(const ObjectLoader *loader, const FileSection *list)
{
    const FileSection *target = target_of(loader, list);
    return loader->is_linked ? list->header.sh_flags & SHF_ALLOC
                             : !target || !(target->header.sh_flags & SHF_COMPRESSED);
}

bool loader_relocate(const ObjectLoader *loader, GError **error)
{
    for (size_t i = 1; i < loader->section_count; i++) {
        const FileSection *list = &loader->sections[i];
        GElf_Rela relocation;
        for (int j = 0; is_needed(loader, list) && read_relocation(list, j, &relocation); j++)
            if (!apply(loader, list, relocation, error))
                return false;
    }
    return true;
}
