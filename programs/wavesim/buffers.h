// A finished run's buffers and variables: printed, as JSON, saved, and compared with files.
#ifndef PROGRAMS_WAVESIM_BUFFERS_H
#define PROGRAMS_WAVESIM_BUFFERS_H

#include "programs/wavesim/output.h"

typedef struct {
    const Options *options;
    const Executable *executable;
    LaunchRequest *request;
    GArray *printed, *saved, *expected; // what the three options name
    const Outcome *outcome;             // the caller sets it after each run
} Buffers;

// Before the runs: fails if --print, --save or --expect names nothing in memory, or a file of
// --expect cannot be read. The request gets the variables that they name.
Buffers *buffers_new(const Options *options, const Executable *executable, LaunchRequest *request,
                     GError **error);
void buffers_free(Buffers *buffers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Buffers, buffers_free)

// Prints those of --print, or the start of each if none of the three options is given.
void buffers_print(const Buffers *buffers);

// For output_report_with: "buffers" has those of --print, or else all.
void buffers_write_json(FILE *json, const void *buffers);

bool buffers_save(const Buffers *buffers, Report *report, GError **error);

// Adds a finding for each buffer that is not as --expect says.
bool buffers_compare(const Buffers *buffers, Report *report, GError **error);

#endif
