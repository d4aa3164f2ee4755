// Code for the device, and the kernels and variables in it. A module is a fat binary that the
// application has registered, which is loaded when it is first used, or one of hipModuleLoad.
#ifndef PROGRAMS_HIP_MODULE_H
#define PROGRAMS_HIP_MODULE_H

#include "programs/hip/bundle.h"
#include "programs/hip/runtime.h"

typedef enum { SYMBOL_KERNEL, SYMBOL_VARIABLE, SYMBOL_MANAGED } SymbolKind;

typedef struct Symbol {
    const void *key; // in TABLE_HOST_SYMBOLS, or in TABLE_FUNCTIONS if it is no fat binary's
    struct Symbol *next;
    struct Module *module;
    SymbolKind kind;
    DeviceKernel *kernel; // once it is used
    // The host and the device each reach a managed variable through a pointer to one buffer.
    struct {
        void **pointer; // the host's
        size_t size;
        bool is_placed;
    } managed;
    char name[];
} Symbol;

typedef struct Module {
    const void *key; // in TABLE_MODULES
    struct Module *next;
    Image fat_binary; // without bytes if it is none
    DeviceProgram *program;
    Symbol *symbols;
} Module;

// These give NULL without memory. A NULL key stands for the symbol itself.
Module *module_new(Runtime *runtime, Image fat_binary);
Symbol *module_add_symbol(Runtime *runtime, Module *module, SymbolKind kind, const void *key,
                          const char *name);
void module_free(Runtime *runtime, Module *module);

hipError_t module_load(Runtime *runtime, Module *module, Image image);
// A fat binary is loaded again when it is next used.
void module_unload(Module *module);
// After fork(), drops what lay on the parent's device.
void module_forget_parent(Module *module);

// Settles on a GPU that all fat binaries have code for, or else as many as can be.
void modules_choose_gpu(Runtime *runtime);

// Moves a managed variable from where its pointer points to a buffer of its own.
hipError_t symbol_place(Symbol *symbol);

// Of a loaded module. For a managed variable, this is not its pointer.
bool module_variable(const Module *module, const char *name, DeviceBuffer *buffer);

// These load what they need.
hipError_t symbol_load_kernel(Runtime *runtime, Symbol *symbol);
hipError_t host_symbol_variable(Runtime *runtime, const void *key, DeviceBuffer *buffer);
// Takes a key of TABLE_HOST_SYMBOLS or of TABLE_FUNCTIONS.
hipError_t function_kernel(Runtime *runtime, const void *key, const DeviceKernel **kernel);

#endif
