#include "analysis/check/compiler.h"

#include "analysis/check/verdict_text.h"
#include "analysis/uniformity/uniformity.h"

static bool read_saved(Compiler *compiler, const char *path, GError **error)
{
    g_autoptr(GBytes) bytes = ir_read_file(path, error);
    if (!bytes)
        return false;
    size_t size;
    const char *data = g_bytes_get_data(bytes, &size);
    compiler->saved_path = g_strdup(path);
    compiler->saved_text = g_strndup(size ? data : "", size);
    return true;
}

Compiler *compiler_new(CompilerKind kind, const char *path, unsigned timeout_seconds,
                       GError **error)
{
    g_autoptr(Compiler) compiler = g_new0(Compiler, 1);
    compiler->kind = kind;
    if (kind == COMPILER_OPT && !(compiler->opt = opt_new(path, timeout_seconds, error)))
        return NULL;
    if (kind == COMPILER_SAVED && !read_saved(compiler, path, error))
        return NULL;
    return g_steal_pointer(&compiler);
}

void compiler_free(Compiler *compiler)
{
    if (!compiler)
        return;
    opt_free(compiler->opt);
    g_free(compiler->saved_path);
    g_free(compiler->saved_text);
    g_free(compiler);
}

const char *compiler_name(const Compiler *compiler)
{
    return compiler->opt          ? opt_name(compiler->opt)
           : compiler->saved_path ? compiler->saved_path
                                  : "builtin";
}

const char *compiler_version(Compiler *compiler)
{
    return compiler->opt          ? opt_version(compiler->opt)
           : compiler->saved_path ? "unknown"
                                  : WAVESIM_VERSION;
}

char *compiler_describe(Compiler *compiler)
{
    switch (compiler->kind) {
    case COMPILER_OPT:
        return g_strdup_printf("%s (LLVM %s)", compiler_name(compiler), compiler_version(compiler));
    case COMPILER_SAVED: return g_strconcat("the verdicts saved in ", compiler->saved_path, NULL);
    default: return g_strdup("the built-in compiler (wavesim " WAVESIM_VERSION ")");
    }
}

Verdicts *compiler_verdicts(Compiler *compiler, const IrModule *module, GError **error)
{
    switch (compiler->kind) {
    case COMPILER_OPT: return opt_verdicts(compiler->opt, module, error);
    case COMPILER_SAVED:
        return verdict_text_parse(module, compiler->saved_text, compiler->saved_path, error);
    default: return uniformity_verdicts(module);
    }
}
