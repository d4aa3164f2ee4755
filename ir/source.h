// OpenCL and HIP source, compiled to a module by clang with the ROCm device libraries.
#ifndef IR_SOURCE_H
#define IR_SOURCE_H

#include "ir/module.h"

#define IR_SOURCE_CPU "gfx900"

// What the user asked of clang. Any of these may be NULL.
typedef struct {
    char *level; // what follows -O; "2" by default
    char **defines, **includes, **flags;
    bool keeps_warnings; // otherwise there are none, even with -Werror
} CompileOptions;

// Adds the level, macros, folders and flags as clang takes them.
void compile_options_add_flags(const CompileOptions *options, GStrvBuilder *command);

// The LLVM whose clang is used. An opt cannot read the IR of a later LLVM.
typedef struct {
    char *folder;
    unsigned version; // the major one
} Toolchain;

static inline void toolchain_clear(Toolchain *tools)
{
    g_free(tools->folder);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Toolchain, toolchain_clear)

typedef enum {
    FILE_UNKNOWN,
    FILE_IR,     // .ll and .bc
    FILE_OPENCL, // .cl
    FILE_HIP,    // .hip
    FILE_CUDA,   // .cu: HIP that may lack the #include of its runtime
    FILE_CPP,    // .cpp, .cc and .cxx: HIP, or only host code
} FileKind;

// By the extension, in capitals or not.
FileKind ir_file_kind(const char *path);

static inline bool ir_is_source(FileKind kind)
{
    return kind != FILE_UNKNOWN && kind != FILE_IR;
}

// `cpu` may be NULL. The module's path is that of the source, and its `source` the generated IR.
// clang's result comes from the cache if nothing that decides it has changed.
IrModule *ir_compile(const char *path, const char *cpu, const CompileOptions *options,
                     const Toolchain *tools, GError **error);

// A compiled module as clang's front end wrote it, linked with the libraries. NULL if it has none.
IrModule *ir_as_written(const IrModule *module);

// The path of a program such as "clang", or an error that names its Debian package: `package` and
// the version. Free with g_free.
char *toolchain_find(const Toolchain *tools, const char *program, const char *package,
                     GError **error);

#endif
