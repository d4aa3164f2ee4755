#include "sim/isa/object/loader.h"

#include "sim/launch/managed.h"

enum { METADATA_NOTE = 32, OS_AMDHSA = 64, MAX_ALIGNMENT = 1 << 20 };

// Their ranges must fit into the image's slot.
enum { MAX_UNDEFINED_SYMBOLS = 3900 };

bool code_object_damaged(const CodeObject *object, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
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
        return code_object_damaged(object, error, "its ELF header cannot be read");
    object->gfx = object->gfx ? object->gfx : isa_gpu_of_flags(header.e_flags);
    object->version = header.e_ident[EI_OSABI] == OS_AMDHSA ? header.e_ident[EI_ABIVERSION] + 2 : 0;
    loader->is_linked = header.e_type != ET_REL;
    if (!object->gfx)
        return error_fail(
            error, ERROR_OTHER_TARGET,
            "%s: this code object is for a GPU (EF_AMDGPU_MACH 0x%x) that is none of " ISA_GPUS,
            object->name, header.e_flags & 0xff);
    return (elf_getshdrnum(object->elf, &loader->section_count) == 0 && loader->section_count) ||
           code_object_damaged(object, error, "its table of sections is cut off or missing");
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

static bool fail_too_large(const ObjectLoader *loader, size_t index, GError **error)
{
    return error_fail(error, ERROR_INPUT, "%s: section %zu takes it past the limit of %d MiB",
                      loader->object->name, index, MAX_IMAGE_BYTES >> 20);
}

// Sections may overlap or be compressed, so the size of the file is no bound on theirs. One stays
// compressed if libelf does not know the method.
static bool read_section(ObjectLoader *loader, size_t index, GError **error)
{
    FileSection *section = &loader->sections[index];
    Elf_Scn *handle = elf_getscn(loader->object->elf, index);
    GElf_Chdr compression;
    bool is_compressed = gelf_getchdr(handle, &compression);
    if (gelf_getshdr(handle, &section->header)) {
        uint64_t size = MAX(section->header.sh_size, is_compressed ? compression.ch_size : 0);
        if (size > MAX_IMAGE_BYTES - loader->section_bytes)
            return fail_too_large(loader, index, error);
        loader->section_bytes += size;
        if (is_compressed && elf_compress(handle, 0, 0) > 0)
            gelf_getshdr(handle, &section->header);
        section->data = elf_getdata(handle, NULL);
    }
    return section->data ||
           code_object_damaged(loader->object, error, "section %zu lies outside the file", index);
}

static const char *name_in(const ObjectLoader *loader, size_t table, size_t offset)
{
    const char *name = elf_strptr(loader->object->elf, table, offset);
    return name ? name : "";
}

static bool place_section(ObjectLoader *loader, size_t index, GError **error)
{
    CodeObject *object = loader->object;
    FileSection *section = &loader->sections[index];
    const GElf_Shdr *header = &section->header;
    size_t names = 0;
    elf_getshdrstrndx(object->elf, &names);
    if (!(header->sh_flags & SHF_ALLOC) ||
        (header->sh_type != SHT_PROGBITS && header->sh_type != SHT_NOBITS))
        return true;
    section->address = extend_image(
        object, loader->is_linked ? header->sh_addr : next_start(object, header->sh_addralign),
        (CodeSection){name_in(loader, names, header->sh_name), .size = header->sh_size,
                      .is_code = header->sh_flags & SHF_EXECINSTR,
                      .is_writable = header->sh_flags & SHF_WRITE});
    return section->address || fail_too_large(loader, index, error);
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
        if (!read_section(loader, i, error))
            return false;
    for (size_t i = 1; i < loader->section_count; i++)
        if (!place_section(loader, i, error))
            return false;
    const FileSection *table = symbol_table(loader);
    if (!table)
        return code_object_damaged(object, error, "it has no symbols");
    uint64_t slots = table->data->d_size / sizeof(Elf64_Sym);
    if (!loader->is_linked)
        loader->offset_table = extend_image(
            object, next_start(object, 0), (CodeSection){".got", .size = slots * sizeof(uint64_t)});
    if (!(object->image = g_try_malloc0(object->image_size + 1)))
        return error_fail(error, ERROR_SYSTEM, "%s: not enough memory for its sections",
                          object->name);
    for (size_t i = 1; i < loader->section_count; i++) {
        const FileSection *section = &loader->sections[i];
        if (section->address && section->data->d_buf)
            memcpy(object->image + (section->address - IMAGE_BASE), section->data->d_buf,
                   MIN(section->data->d_size, section->header.sh_size));
    }
    return true;
}

static bool lies_outside(const ObjectLoader *loader, const GElf_Sym *symbol)
{
    return symbol->st_shndx != SHN_ABS &&
           (symbol->st_shndx == SHN_UNDEF || symbol->st_shndx >= loader->section_count);
}

// They go by name, since a linked file has each in two tables.
static bool number_undefined_symbols(const ObjectLoader *loader, GError **error)
{
    const FileSection *table = symbol_table(loader);
    GElf_Sym entry;
    for (int i = 1; gelf_getsym(table->data, i, &entry); i++) {
        const char *name = name_in(loader, table->header.sh_link, entry.st_name);
        if (lies_outside(loader, &entry) && !g_hash_table_contains(loader->undefined, name))
            g_hash_table_insert(loader->undefined, (void *)name,
                                GUINT_TO_POINTER(g_hash_table_size(loader->undefined) + 1));
    }
    return g_hash_table_size(loader->undefined) <= MAX_UNDEFINED_SYMBOLS ||
           error_fail(error, ERROR_INPUT, "%s: it has more undefined symbols than the limit of %d",
                      loader->object->name, MAX_UNDEFINED_SYMBOLS);
}

uint64_t loader_symbol_address(const ObjectLoader *loader, const FileSection *table,
                               const GElf_Sym *symbol, size_t index)
{
    if (symbol->st_shndx == SHN_ABS || !index)
        return symbol->st_value;
    if (lies_outside(loader, symbol)) {
        uint64_t number = GPOINTER_TO_UINT(g_hash_table_lookup(
            loader->undefined, name_in(loader, table->header.sh_link, symbol->st_name)));
        return IMAGE_BASE + MAX_IMAGE_BYTES + number * UNDEFINED_SYMBOL_BYTES;
    }
    return symbol->st_value +
           (loader->is_linked ? IMAGE_BASE : loader->sections[symbol->st_shndx].address);
}

static void read_symbols(const ObjectLoader *loader)
{
    CodeObject *object = loader->object;
    const FileSection *table = symbol_table(loader);
    GElf_Sym entry;
    for (int i = 1; gelf_getsym(table->data, i, &entry); i++) {
        CodeSymbol symbol = {name_in(loader, table->header.sh_link, entry.st_name),
                             loader_symbol_address(loader, table, &entry, i),
                             entry.st_size,
                             .is_defined = entry.st_shndx != SHN_UNDEF,
                             .is_function = GELF_ST_TYPE(entry.st_info) == STT_FUNC,
                             .is_variable = GELF_ST_TYPE(entry.st_info) == STT_OBJECT,
                             .is_global = GELF_ST_BIND(entry.st_info) != STB_LOCAL};
        const CodeSection *section = code_object_section_at(object, symbol.address);
        if (!*symbol.name || (symbol.is_defined && !section))
            continue;
        symbol.size = section ? MIN(symbol.size, section->address + section->size - symbol.address)
                              : UNDEFINED_SYMBOL_BYTES;
        g_array_append_val(object->symbols, symbol);
    }
    for (guint i = object->symbols->len; i--;) {
        CodeSymbol *symbol = &g_array_index(object->symbols, CodeSymbol, i);
        g_hash_table_insert(object->symbols_by_name, (void *)symbol->name, symbol);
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
        .symbols = g_array_new(false, false, sizeof(CodeSymbol)),
        .symbols_by_name = g_hash_table_new(g_str_hash, g_str_equal),
        // Names point into this, and a relocation may overwrite the null character after one.
        .file = memcpy(g_malloc0(size + 1), bytes, size)};
    elf_version(EV_CURRENT);
    object->elf = elf_memory(object->file, size);
    g_autoptr(GHashTable) undefined = g_hash_table_new(g_str_hash, g_str_equal);
    ObjectLoader loader = {object, .undefined = undefined};
    if (!read_header(&loader, error))
        return NULL;
    g_autofree FileSection *sections = loader.sections = g_new0(FileSection, loader.section_count);
    if (!make_image(&loader, error) || !number_undefined_symbols(&loader, error) ||
        !loader_relocate(&loader, error))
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
    g_hash_table_unref(object->symbols_by_name);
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
    return g_hash_table_lookup(object->symbols_by_name, name);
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
