// A finished run's buffers: printed, as JSON, saved, and compared with files.
#ifndef PROGRAMS_WAVESIM_BUFFERS_H
#define PROGRAMS_WAVESIM_BUFFERS_H

#include "programs/wavesim/output.h"

typedef struct {
    const Options *options;
    const Signature *signature;
    const Launch *launch;
    const Outcome *outcome; // NULL before the run
} Buffers;

// Before the run: fails if --print, --save or --expect names no buffer, or a file is missing.
bool buffers_check_options(const Buffers *buffers, GError **error);

// Prints those of --print, or the start of each if none of the three options is given.
void buffers_print(const Buffers *buffers);

// For output_report_with: "buffers" has those of --print, or else all.
void buffers_write_json(FILE *json, const void *buffers);

bool buffers_save(const Buffers *buffers, Report *report, GError **error);

// Adds a finding for each buffer that is not as --expect says.
bool buffers_compare(const Buffers *buffers, Report *report, GError **error);

#endif
