// What the launches of an application add up to: a report for each kernel.
#ifndef PROGRAMS_SERVER_RECORDS_H
#define PROGRAMS_SERVER_RECORDS_H

#include "analysis/report/report.h"
#include "programs/server/usage.h"

// One of the application's launches, counted from 1.
typedef struct {
    uint64_t number;
    uint32_t grid[3], block[3];
} LaunchMark;

// The launches of all kernels that have one name and one source.
typedef struct KernelRecord {
    struct RunRecords *run;
    Report *report;
    uint64_t launches, steps;
    char *obstacle; // the first reason why it is inconclusive, or NULL
    // --check: the best that any build of it reached.
    char *verdicts;
    json_int_t claimed, confirmed;
    // --backend:
    uint64_t compared_launches, compared_results;
    char *first_uncompared;
    bool is_miscompiled;
    LaneUsage *usage; // --profile
} KernelRecord;

typedef struct RunRecords {
    GPtrArray *kernels;   // KernelRecord, as they came
    GHashTable *by_name;  // the same
    GHashTable *shown;    // the findings so far, by kind and line
    GHashTable *notes;    // those that some kernel has
    GPtrArray *unclaimed; // Finding: new ones, until records_name_capture
    LaneUsage *usage;     // of all kernels
    uint64_t launches;
    GPtrArray *unsupported; // strings: what the application asked for in vain
    GPtrArray *warnings;    // strings: those, and all else that the user was told at once
    // Optional: called after each launch with a new finding.
    void (*save)(const struct RunRecords *records, const void *context);
    const void *save_context;
} RunRecords;

RunRecords *records_new(void);
void records_free(RunRecords *records);

// The same one for each kernel of that file and symbol.
KernelRecord *records_find(RunRecords *records, KernelName name);

// Takes those findings and warnings of a launch's report that are the first of their kind at their
// line, and counts the others. `command` shows them in a capture: "run", "check" or "diff".
void record_findings(KernelRecord *record, Report *report, const LaunchMark *launch,
                     const char *command);
// Takes the notes that no kernel has yet.
void record_notes(KernelRecord *record, const Report *report);

// Makes the kernel inconclusive, unless it has a finding.
void record_obstacle(KernelRecord *record, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Ends a launch. Its new findings replay from this capture, unless that is NULL.
void records_name_capture(RunRecords *records, const char *capture);

// Gives each report its summary, and each finding its count of launches.
void records_conclude(RunRecords *records);

#endif
