// Lets the writes to an object in global memory be taken back. A page is copied when it is first
// written, so a run pays only for what it changes.
#ifndef SIM_MEMORY_JOURNAL_H
#define SIM_MEMORY_JOURNAL_H

#include "sim/memory/object.h"

void journal_begin(Object *object);

// Ends the journal. With `undo`, the object is again as it was at journal_begin.
void journal_end(Object *object, bool undo);

void journal_record(Object *object, uint64_t start, uint64_t end);

// Must come before each write, once its bytes are reached. Several threads may call it.
static inline void object_will_write(Object *object, uint64_t start, uint64_t end)
{
    if (G_UNLIKELY(object->journal))
        journal_record(object, start, end);
}

#endif
