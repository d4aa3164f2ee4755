#include "ir/gpu/names.h"

#include <glib.h>

#define UNKNOWN_GFX UINT_MAX

static const struct {
    const char *name;
    unsigned gfx;
} cpu_names[] = {
    {"", 0},
    {"generic", 0},
    {"generic-hsa", 0},
    {"tahiti", 0x600},
    {"pitcairn", 0x601},
    {"verde", 0x601},
    {"hainan", 0x602},
    {"oland", 0x602},
    {"kaveri", 0x700},
    {"hawaii", 0x701},
    {"kabini", 0x703},
    {"mullins", 0x703},
    {"bonaire", 0x704},
    {"carrizo", 0x801},
    {"iceland", 0x802},
    {"tonga", 0x802},
    {"fiji", 0x803},
    {"polaris10", 0x803},
    {"polaris11", 0x803},
    {"tongapro", 0x805},
    {"stoney", 0x810},
    {"gfx9-generic", 0x900},
    {"gfx9-4-generic", 0x942},
    {"gfx10-1-generic", 0x1010},
    {"gfx10-3-generic", 0x1030},
    {"gfx11-generic", 0x1100},
    {"gfx11-7-generic", 0x1170},
    {"gfx12-generic", 0x1200},
    {"gfx12-5-generic", 0x1250},
    {"gfx1250-strict", 0x1250},
    {"gfx13-generic", 0x1310},
};

// The steppings of each family, as the range of gfx numbers that LLVM has or reserves.
static const unsigned gfx_ranges[][2] = {
    {0x600, 0x602},   {0x700, 0x705},   {0x801, 0x805},   {0x810, 0x810},   {0x900, 0x90c},
    {0x940, 0x942},   {0x950, 0x950},   {0x1010, 0x1013}, {0x1030, 0x1036}, {0x1100, 0x1103},
    {0x1150, 0x1154}, {0x1170, 0x1172}, {0x1200, 0x1201}, {0x1250, 0x1251}, {0x1310, 0x1310},
};

static unsigned gfx_of(const char *cpu)
{
    guint64 gfx;
    if (g_str_has_prefix(cpu, "gfx") &&
        g_ascii_string_to_unsigned(cpu + 3, 16, 0, 0xffff, &gfx, NULL))
        for (size_t i = 0; i < G_N_ELEMENTS(gfx_ranges); i++)
            if (gfx_ranges[i][0] <= gfx && gfx <= gfx_ranges[i][1])
                return gfx;
    for (size_t i = 0; i < G_N_ELEMENTS(cpu_names); i++)
        if (g_str_equal(cpu, cpu_names[i].name))
            return cpu_names[i].gfx;
    return UNKNOWN_GFX;
}

bool gpu_is_known(const char *cpu)
{
    return gfx_of(cpu) != UNKNOWN_GFX;
}

unsigned gpu_gfx_number(const char *cpu)
{
    unsigned gfx = gfx_of(cpu);
    return gfx == UNKNOWN_GFX ? 0 : gfx;
}

unsigned gpu_local_memory(unsigned gfx)
{
    unsigned kib = gpu_generation(gfx) == 6 ? 32 : gfx == 0x950 ? 160 : gfx >= 0x1250 ? 320 : 64;
    return kib << 10;
}

bool gpu_triple_is_amdgcn(const char *triple)
{
    return g_str_has_prefix(triple, "amdgcn") || g_str_has_prefix(triple, "amdgpu");
}

char *gpu_of_triple(const char *triple)
{
    static const char *const families[][2] = {
        {"6", "gfx600"},       {"7", "gfx700"},     {"8", "gfx802"},     {"9", "gfx900"},
        {"9.4", "gfx942"},     {"10", "gfx1010"},   {"10.1", "gfx1010"}, {"10.3", "gfx1030"},
        {"11", "gfx1100"},     {"11.7", "gfx1170"}, {"12", "gfx1200"},   {"12.5", "gfx1250"},
        {"12.50s", "gfx1250"}, {"13", "gfx1310"}};
    const char *start = g_str_has_prefix(triple, "amdgpu") ? triple + strlen("amdgpu") : "";
    g_autoptr(GString) number = g_string_new_len(start, (gssize)strcspn(start, "-"));
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        if (g_str_equal(number->str, families[i][0]))
            return g_strdup(families[i][1]);
    g_string_replace(number, ".", "", 1);
    return number->len ? g_strconcat("gfx", number->str, NULL) : NULL;
}

char *gpu_triple_as_amdgcn(const char *triple)
{
    return g_strconcat("amdgcn", strchr(triple, '-'), NULL);
}
