#include "analysis/diff/pair.h"

#include "analysis/check/assumed_gpu.h"
#include "analysis/diff/synchronisation.h"
#include "analysis/diff/trial.h"
#include "analysis/search/summary.h"
#include "ir/names.h"
#include "ir/operations.h"

#include <inttypes.h>

// After so many, the function is taken to be wrong on all.
enum { MOST_KNOWN_INPUTS = DEFAULT_RUNS };

bool have_one_signature(const IrFunction *old, const IrFunction *new)
{
    char *before = LLVMPrintTypeToString(LLVMGlobalGetValueType(old->llvm));
    char *after = LLVMPrintTypeToString(LLVMGlobalGetValueType(new->llvm));
    bool same = g_str_equal(before, after);
    LLVMDisposeMessage(before);
    LLVMDisposeMessage(after);
    return same;
}

static const char *why_incomparable(const IrFunction *old, const IrFunction *new,
                                    const Verdicts *scalarize)
{
    if (!new)
        return "the new code does not define this function";
    if (!*ir_raw_name(old->llvm) && old->module->function_count != new->module->function_count)
        return "a nameless function cannot be told from the others in the new code; name it";
    if (!have_one_signature(old, new))
        return "the new function has another signature";
    if (ir_target(old).wave_size != ir_target(new).wave_size)
        return "the new function has another wave size";
    return scalarize ? verdicts_withheld(scalarize, new) : NULL;
}

static void append_count(GString *text, uint64_t count, const char *words)
{
    if (count)
        g_string_append_printf(text, ", %" PRIu64 " %s", count, words);
}

// Free with g_free.
static char *describe_tally(const DiffTally *tally, bool unchanged, int claims)
{
    GString *text = g_string_new(unchanged ? "the pass changed nothing; " : "");
    uint32_t runs = tally->runs - tally->stops - tally->voids;
    if (tally->compared)
        g_string_append_printf(text, "%" PRIu64 " result%s compared in %u run%s", tally->compared,
                               plural(tally->compared), runs, plural(runs));
    else
        g_string_append(
            text,
            tally->stops == tally->runs ? "nothing was compared, since every old run ended early"
            : tally->undefined || tally->order_dependent || tally->has_skipped_effects ||
                    tally->has_undef_pointers
                ? "nothing was compared"
                : "nothing was compared, since the old code stores, returns and calls nothing that "
                  "the outside can see");
    append_count(text, tally->within_bounds, "equal only within rounding");
    append_count(text, tally->undefined, "skipped as undefined");
    append_count(text, tally->order_dependent, "skipped as depending on the order of lanes");
    if (claims)
        g_string_append_printf(text, "; %d claim%s of uniformity confirmed", claims,
                               plural(claims));
    return g_string_free(text, false);
}

// Free with g_free. NULL if all that some run entered was in a compared one.
static char *describe_lost_code(const Coverage *coverage)
{
    for (uint32_t i = 0; coverage && i < coverage->points->len; i++) {
        const CoveragePoint *point = coverage_point(coverage, i);
        g_autofree char *position = point_is_lost(point) ? site_where(ir_site(point->value)) : NULL;
        if (position)
            return g_strdup_printf(
                "the block that ends at %s ran only on inputs whose results could not be compared",
                position);
    }
    return NULL;
}

// Why changed code cannot be ok although something was compared, or NULL. Free with g_free.
static char *find_shortfall(const ProgramPair *pair, const DiffTally *tally)
{
    if (tally->has_hidden_stores && !pair->compares_scratch)
        return g_strdup("the function stores to its caller's local or private memory in a way that "
                        "is not compared; test it through a kernel");
    if (pair->old_coverage && pair->new && synchronises_less(pair->old_coverage, pair->new))
        return g_strdup("the new code's atomics or fences order less than the old ones, which runs "
                        "in one order cannot judge");
    g_autofree char *lost = describe_lost_code(pair->old_coverage);
    if (tally->first_void && (lost || !tally->has_sound_lanes || !tally->compared))
        return g_strdup(tally->first_void);
    return tally->compared ? g_steal_pointer(&lost) : NULL;
}

static void add_notes(Report *report, const DiffTally *tally, bool unchanged)
{
    if (tally->order_dependent)
        report_note(report, "the skipped elements do differ, but another order of the old code "
                            "gives the new values");
    if (tally->has_skipped_effects)
        report_note(report, "the effects of what is not modelled are not compared");
    if (tally->has_undef_pointers)
        report_note(report, "reads through undef pointers, and such stores that only one side "
                            "makes, are not compared");
    if (tally->has_outside_effects)
        report_note(report, "what is printed, sent as a message or handed to assembly is not "
                            "compared in machine code");
    if (tally->stops && !unchanged)
        report_note(report, "%u of %u old run%s ended early, the first because %s", tally->stops,
                    tally->runs, plural(tally->runs), tally->first_stop);
    if (tally->voids && g_strcmp0(report->summary, tally->first_void) != 0)
        report_note(report, "%u input%s passed over: %s", tally->voids,
                    tally->voids == 1 ? " was" : "s were",
                    tally->first_void ? tally->first_void : tally->doubt);
}

static void add_coverage(Report *report, const Coverage *coverage)
{
    const Program *program = coverage->program;
    g_autofree BlockCoverage **blocks =
        g_new0(BlockCoverage *, program_function(program, 0)->module->function_count);
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    for (uint32_t i = 0; i < program_function_count(program); i++)
        if (!i || !ir_function_is_incidental(program_function(program, i)))
            g_ptr_array_add(functions, (void *)program_function(program, i));
    coverage_collect(coverage, blocks);
    report_add_coverage(report, (const IrFunction *const *)functions->pdata, functions->len,
                        blocks);
    for (uint32_t i = 0; i < program_function_count(program); i++)
        g_free(blocks[program_function(program, i)->index]);
}

static void conclude(Report *report, const ProgramPair *pair, const DiffTally *tally,
                     bool unchanged, int claims)
{
    g_autofree char *text = describe_tally(tally, unchanged, claims);
    g_autofree char *shortfall = unchanged && !tally->voids ? NULL : find_shortfall(pair, tally);
    const char *obstacle = tally->doubt ? tally->doubt : shortfall;
    bool found = report->findings->len;
    report_conclude(report, obstacle || !(tally->compared || unchanged), "%s",
                    found ? pair->machine ? "the machine code is wrong" : "the new code is wrong"
                    : obstacle ? obstacle
                               : text);
    if (pair->compares_scratch && tally->compared)
        report_note(report, "nothing else could be compared, so what is stored through local and "
                            "private pointers was");
    if (!found)
        add_notes(report, tally, unchanged);
    json_object_update_new(report->facts,
                           json_pack("{sI sI sI sI}", "compared", (json_int_t)tally->compared,
                                     "skipped_undefined", (json_int_t)tally->undefined,
                                     "skipped_order_dependent", (json_int_t)tally->order_dependent,
                                     "within_rounding", (json_int_t)tally->within_bounds));
    if (pair->old_coverage && !pair->trials->is_one_of_many)
        add_coverage(report, pair->old_coverage);
}

// Takes a known finding off the report, which keeps the first. False if there is none.
static bool pass_over_known(const ProgramPair *pair, Report *report)
{
    const Trials *trials = pair->trials;
    if (!report->findings->len || !trials->is_known ||
        !trials->is_known(trials->known_context, program_function(pair->old, 0),
                          report->findings->pdata[0]))
        return false;
    if (report->known->len)
        g_ptr_array_remove_index(report->findings, 0);
    else
        report_make_known(report, 0);
    return true;
}

static bool try_inputs(ProgramPair *pair, DiffTally *tally, Report *report, GError **error)
{
    g_autoptr(LaunchRequest) request =
        request_new(program_signature(pair->old), &pair->trials->spec, error);
    if (!request)
        return false;
    g_autoptr(Search) search = search_new(
        (SearchSubject){pair->old, request, pair->trials, pair->old_coverage, pair->new_coverage});
    g_autoptr(GError) cause = NULL;
    unsigned known = 0;
    for (const Launch *launch; !report->findings->len && known < MOST_KNOWN_INPUTS &&
                               (launch = search_next(search, &cause));) {
        bool was_careful = tally->is_careful;
        Attempt attempt = run_trial(pair, launch, search_max_work(search), tally, report);
        if (pass_over_known(pair, report)) {
            known++;
            attempt.counts = false;
        }
        if (tally->is_careful && !was_careful && pair->old_coverage)
            search_start_over(search);
        search_learn(search, attempt);
    }
    return !cause || error_fail(error, cause->code, "%s", cause->message);
}

static void tally_clear(DiffTally *tally)
{
    g_free(tally->first_stop);
    g_free(tally->first_void);
    g_free(tally->doubt);
    *tally = (DiffTally){0};
}

static void clear_coverage(ProgramPair *pair)
{
    g_clear_pointer(&pair->old_coverage, coverage_free);
    g_clear_pointer(&pair->new_coverage, coverage_free);
}

// Forgets what an earlier call has found.
static bool search_pair(ProgramPair *pair, DiffTally *tally, Report *report, GError **error)
{
    TrialDepth depth = pair->trials->depth;
    tally_clear(tally);
    clear_coverage(pair);
    if (depth != TRIALS_BARE)
        pair->old_coverage = coverage_new(pair->old, NULL, depth == TRIALS_SEARCHED);
    if (depth == TRIALS_SEARCHED && pair->new)
        pair->new_coverage = coverage_new(pair->new, NULL, true);
    return try_inputs(pair, tally, report, error);
}

// Many of LLVM's test kernels store nowhere else.
static bool has_only_scratch(const ProgramPair *pair, const DiffTally *tally)
{
    const Signature *signature = program_signature(pair->old);
    return !tally->compared && !tally->undefined && !tally->doubt && tally->stops < tally->runs &&
           signature->target.convention != CONVENTION_FUNCTION && has_narrow_buffer(signature);
}

static bool run_trials(ProgramPair pair, Report *report, GError **error)
{
    const Program *old = pair.old, *new = pair.new;
    bool is_alike = new && !pair.change.changes_initializers && programs_are_alike(old, new);
    bool unchanged = is_alike && !program_options(new).scalarize;
    Trials trials = *pair.trials;
    if (unchanged && trials.depth == TRIALS_SEARCHED)
        trials.depth = TRIALS_BUDGETED;
    pair.trials = &trials;
    DiffTally tally = {0};
    bool ran = search_pair(&pair, &tally, report, error);
    if (ran && !unchanged && !report->findings->len && has_only_scratch(&pair, &tally)) {
        pair.compares_scratch = trials.is_second = true;
        ran = search_pair(&pair, &tally, report, error);
    }
    int claims =
        ran && new && !report->findings->len ? check_claims(old, new, &trials, report, error) : 0;
    json_object_set_new(report->facts, "changed", json_boolean(!is_alike));
    conclude(report, &pair, &tally, unchanged, claims);
    program_free(pair.tracked);
    program_free(pair.mirrored);
    clear_coverage(&pair);
    tally_clear(&tally);
    return ran && claims >= 0;
}

Report *judge_pair(const IrFunction *old, ModuleChange change, const Verdicts *scalarize,
                   const Trials *trials, GError **error)
{
    g_autoptr(Report) report = report_new(ir_kernel_name(old));
    const IrFunction *new = ir_module_find(change.after, old->name);
    const char *obstacle = why_incomparable(old, new, scalarize);
    if (obstacle) {
        report_conclude(report, true, "%s", obstacle);
        if (!new || !have_one_signature(old, new))
            json_object_set_new(report->facts, "changed", json_true());
        return g_steal_pointer(&report);
    }
    EventSet events = trials_events(trials);
    g_autoptr(Program) old_program = program_new(old, (ProgramOptions){events}, error);
    g_autoptr(Program) new_program =
        old_program ? program_new(new, (ProgramOptions){events, .scalarize = scalarize}, error)
                    : NULL;
    if (!new_program ||
        !run_trials((ProgramPair){old_program, new_program, trials, .change = change}, report,
                    error))
        return NULL;
    if (trials->lists_code)
        report->code_words = ir_list_operations(new);
    note_assumed_gpu_of(report, old_program);
    note_assumed_gpu_of(report, new_program);
    return g_steal_pointer(&report);
}

Report *judge_machine_code(const Program *old, const MachineRival *machine, const Trials *trials,
                           GError **error)
{
    g_autoptr(Report) report = report_new(program_signature(old)->name);
    return run_trials((ProgramPair){old, NULL, trials, machine}, report, error)
               ? g_steal_pointer(&report)
               : NULL;
}
