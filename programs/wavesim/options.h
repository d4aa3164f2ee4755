// The command line. Each option has one row in options.c, and a command names those it takes.
#ifndef PROGRAMS_WAVESIM_OPTIONS_H
#define PROGRAMS_WAVESIM_OPTIONS_H

#include "analysis/compiler/compiler.h"
#include "analysis/report/report.h"
#include "analysis/search/trials.h"
#include "ir/source.h"

typedef struct Command Command;

typedef struct {
    const Command *command;
    char **files;
    uint32_t file_count;
    gboolean races, json, strict, scalarize, no_buffers;

    char *opt, *verdicts, *baseline;
    char **opt_flags;
    gboolean builtin;
    gboolean backend; // also set by --llc
    char *llc;
    char **llc_flags;
    uint64_t timeout;

    char *kernel, *mcpu;
    CompileOptions compile;
    LaunchSpec spec;
    char *launch;
    const struct Capture *captured; // that `spec` starts from, or NULL; see take_captured_launch
    char *input, *randomize;
    Tweaks tweaks;                        // what `input` says
    uint64_t seed, runs, max_steps, jobs; // 0 stands for the command's default

    char *passes, *output, *keep, *why;
    char **checkers, **print, **save, **expect;
    char *tolerance;

    gboolean check, profile;
    char *capture, *report;

    char *out, *shard, *shows, *corpus;
    char **with, **without;
    uint64_t count, time;

    char *workgroup, *value, *svg, *screenshot;
    uint64_t wave, step;
    gboolean unfold;

    uint64_t given; // a bit for each row of the table; read this through options_given
} Options;

bool command_takes(const Command *command, const char *option);

// Fills `options` from the words after the command's name. --help prints and exits.
bool options_parse(Options *options, char **words, GError **error);
void options_clear(Options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

// Whether an option with a value was on the command line, since 0 may also be its default.
bool options_given(const Options *options, const char *name);

// Reads X[,Y[,Z]], each at least `least`, which is also the value of those left out.
bool options_parse_triple(const char *text, uint32_t least, uint32_t numbers[3]);

// Whether the uniformity verdicts are under test: with `check`, and with --check.
bool options_tests_verdicts(const Options *options);

// The compiler under test. With --backend that is an llc, but for `check` and --check, which have
// both.
Compiler *options_compiler(const Options *options, GError **error);
// That of --baseline, with the same flags. Sets *baseline to NULL without that option.
bool options_baseline(const Options *options, Compiler **baseline, GError **error);
unsigned options_timeout(const Options *options);
// For one wave of a real launch.
uint64_t options_run_steps(const Options *options);
// The Checkers of --races and --checker, each at most once.
GPtrArray *options_checkers(const Options *options, GError **error);
Trials options_trials(const Options *options);

// A shell command that repeats the run of a finding: the same command and options on `path`, and
// `after` for a pair of files. `after` and `finding` may be NULL. Free with g_free.
char *options_replay(const Options *options, const char *path, const char *after,
                     const Finding *finding);

#endif
