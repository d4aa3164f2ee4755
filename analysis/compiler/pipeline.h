// A --passes list: its passes, what each needs of its input, and how each opt is told to run it.
#ifndef ANALYSIS_COMPILER_PIPELINE_H
#define ANALYSIS_COMPILER_PIPELINE_H

#include "ir/support/error.h"

// What some passes silently assume.
typedef enum {
    NEEDS_NO_SWITCH = 1 << 0,
    NEEDS_REDUCIBLE = 1 << 1,
    NEEDS_STRUCTURED = 1 << 2,
} Need;

// The passes of a list, split at its outer commas, with amdgpu-cfg spelled out. Free with
// g_strfreev.
char **pipeline_split(const char *list);

// The set of Need that the pass at `index` has, and that the passes before it do not see to.
unsigned pipeline_needs_at(char *const *passes, unsigned index);

// The same for a whole list.
unsigned pipeline_needs(const char *list);

// Whether a pass stands for many, as default<O3> and function(...) do.
bool pipeline_is_compound(const char *pass);

// Whether a list has a pass that asks which GPU it compiles for.
bool pipeline_depends_on_gpu(const char *list);

// The options for one call of an opt of this major version (0 if unknown), which runs the passes
// from *next up to `count` that it can run together. Advances *next. Free with g_strfreev.
char **pipeline_options(char *const *passes, unsigned *next, unsigned count, unsigned version);

#endif
