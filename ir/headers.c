#include "ir/headers.h"

#include <glib.h>
#include <stdlib.h>

// `seen` owns the real paths of all files that were ever queued.
static void enqueue(GQueue *queue, GHashTable *seen, const char *folder, const char *name)
{
    g_autofree char *path =
        g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(folder, name, NULL);
    char *real = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? realpath(path, NULL) : NULL;
    if (real && g_hash_table_add(seen, real))
        g_queue_push_tail(queue, g_steal_pointer(&path));
}

static void enqueue_headers(GQueue *queue, GHashTable *seen, const char *path, const char *text,
                            char *const *folders)
{
    g_autoptr(GRegex) include =
        g_regex_new("#\\s*include\\s*[\"<]([^\">\n]+)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *beside = g_path_get_dirname(path);
    for (g_regex_match(include, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        enqueue(queue, seen, beside, name);
        for (char *const *folder = folders; folder && *folder; folder++)
            enqueue(queue, seen, *folder, name);
    }
}

bool ir_source_mentions(const char *path, char *const *folders, const char *pattern)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    GQueue queue = G_QUEUE_INIT;
    enqueue(&queue, seen, ".", path);
    bool found = false;
    while (!found && queue.length) {
        g_autofree char *file = g_queue_pop_head(&queue), *text = NULL;
        if (!g_file_get_contents(file, &text, NULL, NULL))
            continue;
        found = g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
        enqueue_headers(&queue, seen, file, text, folders);
    }
    g_queue_clear_full(&queue, g_free);
    return found;
}
