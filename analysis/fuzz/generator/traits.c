#include "analysis/fuzz/generator/traits.h"

#include <glib.h>

const char *trait_name(FuzzTrait trait)
{
#define X(name, word) word,
    static const char *const names[] = {TRAITS(X)};
#undef X
    return names[trait];
}

FuzzTraits trait_named(const char *name)
{
    for (FuzzTrait trait = 0; trait < TRAIT_COUNT; trait++)
        if (g_strcmp0(name, trait_name(trait)) == 0)
            return (FuzzTraits)1 << trait;
    return 0;
}

char *traits_describe(FuzzTraits traits)
{
    GString *text = g_string_new(NULL);
    for (FuzzTrait trait = 0; trait < TRAIT_COUNT; trait++)
        if (traits >> trait & 1)
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", trait_name(trait));
    return g_string_free(text, false);
}
