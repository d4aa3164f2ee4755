#include "analysis/compiler/llc.h"

static bool says(const char *pattern, const char *log)
{
    return g_regex_match_simple(pattern, log, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

// LLVM also aborts on an intrinsic that the GPU lacks, which is the input's fault. IR that it
// breaks on its way is its own, however politely it ends.
static bool is_refusal(const GError *cause, const char *log)
{
    if (says("^LLVM ERROR: Broken", log))
        return false;
    return cause->code == ERROR_TOOL ||
           (cause->code == ERROR_TOOL_CRASH &&
            (says("failed with status 1$", cause->message) || says("^error: ", log) ||
             says("^LLVM ERROR: ([Cc]annot select|unable to "
                  "legalize).*(llvm\\.amdgcn|AMDGPUISD::|G_AMDGPU_)",
                  log)));
}

static bool explain_failure(Tool *llc, const LlcInput *input, const GError *cause,
                            LlcResult *result, GError **error)
{
    if (says("<stdin>:\\d+:\\d+: error", result->log))
        return error_fail(error, ERROR_TOOL,
                          "%s: %s\nLLVM %s cannot read this IR; name another llc with --llc",
                          input->path, cause->message, tool_version(llc));
    if (says("Unknown command line argument|for the --?[-\\w]+ option|unable to get "
             "target|[Ii]nvalid optimization level",
             result->log) ||
        (cause->code != ERROR_TOOL && cause->code != ERROR_TOOL_CRASH &&
         cause->code != ERROR_TOOL_HANG))
        return error_fail(error, cause->code, "%s: %s", input->path, cause->message);
    result->end = cause->code == ERROR_TOOL_HANG   ? LLC_HUNG
                  : is_refusal(cause, result->log) ? LLC_REFUSED
                                                   : LLC_CRASHED;
    result->message = g_strdup(cause->message);
    return true;
}

bool llc_run(Tool *llc, const LlcInput *input, const char *const *options, LlcResult *result,
             GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, llc->name, "-mtriple", input->triple, "-mcpu", input->cpu,
                            "-o", "-", NULL);
    if (*input->features)
        g_strv_builder_add_many(builder, "-mattr", input->features, NULL);
    if (llc->flags)
        g_strv_builder_addv(builder, (const char **)llc->flags);
    g_strv_builder_addv(builder, (const char **)options);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autoptr(Process) process = process_start(
        (const char *const *)arguments, input->bitcode ? input->bitcode : input->text, error);
    if (!process)
        return false;
    g_autoptr(GError) cause = NULL;
    bool ended = process_wait(process, llc->timeout, &cause);
    if (!tool_check_gpu(llc, process, error)) {
        g_prefix_error(error, "%s: ", input->path);
        return false;
    }
    *result = (LlcResult){.log = g_steal_pointer(&process->errors)};
    if (ended)
        result->output = g_bytes_new_take(g_steal_pointer(&process->output), process->output_size);
    return ended || explain_failure(llc, input, cause, result, error);
}

void llc_result_clear(LlcResult *result)
{
    g_bytes_unref(result->output);
    g_free(result->message);
    g_free(result->log);
    *result = (LlcResult){0};
}

bool llc_uses_global_isel(const Tool *llc)
{
    bool is_global = false;
    for (char *const *flag = llc->flags; flag && *flag; flag++)
        is_global |= says("^--?global-isel(=(1|true))?$", *flag);
    return is_global;
}

static void clear_pass(void *pass)
{
    g_free(((LlcPass *)pass)->name);
}

// A pass's banner comes before the line with its number. Only the banner has its name in every
// version.
GArray *llc_list_passes(Tool *llc, const LlcInput *input)
{
    GArray *passes = g_array_new(false, false, sizeof(LlcPass));
    g_array_set_clear_func(passes, clear_pass);
    g_auto(LlcResult) result = {0};
    const char *const options[] = {"-filetype=obj", "-opt-bisect-limit=-1", "-print-before-all",
                                   NULL};
    if (!llc_run(llc, input, options, &result, NULL))
        return passes;
    g_autoptr(GRegex) pattern =
        g_regex_new("^(# )?\\*\\*\\* IR Dump Before .* \\((\\S+)\\) \\*\\*\\*|^BISECT: running "
                    "pass \\((\\d+)\\)",
                    G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_OPTIMIZE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, result.log, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) groups = g_match_info_fetch_all(match);
        if (*groups[2])
            g_array_append_vals(passes, &(LlcPass){g_strdup(groups[2]), 0, !*groups[1]}, 1);
        else if (passes->len)
            g_array_index(passes, LlcPass, passes->len - 1).step = strtoul(groups[3], NULL, 10);
    }
    return passes;
}

// Each function has its own turn through the list. All go through the first pass on machine code,
// so the count starts over there; a pass on IR counts as its first instance in that turn.
char *llc_pass_instance(const GArray *passes, unsigned index)
{
    const LlcPass *all = (const LlcPass *)passes->data, *selection = all;
    while (selection < all + index && selection->is_on_ir)
        selection++;
    unsigned earlier = 0;
    for (const LlcPass *pass = all; pass < all + index; pass++)
        earlier = !all[index].is_on_ir && g_str_equal(pass->name, selection->name)
                      ? 0
                      : earlier + g_str_equal(pass->name, all[index].name);
    return g_strdup_printf("%s,%u", all[index].name,
                           g_str_equal(all[index].name, selection->name) ? 0 : earlier);
}

GBytes *llc_ir_of_mir(GBytes *mir)
{
    size_t size;
    const char *data = g_bytes_get_data(mir, &size);
    g_autofree char *text = g_strndup(size ? data : "", size);
    const char *start = strstr(text, "--- |\n"), *end = start ? strstr(start, "\n...\n") : NULL;
    return end ? g_bytes_new(start + strlen("--- |"), end - start - strlen("--- |")) : NULL;
}
