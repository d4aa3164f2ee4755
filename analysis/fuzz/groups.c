// Which findings count as one cause (docs/fuzzing.md).
#include "analysis/fuzz/ledger.h"

#include "analysis/triage/fingerprint.h"

enum { MOST_SIMILAR = 3 };

static bool looks_like(const Group *group, const char *kind, const char *symptom)
{
    return g_str_equal(group->kind, kind) && g_str_equal(group->symptom, symptom);
}

static CauseMatch compare_causes(const Group *own, const Group *other)
{
    if (*own->known_bug || *other->known_bug)
        return !g_str_equal(own->known_bug, other->known_bug) ? CAUSE_OTHER
               : other->instructions < own->instructions      ? CAUSE_SAME_AND_SIMPLER
                                                              : CAUSE_SAME;
    if (!looks_like(own, other->kind, other->symptom) || !g_str_equal(own->pass, other->pass))
        return CAUSE_OTHER;
    if (*own->pass && *own->symptom)
        return CAUSE_SAME;
    if (!*own->fingerprint || !*other->fingerprint)
        return own->traits == other->traits ? CAUSE_SAME : CAUSE_OTHER;
    return (own->traits ^ other->traits) & WITH(GLOBAL_ISEL)
               ? CAUSE_OTHER
               : fingerprint_compare(own->fingerprint, other->fingerprint, *own->pass);
}

// Adds the items of another list that a list lacks, as long as it has fewer than `most`.
static void extend_list(char **list, const char *others, const char *separator, unsigned most)
{
    g_auto(GStrv) items = g_strsplit(others, separator, -1);
    for (char **item = items; *item; item++) {
        g_auto(GStrv) present = g_strsplit(*list, separator, -1);
        if (g_strv_length(present) >= most || g_strv_contains((const char *const *)present, *item))
            continue;
        g_autofree char *old = *list;
        *list = g_strconcat(old, *old ? separator : "", *item, NULL);
    }
}

static void join_group(Group *own, const Group *other, bool keeps_file)
{
    own->count += other->count;
    own->needs &= other->needs;
    extend_list(&own->essences, other->essences, "\n", UINT_MAX);
    extend_list(&own->similar, other->similar, " ", MOST_SIMILAR);
    if (keeps_file)
        extend_list(&own->similar, other->file, " ", MOST_SIMILAR);
}

Group *ledger_add(Ledger *ledger, const Group *group)
{
    for (guint i = 0; i < ledger->groups->len; i++) {
        Group *own = ledger->groups->pdata[i];
        CauseMatch match = compare_causes(own, group);
        if (match == CAUSE_SAME) {
            join_group(own, group,
                       !g_str_equal(own->fingerprint, group->fingerprint) &&
                           !strstr(own->essences, group->essences));
            return own;
        }
        if (match == CAUSE_SAME_AND_SIMPLER) {
            Group *lead = ledger->groups->pdata[i] = group_copy(group);
            join_group(lead, own, true);
            lead->count_when_shrunk = own->count_when_shrunk;
            group_free(own);
            return lead;
        }
    }
    g_ptr_array_add(ledger->groups, group_copy(group));
    return ledger->groups->pdata[ledger->groups->len - 1];
}

bool group_names_file(const Group *group, const char *file)
{
    return g_str_equal(group->file, file) || words_have(group->similar, file);
}

void group_widen(Group *group)
{
    g_auto(GStrv) essences = g_strsplit(group->essences, "\n", -1);
    g_auto(GStrv) words = g_strsplit(*essences ? *essences : "", " ", -1);
    g_autoptr(WordSet) shared = words_new();
    for (char **word = words; *word; word++) {
        char **essence = essences;
        while (*essence && words_have(*essence, *word))
            essence++;
        if (!*essence)
            words_add(shared, "%s", *word);
    }
    g_autofree char *text = words_print(shared);
    extend_list(&group->essences, text, "\n", UINT_MAX);
}

// How many marks of the group the words have, if they have a whole set of them; else -1.
static int count_marks(const Group *group, const char *kind, const char *symptom, FuzzTraits traits,
                       const char *words)
{
    if (!*group->essences)
        return looks_like(group, kind, symptom) && !(group->needs & ~traits)
                   ? __builtin_popcountll(group->needs)
                   : -1;
    int most = -1;
    g_auto(GStrv) essences = g_strsplit(group->essences, "\n", -1);
    for (char **essence = essences; *essence; essence++) {
        int count = 0;
        for (const char *at = *essence; (at = strchr(at, ' ')); at++)
            count++;
        most = count > most && words_include(words, *essence) ? count : most;
    }
    return most;
}

Group *ledger_explain(const Ledger *ledger, const char *kind, const char *symptom,
                      FuzzTraits traits, const char *words)
{
    Group *best = NULL;
    int most = -1;
    for (guint i = 0; i < ledger->groups->len; i++) {
        int count = count_marks(ledger->groups->pdata[i], kind, symptom, traits, words);
        best = count > most ? ledger->groups->pdata[i] : best;
        most = MAX(most, count);
    }
    return best;
}
