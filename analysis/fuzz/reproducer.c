#include "analysis/fuzz/reproducer.h"

#include "analysis/backend/entry.h"
#include "analysis/compiler/pipeline.h"
#include "analysis/fuzz/work_item.h"
#include "ir/libraries.h"
#include "ir/text.h"

#include <inttypes.h>

enum { NAME_CHARACTERS = 60 };

// What can set one false verdict apart from another in the same place. The rest is incidental.
#define VERDICT_TRAITS (WITH(NEST) | WITH(IRREDUCIBLE) | WITH(UNDEF) | WITH(WHOLE_WAVE))

// The shrinker cannot take these out, so they say nothing about a bug.
#define LASTING_TRAITS (WITH(SHADER) | WITH(WAVE32))

static void append_word(GString *command, const char *word)
{
    g_autofree char *quoted = text_shell_word(word);
    g_string_append_printf(command, "%s ", quoted);
}

static void append_flags(GString *command, const char *option, const FuzzSubject *subject,
                         const FuzzHit *hit)
{
    g_auto(GStrv) flags = subject_flags(subject->compiler, hit->choice);
    for (char **flag = flags; *flag; flag++) {
        g_autofree char *word = text_shell_word(*flag);
        g_string_append_printf(command, " %s%s", option, word);
    }
}

// What makes the wrong code or verdicts without wavesim.
static void describe_command(Reproducer *reproducer, const FuzzSubject *subject,
                             const IrFunction *entry)
{
    g_autoptr(GString) command = g_string_new(NULL);
    g_autofree char *cpu = ir_string_attribute(entry->llvm, "target-cpu");
    append_word(command, compiler_name(subject->compiler));
    g_string_append_printf(command, "-mtriple=amdgcn-amd-%s",
                           subject_is_backend(subject) && entry_is_for_graphics(entry) ? "amdpal"
                                                                                       : "amdhsa");
    if (cpu)
        g_string_append_printf(command, " -mcpu=%s", cpu);
    append_flags(command, "", subject, &reproducer->hit);
    g_string_append(command, subject_is_backend(subject) ? " -o - " : " -S ");
    g_auto(GStrv) passes = pipeline_split(subject->passes ? subject->passes : "print<uniformity>");
    g_autofree char *list = g_strjoinv(",", passes), *option = g_strconcat("-passes=", list, NULL);
    if (!subject_is_backend(subject))
        append_word(command, option);
    g_strlcpy(reproducer->command, command->str, sizeof reproducer->command);
}

// A corpus's case has the traits whose names its fingerprint has.
static FuzzTraits traits_in(const char *fingerprint)
{
    g_auto(GStrv) words = g_strsplit(fingerprint, " ", -1);
    FuzzTraits traits = 0;
    for (char **word = words; *word; word++)
        traits |= trait_named(*word + (**word == '~'));
    return traits;
}

void reproducer_describe(Reproducer *reproducer, const FuzzSubject *subject, const char *text,
                         FuzzTraits traits, const FuzzHit *hit)
{
    bool is_verdict =
        subject->profile.purpose == TESTS_VERDICTS && hit->kind == FINDING_FALSE_UNIFORM;
    traits |= (subject->corpus ? traits_in(hit->fingerprint) : 0) |
              (hit->choice.global_isel ? WITH(GLOBAL_ISEL) : 0);
    reproducer->hit = *hit;
    reproducer->traits = traits & (is_verdict ? VERDICT_TRAITS : ~LASTING_TRAITS);
    g_strlcpy(reproducer->text, text, sizeof reproducer->text);
    g_autoptr(IrModule) module = ir_module_parse_text("", text, NULL, NULL);
    const IrFunction *entry = module ? ir_module_find(module, "k") : NULL;
    if (!entry)
        return;
    for (uint32_t i = 0; i < module->function_count; i++)
        reproducer->instructions +=
            module->functions[i]->value_count - module->functions[i]->argument_count;
    if (compiler_tool(subject->compiler))
        describe_command(reproducer, subject, entry);
    g_autofree char *input = hit->has_item && ir_link_libraries(module, NULL)
                                 ? describe_work_item(ir_module_find(module, "k"), &subject->trials,
                                                      hit->seed, hit->place, hit->lane)
                                 : NULL;
    g_strlcpy(reproducer->input, input ? input : "", sizeof reproducer->input);
}

const char *replay_command(const FuzzSubject *subject)
{
    return subject->profile.purpose == TESTS_VERDICTS ? "check" : "diff";
}

static void append_option(GString *options, const char *name, const char *value)
{
    g_autofree char *word = text_shell_word(value);
    g_string_append_printf(options, " --%s %s", name, word);
}

char *replay_options(const FuzzSubject *subject, const FuzzHit *hit)
{
    GString *options = g_string_new(NULL);
    bool is_backend = subject_is_backend(subject);
    if (compiler_tool(subject->compiler))
        append_option(options, is_backend ? "llc" : "opt", compiler_name(subject->compiler));
    else
        g_string_append(options, " --builtin");
    append_flags(options, is_backend ? "--llc-flag=" : "--opt-flag ", subject, hit);
    if (subject->passes)
        append_option(options, "passes", subject->passes);
    if (subject->scalarize)
        g_string_append(options, " --scalarize");
    if (hit->kind == FINDING_HANG)
        g_string_append_printf(options, " --timeout %u", subject_time_limit(subject));
    const uint32_t *block = subject->trials.spec.block;
    if (block[0])
        g_string_append_printf(options, block[1] > 1 ? " --block %u,%u" : " --block %u", block[0],
                               block[1]);
    if (subject->trials.max_steps != DEFAULT_TRIAL_STEPS)
        g_string_append_printf(options, " --max-steps %" PRIu64, subject->trials.max_steps);
    g_string_append_printf(options, " --seed %" PRIu64 " --runs 1", hit->seed);
    return g_string_free(options, false);
}

char *reproducer_name(const FuzzHit *hit, uint64_t number, unsigned position)
{
    g_autofree char *words = g_strjoin(" ", finding_kind_name(hit->kind),
                                       *hit->known_bug ? hit->known_bug
                                       : *hit->pass    ? hit->pass
                                                       : hit->symptom,
                                       NULL);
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

// Adds a comment, unless it has no text.
static void add_note(GString *notes, const char *label, const char *text, const char *more)
{
    g_autofree char *line = g_strdelimit(text_printable(text), "\n", ' ');
    if (*text)
        g_string_append_printf(notes, "; %s: %s%s\n", label, line, more);
}

static void add_compiler(GString *notes, const char *label, Compiler *compiler)
{
    g_autofree char *description = compiler ? compiler_describe(compiler) : g_strdup("");
    add_note(notes, label, description, "");
}

char *reproducer_text(const FuzzSubject *subject, const Reproducer *reproducer, const char *name,
                      uint64_t campaign_seed, uint64_t number)
{
    const FuzzHit *hit = &reproducer->hit;
    const char *command = replay_command(subject);
    g_autofree char *options = replay_options(subject, hit);
    g_autoptr(GString) run = g_string_new(options), notes = g_string_new(NULL);
    g_string_replace(run, "%", "%%", 0);
    add_note(notes, finding_kind_name(hit->kind), hit->message, "");
    add_note(notes, "Input", reproducer->input, "");
    add_note(notes, "Right", hit->right, "");
    add_note(notes, "Wrong", hit->wrong, "");
    add_note(notes, "Guilty pass",
             *hit->pass || !subject_is_backend(subject) || hit_is_failure(hit)
                 ? hit->pass
                 : "instruction selection, or another that cannot be skipped",
             "");
    add_note(notes, "Looks like", hit->known_bug, ", in wavesim's list of LLVM bugs");
    add_compiler(notes, "Compiler", subject->compiler);
    add_compiler(notes, "Baseline", subject->baseline);
    add_note(notes, "Command", reproducer->command, name);
    add_note(notes, "Changed from", reproducer->origin, "");
    g_string_append_printf(notes,
                           "; Origin: wavesim " WAVESIM_VERSION " (generator %d), seed %" PRIu64
                           ", kernel %" PRIu64 "\n"
                           "; Replay: wavesim %s %s%s\n",
                           GENERATOR_VERSION, campaign_seed, number, command, name, options);
    // lit obeys this word wherever it stands, and a compiler's message could hold it.
    g_string_replace(notes, "RUN:", "RUN :", 0);
    return g_strdup_printf("; RUN: wavesim %s %%s%s\n;\n%s\n%s", command, run->str, notes->str,
                           reproducer->text);
}
