#include "analysis/fuzz/reproducer.h"

#include "ir/text.h"

#include <inttypes.h>

enum { NAME_CHARACTERS = 60 };

// What can set one false verdict apart from another in the same place. The rest is incidental.
#define VERDICT_TRAITS (WITH(NEST) | WITH(IRREDUCIBLE) | WITH(UNDEF) | WITH(WHOLE_WAVE))

// The shrinker cannot take these out, so they say nothing about a bug.
#define LASTING_TRAITS (WITH(SHADER) | WITH(WAVE32))

void reproducer_describe(Reproducer *reproducer, const FuzzSubject *subject, FuzzKernel *kernel,
                         const FuzzHit *hit)
{
    Liveness live;
    kernel_liveness(kernel, &live);
    g_autofree char *text = kernels_print(&kernel, 1);
    bool is_verdict = !subject_runs_passes(subject) && hit->kind == FINDING_FALSE_UNIFORM;
    reproducer->hit = *hit;
    reproducer->traits = kernel_traits(kernel) & (is_verdict ? VERDICT_TRAITS : ~LASTING_TRAITS);
    reproducer->instructions = live.instructions;
    g_strlcpy(reproducer->text, text, sizeof reproducer->text);
}

const char *replay_command(bool runs_passes)
{
    return runs_passes ? "diff" : "check";
}

static void append_option(GString *options, const char *name, const char *value)
{
    g_autofree char *word = text_shell_word(value);
    g_string_append_printf(options, " --%s %s", name, word);
}

char *replay_options(const FuzzSubject *subject, const FuzzHit *hit)
{
    GString *options = g_string_new(NULL);
    if (subject->compiler->opt)
        append_option(options, "opt", compiler_name(subject->compiler));
    else
        g_string_append(options, " --builtin");
    for (char *const *flag = compiler_flags(subject->compiler); *flag; flag++)
        append_option(options, "opt-flag", *flag);
    if (subject->passes)
        append_option(options, "passes", subject->passes);
    if (subject->scalarize)
        g_string_append(options, " --scalarize");
    if (hit->kind == FINDING_HANG)
        g_string_append_printf(options, " --timeout %u", subject->timeout);
    const uint32_t *block = subject->trials.spec.block;
    g_string_append_printf(options, block[1] > 1 ? " --block %u,%u" : " --block %u", block[0],
                           block[1]);
    if (subject->trials.max_steps != DEFAULT_TRIAL_STEPS)
        g_string_append_printf(options, " --max-steps %" PRIu64, subject->trials.max_steps);
    g_string_append_printf(options, " --seed %" PRIu64 " --runs 1", hit->seed);
    return g_string_free(options, false);
}

char *reproducer_name(const FuzzHit *hit, uint64_t number, unsigned position)
{
    g_autofree char *words =
        g_strjoin(" ", finding_kind_name(hit->kind), *hit->pass ? hit->pass : hit->symptom, NULL);
    g_auto(GStrv) parts =
        g_regex_split_simple("(?:[^a-zA-Z0-9]|\\b(?:an?|s|llvm|amdgcn)\\b)+", words, 0, 0);
    GString *name = g_string_new(NULL);
    for (char **part = parts; *part && name->len + strlen(*part) < NAME_CHARACTERS; part++)
        if (**part)
            g_string_append_printf(name, "%s-", *part);
    g_string_append_printf(name, "%" PRIu64 "%.*s.ll", number, position > 0,
                           (char[]){(char)('a' + position)});
    return g_string_free(name, false);
}

char *reproducer_text(const FuzzSubject *subject, const Reproducer *reproducer, const char *name,
                      uint64_t campaign_seed, uint64_t number)
{
    const FuzzHit *hit = &reproducer->hit;
    const char *command = replay_command(subject_runs_passes(subject));
    g_autofree char *options = replay_options(subject, hit);
    g_autofree char *description = compiler_describe(subject->compiler);
    g_autofree char *compiler = g_strdelimit(text_printable(description), "\n", ' ');
    g_autoptr(GString) run = g_string_new(options);
    g_string_replace(run, "%", "%%", 0);
    g_autoptr(GString) notes = g_string_new(NULL);
    g_string_append_printf(notes, "; %s: %s\n", finding_kind_name(hit->kind), hit->message);
    if (*hit->pass)
        g_string_append_printf(notes, "; Guilty pass: %s\n", hit->pass);
    g_string_append_printf(notes,
                           "; Compiler: %s\n"
                           "; Origin: wavesim " WAVESIM_VERSION " (generator %d), seed %" PRIu64
                           ", kernel %" PRIu64 "\n"
                           "; Replay: wavesim %s %s%s\n",
                           compiler, GENERATOR_VERSION, campaign_seed, number, command, name,
                           options);
    // lit obeys this word wherever it stands, and a compiler's message could hold it.
    g_string_replace(notes, "RUN:", "RUN :", 0);
    return g_strdup_printf("; RUN: wavesim %s %%s%s\n;\n%s\n%s", command, run->str, notes->str,
                           reproducer->text);
}
