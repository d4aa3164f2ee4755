#include "sim/launch/host.h"

#include <inttypes.h>

static void clear_buffer(void *pointer)
{
    HostBuffer *buffer = pointer;
    g_free(buffer->name);
    g_bytes_unref(buffer->bytes);
}

HostLaunch *host_launch_new(void)
{
    HostLaunch *host = g_new(HostLaunch, 1);
    *host = (HostLaunch){.arguments = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
                         .buffers = g_array_new(false, false, sizeof(HostBuffer))};
    g_array_set_clear_func(host->buffers, clear_buffer);
    return host;
}

void host_launch_free(HostLaunch *host)
{
    if (!host)
        return;
    g_ptr_array_unref(host->arguments);
    g_array_unref(host->buffers);
    g_free(host);
}

static const HostBuffer *buffer_number(const HostLaunch *host, guint index)
{
    return &g_array_index(host->buffers, HostBuffer, index);
}

static uint64_t global_slot(uint64_t address)
{
    return slot_of((Address){REGION_GLOBAL, address});
}

uint64_t host_launch_bytes(const HostLaunch *host)
{
    uint64_t total = 0;
    for (guint i = 0; i < host->buffers->len; i++)
        total += g_bytes_get_size(buffer_number(host, i)->bytes);
    return total;
}

const HostBuffer *host_buffer_at(const HostLaunch *host, uint64_t address)
{
    for (guint i = 0; i < host->buffers->len; i++)
        if (global_slot(buffer_number(host, i)->address) == global_slot(address))
            return buffer_number(host, i);
    return NULL;
}

uint64_t host_argument_address(const HostLaunch *host, uint32_t argument)
{
    uint64_t address = 0;
    GBytes *bytes = argument < host->arguments->len ? host->arguments->pdata[argument] : NULL;
    if (bytes && g_bytes_get_size(bytes) == sizeof address)
        memcpy(&address, g_bytes_get_data(bytes, NULL), sizeof address);
    return address;
}

uint64_t host_bytes_from(const HostLaunch *host, uint64_t address)
{
    const HostBuffer *buffer = host_buffer_at(host, address);
    uint64_t size = buffer ? g_bytes_get_size(buffer->bytes) : 0;
    return buffer && address - buffer->address < size ? size - (address - buffer->address) : 0;
}

static void add_copy(HostLaunch *copy, const HostBuffer *buffer)
{
    HostBuffer own = *buffer;
    own.name = g_strdup(buffer->name);
    own.bytes = g_bytes_new(g_bytes_get_data(buffer->bytes, NULL), g_bytes_get_size(buffer->bytes));
    g_array_append_val(copy->buffers, own);
}

// `left` holds the buffers that have not been reached, by slot.
static void follow_pointers(GBytes *bytes, size_t step, GHashTable *left, HostLaunch *copy)
{
    size_t size;
    const uint8_t *data = g_bytes_get_data(bytes, &size);
    for (size_t at = 0; at + sizeof(uint64_t) <= size && g_hash_table_size(left); at += step) {
        uint64_t word;
        memcpy(&word, data + at, sizeof word);
        uint64_t slot = global_slot(word);
        void *buffer;
        if (slot >= FIRST_HOST_SLOT && slot < MAX_HOST_SLOTS &&
            g_hash_table_steal_extended(left, GSIZE_TO_POINTER(slot), NULL, &buffer))
            add_copy(copy, buffer);
    }
}

HostLaunch *host_launch_snapshot(const HostLaunch *host)
{
    HostLaunch *copy = host_launch_new();
    memcpy(copy->block, host->block, sizeof copy->block);
    copy->range = host->range;
    copy->dynamic_local_bytes = host->dynamic_local_bytes;
    g_autoptr(GHashTable) left = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < host->buffers->len; i++) {
        const HostBuffer *buffer = buffer_number(host, i);
        if (buffer->is_variable)
            add_copy(copy, buffer);
        else
            g_hash_table_insert(left, GSIZE_TO_POINTER(global_slot(buffer->address)),
                                (void *)buffer);
    }
    for (guint i = 0; i < host->arguments->len; i++) {
        g_ptr_array_add(copy->arguments, g_bytes_ref(host->arguments->pdata[i]));
        follow_pointers(host->arguments->pdata[i], 1, left, copy);
    }
    for (guint i = 0; i < copy->buffers->len; i++)
        follow_pointers(buffer_number(copy, i)->bytes, sizeof(uint64_t), left, copy);
    return copy;
}

static Word read_element(GBytes *bytes, Element element)
{
    Word bits = 0;
    const void *data = g_bytes_get_region(bytes, 1, element.offset, size_in_memory(element.type));
    if (data)
        memcpy(&bits, data, size_in_memory(element.type));
    return bits & low_bits(element.type.width);
}

static ArgumentSpec spec_of_bytes(const Signature *signature, const Parameter *parameter,
                                  GBytes *bytes)
{
    const Shape *shape = &parameter->shape;
    if (is_struct_by_value(signature, parameter))
        return (ArgumentSpec){ARGUMENT_BUFFER, .size = g_bytes_get_size(bytes), .fill = FILL_BYTES,
                              .bytes = g_bytes_ref(bytes)};
    if (parameter->is_pointer && parameter_space(parameter) == SPACE_LOCAL)
        return (ArgumentSpec){ARGUMENT_BUFFER, .size = read_element(bytes, shape->elements[0])};
    if (parameter->is_pointer)
        return (ArgumentSpec){ARGUMENT_POINTER, .address = read_element(bytes, shape->elements[0])};
    ArgumentSpec spec = {ARGUMENT_SCALAR, g_new(Word, shape->count)};
    for (uint32_t i = 0; i < shape->count; i++)
        spec.scalar[i] = read_element(bytes, shape->elements[i]);
    return spec;
}

static bool check_arguments(const HostLaunch *host, const Signature *signature, GError **error)
{
    const KernelName *name = &signature->name;
    if (host->arguments->len != signature->parameter_count)
        return error_fail(error, ERROR_INPUT, "%s: @%s takes %u arguments, but the launch has %u",
                          name->file, name->label, signature->parameter_count,
                          host->arguments->len);
    for (guint i = 0; i < host->arguments->len; i++) {
        const Parameter *parameter = &signature->parameters[i];
        size_t size = g_bytes_get_size(host->arguments->pdata[i]);
        if (size != parameter->segment_size)
            return error_fail(
                error, ERROR_INPUT, "%s: %s of @%s takes %" PRIu64 " bytes, but the launch has %zu",
                name->file, parameter->name, name->label, parameter->segment_size, size);
    }
    return true;
}

bool host_fill_request(const HostLaunch *host, const Signature *signature, LaunchRequest *request,
                       GError **error)
{
    if (!check_arguments(host, signature, error))
        return false;
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        const Parameter *parameter = &signature->parameters[i];
        ArgumentSpec *spec = &request->arguments[i];
        if (spec->kind == ARGUMENT_INVENTED)
            *spec = spec_of_bytes(signature, parameter, host->arguments->pdata[i]);
        // Whoever makes a live launch holds it against the GPU's limit, which is lower.
        if (!host->is_live && spec->kind == ARGUMENT_BUFFER &&
            parameter_space(parameter) == SPACE_LOCAL && spec->size > MAX_NARROW_OBJECT_BYTES)
            return error_fail(error, ERROR_INPUT, "%s: %s of @%s is past the limit of %d bytes",
                              signature->name.file, parameter->name, signature->name.label,
                              MAX_NARROW_OBJECT_BYTES);
    }
    if (!request->block[0])
        memcpy(request->block, host->block, sizeof request->block);
    if (!request->grid[0] && !request->range.size[0])
        request->range = host->range;
    if (!request->dynamic_local_bytes)
        request->dynamic_local_bytes = host->dynamic_local_bytes;
    return true;
}

static void name_for_argument(const Arguments *arguments, const HostBuffer *buffer, Object *like)
{
    const Launch *launch = arguments->launch;
    for (uint32_t i = 0; !buffer->is_variable && i < launch->input_count; i++) {
        const Input *input = &launch->inputs[i];
        uint64_t offset = input->spec.address - buffer->address;
        if (input->spec.kind != ARGUMENT_POINTER || offset > like->limit)
            continue;
        like->name = arguments->signature->parameters[i].name;
        like->origin = offset;
        like->record = input->parameter->pointee.count ? &input->parameter->pointee : NULL;
        return;
    }
}

void arguments_place_host_buffers(const Arguments *arguments)
{
    const HostLaunch *host = arguments->launch->host;
    for (guint i = 0; i < host->buffers->len; i++) {
        const HostBuffer *buffer = buffer_number(host, i);
        Object like = {.name = buffer->name,
                       .limit = g_bytes_get_size(buffer->bytes),
                       .read_only = buffer->read_only,
                       .is_variable = buffer->is_variable,
                       .is_output = !buffer->read_only};
        name_for_argument(arguments, buffer, &like);
        Object *object = memory_place(arguments->memory, global_slot(buffer->address), &like);
        uint8_t *bytes = (uint8_t *)g_bytes_get_data(buffer->bytes, NULL);
        if (host->is_live) {
            object_borrow(object, bytes);
        } else if (object->limit) {
            object_make_zero(object);
            memcpy(object->bytes, bytes, object->limit);
        }
    }
}
