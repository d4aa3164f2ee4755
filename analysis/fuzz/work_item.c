#include "analysis/fuzz/work_item.h"

#include "sim/llvm/program.h"
#include "sim/value/text.h"

#include <inttypes.h>

enum { MOST_READS = 12, MOST_ELEMENTS = 8 };

typedef struct {
    Place place;
    unsigned lane, count;
    GString *text;
} ReadLog;

static void log_read(void *context, const Wave *wave, const Access *access)
{
    ReadLog *log = context;
    if (access->kind == ACCESS_WRITE || access->object->is_variable ||
        access->object->region != REGION_GLOBAL || access->lane != log->lane ||
        wave->place.wave != log->place.wave ||
        memcmp(wave->place.workgroup, log->place.workgroup, sizeof log->place.workgroup) != 0 ||
        log->count++ > MOST_READS)
        return;
    Lane value = object_read(access->object, access->offset, access->size, access->lane, 0);
    g_string_append(log->text, log->count == 1 ? "; it reads " : ", ");
    if (log->count > MOST_READS)
        g_string_append(log->text, "and more");
    else
        g_string_append_printf(log->text, "%s at %s%+" PRId64,
                               lane_text(value, access->type, false).text, access->object->name,
                               (int64_t)(access->offset - access->object->origin));
}

static void append_arguments(GString *text, const IrFunction *entry, const Signature *signature,
                             const Launch *launch, uint64_t item)
{
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        const Parameter *parameter = &signature->parameters[i];
        if (parameter->is_pointer || !LLVMGetFirstUse(entry->values[i].llvm))
            continue;
        g_string_append_printf(text, ", %s =", parameter->name);
        for (uint32_t j = 0; j < MIN(parameter->shape.count, MOST_ELEMENTS); j++)
            g_string_append_printf(text, " %s",
                                   lane_text(defined_lane(launch_scalar(launch, i, j, item)),
                                             parameter->shape.elements[j].type, false)
                                       .text);
    }
}

char *describe_work_item(const IrFunction *entry, const Trials *trials, uint64_t seed, Place place,
                         unsigned lane)
{
    g_autoptr(Program) program = program_new(entry, (ProgramOptions){EVENT_ACCESS}, NULL);
    const Signature *signature = program ? program_signature(program) : NULL;
    g_autoptr(LaunchRequest) request =
        signature ? request_new(signature, &trials->spec, NULL) : NULL;
    g_autoptr(Launch) launch =
        request ? launch_new(signature, request, &(InputId){seed}, NULL) : NULL;
    if (!launch)
        return NULL;
    const uint32_t *block = launch->block, *grid = launch->grid, *group = place.workgroup;
    uint64_t item = place.wave * signature->target.wave_size + lane;
    ReadLog log = {place, lane, .text = g_string_new(NULL)};
    g_string_printf(log.text, "work-item %" PRIu64 " of a workgroup of %ux%ux%u", item, block[0],
                    block[1], block[2]);
    if (volume(grid) > 1)
        g_string_append_printf(log.text, ", at %u,%u,%u in a grid of %ux%ux%u", group[0], group[1],
                               group[2], grid[0], grid[1], grid[2]);
    append_arguments(
        log.text, entry, signature, launch,
        item + volume(block) *
                   (group[0] + (uint64_t)grid[0] * (group[1] + (uint64_t)grid[1] * group[2])));
    Observer observer = {&log, .access = log_read};
    outcome_free(run_program(program, launch,
                             (RunOptions){MODE_JUDGING, trials->max_steps, OBSERVERS(observer)}));
    return g_string_free(log.text, false);
}
