#include "sim/isa/object/gpus.h"

#include <glib.h>

// The numbers are EF_AMDGPU_MACH. A family, and a GPU that LLVM has dropped, run as a member.
static const struct {
    unsigned machine;
    const char *name;
} gpus[] = {
    {0x2c, "gfx900"},  {0x2d, "gfx902"},  {0x2e, "gfx904"},  {0x2f, "gfx906"},  {0x30, "gfx908"},
    {0x31, "gfx909"},  {0x3f, "gfx90a"},  {0x32, "gfx90c"},  {0x4c, "gfx942"},  {0x4f, "gfx950"},
    {0x33, "gfx1010"}, {0x34, "gfx1011"}, {0x35, "gfx1012"}, {0x42, "gfx1013"}, {0x36, "gfx1030"},
    {0x37, "gfx1031"}, {0x38, "gfx1032"}, {0x39, "gfx1033"}, {0x3e, "gfx1034"}, {0x3d, "gfx1035"},
    {0x45, "gfx1036"}, {0x41, "gfx1100"}, {0x46, "gfx1101"}, {0x47, "gfx1102"}, {0x44, "gfx1103"},
    {0x43, "gfx1150"}, {0x4a, "gfx1151"}, {0x55, "gfx1152"}, {0x58, "gfx1153"}, {0x48, "gfx1200"},
    {0x4e, "gfx1201"}, {0x40, "gfx942"},  {0x4b, "gfx942"},  {0x51, "gfx900"},  {0x5f, "gfx942"},
    {0x52, "gfx1010"}, {0x53, "gfx1030"}, {0x54, "gfx1100"}, {0x59, "gfx1200"},
};

const char *isa_gpu_name(unsigned gfx)
{
    char wanted[16];
    g_snprintf(wanted, sizeof wanted, "gfx%x", isa_is_cdna3_or_later(gfx) ? MAX(gfx, 0x942) : gfx);
    for (size_t i = 0; i < G_N_ELEMENTS(gpus); i++)
        if (g_str_equal(gpus[i].name, wanted))
            return gpus[i].name;
    return NULL;
}

unsigned isa_gpu_of_flags(unsigned flags)
{
    for (size_t i = 0; i < G_N_ELEMENTS(gpus); i++)
        if (gpus[i].machine == (flags & 0xff))
            return gpu_gfx_number(gpus[i].name);
    return 0;
}
