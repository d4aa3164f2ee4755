// A parsed and verified LLVM module for amdgcn, with an indexed view of its functions.
//
// The view is a snapshot: after editing the LLVM module, call ir_module_reindex. Facts derived
// from it (dominators, cycles, names, text) are computed on first use, so one module must not be
// queried from two threads.
#ifndef IR_MODULE_H
#define IR_MODULE_H

#include "ir/support/files.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <stdint.h>

enum { IR_MAX_NESTING = 256 };

#define IR_REBUILD_ADVICE "rebuild wavesim with -DLLVM_DIR set to that LLVM"

typedef struct IrFunction IrFunction;

typedef struct IrModule {
    char *path;        // as the user gave it, for messages
    GBytes *source;    // the IR as it was read, less a byte order mark and the rest of a bundle
    GBytes *respelled; // `source` for wavesim's LLVM, if it has newer syntax; else NULL
    GBytes *written;   // the IR that clang's passes made `source` from, or NULL
    char *warnings;    // what clang said of the source; NULL for IR
    char **headers;    // all that clang read, as it named them; NULL for IR, or if it did not say
    bool is_bitcode;
    bool is_compiled;     // `path` is a source file, and `source` what clang made of it
    bool is_optimised;    // at a level above -O0
    bool is_as_written;   // by clang's front end: not even the passes of -O0 have run
    bool lacks_libraries; // it may call the device libraries, but they are not installed
    char *triple;         // from the file, its RUN: line, or the default
    char *cpu;            // for functions without "target-cpu"; empty if none is named
    bool cpu_is_implied;  // only the triple names it
    bool cpu_is_assumed;  // source was compiled for it because none was named
    bool source_asks_gpu; // and the source looks at the GPU or its wave size
    char *features;       // for functions without "target-features"; may be empty
    LLVMContextRef context;
    LLVMModuleRef llvm;
    LLVMTargetDataRef layout;
    IrFunction **functions; // those with a body, in module order
    uint32_t function_count;

    GHashTable *function_by_llvm;
    GStringChunk *strings; // owns the names and texts of ir/text.h
    GData *derived;        // see ir_module_derive
    bool has_text, has_lines;
} IrModule;

// Sets up LLVM. Call once before anything else; further calls do nothing.
void ir_initialize(void);

// Parses text or bitcode, or the device part of an offload bundle, and verifies it. `cpu` may be
// NULL; a -mcpu on the first RUN: line then applies. LLVM can abort on bad input, so call this in a
// child process for a user's file.
IrModule *ir_module_parse(const char *path, GBytes *source, const char *cpu, GError **error);
IrModule *ir_module_parse_text(const char *path, const char *text, const char *cpu, GError **error);

void ir_module_free(IrModule *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IrModule, ir_module_free)

// Runs LLVM's verifier; the error holds its message.
bool ir_module_verify(const IrModule *module, GError **error);

// Rebuilds the view after an edit. All IrFunction, IrBlock and IrValue pointers become invalid.
void ir_module_reindex(IrModule *module);

// What `make` gives for the module, which owns it. It is made once for each `key` and view, so that
// work on each function need not look at the whole module.
void *ir_module_derive(const IrModule *module, const char *key, void *(*make)(const IrModule *),
                       GDestroyNotify destroy);

// The module as text. Free with g_free.
char *ir_module_print(const IrModule *module);

// The definition of an LLVM function, or NULL for anything else.
IrFunction *ir_module_function(const IrModule *module, LLVMValueRef function);
IrFunction *ir_module_find(const IrModule *module, const char *name);

#endif
