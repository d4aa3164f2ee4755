// A buffer, a variable or a field of a finished run, as a row of elements.
#ifndef PROGRAMS_WAVESIM_BUFFER_VIEW_H
#define PROGRAMS_WAVESIM_BUFFER_VIEW_H

#include "sim/launch/host.h"
#include "sim/launch/names.h"
#include "sim/value/text.h"

typedef struct {
    const char *name;
    Object *object;
    uint64_t start, size; // in bytes; an invented buffer ends where the kernel stopped using it
    Shape record;
    TypeEvidence evidence; // for that; a type that the user stated is as good as declared
    bool is_stated, is_signed;
    uint64_t count;
    const struct NpyHeader *array; // that it came from, or NULL
} BufferView;

// The place must be in memory. An invented buffer gets at least `least` bytes if it can.
BufferView buffer_view_of_place(const char *name, const Arguments *arguments,
                                const LaunchRequest *request, const NamedPlace *named,
                                uint64_t least);

// All of an application's buffer, whose type nothing tells.
BufferView buffer_view_of_host(const HostBuffer *buffer, const Memory *memory);

// As much of an object as was reached.
BufferView buffer_view_of_object(const char *name, Object *object);

void buffer_view_clear(BufferView *view);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BufferView, buffer_view_clear)

// Reads the same bytes as another type.
void buffer_view_retype(BufferView *view, ScalarType type, bool is_signed);

ScalarType buffer_view_type(const BufferView *view, uint64_t index);
Lane buffer_view_element(const BufferView *view, uint64_t index);
LaneText buffer_view_text(const BufferView *view, uint64_t index);

// NULL if it has none.
const uint8_t *buffer_view_bytes(const BufferView *view);
bool buffer_view_is_undefined(const BufferView *view, uint64_t byte);

#endif
