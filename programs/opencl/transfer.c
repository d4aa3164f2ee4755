// Reads, writes, copies and fills. A plain range is a rectangle of one row.
#include "programs/opencl/buffer.h"
#include "programs/opencl/command.h"
#include "programs/opencl/platform.h"

#include <string.h>

// One side of a copy, as the application gives it. A pitch of 0 stands for the least.
typedef struct {
    cl_mem buffer; // or else
    const void *host;
    const size_t *origin;
    size_t row_pitch, slice_pitch;
} Side;

typedef struct {
    uint8_t *start;
    size_t row_pitch, slice_pitch;
} Rows;

typedef struct {
    Rows from, to;
    size_t width, height, depth;
} Copy;

static uint8_t *row_at(const Copy *copy, const Rows *rows, size_t row)
{
    return rows->start + row / copy->height * rows->slice_pitch +
           row % copy->height * rows->row_pitch;
}

static DeviceStatus run_copy(const void *data)
{
    const Copy *copy = data;
    for (size_t row = 0; row < copy->height * copy->depth; row++)
        memmove(row_at(copy, &copy->to, row), row_at(copy, &copy->from, row), copy->width);
    return DEVICE_OK;
}

// The rows of each side lie in rising order.
static bool overlaps(const Copy *copy)
{
    size_t count = copy->height * copy->depth;
    for (size_t i = 0, j = 0; i < count && j < count;) {
        uintptr_t from = (uintptr_t)row_at(copy, &copy->from, i);
        uintptr_t to = (uintptr_t)row_at(copy, &copy->to, j);
        if (from + copy->width <= to)
            i++;
        else if (to + copy->width <= from)
            j++;
        else
            return true;
    }
    return false;
}

// False if it overflows.
static bool offset_of(const Rows *rows, size_t x, size_t y, size_t z, size_t *offset)
{
    return !__builtin_mul_overflow(y, rows->row_pitch, &y) &&
           !__builtin_mul_overflow(z, rows->slice_pitch, &z) &&
           !__builtin_add_overflow(x, y, offset) && !__builtin_add_overflow(*offset, z, offset);
}

static bool find_rows(const Side *side, const size_t *region, Rows *rows)
{
    const size_t *origin = side->origin;
    size_t slice, offset, extent;
    rows->row_pitch = side->row_pitch ? side->row_pitch : region[0];
    if (!origin || rows->row_pitch < region[0] ||
        __builtin_mul_overflow(rows->row_pitch, region[1], &slice))
        return false;
    rows->slice_pitch = side->slice_pitch ? side->slice_pitch : slice;
    if (rows->slice_pitch < slice || rows->slice_pitch % rows->row_pitch ||
        !offset_of(rows, origin[0], origin[1], origin[2], &offset) ||
        !offset_of(rows, region[0], region[1] - 1, region[2] - 1, &extent) ||
        !(side->buffer ? buffer_contains(side->buffer, offset, extent) : side->host != NULL))
        return false;
    rows->start = (side->buffer ? side->buffer->memory.bytes : (uint8_t *)side->host) + offset;
    return true;
}

static cl_int enqueue_copy(Request request, Side from, Side to, const size_t *region)
{
    bool is_read =
        request.type == CL_COMMAND_READ_BUFFER || request.type == CL_COMMAND_READ_BUFFER_RECT;
    bool is_write =
        request.type == CL_COMMAND_WRITE_BUFFER || request.type == CL_COMMAND_WRITE_BUFFER_RECT;
    const cl_mem buffers[] = {is_write ? to.buffer : from.buffer,
                              is_read ? from.buffer : to.buffer};
    request.buffers = buffers;
    request.buffer_count = 2;
    LOCK_DRIVER();
    cl_int status = command_check(&request);
    if (status)
        return status;
    if (!region || !region[0] || !region[1] || !region[2])
        return CL_INVALID_VALUE;
    Copy copy = {.width = region[0], .height = region[1], .depth = region[2]};
    if (!find_rows(&from, region, &copy.from) || !find_rows(&to, region, &copy.to))
        return CL_INVALID_VALUE;
    if (from.buffer == to.buffer && copy.from.row_pitch != copy.to.row_pitch &&
        copy.from.slice_pitch != copy.to.slice_pitch)
        return CL_INVALID_VALUE;
    if ((is_read && !buffer_is_readable_by_host(from.buffer)) ||
        (is_write && !buffer_is_writable_by_host(to.buffer)))
        return CL_INVALID_OPERATION;
    if (!is_read && !is_write && overlaps(&copy))
        return CL_MEM_COPY_OVERLAP;
    return command_submit(&request, run_copy, &copy, sizeof copy);
}

#define AT(offset) ((const size_t[]){offset, 0, 0})
#define ONE_ROW(size) ((const size_t[]){size, 1, 1})

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool is_blocking,
                           size_t offset, size_t size, void *host, cl_uint wait_count,
                           const cl_event *waits, cl_event *event)
{
    Request request = {CL_COMMAND_READ_BUFFER, queue, wait_count, waits, event, is_blocking};
    return enqueue_copy(request, (Side){buffer, NULL, AT(offset)}, (Side){NULL, host, AT(0)},
                        ONE_ROW(size));
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool is_blocking,
                            size_t offset, size_t size, const void *host, cl_uint wait_count,
                            const cl_event *waits, cl_event *event)
{
    Request request = {CL_COMMAND_WRITE_BUFFER, queue, wait_count, waits, event, is_blocking};
    return enqueue_copy(request, (Side){NULL, host, AT(0)}, (Side){buffer, NULL, AT(offset)},
                        ONE_ROW(size));
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                           size_t to_offset, size_t size, cl_uint wait_count, const cl_event *waits,
                           cl_event *event)
{
    Request request = {CL_COMMAND_COPY_BUFFER, queue, wait_count, waits, event};
    return enqueue_copy(request, (Side){from, NULL, AT(from_offset)},
                        (Side){to, NULL, AT(to_offset)}, ONE_ROW(size));
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool is_blocking,
                               const size_t *origin, const size_t *host_origin,
                               const size_t *region, size_t row_pitch, size_t slice_pitch,
                               size_t host_row_pitch, size_t host_slice_pitch, void *host,
                               cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    Request request = {CL_COMMAND_READ_BUFFER_RECT, queue, wait_count, waits, event, is_blocking};
    return enqueue_copy(request, (Side){buffer, NULL, origin, row_pitch, slice_pitch},
                        (Side){NULL, host, host_origin, host_row_pitch, host_slice_pitch}, region);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool is_blocking,
                                const size_t *origin, const size_t *host_origin,
                                const size_t *region, size_t row_pitch, size_t slice_pitch,
                                size_t host_row_pitch, size_t host_slice_pitch, const void *host,
                                cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    Request request = {CL_COMMAND_WRITE_BUFFER_RECT, queue, wait_count, waits, event, is_blocking};
    return enqueue_copy(request, (Side){NULL, host, host_origin, host_row_pitch, host_slice_pitch},
                        (Side){buffer, NULL, origin, row_pitch, slice_pitch}, region);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to,
                               const size_t *from_origin, const size_t *to_origin,
                               const size_t *region, size_t from_row_pitch, size_t from_slice_pitch,
                               size_t to_row_pitch, size_t to_slice_pitch, cl_uint wait_count,
                               const cl_event *waits, cl_event *event)
{
    Request request = {CL_COMMAND_COPY_BUFFER_RECT, queue, wait_count, waits, event};
    return enqueue_copy(request, (Side){from, NULL, from_origin, from_row_pitch, from_slice_pitch},
                        (Side){to, NULL, to_origin, to_row_pitch, to_slice_pitch}, region);
}

typedef struct {
    uint8_t *start;
    size_t size, pattern_size;
    uint8_t pattern[LARGEST_TYPE_BYTES];
} Fill;

// Each copy doubles what is filled.
static DeviceStatus run_fill(const void *data)
{
    const Fill *fill = data;
    if (fill->size)
        memcpy(fill->start, fill->pattern, fill->pattern_size);
    for (size_t done = fill->pattern_size; done < fill->size; done *= 2)
        memcpy(fill->start + done, fill->start,
               done < fill->size - done ? done : fill->size - done);
    return DEVICE_OK;
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                           size_t pattern_size, size_t offset, size_t size, cl_uint wait_count,
                           const cl_event *waits, cl_event *event)
{
    Request request = {CL_COMMAND_FILL_BUFFER, queue, wait_count, waits, event, false, 1, &buffer};
    LOCK_DRIVER();
    cl_int status = command_check(&request);
    if (status)
        return status;
    if (!pattern || __builtin_popcountll(pattern_size) != 1 || pattern_size > LARGEST_TYPE_BYTES ||
        offset % pattern_size || size % pattern_size || !buffer_contains(buffer, offset, size))
        return CL_INVALID_VALUE;
    Fill fill = {buffer->memory.bytes + offset, size, pattern_size};
    memcpy(fill.pattern, pattern, pattern_size);
    return command_submit(&request, run_fill, &fill, sizeof fill);
}
