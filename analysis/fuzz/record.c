#include "analysis/fuzz/record.h"

#include "analysis/triage/fingerprint.h"

// These keep the shrinking of known findings to a small share.
enum { KERNELS_BETWEEN_SAMPLES = 4000, LLC_KERNELS_BETWEEN_SAMPLES = 1500 };

// A group is rife if it has this many findings, and one in so many kernels.
enum { RIFE_COUNT = 3, RIFE_SHARE = 8 };

// A set of words, and a word for each trait. Free with g_free.
static char *mark_with_traits(const char *words, FuzzTraits traits)
{
    GString *marks = g_string_new(words);
    for (FuzzTrait trait = 0; *words && trait < TRAIT_COUNT; trait++)
        if (traits >> trait & 1)
            g_string_append_printf(marks, " +%s", trait_name(trait));
    return g_string_free(marks, false);
}

Group *explain_hit(const Ledger *ledger, const Judgement *judgement, uint64_t position)
{
    const FuzzHit *hit = &judgement->hits[position];
    g_autofree char *marks = mark_with_traits(hit->fingerprint, judgement->traits);
    return ledger_explain(ledger, finding_kind_name(hit->kind), hit->symptom, judgement->traits,
                          marks);
}

bool record_unshrunk(Ledger *ledger, const FuzzSubject *subject, const Judgement *judgement)
{
    Group *group = explain_hit(ledger, judgement, ledger->next_hit);
    uint64_t gap =
        subject_is_backend(subject) ? LLC_KERNELS_BETWEEN_SAMPLES : KERNELS_BETWEEN_SAMPLES;
    if (!group || (group->count >= 2 * group->count_when_shrunk &&
                   ledger->kernels - ledger->kernels_when_shrunk >= gap))
        return false;
    group->count++;
    return true;
}

const Group *record_reproducer(Ledger *ledger, const FuzzSubject *subject,
                               const Judgement *judgement, const Reproducer *reproducer,
                               const char *name)
{
    FuzzHit hit = reproducer->hit;
    FuzzTraits needs = reproducer->traits & judgement->traits;
    g_autofree char *options = replay_options(subject, &hit);
    g_autofree char *words =
        fingerprint_essence(hit.fingerprint, judgement->hits[ledger->next_hit].fingerprint);
    // The shrinker adds loads of its own.
    g_autofree char *essence = mark_with_traits(words, needs & ~WITH(LOAD));
    Group *suspected = explain_hit(ledger, judgement, ledger->next_hit);
    if (suspected)
        suspected->count_when_shrunk = suspected->count;
    ledger->kernels_when_shrunk = ledger->kernels;
    Group *group =
        ledger_add(ledger, &(Group){(char *)finding_kind_name(hit.kind), hit.symptom, hit.pass,
                                    reproducer->traits, needs, .count = 1, .count_when_shrunk = 1,
                                    (char *)name, options, hit.message, reproducer->instructions,
                                    hit.known_bug, hit.fingerprint, essence, (char[]){""}});
    if (group->count >= RIFE_COUNT && group->count * RIFE_SHARE > ledger->kernels)
        group_widen(group);
    return group;
}

static void learn_features(Ledger *ledger, const CaseSource *source, const Judgement *judgement)
{
    bool is_novel = false;
    for (unsigned i = 0; i < judgement->feature_count; i++)
        is_novel |= ledger_add_feature(ledger, judgement->features[i]);
    if (is_novel)
        g_array_append_vals(ledger->novelties,
                            &(Novelty){ledger->next, case_origin(source, ledger->next)}, 1);
}

void record_kernel(Ledger *ledger, const CaseSource *source, const Judgement *judgement)
{
    bool inconclusive = *judgement->doubt && !judgement->hit_count && !judgement->is_known;
    if (inconclusive && !ledger->inconclusive++) {
        g_free(ledger->doubt);
        ledger->doubt = g_strdup(judgement->doubt);
    }
    for (FuzzTrait trait = 0; trait < TRAIT_COUNT && !inconclusive; trait++)
        ledger->coverage[trait] += judgement->traits >> trait & 1;
    learn_features(ledger, source, judgement);
    ledger->changed += judgement->is_changed && !inconclusive;
    ledger->known += judgement->is_known;
    ledger->kernels++;
    ledger->next++;
    ledger->next_hit = 0;
}
