#include "programs/wavesim/buffer_view.h"

#include "sim/launch/values.h"

static void count_elements(BufferView *view)
{
    view->count = view->record.stride ? view->size / view->record.stride * view->record.count : 0;
}

// Rounds up to whole records, as far as the object goes.
static void set_size(BufferView *view, uint64_t size)
{
    uint64_t stride = MAX(view->record.stride, 1), most = view->object->limit - view->start;
    view->size = MIN((size + stride - 1) / stride * stride, most);
    object_reach(view->object, view->start + view->size);
    count_elements(view);
}

BufferView buffer_view_of_object(const char *name, Object *object)
{
    BufferView view = {name, object, .record = shape_copy(object->record)};
    set_size(&view, object_extent(object));
    return view;
}

BufferView buffer_view_of_host(const HostBuffer *buffer, const Memory *memory)
{
    Object *object = memory_object(memory, slot_of((Address){REGION_GLOBAL, buffer->address}));
    BufferView view = {buffer->name, object,
                       .record = shape_of_scalar(integer_type(object->limit % 4 ? 8 : 32))};
    set_size(&view, object->limit);
    return view;
}

BufferView buffer_view_of_place(const char *name, const Arguments *arguments,
                                const LaunchRequest *request, const NamedPlace *named,
                                uint64_t least)
{
    ObjectFacts facts = object_facts(arguments->signature, request, named->place.object);
    Object *object = arguments_buffer(arguments, named->place.object);
    uint64_t address = arguments->addresses[named->place.object] + named->place.offset;
    BufferView view = {name, object, MIN(MAX(address, object->base) - object->base, object->limit),
                       .is_signed = facts.spec->is_signed};
    if (!named->is_whole) {
        view.record = shape_of_scalar(named->type);
        view.evidence = named->is_untyped ? TYPE_UNKNOWN : TYPE_DECLARED;
        set_size(&view, view.record.stride);
        return view;
    }
    view.record = object_shape(&facts);
    view.is_stated = facts.spec->element.width;
    view.evidence = view.is_stated ? TYPE_DECLARED : facts.evidence;
    view.array = facts.spec->array;
    uint64_t end = object->inventor ? MAX(object_extent(object), view.start) : object->limit;
    set_size(&view, MAX(end - view.start, least));
    return view;
}

void buffer_view_clear(BufferView *view)
{
    shape_clear(&view->record);
}

void buffer_view_retype(BufferView *view, ScalarType type, bool is_signed)
{
    shape_clear(&view->record);
    view->record = shape_of_scalar(type);
    view->evidence = TYPE_DECLARED;
    view->is_signed = is_signed;
    count_elements(view);
}

ScalarType buffer_view_type(const BufferView *view, uint64_t index)
{
    return shape_array_element(&view->record, index).type;
}

Lane buffer_view_element(const BufferView *view, uint64_t index)
{
    ScalarType type = buffer_view_type(view, index);
    Lane value = object_read(view->object, view->start + shape_array_offset(&view->record, index),
                             size_in_memory(type), 0, 0);
    value.bits &= low_bits(type.width);
    return value;
}

LaneText buffer_view_text(const BufferView *view, uint64_t index)
{
    return lane_text(buffer_view_element(view, index), buffer_view_type(view, index),
                     !view->is_signed);
}

const uint8_t *buffer_view_bytes(const BufferView *view)
{
    return view->size ? view->object->bytes + view->start : NULL;
}

bool buffer_view_is_undefined(const BufferView *view, uint64_t byte)
{
    return view->object->marked_count && view->object->marks[view->start + byte];
}
