// An outside program of LLVM 16 or later, such as opt or llc.
#ifndef ANALYSIS_COMPILER_TOOL_H
#define ANALYSIS_COMPILER_TOOL_H

#include "ir/support/process.h"

typedef struct {
    const char *program; // a path or a name on PATH; NULL for that of wavesim's own LLVM
    char *const *flags;  // given to every call; NULL-terminated, or NULL. They are borrowed
    unsigned timeout;    // of one call, in seconds
} ToolSettings;

typedef struct {
    char *name;
    char *const *flags;
    unsigned timeout;
    bool is_own; // it belongs to the LLVM that wavesim links
    Process *version_query;
    char *version; // read this through tool_version
} Tool;

// `kind` is "opt" or "llc", which is also the option that names one. Refuses flags that would make
// its target differ from wavesim's.
Tool *tool_new(const char *kind, const ToolSettings *settings, GError **error);
void tool_free(Tool *tool);

// "22.1.8", or "unknown". The first call waits for `--version`; made before a fork, it spares each
// child that wait.
const char *tool_version(Tool *tool);
unsigned tool_major_version(Tool *tool);

// Fails if a finished call says that the tool does not know the GPU, which is only a warning to it.
bool tool_check_gpu(const Tool *tool, const Process *process, GError **error);

// The program of another kind that belongs with one: llc-19 for opt-19. Free with g_free.
char *tool_beside(const char *program, const char *kind, const char *other_kind);

#endif
