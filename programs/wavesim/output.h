// Reports as text in a compiler's style, or as JSON. All text from a kernel is made printable.
#ifndef PROGRAMS_WAVESIM_OUTPUT_H
#define PROGRAMS_WAVESIM_OUTPUT_H

#include "analysis/report/report.h"
#include "programs/wavesim/command.h"

#include <stdio.h>

typedef struct {
    uint32_t functions[STATUS_COUNT]; // by Status
    uint32_t known_gaps;              // inconclusive functions that are so for the baseline too
    uint32_t warnings, errors, skipped;
} Tally;

// Adds what a child process counted.
void tally_add(Tally *tally, const Tally *more);
ExitStatus tally_status(const Tally *tally);

// Where the work on one file reports to.
typedef struct {
    const Options *options;
    const char *path, *after; // `after` is the second file of a pair, or NULL
    bool colour;
    FILE *json; // the file's members of "functions", with commas between; NULL for text
    Tally *tally;
    Compiler *baseline; // that of --baseline, or NULL
} Output;

// Whether a stream is a terminal that wants colour.
bool wants_colour(FILE *stream);

// Prints formatted text with what a terminal would act on escaped.
void print_safely(FILE *stream, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Counts a report towards the summary and the exit status. --strict is applied first.
void output_count(Output *output, Report *report);

// Counts a report and prints it.
void output_report(Output *output, Report *report);

// The same, and `more` writes further members of the report's JSON object, each after a comma.
void output_report_with(Output *output, Report *report,
                        void (*more)(FILE *json, const void *context), const void *context);

// A report that has been counted, as a member of "functions".
json_t *output_report_json(const Output *output, const Report *report);
json_t *compiler_json(Compiler *compiler);

// For what a child process writes, and its parent passes on.
bool open_memory_file(FILE **file, GError **error);
// Appends all that the file holds, from its start.
void append_memory_file(GString *text, FILE *file);

void print_error(const char *message);
void print_warning(const char *format, ...) G_GNUC_PRINTF(1, 2);

// Prints an error that ends a command before any file was tried.
ExitStatus output_failure(const Options *options, const GError *error);

#endif
