#include "analysis/fuzz/folder.h"

#include "ir/module.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <unistd.h>

#define LIT_CONFIGURATION                                                                          \
    "# Lets lit run these findings, with wavesim on the PATH. Each fails until its bug is "        \
    "fixed.\n"                                                                                     \
    "import lit.formats\n\n"                                                                       \
    "config.name = \"wavesim findings\"\n"                                                         \
    "config.test_format = lit.formats.ShTest()\n"                                                  \
    "config.suffixes = [\".ll\"]\n"

static char *ledger_path(const char *folder, uint64_t shard)
{
    g_autofree char *name = g_strdup_printf("shard-%" PRIu64 ".json", shard);
    return g_build_filename(folder, name, NULL);
}

char *folder_finding_path(const char *folder, const char *file)
{
    return g_build_filename(folder, "findings", file, NULL);
}

static bool write_file(const char *path, const char *text, GError **error)
{
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, &cause) ||
           error_fail(error, ERROR_USAGE, "cannot write %s: %s", path, cause->message);
}

static bool check_settings(const char *path, const Ledger *ledger, const json_t *settings,
                           GError **error)
{
    const char *name;
    json_t *wanted;
    json_object_foreach((json_t *)settings, name, wanted)
    {
        const json_t *found = json_object_get(ledger->settings, name);
        found = found ? found : json_null();
        if (json_equal(found, wanted))
            continue;
        g_autofree char *old = json_dumps(found, JSON_ENCODE_ANY);
        g_autofree char *new = json_dumps(wanted, JSON_ENCODE_ANY);
        return error_fail(
            error, ERROR_USAGE,
            "%s: this campaign has %s %s, not %s; repeat its settings to go on with it, or "
            "choose another --out",
            path, name, old, new);
    }
    return true;
}

static Ledger *read_ledger(const char *folder, const char *name, const json_t *settings,
                           uint64_t shard_count, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GBytes) bytes = file_read(path, error);
    g_autoptr(Ledger) ledger =
        bytes ? ledger_parse(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error)
              : NULL;
    if (!ledger || !check_settings(path, ledger, settings, error))
        return NULL;
    g_autofree char *expected = ledger_path(folder, ledger->shard);
    if (!g_str_equal(path, expected))
        error_fail(error, ERROR_INPUT, "%s: this file holds shard %" PRIu64, path, ledger->shard);
    else if (shard_count && ledger->shard_count != shard_count)
        error_fail(error, ERROR_USAGE,
                   "%s: this campaign is split into %" PRIu64 " shard%s, not %" PRIu64
                   "; repeat its settings to go on with it, or choose another --out",
                   path, ledger->shard_count, ledger->shard_count == 1 ? "" : "s", shard_count);
    else
        return g_steal_pointer(&ledger);
    return NULL;
}

static void free_listed_ledger(void *ledger)
{
    ledger_free(ledger);
}

static int by_shard(const void *left, const void *right)
{
    return (int)(*(Ledger *const *)left)->shard - (int)(*(Ledger *const *)right)->shard;
}

GPtrArray *folder_read(const char *folder, const json_t *settings, uint64_t shard_count,
                       GError **error)
{
    g_autoptr(GPtrArray) ledgers = g_ptr_array_new_with_free_func(free_listed_ledger);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (!g_pattern_match_simple("shard-*.json", name))
            continue;
        Ledger *ledger = read_ledger(folder, name, settings, shard_count, error);
        if (!ledger)
            return NULL;
        shard_count = ledger->shard_count;
        g_ptr_array_add(ledgers, ledger);
    }
    g_ptr_array_sort(ledgers, by_shard);
    return g_steal_pointer(&ledgers);
}

int folder_claim(const char *folder, uint64_t shard, GError **error)
{
    g_autofree char *findings = folder_finding_path(folder, NULL);
    g_autofree char *path = g_strdup_printf("%s/.shard-%" PRIu64 ".lock", folder, shard);
    int lock = g_mkdir_with_parents(findings, 0777) == 0
                   ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666)
                   : -1;
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0)
        return lock;
    if (errno == EWOULDBLOCK)
        error_fail(error, ERROR_USAGE,
                   "%s: another wavesim is running shard %" PRIu64 " of this campaign", folder,
                   shard);
    else
        error_fail(error, ERROR_USAGE, "cannot keep a campaign in %s: %s", folder,
                   g_strerror(errno));
    if (lock >= 0)
        close(lock);
    return -1;
}

bool folder_save(const char *folder, const Ledger *ledger, GError **error)
{
    g_autofree char *path = ledger_path(folder, ledger->shard), *text = ledger_print(ledger);
    return write_file(path, text, error);
}

bool folder_add_finding(const char *folder, const char *file, const char *text, GError **error)
{
    g_autofree char *path = folder_finding_path(folder, file);
    g_autofree char *configuration = folder_finding_path(folder, "lit.cfg.py");
    return write_file(path, text, error) && (g_file_test(configuration, G_FILE_TEST_EXISTS) ||
                                             write_file(configuration, LIT_CONFIGURATION, error));
}
