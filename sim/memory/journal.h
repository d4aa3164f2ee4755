// Lets the writes to an object's bytes be taken back; its marks stay as the run left them. A page
// is copied when it is first written, so a run pays only for what it changes.
#ifndef SIM_MEMORY_JOURNAL_H
#define SIM_MEMORY_JOURNAL_H

#include "sim/memory/object.h"

// All its bytes must have contents.
void journal_begin(Object *object);

// Ends the journal. With `undo`, the bytes are again as they were at journal_begin.
void journal_end(Object *object, bool undo);

void journal_record(Object *object, uint64_t start, uint64_t end);

// Must come before each write. Several threads may call it.
static inline void object_will_write(Object *object, uint64_t start, uint64_t end)
{
    if (G_UNLIKELY(object->journal))
        journal_record(object, start, end);
}

#endif
