// The commands. Each has a file, and a row in main.c.
#ifndef PROGRAMS_WAVESIM_COMMAND_H
#define PROGRAMS_WAVESIM_COMMAND_H

#include "programs/wavesim/options.h"

typedef enum {
    EXIT_NOTHING_FOUND = 0,
    EXIT_FINDING = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_INCONCLUSIVE = 3,
} ExitStatus;

#define COMPILER_OPTIONS "opt opt-flag builtin verdicts timeout "
#define BACKEND_OPTIONS "backend llc llc-flag "
#define SOURCE_OPTIONS "optimize define include cflag "
#define LAUNCH_OPTIONS                                                                             \
    SOURCE_OPTIONS                                                                                 \
    "launch kernel mcpu grid block global-size global-offset arg shared seed runs max-steps jobs "

struct Command {
    const char *name, *synopsis, *summary, *example;
    const char *options; // the names of those it takes, with spaces between
    uint32_t least_files, most_files;
    bool repeats_runs;
    ExitStatus (*run)(const Options *options);
};

extern const Command run_command;
extern const Command exec_command;
extern const Command check_command;
extern const Command analyze_command;
extern const Command rewrite_command;
extern const Command diff_command;
extern const Command trace_command;
extern const Command view_command;
extern const Command fuzz_command;
extern const Command retry_command;
extern const Command reduce_command;

#endif
