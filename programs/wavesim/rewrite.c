// wavesim rewrite
#include "analysis/rewrite/pass.h"
#include "ir/version/syntax.h"
#include "programs/wavesim/files.h"
#include "sim/llvm/describe/signature.h"

// One report for each function, with what the passes did to it.
static void write_json(const IrModule *module, const GPtrArray *changes, Output *output)
{
    for (uint32_t i = 0; i < module->function_count; i++) {
        g_autoptr(Report) report = report_new(ir_kernel_name(module->functions[i]));
        json_t *list = json_array();
        for (guint j = 0; j < changes->len; j++) {
            const RewriteChange *change = changes->pdata[j];
            if (g_str_equal(change->function, report->name))
                json_array_append_new(list, json_pack("{ss ss}", "pass", change->pass->name,
                                                      "description", change->description));
        }
        report_conclude(report, false, "%zu change%s", json_array_size(list),
                        plural(json_array_size(list)));
        json_object_set_new(report->facts, "changes", list);
        output_report(output, report);
    }
}

static bool rewrite_file(IrModule *module, Compiler *compiler G_GNUC_UNUSED, Output *output,
                         GError **error)
{
    const Options *options = output->options;
    g_autofree char *lost = module->respelled ? ir_find_newer_attribute(module->source) : NULL;
    if (lost)
        return error_fail(error, ERROR_INPUT,
                          "%s: wavesim's LLVM %d cannot write '%s' back, since it is from a later "
                          "one; " IR_REBUILD_ADVICE,
                          module->path, IR_LLVM_MAJOR, lost);
    g_autoptr(GPtrArray) changes = rewrite_run(module, options->passes, error);
    g_autofree char *text = changes ? ir_module_print(module) : NULL;
    if (!text || !file_write(options->output ? options->output : "-", text, strlen(text), error))
        return false;
    for (guint i = 0; i < changes->len; i++) {
        const RewriteChange *change = changes->pdata[i];
        print_safely(stderr, "%s: @%s: %s: %s\n", module->path, change->function,
                     change->pass->name, change->description);
    }
    if (!changes->len)
        print_safely(stderr, "%s: nothing changed\n", module->path);
    if (output->json)
        write_json(module, changes, output);
    return true;
}

static bool check_options(const Options *options, GError **error)
{
    if (!rewrite_check_list(options->passes ? options->passes : "", error))
        return false;
    return !options->json || (options->output && !g_str_equal(options->output, "-")) ||
           error_fail(error, ERROR_USAGE,
                      "--json takes standard output, so give the IR a file with -o");
}

static ExitStatus rewrite(const Options *options)
{
    g_autoptr(GError) error = NULL;
    if (!check_options(options, &error))
        return output_failure(options, error);
    return for_each_file(options, (FileJob){rewrite_file, .has_own_format = !options->json});
}

#define LIST_PASS(name, function, summary) " " name

const Command rewrite_command = {
    .name = "rewrite",
    .synopsis = "FILE --passes LIST [-o OUT]",
    .summary = "Run built-in passes:" REWRITE_PASSES(LIST_PASS) ".",
    .example = "wavesim rewrite kernel.ll --passes infer-inreg -o out.ll",
    .options = SOURCE_OPTIONS "passes output mcpu json",
    .least_files = 1,
    .most_files = 1,
    .run = rewrite,
};
