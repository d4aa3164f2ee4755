#include "analysis/diagnose/given.h"

#include "sim/launch/contents.h"
#include "sim/launch/geometry.h"
#include "sim/runtime/variables.h"

static void note_partial_workgroups(const RequestedKernel *kernel, const Launch *launch,
                                    Report *report)
{
    if (!launch_has_partial_workgroups(launch))
        return;
    const uint32_t *grid = launch->grid;
    uint32_t size[3];
    launch_workgroup_size(launch, (uint32_t[]){grid[0] - 1, grid[1] - 1, grid[2] - 1}, size);
    report_note(report, "the last workgroup is partial: it has %u,%u,%u work-items", size[0],
                size[1], size[2]);
    if (!kernel->program && kernel->executable->signature->code_object < 5)
        report_note(report, "a code object before version 5 does not say whether it was compiled "
                            "for whole workgroups only; if it was, its sizes are wrong there");
}

static void note_unused_variables(const RequestedKernel *kernel, Report *report)
{
    // Machine code has all variables of its module.
    const Executable *executable =
        kernel->program ? program_executable(kernel->program) : kernel->executable;
    const GArray *objects = kernel->request->objects;
    for (guint i = 0; i < objects->len; i++) {
        const GivenObject *given = &g_array_index(objects, GivenObject, i);
        if (given->variable && !variables_find(executable, given->variable->symbol))
            report_note(report, "@%s does not use the variable %s",
                        executable->signature->name.label, given->name);
    }
}

void note_given(const RequestedKernel *kernel, const Launch *launch, Report *report)
{
    note_partial_workgroups(kernel, launch, report);
    note_unused_variables(kernel, report);
}
