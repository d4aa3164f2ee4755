#include "sim/isa/object/loader.h"

#include "sim/launch/managed.h"

enum { METADATA_NOTE = 32, OS_AMDHSA = 64, MAX_UNDEFINED_SYMBOLS = 4000, MAX_ALIGNMENT = 1 << 20 };

bool code_object_damaged(const CodeObject *object, const char *what, GError **error)
{
    return error_fail(error, ERROR_INPUT, "%s: this code object is damaged: %s", object->name,
                      what);
}

bool code_object_has_magic(GBytes *file)
{
    size_t size;
    const uint8_t *bytes = g_bytes_get_data(file, &size);
    size_t machine = offsetof(Elf64_Ehdr, e_machine);
    return size > machine + 1 && memcmp(bytes, ELFMAG, SELFMAG) == 0 &&
           bytes[machine] == EM_AMDGPU && !bytes[machine + 1];
}

static bool read_header(ObjectLoader *loader, GError **error)
{
    CodeObject *object = loader->object;
    GElf_Ehdr header;
    if (!object->elf || !gelf_getehdr(object->elf, &header) ||
        header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_ident[EI_DATA] != ELFDATA2LSB)
        return code_object_damaged(object, "its ELF header cannot be read", error);
    object->gfx = object->gfx ? object->gfx : isa_gpu_of_flags(header.e_flags);
    object->version = header.e_ident[EI_OSABI] == OS_AMDHSA ? header.e_ident[EI_ABIVERSION] + 2 : 0;
    loader->is_linked = header.e_type != ET_REL;
    if (!object->gfx)
        return error_fail(
            error, ERROR_OTHER_TARGET,
            "%s: this code object is for a GPU (EF_AMDGPU_MACH 0x%x) that is none of " ISA_GPUS,
            object->name, header.e_flags & 0xff);
    return (elf_getshdrnum(object->elf, &loader->section_count) == 0 && loader->section_count) ||
           code_object_damaged(object, "its table of sections is cut off or missing", error);
}

// The address of a new range of the image, or 0 if that would be too large.
static uint64_t extend_image(CodeObject *object, uint64_t start, CodeSection section)
{
    if (start > MAX_IMAGE_BYTES || section.size > MAX_IMAGE_BYTES - start)
        return 0;
    object->image_size = MAX(object->image_size, start + section.size);
    section.address = IMAGE_BASE + start;
    g_array_append_val(object->sections, section);
    return section.address;
}

static uint64_t next_start(const CodeObject *object, uint64_t alignment)
{
    alignment = CLAMP(alignment, 256, MAX_ALIGNMENT);
    return (object->image_size + alignment - 1) / alignment * alignment;
}

static bool place_section(ObjectLoader *loader, size_t index, GError **error)
{
    CodeObject *object = loader->object;
    FileSection *section = &loader->sections[index];
    const GElf_Shdr *header = &section->header;
    Elf_Scn *handle = elf_getscn(object->elf, index);
    size_t names;
    if (!gelf_getshdr(handle, &section->header) || elf_getshdrstrndx(object->elf, &names) != 0 ||
        !(section->data = elf_getdata(handle, NULL)))
        return code_object_damaged(object, "a section lies outside the file", error);
    const char *name = elf_strptr(object->elf, names, header->sh_name);
    if (!(header->sh_flags & SHF_ALLOC) ||
        (header->sh_type != SHT_PROGBITS && header->sh_type != SHT_NOBITS))
        return true;
    section->address = extend_image(
        object, loader->is_linked ? header->sh_addr : next_start(object, header->sh_addralign),
        (CodeSection){name ? name : "", .size = header->sh_size,
                      .is_code = header->sh_flags & SHF_EXECINSTR,
                      .is_writable = header->sh_flags & SHF_WRITE});
    return section->address ||
           error_fail(error, ERROR_INPUT, "%s: its sections are past the limit of %d MiB",
                      object->name, MAX_IMAGE_BYTES >> 20);
}

// The full table if there is one, and else the dynamic one; or NULL.
static const FileSection *symbol_table(const ObjectLoader *loader)
{
    const FileSection *found = NULL;
    for (size_t i = 1; i < loader->section_count; i++) {
        unsigned type = loader->sections[i].header.sh_type;
        if (type == SHT_SYMTAB || (type == SHT_DYNSYM && !found))
            found = &loader->sections[i];
    }
    return found;
}

static bool make_image(ObjectLoader *loader, GError **error)
{
    CodeObject *object = loader->object;
    for (size_t i = 1; i < loader->section_count; i++)
        if (!place_section(loader, i, error))
            return false;
    const FileSection *table = symbol_table(loader);
    if (!table)
        return code_object_damaged(object, "it has no symbols", error);
    uint64_t slots = table->data->d_size / sizeof(Elf64_Sym);
    if (!loader->is_linked)
        loader->offset_table = extend_image(
            object, next_start(object, 0), (CodeSection){".got", .size = slots * sizeof(uint64_t)});
    object->image = g_malloc0(object->image_size + 1);
    for (size_t i = 1; i < loader->section_count; i++) {
        const FileSection *section = &loader->sections[i];
        if (section->address && section->data->d_buf)
            memcpy(object->image + (section->address - IMAGE_BASE), section->data->d_buf,
                   MIN(section->data->d_size, section->header.sh_size));
    }
    return true;
}

uint64_t loader_symbol_address(const ObjectLoader *loader, const GElf_Sym *symbol, size_t index)
{
    if (symbol->st_shndx == SHN_ABS || !index)
        return symbol->st_value;
    if (symbol->st_shndx == SHN_UNDEF || symbol->st_shndx >= loader->section_count)
        return IMAGE_BASE + MAX_IMAGE_BYTES +
               index % MAX_UNDEFINED_SYMBOLS * (uint64_t)UNDEFINED_SYMBOL_BYTES;
    return symbol->st_value +
           (loader->is_linked ? IMAGE_BASE : loader->sections[symbol->st_shndx].address);
}

static void read_symbols(const ObjectLoader *loader)
{
    CodeObject *object = loader->object;
    const FileSection *table = symbol_table(loader);
    GElf_Sym entry;
    for (int i = 1; gelf_getsym(table->data, i, &entry); i++) {
        CodeSymbol symbol = {elf_strptr(object->elf, table->header.sh_link, entry.st_name),
                             loader_symbol_address(loader, &entry, i),
                             entry.st_size,
                             .is_defined = entry.st_shndx != SHN_UNDEF,
                             .is_function = GELF_ST_TYPE(entry.st_info) == STT_FUNC,
                             .is_variable = GELF_ST_TYPE(entry.st_info) == STT_OBJECT,
                             .is_global = GELF_ST_BIND(entry.st_info) != STB_LOCAL};
        const CodeSection *section = code_object_section_at(object, symbol.address);
        if (!symbol.name || !*symbol.name || (symbol.is_defined && !section))
            continue;
        symbol.size = section ? MIN(symbol.size, section->address + section->size - symbol.address)
                              : UNDEFINED_SYMBOL_BYTES;
        g_array_append_val(object->symbols, symbol);
    }
}

static void read_metadata(const ObjectLoader *loader)
{
    for (size_t i = 1; i < loader->section_count; i++) {
        Elf_Data *data = loader->sections[i].data;
        GElf_Nhdr note;
        size_t name, contents;
        for (size_t at = 0; loader->sections[i].header.sh_type == SHT_NOTE &&
                            (at = gelf_getnote(data, at, &note, &name, &contents));)
            if (note.n_type == METADATA_NOTE && !loader->object->metadata)
                loader->object->metadata =
                    g_bytes_new((const char *)data->d_buf + contents, note.n_descsz);
    }
}

static void link_managed_variables(CodeObject *object)
{
    for (guint i = 0; i < object->symbols->len; i++) {
        const CodeSymbol *value = &g_array_index(object->symbols, CodeSymbol, i);
        if (!value->is_variable || !g_str_has_suffix(value->name, MANAGED_SUFFIX))
            continue;
        g_autofree char *name =
            g_strndup(value->name, strlen(value->name) - strlen(MANAGED_SUFFIX));
        const CodeSymbol *pointer = code_object_symbol(object, name);
        if (pointer && pointer->is_variable && pointer->size == sizeof value->address &&
            code_object_section_at(object, pointer->address) &&
            code_object_section_at(object, pointer->address + pointer->size - 1))
            memcpy(object->image + (pointer->address - IMAGE_BASE), &value->address, pointer->size);
    }
}

CodeObject *code_object_load(const char *name, GBytes *file, unsigned gfx, GError **error)
{
    if (!code_object_has_magic(file)) {
        error_fail(error, ERROR_OTHER_TARGET, "%s: this is not an ELF file for an AMD GPU", name);
        return NULL;
    }
    size_t size;
    const void *bytes = g_bytes_get_data(file, &size);
    g_autoptr(CodeObject) object = g_rc_box_new(CodeObject);
    *object = (CodeObject){
        g_strdup(name), gfx, .sections = g_array_new(false, false, sizeof(CodeSection)),
        .symbols = g_array_new(false, false, sizeof(CodeSymbol)), .file = g_memdup2(bytes, size)};
    elf_version(EV_CURRENT);
    object->elf = elf_memory(object->file, size);
    ObjectLoader loader = {object};
    if (!read_header(&loader, error))
        return NULL;
    g_autofree FileSection *sections = loader.sections = g_new0(FileSection, loader.section_count);
    if (!make_image(&loader, error) || !loader_relocate(&loader, error))
        return NULL;
    read_symbols(&loader);
    link_managed_variables(object);
    read_metadata(&loader);
    return g_steal_pointer(&object);
}

CodeObject *code_object_ref(CodeObject *object)
{
    return g_rc_box_acquire(object);
}

static void clear_object(void *pointer)
{
    CodeObject *object = pointer;
    elf_end(object->elf);
    g_array_unref(object->sections);
    g_array_unref(object->symbols);
    g_bytes_unref(object->metadata);
    g_clear_pointer(&object->source_copies, g_hash_table_unref);
    g_free(object->image);
    g_free(object->file);
    g_free(object->name);
}

void code_object_unref(CodeObject *object)
{
    g_rc_box_release_full(object, clear_object);
}

const CodeSymbol *code_object_symbol(const CodeObject *object, const char *name)
{
    for (guint i = 0; i < object->symbols->len; i++)
        if (g_str_equal(g_array_index(object->symbols, CodeSymbol, i).name, name))
            return &g_array_index(object->symbols, CodeSymbol, i);
    return NULL;
}

// Assembly that is written by hand often gives its functions no size.
const CodeSymbol *code_object_function_at(const CodeObject *object, uint64_t address)
{
    const CodeSymbol *found = NULL;
    for (guint i = 0; i < object->symbols->len; i++) {
        const CodeSymbol *symbol = &g_array_index(object->symbols, CodeSymbol, i);
        if ((symbol->is_function || !symbol->is_defined) && symbol->address <= address &&
            (!symbol->size || address - symbol->address < symbol->size) &&
            (!found || found->address < symbol->address))
            found = symbol;
    }
    return found;
}

const CodeSection *code_object_section_at(const CodeObject *object, uint64_t address)
{
    for (guint i = 0; i < object->sections->len; i++) {
        const CodeSection *section = &g_array_index(object->sections, CodeSection, i);
        if (address - section->address < section->size)
            return section;
    }
    return NULL;
}
