#include "programs/hip/bundle.h"

#include <elf.h>
#include <string.h>
#include <sys/param.h>

#define BUNDLE_MAGIC "__CLANG_OFFLOAD_BUNDLE__"
#define COMPRESSED_MAGIC "CCOB"

static bool has_range(Image image, uint64_t offset, uint64_t size)
{
    return offset <= image.size && size <= image.size - offset;
}

static bool starts_with(Image image, const char *magic)
{
    return has_range(image, 0, strlen(magic)) &&
           !strncmp((const char *)image.bytes, magic, strlen(magic));
}

// Moves *offset past what it reads.
static bool take(Image image, uint64_t *offset, void *value, uint64_t size)
{
    if (!has_range(image, *offset, size))
        return false;
    memcpy(value, image.bytes + *offset, size);
    *offset += size;
    return true;
}

bool bundle_read(Image image, Bundle *bundle)
{
    uint64_t offset = strlen(BUNDLE_MAGIC), count;
    if (!starts_with(image, BUNDLE_MAGIC) || !take(image, &offset, &count, sizeof count) ||
        count > MAX_BUNDLE_ENTRIES)
        return false;
    for (bundle->count = 0; count; count--) {
        char *target = bundle->entries[bundle->count].target;
        struct {
            uint64_t offset, size, target_length;
        } entry;
        if (!take(image, &offset, &entry, sizeof entry) ||
            entry.target_length >= MAX_TARGET_LENGTH ||
            !take(image, &offset, target, entry.target_length) ||
            !has_range(image, entry.offset, entry.size))
            return false;
        target[entry.target_length] = '\0';
        if (entry.size && strstr(target, "-gfx"))
            bundle->entries[bundle->count++].code = (Image){image.bytes + entry.offset, entry.size};
    }
    return true;
}

// The features that follow a GPU's name do not count.
static bool has_gpu_of(const Bundle *bundle, const char *target)
{
    const char *gpu = strstr(target, "-gfx");
    size_t length = strcspn(gpu, ":");
    for (size_t i = 0; i < bundle->count; i++) {
        const char *other = strstr(bundle->entries[i].target, "-gfx");
        if (strcspn(other, ":") == length && !strncmp(other, gpu, length))
            return true;
    }
    return false;
}

void bundle_intersect(Bundle *bundle, const Bundle *other)
{
    size_t count = 0;
    for (size_t i = 0; i < bundle->count; i++)
        if (has_gpu_of(other, bundle->entries[i].target))
            bundle->entries[count++] = bundle->entries[i];
    if (count)
        bundle->count = count;
}

hipError_t bundle_choose(const Bundle *bundle, Image *code)
{
    const char *targets[MAX_BUNDLE_ENTRIES] = {0};
    for (size_t i = 0; i < bundle->count; i++)
        targets[i] = bundle->entries[i].target;
    size_t chosen;
    DeviceStatus status = device_choose_target(targets, bundle->count, &chosen);
    if (status == DEVICE_OK)
        *code = bundle->entries[chosen].code;
    return status == DEVICE_NOT_FOUND ? hipErrorNoBinaryForGpu : hip_error_of(status);
}

// An ELF file ends with its table of sections, or with one of those.
static size_t elf_size(const uint8_t *bytes)
{
    Elf64_Ehdr header;
    memcpy(&header, bytes, sizeof header);
    size_t size = MAX(sizeof header, header.e_shoff + header.e_shnum * sizeof(Elf64_Shdr));
    for (size_t i = 0; i < header.e_shnum; i++) {
        Elf64_Shdr section;
        memcpy(&section, bytes + header.e_shoff + i * sizeof section, sizeof section);
        if (section.sh_type != SHT_NOBITS)
            size = MAX(size, section.sh_offset + section.sh_size);
    }
    return size;
}

hipError_t image_code_object(Image image, Image *code)
{
    if (starts_with(image, ELFMAG "\2")) {
        *code =
            (Image){image.bytes, image.size == UNKNOWN_SIZE ? elf_size(image.bytes) : image.size};
        return hipSuccess;
    }
    if (starts_with(image, COMPRESSED_MAGIC))
        return hip_refuse("a compressed offload bundle");
    Bundle bundle;
    return bundle_read(image, &bundle) ? bundle_choose(&bundle, code) : hipErrorInvalidImage;
}
