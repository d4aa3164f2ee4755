#include "ir/clang.h"

#include "ir/cache.h"
#include "ir/support/process.h"

enum { COMPILE_SECONDS = 600 };

// The output, what clang said, the three lists of Dependencies, and their digest.
#define ENTRY_TYPE "(ayayaayaayaays)"

#define RULE_TARGET "wavesim-dependencies"

// These make clang write other files, or read some that it does not list.
#define UNCACHED_FLAGS                                                                             \
    "\"-(fmodules|fmodule-file|fprebuilt|i?vfsoverlay|include-pch|working-directory|-embed-dir|"   \
    "load|fpass-plugin|dependency-file|ftime-|opt-record-file|serialize-diagnostic|stats-file)|"   \
    "__has_include"

void clang_result_clear(ClangResult *result)
{
    g_bytes_unref(result->output);
    g_free(result->said);
    dependencies_clear(&result->read);
    *result = (ClangResult){0};
}

// Adds the first group of each match.
static void add_matches(GStrvBuilder *found, const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *group = g_match_info_fetch(match, 1);
        g_strv_builder_add(found, group);
    }
}

static char *replace_matches(const char *pattern, const char *text, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

// Takes the rule for make off the end of the output, and returns the files in it.
static GStrv take_texts(Process *clang)
{
    g_autoptr(GStrvBuilder) escaped = g_strv_builder_new();
    char *rule = g_strrstr(clang->output, "\n" RULE_TARGET ":");
    if (rule) {
        clang->output_size = rule + 1 - clang->output;
        add_matches(escaped, " (?!\\\\\n|/dev/stdin\\s)((?:\\\\ |[^ \n])+)", rule);
    }
    GStrv texts = g_strv_builder_end(escaped);
    for (char **text = texts; *text; text++) {
        g_autofree char *word = *text;
        *text = replace_matches("\\\\(?=[ #])|\\$(\\$)", word, "\\1");
    }
    return texts;
}

// Takes what -v added out of what clang said, and returns the folders in it.
static GStrv take_folders(Process *clang)
{
    static const char last_line[] = "End of search list.\n";
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    char *start = strstr(clang->errors, "clang -cc1 version ");
    char *end = start ? strstr(start, last_line) : NULL;
    if (end) {
        *end = '\0';
        add_matches(folders, "^ignoring \\w+ directory \"(.*)\"$", start);
        add_matches(folders, "^ (?! as it is)(.*)$", start);
        end += strlen(last_line);
        memmove(start, end, strlen(end) + 1);
    }
    return g_strv_builder_end(folders);
}

// The driver drops -MD for the device side of HIP, so these go to the front end itself.
static GStrv with_listing(char *const *command)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    bool is_taken = false;
    for (char *const *word = command; *word; word++)
        is_taken |= g_str_has_prefix(*word, "-M");
    g_strv_builder_addv(words, (const char **)command);
    if (!is_taken)
        g_strv_builder_add_many(words, "-Xclang", "-v", "-Xclang", "-dependency-file", "-Xclang",
                                "-", "-Xclang", "-MT", "-Xclang", RULE_TARGET, "-Xclang",
                                "-sys-header-deps", NULL);
    return g_strv_builder_end(words);
}

static bool compile(char *const *command, GBytes *prelude, ClangResult *result, GError **error)
{
    g_auto(GStrv) words = with_listing(command);
    g_autoptr(Process) clang = process_start((const char *const *)words, prelude, error);
    if (!clang)
        return false;
    bool compiled = process_wait(clang, COMPILE_SECONDS, error);
    result->read.texts = take_texts(clang);
    result->read.folders = take_folders(clang);
    result->output = g_bytes_new(clang->output, clang->output_size);
    result->said = g_steal_pointer(&clang->errors);
    return compiled;
}

static bool is_same_file(const char *first, const char *second)
{
    g_autofree char *a = realpath(first, NULL), *b = realpath(second, NULL);
    return a && b && g_str_equal(a, b);
}

// The command of the front end, into which the driver has folded the environment, its
// configuration files and the installs that it found. NULL if the result should not be cached.
static GStrv front_end_command(char *const *command)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)command);
    g_strv_builder_add(builder, "-###");
    g_auto(GStrv) question = g_strv_builder_end(builder);
    g_autoptr(Process) driver = process_start((const char *const *)question, NULL, NULL);
    if (!driver || !process_wait(driver, COMPILE_SECONDS, NULL))
        return NULL;
    const char *job = strstr(driver->errors, "\n \"");
    g_auto(GStrv) words = NULL;
    if (!job || strstr(job + 1, "\n \"") || dependencies_are_hidden(job, strlen(job)) ||
        g_regex_match_simple(UNCACHED_FLAGS, job, G_REGEX_RAW, 0) ||
        !g_shell_parse_argv(job, NULL, &words, NULL))
        return NULL;
    // Nothing is known of what a wrapper does.
    return is_same_file(words[0], command[0]) ? g_steal_pointer(&words) : NULL;
}

static void add_words(GChecksum *key, char *const *words)
{
    for (; *words; words++)
        g_checksum_update(key, (const guchar *)*words, (gssize)strlen(*words) + 1);
}

// The driver's own command counts too, since it may warn of flags that it drops.
static char *cache_key(char *const *command, char *const *front_end, GBytes *prelude)
{
    g_autoptr(GChecksum) key = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *head =
        g_strdup_printf(WAVESIM_VERSION ENTRY_TYPE "%s\n%s", g_getenv("LD_LIBRARY_PATH") ?: "",
                        g_getenv("LD_PRELOAD") ?: "");
    add_words(key, (char *[]){head, NULL});
    add_words(key, command);
    add_words(key, front_end);
    g_checksum_update(key, g_bytes_get_data(prelude, NULL), (gssize)g_bytes_get_size(prelude));
    return g_strdup(g_checksum_get_string(key));
}

// The files that the command names, clang among them, and clang's shared libraries.
static GStrv list_binaries(char *const *front_end, char *const *texts)
{
    g_autoptr(GStrvBuilder) binaries = g_strv_builder_new();
    for (char *const *word = front_end; *word; word++) {
        const char *path = **word == '-' && strchr(*word, '=') ? strchr(*word, '=') + 1 : *word;
        if (!g_str_equal(path, "/dev/stdin") && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
            !g_strv_contains((const char *const *)texts, path) && !is_same_file(path, texts[0]))
            g_strv_builder_add(binaries, path);
    }
    const char *const question[] = {"/usr/bin/env", "LD_TRACE_LOADED_OBJECTS=1", front_end[0],
                                    "--version", NULL};
    g_autoptr(Process) loader = process_start(question, NULL, NULL);
    if (!loader || !process_wait(loader, COMPILE_SECONDS, NULL))
        return NULL;
    add_matches(binaries, " => (.*) \\(0x[0-9a-f]+\\)$", loader->output);
    return g_strv_builder_end(binaries);
}

static bool load(const char *key, ClangResult *result)
{
    g_autoptr(GVariant) entry = ir_cache_load(key, G_VARIANT_TYPE(ENTRY_TYPE));
    if (!entry)
        return false;
    g_autoptr(GVariant) output = NULL;
    g_autofree char *then = NULL;
    Dependencies *read = &result->read;
    g_variant_get(entry, "(@ay^ay^aay^aay^aays)", &output, &result->said, &read->texts,
                  &read->binaries, &read->folders, &then);
    result->output = g_variant_get_data_as_bytes(output);
    g_autofree char *now = dependencies_digest(read, G_MAXINT64);
    if (g_strcmp0(now, then) == 0)
        return true;
    clang_result_clear(result);
    return false;
}

static void store(const char *key, char *const *front_end, ClangResult *result, gint64 started)
{
    Dependencies *read = &result->read;
    read->binaries = *read->texts && *read->folders ? list_binaries(front_end, read->texts) : NULL;
    g_autofree char *digest = read->binaries ? dependencies_digest(read, started) : NULL;
    if (!digest)
        return;
    g_autoptr(GVariant) entry = g_variant_ref_sink(
        g_variant_new("(@ay^ay^aay^aay^aays)",
                      g_variant_new_from_bytes(G_VARIANT_TYPE("ay"), result->output, true),
                      result->said, read->texts, read->binaries, read->folders, digest));
    ir_cache_store(key, entry);
}

bool clang_run(char *const *command, GBytes *prelude, ClangResult *result, GError **error)
{
    g_autofree char *cache = ir_cache_folder();
    g_auto(GStrv) front_end = cache ? front_end_command(command) : NULL;
    g_autofree char *key = front_end ? cache_key(command, front_end, prelude) : NULL;
    bool is_cached = key && load(key, result);
    g_debug("the code %s the cache", is_cached ? "is in" : "is not in");
    if (is_cached)
        return true;
    gint64 started = dependencies_now();
    if (!compile(command, prelude, result, error))
        return false;
    if (key)
        store(key, front_end, result, started);
    return true;
}
