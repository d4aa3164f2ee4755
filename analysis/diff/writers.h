// The latest write to each byte of a run's outputs. It takes 8 bytes for each element that is
// written, and next to nothing for a page that rising work-items fill in order with one
// instruction.
#ifndef ANALYSIS_DIFF_WRITERS_H
#define ANALYSIS_DIFF_WRITERS_H

#include "sim/launch/launch.h"
#include "sim/runtime/fault.h"

typedef struct {
    Site site; // NO_SITE if the byte was not written
    Place place;
    unsigned lane;
    bool contested; // what the byte ends up with depends on the order of lanes
} Writer;

typedef struct Writers Writers;

// The launch must outlive them.
Writers *writers_new(const Launch *launch, unsigned wave_size);
void writers_free(Writers *writers);

// `item` counts among all work-items of the launch.
void writers_note(Writers *writers, uint64_t address, unsigned size, Site site, uint64_t item);
// Later writes leave the byte contested.
void writers_contest(Writers *writers, uint64_t address);

Writer writers_find(const Writers *writers, uint64_t address);

#endif
