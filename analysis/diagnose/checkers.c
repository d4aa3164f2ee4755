#include "analysis/diagnose/checkers.h"

#define LIST_CHECKER(checker) &(checker),
static const Checker *const checkers[] = {CHECKERS(LIST_CHECKER) NULL};

const Checker *checker_named(const char *name, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (const Checker *const *checker = checkers; *checker; checker++) {
        if (g_str_equal((*checker)->name, name))
            return *checker;
        g_string_append_printf(list, "%s%s (%s)", list->len ? ", " : "", (*checker)->name,
                               (*checker)->summary);
    }
    error_fail(error, ERROR_USAGE, "--checker %s: there is no such checker; there are: %s", name,
               list->str);
    return NULL;
}
