// Writes the options back as the command line that repeats a finding.
#include "ir/text.h"
#include "programs/wavesim/command.h"
#include "programs/wavesim/option_table.h"

#include <inttypes.h>

static void append_option(GString *command, const char *name, const char *value)
{
    g_autofree char *quoted = text_shell_word(value);
    g_string_append_printf(command, *value == '-' ? " --%s=%s" : " --%s %s", name, quoted);
}

// Spells an option with a letter as a compiler does.
static void append_text(GString *command, const Option *option, const char *value)
{
    g_autofree char *quoted = text_shell_word(value);
    if (option->letter && *value && *value != '=')
        g_string_append_printf(command, " -%c%s", option->letter, quoted);
    else
        append_option(command, option->name, value);
}

static void append_triple(GString *command, const Options *options, const Option *option)
{
    const uint32_t *size = option_field(options, option);
    const uint64_t *offset = option_field(options, option);
    if (!options_given(options, option->name))
        return;
    g_string_append_printf(command, " --%s", option->name);
    for (unsigned i = 0; i < options->spec.range.dimensions; i++)
        g_string_append_printf(command, "%c%" PRIu64, i ? ',' : ' ',
                               option->takes == TAKES_SIZE ? size[i] : offset[i]);
}

static void append_given(GString *command, const Options *options, const Option *option)
{
    const void *field = option_field(options, option);
    if (option->takes == TAKES_NOTHING && *(const gboolean *)field)
        g_string_append_printf(command, " --%s", option->name);
    else if (option->takes == TAKES_TEXT && *(char *const *)field)
        append_text(command, option, *(char *const *)field);
    else if (option->takes == TAKES_NUMBER && *(const uint64_t *)field)
        g_string_append_printf(command, " --%s %" PRIu64, option->name, *(const uint64_t *)field);
    else if (option->takes == TAKES_SIZE || option->takes == TAKES_OFFSET)
        append_triple(command, options, option);
    else if (option->takes == TAKES_TEXTS)
        for (char **text = *(char **const *)field; text && *text; text++)
            append_text(command, option, *text);
}

static void append_file(GString *command, const char *path)
{
    g_autofree char *quoted = text_shell_word(path);
    g_string_append_printf(command, " %s%s", path[0] == '-' && path[1] ? "./" : "", quoted);
}

static bool is_replayed(const Options *options, const Option *option)
{
    return option->replayed && !(options->llc && option->offset == FIELD(backend));
}

// A launch of an application comes again in its capture, or else only in the whole application.
static char *replay_launch(const Options *options, const Finding *finding)
{
    const Command *command = !finding->capture                        ? &exec_command
                             : g_str_equal(finding->command, "check") ? &check_command
                             : g_str_equal(finding->command, "diff")  ? &diff_command
                                                                      : &run_command;
    GString *text = g_string_append(g_string_new("wavesim "), command->name);
    if (finding->capture)
        append_file(text, finding->capture);
    // A capture knows how it was compiled, and `run` is not to use the compiler under test.
    Command relevant = {.options = command == &exec_command  ? command->options
                                   : command == &run_command ? "races checker max-steps strict"
                                   : command == &check_command
                                       ? COMPILER_OPTIONS BACKEND_OPTIONS "strict"
                                       : BACKEND_OPTIONS "opt timeout strict"};
    for (const Option *option = option_table; option < option_table + option_count; option++)
        if (is_replayed(options, option) && command_takes(&relevant, option->name))
            append_given(text, options, option);
    for (char **word = options->files; !finding->capture && *word; word++) {
        g_autofree char *quoted = text_shell_word(*word);
        g_string_append_printf(text, "%s %s", word == options->files ? " --" : "", quoted);
    }
    return g_string_free(text, false);
}

char *options_replay(const Options *options, const char *path, const char *after,
                     const Finding *finding)
{
    if (options->command == &exec_command)
        return replay_launch(options, finding);
    GString *command = g_string_new("wavesim ");
    g_string_append(command, options->command->name);
    append_file(command, path);
    if (after)
        append_file(command, after);
    for (const Option *option = option_table; option < option_table + option_count; option++)
        if (is_replayed(options, option))
            append_given(command, options, option);
    if (!finding || !finding->entry)
        return g_string_free(command, false);
    if (finding->randomized)
        append_option(command, "randomize", finding->randomized);
    append_option(command, "kernel", finding->entry);
    g_autofree char *input = input_options(&finding->input);
    g_string_append_printf(command, " %s", input);
    if (options->command->repeats_runs)
        g_string_append(command, " --runs 1");
    if (options->command == &run_command)
        g_string_append(command, " --jobs 1");
    return g_string_free(command, false);
}
