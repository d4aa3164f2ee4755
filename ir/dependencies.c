#include "ir/dependencies.h"

#include "ir/support/files.h"

#include <sys/stat.h>

#define NANOSECONDS G_GINT64_CONSTANT(1000000000)

typedef struct {
    GChecksum *digest;
    gint64 since;
    // Sets of tidy paths, in order.
    GTree *texts, *folders, *names;
} Survey;

void dependencies_clear(Dependencies *dependencies)
{
    g_strfreev(dependencies->texts);
    g_strfreev(dependencies->binaries);
    g_strfreev(dependencies->folders);
    *dependencies = (Dependencies){0};
}

static gint64 nanoseconds_of(struct timespec time)
{
    return time.tv_sec * NANOSECONDS + time.tv_nsec;
}

gint64 dependencies_now(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return nanoseconds_of(now);
}

// Some file systems round times down to two seconds.
static bool is_settled(const Survey *survey, const struct stat *status)
{
    gint64 rounding = status->st_ctim.tv_nsec ? 0 : 2 * NANOSECONDS;
    return nanoseconds_of(status->st_ctim) + rounding < survey->since;
}

gboolean dependencies_are_hidden(const char *text, size_t size)
{
    static const char *const words[] = {"__DATE__", "__TIME__", "__TIMESTAMP__", "__has_embed"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (memmem(text, size, words[i], strlen(words[i])))
            return true;
    return false;
}

// Without "." and doubled slashes, but not without "..", which may follow a link. A folder ends
// with a slash, and the working folder is "".
static char *tidy(const char *path, bool is_folder)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    GString *result = g_string_new(*path == '/' ? "/" : "");
    for (char **part = parts; *part; part++)
        if (**part && !g_str_equal(*part, "."))
            g_string_append_printf(result, "%s%s", *part, part[1] || is_folder ? "/" : "");
    return g_string_free(result, false);
}

static int by_text(const void *left, const void *right, G_GNUC_UNUSED void *unused)
{
    return strcmp(left, right);
}

static GTree *path_set_new(void)
{
    return g_tree_new_full(by_text, NULL, g_free, NULL);
}

static void add_path(GTree *set, char *path)
{
    g_tree_insert(set, path, set);
}

static void note(const Survey *survey, const char *path, const void *state, size_t size)
{
    g_checksum_update(survey->digest, (const guchar *)path, (gssize)strlen(path) + 1);
    g_checksum_update(survey->digest, (const guchar *)&size, sizeof size);
    g_checksum_update(survey->digest, state, (gssize)size);
}

// No program can set a file's ctime back.
static bool note_status(const Survey *survey, const char *path, const struct stat *status)
{
    gint64 state[] = {(gint64)status->st_ino, status->st_size, nanoseconds_of(status->st_mtim),
                      nanoseconds_of(status->st_ctim)};
    note(survey, path, state, sizeof state);
    return is_settled(survey, status);
}

// Adds the headers that __has_include asks for. Fails if a macro names one.
static bool add_asked_names(const Survey *survey, const char *text, size_t size)
{
    if (!memmem(text, size, "__has_include", strlen("__has_include")))
        return true;
    g_autoptr(GRegex) question =
        g_regex_new("__has_include(?:_next)?[\\s\\\\]*\\([\\s\\\\]*(?:[<\"]([^>\"\n]+))?",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match_full(question, text, (gssize)size, 0, 0, &match, NULL);
         g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        if (!name || !*name)
            return false;
        add_path(survey->names, tidy(name, false));
    }
    return true;
}

static bool note_text(const Survey *survey, const char *path)
{
    g_autoptr(GBytes) bytes =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? file_read(path, NULL) : NULL;
    struct stat status;
    if (!bytes || stat(path, &status) != 0 || !is_settled(survey, &status))
        return false;
    size_t size;
    const char *text = g_bytes_get_data(bytes, &size);
    note(survey, path, size ? text : "", size);
    g_autofree char *folder = g_path_get_dirname(path);
    add_path(survey->folders, tidy(folder, true));
    add_path(survey->texts, tidy(path, false));
    add_path(survey->texts, realpath(path, NULL) ?: g_strdup(path));
    return !size || (!dependencies_are_hidden(text, size) && add_asked_names(survey, text, size));
}

// Adds every name by which a header may have been included.
static void add_included_names(const Survey *survey, const char *header)
{
    g_autofree char *path = tidy(header, false);
    for (GTreeNode *node = g_tree_node_first(survey->folders); node; node = g_tree_node_next(node))
        if (g_str_has_prefix(path, g_tree_node_key(node)))
            add_path(survey->names, g_strdup(path + strlen(g_tree_node_key(node))));
}

// One of the texts by another path is told by its contents, so touching it changes nothing.
static bool note_namesake(const Survey *survey, const char *path, const struct stat *status)
{
    g_autofree char *real = realpath(path, NULL);
    if (!real || !g_tree_lookup(survey->texts, real))
        return note_status(survey, path, status);
    note(survey, path, real, strlen(real));
    return true;
}

// Notes the other files in a folder that have one of the names.
static bool note_namesakes(const Survey *survey, const char *folder)
{
    for (GTreeNode *node = g_tree_node_first(survey->names); node; node = g_tree_node_next(node)) {
        const char *name = g_tree_node_key(node);
        g_autofree char *path = g_strconcat(*name == '/' ? "" : folder, name, NULL);
        struct stat status;
        if (!g_tree_lookup(survey->texts, path) && stat(path, &status) == 0 &&
            !S_ISDIR(status.st_mode) && !note_namesake(survey, path, &status))
            return false;
    }
    return true;
}

char *dependencies_digest(const Dependencies *dependencies, gint64 since)
{
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(GTree) texts = path_set_new(), folders = path_set_new(), names = path_set_new();
    Survey survey = {digest, since, texts, folders, names};
    struct stat status;
    for (char **path = dependencies->binaries; *path; path++)
        if (stat(*path, &status) != 0 || !note_status(&survey, *path, &status))
            return NULL;
    for (char **path = dependencies->texts; *path; path++)
        if (!note_text(&survey, *path))
            return NULL;
    // -include looks in the working folder first.
    add_path(folders, g_strdup(""));
    for (char **folder = dependencies->folders; *folder; folder++)
        add_path(folders, tidy(*folder, true));
    for (char **path = dependencies->texts; *path; path++)
        add_included_names(&survey, *path);
    for (GTreeNode *node = g_tree_node_first(folders); node; node = g_tree_node_next(node))
        if (!note_namesakes(&survey, g_tree_node_key(node)))
            return NULL;
    return g_strdup(g_checksum_get_string(digest));
}
