// wavesim fuzz
#include "analysis/fuzz/campaign.h"
#include "analysis/fuzz/folder.h"
#include "programs/wavesim/fuzz_report.h"
#include "programs/wavesim/inputs.h"
#include "programs/wavesim/interrupt.h"
#include "programs/wavesim/output.h"

#include <inttypes.h>
#include <unistd.h>

enum { DEFAULT_SECONDS = 60, DEFAULT_LLC_SECONDS = 10, SECONDS_BETWEEN_LOG_LINES = 10 };

typedef struct {
    uint64_t number, count; // zeros without --shard
} Shard;

typedef struct {
    const char *folder;
    bool on_terminal; // one line is then written over and over
    gint64 last_line;
} Progress;

static bool parse_shard(const char *text, Shard *shard, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text ? text : "", "/", -1);
    return !text ||
           (g_strv_length(parts) == 2 &&
            g_ascii_string_to_unsigned(parts[1], 10, 1, MAX_SHARDS, &shard->count, NULL) &&
            g_ascii_string_to_unsigned(parts[0], 10, 1, shard->count, &shard->number, NULL)) ||
           error_fail(error, ERROR_USAGE,
                      "--shard %s: expected K/N with K from 1 to N, such as 2/8", text);
}

static void erase_progress(const Progress *progress)
{
    fputs(progress->on_terminal ? "\r\033[K" : "", stderr);
}

static void show_progress(void *context, const Ledger *ledger, const Group *found)
{
    Progress *progress = context;
    gint64 now = g_get_monotonic_time();
    erase_progress(progress);
    if (found) {
        g_autofree char *description = describe_group(found);
        g_autofree char *path = folder_finding_path(progress->folder, found->file);
        print_safely(stderr, "found %s: %s\n", path, description);
    }
    if (!progress->on_terminal &&
        now - progress->last_line < SECONDS_BETWEEN_LOG_LINES * G_USEC_PER_SEC)
        return;
    progress->last_line = now;
    fprintf(stderr,
            "%.0f s: %" PRIu64 " kernels, %" PRIu64 " inconclusive, %u group%s of findings%s",
            ledger->seconds, ledger->kernels, ledger->inconclusive, ledger->groups->len,
            plural(ledger->groups->len), progress->on_terminal ? "" : "\n");
}

// Runs the shard, or without one each of the folder's shards in turn. Returns their sum, whose
// `shard` and `shard_count` say how many of how many have begun.
static Ledger *run_shards(const Campaign *campaign, Shard shard, GError **error)
{
    json_auto_t *settings = campaign_settings(campaign);
    bool runs = campaign->count > 0;
    g_autoptr(GPtrArray) before = folder_read(campaign->folder, settings, shard.count, error);
    if (!before)
        return NULL;
    if (!runs && !before->len) {
        error_fail(error, ERROR_USAGE, "%s: no campaign is here for --count 0 to report on",
                   campaign->folder);
        return NULL;
    }
    uint64_t count = before->len ? ((Ledger *)before->pdata[0])->shard_count : MAX(shard.count, 1);
    for (uint64_t number = 1; runs && number <= count; number++) {
        Campaign turn = *campaign;
        gint64 now = g_get_monotonic_time();
        if (!shard.number)
            turn.deadline = now + (campaign->deadline - now) / (gint64)(count - number + 1);
        if ((!shard.number || number == shard.number) && !campaign_run(&turn, number, count, error))
            return NULL;
    }
    g_autoptr(GPtrArray) after = folder_read(campaign->folder, settings, count, error);
    Ledger *total =
        after ? ledger_new(settings, shard.number ? 1 : after->len, shard.number ? 1 : count)
              : NULL;
    for (guint i = 0; after && i < after->len; i++)
        if (!shard.number || ((Ledger *)after->pdata[i])->shard == shard.number)
            ledger_merge(total, after->pdata[i]);
    return total;
}

static bool parse_traits(const char *option, char *const *values, FuzzTraits *traits,
                         GError **error)
{
    for (; values && *values; values++) {
        g_auto(GStrv) names = g_strsplit(*values, ",", -1);
        char **name = names;
        for (; *name && trait_named(g_strstrip(*name)); name++)
            *traits |= trait_named(*name);
        if (!*name && name != names)
            continue;
        g_autofree char *all = traits_describe(WITH(COUNT) - 1);
        return error_fail(error, ERROR_USAGE, "--%s %s: no trait is called '%s'; they are %s",
                          option, *values, *name ? *name : "", all);
    }
    return true;
}

static bool choose_traits(const Options *options, Campaign *campaign, GError **error)
{
    FuzzProfile *profile = &campaign->subject.profile;
    if (!parse_traits("with", options->with, &campaign->with, error) ||
        !parse_traits("without", options->without, &campaign->without, error))
        return false;
    profile->required = campaign->with;
    profile->forbidden = campaign->without;
    return !options->corpus || !((campaign->with | campaign->without) & ~WITH(GLOBAL_ISEL)) ||
           error_fail(error, ERROR_USAGE,
                      "with --corpus, whose files decide what the kernels have, only global-isel "
                      "can be switched");
}

static bool prepare(const Options *options, Campaign *campaign, GError **error)
{
    uint64_t seconds =
        options->time || options_given(options, "count") ? options->time : DEFAULT_SECONDS;
    FuzzSubject *subject = &campaign->subject;
    campaign->count = options_given(options, "count") ? options->count : UINT64_MAX;
    campaign->deadline =
        seconds ? g_get_monotonic_time() + (gint64)seconds * G_USEC_PER_SEC : G_MAXINT64;
    subject->trials.depth = TRIALS_BARE;
    if (!options->runs)
        subject->trials.runs = options->backend || options->corpus ? BACKEND_RUNS : FUZZ_RUNS;
    // A module that takes longer is split up, so a slow llc still gets through.
    if (options->backend && !options->timeout)
        subject->llc_timeout = DEFAULT_LLC_SECONDS;
    if (options->compile.level && !options->backend && !options->corpus)
        return error_fail(error, ERROR_USAGE,
                          "-O needs --backend or --corpus; for opt, give --passes 'default<O2>'");
    if ((options->compile.defines || options->compile.includes || options->compile.flags) &&
        !options->corpus)
        return error_fail(error, ERROR_USAGE,
                          "-D, -I and --cflag are for the source files of --corpus");
    // Nobody reads the stack dump of a crashing opt, and naming its frames takes seconds.
    g_setenv("LLVM_DISABLE_SYMBOLIZATION", "1", false);
    compiler_version(subject->compiler);
    if (!choose_traits(options, campaign, error) || !subject_prepare(subject, options->mcpu, error))
        return false;
    if (campaign->count > PLAIN_KERNELS)
        subject_choose_traits(subject, campaign->seed);
    return true;
}

static IrModule *load_corpus_file(const void *options, const char *path, GError **error)
{
    return load_module(options, path, error);
}

static void append_options(GString *text, const char *option, char *const *values)
{
    for (; values && *values; values++)
        g_string_append_printf(text, "%s%s", option, *values);
}

// The paths are borrowed from `files`. Returns the digest, with how source is compiled; free it
// with g_free.
static char *open_corpus(const Options *options, const GArray *files, Corpus *corpus,
                         GError **error)
{
    *corpus = (Corpus){g_new0(char *, files->len + 1), load_corpus_file, options};
    for (guint i = 0; i < files->len; i++)
        corpus->paths[i] = g_array_index(files, InputFile, i).path;
    const CompileOptions *compile = &options->compile;
    g_autofree char *digest = files->len ? corpus_digest(corpus, error) : NULL;
    if (digest) {
        GString *text = g_string_new(digest);
        append_options(text, " -O", (char *[]){options->backend ? NULL : compile->level, NULL});
        append_options(text, " -D", compile->defines);
        append_options(text, " -I", compile->includes);
        append_options(text, " ", compile->flags);
        g_autofree char *whole = g_string_free(text, false);
        return g_utf8_make_valid(whole, -1);
    }
    if (!files->len)
        error_fail(error, ERROR_INPUT, "%s: no IR, OpenCL or HIP file is in this folder",
                   options->corpus);
    return NULL;
}

// Some kernels are always inconclusive. That says something about the campaign only if most are.
static ExitStatus status_of(const Campaign *campaign, Shard shard, const Ledger *total)
{
    bool has_share = !shard.number || (shard.number - 1) * BATCH_KERNELS < campaign->count;
    if (total->groups->len)
        return EXIT_FINDING;
    bool is_idle = campaign_counts_changes(campaign) && !total->changed && !total->uncounted;
    return interrupt_has_come(campaign->interrupt) || total->shard < total->shard_count ||
                   (has_share && (is_idle || 2 * total->inconclusive >= total->kernels))
               ? EXIT_INCONCLUSIVE
               : EXIT_NOTHING_FOUND;
}

static ExitStatus run_campaign(const Options *options, Campaign *campaign, Shard shard)
{
    g_autoptr(GError) error = NULL;
    if (!prepare(options, campaign, &error))
        return output_failure(options, error);
    Progress progress = {options->out, wants_colour(stderr), g_get_monotonic_time()};
    campaign->progress = show_progress;
    campaign->context = &progress;
    campaign->interrupt = interrupt_watch();
    g_autoptr(Ledger) total = run_shards(campaign, shard, &error);
    erase_progress(&progress);
    if (!total)
        return output_failure(options, error);
    (options->json ? campaign_print_json : campaign_print_text)(campaign, total);
    return status_of(campaign, shard, total);
}

static ExitStatus fuzz(const Options *options)
{
    g_autoptr(GError) error = NULL;
    Shard shard = {0};
    if (!options->out || !*options->out)
        error_fail(&error, ERROR_USAGE,
                   "give --out DIR, the folder for the campaign and its findings");
    g_autoptr(Compiler) compiler = !error && parse_shard(options->shard, &shard, &error)
                                       ? options_compiler(options, &error)
                                       : NULL;
    g_autoptr(Compiler) baseline = NULL;
    if (!compiler || !options_baseline(options, &baseline, &error))
        return output_failure(options, error);
    g_autoptr(GArray) files = options->corpus ? list_folder(options->corpus) : NULL;
    Corpus corpus = {0};
    g_autofree char *digest = files ? open_corpus(options, files, &corpus, &error) : NULL;
    g_autofree char **paths = corpus.paths;
    if (error)
        return output_failure(options, error);
    Campaign campaign = {.subject = {compiler, baseline, options->passes, options->scalarize,
                                     paths ? &corpus : NULL, options_timeout(options),
                                     .trials = options_trials(options)},
                         .seed = options->seed,
                         .corpus = digest,
                         .folder = options->out,
                         .jobs = options->jobs,
                         .times = &(CampaignTimes){0}};
    return run_campaign(options, &campaign, shard);
}

const Command fuzz_command = {
    .name = "fuzz",
    .synopsis = "--out DIR",
    .summary = "Run check or diff on generated kernels, and shrink those that fail.",
    .example = "wavesim fuzz --out campaign --passes structurizecfg --time 60",
    .options = "opt opt-flag builtin " BACKEND_OPTIONS SOURCE_OPTIONS
               "baseline timeout mcpu seed runs max-steps jobs passes scalarize "
               "corpus with without out count time shard json",
    .run = fuzz,
};
