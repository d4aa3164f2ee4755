#include "analysis/compiler/transform.h"

#include "analysis/compiler/pipeline.h"
#include "analysis/rewrite/rewrite.h"
#include "ir/libraries.h"
#include "ir/target.h"

#define AFTER "<after>"

static IrModule *parse_like(const IrModule *before, GBytes *source, GError **error)
{
    IrModule *module = ir_module_parse(AFTER, source, "", error);
    if (module)
        ir_target_inherit(module, before);
    return module;
}

static bool record_failure(Transformed *result, TransformFailure failure, const GError *cause)
{
    result->failure = failure;
    result->message = g_strdup(cause->message);
    return true;
}

static bool run_builtin(const IrModule *before, char *const *passes, unsigned count,
                        Transformed *result, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < count; i++)
        g_string_append_printf(list, "%s%s", i ? "," : "", passes[i]);
    g_autoptr(IrModule) copy =
        rewrite_check_list(list->str, error) ? parse_like(before, before->source, error) : NULL;
    if (!copy)
        return false;
    g_autoptr(GError) cause = NULL;
    g_autoptr(GPtrArray) changes = rewrite_run(copy, list->str, &cause);
    if (changes && !changes->len) {
        result->text = g_bytes_ref(copy->source);
        result->module = g_steal_pointer(&copy);
        return true;
    }
    char *text = ir_module_print(copy);
    result->text = g_bytes_new_take(text, strlen(text));
    // Reading the text back gives the result a source for opt, and line numbers.
    if (changes)
        result->module = parse_like(before, result->text, &cause);
    return result->module || record_failure(result, FAILURE_INVALID_IR, cause);
}

static GPtrArray *steps_in(const char *errors)
{
    GPtrArray *steps = g_ptr_array_new_with_free_func(g_free);
    for (const char *at = errors;
         (at = strstr(at, "BISECT: running pass (")) && (at = strstr(at, ") "));)
        at += 2, g_ptr_array_add(steps, g_strndup(at, strcspn(at, "\n")));
    return steps;
}

// One call of opt, from result->text to result->text.
static bool call_opt(const IrModule *before, Opt *opt, char **passes, int step_limit,
                     Transformed *result, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *limit = g_strdup_printf("-opt-bisect-limit=%d", step_limit);
    g_strv_builder_addv(builder, (const char **)passes);
    g_strv_builder_add_many(builder, "-S", step_limit == NO_STEP_LIMIT ? NULL : limit, NULL);
    g_auto(GStrv) options = g_strv_builder_end(builder);
    g_autoptr(GBytes) input = g_steal_pointer(&result->text);
    g_autoptr(Process) process = opt_start(opt, before, input, (const char *const *)options, error);
    if (!process)
        return false;
    g_autoptr(GError) cause = NULL;
    bool ended = opt_finish(opt, before, process, &cause);
    if (step_limit != NO_STEP_LIMIT)
        result->steps = steps_in(process->errors);
    if (ended) {
        result->text = opt_written_module(process);
        return true;
    }
    if (cause->code == ERROR_TOOL_CRASH)
        return record_failure(result,
                              strstr(process->errors, "LLVM ERROR: Broken") ? FAILURE_INVALID_IR
                                                                            : FAILURE_CRASH,
                              cause);
    g_propagate_prefixed_error(error, g_steal_pointer(&cause), "%s: ", before->path);
    return false;
}

// `text` as this opt writes it with no passes. `format` is "-S", or "-f" for bitcode.
static GBytes *copy_through(Opt *opt, const IrModule *before, GBytes *text, const char *format,
                            GError **error)
{
    g_autoptr(Process) process = opt_run(opt, before, text, (const char *[]){format, NULL}, error);
    return process ? opt_written_module(process) : NULL;
}

// What opt itself cannot read back is the fault of a pass only if that does not happen without one.
static bool blame_passes(const IrModule *before, Opt *opt, const GError *cause, Transformed *result,
                         GError **error)
{
    g_autoptr(GBytes) plain = copy_through(opt, before, before->source, "-S", error);
    g_autoptr(GBytes) again = plain ? copy_through(opt, before, plain, "-S", error) : NULL;
    if (plain && !again)
        g_prefix_error(error,
                       "%s: even with no passes, %s writes what it cannot read: ", before->path,
                       opt_tool(opt)->name);
    return again && record_failure(result, FAILURE_INVALID_IR, cause);
}

// Text that our LLVM refuses may still be valid for another. That opt then writes it as bitcode,
// which LLVM upgrades where it does not upgrade text.
static bool read_result(const IrModule *before, Opt *opt, Transformed *result, GError **error)
{
    if (!g_bytes_get_size(result->text))
        return error_fail(error, ERROR_TOOL, "%s: %s wrote no IR", before->path,
                          opt_tool(opt)->name);
    g_autoptr(GError) cause = NULL;
    result->module = parse_like(before, result->text, &cause);
    if (result->module)
        return true;
    g_autoptr(GError) refusal = NULL;
    g_autoptr(GBytes) bitcode = copy_through(opt, before, result->text, "-f", &refusal);
    // LLVM's printer writes nothing of its own between functions, however broken they are.
    if (!bitcode && strstr(refusal->message, "expected top-level entity"))
        return error_fail(error, ERROR_TOOL, "%s: %s prints more than IR on standard output\n%.*s",
                          before->path, opt_tool(opt)->name, (int)strcspn(cause->message, "\n"),
                          cause->message);
    if (!bitcode && (refusal->code == ERROR_TOOL || refusal->code == ERROR_TOOL_CRASH))
        return blame_passes(before, opt, cause, result, error);
    if (!bitcode)
        return error_fail(error, refusal->code, "%s: %s", before->path, refusal->message);
    result->module = parse_like(before, bitcode, NULL);
    bool is_newer = tool_major_version(opt_tool(opt)) > IR_LLVM_MAJOR;
    return result->module ||
           error_fail(
               error, ERROR_TOOL,
               "%s: what %s (LLVM %s) wrote is valid for it, but wavesim's LLVM %d cannot read "
               "it%s\n%.*s",
               before->path, opt_tool(opt)->name, tool_version(opt_tool(opt)), IR_LLVM_MAJOR,
               is_newer ? "; " IR_REBUILD_ADVICE : "", (int)strcspn(cause->message, "\n"),
               cause->message);
}

static bool run_passes(const IrModule *before, Compiler *compiler, char *const *passes,
                       unsigned count, int step_limit, Transformed *result, GError **error)
{
    if (compiler->kind == COMPILER_SAVED)
        return error_fail(error, ERROR_USAGE,
                          "--passes needs a compiler that can run them: --opt or --builtin");
    if (compiler->kind == COMPILER_BUILTIN)
        return run_builtin(before, passes, count, result, error);
    result->text = g_bytes_ref(before->source);
    for (unsigned next = 0; next < count && !result->failure;) {
        g_auto(GStrv) options =
            pipeline_options(passes, &next, count, tool_major_version(opt_tool(compiler->opt)));
        if (!call_opt(before, compiler->opt, options, next == count ? step_limit : NO_STEP_LIMIT,
                      result, error))
            return false;
    }
    return result->failure || read_result(before, compiler->opt, result, error);
}

// The passes see only the user's IR, so the libraries are linked afterwards.
bool transform_module(const IrModule *before, Compiler *compiler, char *const *passes,
                      unsigned count, int step_limit, Transformed *result, GError **error)
{
    return run_passes(before, compiler, passes, count, step_limit, result, error) &&
           (!result->module || ir_link_libraries(result->module, error));
}

void transformed_clear(Transformed *transformed)
{
    g_clear_pointer(&transformed->module, ir_module_free);
    g_clear_pointer(&transformed->message, g_free);
    g_clear_pointer(&transformed->text, g_bytes_unref);
    g_clear_pointer(&transformed->steps, g_ptr_array_unref);
    transformed->failure = FAILURE_NONE;
}
