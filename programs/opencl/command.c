#include "programs/opencl/command.h"

#include "programs/opencl/context.h"
#include "programs/opencl/event.h"
#include "programs/opencl/queue.h"

#include <stdlib.h>
#include <string.h>

typedef struct Command {
    Request request; // with lists of its own
    cl_event event;
    CommandWork *work;
    TAILQ_ENTRY(Command) link;
    max_align_t data[];
} Command;

typedef TAILQ_HEAD(Commands, Command) Commands;

// Those of all queues that have not run, oldest first.
static Commands *pending(void)
{
    static Commands commands = TAILQ_HEAD_INITIALIZER(commands);
    return &commands;
}

cl_int command_check(const Request *request)
{
    if (!object_is(request->queue, OBJECT_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    cl_context context = request->queue->object.context;
    for (size_t i = 0; i < request->buffer_count; i++) {
        if (!object_is(request->buffers[i], OBJECT_BUFFER))
            return CL_INVALID_MEM_OBJECT;
        if (((const ApiObject *)request->buffers[i])->context != context)
            return CL_INVALID_CONTEXT;
    }
    if (!api_is_list(request->wait_count, request->waits))
        return CL_INVALID_EVENT_WAIT_LIST;
    cl_int status = events_check(context, request->wait_count, request->waits);
    return status == CL_INVALID_EVENT ? CL_INVALID_EVENT_WAIT_LIST : status;
}

static void *append(char **end, const void *bytes, size_t size)
{
    void *start = *end;
    if (size)
        *end = mempcpy(start, bytes, size);
    return start;
}

static Command *command_new(const Request *request, CommandWork *work, const void *data,
                            size_t size)
{
    size_t padded = (size + sizeof(void *) - 1) / sizeof(void *) * sizeof(void *);
    size_t waits = request->wait_count * sizeof(cl_event);
    size_t buffers = request->buffer_count * sizeof(cl_mem);
    Command *command = malloc(sizeof *command + padded + waits + buffers);
    cl_event event =
        command ? event_new(request->queue->object.context, request->queue, request->type) : NULL;
    if (!event) {
        free(command);
        return NULL;
    }
    *command = (Command){*request, object_hold(event), work};
    if (size)
        memcpy(command->data, data, size);
    char *end = (char *)command->data + padded;
    command->request.waits = append(&end, request->waits, waits);
    command->request.buffers = append(&end, request->buffers, buffers);
    for (cl_uint i = 0; i < request->wait_count; i++)
        object_hold(request->waits[i]);
    for (size_t i = 0; i < request->buffer_count; i++)
        object_hold(request->buffers[i]);
    object_hold(request->kernel);
    return command;
}

static void command_free(Command *command)
{
    const Request *request = &command->request;
    for (cl_uint i = 0; i < request->wait_count; i++)
        object_drop(request->waits[i]);
    for (size_t i = 0; i < request->buffer_count; i++)
        object_drop(request->buffers[i]);
    object_drop(request->kernel);
    object_drop(command->event);
    free(command);
}

static bool must_follow(const Request *later, const Request *earlier)
{
    if (later->queue != earlier->queue)
        return false;
    bool waits_for_all = !later->wait_count &&
                         (later->type == CL_COMMAND_MARKER || later->type == CL_COMMAND_BARRIER);
    return waits_for_all || earlier->type == CL_COMMAND_BARRIER ||
           !(later->queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

static const char *describe_failure(DeviceStatus status)
{
    switch (status) {
    case DEVICE_TRAPPED: return "wavesim: a kernel was stopped by a trap or an error";
    case DEVICE_UNFINISHED: return "wavesim: a kernel could not be simulated to its end";
    default: return "wavesim: a kernel could not be launched";
    }
}

static cl_int run(Command *command)
{
    event_set_status(command->event, CL_RUNNING);
    DeviceStatus status = command->work ? command->work(command->data) : DEVICE_OK;
    if (status == DEVICE_OK)
        return CL_COMPLETE;
    cl_command_queue queue = command->request.queue;
    context_notify(queue->object.context, describe_failure(status));
    return queue->failure = CL_OUT_OF_RESOURCES;
}

static void run_if_ready(Command *command)
{
    for (Command *earlier = command; (earlier = TAILQ_PREV(earlier, Commands, link));)
        if (must_follow(&command->request, &earlier->request))
            return;
    cl_int status = events_status(command->request.wait_count, command->request.waits);
    if (status > CL_COMPLETE)
        return;
    TAILQ_REMOVE(pending(), command, link);
    event_set_status(command->event, status == CL_COMPLETE ? run(command) : status);
    command_free(command);
}

static cl_int block_on(cl_event event)
{
    events_wait(1, &event);
    cl_int failure = event->queue->failure;
    event->queue->failure = CL_SUCCESS;
    return event->status ? event->status : failure;
}

cl_int command_submit(const Request *request, CommandWork *work, const void *data, size_t size)
{
    Command *command = command_new(request, work, data, size);
    if (!command)
        return CL_OUT_OF_HOST_MEMORY;
    cl_event event = command->event;
    TAILQ_INSERT_TAIL(pending(), command, link);
    run_if_ready(command);
    cl_int status = request->is_blocking ? block_on(event) : CL_SUCCESS;
    if (request->event && status == CL_SUCCESS)
        *request->event = event;
    else
        object_unref(event);
    return status;
}

cl_int clSetUserEventStatus(cl_event event, cl_int status)
{
    LOCK_DRIVER();
    if (!object_is(event, OBJECT_EVENT) || event->queue)
        return CL_INVALID_EVENT;
    if (status > CL_COMPLETE)
        return CL_INVALID_VALUE;
    if (event->status <= CL_COMPLETE)
        return CL_INVALID_OPERATION;
    event_set_status(event, status);
    // A command waits only for older ones, so one pass is enough.
    for (Command *command = TAILQ_FIRST(pending()), *next; command; command = next) {
        next = TAILQ_NEXT(command, link);
        run_if_ready(command);
    }
    return CL_SUCCESS;
}
