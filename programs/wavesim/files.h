// Works on each input file in a child process, since LLVM can abort on bad input.
#ifndef PROGRAMS_WAVESIM_FILES_H
#define PROGRAMS_WAVESIM_FILES_H

#include "programs/wavesim/output.h"

typedef struct {
    // Runs in the child, on the file's module.
    bool (*work)(IrModule *module, Compiler *compiler, Output *output, GError **error);
    bool needs_compiler;
    bool has_own_format; // it prints no reports, so there is no summary and no JSON object
    bool needs_version;  // the child asks for the compiler's version
} FileJob;

// Does the job on the command's files, up to --jobs at a time, and prints the results in order with
// a summary. A command that takes any number of files also takes folders; one that takes at most
// two works on the first.
ExitStatus for_each_file(const Options *options, FileJob job);

// wavesim's own LLVM, unless the opt under test is older.
Toolchain choose_toolchain(const Options *options);

// Reads a user's file, or standard input for "-". Call it in a child.
IrModule *load_module(const Options *options, const char *path, GError **error);

#endif
