#include "analysis/diff/bisect.h"

#include "analysis/compiler/pipeline.h"
#include "analysis/diff/keep.h"
#include "analysis/diff/pair.h"

const Transformed *bisection_prefix(PassBisection *bisection, unsigned count, GError **error)
{
    Transformed *prefix = &bisection->prefixes[count - 1];
    if (prefix->module || prefix->failure)
        return prefix;
    transformed_clear(prefix);
    return transform_module(bisection->before, bisection->compiler, bisection->passes, count,
                            NO_STEP_LIMIT, prefix, error)
               ? prefix
               : NULL;
}

// Whether the finding's own run goes wrong with this result too. opt verifies only at the end of a
// list, so invalid IR in the middle can go on to become a miscompile.
static bool is_guilty(const PassBisection *bisection, const Transformed *result,
                      const IrFunction *function, const Finding *finding)
{
    if (!function || !result->module)
        return !result->module;
    Trials trials = *bisection->trials;
    trials.first = finding->input;
    trials.depth = trials.depth == TRIALS_BARE ? TRIALS_BARE : TRIALS_COUNTED;
    trials.runs = 1;
    g_autoptr(Verdicts) verdicts =
        bisection->query->scalarize ? compiler_verdicts(bisection->compiler, result->module, NULL)
                                    : NULL;
    g_autoptr(Report) report = judge_pair(function, module_change(function->module, result->module),
                                          verdicts, &trials, NULL);
    return report && (report->findings->len ||
                      (report->warnings->len && finding->kind == FINDING_CONVERGENCE_OPEN));
}

typedef struct {
    char *pass;
    GBytes *before, *after; // `after` is NULL if the pass crashed
} GuiltyPass;

static void replace_text(GBytes **text, GBytes *with)
{
    g_bytes_unref(*text);
    *text = with ? g_bytes_ref(with) : NULL;
}

static const GPtrArray *steps_of(const PassBisection *bisection, unsigned count)
{
    g_auto(Transformed) whole = {0};
    if (!bisection->steps[count - 1] &&
        transform_module(bisection->before, bisection->compiler, bisection->passes, count, INT_MAX,
                         &whole, NULL))
        bisection->steps[count - 1] = g_steal_pointer(&whole.steps);
    return bisection->steps[count - 1];
}

// The findings of one file often have one cause. The number of the function's first step that has
// the name of the last guilty one, or 0.
static int likely_step(const PassBisection *bisection, const GPtrArray *steps,
                       const IrFunction *function)
{
    g_autofree char *wanted =
        bisection->last_guilty && function
            ? g_strconcat(bisection->last_guilty, " on ", ir_raw_name(function->llvm), NULL)
            : NULL;
    guint index;
    return wanted &&
                   g_ptr_array_find_with_equal_func((GPtrArray *)steps, wanted, g_str_equal, &index)
               ? (int)index + 1
               : 0;
}

// Bisects the steps of a pass such as default<O3>, which is the last of `count`.
static void look_inside(PassBisection *bisection, unsigned count, const IrFunction *function,
                        const Finding *finding, GuiltyPass *guilty_pass)
{
    const GPtrArray *steps = steps_of(bisection, count);
    if (!steps)
        return;
    int innocent = -1, guilty = (int)steps->len, likely = likely_step(bisection, steps, function);
    while (guilty - innocent > 1) {
        int middle = likely && guilty == likely                       ? likely - 1
                     : likely && innocent < likely && likely < guilty ? likely
                                                                      : (innocent + guilty) / 2;
        g_auto(Transformed) part = {0};
        if (!transform_module(bisection->before, bisection->compiler, bisection->passes, count,
                              middle, &part, NULL))
            return;
        bool wrong = is_guilty(bisection, &part, function, finding);
        *(wrong ? &guilty : &innocent) = middle;
        replace_text(wrong ? &guilty_pass->after : &guilty_pass->before, part.text);
    }
    if (!guilty)
        return;
    const char *step = steps->pdata[guilty - 1], *end = strstr(step, " on ");
    g_free(guilty_pass->pass);
    guilty_pass->pass = g_strndup(step, end ? (size_t)(end - step) : strlen(step));
    g_free(bisection->last_guilty);
    bisection->last_guilty = g_strdup(guilty_pass->pass);
    json_object_set_new(finding->facts, "pass_step", json_integer(guilty));
}

static bool keep_text(const PassBisection *bisection, Finding *finding, const char *stem,
                      GBytes *text, GError **error)
{
    size_t size;
    const char *data = g_bytes_get_data(text, &size);
    g_autofree char *description = g_strdup_printf("the IR just %s it", stem);
    KeptFile file = {stem, size > 1 && memcmp(data, "BC", 2) == 0 ? ".bc" : ".ll", description};
    return keep_file(bisection->query->keep, bisection->kept, file, text, finding, error);
}

static bool record_guilty_pass(PassBisection *bisection, const GuiltyPass *guilty_pass,
                               const char *within, Finding *finding, GError **error)
{
    json_object_set_new(finding->facts, "pass", json_text(guilty_pass->pass));
    json_int_t step = json_integer_value(json_object_get(finding->facts, "pass_step"));
    g_autofree char *detail =
        step ? g_strdup_printf(" in %s, at -opt-bisect-limit=%d", within, (int)step) : g_strdup("");
    finding_remark(finding, NO_SITE, "first guilty pass: %s%s%s", guilty_pass->pass, detail,
                   bisection->query->keep ? "" : " (--keep DIR saves the IR around it)");
    if (!bisection->query->keep)
        return true;
    bisection->kept++;
    return keep_text(bisection, finding, "before", guilty_pass->before, error) &&
           (!guilty_pass->after ||
            keep_text(bisection, finding, "after", guilty_pass->after, error));
}

bool name_guilty_pass(PassBisection *bisection, const IrFunction *function, Finding *finding,
                      GError **error)
{
    if (function && bisection->query->scalarize &&
        is_guilty(bisection, &(Transformed){.module = (IrModule *)bisection->before}, function,
                  finding)) {
        finding_remark(finding, NO_SITE,
                       "no pass is guilty: under --scalarize the input is wrong already");
        return true;
    }
    GBytes *input = bisection->before->source;
    const Transformed *result;
    unsigned count = 1;
    for (; (result = bisection_prefix(bisection, count, error)); count++) {
        if (!bisection->passes[count] || is_guilty(bisection, result, function, finding))
            break;
        input = result->text ? result->text : input;
    }
    if (!result)
        return false;
    const char *pass = bisection->passes[count - 1];
    GuiltyPass guilty_pass = {g_strdup(pass), g_bytes_ref(input)};
    replace_text(&guilty_pass.after, result->text);
    if (bisection->compiler->opt && pipeline_is_compound(pass))
        look_inside(bisection, count, function, finding, &guilty_pass);
    bool recorded = record_guilty_pass(bisection, &guilty_pass, pass, finding, error);
    g_free(guilty_pass.pass);
    g_bytes_unref(guilty_pass.before);
    g_bytes_unref(guilty_pass.after);
    return recorded;
}
