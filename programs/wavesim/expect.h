// Holds a buffer against the file of an --expect.
#ifndef PROGRAMS_WAVESIM_EXPECT_H
#define PROGRAMS_WAVESIM_EXPECT_H

#include "analysis/report/report.h"
#include "programs/wavesim/buffer_view.h"

typedef struct {
    const char *path;
    ArgumentSpec file; // its bytes, and its type if it has one
    // If there is one, a float may be off by this times the expected magnitude, or times 1 if that
    // is more. NaN matches NaN; infinities and integers must be equal.
    bool has_tolerance;
    double tolerance;
} Expectation;

// `text` is PATH, or [TYPE:]@PATH as for --arg. `tolerance` is the option's text, or NULL.
bool expectation_read(Expectation *expectation, const char *text, const char *tolerance,
                      GError **error);

// The bytes that the view should have.
uint64_t expectation_size(const Expectation *expectation, const BufferView *view);

// Adds a finding if the view is not as expected. A view whose type is in doubt takes the file's.
// Fails if there is a tolerance, but neither has a type.
bool expectation_check(const Expectation *expectation, BufferView *view, const Launch *launch,
                       KernelName kernel, Report *report, GError **error);

#endif
