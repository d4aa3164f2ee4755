#include "analysis/triage/known_bugs.h"

#include "analysis/compiler/llc.h"
#include "analysis/triage/fingerprint.h"
#include "analysis/triage/symptom.h"
#include "ir/target.h"

static bool has_match(char *const *words, const char *patterns)
{
    g_auto(GStrv) choices = g_strsplit(patterns, "|", -1);
    for (char **choice = choices; *choice; choice++)
        for (char *const *word = words; *word; word++)
            if (g_pattern_match_simple(*choice, *word))
                return true;
    return false;
}

static bool has_marks(char *const *words, const KnownBug *bug)
{
    if (!strstr(bug->marks, "kind:") && has_match(words, "kind:crash|kind:hang|kind:invalid-ir"))
        return false;
    g_auto(GStrv) marks = g_strsplit(bug->marks, " ", -1);
    for (char **mark = marks; *mark; mark++)
        if (has_match(words, *mark + (**mark == '!')) == (**mark == '!'))
            return false;
    return true;
}

// Inside default<O3>, LLVM names a pass as its class: InstCombinePass.
static void add_pass(WordSet *words, const Finding *finding)
{
    const char *pass = json_string_value(json_object_get(finding->facts, "pass"));
    g_autofree char *lower = g_ascii_strdown(pass ? pass : "none", -1);
    words_add(words, "pass:%s", lower);
}

static void add_mnemonics(WordSet *words, const Report *report)
{
    g_auto(GStrv) mnemonics = g_strsplit(report->code_words ? report->code_words : "", " ", -1);
    for (char **mnemonic = mnemonics; *mnemonic; mnemonic++)
        words_add(words, "=%s", *mnemonic);
}

static const KnownBug *find_bug(WordSet *words, unsigned version)
{
    g_autofree char **list = (char **)g_hash_table_get_keys_as_array(words, NULL);
    for (const KnownBug *bug = known_bugs; bug->name; bug++)
        if ((!bug->fixed || version < bug->fixed) && has_marks(list, bug))
            return bug;
    return NULL;
}

static void note_finding(const IrFunction *entry, Compiler *compiler, const Verdicts *verdicts,
                         const Report *report, Finding *finding)
{
    bool is_llc = compiler->kind == COMPILER_LLC;
    g_autoptr(WordSet) words = words_new();
    g_autofree char *symptom = symptom_of(entry->module, verdicts, finding);
    fingerprint_add(words, entry, finding);
    words_add(words, "kind:%s", finding_kind_name(finding->kind));
    words_add(words, "at:%s", symptom);
    words_add(words, "gpu:gfx%x", ir_target(entry).gfx);
    words_add(words, "wave:%u", ir_target(entry).wave_size);
    words_add(words, is_llc ? "llc" : "opt");
    add_pass(words, finding);
    if (is_llc)
        add_mnemonics(words, report);
    if (is_llc && llc_uses_global_isel(compiler->llc))
        words_add(words, "global-isel");
    g_autofree char *fingerprint = words_print(words);
    json_object_set_new(finding->facts, "fingerprint", json_string(fingerprint));
    const KnownBug *bug = find_bug(words, strtoul(compiler_version(compiler), NULL, 10));
    if (!bug)
        return;
    json_object_set_new(finding->facts, "known_bug", json_string(bug->name));
    finding_remark(finding, NO_SITE, "this looks like %s in wavesim's list of LLVM bugs",
                   bug->name);
}

void note_known_bugs(const IrModule *module, Compiler *compiler, const Verdicts *verdicts,
                     const GPtrArray *reports)
{
    if (!compiler || (compiler->kind != COMPILER_OPT && compiler->kind != COMPILER_LLC))
        return;
    for (guint i = 0; i < reports->len; i++) {
        const Report *report = reports->pdata[i];
        const IrFunction *function =
            report->findings->len ? ir_module_find(module, report->symbol) : NULL;
        for (guint j = 0; function && j < report->findings->len; j++)
            note_finding(function, compiler, verdicts, report, report->findings->pdata[j]);
    }
}
