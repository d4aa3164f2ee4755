// The VALUE of --arg NAME=VALUE, as far as it can be read without the kernel: numbers, buffers and
// files.
#ifndef SIM_LAUNCH_VALUES_H
#define SIM_LAUNCH_VALUES_H

#include "sim/launch/launch.h"

// False if the text is no number, or one too large for the type. An untyped integer of a float's
// width also takes a number with a point, as that float.
bool value_parse_number(const char *text, ScalarType type, bool is_untyped, Word *bits);

// Whether the text is meant as TYPE:COUNT[:FILL] or as [TYPE:]@PATH.
bool value_is_buffer(const char *text);

// Reads those into a spec of ARGUMENT_BUFFER. A NumPy array must not plainly differ in its type
// from `wanted`, unless the text states the type.
bool value_parse_buffer(const char *text, const Shape *wanted, TypeEvidence evidence,
                        ArgumentSpec *spec, GError **error);

void argument_spec_clear(ArgumentSpec *spec);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ArgumentSpec, argument_spec_clear)

// Whether the text starts with a TYPE and a colon.
bool value_states_type(const char *text);

// As TYPE spells it: "f32". NULL if it has no such name.
const char *value_type_name(ScalarType type, bool is_signed);

// The type of all elements of a shape; of width 0 if they differ.
ScalarType shape_common_type(const Shape *shape);

// Where an element lies in an array of such records, counting all their scalars.
static inline Element shape_array_element(const Shape *record, uint64_t index)
{
    return record->elements[index % record->count];
}

static inline uint64_t shape_array_offset(const Shape *record, uint64_t index)
{
    return index / record->count * record->stride + shape_array_element(record, index).offset;
}

#endif
