// What the user asked of `wavesim exec`.
#ifndef PROGRAMS_SERVER_SETTINGS_H
#define PROGRAMS_SERVER_SETTINGS_H

#include "analysis/compiler/compiler.h"
#include "ir/source.h"

typedef struct CaptureFolder CaptureFolder; // see captures.h

typedef struct {
    const char *mcpu;       // or NULL
    CompileOptions compile; // counts more than a program's own options
    Toolchain tools;
    const char *scratch; // a folder that lasts as long as the application
    uint64_t max_steps;
    uint32_t jobs;
    GPtrArray *checkers; // Checker
    Compiler *compiler;  // NULL unless one of the next two is set
    bool checks_verdicts, checks_backend, profiles;
    CaptureFolder *captures; // or NULL
    // Tells the user something at once.
    void (*warn)(const char *format, ...) G_GNUC_PRINTF(1, 2);
} ServerSettings;

#endif
