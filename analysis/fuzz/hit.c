#include "analysis/fuzz/hit.h"

#include "analysis/triage/fingerprint.h"
#include "analysis/triage/symptom.h"

void copy_ascii(char *target, const char *text, size_t size)
{
    g_strlcpy(target, text ? text : "", size);
    for (; *target; target++)
        *target = g_ascii_isprint(*target) ? *target : ' ';
}

static const char *fact_of(const json_t *facts, const char *name)
{
    return json_string_value(json_object_get(facts, name));
}

static void describe_outputs(FuzzHit *hit, const Finding *finding)
{
    const json_t *facts = finding->facts, *lanes = json_object_get(facts, "lanes");
    const json_t *first = json_array_get(lanes, 0), *second = json_array_get(lanes, 1);
    g_autofree char *right = NULL, *wrong = NULL;
    if (fact_of(facts, "buffer")) {
        json_int_t element = json_integer_value(json_object_get(facts, "element"));
        right = g_strdup_printf("%s[%lld] = %s", fact_of(facts, "buffer"), element,
                                fact_of(facts, "before"));
        wrong = g_strdup_printf("%s[%lld] = %s", fact_of(facts, "buffer"), element,
                                fact_of(facts, "after"));
    } else if (finding->kind == FINDING_FALSE_UNIFORM && lanes) {
        right = g_strdup_printf(
            "divergent, since lane %lld holds %s and lane %lld holds %s",
            json_integer_value(json_object_get(first, "lane")), fact_of(first, "value"),
            json_integer_value(json_object_get(second, "lane")), fact_of(second, "value"));
        wrong = g_strdup("uniform");
    }
    COPY_TEXT(hit->right, right);
    COPY_TEXT(hit->wrong, wrong);
}

FuzzHit hit_of_finding(LlcChoice choice, const IrFunction *entry, const Verdicts *verdicts,
                       const Finding *finding)
{
    const json_t *lane = json_object_get(finding->facts, "lane");
    FuzzHit hit = {finding->kind,  .seed = finding->input.seed,
                   choice,         json_object_get(finding->facts, "wave") != NULL,
                   finding->place, json_integer_value(lane)};
    g_autofree char *symptom = symptom_of(entry->module, verdicts, finding);
    g_autoptr(WordSet) words = words_new();
    if (!verdicts && !hit_is_failure(&hit)) {
        // Waits are placed last, whatever the code computes.
        if (finding->kind != FINDING_MISSING_WAIT)
            fingerprint_add(words, entry, finding);
        words_add(words, "kind:%s", finding_kind_name(finding->kind));
    }
    g_autofree char *fingerprint = words_print(words);
    COPY_TEXT(hit.symptom, symptom);
    COPY_TEXT(hit.fingerprint, fingerprint);
    COPY_TEXT(hit.message, finding_message(finding));
    COPY_TEXT(hit.pass, fact_of(finding->facts, "pass"));
    COPY_TEXT(hit.known_bug, fact_of(finding->facts, "known_bug"));
    describe_outputs(&hit, finding);
    return hit;
}
