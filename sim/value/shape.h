// A type as a flat list of scalar elements.
#ifndef SIM_VALUE_SHAPE_H
#define SIM_VALUE_SHAPE_H

#include "sim/value/lane.h"

#include <glib.h>

// The most elements that one value may have. Objects in memory are not limited by this.
enum { MAX_ELEMENTS = 4096 };

typedef struct {
    ScalarType type;
    uint32_t offset; // in bytes, when the value is in memory
} Element;

typedef struct {
    Element *elements;
    uint32_t count;
    uint64_t stride; // from one value to the next in an array
    bool bit_packed; // it holds a vector whose elements are not whole bytes, so offsets are void
} Shape;

// Free these with shape_clear.
Shape shape_of_scalar(ScalarType type);
Shape shape_copy(const Shape *shape);
void shape_clear(Shape *shape);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Shape, shape_clear)

#endif
