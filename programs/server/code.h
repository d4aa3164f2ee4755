// The code of one of an application's programs: IR, or machine code.
#ifndef PROGRAMS_SERVER_CODE_H
#define PROGRAMS_SERVER_CODE_H

#include "programs/server/build.h"
#include "sim/isa/program.h"

typedef struct {
    IrModule *module; // exactly one of these two is set
    MachineModule *machine;
    GBytes *object; // the file of `machine`
    // Of IR that was built from one source, or NULL:
    char *text, *options;
    GStrv flags;  // as build_source gives them; NULL unless that made `module`
    bool is_part; // it is still to be linked
} ProgramCode;

// These fail with ERROR_USAGE for bad options.
ProgramCode *program_code_build(const BuildInput *input, bool is_part,
                                const ServerSettings *settings, GError **error);
// `parts` are ProgramCodes.
ProgramCode *program_code_link(const GPtrArray *parts, bool is_part, GError **error);
// Takes a code object, IR, or what program_code_binary gave. `name` is for reports.
ProgramCode *program_code_load(const char *name, GBytes *binary, const char *gpu,
                               const ServerSettings *settings, GError **error);
void program_code_free(ProgramCode *code);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProgramCode, program_code_free)

// What an application gets as the program's binary.
GBytes *program_code_binary(const ProgramCode *code);

#endif
