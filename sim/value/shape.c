#include "sim/value/shape.h"

Shape shape_of_scalar(ScalarType type)
{
    return (Shape){.elements = g_memdup2(&(Element){.type = type}, sizeof(Element)),
                   .count = 1,
                   .stride = size_in_memory(type)};
}

Shape shape_copy(const Shape *shape)
{
    Shape copy = *shape;
    copy.elements = g_memdup2(shape->elements, shape->count * sizeof(Element));
    return copy;
}

void shape_clear(Shape *shape)
{
    g_clear_pointer(&shape->elements, g_free);
}
