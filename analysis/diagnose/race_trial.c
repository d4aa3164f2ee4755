#include "analysis/diagnose/race_trial.h"

enum { MAX_TRIAL_WORK = 100 * 1000 * 1000 };

static bool is_open(const LaunchRequest *request, const Tweaks *tweaks, uint32_t argument)
{
    return request->arguments[argument].kind == ARGUMENT_INVENTED &&
           !tweaks_find(tweaks, argument, TWEAK_VALUES);
}

void spread_buffers(const Signature *signature, const LaunchRequest *request, Tweaks *tweaks)
{
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        const Parameter *parameter = &signature->parameters[i];
        if (is_open(request, tweaks, i) && (parameter->is_pointer || parameter->per_lane) &&
            !is_struct_by_value(signature, parameter))
            tweaks_set(tweaks, (Tweak){TWEAK_VALUES, VALUES_RISING, i, {.integer = 1}});
    }
}

void spread_sizes(const Signature *signature, const LaunchRequest *request, int64_t size,
                  Tweaks *tweaks)
{
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        const Parameter *parameter = &signature->parameters[i];
        bool is_integer = !parameter->per_lane && parameter->shape.count &&
                          parameter->shape.elements[0].type.kind == KIND_INTEGER &&
                          parameter->shape.elements[0].type.width > 8;
        if (is_open(request, tweaks, i) && (is_integer || is_struct_by_value(signature, parameter)))
            tweaks_set(tweaks, (Tweak){TWEAK_VALUES, VALUES_ALL, i, {.integer = size}});
    }
}

uint32_t launch_width(const uint32_t grid[3], const uint32_t block[3])
{
    return MAX(MAX(grid[0] * block[0], grid[1] * block[1]), grid[2] * block[2]);
}

RunOptions race_trial_options(void)
{
    return (RunOptions){MODE_DIAGNOSING, INT64_MAX, .max_work = MAX_TRIAL_WORK};
}

bool race_trial_run(const Executable *executable, const Program *program, const Launch *launch,
                    RunOptions options, Diagnosis *diagnosis)
{
    g_autoptr(GPtrArray) checkers = g_ptr_array_new();
    g_ptr_array_add(checkers, (void *)&race_checker);
    return diagnose(executable, program, launch, options, checkers, diagnosis, NULL);
}
