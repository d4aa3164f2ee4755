#include "analysis/compiler/opt.h"

#include "analysis/compiler/verdict_text.h"
#include "ir/attributes.h"
#include "ir/target.h"
#include "ir/text.h"
#include "ir/version/syntax.h"

// Without a target machine, opt calls everything uniform and exits with 0.
#define CANARY                                                                                     \
    "define i32 @canary(i32 %per.lane) {\n"                                                        \
    "  ret i32 %per.lane\n"                                                                        \
    "}\n"

struct Opt {
    Tool *tool;
    bool has_target;
    GHashTable *knows; // an intrinsic's declaration to whether this opt knows it
};

Opt *opt_new(const ToolSettings *settings, GError **error)
{
    Opt opt = {tool_new("opt", settings, error)};
    if (!opt.tool)
        return NULL;
    opt.knows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return g_memdup2(&opt, sizeof opt);
}

void opt_free(Opt *opt)
{
    if (!opt)
        return;
    tool_free(opt->tool);
    g_hash_table_unref(opt->knows);
    g_free(opt);
}

Tool *opt_tool(const Opt *opt)
{
    return opt->tool;
}

static Process *start(Opt *opt, const IrModule *module, GBytes *source, const char *const *options,
                      GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, opt->tool->name);
    ir_target_add_options(
        module, module->cpu_is_implied && tool_major_version(opt->tool) >= IR_NEWER_SYNTAX_MAJOR,
        builder);
    if (opt->tool->flags)
        g_strv_builder_addv(builder, (const char **)opt->tool->flags);
    g_strv_builder_addv(builder, (const char **)options);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    return process_start((const char *const *)arguments, source, error);
}

// `source` as this opt's bitcode, if only that form keeps its meaning there; else NULL. What goes
// wrong here is left for the call on the text to report.
static GBytes *upgradable_form(Opt *opt, const IrModule *module, GBytes *source)
{
    if (!ir_has_older_attribute(source) || tool_major_version(opt->tool) < IR_NEWER_SYNTAX_MAJOR)
        return NULL;
    g_autoptr(Process) process = start(opt, module, source, (const char *[]){"-f", NULL}, NULL);
    return process && process_wait(process, opt->tool->timeout, NULL) ? opt_written_module(process)
                                                                      : NULL;
}

Process *opt_start(Opt *opt, const IrModule *module, GBytes *source, const char *const *options,
                   GError **error)
{
    g_autoptr(GBytes) bitcode = upgradable_form(opt, module, source);
    return start(opt, module, bitcode ? bitcode : source, options, error);
}

// LLVM also reports some mistakes of its caller as fatal errors.
static bool is_usage_error(const char *errors)
{
    return g_regex_match_simple("^LLVM ERROR: (invalid cpu|.* analysis required|.* requires "
                                "MemorySSA)",
                                errors, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

static bool explain_failure(Opt *opt, const IrModule *module, const Process *process,
                            const GError *cause, GError **error)
{
    bool is_misused = cause->code == ERROR_TOOL_CRASH && is_usage_error(process->errors);
    bool is_unread = cause->code == ERROR_TOOL && strstr(process->errors, "<stdin>:");
    if (is_unread && (module->respelled || tool_major_version(opt->tool) < IR_LLVM_MAJOR))
        return error_fail(error, ERROR_TOOL,
                          "%s\nthis IR is too new for LLVM %s; name a later opt with --opt",
                          cause->message, tool_version(opt->tool));
    return error_fail(error, is_misused ? ERROR_TOOL : (ErrorCode)cause->code, "%s",
                      cause->message);
}

bool opt_finish(Opt *opt, const IrModule *module, Process *process, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (!process_wait(process, opt->tool->timeout, &cause))
        return explain_failure(opt, module, process, cause, error);
    if (g_regex_match_simple("^(UniformityInfo|Divergence Analysis) for function", process->output,
                             G_REGEX_RAW | G_REGEX_MULTILINE, 0))
        return error_fail(
            error, ERROR_TOOL,
            "%s prints its verdicts on standard output; a wrapper must keep standard error apart",
            opt->tool->name);
    return tool_check_gpu(opt->tool, process, error);
}

Process *opt_run(Opt *opt, const IrModule *module, GBytes *source, const char *const *options,
                 GError **error)
{
    g_autoptr(Process) process = opt_start(opt, module, source, options, error);
    return process && opt_finish(opt, module, process, error) ? g_steal_pointer(&process) : NULL;
}

GBytes *opt_written_module(const Process *process)
{
    static const char *const openings[] = {"BC\xC0\xDE", "; ModuleID = '"};
    const char *end = process->output + process->output_size, *start = end;
    for (size_t i = 0; i < G_N_ELEMENTS(openings); i++) {
        const char *found =
            memmem(process->output, start - process->output, openings[i], strlen(openings[i]));
        start = found ? found : start;
    }
    start = start == end ? process->output : start;
    return g_bytes_new(start, end - start);
}

// The declarations of intrinsics in printed IR, each without its attribute group.
static GPtrArray *intrinsic_declarations(const char *printed)
{
    GPtrArray *declarations = g_ptr_array_new_with_free_func(g_free);
    for (const char *at = strstr(printed, "\ndeclare "); at; at = strstr(at + 1, "\ndeclare ")) {
        char *line = g_strndup(at + 1, strcspn(at + 1, "\n"));
        char *close = strrchr(line, ')');
        if (close)
            close[1] = '\0';
        // A named type would have to be defined too; intrinsics hardly use them.
        if (strstr(line, " @llvm.") && !strchr(line, '%'))
            g_ptr_array_add(declarations, line);
        else
            g_free(line);
    }
    return declarations;
}

// "@llvm.name(" of a declaration. Free with g_free.
static char *callee_in(const char *declaration)
{
    const char *name = strstr(declaration, "@llvm.");
    return g_strndup(name, strcspn(name, "(") + 1);
}

// LLVM gives every intrinsic it knows attributes; a bare declaration of any other stays bare.
static bool ask_about(Opt *opt, const IrModule *module, const GPtrArray *declarations,
                      GError **error)
{
    g_autoptr(GString) probe = g_string_new(CANARY);
    for (guint i = 0; i < declarations->len; i++)
        if (!g_hash_table_contains(opt->knows, declarations->pdata[i]))
            g_string_append_printf(probe, "%s\n", (const char *)declarations->pdata[i]);
    if (opt->has_target && probe->len == strlen(CANARY))
        return true;
    g_autoptr(GBytes) source = g_bytes_new(probe->str, probe->len);
    g_autoptr(Process) process = opt_run(
        opt, module, source, (const char *[]){"-passes=print<uniformity>", "-S", NULL}, error);
    if (!process)
        return false;
    opt->has_target = strstr(process->errors, "DIVERGENT");
    if (!opt->has_target)
        return error_fail(
            error, ERROR_TOOL,
            "%s calls even a per-lane argument uniform, so it lacks the AMDGPU target",
            opt->tool->name);
    for (guint i = 0; i < declarations->len; i++) {
        g_autofree char *callee = callee_in(declarations->pdata[i]);
        const char *answer = strstr(process->output, callee);
        if (answer)
            g_hash_table_insert(opt->knows, g_strdup(declarations->pdata[i]),
                                GINT_TO_POINTER(answer[strcspn(answer, "#\n")] == '#'));
    }
    return true;
}

static void withhold(const Opt *opt, Verdicts *verdicts, const IrFunction *function,
                     const char *intrinsic, size_t length)
{
    g_autofree char *reason = g_strdup_printf("%s does not know the intrinsic @%.*s",
                                              opt->tool->name, (int)length, intrinsic);
    verdicts_withhold(verdicts, function, reason);
}

static void withhold_unknown_to_own(const Opt *opt, const IrFunction *function, Verdicts *verdicts)
{
    for (uint32_t i = 0; i < function->value_count; i++) {
        LLVMValueRef callee =
            function->values[i].opcode == LLVMCall ? ir_callee(function->values[i].llvm) : NULL;
        if (callee && g_str_has_prefix(ir_raw_name(callee), "llvm.") && !LLVMGetIntrinsicID(callee))
            withhold(opt, verdicts, function, ir_raw_name(callee), strlen(ir_raw_name(callee)));
    }
}

// This opt may spell an intrinsic otherwise than we do, so its own text of each function counts.
static void withhold_users(const Opt *opt, const IrModule *module, const char *printed,
                           const char *declaration, Verdicts *verdicts)
{
    g_autofree char *callee = callee_in(declaration);
    const char *body = printed;
    for (uint32_t i = 0; i < module->function_count && (body = strstr(body + 1, "\ndefine "));
         i++) {
        const char *end = strstr(body, "\n}");
        if (g_strstr_len(body, end ? end - body : -1, callee))
            withhold(opt, verdicts, module->functions[i], callee + 1, strlen(callee) - 2);
    }
}

// Proves that this opt has the AMDGPU target, and withholds each function that uses an intrinsic
// which it does not know. `printed` is the module as this opt prints it.
static bool probe(Opt *opt, const IrModule *module, const char *printed, Verdicts *verdicts,
                  GError **error)
{
    if (opt->tool->is_own) {
        for (uint32_t i = 0; i < module->function_count; i++)
            withhold_unknown_to_own(opt, module->functions[i], verdicts);
        return true;
    }
    g_autoptr(GPtrArray) declarations = intrinsic_declarations(printed);
    if (!ask_about(opt, module, declarations, error))
        return false;
    for (guint i = 0; i < declarations->len; i++)
        if (!g_hash_table_lookup(opt->knows, declarations->pdata[i]))
            withhold_users(opt, module, printed, declarations->pdata[i], verdicts);
    return true;
}

// For each line that has an unnamed value, opt's printer numbers the whole function again.
static bool is_slow_to_print(const IrModule *module)
{
    enum { MOST_LINES_NUMBERED = 1000 * 1000 };
    uint64_t lines = 0;
    for (uint32_t i = 0; i < module->function_count; i++) {
        const IrFunction *function = module->functions[i];
        bool has_number = false;
        for (uint32_t j = 0; j < function->value_count && !has_number; j++) {
            const IrValue *value = &function->values[j];
            has_number = (ir_value_has_result(value) && !*ir_raw_name(value->llvm)) ||
                         (value->block && value->block->index &&
                          !*ir_raw_name(LLVMBasicBlockAsValue(value->block->llvm)));
        }
        lines += has_number ? (uint64_t)function->value_count * function->value_count : 0;
    }
    return lines > MOST_LINES_NUMBERED;
}

static Process *print_verdicts(Opt *opt, const IrModule *module, bool names_values, GError **error)
{
    const char *const options[] = {
        names_values ? "-passes=instnamer,print<uniformity>" : "-passes=print<uniformity>",
        opt->tool->is_own && !names_values ? "-disable-output" : "-S", NULL};
    return opt_run(opt, module, module->source, options, error);
}

// The names can keep upgraded calls from being matched; the numbers are then printed after all.
static Verdicts *read_verdicts(Opt *opt, const IrModule *module, bool names_values, GError **error)
{
    g_autoptr(Process) process = print_verdicts(opt, module, names_values, error);
    if (!process)
        return NULL;
    g_autofree char *origin = g_strconcat("the output of ", opt->tool->name, NULL);
    g_autoptr(Verdicts) verdicts =
        names_values ? verdict_text_parse_named(module, process->errors, process->output)
                     : verdict_text_parse(module, process->errors, origin, error);
    if (!verdicts)
        return names_values ? read_verdicts(opt, module, false, error) : NULL;
    return probe(opt, module, process->output, verdicts, error) ? g_steal_pointer(&verdicts) : NULL;
}

Verdicts *opt_verdicts(Opt *opt, const IrModule *module, GError **error)
{
    Verdicts *verdicts = read_verdicts(opt, module, is_slow_to_print(module), error);
    if (!verdicts)
        g_prefix_error(error, "%s: ", module->path);
    return verdicts;
}

Verdicts *opt_known_functions(Opt *opt, const IrModule *module, GError **error)
{
    g_autoptr(Verdicts) verdicts = verdicts_new(module);
    g_autoptr(Process) process = opt->tool->is_own ? NULL
                                                   : opt_run(opt, module, module->source,
                                                             (const char *[]){"-S", NULL}, error);
    if ((process || opt->tool->is_own) &&
        probe(opt, module, process ? process->output : NULL, verdicts, error))
        return g_steal_pointer(&verdicts);
    g_prefix_error(error, "%s: ", module->path);
    return NULL;
}
