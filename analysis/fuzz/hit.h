// A *hit* is a finding as plain data, which can cross between processes.
#ifndef ANALYSIS_FUZZ_HIT_H
#define ANALYSIS_FUZZ_HIT_H

#include "analysis/report/report.h"
#include "ir/verdicts.h"

// The options of llc that a campaign varies.
typedef struct {
    bool global_isel;
    char level; // '0', '1' or '3'; 0 for llc's own
} LlcChoice;

typedef struct {
    FindingKind kind;
    char symptom[120];     // see symptom.h
    char fingerprint[900]; // see fingerprint.h; empty for a verdict or a crash
    char message[240];
    char right[100], wrong[160]; // the outputs, where they can be told
    // If the subject is final:
    char pass[80], known_bug[64];
    // The run that shows it:
    uint64_t seed;
    LlcChoice choice;
    bool has_item; // it is about the work-item of `place` and `lane`
    Place place;
    unsigned lane;
} FuzzHit;

static inline bool hit_is_failure(const FuzzHit *hit)
{
    return finding_gives_no_code(hit->kind);
}

// `verdicts` is NULL unless they were tested.
FuzzHit hit_of_finding(LlcChoice choice, const IrFunction *entry, const Verdicts *verdicts,
                       const Finding *finding);

// Fills an array of plain data with printable ASCII: a campaign stores such texts as JSON, and must
// find them unchanged when it resumes. `text` may be NULL.
#define COPY_TEXT(target, text) copy_ascii(target, text, sizeof(target))
void copy_ascii(char *target, const char *text, size_t size);

#endif
