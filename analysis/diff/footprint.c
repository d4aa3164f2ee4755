#include "analysis/diff/footprint.h"

#include "ir/attributes.h"

#include <inttypes.h>

// A pass may widen a load within its aligned block.
enum { BLOCK_BYTES = 16 };

static uint64_t block_end(uint64_t end)
{
    return (end + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES;
}

// NULL unless the argument has an invented buffer of its own in global memory.
static const Object *invented_buffer(const Behaviour *behaviour, uint32_t argument)
{
    const Input *input = &behaviour->launch->inputs[argument];
    const Object *object = input->is_buffer && !input->shares && !input->parameter->by_reference
                               ? arguments_buffer(&behaviour->outcome->arguments, argument)
                               : NULL;
    return object && object->inventor ? object : NULL;
}

// Where the bytes end that an argument with an invented buffer is said to have, or 0.
static uint64_t promised_end(const Behaviour *behaviour, uint32_t argument)
{
    uint64_t size = program_signature(behaviour->program)->parameters[argument].dereferenceable;
    const Launch *launch = behaviour->launch;
    uint64_t last =
        (volume(launch->grid) * volume(launch->block) - 1) * launch->inputs[argument].lane_stride;
    return size ? invented_buffer(behaviour, argument)->origin + last + size : 0;
}

bool may_reach_further(const Behaviour *old, const Behaviour *new)
{
    for (uint32_t i = 0; i < old->launch->input_count; i++) {
        const Object *before = invented_buffer(old, i), *after = invented_buffer(new, i);
        if (before && after &&
            MAX(object_extent(after), promised_end(new, i)) > block_end(object_extent(before)))
            return true;
    }
    return false;
}

// `holder` is a function or a call.
static bool has_size_attribute(LLVMValueRef holder, unsigned argument_count)
{
    for (unsigned index = LLVMAttributeReturnIndex; index <= argument_count; index++)
        if (ir_attribute(holder, index, "dereferenceable") ||
            ir_attribute(holder, index, "dereferenceable_or_null"))
            return true;
    return false;
}

static bool promises_size(const IrValue *value)
{
    if (value->opcode != LLVMCall)
        return ir_metadata(value->llvm, "dereferenceable") ||
               ir_metadata(value->llvm, "dereferenceable_or_null");
    return has_size_attribute(value->llvm, LLVMGetNumArgOperands(value->llvm)) ||
           (ir_is_intrinsic(value->llvm, "llvm.assume") && LLVMGetNumOperandBundles(value->llvm));
}

// Whether the code says of some pointer that more lies behind it than a run may show.
static bool promises_sizes(const Program *program)
{
    for (uint32_t i = 0; i < program_function_count(program); i++) {
        const IrFunction *function = program_function(program, i);
        if (has_size_attribute(function->llvm, function->argument_count))
            return true;
        for (uint32_t j = function->argument_count; j < function->value_count; j++)
            if (promises_size(&function->values[j]))
                return true;
    }
    return false;
}

// The access that ends last in one buffer.
typedef struct {
    uint64_t end;
    Site site;
    Place place;
    unsigned lane;
    const char *verb;
} FarthestAccess;

typedef struct {
    uint32_t first_slot, count;
    FarthestAccess *farthest; // by argument
} Footprint;

static void watch_access(void *context, const Wave *wave, const Access *access)
{
    Footprint *footprint = context;
    if (access->object->region != REGION_GLOBAL)
        return;
    uint32_t argument =
        slot_of((Address){REGION_GLOBAL, access->object->base}) - footprint->first_slot;
    uint64_t end = access->offset + access->size;
    if (argument < footprint->count && end > footprint->farthest[argument].end)
        footprint->farthest[argument] =
            (FarthestAccess){end, access->site, wave->place, access->lane,
                             access->kind == ACCESS_READ ? "reads" : "writes"};
}

// Free with g_free.
static FarthestAccess *measure(const Behaviour *behaviour)
{
    uint32_t count = behaviour->launch->input_count;
    Footprint footprint = {behaviour->outcome->arguments.first_slot, count,
                           g_new0(FarthestAccess, count)};
    RunOptions options = behaviour->options;
    options.max_work = 0;
    behaviour_free(behaviour_record(behaviour->program, behaviour->launch, options,
                                    (Observer){&footprint, .access = watch_access},
                                    behaviour->effort));
    return footprint.farthest;
}

static void report_access(const Behaviour *old, const Object *buffer, const FarthestAccess *before,
                          const FarthestAccess *after, Report *report)
{
    Finding *finding =
        finding_add(report->findings, FINDING_MISCOMPILE, after->site,
                    "the new code %s %s up to byte %" PRId64 ", past all that the old code uses",
                    after->verb, buffer->name, (int64_t)(after->end - buffer->origin));
    finding_locate_lane(finding, program_signature(old->program)->name, &old->launch->id,
                        &after->place, after->lane);
    if (before->end)
        finding_remark(finding, before->site,
                       "the old code goes up to byte %" PRId64 " here, so the buffer may end there",
                       (int64_t)(before->end - buffer->origin));
    else
        finding_remark(finding, NO_SITE, "the old code never uses it, so it may be empty");
    json_object_set_new(finding->facts, "fault",
                        json_string(finding_kind_name(FINDING_OUT_OF_BOUNDS)));
}

void check_footprint(const Behaviour *old, const Behaviour *mirror, const Behaviour *new,
                     Report *report)
{
    if (promises_sizes(old->program))
        return;
    g_autofree FarthestAccess *before = measure(old), *mirrored = measure(mirror),
                              *after = measure(new);
    if (old->effort->is_exhausted)
        return;
    for (uint32_t i = 0; i < old->launch->input_count && !report->findings->len; i++) {
        const Object *buffer = invented_buffer(old, i);
        if (!buffer || before[i].end != mirrored[i].end)
            continue;
        if (promised_end(new, i) > MAX(after[i].end, block_end(before[i].end)))
            after[i] = (FarthestAccess){promised_end(new, i),
                                        ir_site(&program_function(new->program, 0)->values[i]),
                                        .verb = "promises"};
        if (after[i].end > block_end(before[i].end))
            report_access(old, buffer, &before[i], &after[i], report);
    }
}
