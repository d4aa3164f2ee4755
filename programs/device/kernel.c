// Kernels and their launches.
#include "programs/device/connection.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool read_kernel(Message *answer, DeviceKernel *kernel)
{
    kernel->number = message_get_number(answer);
    message_get_struct(answer, &kernel->facts, sizeof kernel->facts);
    kernel->attributes = strdup(message_get_text(answer));
    size_t count = message_get_count(answer);
    if (!kernel->attributes || !(kernel->parameters = calloc(count + 1, sizeof(DeviceParameter))))
        return false;
    while (kernel->parameter_count < count) {
        DeviceParameter *parameter = &kernel->parameters[kernel->parameter_count++];
        message_get_struct(answer, &parameter->facts, sizeof parameter->facts);
        parameter->name = strdup(message_get_text(answer));
        parameter->type = strdup(message_get_text(answer));
        if (!parameter->name || !parameter->type)
            return false;
    }
    return true;
}

DeviceStatus device_kernel(const DeviceProgram *program, const char *symbol, DeviceKernel **kernel)
{
    Message message = {CALL_KERNEL};
    message_put_number(&message, program->number);
    message_put_text(&message, symbol);
    DeviceStatus status = device_call(&message);
    *kernel = status == DEVICE_OK ? calloc(1, sizeof **kernel) : NULL;
    if (status == DEVICE_OK && !(*kernel && read_kernel(&message, *kernel))) {
        device_kernel_free(*kernel);
        *kernel = NULL;
        status = DEVICE_NO_MEMORY;
    }
    message_clear(&message);
    return status;
}

void device_kernel_free(DeviceKernel *kernel)
{
    if (!kernel)
        return;
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        free(kernel->parameters[i].name);
        free(kernel->parameters[i].type);
    }
    free(kernel->parameters);
    free(kernel->attributes);
    free(kernel);
}

DeviceStatus device_launch(const DeviceKernel *kernel, const LaunchShape *shape,
                           const void *arguments)
{
    Message message = {CALL_LAUNCH};
    message_put_number(&message, kernel->number);
    message_put_bytes(&message, shape, sizeof *shape);
    message_put_bytes(&message, arguments, kernel->facts.arguments_size);
    DeviceStatus status = device_call(&message);
    size_t size;
    const void *printed = message_get_bytes(&message, &size);
    // A failure shows in the stream's state, as one of the application's own printf does.
    if (size && fwrite(printed, 1, size, stdout) == size)
        fflush(stdout);
    message_clear(&message);
    return status;
}
