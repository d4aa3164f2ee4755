// Finds the pass of llc that a finding comes from.
#include "analysis/backend/judge.h"
#include "analysis/diff/keep.h"
#include "analysis/diff/pair.h"

#define NO_PASS G_MAXUINT

typedef struct {
    const Backend *backend;
    const Compilation *compilation;
    const IrFunction *function;
    Trials trials; // just the finding's own run
    Finding *finding;
    const GArray *passes; // LlcPass
} LlcInquiry;

static const LlcPass *pass_at(const LlcInquiry *inquiry, unsigned index)
{
    return &g_array_index(inquiry->passes, LlcPass, index);
}

static bool shows_finding(const LlcInquiry *inquiry, const Compilation *compilation)
{
    g_autoptr(Report) report = compilation
                                   ? judge_compilation(inquiry->backend, compilation,
                                                       inquiry->function, &inquiry->trials, NULL)
                                   : NULL;
    return report && report->findings->len &&
           ((const Finding *)report->findings->pdata[0])->kind == inquiry->finding->kind;
}

// Whether the finding shows once the first `count` of some passes have run.
typedef bool ShowsAfter(const LlcInquiry *inquiry, unsigned count);

static bool shows_after_steps(const LlcInquiry *inquiry, unsigned count)
{
    g_autofree char *limit = g_strdup_printf("-opt-bisect-limit=%u", count);
    g_autoptr(Compilation) compilation =
        backend_compile_again(inquiry->backend, inquiry->compilation, limit, NULL);
    return shows_finding(inquiry, compilation);
}

static bool shows_in_ir(const LlcInquiry *inquiry, const IrModule *module)
{
    Trials trials = inquiry->trials;
    trials.depth = TRIALS_BARE;
    trials.spec.crosses_4gib = true;
    g_autoptr(Report) report =
        module ? judge_pair(inquiry->function, module_change(inquiry->function->module, module),
                            NULL, &trials, NULL)
               : NULL;
    return report && report->findings->len;
}

// llc cannot stop at some passes, so those stand for the next.
static bool shows_after_ir_passes(const LlcInquiry *inquiry, unsigned count)
{
    for (; count && pass_at(inquiry, count - 1)->is_on_ir; count--) {
        g_autofree char *instance = llc_pass_instance(inquiry->passes, count - 1),
                        *option = g_strconcat("-stop-after=", instance, NULL);
        g_autoptr(IrModule) module = backend_ir_at(inquiry->backend, inquiry->compilation, option);
        if (module)
            return shows_in_ir(inquiry, module);
    }
    return false;
}

// The least count that shows it, given that 0 does not and `guilty` does.
static unsigned bisect(const LlcInquiry *inquiry, ShowsAfter *shows, unsigned guilty)
{
    for (unsigned innocent = 0; guilty - innocent > 1;) {
        unsigned middle = (innocent + guilty) / 2;
        *(shows(inquiry, middle) ? &guilty : &innocent) = middle;
    }
    return guilty;
}

// A pass on IR that cannot be skipped may be guilty too, and an earlier one only bring it out.
static unsigned find_pass_on_ir(const LlcInquiry *inquiry)
{
    const IrModule *selected = backend_ir_before_selection(inquiry->backend, inquiry->compilation);
    unsigned count = 0;
    while (count < inquiry->passes->len && pass_at(inquiry, count)->is_on_ir)
        count++;
    return count && shows_in_ir(inquiry, selected)
               ? bisect(inquiry, shows_after_ir_passes, count) - 1
               : NO_PASS;
}

static unsigned find_step(const LlcInquiry *inquiry)
{
    unsigned steps = 0, index = 0;
    for (guint i = 0; i < inquiry->passes->len; i++)
        steps = MAX(steps, pass_at(inquiry, i)->step);
    if (!steps || shows_after_steps(inquiry, 0))
        return NO_PASS;
    for (unsigned step = bisect(inquiry, shows_after_steps, steps);
         pass_at(inquiry, index)->step < step;)
        index++;
    return index;
}

static bool keep_printed(const LlcInquiry *inquiry, const BlameQuery *query, KeptFile file,
                         const char *const *options, GError **error)
{
    g_autoptr(GBytes) text = backend_print(inquiry->backend, inquiry->compilation, options);
    if (!text)
        finding_remark(inquiry->finding, NO_SITE, "llc fails to write %s", file.description);
    return !text || keep_file(query->keep, query->kept, file, text, inquiry->finding, error);
}

static bool keep_around(const LlcInquiry *inquiry, const BlameQuery *query, const char *instance,
                        GError **error)
{
    g_autofree char *before = g_strconcat("-stop-before=", instance, NULL),
                    *after = g_strconcat("-stop-after=", instance, NULL);
    return keep_printed(inquiry, query, (KeptFile){"before", ".mir", "the MIR just before it"},
                        (const char *[]){before, NULL}, error) &&
           (!inquiry->compilation->machine ||
            keep_printed(inquiry, query, (KeptFile){"after", ".mir", "the MIR just after it"},
                         (const char *[]){after, NULL}, error));
}

static bool keep_files(const LlcInquiry *inquiry, BlameQuery *query, unsigned guilty,
                       GError **error)
{
    const Compilation *compilation = inquiry->compilation;
    g_autofree char *instance =
        guilty == NO_PASS ? NULL : llc_pass_instance(inquiry->passes, guilty);
    query->kept++;
    return keep_file(query->keep, query->kept, (KeptFile){"input", ".ll", "what llc was given"},
                     compilation->input.text, inquiry->finding, error) &&
           (!compilation->machine ||
            keep_printed(inquiry, query, (KeptFile){"assembly", ".s", "the assembly"},
                         (const char *[]){NULL}, error)) &&
           (instance ? keep_around(inquiry, query, instance, error)
                     : !compilation->machine ||
                           keep_printed(
                               inquiry, query,
                               (KeptFile){"after", ".mir", "the MIR after instruction selection"},
                               (const char *[]){"-stop-after=finalize-isel", NULL}, error));
}

static void record(const LlcInquiry *inquiry, const BlameQuery *query, unsigned guilty,
                   bool is_step)
{
    Finding *finding = inquiry->finding;
    const char *hint = query->keep ? "" : " (--keep DIR saves the assembly and the MIR)";
    if (guilty == NO_PASS) {
        if (inquiry->compilation->machine)
            finding_remark(finding, NO_SITE,
                           "no pass that can be skipped is guilty: look at instruction selection, "
                           "and the passes after it that always run%s",
                           hint);
        return;
    }
    const LlcPass *pass = pass_at(inquiry, guilty);
    json_object_set_new(finding->facts, "pass", json_text(pass->name));
    if (is_step)
        json_object_set_new(finding->facts, "pass_step", json_integer(pass->step));
    finding_remark(finding, NO_SITE, "first guilty pass: %s%s", pass->name, hint);
}

// The function alone compiles faster, and has fewer steps to search.
bool blame_llc(const Backend *backend, const Compilation *compilation, const IrFunction *function,
               const Trials *trials, Finding *finding, BlameQuery *query, GError **error)
{
    LlcInquiry inquiry = {backend, compilation, function, *trials, finding};
    inquiry.trials.first = finding->input;
    inquiry.trials.depth = TRIALS_COUNTED;
    inquiry.trials.runs = 1;
    g_autoptr(Compilation) alone =
        compilation->entry_count > 1 ? backend_compile_alone(backend, function, NULL) : NULL;
    if (shows_finding(&inquiry, alone))
        inquiry.compilation = alone;
    g_autoptr(GArray) passes = llc_list_passes(backend->llc, &inquiry.compilation->input);
    inquiry.passes = passes;
    unsigned on_ir = !compilation->machine ? passes->len - 1 : find_pass_on_ir(&inquiry);
    unsigned guilty = on_ir == NO_PASS && compilation->machine ? find_step(&inquiry) : on_ir;
    record(&inquiry, query, guilty, on_ir == NO_PASS);
    return !query->keep || keep_files(&inquiry, query, guilty, error);
}
