// What a checker says about one function. A report owns its text and outlives the modules.
#ifndef ANALYSIS_REPORT_REPORT_H
#define ANALYSIS_REPORT_REPORT_H

#include "analysis/report/kind.h"
#include "sim/runtime/run.h"

#include <jansson.h>

// A message about a line of the file, and of the source program if there is debug info.
typedef struct {
    char *message;
    char *position, *text;               // "k.ll:12" and the instruction; NULL for a plain line
    char *source_position, *source_text; // NULL if unknown
    char *listing;                       // a machine instruction among its neighbours, or NULL
    uint32_t line, source_line, source_column;
} Remark;

// An element that machine code wrote with another value than the IR gives it.
typedef struct {
    uint64_t address; // of its first wrong byte
    char *name;       // "%out[3]"
    char *expected, *found;
} WrongElement;

typedef struct {
    FindingKind kind;
    GPtrArray *remarks; // Remark; the first is the headline
    json_t *facts;      // the fields of its JSON object beyond kind, message and replay
    // The run that shows it:
    char *entry; // the function that was launched
    InputId input;
    Place place;
    char *randomized; // the value of --randomize, if a variant shows it
    // For a launch of an application: its capture or NULL, and the command that shows it there.
    char *capture;
    const char *command;
    // What it is about, by index, so that it can be found again in the same module.
    bool has_site;
    SiteNumber site;
    bool is_in_input; // that is a store of the old code, and not of what a compiler made
    // A digest of the old code's stores whose elements differ, with a bit for each; 0 if none does.
    uint64_t wrong_stores;
    // WrongElement, or NULL: the one that the message names, and then others that the same machine
    // instruction wrote in the same wave, which is `wrong_wave`.
    GArray *wrong_elements;
    Place wrong_wave;
    bool is_new;          // a baseline was asked, and does not have it
    bool baseline_failed; // that gave no code or verdicts to compare with
} Finding;

typedef enum { STATUS_OK, STATUS_FINDING, STATUS_INCONCLUSIVE, STATUS_KNOWN, STATUS_COUNT } Status;

typedef struct {
    char *file, *name;
    char *symbol;                   // the name as the IR has it
    char *summary;                  // how much was seen; for an inconclusive function, the reason
    bool inconclusive;              // findings take precedence
    GPtrArray *findings, *warnings; // Finding
    GPtrArray *known;               // Finding: those that a baseline has too
    bool was_inconclusive;          // for the baseline
    bool shares_finding;            // it has one that another report shows
    bool is_refused;                // by llc, which makes it inconclusive
    // What the compiler made of it, as the text of a WordSet; NULL unless the trials ask for that
    // or machine code has a finding.
    char *code_words;
    GPtrArray *notes; // strings: what else the user should know
    json_t *facts;    // further fields of its JSON object
} Report;

Report *report_new(KernelName function);
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

// An array that frees its reports.
GPtrArray *report_list_new(void);

Status report_status(const Report *report);
void report_conclude(Report *report, bool inconclusive, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

// Adds a note unless the report has it already.
void report_note(Report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Notes the unmodelled operations and stand-ins of a run, and lists them in the JSON.
void report_note_gaps(Report *report, const Outcome *outcome);

// Whether the callee may be undefined only because the device libraries are not installed.
bool may_lack_library(Site call);

// Moves the finding at a position to report->known.
void report_make_known(Report *report, guint position);

// Turns warnings into findings, for --strict.
void report_make_strict(Report *report);
void reports_make_strict(const GPtrArray *reports);

// Adds a finding to report->findings or report->warnings. `site` may be NO_SITE.
Finding *finding_add(GPtrArray *list, FindingKind kind, Site site, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

static inline const char *finding_message(const Finding *finding)
{
    return ((const Remark *)finding->remarks->pdata[0])->message;
}

// Adds a remark about a site, or with NO_SITE a plain line.
void finding_remark(Finding *finding, Site site, const char *format, ...) G_GNUC_PRINTF(3, 4);

// Records the run, and adds the line "in @k, workgroup 0,0,0, wave 1" with `more` after it.
void finding_locate(Finding *finding, KernelName entry, const InputId *input, const Place *place,
                    const char *more);

// The same with ", lane 3" for `more`, and the lane in the JSON.
void finding_locate_lane(Finding *finding, KernelName entry, const InputId *input,
                         const Place *place, unsigned lane);

// Adds the line "lane 0 holds 1, lane 5 holds 2", and the same as JSON.
void finding_show_lanes(Finding *finding, ScalarType type, const unsigned lanes[2],
                        const Lane values[2]);

// A finding for a fault, anchored in the user's own file.
Finding *finding_add_fault(GPtrArray *list, FindingKind kind, const Fault *fault, KernelName entry,
                           const InputId *input);
Finding *finding_add_nonuniform_operand(GPtrArray *list, const NonuniformOperand *found,
                                        KernelName entry, const InputId *input, const Place *place);

// A JSON string of any bytes: those that are not UTF-8 become U+FFFD.
json_t *json_text(const char *text);
// The same, with any NUL bytes among the `size` kept.
json_t *json_bytes(const char *bytes, size_t size);

static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
