// wavesim analyze
#include "analysis/uniformity/uniformity.h"
#include "ir/entries.h"
#include "ir/position.h"
#include "ir/text.h"
#include "programs/wavesim/files.h"
#include "sim/llvm/describe/signature.h"

#include <unistd.h>

static const char *verdict_word(const UniformityInfo *uniformity, const IrValue *value)
{
    return uniformity_of_value(uniformity, value) == UNIFORMITY_DIVERGENT ? "divergent" : "uniform";
}

static bool is_conventional(const UniformityInfo *uniformity, const IrValue *value)
{
    return uniformity_of_value(uniformity, value) == UNIFORMITY_BY_CONVENTION;
}

static void print_chain(const UniformityInfo *uniformity, const IrValue *value)
{
    while (value) {
        Explanation explanation = uniformity_explain(uniformity, value);
        FilePosition position = ir_value_position(value);
        g_autofree char *place = position_format(position);
        g_autofree char *label = ir_value_label(value);
        print_safely(stdout, "%s: %s in @%s is %s", place, label, value->function->name,
                     verdict_word(uniformity, value));
        if (explanation.reason)
            printf(": %s", explanation.reason);
        else if (is_conventional(uniformity, value))
            printf(" by convention: some lanes may hold undef");
        const char *text = ir_value_text(value);
        printf("\n    %.*s\n", (int)strcspn(text, "\n"), text);
        value = explanation.cause;
    }
}

static void print_verdicts(const UniformityInfo *uniformity, const IrFunction *function)
{
    g_autoptr(GString) text = g_string_new(NULL);
    uniformity_print(uniformity, function, text);
    // The format leaves function names unescaped, and --verdicts reads them so.
    if (isatty(STDOUT_FILENO))
        print_safely(stdout, "%s", text->str);
    else
        fputs(text->str, stdout);
}

static json_t *value_json(const UniformityInfo *uniformity, const IrValue *value)
{
    bool named = ir_value_has_result(value);
    json_t *object = json_pack("{ss ss}", named ? "name" : "block",
                               named ? ir_value_name(value) : ir_block_name(value->block),
                               "verdict", verdict_word(uniformity, value));
    const char *reason = uniformity_explain(uniformity, value).reason;
    if (reason)
        json_object_set_new(object, "reason", json_string(reason));
    if (is_conventional(uniformity, value))
        json_object_set_new(object, "by_convention", json_true());
    return object;
}

static void write_json(const UniformityInfo *uniformity, const IrFunction *function,
                       const IrValue *asked, Output *output)
{
    json_t *values = json_array(), *branches = json_array();
    for (const IrValue *value = function->values; value < function->values + function->value_count;
         value++)
        if (verdicts_apply_to(value))
            json_array_append_new(ir_value_has_result(value) ? values : branches,
                                  value_json(uniformity, value));
    g_autoptr(Report) report = report_new(ir_kernel_name(function));
    report_conclude(report, false, "analysed, not run");
    json_object_set_new(report->facts, "values", values);
    json_object_set_new(report->facts, "branches", branches);
    if (asked) {
        json_t *chain = json_array();
        for (; asked; asked = uniformity_explain(uniformity, asked).cause)
            json_array_append_new(chain, value_json(uniformity, asked));
        json_object_set_new(report->facts, "why", chain);
    }
    output_report(output, report);
}

static bool analyze_file(IrModule *module, Compiler *compiler G_GNUC_UNUSED, Output *output,
                         GError **error)
{
    const Options *options = output->options;
    g_autoptr(GPtrArray) entries = ir_entries(module, options->kernel, error);
    if (!entries)
        return false;
    bool any = false;
    for (uint32_t i = 0; i < module->function_count; i++) {
        const IrFunction *function = module->functions[i];
        const IrValue *asked = options->why ? ir_function_find(function, options->why) : NULL;
        if ((options->kernel && function != entries->pdata[0]) || (options->why && !asked))
            continue;
        g_autoptr(UniformityInfo) uniformity = uniformity_new(function);
        if (output->json)
            write_json(uniformity, function, asked, output);
        else if (asked)
            print_chain(uniformity, asked);
        else
            print_verdicts(uniformity, function);
        any = true;
    }
    return any ||
           error_fail(error, ERROR_USAGE, "%s: --why %s: no argument or result%s%s has this name",
                      module->path, options->why, options->kernel ? " of @" : "",
                      options->kernel ? options->kernel : "");
}

static ExitStatus analyze(const Options *options)
{
    return for_each_file(options, (FileJob){analyze_file, .has_own_format = !options->json});
}

const Command analyze_command = {
    .name = "analyze",
    .synopsis = "FILE",
    .summary = "Print the built-in uniformity verdicts, or why a value is divergent.",
    .example = "wavesim analyze kernel.ll --why %sum",
    .options = SOURCE_OPTIONS "kernel mcpu why json",
    .least_files = 1,
    .most_files = 1,
    .run = analyze,
};
