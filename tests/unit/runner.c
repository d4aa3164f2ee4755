#include "runner.h"

#include <criterion/criterion.h>

enum { MAX_STEPS = 100000 };

static void read_values(Object *object, Returned *returned)
{
    const Shape *record = object->record;
    for (uint64_t start = 0; record->count && start < object->size; start += record->stride) {
        object_reach(object, start + record->stride);
        for (uint32_t i = 0; i < record->count; i++) {
            ScalarType type = record->elements[i].type;
            Lane value =
                object_read(object, start + record->elements[i].offset, size_in_memory(type), 0, 0);
            value.bits &= low_bits(type.width);
            g_array_append_val(returned->values, value);
        }
        returned->type = record->elements[0].type;
    }
}

Returned run_function(const IrFunction *function, Setting setting)
{
    GError *error = NULL;
    ArgumentSpec words = {ARGUMENT_BUFFER, .element = integer_type(32),
                          .size = volume(setting.block) * sizeof(uint32_t)};
    LaunchRequest request = {
        .grid = {1, 1, 1}, .arguments = &words, .argument_count = function->argument_count};
    cr_assert_leq(function->argument_count, 1);
    memcpy(request.block, setting.block, sizeof request.block);
    g_autoptr(Program) program =
        program_new(function, (ProgramOptions){.handlers = setting.handlers}, &error);
    g_autoptr(Launch) launch =
        program ? launch_new(program_signature(program), &request, &(InputId){0}, &error) : NULL;
    cr_assert_not_null(launch, "%s", error ? error->message : "");
    g_autoptr(Outcome) outcome =
        run_program(program, launch, (RunOptions){.mode = setting.mode, .max_steps = MAX_STEPS});
    Returned returned = {outcome->stop, g_array_new(false, false, sizeof(Lane))};
    if (!returned.fault.kind && outcome->reports->len)
        returned.fault = g_array_index(outcome->reports, Fault, 0);
    read_values(function->argument_count ? arguments_buffer(&outcome->arguments, 0)
                                         : memory_object(outcome->arguments.memory, SLOT_RETURNED),
                &returned);
    return returned;
}

void returned_clear(Returned *returned)
{
    g_array_unref(returned->values);
}
