// Holds the table in docs/modelled.md against those of the simulator.
#include "fixture.h"

#include "sim/llvm/program.h"

// Adds "llvm." + each name that a pattern such as "amdgcn.{s,u}bfe" stands for.
static void add_expansions(GHashTable *names, const char *pattern)
{
    const char *open = strchr(pattern, '{'), *close = strchr(pattern, '}');
    if (!open) {
        cr_expect(g_hash_table_add(names, g_strconcat("llvm.", pattern, NULL)),
                  "%s is listed twice", pattern);
        return;
    }
    g_autofree char *list = g_strndup(open + 1, close - open - 1);
    g_auto(GStrv) choices = g_strsplit(list, ",", -1);
    for (char **choice = choices; *choice; choice++) {
        g_autofree char *narrower = g_strdup_printf("%.*s%s%s", (int)(open - pattern), pattern,
                                                    g_strstrip(*choice), close + 1);
        add_expansions(names, narrower);
    }
}

// What stands in backquotes in the table's second column.
static GHashTable *documented_intrinsics(void)
{
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *text = NULL;
    cr_assert(g_file_get_contents(TESTS_FOLDER "/../docs/modelled.md", &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) cells = g_strsplit(*line, "|", -1);
        g_auto(GStrv) pieces = g_strsplit(**line == '|' ? cells[2] : "", "`", -1);
        for (guint i = 1; i < g_strv_length(pieces); i += 2)
            add_expansions(names, pieces[i]);
    }
    return names;
}

Test(modelled, the_manual_lists_exactly_the_intrinsics_that_have_a_meaning)
{
    g_autoptr(GHashTable) documented = documented_intrinsics();
    g_autoptr(GPtrArray) modelled = modelled_intrinsics();
    cr_assert_gt(modelled->len, 0);
    for (guint i = 0; i < modelled->len; i++)
        cr_expect(g_hash_table_remove(documented, modelled->pdata[i]),
                  "%s is not in docs/modelled.md", (const char *)modelled->pdata[i]);
    g_autofree const char **left = (const char **)g_hash_table_get_keys_as_array(documented, NULL);
    for (const char **name = left; *name; name++)
        cr_expect_fail("%s is in docs/modelled.md, but has no meaning", *name);
}
