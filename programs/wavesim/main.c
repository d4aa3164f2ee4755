#include "programs/wavesim/command.h"
#include "programs/wavesim/output.h"

#include <errno.h>
#include <locale.h>
#include <unistd.h>

static const Command *const commands[] = {
    &run_command,     &exec_command,  &check_command, &analyze_command,
    &rewrite_command, &diff_command,  &fuzz_command,  &retry_command,
    &reduce_command,  &trace_command, &view_command,
};

static void print_usage(FILE *stream)
{
    fputs("wavesim runs AMD GPU code without a GPU, and finds bugs in kernels and compilers.\n\n"
          "Usage: wavesim COMMAND [OPTION...] FILE\n"
          "FILE is OpenCL, HIP or LLVM IR; some commands also take a code object or a folder.\n",
          stream);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(stream, "\n  %-8s %s\n           %s\n", commands[i]->name, commands[i]->summary,
                commands[i]->example);
    fputs(
        "\n'wavesim COMMAND --help' lists a command's options; 'wavesim --version' the versions.\n"
        "Exit status: 0 nothing found, 1 a finding, 2 bad usage or input, 3 inconclusive.\n",
        stream);
}

static void print_version(void)
{
    g_autofree char *llvm = ir_llvm_version();
    printf("wavesim %s (LLVM %s)\n", WAVESIM_VERSION, llvm);
}

static ExitStatus dispatch(char **words)
{
    g_autoptr(GError) error = NULL;
    g_auto(Options) options = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (g_str_equal(words[0], commands[i]->name))
            options.command = commands[i];
    if (!options.command)
        error_fail(&error, ERROR_USAGE, "unknown command '%s'; see 'wavesim --help'", words[0]);
    else if (options_parse(&options, words, &error))
        return options.command->run(&options);
    // Parsing may have failed before it came to --json.
    options.json = options.command != &exec_command &&
                   (g_strv_contains((const char *const *)words, "--json") ||
                    g_strv_contains((const char *const *)words, "-json"));
    return output_failure(&options, error);
}

#ifdef WAVESIM_VIEW_PROGRAM
// Returns only if the program with the window, which lies beside this one, cannot be started.
static ExitStatus hand_over_to_viewer(char **words)
{
    g_autofree char *own = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(own ? own : words[0]);
    g_autofree char *twin = g_build_filename(folder, WAVESIM_VIEW_PROGRAM, NULL);
    execv(twin, words);
    print_safely(stderr, "wavesim: error: cannot start %s: %s\n", twin, g_strerror(errno));
    return EXIT_BAD_INPUT;
}
#endif

int main(int count, char **words)
{
    setlocale(LC_CTYPE, "");
#ifdef WAVESIM_VIEW_PROGRAM
    if (count > 1 && g_str_equal(words[1], view_command.name))
        return (int)hand_over_to_viewer(words);
#endif
    ExitStatus status = EXIT_NOTHING_FOUND;
    if (count < 2) {
        print_usage(stderr);
        status = EXIT_BAD_INPUT;
    } else if (g_strv_contains((const char *[]){"--help", "-help", "-h", "help", NULL}, words[1])) {
        print_usage(stdout);
    } else if (g_strv_contains((const char *[]){"--version", "-version", NULL}, words[1])) {
        print_version();
    } else {
        status = dispatch(words + 1);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "wavesim: error: cannot write the output: %s\n", g_strerror(errno));
        status = EXIT_BAD_INPUT;
    }
    return (int)status;
}
