// Compiles a module's functions with llc.
//
// Kernels and callable functions are compiled for amdhsa and shaders for amdpal, since only those
// say how a wave starts. The functions that share a target are compiled together. If llc fails
// on that, the one that it names is compiled alone, or if it names none, each.
#ifndef ANALYSIS_BACKEND_BACKEND_H
#define ANALYSIS_BACKEND_BACKEND_H

#include "analysis/backend/entry.h"
#include "analysis/compiler/llc.h"
#include "analysis/report/report.h"

typedef struct {
    Tool *llc;
    bool keeps_gpu;               // the user named it, so an older one is not replaced by gfx900
    bool replaces_undef_pointers; // see ir/undef_pointers.h
} BackendSettings;

// One call of llc, and its object if there is one.
typedef struct {
    LlcInput input;
    unsigned gfx;
    bool is_for_shaders;
    guint entry_count;
    LlcResult result;
    MachineModule *machine;
    struct SelectedIr *selected; // see backend_ir_before_selection
} Compilation;

typedef struct {
    Tool *llc;
    const IrModule *module; // the IR that the machine code stands for
    IrModule *own_module;   // the same, if it is not the caller's
    GBytes *text;
    GPtrArray *notes;        // on how that differs from the user's file
    GPtrArray *entries;      // IrFunction: the module's, once a function has been compiled
    GPtrArray *compilations; // of functions together
    GPtrArray *loners;       // IrFunction: those that were left out of them
} Backend;

// The module must outlive it.
Backend *backend_new(const IrModule *module, BackendSettings settings, GError **error);
void backend_free(Backend *backend);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Backend, backend_free)

// Adds those notes.
void backend_note(const Backend *backend, Report *report);

// These take functions of backend->module that have no entry_obstacle, and fail as llc_run does.
Compilation *backend_compile(Backend *backend, const IrFunction *function, GError **error);
Compilation *backend_compile_alone(const Backend *backend, const IrFunction *function,
                                   GError **error);
// The same input with one more option.
Compilation *backend_compile_again(const Backend *backend, const Compilation *like,
                                   const char *option, GError **error);
void compilation_unref(Compilation *compilation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Compilation, compilation_unref)

// What llc prints with these options, which end with NULL; or NULL if it fails.
GBytes *backend_print(const Backend *backend, const Compilation *like, const char *const *options);
// The IR as an option such as -stop-after=P leaves it, or NULL.
IrModule *backend_ir_at(const Backend *backend, const Compilation *like, const char *option);
// The same just before instruction selection. It is made once, and the compilation owns it.
const IrModule *backend_ir_before_selection(const Backend *backend, const Compilation *like);

#endif
