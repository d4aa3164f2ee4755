// A site names an instruction of any engine, in events, faults and findings. It stays valid as long
// as the code that it lies in.
#ifndef SIM_RUNTIME_SITE_H
#define SIM_RUNTIME_SITE_H

#include "ir/support/position.h"

#include <stdbool.h>
#include <stddef.h>

// Finds a site again in another reading of the same file.
typedef struct {
    uint32_t function, instruction;
} SiteNumber;

// How an engine describes its instructions. Only one thread may call these.
typedef struct {
    SiteNumber (*number)(const void *handle);
    const char *(*text)(const void *handle);
    // What reports call its result and one of its operands; empty if that has no name.
    const char *(*name)(const void *handle);
    const char *(*operand_name)(const void *handle, unsigned operand);
    // What it does, in a word: a callee or a mnemonic. Free with g_free.
    char *(*label)(const void *handle);
    // Its place in the file that was given, and in the source program if there is debug info.
    FilePosition (*position)(const void *handle);
    FilePosition (*source_position)(const void *handle);
    // That line of the source, or NULL. Free with g_free.
    char *(*source_text)(const void *handle);
    // Whether it lies in the user's file rather than in a header or a library.
    bool (*is_in_main_file)(const void *handle);
    // Optional: it and its neighbours, a line each, or NULL. Free with g_free.
    char *(*listing)(const void *handle);
} SiteKind;

typedef struct {
    const SiteKind *kind;
    const void *handle; // the engine's own; NULL for no site
} Site;

#define NO_SITE ((Site){NULL, NULL})

static inline bool same_site(Site a, Site b)
{
    return a.handle == b.handle;
}

static inline char *site_label(Site site)
{
    return site.kind->label(site.handle);
}

static inline bool site_is_in_main_file(Site site)
{
    return site.kind->is_in_main_file(site.handle);
}

// "k.cl:3:7" if the source position is known, or else "k.ll:12". Free with g_free.
static inline char *site_where(Site site)
{
    FilePosition source = site.kind->source_position(site.handle);
    return position_format(source.file ? source : site.kind->position(site.handle));
}

#endif
