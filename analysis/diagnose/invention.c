#include "analysis/diagnose/invention.h"

static bool invents_inputs(const Launch *launch)
{
    for (uint32_t i = 0; i < launch->input_count; i++)
        if (launch->inputs[i].spec.kind == ARGUMENT_INVENTED)
            return true;
    return false;
}

bool is_due_to_invention(const Executable *executable, const Launch *launch, RunOptions options,
                         const Fault *fault)
{
    if (!invents_inputs(launch))
        return false;
    Launch plain = *launch;
    g_autofree Input *inputs = plain.inputs =
        g_memdup2(launch->inputs, launch->input_count * sizeof(Input));
    plain.inventor.only_zeros = true;
    for (uint32_t i = 0; i < launch->input_count; i++) {
        inputs[i].inventor.only_zeros = true;
        inputs[i].shares = inputs[i].shares ? inputs + (inputs[i].shares - launch->inputs) : NULL;
    }
    g_autoptr(Outcome) outcome = run_kernel(executable, &plain, options);
    return outcome->stop.kind != fault->kind || !same_site(outcome->stop.site, fault->site);
}
