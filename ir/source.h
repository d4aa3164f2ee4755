// OpenCL and HIP source, compiled to a module by clang with the ROCm device libraries.
#ifndef IR_SOURCE_H
#define IR_SOURCE_H

#include "ir/module.h"

#define IR_SOURCE_CPU "gfx900"

// What the user asked of clang. Any of these may be NULL.
typedef struct {
    char *level; // what follows -O; "2" by default
    char **defines, **includes, **flags;
} CompileOptions;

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

// Whether a path ends in .cl or .hip.
bool ir_is_source_path(const char *path);

// `cpu` may be NULL. The module's path is that of the source, and its `source` the generated IR.
IrModule *ir_compile(const char *path, const char *cpu, const CompileOptions *options,
                     const Toolchain *tools, GError **error);

// The path of a program such as "clang", or an error that names its Debian package: `package` and
// the version. Free with g_free.
char *toolchain_find(const Toolchain *tools, const char *program, const char *package,
                     GError **error);

#endif
