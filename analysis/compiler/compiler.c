#include "analysis/compiler/compiler.h"

#include "analysis/compiler/verdict_text.h"
#include "analysis/uniformity/uniformity.h"

Compiler *compiler_new_opt(const ToolSettings *settings, GError **error)
{
    Compiler compiler = {COMPILER_OPT, opt_new(settings, error)};
    return compiler.opt ? g_memdup2(&compiler, sizeof compiler) : NULL;
}

Compiler *compiler_new_llc(Tool *llc)
{
    return g_memdup2(&(Compiler){COMPILER_LLC, .llc = llc}, sizeof(Compiler));
}

Compiler *compiler_new_builtin(void)
{
    return g_memdup2(&(Compiler){COMPILER_BUILTIN}, sizeof(Compiler));
}

Compiler *compiler_new_saved(const char *path, GError **error)
{
    g_autoptr(GBytes) bytes = file_read(path, error);
    if (!bytes)
        return NULL;
    size_t size;
    const char *data = g_bytes_get_data(bytes, &size);
    Compiler compiler = {COMPILER_SAVED, .saved_path = g_strdup(path),
                         .saved_text = g_strndup(size ? data : "", size)};
    return g_memdup2(&compiler, sizeof compiler);
}

void compiler_free(Compiler *compiler)
{
    if (!compiler)
        return;
    opt_free(compiler->opt);
    tool_free(compiler->llc);
    g_free(compiler->saved_path);
    g_free(compiler->saved_text);
    g_free(compiler);
}

Tool *compiler_tool(const Compiler *compiler)
{
    return compiler->kind == COMPILER_LLC ? compiler->llc
           : compiler->opt                ? opt_tool(compiler->opt)
                                          : NULL;
}

const char *compiler_name(const Compiler *compiler)
{
    return compiler_tool(compiler) ? compiler_tool(compiler)->name
           : compiler->saved_path  ? compiler->saved_path
                                   : "builtin";
}

const char *compiler_version(Compiler *compiler)
{
    return compiler_tool(compiler) ? tool_version(compiler_tool(compiler))
           : compiler->saved_path  ? "unknown"
                                   : WAVESIM_VERSION;
}

char *const *compiler_flags(const Compiler *compiler)
{
    static char *const none[] = {NULL};
    return compiler_tool(compiler) && compiler_tool(compiler)->flags
               ? compiler_tool(compiler)->flags
               : none;
}

char *compiler_describe(Compiler *compiler)
{
    switch (compiler->kind) {
    case COMPILER_OPT:
    case COMPILER_LLC:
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
