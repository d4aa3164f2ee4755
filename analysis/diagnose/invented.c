#include "analysis/diagnose/invented.h"

#include "analysis/diagnose/unset_variables.h"
#include "ir/support/symbols.h"
#include "sim/launch/names.h"
#include "sim/runtime/variables.h"
#include "sim/value/text.h"

enum { VALUES_SHOWN = 8 };

typedef struct {
    const RequestedKernel *kernel;
    const Launch *launch;
    json_t *items;
    GString *values, *buffers, *shape; // the parts of the note
    const char *size_name;             // of the first integer, which may count elements
} Inventory;

static void append_listed(GString *list, const char *separator, const char *text)
{
    g_string_append_printf(list, "%s%s", list->len ? separator : "", text);
}

// `value` may be NULL.
static void add_item(const Inventory *inventory, const char *kind, const char *name,
                     const char *value)
{
    json_array_append_new(inventory->items,
                          json_pack("{ss so so*}", "kind", kind, "name", json_text(name), "value",
                                    value ? json_text(value) : NULL));
}

static void add_value(const Inventory *inventory, const char *name, const char *value)
{
    g_autofree char *text = g_strdup_printf("%s = %s", name, value);
    append_listed(inventory->values, ", ", text);
    add_item(inventory, "value", name, value);
}

static void add_buffer(const Inventory *inventory, const char *name)
{
    append_listed(inventory->buffers, ", ", name);
    add_item(inventory, "buffer", name, NULL);
}

static LaneText element_text(const Launch *launch, uint32_t argument, const Shape *shape,
                             uint32_t index)
{
    const Input *input = &launch->inputs[argument];
    Element element = shape->elements[index];
    Word bits = 0;
    if (element.type.kind == KIND_POINTER)
        return (LaneText){"(a buffer)"};
    if (input->is_buffer)
        invent_bytes(&input->inventor, argument, &input->contents, element.offset,
                     element.offset + size_in_memory(element.type), (uint8_t *)&bits);
    else
        bits = launch_scalar(launch, argument, index, 0);
    return lane_text(defined_lane(bits & low_bits(element.type.width)), element.type, false);
}

// Free with g_free.
static char *field_name(const ObjectFacts *facts, uint32_t index)
{
    for (guint i = 0; facts->record && i < facts->record->fields->len; i++) {
        const Field *field = &g_array_index(facts->record->fields, Field, i);
        if (field->element.offset == facts->contents->elements[index].offset)
            return g_strconcat(facts->name, field->path, NULL);
    }
    return facts->evidence == TYPE_UNKNOWN
               ? g_strdup_printf("%s@%u", facts->name, facts->contents->elements[index].offset)
               : g_strdup_printf("%s.%u", facts->name, index);
}

// A value that was given in part is listed field by field.
static void add_elements(const Inventory *inventory, uint32_t argument, const ObjectFacts *facts)
{
    const Launch *launch = inventory->launch;
    const Shape *shape = facts->contents;
    bool is_partly_given = request_relies_on(inventory->kernel->request, argument);
    g_autoptr(GString) list = g_string_new(NULL);
    uint32_t count = 0;
    for (uint32_t i = 0; i < shape->count; i++) {
        if (patch_at(launch->patches, (ObjectOffset){argument, shape->elements[i].offset}) ||
            count++ >= VALUES_SHOWN)
            continue;
        LaneText text = element_text(launch, argument, shape, i);
        g_autofree char *name = is_partly_given ? field_name(facts, i) : NULL;
        if (name && shape->elements[i].type.kind == KIND_POINTER)
            add_buffer(inventory, name);
        else if (name)
            add_value(inventory, name, text.text);
        else
            append_listed(list, ",", text.text);
    }
    if (count > VALUES_SHOWN || !shape->count)
        append_listed(list, ",", "...");
    if (list->len)
        add_value(inventory, facts->name, list->str);
}

static void add_argument(Inventory *inventory, uint32_t argument)
{
    const Signature *signature = inventory->kernel->executable->signature;
    ObjectFacts facts = object_facts(signature, inventory->kernel->request, argument);
    const Parameter *parameter = facts.parameter;
    const Input *input = &inventory->launch->inputs[argument];
    if (facts.spec->kind != ARGUMENT_INVENTED)
        return;
    if (input->is_poison || input->spec.kind == ARGUMENT_POINTER) {
        add_value(inventory, facts.name, input->is_poison ? "poison" : "null");
    } else if (input->is_buffer && !is_struct_by_value(signature, parameter)) {
        add_buffer(inventory, facts.name);
    } else if (parameter->per_lane) {
        g_autofree char *text = g_strconcat(facts.name, " in each lane", NULL);
        append_listed(inventory->values, ", ", text);
        add_item(inventory, "per_lane", facts.name, NULL);
    } else {
        add_elements(inventory, argument, &facts);
        if (!inventory->size_name && parameter->shape.count == 1 &&
            parameter->shape.elements[0].type.kind == KIND_INTEGER &&
            parameter->shape.elements[0].type.width > 8 && !parameter->is_untyped)
            inventory->size_name = facts.name;
    }
}

static void add_option(const Inventory *inventory, const char *name, const uint32_t size[3])
{
    g_autoptr(GString) value = g_string_new(NULL);
    for (int i = 0; i < (size[2] > 1 ? 3 : size[1] > 1 ? 2 : 1); i++)
        g_string_append_printf(value, "%s%u", i ? "," : "", size[i]);
    g_autofree char *text = g_strdup_printf("--%s %s", name, value->str);
    append_listed(inventory->shape, " ", text);
    add_item(inventory, "launch", name, value->str);
}

static bool has_dynamic_local(const Program *program)
{
    const GPtrArray *variables = program_executable(program)->variables;
    for (guint i = 0; i < variables->len; i++)
        if (((const Variable *)variables->pdata[i])->image.base ==
            slot_address(REGION_LOCAL, SLOT_DYNAMIC_LOCAL))
            return true;
    return false;
}

// --block alone asks for one workgroup.
static void add_shape(const Inventory *inventory)
{
    const RequestedKernel *kernel = inventory->kernel;
    const LaunchRequest *request = kernel->request;
    const Launch *launch = inventory->launch;
    if (!request->grid[0] && !request->range.size[0] &&
        (!request->block[0] || volume(launch->grid) > 1))
        add_option(inventory, "grid", launch->grid);
    if (!request->block[0] && !kernel->executable->signature->target.required_size[0])
        add_option(inventory, "block", launch->block);
    if (!request->dynamic_local_bytes && kernel->program && has_dynamic_local(kernel->program))
        add_option(inventory, "shared", (uint32_t[]){launch->dynamic_local_bytes, 1, 1});
}

static void note_variables(const Inventory *inventory, Report *report)
{
    const RequestedKernel *kernel = inventory->kernel;
    // Machine code has all variables of its module, and may load more bytes than it uses.
    const Executable *executable =
        kernel->program ? program_executable(kernel->program) : kernel->executable;
    g_autoptr(GPtrArray) unset = find_unset_variables(executable, inventory->launch);
    for (guint i = 0; i < unset->len; i++) {
        const GlobalVariable *variable = unset->pdata[i];
        g_autofree char *name = symbol_label(variable->symbol);
        bool is_zero = !variables_find(executable, variable->symbol)->is_unknown;
        report_note(report,
                    "the variable %s is read where nothing has filled it, so its contents are "
                    "invented%s; give them with --arg %s=VALUE",
                    name, is_zero ? " as zeros" : "", name);
        add_item(inventory, "variable", name, is_zero ? "0" : NULL);
    }
}

static bool has_given_buffer(const Launch *launch)
{
    for (uint32_t i = 0; i < launch->input_count; i++)
        if (launch->inputs[i].spec.kind == ARGUMENT_BUFFER &&
            !launch->inputs[i].parameter->by_reference)
            return true;
    return false;
}

void note_invented(const RequestedKernel *kernel, const Launch *launch, Report *report)
{
    g_autoptr(GString) values = g_string_new(NULL), buffers = g_string_new(NULL),
                       shape = g_string_new(NULL);
    Inventory inventory = {kernel, launch, json_array(), values, buffers, shape};
    for (uint32_t i = 0; i < launch->input_count; i++)
        add_argument(&inventory, i);
    if (!launch->host)
        add_shape(&inventory);
    if (buffers->len) {
        g_string_prepend(buffers, strchr(buffers->str, ',') ? "the buffers " : "the buffer ");
        append_listed(values, "; ", buffers->str);
    }
    if (shape->len)
        append_listed(values, "; ", shape->str);
    if (values->len)
        report_note(report, "invented: %s", values->str);
    if (inventory.size_name && has_given_buffer(launch))
        report_note(report,
                    "%s was invented without regard to the buffers that were given, so elements "
                    "may be left uncomputed; give it with --arg %s=VALUE",
                    inventory.size_name, inventory.size_name);
    if (!launch->host)
        note_variables(&inventory, report);
    json_object_set_new(report->facts, "invented", inventory.items);
}
