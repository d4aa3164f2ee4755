// What the runs of one program have exercised: its blocks, its branches and its comparisons.
#ifndef ANALYSIS_SEARCH_COVERAGE_H
#define ANALYSIS_SEARCH_COVERAGE_H

#include "sim/llvm/program.h"

typedef enum {
    COVERS_REACHED = 1 << 0,
    COVERS_TRUE = 1 << 1,
    COVERS_FALSE = 1 << 2,
    COVERS_SPLIT = 1 << 3, // the lanes of one wave went different ways
    COVERS_EQUAL = 1 << 4, // a comparison had equal operands
} CoverageBit;
typedef uint8_t CoverageBits;

// How close the operands of a comparison came.
typedef struct {
    Number left, right;
    double distance; // infinite if they were not seen
} Gap;

// A terminator, which stands for its block, or a comparison.
typedef struct {
    const IrValue *value;
    bool is_terminator;
    bool is_dead_end; // no return can follow, so no run that gets here is ever compared
    bool is_divergent;
    CoverageBits wanted;
    CoverageBits now, entered, counted; // in the current run, in any run, and in those that count
    uint8_t looks;
    Gap gap, best_gap;   // in the current run, and in any
    uint32_t best_input; // the search's own
} CoveragePoint;

typedef struct {
    const Program *program;
    GArray *points;      // CoveragePoint; none for the device libraries
    uint32_t **point_of; // by function index and value index
    Interest **interest;
} Coverage;

// Which branches are divergent is taken from `verdicts`, or if that is NULL from the built-in
// analysis.
Coverage *coverage_new(const Program *program, const Verdicts *verdicts, bool with_comparisons);
void coverage_free(Coverage *coverage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Coverage, coverage_free)

// Starts a run. A NULL coverage gives an observer that listens to nothing.
Observer coverage_observer(Coverage *coverage);

// Notes the block in which the run stopped, if it did.
void coverage_note_stop(Coverage *coverage, const Fault *stop);

// Whether the current run covers something that no run which counts has.
bool coverage_has_news(const Coverage *coverage);

static inline CoveragePoint *coverage_point(const Coverage *coverage, uint32_t index)
{
    return &g_array_index(coverage->points, CoveragePoint, index);
}

// Whether a run got to a block, but none that counts did.
static inline bool point_is_lost(const CoveragePoint *point)
{
    return point->is_terminator && point->entered & ~point->counted & COVERS_REACHED;
}

#endif
