// The words that all views use for the same things. Free each result with g_free.
#ifndef VIZ_RECORD_WORDS_H
#define VIZ_RECORD_WORDS_H

#include "viz/record/profile.h"

// "%sum", "the branch in %loop" or "the store in %exit".
char *describe_value(const IrValue *value);

// What the source calls an instruction's value: a variable, what a load reads, or a condition. NULL
// if it has no such name. The second leaves variables out.
char *describe_in_source(Listing *listing, const VizInstruction *instruction);
char *describe_expression(Listing *listing, const VizInstruction *instruction);

// In the source's words if it has any; those stand between `quotes`.
char *describe_watch(Listing *listing, Watch watch, const char *quotes);

// "@k", or with source "k".
char *describe_function(const Listing *listing, const VizFunction *function);

// "k.cl:12" for a line of the user's. If that is 0, what debug info says of the instruction, or
// else "k.ll:30" or "k+0x1c"; without folders.
char *describe_line(const Listing *listing, const VizInstruction *instruction, uint32_t line);

// Where an instruction itself stands: "line 12", or "scan.hpp:80" in a header.
char *describe_place(const Listing *listing, const VizInstruction *instruction, uint32_t line);

// An instruction on one line, without its metadata. If it is longer than `width`, the
// "@llvm.amdgcn." of an intrinsic gives way to the operands.
char *describe_instruction(const VizInstruction *instruction, int width);

// "12  x = 1;", with the file's name first in a header; or NULL.
char *describe_source_line(const Listing *listing, FilePosition position);

// What stands beside the machine instructions that start a line: "12  x = 1;", or that they have
// none. NULL if the instruction before has the same, unless `is_first` to be shown.
char *describe_line_beside(const Listing *listing, const VizInstruction *instruction,
                           bool is_first);

// From the line on which some code starts to the lowest that it comes to. What the optimizer has
// moved there from above is left out.
typedef struct {
    uint32_t first, last;
} LineSpan;
void line_span_add(LineSpan *span, uint32_t line);
LineSpan block_lines(const VizBlock *block);
// "12" or "12-14". The line of a branch that ends it, if not 0, is added where it is not among
// those: "12-14,9".
char *describe_span(LineSpan span, uint32_t branch);

// What the columns before a source line mean, in full and for little room.
#define LINE_COST_KEY                                                                              \
    "time: share of all instructions   lanes: share active   costs: utilisation lost to its "      \
    "branches"
#define SHORT_LINE_COST_KEY "time: instructions; lanes: active; costs: idled by its branches"

// "Lane utilisation: 73.9% over 23 instructions in 1 wave."
char *describe_utilisation(const VizProfile *profile);

// "Line 9 idles the most lanes (55%). Line 12 takes the most time (25%)." Empty without source.
char *describe_costliest(const VizProfile *profile);

// A branch's line, and for one of a header where that stands. Without source, the instruction.
char *describe_branch(Listing *listing, const BranchCost *cost);

// "12.5%  k.cl:7  split 3 of 4 times: if (x < n) {"
char *describe_cost(Listing *listing, const VizProfile *profile, const BranchCost *cost);
// The same without the share.
char *describe_splits(Listing *listing, const BranchCost *cost);

// "@k, seed 0, workgroup 0,0,0 (grid 1,1,1), wave 0 (2 per workgroup)"
char *describe_wave(const Recording *recording);

// A sentence on why the recording ends before the wave does, or NULL.
char *describe_ending(const Recording *recording);

// "0-7, 12"
char *describe_lanes(Mask lanes);

// Text cut to so many characters, with `ellipsis` at the end if anything is lost.
char *words_shorten(const char *text, int width, const char *ellipsis);

// The lines of text broken at spaces, or within a longer word. Free with g_strfreev.
char **words_wrap(const char *text, int width);

static inline int text_length(const char *text)
{
    return (int)g_utf8_strlen(text, -1);
}

#endif
