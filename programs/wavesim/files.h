// Works on each input file in a child process, since LLVM can abort on bad input.
#ifndef PROGRAMS_WAVESIM_FILES_H
#define PROGRAMS_WAVESIM_FILES_H

#include "programs/wavesim/inputs.h"
#include "programs/wavesim/output.h"

typedef struct {
    // Runs in the child, on the file's module.
    bool (*work)(IrModule *module, Compiler *compiler, Output *output, GError **error);
    // Optional: the same for a code object or assembly.
    bool (*work_on_code)(const MachineModule *module, Output *output, GError **error);
    bool needs_compiler;
    bool has_own_format;  // it prints no reports, so there is no summary and no JSON object
    bool needs_version;   // the child asks for the compiler's version
    bool needs_variables; // source is compiled with all its debug info
    bool in_pairs;        // as for list_inputs
} FileJob;

// Does the job on the command's files, up to --jobs at a time, and prints the results in order with
// a summary.
ExitStatus for_each_file(const Options *options, FileJob job);

#endif
