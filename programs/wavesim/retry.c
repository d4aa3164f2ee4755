// wavesim retry: runs the command on each reproducer's RUN line with another compiler.
#include "ir/support/process.h"
#include "ir/text.h"
#include "programs/wavesim/inputs.h"
#include "programs/wavesim/output.h"

#define RUN_LINE "; RUN: wavesim "

enum { CALLS_PER_FINDING = 100 }; // of the compiler at most, each within --timeout

typedef enum { RETRY_FIXED, RETRY_WRONG, RETRY_UNSURE, RETRY_RESULTS } RetryResult;

typedef struct {
    const Options *options;
    const char *self;
    unsigned counts[RETRY_RESULTS];
    json_t *results;
} Retry;

// The words after "wavesim" on the file's RUN line, or NULL. Free with g_strfreev.
static char **read_run_line(const char *path, GError **error)
{
    g_autoptr(GBytes) bytes = file_read(path, error);
    g_autofree char *text = bytes ? bytes_to_string(bytes) : NULL;
    const char *start = text ? strstr(text, RUN_LINE) : NULL;
    if (!start)
        return NULL;
    start += strlen(RUN_LINE);
    g_autoptr(GString) line = g_string_new_len(start, (gssize)strcspn(start, "\r\n"));
    g_string_replace(line, "%%", "%", 0);
    g_auto(GStrv) words = NULL;
    bool is_replay = g_shell_parse_argv(line->str, NULL, &words, NULL) && words[1] &&
                     g_str_equal(words[1], "%s") &&
                     (g_str_equal(words[0], "check") || g_str_equal(words[0], "diff"));
    return is_replay ? g_steal_pointer(&words) : NULL;
}

static void add_option(GStrvBuilder *command, const char *name, const char *value)
{
    g_autofree char *word = g_strconcat(name, "=", value, NULL);
    if (value)
        g_strv_builder_add(command, word);
}

// Only what says how to test is taken over; the user names the programs.
static void add_stored_options(GStrvBuilder *command, char *const *words)
{
    static const char *const kept[] = {"--passes",    "--opt-flag", "--llc-flag", "--block",
                                       "--max-steps", "--seed",     "--timeout",  NULL};
    for (; *words; words++) {
        g_auto(GStrv) parts = g_strsplit(*words, "=", 2);
        if (g_str_equal(*words, "--scalarize"))
            g_strv_builder_add(command, *words);
        else if (parts[0] && g_strv_contains(kept, parts[0]))
            add_option(command, parts[0], parts[1] ? parts[1] : words[1] ? *++words : NULL);
    }
}

static void add_compiler(GStrvBuilder *command, const Options *options, bool is_backend)
{
    g_autofree char *opt = options->llc && !options->opt ? tool_beside(options->llc, "llc", "opt")
                                                         : g_strdup(options->opt);
    if (is_backend)
        g_strv_builder_add(command, "--backend");
    add_option(command, is_backend && options->llc ? "--llc" : "--opt",
               is_backend && options->llc ? options->llc : opt);
    if (options->builtin)
        g_strv_builder_add(command, "--builtin");
    for (char **flag = is_backend ? options->llc_flags : options->opt_flags; flag && *flag; flag++)
        add_option(command, is_backend ? "--llc-flag" : "--opt-flag", *flag);
}

// The search starts at the stored seed, so a fix that only moves the bug does not pass.
static char **make_command(const Retry *retry, const char *path, char *const *words)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_autofree char *timeout =
        retry->options->timeout ? g_strdup_printf("%u", options_timeout(retry->options)) : NULL;
    g_strv_builder_add_many(command, retry->self, words[0], "--json", NULL);
    add_stored_options(command, words + 2);
    add_compiler(command, retry->options, g_strv_contains((const char *const *)words, "--llc"));
    add_option(command, "--timeout", timeout);
    g_strv_builder_add_many(command, "--", path, NULL);
    return g_strv_builder_end(command);
}

// What a report says, and in *detail why. Callees that no lane reaches do not count.
static RetryResult read_report(const json_t *report, const char **detail)
{
    const json_t *functions = json_object_get(report, "functions"), *entry = NULL;
    for (size_t i = 0; i < json_array_size(functions); i++) {
        const json_t *function = json_array_get(functions, i);
        const json_t *finding = json_array_get(json_object_get(function, "findings"), 0);
        if ((*detail = json_string_value(json_object_get(finding, "message"))))
            return RETRY_WRONG;
        entry = g_strcmp0(json_string_value(json_object_get(function, "name")), "k") == 0 ? function
                                                                                          : entry;
    }
    *detail = json_string_value(entry ? json_object_get(entry, "summary")
                                      : json_array_get(json_object_get(report, "errors"), 0));
    return g_strcmp0(json_string_value(json_object_get(entry, "status")), "ok") == 0 ? RETRY_FIXED
                                                                                     : RETRY_UNSURE;
}

static void record(Retry *retry, const char *path, RetryResult result, const char *detail)
{
    static const char *const words[][2] = {[RETRY_FIXED] = {"fixed", "fixed"},
                                           [RETRY_WRONG] = {"still wrong", "wrong"},
                                           [RETRY_UNSURE] = {"inconclusive", "inconclusive"}};
    retry->counts[result]++;
    json_array_append_new(retry->results,
                          json_pack("{so ss so}", "file", json_text(path), "status",
                                    words[result][1], "message", json_text(detail)));
    if (!retry->options->json)
        print_safely(stdout, "%s: %s%s%.*s\n", words[result][0], path,
                     result == RETRY_FIXED ? "" : ": ",
                     result == RETRY_FIXED ? 0 : (int)strcspn(detail, "\n"), detail);
    fflush(stdout);
}

static bool retry_file(Retry *retry, const char *path, GError **error)
{
    g_auto(GStrv) words = read_run_line(path, error);
    if (!words)
        return !*error;
    g_auto(GStrv) command = make_command(retry, path, words);
    g_autoptr(Process) process = process_start((const char *const *)command, NULL, error);
    if (!process)
        return false;
    process_wait(process, CALLS_PER_FINDING * options_timeout(retry->options), NULL);
    json_auto_t *report = json_loads(process->output, 0, NULL);
    const char *detail;
    RetryResult result = read_report(report, &detail);
    // To `check` and `diff`, an opt that hangs is an error; to `check`, so is one that crashes.
    if (result == RETRY_UNSURE && detail &&
        g_regex_match_simple(" (did not end within|crashed \\()", detail, G_REGEX_RAW, 0))
        result = RETRY_WRONG;
    record(retry, path, result, detail ? detail : "wavesim gave no report");
    return true;
}

static void print_summary(const Retry *retry, Compiler *compiler)
{
    const unsigned *counts = retry->counts;
    if (!retry->options->json) {
        g_autofree char *description = compiler_describe(compiler);
        print_safely(stdout,
                     "%zu reproducer%s against %s: %u fixed, %u still wrong, %u inconclusive\n",
                     json_array_size(retry->results), plural(json_array_size(retry->results)),
                     description, counts[RETRY_FIXED], counts[RETRY_WRONG], counts[RETRY_UNSURE]);
        return;
    }
    json_auto_t *object = json_pack("{si sO s{so so}}", "schema", 1, "reproducers", retry->results,
                                    "compiler", "name", json_text(compiler_name(compiler)),
                                    "version", json_text(compiler_version(compiler)));
    json_dumpf(object, stdout, JSON_ENSURE_ASCII);
    putchar('\n');
}

static ExitStatus retry(const Options *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Compiler) compiler = options_compiler(options, &error);
    g_autofree char *self = compiler ? g_file_read_link("/proc/self/exe", &error) : NULL;
    g_autoptr(GArray) files = list_folder(options->files[0]);
    json_auto_t *results = json_array();
    Retry retry = {options, self, .results = results};
    for (guint i = 0; !error && i < files->len; i++)
        retry_file(&retry, g_array_index(files, InputFile, i).path, &error);
    if (!error && !json_array_size(results))
        error_fail(&error, ERROR_INPUT, "%s: no reproducer of a campaign is here",
                   options->files[0]);
    if (error)
        return output_failure(options, error);
    print_summary(&retry, compiler);
    return retry.counts[RETRY_WRONG]    ? EXIT_FINDING
           : retry.counts[RETRY_UNSURE] ? EXIT_INCONCLUSIVE
                                        : EXIT_NOTHING_FOUND;
}

const Command retry_command = {
    .name = "retry",
    .synopsis = "DIR",
    .summary = "Try a campaign's findings on another compiler, and list which are fixed.",
    .example = "wavesim retry campaign --llc build/bin/llc",
    .options = "opt opt-flag builtin llc llc-flag timeout json",
    .least_files = 1,
    .most_files = 1,
    .run = retry,
};
