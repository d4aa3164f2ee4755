#include "programs/wavesim/fuzz_report.h"

#include "analysis/fuzz/folder.h"
#include "ir/text.h"
#include "programs/wavesim/interrupt.h"
#include "programs/wavesim/output.h"

#include <inttypes.h>

enum { LINE_WIDTH = 100 };

char *describe_group(const Group *group)
{
    g_autofree char *traits = traits_describe(group->traits);
    return g_strconcat(group->kind, *group->pass ? " by " : "", group->pass,
                       *group->symptom ? ": " : "", group->symptom, *traits ? " (" : "", traits,
                       *traits ? ")" : "", *group->known_bug ? ", like " : "", group->known_bug,
                       NULL);
}

static char *replay_of(const Campaign *campaign, const Group *group)
{
    g_autofree char *path = folder_finding_path(campaign->folder, group->file);
    g_autofree char *word = text_shell_word(path);
    return g_strconcat("wavesim ", replay_command(&campaign->subject), *path == '-' ? " ./" : " ",
                       word, group->options, NULL);
}

static json_t *similar_files(const Campaign *campaign, const Group *group)
{
    json_t *paths = json_array();
    g_auto(GStrv) files = g_strsplit(group->similar, " ", -1);
    for (char **file = files; *file; file++) {
        g_autofree char *path = folder_finding_path(campaign->folder, *file);
        json_array_append_new(paths, json_text(path));
    }
    return paths;
}

static json_t *group_json(const Campaign *campaign, const Group *group)
{
    g_autofree char *path = folder_finding_path(campaign->folder, group->file);
    g_autofree char *replay = replay_of(campaign, group);
    return json_pack("{ss so sI ss ss* so sI ss so ss* so}", "kind", group->kind, "file",
                     json_text(path), "count", (json_int_t)group->count, "symptom", group->symptom,
                     "pass", *group->pass ? group->pass : NULL, "traits",
                     traits_json(group->traits), "instructions", (json_int_t)group->instructions,
                     "message", group->message, "replay", json_text(replay), "known_bug",
                     *group->known_bug ? group->known_bug : NULL, "similar",
                     similar_files(campaign, group));
}

bool campaign_counts_changes(const Campaign *campaign)
{
    return campaign->subject.passes || subject_is_backend(&campaign->subject);
}

void campaign_print_json(const Campaign *campaign, const Ledger *total)
{
    Compiler *compiler = campaign->subject.compiler;
    json_t *findings = json_array();
    for (guint i = 0; i < total->groups->len; i++)
        json_array_append_new(findings, group_json(campaign, total->groups->pdata[i]));
    json_auto_t *object = json_pack(
        "{si sI sI so sI sf so so so sb s{so so} s{sf sf sf}}", "schema", 1, "kernels",
        (json_int_t)total->kernels, "inconclusive", (json_int_t)total->inconclusive, "changed",
        campaign_counts_changes(campaign) ? json_integer((json_int_t)total->changed) : json_null(),
        "known", (json_int_t)total->known, "seconds", total->seconds, "findings", findings,
        "coverage", coverage_json(total), "favoured",
        campaign->count ? traits_json(campaign->subject.profile.favoured) : json_null(),
        "interrupted", interrupt_has_come(campaign->interrupt), "compiler", "name",
        json_text(compiler_name(compiler)), "version", json_text(compiler_version(compiler)),
        "processor_seconds", "judging", campaign->times->judging, "compiler",
        campaign->times->compiler, "shrinking", campaign->times->shrinking);
    json_dumpf(object, stdout, JSON_ENSURE_ASCII | JSON_REAL_PRECISION(6));
    putchar('\n');
}

static void print_coverage(const Ledger *total, bool covered)
{
    const char *lead = covered ? "kernels with each trait:" : "never covered:";
    size_t column = 0;
    for (FuzzTrait trait = 0; trait < TRAIT_COUNT; trait++) {
        if ((total->coverage[trait] > 0) != covered)
            continue;
        g_autofree char *item = g_strdup_printf(covered ? " %s %" PRIu64 : " %s", trait_name(trait),
                                                total->coverage[trait]);
        column += printf("%s", column ? "," : lead);
        if (column + strlen(item) >= LINE_WIDTH)
            column = printf("\n ") - 1;
        column += printf("%s", item);
    }
    fputs(column ? "\n" : "", stdout);
}

static void print_reach(const Campaign *campaign, const Ledger *total)
{
    const FuzzSubject *subject = &campaign->subject;
    g_autofree char *favoured = traits_describe(subject->profile.favoured);
    if (!subject->corpus) {
        print_coverage(total, true);
        print_coverage(total, false);
    }
    if (total->shard < total->shard_count)
        printf("only %" PRIu64 " of the %" PRIu64 " shards have begun\n", total->shard,
               total->shard_count);
    if (*favoured)
        printf("favoured, since the passes react to them: %s\n", favoured);
    if (campaign_counts_changes(campaign))
        printf("%s %" PRIu64 " of the %" PRIu64 " kernels that could be judged%s\n",
               subject->passes ? "the passes changed" : "llc compiled", total->changed,
               total->kernels - total->inconclusive,
               total->uncounted ? "; an earlier wavesim did not count its share"
               : total->changed ? ""
                                : ", so nothing was tested");
    if (subject->baseline)
        print_safely(stdout, "the baseline %s gets %" PRIu64 " kernel%s wrong too\n",
                     compiler_name(subject->baseline), total->known, plural(total->known));
}

void campaign_print_text(const Campaign *campaign, const Ledger *total)
{
    uint64_t findings = 0;
    for (guint i = 0; i < total->groups->len; i++) {
        const Group *group = total->groups->pdata[i];
        g_autofree char *description = describe_group(group), *replay = replay_of(campaign, group);
        print_safely(stdout,
                     "%s\n  seen %" PRIu64 " time%s, shrunk to %" PRIu64
                     " instructions\n  replay: %s\n",
                     description, group->count, plural(group->count), group->instructions, replay);
        findings += group->count;
    }
    print_reach(campaign, total);
    if (total->inconclusive)
        print_safely(stdout, "the first inconclusive kernel: %s\n", total->doubt);
    g_autofree char *compiler = compiler_describe(campaign->subject.compiler);
    print_safely(stdout,
                 "%" PRIu64 " kernel%s against %s in %.1f s: %" PRIu64 " finding%s in %u group%s, "
                 "%" PRIu64 " inconclusive\n",
                 total->kernels, plural(total->kernels), compiler, total->seconds, findings,
                 plural(findings), total->groups->len, plural(total->groups->len),
                 total->inconclusive);
    if (interrupt_has_come(campaign->interrupt))
        puts("interrupted; the same command goes on from here");
}
