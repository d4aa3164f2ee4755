#include "sim/memory/setup.h"

#include "sim/floats.h"
#include "sim/request.h"

enum { SPARE_KEY = 1 << 20 };

static const IrFunction *entry_of(const Program *program)
{
    return program_function(program, 0);
}

static Region region_of_input(const Input *input)
{
    return region_of_space(input->shape.elements[0].type.space);
}

static uint64_t specified_element(const ArgumentSpec *spec, uint64_t key, uint64_t index)
{
    ScalarType type = spec->element;
    if (spec->fill == FILL_IOTA)
        return is_float(type) ? float_encode((double)index, type) : index;
    uint64_t draw = stir(key, index);
    return is_float(type) ? float_encode((double)(draw >> 11) * 0x1p-53, type) : draw;
}

static void write_specified(uint8_t *out, uint64_t bytes, const ArgumentSpec *spec, uint64_t key)
{
    unsigned size = size_in_memory(spec->element);
    if (spec->fill == FILL_BYTES) {
        memcpy(out, g_bytes_get_data(spec->bytes, NULL), bytes);
    } else if (spec->fill == FILL_IOTA && size == 4) {
        bool floats = is_float(spec->element);
        for (int32_t i = 0; i < (int32_t)(bytes / 4); i++)
            memcpy(out + 4 * (size_t)i, floats ? (void *)&(float){(float)i} : &(int32_t){i}, 4);
    } else {
        for (uint64_t i = 0; i < bytes / size; i++)
            memcpy(out + i * size, &(Word){specified_element(spec, key, i)}, size);
    }
}

static void fill_as_specified(Object *object, const ArgumentSpec *spec, uint64_t key)
{
    object_clear(object);
    object_reset(object);
    object_make_zero(object);
    if (spec->fill == FILL_UNSTATED || spec->fill == FILL_ZERO || !object->size)
        return;
    if (object->region != REGION_PRIVATE) {
        write_specified(object->bytes, object->size, spec, key);
        return;
    }
    g_autofree uint8_t *bytes = g_malloc0(object->size);
    write_specified(bytes, object->size, spec, key);
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        for (uint64_t i = 0; i < object->size; i++)
            object->bytes[object_index(object, i, lane)] = bytes[i];
}

// Describes an object but leaves its storage, which a workgroup or wave takes over from the last.
static void describe(Object *object, Region region, uint32_t slot, const char *name, uint64_t limit)
{
    object_reset(object);
    object->base = slot_address(region, slot);
    object->region = region;
    object->name = name;
    object->limit = limit;
}

static void set_up_argument(const Program *program, const Launch *launch, uint32_t index,
                            Object *object, bool uninitialised)
{
    const Input *input = &launch->inputs[index];
    Region region = region_of_input(input);
    describe(object, region, SLOT_ARGUMENTS + index,
             argument_name(&entry_of(program)->values[index]), input->limit);
    object->is_output = region == REGION_GLOBAL;
    object->record = &input->contents;
    object->key = index;
    object->inventor = NULL;
    if (input->spec.kind != ARGUMENT_BUFFER)
        object->inventor = uninitialised ? NULL : &launch->inventor;
    else if (input->spec.fill != FILL_UNSTATED || !uninitialised)
        fill_as_specified(object, &input->spec, stir(launch->inventor.seed, index));
}

static void set_up_variables(const Program *program, const Launch *launch, Region region,
                             Object *objects)
{
    for (guint i = 0; i < program->variables->len; i++) {
        const Variable *variable = program->variables->pdata[i];
        const Object *image = &variable->image;
        if (image->region != region)
            continue;
        uint32_t slot = slot_of((Address){region, image->base});
        Object *object = &objects[slot];
        describe(object, region, slot, variable->name,
                 region == REGION_LOCAL && slot == SLOT_DYNAMIC_LOCAL ? launch->dynamic_local_bytes
                                                                      : image->limit);
        object->read_only = image->read_only;
        object->is_output = image->is_output;
        object->record = &variable->record;
        object->key = g_str_hash(variable->name);
        object->inventor = variable->is_unknown ? &launch->inventor : NULL;
        object_copy_contents(object, image);
    }
}

static bool has_buffer_in(const Input *input, Region region)
{
    return input->is_buffer && region_of_input(input) == region;
}

void setup_global_memory(const Program *program, const Launch *launch, Outcome *outcome)
{
    static const Element word = {.type = {.kind = KIND_INTEGER, .width = 32}};
    static const Shape words = {.elements = (Element *)&word, .count = 1, .stride = 4};
    outcome->object_count = program->slot_count[REGION_GLOBAL];
    Object *objects = outcome->objects = g_new0(Object, outcome->object_count);
    for (uint32_t i = 0; i < launch->input_count; i++)
        if (has_buffer_in(&launch->inputs[i], REGION_GLOBAL))
            set_up_argument(program, launch, i, &objects[SLOT_ARGUMENTS + i], false);
    set_up_variables(program, launch, REGION_GLOBAL, objects);

    Object *spare = &objects[SLOT_SPARE], *returned = &objects[SLOT_RETURNED];
    describe(spare, REGION_GLOBAL, SLOT_SPARE, "the buffer behind invented pointers", SPARE_BYTES);
    spare->inventor = &launch->inventor;
    spare->key = SPARE_KEY;
    spare->record = &words;
    uint64_t items = volume(launch->grid) * volume(launch->block);
    describe(returned, REGION_GLOBAL, SLOT_RETURNED, "the returned value",
             MIN(items * program->returned.stride, MAX_BUFFER_BYTES));
    returned->record = &program->returned;
    spare->is_output = returned->is_output = true;
    if (program->reads_launch)
        setup_launch_packets(program, launch, objects);
}

void setup_local_memory(Worker *worker)
{
    const Launch *launch = worker->launch;
    for (uint32_t i = 0; i < launch->input_count; i++) {
        const Input *input = &launch->inputs[i];
        if (has_buffer_in(input, REGION_LOCAL))
            set_up_argument(worker->program, launch, i, &worker->locals[SLOT_ARGUMENTS + i],
                            worker->options.mode == MODE_DIAGNOSING &&
                                worker->program->target.convention == CONVENTION_KERNEL &&
                                input->shape.elements[0].type.space == SPACE_LOCAL);
    }
    set_up_variables(worker->program, launch, REGION_LOCAL, worker->locals);
}

void setup_private_memory(Wave *wave)
{
    const Launch *launch = wave->worker->launch;
    wave->private_count = 0;
    push_private_object(wave, 0); // null
    for (uint32_t i = 0; i < launch->input_count; i++) {
        if (!has_buffer_in(&launch->inputs[i], REGION_PRIVATE))
            continue;
        Object *object;
        do
            object = push_private_object(wave, 0);
        while (object && wave->private_count <= SLOT_ARGUMENTS + i);
        if (object)
            set_up_argument(wave->worker->program, launch, i, object, false);
    }
}

Lane argument_value(const Launch *launch, uint32_t argument, uint32_t element, uint64_t item)
{
    const Input *input = &launch->inputs[argument];
    ScalarType type = input->shape.elements[element].type;
    if (type.kind == KIND_OPAQUE)
        return with_marks(defined_lane(0), MARK_UNDEF | MARK_UNMODELLED, type.width);
    if (!input->is_buffer)
        return defined_lane(launch_scalar(launch, argument, element, item));
    uint64_t base = slot_address(region_of_input(input), SLOT_ARGUMENTS + argument);
    if (type.space == SPACE_BUFFER_RESOURCE)
        return defined_lane(buffer_resource(base, input->limit) & low_bits(type.width));
    return defined_lane((base + item * input->lane_stride) & low_bits(type.width));
}
