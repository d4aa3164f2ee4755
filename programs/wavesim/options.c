#include "programs/wavesim/options.h"

#include "programs/wavesim/command.h"
#include "programs/wavesim/option_table.h"
#include "programs/wavesim/output.h"
#include "sim/value/address.h"

#include <inttypes.h>

enum { MAX_JOBS = 1024 };

// clang-format off
const Option option_table[] = {
    {"opt", TAKES_TEXT, FIELD(opt), "PROGRAM", "Test this opt (default: that of wavesim's LLVM)", true},
    {"opt-flag", TAKES_TEXTS, FIELD(opt_flags), "FLAG", "Give every call of opt a flag", true},
    {"builtin", TAKES_NOTHING, FIELD(builtin), NULL, "Test wavesim's own analysis and passes, and no opt", true},
    {"verdicts", TAKES_TEXT, FIELD(verdicts), "FILE", "Take uniformity verdicts from saved print<uniformity> text", true},
    {"backend", TAKES_NOTHING, FIELD(backend), NULL, "Run the machine code that llc makes, with the llc in opt's folder", true},
    {"llc", TAKES_TEXT, FIELD(llc), "PROGRAM", "Like --backend, with this llc", true},
    {"llc-flag", TAKES_TEXTS, FIELD(llc_flags), "FLAG", "Give every call of llc a flag, such as -global-isel", true},
    {"baseline", TAKES_TEXT, FIELD(baseline), "PROGRAM", "An opt or llc from before your change; what it gets wrong too is no finding", true},
    {"timeout", TAKES_NUMBER, FIELD(timeout), "SECONDS", "How long one call of opt or llc may take (default: 30; for llc under fuzz, 10)", true, 1, 1000000},
    {"kernel", TAKES_TEXT, FIELD(kernel), "NAME", "The function to launch"},
    {"mcpu", TAKES_TEXT, FIELD(mcpu), "GPU", "The GPU of functions that name none, such as gfx1100", true},
    {"optimize", TAKES_TEXT, FIELD(compile.level), "LEVEL", "Compile source, and machine code, at -O0, -O1, ... (default: 2)", true, .letter = 'O'},
    {"define", TAKES_TEXTS, FIELD(compile.defines), "NAME[=VALUE]", "Define a macro in source", true, .letter = 'D'},
    {"include", TAKES_TEXTS, FIELD(compile.includes), "FOLDER", "Look for headers here", true, .letter = 'I'},
    {"cflag", TAKES_TEXTS, FIELD(compile.flags), "FLAG", "Give clang a flag, such as -mwavefrontsize64", true},
    {"launch", TAKES_TEXT, FIELD(launch), "CAPTURE", "Take the kernel's name, shape, arguments and memory from a capture", true},
    {"grid", TAKES_SIZE, FIELD(spec.grid), "X[,Y[,Z]]", "The number of workgroups", true},
    {"block", TAKES_SIZE, FIELD(spec.block), "X[,Y[,Z]]", "Work-items in a workgroup", true},
    {"global-size", TAKES_SIZE, FIELD(spec.range.size), "X[,Y[,Z]]", "Work-items in all, in place of --grid; the last workgroups may be partial", true},
    {"global-offset", TAKES_OFFSET, FIELD(spec.range.offset), "X[,Y[,Z]]", "Where OpenCL's global ids start", true},
    {"arg", TAKES_TEXTS, FIELD(spec.arguments), "NAME=VALUE", "An argument, field or variable: a number, TYPE:COUNT[:zero|iota|random], [TYPE:]@PATH, @X.npy or another's name", true},
    {"shared", TAKES_NUMBER, FIELD(spec.dynamic_local_bytes), "BYTES", "The size of extern __shared__ memory (default: 65536)", true, 1, MAX_NARROW_OBJECT_BYTES},
    {"seed", TAKES_NUMBER, FIELD(seed), "N", "The seed for the inputs that you do not give (default: 0)", false, 0, UINT64_MAX},
    {"input", TAKES_TEXT, FIELD(input), "TWEAKS", "Change the seed's inputs; copy this from a finding's replay command"},
    {"randomize", TAKES_TEXT, FIELD(randomize), "N[,N...]", "Make these branches go a random way in each lane", true},
    {"runs", TAKES_NUMBER, FIELD(runs), "N", "Make just N runs of each function, on consecutive seeds", false, 1, UINT32_MAX},
    {"max-steps", TAKES_NUMBER, FIELD(max_steps), "N", "Instructions that one wave may execute", true, 1, INT64_MAX},
    {"jobs", TAKES_NUMBER, FIELD(jobs), "N", "Cores to use (default: all)", false, 1, MAX_JOBS, 'j'},
    {"scalarize", TAKES_NOTHING, FIELD(scalarize), NULL, "Give each value that is called uniform one register for all lanes, as the backend does", true},
    {"strict", TAKES_NOTHING, FIELD(strict), NULL, "Count warnings as findings", true},
    {"passes", TAKES_TEXT, FIELD(passes), "LIST", "The passes to run, as opt's -passes takes them", true},
    {"output", TAKES_TEXT, FIELD(output), "PATH", "Where to write the result", .letter = 'o'},
    {"keep", TAKES_TEXT, FIELD(keep), "DIR", "Save the code from just before and after the first pass that makes it wrong"},
    {"why", TAKES_TEXT, FIELD(why), "VALUE", "Trace this value's divergence back to its source"},
    {"races", TAKES_NOTHING, FIELD(races), NULL, "Look for data races", true},
    {"checker", TAKES_TEXTS, FIELD(checkers), "NAME", "Add a checker, such as races or restrict", true},
    {"check", TAKES_NOTHING, FIELD(check), NULL, "Check opt's uniformity verdicts in each OpenCL launch", true},
    {"profile", TAKES_NOTHING, FIELD(profile), NULL, "Measure lane utilisation, and list the worst branches"},
    {"capture", TAKES_TEXT, FIELD(capture), "DIR", "Save the launches, which other commands then take as FILE"},
    {"report", TAKES_TEXT, FIELD(report), "PATH", "Also write the report as JSON"},
    {"print", TAKES_TEXTS, FIELD(print), "ARG", "Print a buffer or variable"},
    {"no-buffers", TAKES_NOTHING, FIELD(no_buffers), NULL, "Print only the buffers of --print, also in JSON"},
    {"save", TAKES_TEXTS, FIELD(save), "ARG=PATH", "Write a buffer as raw bytes, or as a NumPy array to X.npy"},
    {"expect", TAKES_TEXTS, FIELD(expect), "ARG=PATH", "Compare a buffer with raw bytes or a NumPy array", true},
    {"tolerance", TAKES_TEXT, FIELD(tolerance), "X", "For --expect: how far a float may be off; relative, and absolute below 1", true},
    {"workgroup", TAKES_TEXT, FIELD(workgroup), "X[,Y[,Z]]", "The workgroup to show (default: that of a finding or the worst branch)"},
    {"wave", TAKES_NUMBER, FIELD(wave), "N", "The wave to show, counted from 0 in its workgroup", false, 0, UINT32_MAX},
    {"step", TAKES_NUMBER, FIELD(step), "N", "The step to open on, counted from 0 in the wave", false, 0, UINT32_MAX},
    {"value", TAKES_TEXT, FIELD(value), "NAME", "Show the lanes of a source variable, an IR value or a register, and why they differ"},
    {"svg", TAKES_TEXT, FIELD(svg), "PATH", "Also draw the timeline as a picture"},
    {"unfold", TAKES_NOTHING, FIELD(unfold), NULL, "Show every round of long loops, and all values and lines"},
    {"screenshot", TAKES_TEXT, FIELD(screenshot), "PATH", "Write a .png, .bmp or .svg and open no window"},
    {"out", TAKES_TEXT, FIELD(out), "DIR", "The campaign's folder; one that holds a campaign is resumed"},
    {"count", TAKES_NUMBER, FIELD(count), "N", "Stop at N kernels in all; 0 only reports", false, 0, (uint64_t)1 << 40},
    {"time", TAKES_NUMBER, FIELD(time), "SECONDS", "Stop after this long (default without --count: 60)", false, 1, UINT32_MAX},
    {"shard", TAKES_TEXT, FIELD(shard), "K/N", "Run the Kth of N parts of the campaign"},
    {"corpus", TAKES_TEXT, FIELD(corpus), "DIR", "Test mutated copies of this folder's functions, instead of generated kernels"},
    {"with", TAKES_TEXTS, FIELD(with), "TRAIT", "Give every kernel this trait, such as loop, dpp or half"},
    {"without", TAKES_TEXTS, FIELD(without), "TRAIT", "Give no kernel this trait"},
    {"shows", TAKES_TEXT, FIELD(shows), "FINDING", "Reduce nothing; exit with 1 if FILE shows this finding, else with 0"},
    {"json", TAKES_NOTHING, FIELD(json), NULL, "Print one JSON object"},
};
// clang-format on

enum { OPTION_COUNT = G_N_ELEMENTS(option_table) };
_Static_assert(OPTION_COUNT <= 64, "Options.given has a bit for each");

const size_t option_count = OPTION_COUNT;

void *option_field(const Options *options, const Option *option)
{
    return (char *)options + option->offset;
}

bool command_takes(const Command *command, const char *name)
{
    g_auto(GStrv) names = g_strsplit(command->options, " ", -1);
    return g_strv_contains((const char *const *)names, name);
}

bool options_parse_triple(const char *text, uint32_t least, uint32_t numbers[3])
{
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    guint count = g_strv_length(parts);
    bool valid = count >= 1 && count <= 3;
    for (guint i = 0; valid && i < 3; i++) {
        guint64 number = least;
        valid = i >= count ||
                g_ascii_string_to_unsigned(parts[i], 10, least, UINT32_MAX, &number, NULL);
        numbers[i] = number;
    }
    return valid;
}

static bool parse_size(const Option *option, const char *text, uint32_t size[3], GError **error)
{
    return options_parse_triple(text, 1, size) ||
           error_fail(error, ERROR_USAGE,
                      "--%s %s: expected one to three positive numbers, such as 64 or 16,16",
                      option->name, text);
}

static bool parse_offset(const Option *option, const char *text, uint64_t offset[3], GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    guint count = g_strv_length(parts);
    bool valid = count >= 1 && count <= 3;
    for (guint i = 0; valid && i < count; i++)
        valid = g_ascii_string_to_unsigned(parts[i], 10, 0, UINT64_MAX, &offset[i], NULL);
    return valid || error_fail(error, ERROR_USAGE,
                               "--%s %s: expected one to three whole numbers, such as 128 or 0,16",
                               option->name, text);
}

// The launch has as many dimensions as the longest of its lists has numbers.
static void count_dimensions(const char *text, GlobalRange *range)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    range->dimensions = MAX(range->dimensions, g_strv_length(parts));
}

// Lists of passes are joined. Of other values the last counts, as in LLVM's tools.
static char *merge_values(const Option *option, char **values)
{
    if (option->offset == FIELD(passes))
        return g_strjoinv(",", values);
    const char *last = values[g_strv_length(values) - 1];
    for (char **value = values; value[1]; value++)
        if (!g_str_equal(*value, last))
            print_warning("--%s is given twice; '%s' is used, and '%s' is not", option->name, last,
                          *value);
    return g_strdup(last);
}

static bool convert(Options *options, const Option *option, char **values, GError **error)
{
    g_autofree char *text = merge_values(option, values);
    if (option->takes == TAKES_SIZE || option->takes == TAKES_OFFSET)
        count_dimensions(text, &options->spec.range);
    if (option->takes == TAKES_OFFSET)
        return parse_offset(option, text, option_field(options, option), error);
    if (option->takes == TAKES_SIZE)
        return parse_size(option, text, option_field(options, option), error);
    if (option->takes == TAKES_NUMBER)
        return g_ascii_string_to_unsigned(text, 10, option->least, option->most,
                                          option_field(options, option), NULL) ||
               error_fail(error, ERROR_USAGE,
                          "--%s %s: expected a whole number from %" PRIu64 " to %" PRIu64,
                          option->name, text, option->least, option->most);
    *(char **)option_field(options, option) = g_steal_pointer(&text);
    return true;
}

// Texts are taken as file names, which GLib does not convert from the locale's character set.
static GOptionEntry entry_for(Options *options, const Option *option, char ***unconverted)
{
    bool is_direct = option->takes == TAKES_NOTHING || option->takes == TAKES_TEXTS;
    return (GOptionEntry){option->name,
                          option->letter,
                          0,
                          option->takes == TAKES_NOTHING ? G_OPTION_ARG_NONE
                                                         : G_OPTION_ARG_FILENAME_ARRAY,
                          is_direct ? option_field(options, option) : (void *)unconverted,
                          option->help,
                          option->placeholder};
}

// clang takes the last, and its own warning is switched off.
static void warn_of_redefinitions(char *const *defines)
{
    for (; defines && *defines; defines++) {
        size_t length = strcspn(*defines, "=");
        for (char *const *later = defines + 1; *later; later++)
            if (strcspn(*later, "=") == length && strncmp(*defines, *later, length) == 0 &&
                !g_str_equal(*defines, *later))
                print_warning("a macro is given twice; -D%s replaces -D%s", *later, *defines);
    }
}

bool options_tests_verdicts(const Options *options)
{
    return options->command == &check_command || options->check;
}

static bool check_backend(const Options *options, GError **error)
{
    if (options->llc_flags && !options->backend && options->command != &retry_command)
        return error_fail(error, ERROR_USAGE, "--llc-flag needs --backend or --llc");
    const char *other = options->passes                                          ? "--passes"
                        : options->scalarize                                     ? "--scalarize"
                        : options->builtin                                       ? "--builtin"
                        : options->verdicts                                      ? "--verdicts"
                        : options->opt_flags && !options_tests_verdicts(options) ? "--opt-flag"
                                                                                 : NULL;
    return !options->backend || !other ||
           error_fail(
               error, ERROR_USAGE,
               "%s does not go with --backend or --llc, which test what llc makes of the file",
               other);
}

static bool check_combination(const Options *options, GError **error)
{
    const Command *command = options->command;
    if (options->file_count < command->least_files || options->file_count > command->most_files)
        return error_fail(error, ERROR_USAGE, "%s; usage: wavesim %s %s",
                          command == &exec_command                     ? "no program is given"
                          : options->file_count < command->least_files ? "no file is given"
                                                                       : "too many files are given",
                          command->name, command->synopsis);
    if ((options->opt != NULL) + (options->verdicts != NULL) + (options->builtin != 0) > 1)
        return error_fail(error, ERROR_USAGE, "give only one of --opt, --builtin and --verdicts");
    if (options->opt_flags && (options->verdicts || options->builtin))
        return error_fail(error, ERROR_USAGE,
                          "--opt-flag does not go with --builtin or --verdicts");
    if (options->spec.grid[0] && options->spec.range.size[0])
        return error_fail(error, ERROR_USAGE,
                          "give only one of --grid, which counts workgroups, and --global-size, "
                          "which counts work-items");
    if (options->tolerance && !options->expect)
        return error_fail(error, ERROR_USAGE, "--tolerance needs --expect");
    return check_backend(options, error);
}

// The option that "seed" or "seed=1" names, or NULL.
static const Option *option_named(const char *text)
{
    size_t length = strcspn(text, "=");
    for (const Option *option = option_table; option < option_table + OPTION_COUNT; option++)
        if (strncmp(option->name, text, length) == 0 && !option->name[length])
            return option;
    return NULL;
}

// The option of a word such as "-j", "-O2" or "-o=k.ll", or NULL. A mistyped -opt-flag=x must not
// become a file named pt-flag=x.
static const Option *option_by_letter(const char *word)
{
    bool is_mistyped =
        word[1] == 'o' && word[2] != '=' &&
        (strchr(word, '=') || g_str_has_prefix(word, "-opt") || g_str_has_prefix(word, "-output"));
    for (const Option *option = option_table; !is_mistyped && option < option_table + OPTION_COUNT;
         option++)
        if (word[1] == option->letter)
            return option;
    return NULL;
}

// Adds an option in GLib's one form, "--name" or "--name=value". `value` may be NULL.
static void add_option(GStrvBuilder *normal, const Option *option, const char *value)
{
    g_autofree char *word = g_strconcat("--", option->name, value ? "=" : NULL, value, NULL);
    g_strv_builder_add(normal, word);
}

// LLVM's users write "-passes=dce", and clang's "-O2" and "-DN=4". GLib reads neither.
// The program that `exec` is to start, and its arguments, go straight to the options.
static GStrv normalise(Options *options, char **words, GError **error)
{
    const Command *command = options->command;
    g_autoptr(GStrvBuilder) normal = g_strv_builder_new();
    g_strv_builder_add(normal, *words++);
    for (; *words && !g_str_equal(*words, "--"); words++) {
        const char *word = *words;
        if (word[0] != '-' && command == &exec_command)
            break;
        if (word[0] != '-' || !word[1]) {
            g_strv_builder_add(normal, word);
            continue;
        }
        const char *name = word + 1 + (word[1] == '-'), *rest = strchrnul(name, '=');
        const Option *option = option_named(name);
        if (!option && (option = option_by_letter(word)))
            rest = word + 2;
        if (g_strv_contains((const char *[]){"help", "help-all", "h", "?", NULL}, name)) {
            g_strv_builder_add(normal, "--help");
        } else if (!option || !command_takes(command, option->name)) {
            error_fail(error, ERROR_USAGE, "Unknown option %s; see 'wavesim %s --help'", word,
                       command->name);
            return NULL;
        } else if (option->takes == TAKES_NOTHING && *rest) {
            error_fail(error, ERROR_USAGE, "%s: --%s takes no value", word, option->name);
            return NULL;
        } else {
            bool takes_next = option->takes != TAKES_NOTHING && !*rest && words[1];
            add_option(normal, option,
                       takes_next ? *++words
                       : *rest    ? rest + (*rest == '=')
                                  : NULL);
        }
    }
    if (command == &exec_command)
        options->files = g_strdupv(words + (*words && g_str_equal(*words, "--")));
    else
        g_strv_builder_addv(normal, (const char **)words);
    return g_strv_builder_end(normal);
}

// As with clang, -O also holds for the backend. It has no levels for size or for debugging.
static void pass_level_to_llc(Options *options)
{
    const char *level = options->compile.level;
    guint count = options->llc_flags ? g_strv_length(options->llc_flags) : 0;
    for (guint i = 0; i < count; i++)
        level = g_regex_match_simple("^--?O", options->llc_flags[i], G_REGEX_RAW, 0) ? NULL : level;
    if (!options->backend || !level || !g_ascii_isdigit(*level))
        return;
    options->llc_flags = g_renew(char *, options->llc_flags, count + 2);
    options->llc_flags[count] = g_strconcat("-O", level, NULL);
    options->llc_flags[count + 1] = NULL;
}

bool options_parse(Options *options, char **words, GError **error)
{
    const Command *command = options->command;
    GOptionEntry entries[OPTION_COUNT + 2] = {{G_OPTION_REMAINING, 0, 0,
                                               G_OPTION_ARG_FILENAME_ARRAY, &options->files, NULL,
                                               command->synopsis}};
    char **unconverted[OPTION_COUNT] = {0};
    for (size_t i = 0, count = 1; i < OPTION_COUNT; i++)
        if (command_takes(command, option_table[i].name))
            entries[count++] = entry_for(options, &option_table[i], &unconverted[i]);
    g_autofree char *name = g_strconcat("wavesim ", command->name, NULL);
    g_autofree char *example = g_strconcat("Example:\n  ", command->example, "\n", NULL);
    g_set_prgname(name);
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, example);
    g_option_context_add_main_entries(context, entries, NULL);
    g_auto(GStrv) remaining = normalise(options, words, error);
    if (!remaining)
        return false;
    g_autoptr(GError) cause = NULL;
    bool valid = g_option_context_parse_strv(context, &remaining, &cause) ||
                 error_fail(error, ERROR_USAGE, "%s; see '%s --help'", cause->message, name);
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        valid =
            valid && (!unconverted[i] || convert(options, &option_table[i], unconverted[i], error));
        options->given |= (uint64_t)(unconverted[i] != NULL) << i;
        g_strfreev(unconverted[i]);
    }
    options->file_count = options->files ? g_strv_length(options->files) : 0;
    options->backend |= options->llc != NULL;
    pass_level_to_llc(options);
    warn_of_redefinitions(options->compile.defines);
    if (!options->jobs)
        options->jobs = g_get_num_processors();
    return valid && (!options->input || tweaks_parse(options->input, &options->tweaks, error)) &&
           check_combination(options, error);
}

void options_clear(Options *options)
{
    for (const Option *option = option_table; option < option_table + OPTION_COUNT; option++) {
        if (option->takes == TAKES_TEXT)
            g_free(*(char **)option_field(options, option));
        else if (option->takes == TAKES_TEXTS)
            g_strfreev(*(char ***)option_field(options, option));
    }
    g_strfreev(options->files);
}

bool options_given(const Options *options, const char *name)
{
    for (size_t i = 0; i < OPTION_COUNT; i++)
        if (g_str_equal(option_table[i].name, name))
            return options->given >> i & 1;
    g_assert_not_reached();
}
