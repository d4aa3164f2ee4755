#include "analysis/rewrite/pass.h"

struct RewriteLog {
    const RewritePass *pass;
    GPtrArray *changes;
};

#define TABLE_ROW(name, function, summary) {name, summary, function},
static const RewritePass passes[] = {REWRITE_PASSES(TABLE_ROW){0}};

const RewritePass *rewrite_passes(void)
{
    return passes;
}

const RewritePass *rewrite_find(const char *name)
{
    for (const RewritePass *pass = passes; pass->name; pass++)
        if (g_str_equal(pass->name, name))
            return pass;
    return NULL;
}

static bool fail_unknown_pass(const char *name, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (const RewritePass *pass = passes; pass->name; pass++)
        g_string_append_printf(known, "%s%s", known->len ? ", " : "", pass->name);
    if (!*name)
        return error_fail(error, ERROR_USAGE,
                          "--passes needs a list of names; the built-in passes are %s", known->str);
    return error_fail(error, ERROR_USAGE, "no built-in pass is called '%s'; the passes are %s",
                      name, known->str);
}

bool rewrite_check_list(const char *list, GError **error)
{
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    for (char **name = names; *name; name++)
        if (!rewrite_find(g_strstrip(*name)))
            return fail_unknown_pass(*name, error);
    return *names || fail_unknown_pass("", error);
}

void rewrite_log(RewriteLog *log, const IrFunction *function, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    RewriteChange *change = g_new(RewriteChange, 1);
    *change =
        (RewriteChange){log->pass, g_strdup(function->name), g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_ptr_array_add(log->changes, change);
}

static void free_change(void *data)
{
    RewriteChange *change = data;
    g_free(change->function);
    g_free(change->description);
    g_free(change);
}

// An edit can sharpen the verdicts and so allow another. Repeating makes every pass idempotent.
static bool run_to_fixed_point(IrModule *module, RewriteLog *log, GError **error)
{
    for (;;) {
        guint before = log->changes->len;
        log->pass->run(module, log);
        if (log->changes->len == before)
            return true;
        ir_module_reindex(module);
        g_autoptr(GError) invalid = NULL;
        if (!ir_module_verify(module, &invalid))
            return error_fail(error, ERROR_TOOL_CRASH, "the built-in pass %s broke %s",
                              log->pass->name, invalid->message);
    }
}

GPtrArray *rewrite_run(IrModule *module, const char *list, GError **error)
{
    if (!rewrite_check_list(list, error))
        return NULL;
    g_autoptr(GPtrArray) changes = g_ptr_array_new_with_free_func(free_change);
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    for (char **name = names; *name; name++)
        if (!run_to_fixed_point(module, &(RewriteLog){rewrite_find(g_strstrip(*name)), changes},
                                error))
            return NULL;
    return g_steal_pointer(&changes);
}
