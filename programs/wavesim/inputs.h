// The files that a command works on, and how one is read.
#ifndef PROGRAMS_WAVESIM_INPUTS_H
#define PROGRAMS_WAVESIM_INPUTS_H

#include "analysis/capture/capture.h"
#include "programs/wavesim/options.h"
#include "sim/isa/program.h"

typedef struct {
    char *path;
    char *after; // the file that it is compared with, or NULL
    bool from_folder;
} InputFile;

// The command's files in order. If it takes any number, each folder is replaced by the IR files,
// source files and captures under it. With `in_pairs` there are two files, or two folders whose
// files go together by name. Holds InputFile.
GArray *list_inputs(const Options *options, bool in_pairs);

// The same for one file or folder, but without captures.
GArray *list_folder(const char *path);

// Whether a path is a folder of inputs, and not a capture.
bool is_folder(const char *path);

// Lets a copy of the options start from the capture that --launch names, or else from that at
// `path` if it is one. They borrow from *capture, which is NULL if there is neither.
bool take_captured_launch(Options *options, const char *path, Capture **capture, GError **error);

// wavesim's own LLVM, unless the opt or llc under test is older.
Toolchain choose_toolchain(const Options *options);

// Reads a user's file, or standard input for "-". LLVM can abort on it, so call this in a child.
IrModule *load_module(const Options *options, const char *path, GError **error);

// Whether a file is a code object, assembly, or a capture with a code object.
bool is_machine_code_file(const char *path);
// Reads one. Assembly goes through llvm-mc.
MachineModule *load_machine_module(const Options *options, const char *path, GError **error);

#endif
