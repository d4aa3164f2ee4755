// What the libFuzzer targets for machine code do with code that was accepted.
#ifndef TESTS_FUZZ_MACHINE_RUN_H
#define TESTS_FUZZ_MACHINE_RUN_H

#include "sim/isa/program.h"
#include "sim/launch/request.h"

// Runs each wave for a few steps.
static inline void run_briefly(const MachineCode *code)
{
    enum { STEPS = 64 };
    const Signature *signature = code->executable.signature;
    g_autoptr(LaunchRequest) request = request_new(signature, &(LaunchSpec){0}, NULL);
    g_autoptr(Launch) launch = request ? launch_new(signature, request, &(InputId){0}, NULL) : NULL;
    if (!launch)
        return;
    g_autoptr(Outcome) outcome = run_kernel(
        &code->executable, launch, (RunOptions){MODE_DIAGNOSING, STEPS, .goes_on_as_gpu = true});
    g_assert(outcome->longest_wave <= STEPS + 1);
}

#endif
