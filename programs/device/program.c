// Programs: built, linked or loaded.
#include "programs/device/connection.h"

#include <stdlib.h>
#include <string.h>

DeviceStatus device_choose_target(const char *const *targets, size_t count, size_t *chosen)
{
    Message message = {CALL_CHOOSE};
    message_put_number(&message, count);
    for (size_t i = 0; i < count; i++)
        message_put_text(&message, targets[i]);
    DeviceStatus status = device_call(&message);
    *chosen = message_get_number(&message);
    message_clear(&message);
    return status;
}

static bool read_kernels(Message *answer, DeviceProgram *program)
{
    size_t count = message_get_count(answer);
    if (!(program->kernels = calloc(count + 1, sizeof(char *))))
        return false;
    for (; program->kernel_count < count; program->kernel_count++)
        if (!(program->kernels[program->kernel_count] = strdup(message_get_text(answer))))
            return false;
    return true;
}

static bool read_variables(Connection *connection, Message *answer, DeviceProgram *program)
{
    size_t count = message_get_count(answer);
    if (!(program->variables = calloc(count + 1, sizeof(DeviceVariable))))
        return false;
    while (program->variable_count < count) {
        DeviceVariable *variable = &program->variables[program->variable_count++];
        if (!(variable->name = strdup(message_get_text(answer))) ||
            connection_add_buffer(connection, answer, MEMORY_VARIABLE, &variable->buffer) !=
                DEVICE_OK)
            return false;
    }
    return true;
}

// Clears the message.
static DeviceStatus make_program(Message *message, DeviceProgram **program, char **log)
{
    DeviceProgram *made = calloc(1, sizeof *made);
    Connection *connection = connection_lock();
    message->has_failed |= !made;
    DeviceStatus status = connection_call(connection, message);
    *log = strdup(message_get_text(message));
    if (made && status == DEVICE_OK) {
        made->number = message_get_number(message);
        if (!read_kernels(message, made) || !read_variables(connection, message, made))
            status = DEVICE_NO_MEMORY;
    }
    connection_unlock();
    message_clear(message);
    *program = status == DEVICE_OK ? made : NULL;
    if (!*program)
        device_unload(made);
    return status;
}

DeviceStatus device_build(const DeviceSource *source, DeviceProgram **program, char **log)
{
    Message message = {CALL_BUILD};
    message_put_text(&message, source->text);
    message_put_text(&message, source->options);
    message_put_number(&message, source->header_count);
    for (size_t i = 0; i < source->header_count; i++) {
        message_put_text(&message, source->headers[i].name);
        message_put_text(&message, source->headers[i].text);
    }
    message_put_number(&message, source->is_part);
    return make_program(&message, program, log);
}

DeviceStatus device_link(DeviceProgram *const *parts, size_t count, bool is_part,
                         DeviceProgram **program, char **log)
{
    Message message = {CALL_LINK};
    message_put_number(&message, count);
    for (size_t i = 0; i < count; i++)
        message_put_number(&message, parts[i]->number);
    message_put_number(&message, is_part);
    return make_program(&message, program, log);
}

DeviceStatus device_load(const void *binary, size_t size, DeviceProgram **program, char **log)
{
    Message message = {CALL_LOAD};
    message_put_bytes(&message, binary, size);
    return make_program(&message, program, log);
}

DeviceStatus device_binary(const DeviceProgram *program, void **binary, size_t *size)
{
    Message message = {CALL_BINARY};
    message_put_number(&message, program->number);
    DeviceStatus status = device_call(&message);
    const void *bytes = message_get_bytes(&message, size);
    *binary = status == DEVICE_OK ? malloc(*size + 1) : NULL;
    if (*binary)
        memcpy(*binary, bytes, *size);
    else if (status == DEVICE_OK)
        status = DEVICE_NO_MEMORY;
    message_clear(&message);
    return status;
}

void device_unload(DeviceProgram *program)
{
    if (!program)
        return;
    Message message = {CALL_UNLOAD};
    message_put_number(&message, program->number);
    Connection *connection = connection_lock();
    bool is_own = program->number && connection->is_open &&
                  connection_call(connection, &message) != DEVICE_NOT_FOUND;
    for (size_t i = 0; i < program->variable_count; i++) {
        if (is_own)
            connection_drop_buffer(connection, program->variables[i].buffer.address);
        free(program->variables[i].name);
    }
    connection_unlock();
    message_clear(&message);
    for (size_t i = 0; i < program->kernel_count; i++)
        free(program->kernels[i]);
    free((void *)program->kernels);
    free(program->variables);
    free(program);
}
