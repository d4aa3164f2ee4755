// The parts of request_new.
#ifndef SIM_LAUNCH_REQUEST_READER_H
#define SIM_LAUNCH_REQUEST_READER_H

#include "sim/launch/names.h"

typedef struct {
    const Signature *signature;
    LaunchRequest *request;
    const char *option; // that is being read
    GArray *references; // from reference_list_new
} RequestReader;

// assign.c: gives an argument or a variable its value.
bool request_give_whole(const RequestReader *reader, uint32_t object, const char *text,
                        GError **error);
// Gives a field or an element a number, a buffer of its own, or another's.
bool request_give_part(const RequestReader *reader, const char *name, const NamedPlace *named,
                       const char *text, GError **error);

// references.c: values such as "in" or "in+16", which give a pointer the buffer of another input.
// They are resolved last, since a later option may give that buffer.
GArray *reference_list_new(void);
bool request_is_reference(const RequestReader *reader, const char *text);
void request_add_reference(const RequestReader *reader, const char *text, NamedPlace pointer);
// Leaves the reader's `option` at the one that fails.
bool request_resolve_references(RequestReader *reader, GError **error);

#endif
