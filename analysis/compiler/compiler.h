// The compiler under test: an outside opt, the built-in one, saved verdicts, or only an llc.
#ifndef ANALYSIS_COMPILER_COMPILER_H
#define ANALYSIS_COMPILER_COMPILER_H

#include "analysis/compiler/opt.h"

typedef enum { COMPILER_OPT, COMPILER_BUILTIN, COMPILER_SAVED, COMPILER_LLC } CompilerKind;

typedef struct {
    CompilerKind kind;
    Opt *opt;
    Tool *llc; // NULL without --backend
    char *saved_path, *saved_text;
} Compiler;

Compiler *compiler_new_opt(const ToolSettings *settings, GError **error);
Compiler *compiler_new_llc(Tool *llc); // takes it
Compiler *compiler_new_builtin(void);
Compiler *compiler_new_saved(const char *path, GError **error);
void compiler_free(Compiler *compiler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Compiler, compiler_free)

// The outside program that is under test, or NULL.
Tool *compiler_tool(const Compiler *compiler);

const char *compiler_name(const Compiler *compiler);
const char *compiler_version(Compiler *compiler); // see tool_version

// Those of --opt-flag, or of --llc-flag for COMPILER_LLC, up to a NULL.
char *const *compiler_flags(const Compiler *compiler);

// "opt-19 (LLVM 19.1.7)". Free with g_free.
char *compiler_describe(Compiler *compiler);

Verdicts *compiler_verdicts(Compiler *compiler, const IrModule *module, GError **error);

#endif
