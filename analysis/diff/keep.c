#include "analysis/diff/keep.h"

#include <errno.h>

bool keep_file(const char *folder, unsigned number, KeptFile file, GBytes *contents,
               Finding *finding, GError **error)
{
    size_t size;
    const char *data = g_bytes_get_data(contents, &size);
    g_autofree char *name = number > 1
                                ? g_strdup_printf("%s-%u%s", file.stem, number, file.extension)
                                : g_strconcat(file.stem, file.extension, NULL);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return error_fail(error, ERROR_USAGE, "--keep %s: cannot make this folder: %s", folder,
                          g_strerror(errno));
    g_autofree char *field = g_strconcat(file.stem, "_file", NULL);
    json_object_set_new(finding->facts, field, json_text(path));
    finding_remark(finding, NO_SITE, "%s is in %s", file.description, path);
    return g_file_set_contents(path, size ? data : "", (gssize)size, error);
}
