#include "analysis/reduce/reduction.h"

#include "ir/libraries.h"
#include "ir/support/files.h"
#include "ir/support/process.h"
#include "ir/support/quoting.h"
#include "ir/target.h"

#include <poll.h>
#include <unistd.h>

bool reduction_open(Reduction *reduction, GError **error)
{
    char *folder = g_dir_make_tmp("wavesim-XXXXXX", error);
    if (folder)
        *reduction = (Reduction){folder, g_build_filename(folder, "input", NULL),
                                 g_build_filename(folder, "output", NULL),
                                 g_build_filename(folder, "test.sh", NULL)};
    return folder;
}

void reduction_clear(Reduction *reduction)
{
    file_remove_all(reduction->folder);
    g_free(reduction->folder);
    g_free(reduction->input);
    g_free(reduction->output);
    g_free(reduction->script);
}

bool reduction_set_input(const Reduction *reduction, const IrModule *module, GError **error)
{
    size_t size;
    const char *data =
        g_bytes_get_data(module->respelled ? module->respelled : module->source, &size);
    g_autoptr(GString) text = g_string_new(NULL);
    // The file's own triple and layout, if it has them, come later and win.
    if (!module->is_bitcode)
        g_string_printf(text, "target datalayout = \"%s\"\ntarget triple = \"%s\"\n",
                        IR_DEFAULT_LAYOUT, module->triple);
    g_string_append_len(text, data, (gssize)size);
    return file_write(reduction->input, text->str, text->len, error);
}

bool reduction_set_test(const Reduction *reduction, const char *command, int status, GError **error)
{
    g_autofree char *folder = text_shell_word(reduction->folder),
                    *run_line = text_shell_word(reduction->goal.run_line);
    // llvm-reduce asks about the same text again and again.
    g_autofree char *script = g_strdup_printf("answer=%s/$(sha1sum <\"$1\")\n"
                                              "[[ -s $answer ]] && exit \"$(<\"$answer\")\"\n"
                                              "{ printf %%s %s; cat \"$1\"; } | %s 2>/dev/null\n"
                                              "status=$(($? != %d))\n"
                                              "echo $status 1<>\"$answer\"\n"
                                              "exit $status\n",
                                              folder, run_line, command, status);
    return file_write(reduction->script, script, strlen(script), error);
}

bool reduction_run(const Reduction *reduction, Reducer reducer, bool *failed_late, GError **error)
{
    g_autofree char *shell = g_find_program_in_path("bash");
    if (!shell)
        return error_fail(error, ERROR_TOOL, "cannot find the program bash");
    g_autofree char *jobs = g_strdup_printf("-j=%u", reducer.jobs);
    // The pass on debug info can leave a result that is not valid IR.
    // down.
    const char *const arguments[] = {reducer.program,
                                     "--skip-delta-passes=di-metadata",
                                     "--test",
                                     shell,
                                     "--test-arg",
                                     reduction->script,
                                     jobs,
                                     "-o",
                                     reduction->output,
                                     reduction->input,
                                     NULL};
    g_autoptr(Process) process = process_start(arguments, NULL, error);
    int ended = process ? child_descriptor(process->supervisor, error) : -1;
    if (ended < 0)
        return false;
    struct pollfd events[] = {{ended, POLLIN}, {reducer.interrupt, POLLIN}};
    if (TEMP_FAILURE_RETRY(poll(events, G_N_ELEMENTS(events), -1)) < 0)
        return error_fail_system_call(error, "poll", "wait for llvm-reduce");
    g_autoptr(GError) cause = NULL;
    *failed_late = !events[1].revents && !process_wait(process, 1, &cause);
    return !*failed_late || g_file_test(reduction->output, G_FILE_TEST_EXISTS) ||
           error_fail(error, cause->code, "%s", cause->message);
}

IrModule *reduction_result(const Reduction *reduction, const char *path, const char *cpu,
                           GError **error)
{
    bool reduced = g_file_test(reduction->output, G_FILE_TEST_EXISTS);
    g_autoptr(GBytes) bytes = file_read(reduced ? reduction->output : reduction->input, error);
    if (!bytes)
        return NULL;
    g_autoptr(GString) text = g_string_new(reduction->goal.run_line);
    g_string_append_len(text, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
    g_autoptr(GRegex) origin = g_regex_new("^(; ModuleID|source_filename) = .*\n",
                                           G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    if (!reduction->goal.is_bitcode) {
        g_autofree char *bare = g_regex_replace_literal(origin, text->str, -1, 0, "", 0, NULL);
        g_string_assign(text, bare);
    }
    g_autoptr(GBytes) source = g_bytes_new(text->str, text->len);
    g_autoptr(IrModule) module = ir_module_parse(path, source, cpu, error);
    return module && ir_link_libraries(module, error) ? g_steal_pointer(&module) : NULL;
}
