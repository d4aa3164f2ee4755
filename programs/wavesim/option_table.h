// The rows that describe the options, for reading a command line and for writing one.
#ifndef PROGRAMS_WAVESIM_OPTION_TABLE_H
#define PROGRAMS_WAVESIM_OPTION_TABLE_H

#include "programs/wavesim/options.h"

typedef enum {
    TAKES_NOTHING,
    TAKES_TEXT,
    TAKES_TEXTS,
    TAKES_NUMBER,
    TAKES_SIZE,
    TAKES_OFFSET
} Takes;

typedef struct {
    const char *name;
    Takes takes;
    size_t offset; // of its field in Options
    const char *placeholder, *help;
    bool replayed;        // it decides what a run does, so a replay command repeats it
    uint64_t least, most; // of a number
    char letter;
} Option;

#define FIELD(name) offsetof(Options, name)

extern const Option option_table[];
extern const size_t option_count;

void *option_field(const Options *options, const Option *option);

#endif
