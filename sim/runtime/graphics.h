// What the graphics pipeline gives a shader and takes from it, in both engines.
#ifndef SIM_RUNTIME_GRAPHICS_H
#define SIM_RUNTIME_GRAPHICS_H

#include "sim/runtime/wave.h"

// An attribute is P0 + i * P10 + j * P20. They are numbered as v_interp_mov numbers them.
typedef enum { PLANE_P10, PLANE_P20, PLANE_P0, PLANE_TERM_COUNT } PlaneTerm;

typedef struct {
    unsigned attribute, channel;
    uint32_t primitives; // M0
} AttributeChannel;

// Seeded, and the same in all lanes of a quad. It is a moderate number as a float, and so are both
// its halves.
uint32_t attribute_term(const Wave *wave, unsigned lane, AttributeChannel channel, PlaneTerm term);

// The term that a load of parameters leaves in a lane. The last of a quad gets PLANE_TERM_COUNT.
static inline PlaneTerm term_of_lane(unsigned lane)
{
    return (const PlaneTerm[]){PLANE_P0, PLANE_P10, PLANE_P20, PLANE_TERM_COUNT}[lane % 4];
}

// Exports go to variables with four words for each work-item. A target has one for its channels,
// and one for its flags and its row.
typedef enum { EXPORT_CHANNELS, EXPORT_CONTROL } ExportPart;
enum { EXPORT_ITEM_BYTES = 16, EXPORT_NULL = 9, EXPORT_DUAL_SOURCE = 21 };
enum { EXPORT_DONE = 1, EXPORT_VALID_MASK = 2 }; // in the first word of the control

// "mrt0" or "mrt0.control". Free with g_free.
char *export_name(unsigned target, ExportPart part);
// Its address is left to the caller.
Variable *export_variable_new(const char *name, ScalarType element);
// NULL if the executable has none.
const Variable *export_variable(const Executable *executable, unsigned target, ExportPart part);

static inline bool export_is_control(const char *name)
{
    return g_str_has_suffix(name, ".control");
}

#endif
