#include "programs/opencl/object.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { ENDED_BEFORE_REUSE = 4096 };

static const cl_int bad_handle_errors[OBJECT_KIND_COUNT] = {
    [OBJECT_CONTEXT] = CL_INVALID_CONTEXT, [OBJECT_QUEUE] = CL_INVALID_COMMAND_QUEUE,
    [OBJECT_EVENT] = CL_INVALID_EVENT,     [OBJECT_BUFFER] = CL_INVALID_MEM_OBJECT,
    [OBJECT_PROGRAM] = CL_INVALID_PROGRAM, [OBJECT_KERNEL] = CL_INVALID_KERNEL,
};

typedef struct {
    void *all; // a search tree, by address
    STAILQ_HEAD(, ApiObject) ended;
    size_t ended_count;
} Pool;

static Pool *pool_of(ObjectKind kind)
{
    static Pool pools[OBJECT_KIND_COUNT];
    return &pools[kind];
}

static int by_address(const void *a, const void *b)
{
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

static ApiObject *take_from(Pool *pool, size_t size)
{
    if (pool->ended_count > ENDED_BEFORE_REUSE) {
        ApiObject *oldest = STAILQ_FIRST(&pool->ended);
        STAILQ_REMOVE_HEAD(&pool->ended, link);
        pool->ended_count--;
        return oldest;
    }
    ApiObject *object = calloc(1, size);
    if (object && tsearch(object, &pool->all, by_address))
        return object;
    free(object);
    return NULL;
}

void *object_new(ObjectKind kind, size_t size, cl_context context, void (*clear)(void *object))
{
    ApiObject *object = take_from(pool_of(kind), size);
    if (!object)
        return NULL;
    memset(object, 0, size);
    *object = (ApiObject){&dispatch_table, kind, 1, 0, object_hold(context), clear};
    return object;
}

static bool is_alive(const ApiObject *object)
{
    return object->references || object->holds;
}

bool object_is(const void *handle, ObjectKind kind)
{
    return tfind(handle, &pool_of(kind)->all, by_address) && is_alive(handle);
}

static void end_if_unused(ApiObject *object)
{
    if (is_alive(object))
        return;
    if (object->clear)
        object->clear(object);
    object_drop(object->context);
    Pool *pool = pool_of(object->kind);
    if (pool->ended_count++ == 0)
        STAILQ_INIT(&pool->ended);
    STAILQ_INSERT_TAIL(&pool->ended, object, link);
}

void *object_hold(void *object)
{
    if (object)
        ((ApiObject *)object)->holds++;
    return object;
}

void object_drop(void *object)
{
    if (!object)
        return;
    ((ApiObject *)object)->holds--;
    end_if_unused(object);
}

void object_unref(void *object)
{
    ((ApiObject *)object)->references--;
    end_if_unused(object);
}

static cl_int retain(void *handle, ObjectKind kind)
{
    LOCK_DRIVER();
    if (!object_is(handle, kind))
        return bad_handle_errors[kind];
    ((ApiObject *)handle)->references++;
    return CL_SUCCESS;
}

static cl_int release(void *handle, ObjectKind kind)
{
    LOCK_DRIVER();
    if (!object_is(handle, kind) || !((ApiObject *)handle)->references)
        return bad_handle_errors[kind];
    object_unref(handle);
    return CL_SUCCESS;
}

#define COUNTED(Name, Handle, kind)                                                                \
    cl_int clRetain##Name(Handle handle)                                                           \
    {                                                                                              \
        return retain(handle, kind);                                                               \
    }                                                                                              \
    cl_int clRelease##Name(Handle handle)                                                          \
    {                                                                                              \
        return release(handle, kind);                                                              \
    }

COUNTED(Context, cl_context, OBJECT_CONTEXT)
COUNTED(CommandQueue, cl_command_queue, OBJECT_QUEUE)
COUNTED(Event, cl_event, OBJECT_EVENT)
COUNTED(MemObject, cl_mem, OBJECT_BUFFER)
COUNTED(Program, cl_program, OBJECT_PROGRAM)
COUNTED(Kernel, cl_kernel, OBJECT_KERNEL)
