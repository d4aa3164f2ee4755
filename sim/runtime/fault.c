#include "sim/runtime/fault.h"

#include "sim/runtime/wave.h"

static const struct {
    const char *name;
    bool is_in_kernel;
} kinds[] = {
    [FAULT_NONE] = {"none"},
    [FAULT_OUT_OF_BOUNDS] = {"out-of-bounds", true},
    [FAULT_UNINITIALISED] = {"uninitialised", true},
    [FAULT_POISON] = {"poison", true},
    [FAULT_UNDEFINED_BEHAVIOUR] = {"undefined-behaviour", true},
    [FAULT_BARRIER] = {"barrier-divergence", true},
    [FAULT_TRAP] = {"trap", true},
    [FAULT_MISSING_WAIT] = {"missing-wait", true},
    [FAULT_STEPS] = {"step-limit"},
    [FAULT_LIMIT] = {"limit"},
    [FAULT_UNMODELLED] = {"unmodelled"},
    [FAULT_EXTERNAL] = {"undefined-function"},
};

const char *fault_kind_name(FaultKind kind)
{
    return kinds[kind].name;
}

bool fault_is_in_kernel(FaultKind kind)
{
    return kinds[kind].is_in_kernel;
}

Site wave_site_in_main_file(const Wave *wave, Site site)
{
    Site at = site;
    for (unsigned up = 0; !site_is_in_main_file(at); up++) {
        if (up == wave->depth)
            return site;
        at = wave_caller(wave, up);
    }
    return at;
}

char *fault_describe(const Fault *fault)
{
    g_autofree char *position = site_where(fault->in_main_file);
    return g_strdup_printf("%s (%s)", fault->message, position);
}
