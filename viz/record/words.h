// The words that all views use for the same things. Free each result with g_free.
#ifndef VIZ_RECORD_WORDS_H
#define VIZ_RECORD_WORDS_H

#include "viz/record/recording.h"

// "%sum", "the branch in %loop" or "the store in %exit".
char *describe_value(const IrValue *value);

// "@k"
char *describe_function(const IrFunction *function);

// "k.cl:12", from debug info, or else "k.ll:30"; without folders.
char *describe_line(const IrValue *value);

// The text of the line in the source program, or NULL.
char *describe_source(const IrValue *value);

// Any text as one printable line.
char *words_on_one_line(const char *text);

// An instruction on one line, without its metadata. If it is longer than `width`, the
// "@llvm.amdgcn." of an intrinsic gives way to the operands.
char *describe_instruction(const IrValue *value, int width);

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
