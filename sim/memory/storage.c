#include "sim/memory/storage.h"

#include <errno.h>
#include <glib.h>
#include <sys/mman.h>

static void *map(uint64_t size)
{
    return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1,
                0);
}

void *storage_new(uint64_t size)
{
    if (size < HUGE_STORAGE_BYTES)
        return g_malloc0(size);
    void *storage = map(size);
    if (storage == MAP_FAILED)
        g_error("cannot reserve %" G_GUINT64_FORMAT " bytes: %s", size, g_strerror(errno));
    return storage;
}

void storage_free(void *storage, uint64_t size)
{
    if (size < HUGE_STORAGE_BYTES)
        g_free(storage);
    else if (storage)
        munmap(storage, size);
}

void *storage_grow(void *storage, uint64_t size)
{
    return size < HUGE_STORAGE_BYTES ? g_realloc(storage, size) : storage_new(size);
}

bool storage_is_available(uint64_t size)
{
    void *storage = map(size);
    return storage != MAP_FAILED && munmap(storage, size) == 0;
}
